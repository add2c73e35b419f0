//! `fit` and `check`, from data to result.

mod check;
mod condition;
mod convention;
mod derive;
mod error_bars;
mod fit;
mod predict;
mod readings;
mod regression;
mod select;
#[cfg(test)]
mod selection_tests;
mod starts;

pub use check::{CheckOptions, check};
pub(crate) use derive::leading_number;
pub use fit::{FitOptions, fit, merge};
pub use predict::predict;
pub use regression::NoiseChoice;
pub use select::Selection;
pub(crate) use select::select;
