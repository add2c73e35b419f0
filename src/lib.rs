//! Finds the compact, dimensionally coherent law behind a table of measurements.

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
pub use discover::{CheckOptions, FitOptions, NoiseChoice, check, fit, merge, predict};
pub use discover::{Dependence, Group, Groups, groups};
pub use error::{Error, Result};
pub use evidence::{Noise, Spread};
pub use formula::{Expr, Function};
pub use read::{Decimal, ReadOptions, read_table};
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
