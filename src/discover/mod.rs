//! `fit` and `check`, from data to result.

mod fit;
mod select;

pub use fit::{FitOptions, fit};
pub use select::Selection;
