//! What a search returns.

use serde::{Deserialize, Serialize};

use crate::evidence::Noise;
use crate::formula::Expr;
use crate::units::Dimension;

pub(crate) const MOST_LAWS: usize = 10;

/// Why a search ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// More search could not have changed the answer.
    Settled,
    EffortSpent,
    TimeLimit,
    Interrupted,
    /// The plain monomial search tried all its candidates, and there were this many.
    Enumerated(usize),
}

impl Stop {
    pub(crate) fn is_cut_short(self) -> bool {
        matches!(self, Self::TimeLimit | Self::Interrupted)
    }
}

/// A fitted constant, in coherent SI.
#[derive(Debug, Clone)]
pub(crate) struct FoundConstant {
    pub name: String,
    pub value: f64,
    pub dimension: Dimension,
}

/// One law, fitted on all rows and written as a person would.
#[derive(Debug, Clone)]
pub(crate) struct Found {
    /// Over the columns' and the constants' names, in coherent SI.
    pub formula: Expr,
    pub constants: Vec<FoundConstant>,
    /// Of the constants' values, each divided by its own magnitude so that 1e-200 does not underflow.
    pub relative_covariance: Vec<Vec<f64>>,
    pub noise: Noise,
    /// Log prior plus log marginal likelihood. Comparable between searches of one target.
    pub log_evidence: f64,
    /// The code length of the structure, in nats.
    pub complexity: f64,
    /// Rows of the sample that lie too far off the law to be noise.
    pub outliers: Vec<usize>,
}

/// The best distinct laws, in order of evidence, then simpler and more accurate alternatives.
#[derive(Debug, Clone)]
pub(crate) struct Outcome {
    /// At least one.
    pub laws: Vec<Found>,
    /// The log evidence of "the target is a constant plus noise".
    pub null_log_evidence: f64,
    pub stop: Stop,
    /// How far a search that was cut short had come, from 0 to 1. For any other, 1.
    pub share_searched: f64,
}
