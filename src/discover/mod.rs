//! `fit` and `check`, from data to result.

mod check;
mod fit;
mod regression;
mod select;
mod starts;

pub use check::{CheckOptions, check};
pub use fit::{FitOptions, fit, merge};
pub use regression::NoiseChoice;
pub use select::Selection;
pub(crate) use select::select;
