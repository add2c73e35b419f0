//! The four filters: fit, dimensional compatibility, bootstrap stability and unit covariance.
//!
//! [`apply`] judges any candidates from their held-out residuals.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::words::{number, percent};
use crate::run::random;
use crate::units::{Dimension, to_float};

/// A candidate fits if its held-out error is within this factor of the best.
const FIT_FACTOR: f64 = 2.0;
const RESAMPLES: usize = 200;
/// The share of the resamples that a stable candidate wins.
const STABLE_SHARE: f64 = 0.8;
/// How closely predictions must agree after a change of units.
const COVARIANCE_TOLERANCE: f64 = 1e-9;
/// Relative errors below this are the rounding of the arithmetic, and count as equal.
const FINEST_ERROR: f64 = 1e-12;
/// Two candidates whose residuals differ by less than this share of their size are one law, written twice.
const SAME_LAW: f64 = 1e-3;

/// Whether the two sides of a formula have the same dimension.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Coherence {
    /// They have, and every constant is a pure number.
    Coherent,
    /// Only because a constant takes a unit.
    HiddenConstant,
    /// They have not.
    Incoherent,
}

/// One of the four filters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    /// The held-out error is within twice the best candidate's.
    Fit,
    /// The formula is coherent.
    Dimensions,
    /// It beats the other survivors in at least 80 % of 200 resamples.
    Stability,
    /// Evaluated in other units without refitting, its predictions agree to 1e-9.
    Covariance,
}

impl Filter {
    /// In the order that a candidate meets them.
    pub const ALL: [Self; 4] = [Self::Fit, Self::Dimensions, Self::Stability, Self::Covariance];

    /// For people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fit => "Fit",
            Self::Dimensions => "Dimensional compatibility",
            Self::Stability => "Bootstrap stability",
            Self::Covariance => "Unit covariance",
        }
    }
}

/// How one candidate did on the four filters. Every figure is finite: `f64::MAX` stands for an undefined prediction.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Filters {
    /// The root mean square of the held-out residuals, relative to the target.
    pub held_out_error: f64,
    /// That error over the best candidate's.
    pub error_ratio: f64,
    pub coherence: Coherence,
    /// The share of the resamples in which it beats every other candidate that fits and is coherent.
    pub stability: f64,
    /// The largest relative change of a prediction under a change of units.
    pub unit_drift: f64,
    /// The filters that it fails, in order.
    pub failed: Vec<Filter>,
}

impl Filters {
    /// Whether the candidate passes this filter, whatever it did on the others.
    pub fn passes(&self, filter: Filter) -> bool {
        !self.failed.contains(&filter)
    }

    pub(crate) fn error_in_words(&self) -> String {
        match self.held_out_error {
            f64::MAX => "undefined".to_owned(),
            ..=FINEST_ERROR => "none".to_owned(),
            error => percent(error),
        }
    }

    /// What was measured for this filter, in words.
    pub fn finding(&self, filter: Filter) -> String {
        match filter {
            Filter::Fit if self.held_out_error == f64::MAX => "undefined, or of the wrong sign, on some rows".into(),
            Filter::Fit if self.held_out_error <= FINEST_ERROR => "exact on held-out rows".into(),
            Filter::Fit => {
                let error = format!("held-out error {}", percent(self.held_out_error));
                match self.error_ratio {
                    ..1.05 => format!("{error}, as low as any candidate's"),
                    ratio => format!("{error}, {} times the lowest", number(ratio, 2)),
                }
            }
            Filter::Dimensions => match self.coherence {
                Coherence::Coherent => "coherent".into(),
                Coherence::HiddenConstant => "coherent only with a hidden constant".into(),
                Coherence::Incoherent => "incoherent".into(),
            },
            Filter::Stability => format!("wins {:.0} % of {RESAMPLES} resamples", (100.0 * self.stability).floor()),
            Filter::Covariance if self.passes(filter) => "the same predictions in other units".into(),
            Filter::Covariance if self.unit_drift == f64::MAX => "undefined in other units".into(),
            Filter::Covariance => {
                format!("predictions change by {} in pounds, feet and minutes", percent(self.unit_drift))
            }
        }
    }
}

/// What the filters need to know of a candidate.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    /// Held out, relative to the target, and on the same rows for every candidate.
    pub residuals: Vec<f64>,
    pub coherence: Coherence,
    /// From [`drift`].
    pub unit_drift: f64,
    /// If every candidate has one, resamples are won on evidence. On error alone, one rival with an idle
    /// extra constant is enough to make a true law unstable on about half of all tables.
    pub log_evidence: Option<f64>,
}

/// Judges candidates whose residuals are a sample of `rows` rows.
pub(crate) fn apply(candidates: &[Candidate], rows: usize, seed: u64) -> Vec<Filters> {
    let errors: Vec<f64> = candidates.iter().map(|candidate| error(candidate.residuals.iter().copied())).collect();
    let best = errors.iter().copied().fold(f64::MAX, f64::min);
    let fits = |k: usize| fits(errors[k], best);
    let is_coherent = |k: usize| candidates[k].coherence != Coherence::Incoherent;
    let survivors: Vec<usize> = (0..candidates.len()).filter(|&k| fits(k) && is_coherent(k)).collect();
    let scores = resampled_scores(candidates, &errors, rows, seed);

    let judge = |(k, candidate): (usize, &Candidate)| {
        let differs = |&&other: &&usize| {
            let gaps = candidate.residuals.iter().zip(&candidates[other].residuals).map(|(a, b)| a - b);
            error(gaps) > (SAME_LAW * errors[other]).max(FINEST_ERROR)
        };
        let rivals: Vec<&usize> = survivors.iter().filter(differs).collect();
        let wins =
            scores.iter().filter(|scores| errors[k] < f64::MAX && rivals.iter().all(|&&r| scores[k] < scores[r]));
        let stability = wins.count() as f64 / RESAMPLES as f64;
        let passed = [fits(k), is_coherent(k), stability >= STABLE_SHARE, candidate.unit_drift <= COVARIANCE_TOLERANCE];
        Filters {
            held_out_error: errors[k],
            error_ratio: (errors[k] / best).min(f64::MAX),
            coherence: candidate.coherence,
            stability,
            unit_drift: candidate.unit_drift,
            failed: Filter::ALL
                .into_iter()
                .zip(passed)
                .filter(|&(_, passed)| !passed)
                .map(|(filter, _)| filter)
                .collect(),
        }
    };
    candidates.iter().enumerate().map(judge).collect()
}

