//! From a table to a sample: the target, the inputs and the rows that a user asks for.

use crate::data::{Column, Role, Sample, Table};
use crate::error::{Error, Result};

/// Which columns and rows to use, and what the user knows besides. Each entry is as typed on the command line.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// By default, the last column that is no error bar and no counter.
    pub target: Option<String>,
    /// The only inputs, if any are named.
    pub use_columns: Vec<String>,
    pub ignore: Vec<String>,
    /// Conditions that each row must meet, such as `Re > 4000`.
    pub conditions: Vec<String>,
    /// Derived columns, such as `dT = T1 - T2`.
    pub derived: Vec<String>,
    /// Known constants, such as `g=9.81m/s^2` or `c,h,k_B`.
    pub constants: Vec<String>,
    /// Error bars, such as `2%`, `0.1mm` or `x=0.1mm`.
    pub sigma: Vec<String>,
}

/// A sample, and how it came from its table.
#[derive(Debug, Clone)]
pub(crate) struct Selected {
    pub sample: Sample,
    /// For each row of the sample, its line in the file.
    pub lines: Vec<usize>,
    /// Dropped rows and guesses, as sentences for the user.
    pub notes: Vec<String>,
}

pub(crate) fn select(table: &Table, selection: &Selection) -> Result<Selected> {
    let quantities: Vec<_> = (0..table.columns.len()).filter(|&index| table.roles[index] == Role::Quantity).collect();
    let target = match &selection.target {
        Some(name) => table.find(name)?,
        None => *quantities.last().ok_or_else(|| Error::new(format!("{} has no numeric column", table.source)))?,
    };
    let complete = |&row: &usize| quantities.iter().all(|&index| !table.columns[index].values[row].is_nan());
    let rows: Vec<_> = (0..table.rows()).filter(complete).collect();
    let kept = |index: usize| {
        let column = &table.columns[index];
        Column { values: rows.iter().map(|&row| column.values[row]).collect(), ..column.clone() }
    };
    let inputs = quantities.iter().filter(|&&index| index != target).map(|&index| kept(index)).collect();
    let dropped = table.rows() - rows.len();
    let notes = Vec::from_iter((dropped > 0).then(|| format!("Left out {dropped} rows with gaps.")));
    let lines = rows.iter().map(|&row| table.lines.of(row)).collect();
    Ok(Selected { sample: Sample { inputs, target: kept(target) }, lines, notes })
}
