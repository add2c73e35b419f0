//! A sample as the search sees it: scaled, and in an order that depends on its values alone.

use rayon::prelude::*;

use crate::data::{Column, PARALLEL_ROWS, Sample, evenly_spread};
use crate::error::{Error, Result};
use crate::evidence::{ErrorBars, Measurements};
use crate::groups::{Lattice, MOST_VARIABLES};
use crate::law::{Rows, Space};

#[derive(Debug)]
pub(super) struct Problem<'a> {
    pub sample: &'a Sample,
    pub space: Space,
    /// The inputs in the order of the variables, then the target.
    pub columns: Vec<&'a Column>,
    /// The sample's rows, by rising target.
    pub order: Vec<usize>,
}

/// The mean of `log2 |value|` over the values that are not zero.
fn mean_log2(values: &[f64]) -> f64 {
    let mut logs: Vec<f64> = values.iter().copied().filter(|value| value.is_normal()).collect();
    crate::kernels::log_abs(&mut logs);
    logs.iter().sum::<f64>() / (logs.len().max(1) as f64 * std::f64::consts::LN_2)
}

impl<'a> Problem<'a> {
    pub fn new(sample: &'a Sample) -> Result<Self> {
        if sample.inputs.len() >= MOST_VARIABLES {
            return Err(Error::new(format!(
                "{} input columns are too many: the search takes at most {}. Choose some with --use or --ignore",
                sample.inputs.len(),
                MOST_VARIABLES - 1
            )));
        }
        let mut sized: Vec<(&Column, f64)> =
            sample.inputs.iter().map(|column| (column, mean_log2(&column.values))).collect();
        // Single precision hides the last bits, which depend on the order of the rows and on their units.
        sized.sort_by(|a, b| (a.1 as f32).total_cmp(&(b.1 as f32)).then_with(|| a.0.name.cmp(&b.0.name)));
        sized.push((&sample.target, mean_log2(&sample.target.values)));
        let columns: Vec<&Column> = sized.iter().map(|(column, _)| *column).collect();
        let any = |test: fn(&[f64], f64) -> bool| -> Vec<bool> {
            columns.iter().map(|column| column.values.iter().any(|&value| test(&column.values, value))).collect()
        };
        let dimensions = columns.iter().map(|column| column.unit.dimension.clone()).collect();
        let space = Space {
            inputs: sample.inputs.len(),
            lattice: Lattice::new(dimensions, &any(|all, value| value != all[0])),
            binary_scales: sized.iter().map(|(_, size)| (*size as f32 + 0.4).floor() as i32).collect(),
            has_negatives: any(|_, value| value < 0.0),
            has_zeros: any(|_, value| value == 0.0),
        };
        Ok(Self { sample, space, columns, order: sample.rows_by_value() })
    }

    pub fn scale(&self, variable: usize) -> f64 {
        f64::from(self.space.binary_scales[variable]).exp2()
    }

    /// At most `count` rows, spread evenly over the range of the target.
    pub fn measurements(&self, count: usize) -> Measurements {
        let picked = evenly_spread(&self.order, count);
        let scaled = |variable: usize, values: &[f64]| {
            let (mut values, shrink) = (Rows::padded(values, &picked), 1.0 / self.scale(variable));
            values.iter_mut().for_each(|value| *value *= shrink);
            values
        };
        let column = |variable: usize| scaled(variable, &self.columns[variable].values);
        let target = self.space.inputs;
        let inputs = if picked.len() < PARALLEL_ROWS {
            (0..target).map(column).collect()
        } else {
            (0..target).into_par_iter().map(column).collect()
        };
        let rows = Rows { count: picked.len(), inputs, target: column(target) };
        let bars = |variable: usize| self.columns[variable].error_bars.as_ref().map(|bars| scaled(variable, bars));
        let nudge = |variable: usize| {
            let (bars, mut nudged) = (bars(variable)?, rows.clone());
            crate::kernels::add_scaled(ErrorBars::NUDGE, &bars, &mut nudged.inputs[variable]);
            Some(nudged)
        };
        let bars = ErrorBars { target: bars(target), nudged: (0..target).filter_map(nudge).collect() };
        let (rounding, scale) = (self.sample.target.rounding, self.scale(target));
        // A rounding error is uniform over one step.
        Measurements::new(rows, bars, |y| rounding.step(y * scale) / scale / 12f64.sqrt())
    }
}
