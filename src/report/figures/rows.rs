//! The rows that a report draws: enough to show the data, however many there are.

use crate::data::Sample;
use crate::error::Result;
use crate::search::Found;
use crate::verdict::Predictor;

/// More dots than these only darken a plot.
const MOST_ORDINARY: usize = 1200;
const MOST_OUTLIERS: usize = 100;

#[derive(Debug, Clone)]
pub(crate) struct Rows {
    /// The ordinary rows, then the outliers.
    pub sample: Sample,
    pub ordinary: usize,
    pub law: Found,
    pub predicted: Vec<f64>,
}

impl Rows {
    pub fn new(all: &Sample, law: Found) -> Result<Self> {
        let mut rows = all.spread_rows(MOST_ORDINARY, &law.outliers);
        let ordinary = rows.len();
        rows.extend(law.outliers.iter().step_by(law.outliers.len().div_ceil(MOST_OUTLIERS).max(1)));
        let sample = all.picked(&rows);
        let predicted = Predictor::new(&law, &sample.input_names())?.values(&sample.input_values(), rows.len());
        Ok(Self { sample, ordinary, law, predicted })
    }

    pub fn count(&self) -> usize {
        self.predicted.len()
    }
}
