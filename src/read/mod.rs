//! Files into data.

use std::path::Path;

use crate::data::{Column, Role, Table, free_name};
use crate::error::{Error, Result};
use crate::units::Unit;

/// What a user may say about a file.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {}

/// Reads a table from a file.
pub fn read_table(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Table> {
    let source = path.as_ref().display().to_string();
    let fail = |cause: &dyn std::fmt::Display| Error::new(format!("cannot read {source}: {cause}"));
    let reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_path(&path);
    let mut reader = reader.map_err(|cause| fail(&cause))?;
    let headers = reader.headers().map_err(|cause| fail(&cause))?;
    let mut columns: Vec<_> = headers.iter().map(|header| (header.to_owned(), Vec::new())).collect();
    let mut lines = crate::data::Lines::default();
    for (row, record) in reader.records().enumerate() {
        let record = record.map_err(|cause| fail(&cause))?;
        lines.record(row, record.position().map_or(0, |position| position.line() as usize));
        for ((_, values), cell) in columns.iter_mut().zip(&record) {
            values.push(cell.trim().parse().unwrap_or(f64::NAN));
        }
    }
    columns.retain(|(_, values)| values.iter().any(|value: &f64| !value.is_nan()));
    Ok(Table { source, lines, ..Table::from_headers(columns, options)? })
}

impl Table {
    /// A table from headers such as `L [cm]`, each with its values as typed in that unit. NaN marks a gap.
    pub fn from_headers<H: AsRef<str>>(
        columns: impl IntoIterator<Item = (H, Vec<f64>)>,
        _options: &ReadOptions,
    ) -> Result<Self> {
        let mut table = Self { source: "the table".into(), ..Self::default() };
        for (header, values) in columns {
            let header = header.as_ref();
            let split = header.strip_suffix(']').and_then(|header| header.split_once('['));
            let label = split.map_or(header, |(label, _)| label.trim());
            let name = free_name(label, |name| table.columns.iter().any(|column| column.name == name));
            let unit = split.map_or(Ok(Unit::unknown(&name)), |(_, unit)| Unit::parse(unit))?;
            table.columns.push(Column { header: header.to_owned(), ..Column::new(&name, unit, values) });
            table.roles.push(Role::Quantity);
        }
        Ok(table)
    }

    /// A table from each column's name, unit and values as typed in that unit. An empty unit is unknown.
    pub fn from_columns<N: AsRef<str>, U: AsRef<str>>(
        columns: impl IntoIterator<Item = (N, U, Vec<f64>)>,
    ) -> Result<Self> {
        let headed = columns.into_iter().map(|(name, unit, values)| match unit.as_ref() {
            "" => (name.as_ref().to_owned(), values),
            unit => (format!("{} [{unit}]", name.as_ref()), values),
        });
        Self::from_headers(headed, &ReadOptions::default())
    }
}
