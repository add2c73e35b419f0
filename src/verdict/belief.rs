//! How far to believe the laws that a search found.
//!
//! Probabilities follow the evidence, with room left for laws that the search never met. The verdict
//! also asks whether the best law beats a constant, and whether it leaves a pattern in its residuals.

use serde::{Deserialize, Serialize};

use super::predictor::Predictor;
use crate::data::Sample;
use crate::error::Result;
use crate::evidence::{ARITHMETIC, Neighbours, SERIES_CONSTANTS, Trend, median, meets_typed_digits, ranks};
use crate::kernels::dot;
use crate::search::{Found, FoundConstant, Outcome};

/// From this probability on, one law stands out.
const STANDS_OUT: f64 = 0.9;
/// By how many nats a law must beat "the target is a constant".
const BEATS_A_CONSTANT: f64 = 3.0;
/// A formula can win by this much just by having the target's distribution. Up to there it must also put
/// the rows in the right order, by so many nats.
const SLIGHT_LEAD: f64 = 12.0;
const ORDERS_THE_ROWS: f64 = 4.0;
/// Residuals that correlate this much with their neighbours' hold clear structure.
const CLEAR_STRUCTURE: f64 = 0.5;
/// Residuals are examined on this many rows at most.
const MOST_ROWS: usize = 2_000;
/// The log odds of a law that was never met against the best one: for the plainest law, and what each nat
/// of length, each fitted constant without and with a unit, and each unused column after the first adds.
/// They are rounded from a logistic regression on 670 simulated tables.
const UNSEEN: f64 = -5.9;
const UNSEEN_PER_NAT: f64 = 0.06;
const UNSEEN_PER_PURE_CONSTANT: f64 = 1.5;
const UNSEEN_PER_HIDDEN_CONSTANT: f64 = 0.55;
const UNSEEN_PER_UNUSED_COLUMN: f64 = 1.2;
/// What it adds that the search was cut short, and then each e-fold by which it fell short of an early share of
/// its work. They are from a logistic regression on 1,381 such searches.
const UNSEEN_IF_CUT_SHORT: f64 = 1.4;
const UNSEEN_PER_LOG_SHORTFALL: f64 = 0.9;
const EARLY_SHARE: f64 = 0.03;
/// More unused columns than this say that the table is merely wide.
const MOST_UNUSED: usize = 4;
/// For a law that meets every row to the last digit.
const UNSEEN_IF_EXACT: f64 = -5.0;
/// A longer formula, in nats, can meet smooth rows to the last digit without being their law.
const LONGEST_EXACT: f64 = 100.0;
/// Rows that beat a constant by this many nats would single out their law. If they leave a formula of
/// this length in doubt, it is one of many approximations.
const TELLING: f64 = 600.0;
const LONG_FORMULA: f64 = 28.0;

/// What a result amounts to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// One formula stands out, and it explains the data.
    Law,
    /// Several fit, and these rows cannot separate them.
    Ambiguous,
    /// The best formula leaves clear structure unexplained.
    Approximate,
    /// Nothing beats a constant.
    None,
}

#[derive(Debug, Clone)]
pub(crate) struct Belief {
    pub verdict: Verdict,
    /// One for each law. They leave room for laws that the search never met.
    pub probabilities: Vec<f64>,
}

/// What the best law leaves.
struct Leftover {
    /// Between rows with similar inputs, or one after the other in the table.
    correlation: f64,
    /// Whether the law says no more than that the target drifts from row to row.
    is_drift: bool,
    is_exact: bool,
    /// The nats that the rank correlation of predicted and observed values is worth.
    order: f64,
}

