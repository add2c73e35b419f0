//! How far to believe the laws that a search found.

use serde::{Deserialize, Serialize};

use crate::data::Sample;
use crate::search::Outcome;

/// The laws that the search never met count for this share of the best one's weight.
const UNSEEN: f64 = 0.02;
/// From this probability on, one law stands out.
const STANDS_OUT: f64 = 0.9;
/// By how many nats a law must beat "the target is a constant".
const BEATS_A_CONSTANT: f64 = 3.0;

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

pub(crate) fn belief(_sample: &Sample, outcome: &Outcome) -> Belief {
    let best = outcome.laws[0].log_evidence;
    let weights: Vec<f64> = outcome.laws.iter().map(|law| (law.log_evidence - best).exp()).collect();
    let total = weights.iter().sum::<f64>() + UNSEEN;
    let probabilities: Vec<f64> = weights.iter().map(|weight| weight / total).collect();
    let verdict = if best < outcome.null_log_evidence + BEATS_A_CONSTANT {
        Verdict::None
    } else if probabilities[0] >= STANDS_OUT {
        Verdict::Law
    } else {
        Verdict::Ambiguous
    };
    Belief { verdict, probabilities }
}
