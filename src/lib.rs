//! Finds the compact, dimensionally coherent law behind a table of measurements.

// Each module uses only those above it.
mod error;

mod run;

mod units;

mod data;

mod read;

mod formula;

mod evidence;

mod search;

mod verdict;

mod result;

mod discover;

mod report;

#[cfg(feature = "cli")]
pub mod cli;

pub use data::Table;
pub use discover::Selection;
pub use discover::{FitOptions, fit};
pub use error::{Error, Result};
pub use evidence::{Noise, Spread};
pub use formula::{Expr, Function};
pub use read::{ReadOptions, read_table};
pub use result::{ColumnSummary, Constant, FitResult, Law, Measured};
pub use run::Control;
pub use search::Stop;
pub use units::{Dimension, Rational, Reading, Unit};
pub use verdict::{Coherence, Filter, Filters, Verdict};
