//! `fit` and `check`, from data to result.

mod select;

pub use select::Selection;
