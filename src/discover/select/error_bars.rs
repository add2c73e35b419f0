//! Error bars for a column: from the columns tied to it, or from a figure such as `2%` or `0.1mm`.

use super::derive::quantity;
use crate::data::Column;
use crate::error::{Error, Result, counted};
use crate::evidence::median;
use crate::units::{Reading, Unit};

/// A share of each value as the instrument showed it: 2 % of 25 °C is 0.5 K.
fn shares(column: &Column, share: impl Fn(usize) -> f64) -> Vec<f64> {
    column.values.iter().enumerate().map(|(row, value)| ((value - column.unit.offset) * share(row)).abs()).collect()
}

fn mismatch(bars: &Unit, column: &Column) -> Error {
    Error::new(format!(
        "`{}` is in {}, so its error bars cannot be in {}",
        column.name, column.unit.dimension, bars.text
    ))
}

/// The error bars of `column` that `figure` states.
pub(super) fn from_figure(figure: &str, column: &Column, defined: &[Unit]) -> Result<Vec<f64>> {
    let (size, unit) = quantity(figure, defined)?;
    if size <= 0.0 {
        return Err(Error::new("an error bar must be above zero"));
    }
    match unit.as_ref().unwrap_or(&column.unit) {
        unit if figure.trim_end().ends_with('%') => Ok(shares(column, |_| size * unit.scale)),
        unit if unit.dimension == column.unit.dimension => Ok(vec![size * unit.scale; column.values.len()]),
        unit => Err(mismatch(unit, column)),
    }
}

/// The mean of the error bars in `tied`, which are several where the two sides differ.
pub(super) fn from_columns(tied: &[&Column], column: &Column) -> Result<Vec<f64>> {
    let mut mean = vec![0.0; column.values.len()];
    for Column { unit, values, .. } in tied {
        let bars = match unit {
            _ if unit.text == "%" && column.unit.text != "%" => shares(column, |row| values[row]),
            _ if unit.dimension == column.unit.dimension => values.iter().map(|bar| bar - unit.offset).collect(),
            Unit { reading: Reading::Unknown, .. } => values.iter().map(|bar| bar * column.unit.scale).collect(),
            _ => return Err(mismatch(unit, column)),
        };
        mean.iter_mut().zip(bars).for_each(|(mean, bar): (_, f64)| *mean += bar.abs() / tied.len() as f64);
    }
    Ok(mean)
}

/// A missing error bar, or one of zero, would give its row all the weight: it takes the column's median instead.
pub(super) fn fill_gaps(column: &mut Column) -> Option<String> {
    let bars = column.error_bars.as_mut()?;
    let given: Vec<_> = bars.iter().copied().filter(|&bar| bar > 0.0).collect();
    let missing = bars.len() - given.len();
    if given.is_empty() {
        column.error_bars = None;
        return Some(format!("The error bars of `{}` are all zero or missing, so they were not used.", column.name));
    }
    let median = median(given);
    bars.iter_mut().filter(|bar| bar.is_nan() || **bar == 0.0).for_each(|bar| *bar = median);
    (missing > 0)
        .then(|| format!("Gave the median error bar of `{}` to {} with none.", column.name, counted(missing, "row")))
}