/// The first filter.
pub(crate) fn fits(error: f64, best_error: f64) -> bool {
    error < f64::MAX && error <= FIT_FACTOR * best_error
}

/// The root mean square, between `FINEST_ERROR` and `f64::MAX`.
fn error(residuals: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = residuals.len() as f64;
    let error = (residuals.map(|residual| residual * residual).sum::<f64>() / count).sqrt();
    if error.is_finite() { error.max(FINEST_ERROR) } else { f64::MAX }
}

/// For each resample of the rows, each candidate's negative log likelihood, or negative log evidence.
fn resampled_scores(candidates: &[Candidate], errors: &[f64], rows: usize, seed: u64) -> Vec<Vec<f64>> {
    let sampled = candidates.first().map_or(0, |candidate| candidate.residuals.len());
    let evidence: Option<Vec<f64>> = candidates.iter().map(|candidate| candidate.log_evidence).collect();
    let evidence = evidence.unwrap_or_else(|| errors.iter().map(|error| -(rows as f64) * error.ln()).collect());
    // Resampling all rows would move a log error by √(sampled/rows) of what resampling the sample does.
    let weight = (rows as f64 * sampled as f64).sqrt();
    let mut generator = random(seed, 0);
    let resample = |_| {
        let drawn: Vec<usize> = (0..sampled).map(|_| generator.random_range(0..sampled as u32) as usize).collect();
        let score = |k: usize| {
            let resampled = error(drawn.iter().map(|&row| candidates[k].residuals[row]));
            weight * (resampled / errors[k]).ln() - evidence[k]
        };
        (0..candidates.len()).map(score).collect()
    };
    (0..RESAMPLES).map(resample).collect()
}

/// What multiplies a value in SI to put it in pounds, feet and minutes, with every other base rescaled too.
/// No product of small powers of these factors is 1, so no wrong dimension goes unseen.
pub(crate) fn other_units(dimension: &Dimension) -> f64 {
    let per_base = |base: &str| match base {
        "kg" => 1.0 / 0.453_592_37,
        "m" => 1.0 / 0.3048,
        "s" => 1.0 / 60.0,
        _ => 2.0 + base.bytes().fold(0.0, |mixed, byte| (mixed * 31.0 + f64::from(byte)).sqrt().fract()),
    };
    dimension.exponents().map(|(base, exponent)| per_base(base).powf(to_float(exponent))).product()
}

/// The largest relative difference between predictions made in SI and those made in other units and converted back.
pub(crate) fn drift(predicted: &[f64], converted: &[f64]) -> f64 {
    let defined = || predicted.iter().zip(converted).filter(|(predicted, _)| predicted.is_finite());
    // Where terms cancel, a prediction keeps the rounding of its typical size.
    let floor = 1e-3 * defined().map(|(predicted, _)| predicted.abs()).sum::<f64>() / predicted.len() as f64;
    let change = |(a, b): (&f64, &f64)| if a == b { 0.0 } else { ((a - b).abs() / a.abs().max(floor)).min(f64::MAX) };
    defined().map(change).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A true law that fits a mean, and a rival that adds an idle slope. Each is fitted on 30 rows, and judged on
    /// its leave-one-out residuals.
    fn is_stable(seed: u64, cost_of_slope: Option<f64>) -> bool {
        let mut generator = random(seed, 1);
        let xs: Vec<f64> = (0..30).map(|row| f64::from(row) - 14.5).collect();
        let ys: Vec<f64> = xs.iter().map(|_| (0..12).map(|_| generator.random::<f64>()).sum()).collect();
        let (mean, spread) = (ys.iter().sum::<f64>() / 30.0, xs.iter().map(|x| x * x).sum::<f64>());
        let slope = xs.iter().zip(&ys).map(|(x, y)| x * y).sum::<f64>() / spread;
        let candidates = [0.0, 1.0].map(|has_slope| {
            let fitted = || xs.iter().zip(&ys).map(|(x, y)| y - mean - has_slope * slope * x);
            let held_out = |(residual, x): (f64, &f64)| residual / (1.0 - 1.0 / 30.0 - has_slope * x * x / spread);
            Candidate {
                residuals: fitted().zip(&xs).map(held_out).collect(),
                coherence: Coherence::Coherent,
                unit_drift: 0.0,
                log_evidence: cost_of_slope.map(|cost| -30.0 * error(fitted()).ln() - has_slope * cost),
            }
        });
        apply(&candidates, 30, seed)[0].passes(Filter::Stability)
    }

    #[test]
    fn error_alone_often_calls_a_true_law_unstable_beside_a_nested_rival() {
        let stable = |cost_of_slope| (0..200).filter(|&seed| is_stable(seed, cost_of_slope)).count();
        assert!((90..125).contains(&stable(None)));
        assert!(stable(Some(5.0)) > 190);
    }
}
