//! Columns with units, in memory and in coherent SI.

mod cells;
mod column;
mod names;
mod sample;
mod table;

pub(crate) use cells::Cells;
pub(crate) use column::range;
pub use column::{Column, Rounding};
pub(crate) use names::free_name;
pub(crate) use sample::{Sample, evenly_spread};
pub use table::Table;
pub(crate) use table::{Labels, LeftOut, Lines, Role};
