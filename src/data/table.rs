//! A table: its numeric columns, and what was decided about each column while reading.

use super::{Cells, Column};
use crate::error::{Error, Result, nearest, shortened};
use crate::units::Unit;

/// The usable columns of a file, all of one length.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
    /// What messages call the table.
    pub(crate) source: String,
    /// One for each column.
    pub(crate) roles: Vec<Role>,
    pub(crate) lines: Lines,
    pub(crate) labels: Vec<Labels>,
    pub(crate) left_out: Vec<LeftOut>,
    /// What had to be guessed, and about which column.
    pub(crate) guesses: Vec<(Option<usize>, String)>,
    /// How the file is laid out, in words.
    pub(crate) layout: Vec<String>,
    /// The user's own units.
    pub(crate) defined: Vec<Unit>,
    /// Only if they were asked for.
    pub(crate) cells: Option<Cells>,
}

/// What a numeric column is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Quantity,
    /// A row counter or an ID.
    Counter,
    /// The error bars of the column at this index.
    ErrorBarOf(usize),
}

/// A column of a few distinct words, by which rows can be chosen.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Labels {
    pub name: String,
    pub words: Vec<String>,
    /// For each row, an index into `words`.
    pub codes: Vec<u16>,
}

/// A column that cannot be used as numbers.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct LeftOut {
    pub name: String,
    pub header: String,
    /// Among all the file's columns, from 0.
    pub place: usize,
    pub reason: String,
    /// It was meant to hold measurements, so it is an error unless the user leaves it out.
    pub is_fault: bool,
}

impl LeftOut {
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.header == name || self.name == super::free_name(name, |_| false)
    }
}

/// The line of the file that each row came from, kept as the places where the count jumps.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Lines(Vec<(usize, usize)>);

impl Lines {
    /// Rows must be recorded in order.
    pub fn record(&mut self, row: usize, line: usize) {
        if self.0.last().map_or(row + 1, |(first_row, first_line)| first_line + row - first_row) != line {
            self.0.push((row, line));
        }
    }

    pub fn of(&self, row: usize) -> usize {
        let jumps = &self.0[..self.0.partition_point(|&(first_row, _)| first_row <= row)];
        jumps.last().map_or(row + 1, |(first_row, first_line)| first_line + row - first_row)
    }
}

impl Table {
    /// The number of rows, those with gaps included.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }

    pub(crate) fn faults(&self) -> impl Iterator<Item = &LeftOut> {
        self.left_out.iter().filter(|column| column.is_fault)
    }

    /// Fails on the first column that `is_needed` and could not be read.
    pub(crate) fn check_columns(&self, is_needed: impl Fn(&LeftOut) -> bool) -> Result<()> {
        self.faults().find(|column| is_needed(column)).map_or(Ok(()), |column| Err(self.unusable(column)))
    }

    fn unusable(&self, LeftOut { header, place, reason, .. }: &LeftOut) -> Error {
        Error::new(format!(
            "column {} (`{}`) of {} cannot be used: {reason}",
            place + 1,
            shortened(header),
            self.source
        ))
    }

    /// The index of the column that a user means by its name, its header, or its header less the unit.
    pub(crate) fn find(&self, wanted: &str) -> Result<usize> {
        let wanted = wanted.trim();
        let as_name = super::free_name(wanted, |_| false);
        let by = |matches: &dyn Fn(&Column) -> bool| self.columns.iter().position(matches);
        let found = by(&|column| column.name == wanted).or_else(|| by(&|column| column.header == wanted));
        found.or_else(|| by(&|column| column.name == as_name)).ok_or_else(|| {
            let source = &self.source;
            if let Some(out) = self.left_out.iter().find(|out| out.is_called(wanted)) {
                return self.unusable(out);
            }
            let names = || self.columns.iter().map(|column| column.name.as_str());
            let hint = nearest(wanted, names()).map_or(String::new(), |name| format!(" Did you mean `{name}`?"));
            let listed: Vec<_> = names().take(30).collect();
            Error::new(format!("{source} has no column `{wanted}`.{hint} Its columns are: {}", listed.join(", ")))
        })
    }
}
