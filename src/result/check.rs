//! What `check` finds out about a user's own formula.

use serde::Serialize;

use super::{ColumnSummary, Constant, FitResult};
use crate::evidence::Noise;
use crate::verdict::{ChiSquare, Coherence, Filters, Remark};

/// A user's formula, fitted and judged. Quantities are in coherent SI unless they name a unit.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheckResult {
    /// The name of the column that the formula predicts.
    pub target: String,
    pub coherence: Coherence,
    /// For an incoherent formula: the formula with the offending part marked, and both dimensions.
    pub incoherence: Option<String>,
    pub rows_used: usize,
    /// Python, over the names of columns and constants.
    pub formula: String,
    /// Python, over the columns in coherent SI, with the constants written in.
    pub si: String,
    /// As a person would write it.
    pub text: String,
    pub constants: Vec<Constant>,
    /// Of the constants' values, each divided by its own magnitude.
    pub relative_covariance: Vec<Vec<f64>>,
    pub noise: Noise,
    pub chi_square: Option<ChiSquare>,
    /// Against the best law found.
    pub filters: Filters,
    pub remarks: Vec<Remark>,
    /// How the formula compares with the best law found, in a sentence.
    pub comparison: String,
    /// How the table was read: rows left out, and guesses.
    pub notes: Vec<String>,
    /// The inputs, then the target.
    pub columns: Vec<ColumnSummary>,
    /// What `fit` finds on the same rows, unless it refuses them.
    pub search: Option<FitResult>,
}

impl CheckResult {
    /// The same bytes for the same result.
    pub fn to_json(&self) -> String {
        super::to_json(self)
    }
}