fn leftover(sample: &Sample, law: &Found) -> Result<Leftover> {
    let rows = sample.thinned(MOST_ROWS, &law.outliers);
    let (observed, spread) = (&rows.target.values, law.noise.spread);
    let predicted = Predictor::new(law, &rows.input_names())?.values(&rows.input_values(), observed.len());
    let residuals = |predicted: &dyn Fn(usize) -> f64| -> Vec<f64> {
        let residual = |(row, &y): (usize, &f64)| spread.residual(y, predicted(row)) / law.noise.scatter;
        observed.iter().enumerate().map(residual).map(|r| if r.is_finite() { r } else { 0.0 }).collect()
    };
    let level = median(observed.clone());
    let (left, whole) = (residuals(&|row| predicted[row]), residuals(&|_| level));
    let in_sequence = Neighbours::in_sequence(left.len());
    let clear = |trend: Trend| if trend.gain > 0.0 { trend.correlation } else { 0.0 };
    let drifting = |residuals: &[f64]| {
        in_sequence.trend(residuals).gain.max(0.0) - 0.5 * residuals.len() as f64 * dot(residuals, residuals).ln()
    };
    let size = median(observed.iter().map(|&y| y.abs() / spread.width(y)).collect());
    let is_short = law.complexity < LONGEST_EXACT && law.constants.len() <= SERIES_CONSTANTS;
    let is_exact = is_short && law.noise.scatter <= 1e2 * ARITHMETIC * size;
    let nearby = Neighbours::of_columns(&rows.input_values(), left.len()).trend(&left);
    let along = clear(in_sequence.trend(&left));
    // Residuals that are only the rounding of the typed digits have patterns that mean nothing.
    let step = median(observed.iter().map(|&y| rows.target.rounding.step(y) / spread.width(y)).collect());
    let is_rounding = meets_typed_digits(law.noise.scatter / step, law.noise.scatter / size, law.complexity)
        || dot(&left, &left) < 0.8 * (left.len() - law.constants.len().min(left.len())) as f64;
    Ok(Leftover {
        correlation: if is_exact || is_rounding { 0.0 } else { clear(nearby).max(along) },
        is_drift: clear(in_sequence.trend(&whole)) > 0.0 && drifting(&left) - 0.5 * law.complexity < drifting(&whole),
        is_exact,
        order: agreement_in_order(&predicted, observed),
    })
}

fn agreement_in_order(predicted: &[f64], observed: &[f64]) -> f64 {
    let centred = |ranks: Vec<f64>| ranks.iter().map(|rank| rank - 0.5).collect::<Vec<f64>>();
    let both: Vec<_> = ranks(&[predicted, observed], observed.len()).into_iter().map(centred).collect();
    let [a, b] = &both[..] else { return 0.0 };
    let shared = dot(a, b).max(0.0).powi(2) / (dot(a, a) * dot(b, b));
    -0.5 * observed.len() as f64 * (1.0 - shared).max(0.0).ln()
}

fn unseen_log_odds(sample: &Sample, law: &Found, leftover: &Leftover) -> f64 {
    if leftover.is_exact {
        return UNSEEN_IF_EXACT;
    }
    let names = law.formula.names();
    let unused = sample.inputs.iter().filter(|column| column.varies() && !names.contains(&&*column.name));
    let unused = unused.count();
    let per_constant = |constant: &FoundConstant| {
        if constant.dimension.is_dimensionless() { UNSEEN_PER_PURE_CONSTANT } else { UNSEEN_PER_HIDDEN_CONSTANT }
    };
    UNSEEN
        + UNSEEN_PER_NAT * law.complexity
        + law.constants.iter().map(per_constant).sum::<f64>()
        + UNSEEN_PER_UNUSED_COLUMN * if unused > MOST_UNUSED { 0.0 } else { unused.saturating_sub(1) as f64 }
}

fn haste(outcome: &Outcome) -> f64 {
    let shortfall = (EARLY_SHARE / outcome.share_searched.max(f64::EPSILON)).ln().max(0.0);
    if outcome.stop.is_cut_short() { UNSEEN_IF_CUT_SHORT + UNSEEN_PER_LOG_SHORTFALL * shortfall } else { 0.0 }
}

pub(crate) fn belief(sample: &Sample, outcome: &Outcome) -> Result<Belief> {
    let best = &outcome.laws[0];
    let leftover = leftover(sample, best)?;
    let has_structure = leftover.correlation >= CLEAR_STRUCTURE;
    let unseen =
        (unseen_log_odds(sample, best, &leftover) + haste(outcome)).exp() + if has_structure { 1.0 } else { 0.0 };
    let weights: Vec<f64> =
        outcome.laws.iter().map(|law| (law.log_evidence - best.log_evidence).min(0.0).exp()).collect();
    let seen: f64 = weights.iter().sum();
    let probabilities: Vec<f64> = weights.iter().map(|weight| weight / seen / (1.0 + unseen)).collect();
    let is_constant = best.formula.names().iter().all(|name| sample.column(name).is_none());
    let lead = best.log_evidence - outcome.null_log_evidence;
    let should_stand_out =
        lead >= TELLING && best.complexity >= LONG_FORMULA && !best.constants.is_empty() && !leftover.is_exact;
    let is_chance = lead < BEATS_A_CONSTANT || lead < SLIGHT_LEAD && leftover.order < ORDERS_THE_ROWS;
    let verdict = if is_constant || leftover.is_drift || is_chance {
        Verdict::None
    } else if probabilities[0] >= STANDS_OUT {
        Verdict::Law
    } else if unseen >= 1.0 || should_stand_out {
        Verdict::Approximate
    } else {
        Verdict::Ambiguous
    };
    Ok(Belief { verdict, probabilities })
}
