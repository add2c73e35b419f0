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

/// Below this many rows, waking other threads costs more than a pass over the columns.
pub(crate) const PARALLEL_ROWS: usize = 50_000;
