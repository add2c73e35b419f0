//! `fit` and `check`, from data to result.

mod check;
mod condition;
mod convention;
mod dependence;
mod derive;
mod error_bars;
mod fit;
mod groups;
mod predict;
mod predict_into;
mod readings;
mod regression;
mod screening;
mod select;
#[cfg(test)]
mod selection_tests;
mod starts;

pub use check::{CheckOptions, check};
pub use dependence::Dependence;
pub(crate) use derive::leading_number;
pub use fit::{FitOptions, fit, merge};
pub use groups::{Group, Groups, groups};
pub use predict::predict;
pub use predict_into::predict_into;
pub use regression::NoiseChoice;
pub use select::Selection;
pub(crate) use select::select;
