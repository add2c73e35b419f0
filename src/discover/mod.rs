//! The jobs that a user asks for, from a table to a result.

// Each module uses only those above it.
mod select;

mod fit;

mod check;

mod groups;

mod predict;

pub use check::regression::NoiseChoice;
pub use check::{CheckOptions, check};
pub use fit::{FitOptions, fit, merge};
pub use groups::dependence::Dependence;
pub use groups::{Group, Groups, groups};
pub use predict::in_place::predict_into;
pub use predict::predict;
pub use select::Selection;
pub(crate) use select::derive::leading_number;
pub(crate) use select::select;
