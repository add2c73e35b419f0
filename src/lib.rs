//! Finds the compact, dimensionally coherent law behind a table of measurements.
//!
//! Read a file with [`read_table`] or build a [`Table`] from columns, [`fit`] it, and [`predict`] in any units:
//!
//! ```
//! use similitude::{Control, FitOptions, FitResult, Table, Verdict, fit, predict};
//!
//! let planets = Table::from_columns([
//!     ("a", "au", vec![0.3871, 0.7233, 1.0000, 1.5237, 5.2034, 9.5371]),
//!     ("T", "day", vec![87.969, 224.70, 365.26, 686.98, 4332.6, 10759.0]),
//! ])?;
//! let result = fit(&planets, &FitOptions::default(), &Control::default())?;
//! assert_eq!(result.verdict, Verdict::Law);
//! assert_eq!(result.best().formula, "k1*a**(3/2)");
//!
//! // A saved result is all that a prediction needs.
//! let saved = FitResult::from_json(&result.to_json())?;
//! let uranus = Table::from_columns([("a", "km", vec![2.871e9])])?;
//! let days = predict(&saved, 0, &uranus)?.values[0];
//! assert!((days / 30_687.0 - 1.0).abs() < 0.005);
//! # Ok::<(), similitude::Error>(())
//! ```
//!
//! [`check`] tests a formula of your own, [`groups`] lists the dimensionless groups, and [`Report`] draws a result.
//! The command is behind the default feature `cli`. It sets `mimalloc` as its global allocator, which makes a search
//! about a tenth faster; a program of your own can do the same.

// Each module uses only those above it.
mod error;

mod run;

mod units;

mod data;

mod read;

mod kernels;

mod groups;

mod formula;

mod law;

mod evidence;

mod search;

mod verdict;

mod result;

mod discover;

mod study;

mod report;

#[cfg(feature = "cli")]
pub mod cli;

pub use data::Table;
pub use discover::Selection;
pub use discover::{CheckOptions, FitOptions, NoiseChoice, check, fit, merge, predict, predict_into};
pub use discover::{Dependence, Group, Groups, groups};
pub use error::{Error, Result};
pub use evidence::{Noise, Spread};
pub use formula::{Expr, Function};
#[cfg(feature = "benchmark")]
#[doc(hidden)]
pub use kernels::benchmark::time_the_scan;
pub use read::{Decimal, ReadOptions, Values, read_table};
pub use report::{ExportUnits, Inspection, Language, Report, check_output, write_file};
pub use result::{CheckResult, ColumnSummary, Constant, FitResult, Law, Measured, Prediction};
pub use run::Control;
pub use search::Stop;
pub use study::{
    BenchmarkResult, Condition, ConditionResult, DefaultFit, Genealogy, Lineage, MethodSummary, OwnLaw, Recovery,
    Rival, RowsNeeded, Study, StudyInput, StudyOptions, WrongWinners, study,
};
pub use units::{Dimension, Rational, Reading, Unit};
pub use verdict::{
    ChiSquare, Coherence, Filter, Filters, NextMeasurement, Recognition, Remark, RemarkKind, Setting, Verdict,
};
