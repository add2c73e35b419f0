//! What is saved: the result of a fit, as the JSON of format 1.
//!
//! Every later release must open it. So fields are only ever added, each with a default.

mod check;
mod law;
mod merge;
mod predict;
mod table_units;

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::data::{Column, Sample, free_name};
use crate::error::{Error, Result};
use crate::search::Stop;
use crate::units::Unit;
use crate::verdict::{ChiSquare, NextMeasurement, Remark, Verdict};

pub use check::CheckResult;
pub use law::{Constant, Law, Measured};
pub(crate) use merge::pool;
pub use predict::Prediction;
pub(crate) use table_units::in_table_units;

pub(crate) const FORMAT: u32 = 1;

/// The laws found in a table, and how far to believe them. Quantities are in coherent SI unless they name a unit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FitResult {
    pub format: u32,
    /// The name of the column that the laws predict.
    pub target: String,
    pub verdict: Verdict,
    pub rows_used: usize,
    /// The answer, then its rivals and the simpler and more accurate alternatives. Never empty.
    pub laws: Vec<Law>,
    /// What else the rows say about the answer.
    pub remarks: Vec<Remark>,
    /// Of the answer, where there are error bars.
    pub chi_square: Option<ChiSquare>,
    /// For an ambiguous verdict.
    pub next_measurement: Option<NextMeasurement>,
    /// How the table was read: rows left out, and guesses.
    pub notes: Vec<String>,
    /// The inputs, then the target.
    pub columns: Vec<ColumnSummary>,
    /// The definitions of derived columns, as they were given.
    pub derived: Vec<String>,
    /// The known constants, as they were given.
    pub known_constants: Vec<String>,
    /// The known constants, and the columns that derived ones are computed from.
    pub sources: Vec<ColumnSummary>,
    /// Of the rows used. Only results with the same hash can be merged.
    pub data_hash: String,
    /// The log evidence of "the target is a constant plus noise".
    pub null_log_evidence: f64,
    /// The seeds of the searches behind this result, in ascending order.
    pub seeds: Vec<u64>,
    pub stop: Stop,
    /// How far a search that was cut short had come, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share_searched: Option<f64>,
}

/// A column as it was fitted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ColumnSummary {
    pub name: String,
    pub header: String,
    pub unit: Unit,
    pub min: f64,
    pub max: f64,
}

impl ColumnSummary {
    pub(crate) fn of(column: &Column) -> Self {
        let (min, max) = column.range();
        Self { name: column.name.clone(), header: column.header.clone(), unit: column.unit.clone(), min, max }
    }
}

impl FitResult {
    /// The answer.
    pub fn best(&self) -> &Law {
        &self.laws[0]
    }

    /// The column that the laws predict.
    pub fn target_column(&self) -> &ColumnSummary {
        &self.columns[self.columns.len() - 1]
    }

    /// The columns that the search was given.
    pub fn inputs(&self) -> &[ColumnSummary] {
        &self.columns[..self.columns.len() - 1]
    }

    /// Whether the user gave this input as a constant, so that no table holds it.
    pub(crate) fn is_known_constant(&self, name: &str) -> bool {
        let given = self.known_constants.iter().flat_map(|list| list.split(','));
        given.filter_map(|given| given.split('=').next()).any(|given| free_name(given.trim(), |_| false) == name)
    }

    /// The same bytes for the same result.
    pub fn to_json(&self) -> String {
        to_json(self)
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this release or an earlier one.
    pub fn from_json(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let damaged =
            |cause: &dyn std::fmt::Display| Error::new(format!("not a result saved by `fit --json`: {cause}"));
        let Versioned { format } = serde_json::from_str(text).map_err(|cause| damaged(&cause))?;
        if format > FORMAT {
            return Err(Error::new(format!("a result of format {format}, which needs a later release of similitude")));
        }
        let result: Self = serde_json::from_str(text).map_err(|cause| damaged(&cause))?;
        if result.laws.is_empty() || result.columns.last().is_none_or(|column| column.name != result.target) {
            return Err(damaged(&"it has no law, or no target column"));
        }
        result.laws.iter().try_for_each(|law| law.validate(&result)).map_err(|cause| damaged(&cause))?;
        Ok(result)
    }

    /// Reads a result from a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let shown = path.as_ref().display();
        let bytes = std::fs::read(&path).map_err(|cause| Error::new(format!("cannot read {shown}: {cause}")))?;
        // PowerShell saves redirected output as UTF-16 with a byte order mark.
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Self::from_json(&text).map_err(|cause| Error::new(format!("{shown} is {cause}")))
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("results have only strings for keys") + "\n"
}

/// JSON has no infinity and no NaN: the largest number of the same sign stands for them.
pub(crate) fn finite(value: f64) -> f64 {
    if value.is_nan() { f64::MAX } else { value.clamp(f64::MIN, f64::MAX) }
}

/// A 64-bit hash of the columns' names and values that is fixed across releases.
pub(crate) fn data_hash(sample: &Sample) -> String {
    let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    let hash = sample.columns().fold(1, |hash, column| {
        let named = column.name.bytes().map(u64::from).fold(hash, mix);
        column.values.iter().chain(column.error_bars.iter().flatten()).map(|value| value.to_bits()).fold(named, mix)
    });
    format!("{hash:016x}")
}
