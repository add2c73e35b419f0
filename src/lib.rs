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

mod discover;

pub use data::Table;
pub use discover::Selection;
pub use error::{Error, Result};
pub use read::{ReadOptions, read_table};
