//! Files into data: text tables and workbooks as labs save them, with their units.

mod assemble;
mod body;
mod bulk;
mod delimited;
mod ecsv;
mod header;
mod layout;
mod limits;
mod number;
mod numbers;
mod ods;
mod quantity;
mod roles;
mod tally;
#[cfg(test)]
mod tests;
mod text;
mod workbook;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::data::Table;
use crate::error::{Error, Result};
use crate::units::{Dimension, Fault, Unit, try_unit};

/// Enough of a file to tell its kind and its encoding.
const OPENING_BYTES: u64 = 1 << 14;

/// The cause of a failure, to which the caller adds the file's name.
type Attempt<T> = std::result::Result<T, String>;

/// What a user may say about a file.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// The name of a workbook's sheet, or its number from 1. By default, the first that holds a table.
    pub sheet: Option<String>,
    /// Units that override the file's, such as `L=cm`.
    pub units: Vec<String>,
    /// Units of the user's own: a new base, such as `cells`, or a size, such as `smoot=1.7018 m`.
    pub definitions: Vec<String>,
    /// Settles numbers such as `1,234`.
    pub decimal: Option<Decimal>,
    /// The line that holds the names, from 1.
    pub header_line: Option<usize>,
    /// Keeps each cell as it was typed, so that the table can be written out with its text columns.
    pub keep_cells: bool,
}

/// The mark before the decimals. The other one may separate thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Comma => "comma",
        }
    }
}

impl std::str::FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(Error::new("the decimal mark is `point` or `comma`")),
        }
    }
}

/// The cells of a column that is already in memory.
#[derive(Debug, Clone)]
pub enum Values {
    /// As typed in the column's unit. NaN marks a gap.
    Numbers(Vec<f64>),
    /// Read as a file's cells are: labels, or numbers such as `12 cm`.
    Text(Vec<String>),
}

impl Values {
    fn rows(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Text(cells) => cells.len(),
        }
    }
}

/// The options, with their units parsed.
struct Context<'a> {
    options: &'a ReadOptions,
    defined: Vec<Unit>,
    overrides: Vec<(String, Unit)>,
}

impl<'a> Context<'a> {
    fn new(options: &'a ReadOptions) -> Result<Self> {
        let mut defined = Vec::new();
        for definition in &options.definitions {
            let (name, size) =
                definition.split_once('=').map_or((definition.trim(), None), |(name, size)| (name.trim(), Some(size)));
            if name.is_empty() || !name.chars().all(|letter| letter.is_alphabetic() || letter == '_') {
                return Err(Error::new(format!(
                    "--define {definition}: write a name of letters, as in `cells` or `smoot=1.7018m`"
                )));
            }
            // Brackets keep a new base apart from any SI base of the same name.
            let own =
                || Dimension::base(&if Unit::parse(name).is_ok() { format!("[{name}]") } else { name.to_owned() });
            let unit = size.map_or_else(|| Ok(Unit::coherent(own())), |size| Unit::parse_with(size, &defined));
            let unit = unit.map_err(|cause| Error::new(format!("--define {definition}: {cause}")))?;
            defined.insert(0, Unit { text: name.to_owned(), ..unit });
        }
        let overrides = options.units.iter().map(|given| {
            let fail = |cause: &dyn std::fmt::Display| Error::new(format!("--unit {given}: {cause}"));
            let (name, unit) =
                given.rsplit_once('=').ok_or_else(|| fail(&"write a column and its unit, as in `L=cm`"))?;
            Ok((name.trim().to_owned(), Unit::parse_with(unit, &defined).map_err(|cause| fail(&cause))?))
        });
        Ok(Self { options, overrides: overrides.collect::<Result<_>>()?, defined })
    }

    fn unit(&self, text: &str) -> std::result::Result<Unit, Fault> {
        try_unit(text, &self.defined)
    }
}

