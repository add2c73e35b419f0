//! Finds the compact, dimensionally coherent law behind a table of measurements.

// Each module uses only those above it.
mod error;

mod run;

mod units;

mod data;

mod formula;

mod evidence;

mod search;

pub use error::{Error, Result};
