//! The one form of every law.
//!
//! ```text
//! Term   = coefficient · Π variable^exponent · Π Factor^power
//! Factor = (Term + Term + …) | function(Term) | Term^fitted
//! ```
//!
//! A coefficient's dimension is never stored: it is whatever its place demands (see [`Slot`]), so an
//! incoherent law cannot be built. One that is not dimensionless is a hidden constant.

mod canonical;
mod rows;
mod simple;
mod tape;
mod term;
mod write;

pub(crate) use rows::{Logs, Rows, Space};
pub(crate) use simple::Simple;
pub(crate) use tape::{Kind, Tape};
pub(crate) use term::{Factor, Shape, Slot, Term};
pub(crate) use write::write;
