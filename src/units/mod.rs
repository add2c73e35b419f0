//! Dimensions, and the units that measure them.

mod dimension;
mod unit;

pub use dimension::{Dimension, Rational};
pub use unit::Unit;
