//! Columns with units, in memory and in coherent SI.

use crate::units::Unit;

/// One measured quantity.
#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    /// A free Python name, unique in its table.
    pub name: String,
    /// As it stands in the file.
    pub header: String,
    /// A column with no unit has a base dimension of its own.
    pub unit: Unit,
    /// In coherent SI; NaN marks a gap.
    pub values: Vec<f64>,
    /// One standard deviation for each row, in coherent SI.
    pub error_bars: Option<Vec<f64>>,
    pub rounding: Rounding,
}

/// The step of the last typed digit: a value `x` is known to `max(absolute, relative · |x|)` at best.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rounding {
    /// The finest decimal place in the column, in coherent SI.
    pub absolute: f64,
    /// `10^-d`, for the most significant digits `d` in the column.
    pub relative: f64,
}

/// The usable columns of a file, all of one length.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
}

/// What a search works on: a target and its inputs, in the table's row order, with no gaps.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    /// A known constant, such as `g`, is a column that never varies.
    pub inputs: Vec<Column>,
    pub target: Column,
}
