//! Dimensions, the units that measure them, and constants of nature.

mod constants;
mod dimension;
mod display;
mod parse;
mod symbols;
#[cfg(test)]
mod tests;
mod unit;

pub(crate) use constants::{NaturalConstant, natural_constant, natural_constants};
pub(crate) use dimension::to_float;
pub use dimension::{Dimension, Rational};
pub(crate) use display::spell;
pub(crate) use parse::{Fault, lowered, parse as try_unit};
pub use unit::{Reading, Unit};