/// Reads a text table or a workbook. The path `-` is standard input.
///
/// A column with a fault of its own, such as an unknown unit, is an error only once it is needed.
pub fn read_table(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Table> {
    let path = path.as_ref();
    if path == Path::new("-") {
        return Table::from_reader(std::io::stdin().lock(), "standard input", options);
    }
    let source = path.display().to_string();
    let file = File::open(path).map_err(|cause| Error::new(format!("cannot open {source}: {cause}")))?;
    read_source(&file, file.metadata().map_or(0, |about| about.len()), &source, options)
}

fn read_source(reader: impl Read, file_bytes: u64, source: &str, options: &ReadOptions) -> Result<Table> {
    let table = read_any(reader, file_bytes, &Context::new(options)?);
    let table = table.map_err(|cause| Error::new(format!("cannot read {source}: {cause}")))?;
    Ok(Table { source: source.to_owned(), ..table })
}

fn read_any(mut reader: impl Read, file_bytes: u64, context: &Context) -> Attempt<Table> {
    let mut bytes = Vec::new();
    reader.by_ref().take(OPENING_BYTES).read_to_end(&mut bytes).map_err(|cause| cause.to_string())?;
    if !workbook::is_workbook(&bytes) {
        return delimited::read(text::LineReader::new(bytes, reader), file_bytes, context);
    }
    reader.take(limits::MAX_WORKBOOK_BYTES).read_to_end(&mut bytes).map_err(|cause| cause.to_string())?;
    if bytes.len() as u64 > limits::MAX_WORKBOOK_BYTES {
        return Err(format!(
            "a workbook may be at most {} MB; save the sheet as CSV",
            limits::MAX_WORKBOOK_BYTES >> 20
        ));
    }
    workbook::read(&bytes, context)
}

impl Table {
    /// Reads a text table or a workbook from any stream. Messages call it `source`.
    pub fn from_reader(reader: impl Read, source: &str, options: &ReadOptions) -> Result<Self> {
        read_source(reader, 0, source, options)
    }

    /// A table from headers such as `L [cm]`, each with its values as typed in that unit. NaN marks a gap.
    pub fn from_headers<H: AsRef<str>>(
        columns: impl IntoIterator<Item = (H, Vec<f64>)>,
        options: &ReadOptions,
    ) -> Result<Self> {
        Self::from_values(columns.into_iter().map(|(header, values)| (header, "", Values::Numbers(values))), options)
    }

    /// A table from each column's name, unit and values as typed in that unit. An empty unit is unknown.
    pub fn from_columns<N: AsRef<str>, U: AsRef<str>>(
        columns: impl IntoIterator<Item = (N, U, Vec<f64>)>,
    ) -> Result<Self> {
        let columns = columns.into_iter().map(|(name, unit, values)| (name, unit, Values::Numbers(values)));
        let table = Self::from_values(columns, &ReadOptions::default())?;
        table.check_columns(|_| true).map(|()| table)
    }

    /// A table from each column's header, unit and cells. An empty unit leaves it to the header.
    pub fn from_values<N: AsRef<str>, U: AsRef<str>>(
        columns: impl IntoIterator<Item = (N, U, Values)>,
        options: &ReadOptions,
    ) -> Result<Self> {
        let columns = columns
            .into_iter()
            .map(|(name, unit, values)| (name.as_ref().to_owned(), unit.as_ref().to_owned(), values));
        let (headers, units, values): (Vec<_>, Vec<_>, Vec<_>) = columns.collect();
        if let Some(odd) = values.iter().position(|column| column.rows() != values[0].rows()) {
            let (rows, first) = (values[odd].rows(), values[0].rows());
            return Err(Error::new(format!("`{}` has {rows} values, but `{}` has {first}", headers[odd], headers[0])));
        }
        if headers.len() > limits::MAX_COLUMNS {
            return Err(Error::new(format!("a table may have at most {} columns", limits::MAX_COLUMNS)));
        }
        let context = Context::new(options)?;
        let numeric: Vec<_> = values.iter().map(|column| matches!(column, Values::Numbers(_))).collect();
        let headings = header::headings(&headers, &units, &numeric, &context);
        let tallies = headings.into_iter().zip(values).map(|(heading, values)| {
            let mut tally = tally::Tally::new(heading);
            match values {
                Values::Numbers(values) => tally.numbers = numbers::Numbers::stored(values),
                Values::Text(cells) => {
                    (1..).zip(cells).for_each(|(row, cell)| tally.add(cell.as_bytes(), row, &context))
                }
            }
            tally
        });
        let table = Self { source: "the table".into(), ..Self::default() };
        assemble::assemble(table, tallies.collect(), false, &context)
            .map_err(|cause| Error::new(format!("in the table, {cause}")))
    }
}
