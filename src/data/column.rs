//! One column: its values in coherent SI, and how finely they were typed.

use crate::units::Unit;

/// One measured quantity.
#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    /// A free Python name, unique in its table.
    pub name: String,
    /// As it stands in the file.
    pub header: String,
    /// A column with no unit has a base dimension of its own.
    pub unit: Unit,
    /// In coherent SI; NaN marks a gap.
    pub values: Vec<f64>,
    /// One standard deviation for each row, in coherent SI.
    pub error_bars: Option<Vec<f64>>,
    pub rounding: Rounding,
}

impl Column {
    /// A column of values that are exact as typed in `unit`.
    pub fn new(name: &str, unit: Unit, mut typed: Vec<f64>) -> Self {
        typed.iter_mut().for_each(|value| *value = unit.to_si(*value));
        let header = if unit.text.is_empty() { name.to_owned() } else { format!("{name} [{}]", unit.text) };
        Self { name: name.to_owned(), header, unit, values: typed, error_bars: None, rounding: Rounding::default() }
    }

    /// Whether it has more than one value, gaps aside.
    pub(crate) fn varies(&self) -> bool {
        let (least, most) = self.range();
        least < most
    }

    /// The least and the greatest value, gaps aside.
    pub fn range(&self) -> (f64, f64) {
        range(&self.values)
    }

    pub(crate) fn picked(&self, rows: &[usize]) -> Self {
        let pick = |values: &[f64]| rows.iter().map(|&row| values[row]).collect();
        Self {
            name: self.name.clone(),
            header: self.header.clone(),
            unit: self.unit.clone(),
            values: pick(&self.values),
            error_bars: self.error_bars.as_deref().map(pick),
            rounding: self.rounding,
        }
    }
}

/// The least and the greatest of the values that are not NaN; NaN if there are none.
pub(crate) fn range(values: &[f64]) -> (f64, f64) {
    // Plain comparisons in independent lanes become vector instructions, which `f64::min` does not.
    let (mut least, mut most) = ([f64::INFINITY; 8], [f64::NEG_INFINITY; 8]);
    let mut include = |values: &[f64]| {
        for ((least, most), &value) in least.iter_mut().zip(&mut most).zip(values) {
            *least = if value < *least { value } else { *least };
            *most = if value > *most { value } else { *most };
        }
    };
    let (chunks, rest) = values.as_chunks::<8>();
    chunks.iter().for_each(|chunk| include(chunk));
    include(rest);
    let (least, most) =
        (least.into_iter().fold(f64::INFINITY, f64::min), most.into_iter().fold(f64::NEG_INFINITY, f64::max));
    if least <= most { (least, most) } else { (f64::NAN, f64::NAN) }
}

/// The step of the last typed digit: a value `x` is known to `max(absolute, relative · |x|)` at best.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rounding {
    /// The finest decimal place in the column, in coherent SI.
    pub absolute: f64,
    /// `10^-d`, for the most significant digits `d` in the column.
    pub relative: f64,
}

impl Rounding {
    pub(crate) fn step(self, value: f64) -> f64 {
        self.absolute.max(self.relative * value.abs())
    }
}
