//! A table as CSV, with a prediction and its interval added.

use std::io::{self, Write};

use rayon::prelude::*;

use crate::data::{Column, Table, free_name};
use crate::result::Prediction;
use crate::units::Unit;
use crate::verdict::words::round;

/// Rows that one thread formats at a time, and that all threads format before any is written.
const TASK: usize = 4096;
const BATCH: usize = 32 * TASK;
/// A value that went to SI and back still has this many digits right.
const SURE_DIGITS: usize = 14;

/// A column of the table, by its numbers, its place among the file's cells, or both.
struct Source<'a> {
    name: &'a str,
    header: &'a str,
    numbers: Option<&'a Column>,
    place: Option<usize>,
}

impl Prediction {
    /// Writes `table` with four more columns. Its text columns are kept if it was read with `keep_cells`.
    pub fn write_csv(&self, table: &Table, mut out: impl Write) -> io::Result<()> {
        let rows = self.values.len();
        if table.rows() != rows {
            return Err(io::Error::other("the prediction was made for another table"));
        }
        let sources = sources(table);
        let mut writer = csv::Writer::from_writer(&mut out);
        writer.write_record(self.headers(&sources).iter().map(|header| as_text(header.as_bytes())))?;
        writer.flush()?;
        drop(writer);
        for batch in (0..rows).step_by(BATCH) {
            let starts: Vec<usize> = (batch..rows.min(batch + BATCH)).step_by(TASK).collect();
            let parts = starts.par_iter().map(|&start| self.lines(table, &sources, start..rows.min(start + TASK)));
            parts.collect::<io::Result<Vec<_>>>()?.iter().try_for_each(|part| out.write_all(part))?;
        }
        Ok(())
    }

    fn headers(&self, sources: &[Source]) -> Vec<String> {
        let with_unit = |name: &str, unit: &Unit| match unit.text.as_str() {
            "" => name.to_owned(),
            unit => format!("{name} [{unit}]"),
        };
        let free =
            |name: &str| free_name(name, |name| name == self.name || sources.iter().any(|source| source.name == name));
        let suffixed = |suffix: &str| free(&format!("{}_{suffix}", self.name));
        let kept = sources.iter().map(|source| match source.numbers {
            Some(column) if source.name == self.name => with_unit(&suffixed("observed"), &column.unit),
            None if source.name == self.name => suffixed("observed"),
            // The unit may have stood in another row, in the cells or in an option.
            Some(Column { unit, .. })
                if !["[]", "()"]
                    .iter()
                    .any(|b| source.header.contains(&format!("{}{}{}", &b[..1], unit.text, &b[1..])))
                    && !unit.text.is_empty() =>
            {
                with_unit(source.name, unit)
            }
            _ => source.header.to_owned(),
        });
        let added = [self.name.clone(), suffixed("lower"), suffixed("upper")].map(|name| with_unit(&name, &self.unit));
        kept.chain(added).chain([free("extrapolated")]).collect()
    }

    fn lines(&self, table: &Table, sources: &[Source], rows: std::ops::Range<usize>) -> io::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut digits = Vec::new();
        let mut number = |writer: &mut csv::Writer<Vec<u8>>, value: f64| {
            digits.clear();
            if !value.is_nan() {
                write!(digits, "{value:?}")?;
            }
            writer.write_field(&digits)
        };
        for row in rows {
            for source in sources {
                let cell =
                    table.cells.as_ref().zip(source.place).map(|(cells, place)| cells.get(row, place).trim_ascii());
                let cell = cell.unwrap_or_default();
                match source.numbers.map(|column| (column, column.values[row])) {
                    None => writer.write_field(as_text(cell))?,
                    Some((column, value)) if as_number(cell).is_some_and(|typed| column.unit.to_si(typed) == value) => {
                        writer.write_field(cell)?
                    }
                    Some((column, value)) => number(&mut writer, round(column.unit.to_typed(value), SURE_DIGITS))?,
                }
            }
            [&self.values, &self.lower, &self.upper].iter().try_for_each(|values| number(&mut writer, values[row]))?;
            writer.write_record([if self.extrapolated[row] { "true" } else { "false" }])?;
        }
        writer.into_inner().map_err(|unflushed| unflushed.into_error())
    }
}

fn sources(table: &Table) -> Vec<Source<'_>> {
    let Some(cells) = &table.cells else {
        let source = |column| Source { numbers: Some(column), place: None, name: &column.name, header: &column.header };
        return table.columns.iter().map(source).collect();
    };
    let all = cells.columns.iter().enumerate().map(|(place, (name, header))| Source {
        name,
        header,
        numbers: table.columns.iter().find(|column| column.name == *name),
        place: Some(place),
    });
    all.filter(|source| source.numbers.is_some() || table.left_out.iter().any(|out| out.name == source.name)).collect()
}

fn as_number(cell: &[u8]) -> Option<f64> {
    str::from_utf8(cell).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A spreadsheet runs a cell that opens with one of these signs as a formula, unless an apostrophe comes first.
fn as_text(cell: &[u8]) -> Vec<u8> {
    let is_live =
        cell.trim_ascii_start().first().is_some_and(|first| b"=+-@".contains(first)) && as_number(cell).is_none();
    [if is_live { b"'".as_slice() } else { b"" }, String::from_utf8_lossy(cell).as_bytes()].concat()
}
