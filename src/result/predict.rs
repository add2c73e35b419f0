//! Applies a saved law to new rows, in whatever units they have.

use rayon::prelude::*;

use super::{ColumnSummary, FitResult, Law};
use crate::error::{Error, Result};
use crate::units::Unit;
use crate::verdict::{Predictor, coverage_factor};

/// A conversion of units moves a value by less than this share, so the fitted rows stay inside their range.
const ROUNDING: f64 = 1e-12;
/// Rows that repay handing their intervals to another thread.
const TASK: usize = 16_384;

/// A law's values on each row of a table, in the unit that its target was given in.
/// NaN marks a row with a gap, or one on which the law is undefined.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The name of the target.
    pub name: String,
    pub unit: Unit,
    pub values: Vec<f64>,
    /// With `upper`, the 95 % interval for a new measurement, if the law is the right one.
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
    /// Whether an input of the law lies outside the range that it was fitted on.
    pub extrapolated: Vec<bool>,
    /// What to bear in mind, as sentences.
    pub notes: Vec<String>,
}

impl Law {
    /// The law's values in coherent SI, from named columns of one length in coherent SI.
    pub fn evaluate(&self, columns: &[(&str, &[f64])]) -> Result<Vec<f64>> {
        let is_input = |(name, _): &&(&str, &[f64])| self.constants.iter().all(|constant| constant.name != *name);
        let (names, values): (Vec<_>, Vec<_>) = columns.iter().filter(is_input).copied().unzip();
        let rows = values.first().map_or(1, |column| column.len());
        if values.iter().any(|column| column.len() != rows) {
            return Err(Error::new("the columns differ in length"));
        }
        Ok(Predictor::new(&self.found(), &names)?.values(&values, rows))
    }
}

impl FitResult {
    /// The law at this index, from 0.
    pub fn law(&self, index: usize) -> Result<&Law> {
        self.laws.get(index).ok_or_else(|| Error::new(format!("the result lists only {} laws", self.laws.len())))
    }

    /// The inputs that `law` uses.
    pub(crate) fn inputs_of<'a>(&'a self, law: &'a Law) -> impl Iterator<Item = &'a ColumnSummary> {
        let names = law.structure.names();
        self.inputs().iter().filter(move |input| names.contains(&input.name.as_str()))
    }

    /// `columns` holds the values of each of [`inputs_of`](Self::inputs_of).
    pub(crate) fn predict_from(&self, law: &Law, columns: &[&[f64]], rows: usize) -> Result<Prediction> {
        let names: Vec<&str> = self.inputs_of(law).map(|input| input.name.as_str()).collect();
        let found = law.found();
        let predictor = Predictor::new(&found, &names)?;
        let (mut values, mut lower) = predictor.with_errors(columns, rows);
        let mut upper = vec![0.0; rows];
        let (factor, target) = (coverage_factor(law.noise.degrees_of_freedom), self.target_column());
        let typed = |si: f64| if si.is_finite() { target.unit.to_typed(si) } else { f64::NAN };
        let rows_of = values.par_iter_mut().zip(&mut lower).zip(&mut upper);
        rows_of.with_min_len(TASK).for_each(|((value, lower), upper)| {
            let reach = factor * predictor.deviation(*value, *lower);
            [*lower, *upper] = [-reach, reach].map(|residual| typed(law.noise.spread.shift(*value, residual)));
            *value = typed(*value);
        });

        let mut extrapolated = vec![false; rows];
        for (input, column) in self.inputs_of(law).zip(columns) {
            let (least, most) = (input.min - ROUNDING * input.min.abs(), input.max + ROUNDING * input.max.abs());
            extrapolated.iter_mut().zip(*column).for_each(|(flag, &value)| *flag |= value < least || value > most);
        }
        Ok(Prediction {
            name: target.name.clone(),
            unit: target.unit.clone(),
            values,
            lower,
            upper,
            extrapolated,
            notes: Vec::new(),
        })
    }
}
