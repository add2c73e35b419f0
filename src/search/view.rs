//! The working rows, and the lens through which a round sees them.
//!
//! The scans are plain least squares on a few dozen rows. Everything else, such as how the noise grows and
//! which rows are spoiled, reaches them through the lens, which follows the best law so far.

use super::problem::Problem;
use crate::evidence::{Assessed, Lens, Measurements};
use crate::law::{Logs, Rows, Tape};

/// Up to this many rows, all of them are working rows.
const ALL_ROWS: usize = 96;
/// Otherwise this many, and more for each input past the usual few.
const WORKING_ROWS: usize = 56;
/// A row whose weight changes by more than this share makes a new lens.
const REWEIGHED: f64 = 0.5;

#[derive(Debug)]
pub(super) struct View {
    pub rows: Rows,
    pub logs: Logs,
    /// Where the working rows are among the measurements.
    places: Vec<usize>,
    focus: Focus,
}

#[derive(Debug, Clone)]
pub(super) struct Focus {
    target: Vec<f64>,
    knee: f64,
    weights: Vec<f64>,
    floor: f64,
}

impl View {
    pub fn new(measurements: &Measurements) -> Self {
        let all = &measurements.rows;
        let count =
            if all.count <= ALL_ROWS { all.count } else { (WORKING_ROWS + 2 * all.inputs.len()).next_multiple_of(8) };
        let places: Vec<usize> = Problem::spread(count, all.count).collect();
        let rows = Rows::pick(&all.inputs, &all.target, &places);
        let changes_sign = rows.target.iter().any(|y| y * rows.target[0] <= 0.0);
        let growth = measurements.growths[if changes_sign { 2 } else { 0 }];
        let focus =
            Focus { target: rows.target.clone(), knee: growth.knee, weights: rows.unit_weights(), floor: growth.floor };
        Self { logs: rows.logs(), rows, places, focus }
    }

    pub fn lens(&self) -> Lens<'_> {
        let Focus { target, knee, weights, floor } = &self.focus;
        Lens { rows: &self.rows, target, knee: *knee, weights, floor: *floor }
    }

    /// Takes the noise model of this law. Says whether that changed enough to matter.
    pub fn follow(&mut self, best: &Assessed, measurements: &Measurements) -> bool {
        let account =
            measurements.account(&best.law, &Tape::evaluate(&best.law, &measurements.rows), best.constants, false);
        let mut weights = Rows::padded(&account.weights, &self.places);
        weights[self.rows.count..].fill(0.0);
        let focus =
            Focus { target: self.rows.target.clone(), knee: account.growth.knee, weights, floor: account.growth.floor };
        let reweighed = |(old, new): (&f64, &f64)| (old - new).abs() > REWEIGHED * old.max(*new).max(0.5);
        let is_new = focus.knee != self.focus.knee || self.focus.weights.iter().zip(&focus.weights).any(reweighed);
        if is_new {
            self.focus = focus;
        }
        is_new
    }
}
