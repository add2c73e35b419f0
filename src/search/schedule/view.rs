//! The working rows, and the lens through which a round sees them.
//!
//! The scans are plain least squares on a few dozen rows. Everything else reaches them through the lens,
//! which follows the best law so far: how the noise grows, which rows are spoiled, and what the other
//! rows say.

use rand::RngExt;

use super::denoise::smooth_part;
use crate::evidence::{Account, Assessed, Lens, Measurements, product};
use crate::kernels::dot;
use crate::law::{Logs, Rows, Tape};
use crate::run::random;

/// Up to this many rows, all of them are working rows.
const ALL_ROWS: usize = 96;
/// Otherwise this many, and two more for each input.
const WORKING_ROWS: usize = 48;
/// This share of them is drawn in proportion to the target's size, where absolute noise hurts least.
const BY_SIZE: f64 = 0.35;
/// A row whose weight changes by more than this share makes a new lens.
const REWEIGHED: f64 = 0.5;
/// A law that gives up on more than this share of the rows is wrong itself, and they show how.
pub(super) const MOST_SPOILED: f64 = 0.2;
/// With fewer rows, an estimate of the noise-free target would only repeat the best law.
const LEAST_DENOISED: usize = 400;
/// Above this correlation between neighbours, what smoothing leaves is signal and not noise.
const WHITE: f64 = 0.3;

#[derive(Debug)]
pub(super) struct View {
    pub rows: Rows,
    pub logs: Logs,
    /// Where the working rows are among the measurements.
    places: Vec<usize>,
    /// How many measurements each of them stands for.
    represents: Vec<f64>,
    focus: Focus,
    /// The log evidence of the law that the lens last followed.
    followed: f64,
}

#[derive(Debug, Clone)]
struct Focus {
    target: Vec<f64>,
    knee: f64,
    weights: Vec<f64>,
    floor: f64,
}

/// A systematic sample of the rows, which are sorted by the target, and what each stands for.
fn sample(all: &Rows, seed: u64) -> (Vec<usize>, Vec<f64>) {
    if all.count <= ALL_ROWS {
        return ((0..all.count).collect(), vec![1.0; all.count]);
    }
    let count = (WORKING_ROWS + 2 * all.inputs.len()).next_multiple_of(8) as f64;
    let total: f64 = all.target[..all.count].iter().map(|y| y.abs()).sum();
    let mut due: f64 = random(seed, 0).random_range(0.1..0.9);
    let take = |(row, y): (usize, &f64)| {
        let chance = (count * ((1.0 - BY_SIZE) / all.count as f64 + BY_SIZE * y.abs() / total)).min(1.0);
        due -= chance;
        (due < 0.0).then(|| {
            due += 1.0;
            (row, 1.0 / chance)
        })
    };
    all.target[..all.count].iter().enumerate().filter_map(take).unzip()
}

impl View {
    pub fn new(measurements: &Measurements, seed: u64) -> Self {
        let all = &measurements.rows;
        let (places, represents) = sample(all, seed);
        let rows = Rows::pick(&all.inputs, &all.target, &places);
        let growth = measurements.first_growth();
        let focus =
            Focus { target: rows.target.clone(), knee: growth.knee, weights: rows.unit_weights(), floor: growth.floor };
        Self { logs: rows.logs(), rows, places, represents, focus, followed: f64::MIN }
    }

    pub fn lens(&self) -> Lens<'_> {
        let Focus { target, knee, weights, floor } = &self.focus;
        Lens { rows: &self.rows, target, knee: *knee, weights, floor: *floor }
    }

    /// Takes the noise model of this law. Says whether that changed enough to matter, and the work done.
    pub fn follow(&mut self, best: &Assessed, measurements: &Measurements) -> (bool, f64) {
        const BETTER: f64 = 1.0;
        if best.log_evidence < self.followed + BETTER {
            return (false, 0.0);
        }
        self.followed = best.log_evidence;
        let all = &measurements.rows;
        let predicted = Tape::evaluate(&best.law, all);
        let mut account = measurements.account(&best.law, &predicted, best.constants, false);
        if account.discounted > MOST_SPOILED {
            account.weights = all.unit_weights();
        }
        let weights = product(&Rows::padded(&account.weights, &self.places), &self.rows.unit_weights());
        let focus =
            Focus { target: self.rows.target.clone(), knee: account.growth.knee, weights, floor: account.growth.floor };
        let mut work = 100.0 * all.count as f64;
        if all.count >= LEAST_DENOISED && best.scatter > best.growth.floor && best.trend.correlation < 0.8 {
            work += 2500.0 * all.count as f64;
            if let Some(denoised) = self.denoised(&focus, &predicted, &account, measurements) {
                self.focus = denoised;
                return (true, work);
            }
        }
        let reweighed = |(old, new): (&f64, &f64)| (old - new).abs() > REWEIGHED * old.max(*new).max(0.5);
        let is_new = focus.knee != self.focus.knee
            || focus.target != self.focus.target
            || self.focus.weights.iter().zip(&focus.weights).any(reweighed);
        if is_new {
            self.focus = focus;
        }
        (is_new, work)
    }

    /// A lens whose sum of squares estimates that of all rows, less their noise.
    fn denoised(
        &self,
        raw: &Focus,
        predicted: &[f64],
        account: &Account,
        measurements: &Measurements,
    ) -> Option<Focus> {
        let (count, spread) = (measurements.rows.count, account.growth.spread());
        let residuals = &measurements.residuals(&account.growth, &account.weights, predicted)[..count];
        let sizes: Vec<f64> =
            predicted.iter().zip(&account.weights).take(count).map(|(&f, w)| w * f / spread.width(f)).collect();
        let smooth = smooth_part(residuals, &measurements.ranks, &sizes, &self.places)?;
        let rough: Vec<f64> = residuals.iter().zip(&smooth).map(|(all, smooth)| all - smooth).collect();
        let missed = measurements.neighbours.trend(&rough).correlation;
        (missed < WHITE).then_some(())?;

        let mut focus = raw.clone();
        let per_row = count as f64 / self.rows.count as f64;
        for (k, (&row, represents)) in self.places.iter().zip(&self.represents).enumerate() {
            focus.target[k] = spread.shift(predicted[row], -smooth[row] / raw.weights[k].max(f64::MIN_POSITIVE));
            focus.weights[k] *= (represents / per_row).sqrt();
            if !focus.target[k].is_finite() {
                focus.target[k] = predicted[row];
            }
        }
        focus.floor = (dot(&rough, &rough) / count as f64 / per_row).sqrt().max(raw.floor / per_row.sqrt());
        Some(focus)
    }
}
