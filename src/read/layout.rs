//! Where the names, the units and the data stand among the first rows of a file.
//!
//! The rows richest in numbers show which columns are numeric. The data begins at the first row that fills
//! those columns with numbers, and the header is the nearest row above that fills them with words.

use super::limits::{self, MAX_COLUMNS, MAX_HEAD_BYTES, MAX_HEAD_LINES};
use super::text::Separator;
use super::{Attempt, Context, header, number};

/// Counts lines until enough have been seen to tell the layout.
#[derive(Debug, Default)]
pub(super) struct Head {
    lines: usize,
    bytes: usize,
    numeric_run: usize,
}

impl Head {
    /// No preamble has so many lines in a row that are mostly digits.
    const ENOUGH_DATA: usize = 48;

    pub fn add(&mut self, line: &[u8]) {
        let count = |kind: fn(&u8) -> bool| line.iter().filter(|byte| kind(byte)).count();
        let numeric = count(u8::is_ascii_digit) > count(u8::is_ascii_alphabetic) && line[0] != b'#';
        self.numeric_run = if numeric { self.numeric_run + 1 } else { 0 };
        self.lines += 1;
        self.bytes += line.len();
    }

    pub fn is_complete(&self) -> bool {
        self.numeric_run >= Self::ENOUGH_DATA || self.lines >= MAX_HEAD_LINES || self.bytes >= MAX_HEAD_BYTES
    }
}

#[derive(Debug, Clone)]
pub(super) struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    pub is_comment: bool,
    /// Other ways to cut the line, for a header whose names hold spaces.
    pub regrouped: Vec<Vec<String>>,
}

#[derive(Debug, Clone)]
pub(super) struct Layout {
    /// One for each column; empty where it has none.
    pub headers: Vec<String>,
    pub units: Vec<String>,
    /// Whether each column holds numbers in the first rows.
    pub numeric: Vec<bool>,
    pub first_data_line: usize,
    pub fit: Fit,
    pub description: Vec<String>,
    pub guesses: Vec<String>,
}

/// How well a separator explains a file; greater is better.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Fit {
    /// Most lines under the header hold numbers.
    mostly_data: bool,
    header_matches: bool,
    several_columns: bool,
    /// Of the filled cells in the data, the share that are numbers in rows of the usual width.
    tidiness: f64,
}

impl Fit {
    pub fn is_perfect(&self) -> bool {
        self.several_columns && self.mostly_data && self.header_matches && self.tidiness == 1.0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Gap,
    Number,
    Text,
}

fn kind(cell: &str, context: &Context) -> Kind {
    let is_quantity = |dressed: number::Dressed| dressed.suffix.is_empty() || context.unit(&dressed.suffix).is_ok();
    match cell {
        _ if number::plain(cell.as_bytes()).is_some() => Kind::Number,
        _ if number::is_gap(cell) => Kind::Gap,
        _ if number::dressed(cell).is_some_and(is_quantity) => Kind::Number,
        _ => Kind::Text,
    }
}

/// The cells up to the last that is filled.
fn width(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// The value whose occurrences weigh most.
fn heaviest(values: impl Iterator<Item = usize>, weight: impl Fn(usize) -> usize) -> Option<usize> {
    let mut totals = std::collections::BTreeMap::<usize, usize>::new();
    values.for_each(|value| *totals.entry(value).or_default() += weight(value));
    totals.into_iter().max_by_key(|&(_, total)| total).map(|(value, _)| value)
}

/// The first rows of a file, with each cell's kind.
struct Survey<'a> {
    rows: Vec<Row>,
    kinds: Vec<Vec<Kind>>,
    numeric: Vec<usize>,
    /// Of the data.
    width: usize,
    aligned: bool,
    context: &'a Context<'a>,
}

impl<'a> Survey<'a> {
    fn new(rows: &[Row], aligned: bool, context: &'a Context) -> Attempt<Self> {
        let kinds_of = |cells: &[String]| -> Vec<_> { cells.iter().map(|cell| kind(cell, context)).collect() };
        let mut rows: Vec<_> = rows.iter().filter(|row| width(&row.cells) > 0).cloned().collect();
        let mut kinds: Vec<_> = rows.iter().map(|row| kinds_of(&row.cells)).collect();
        let may_be_data = |row: &Row| !row.is_comment && context.options.header_line.is_none_or(|line| row.line > line);
        let numbers = |index: usize| kinds[index].iter().filter(|&&kind| kind == Kind::Number).count();
        let candidates = || (0..rows.len()).filter(|&index| may_be_data(&rows[index]) && numbers(index) > 0);
        let usual = heaviest(candidates().map(numbers), |count| count * count).ok_or("it has no rows of numbers")?;
        let rich: Vec<_> = candidates().filter(|&index| numbers(index) >= usual).collect();
        let width = heaviest(rich.iter().map(|&index| rows[index].cells.len()), |_| 1).unwrap_or(0);
        if width > MAX_COLUMNS {
            return Err(limits::too_wide(rows[rich[0]].line));
        }
        let count = |column, kind| rich.iter().filter(|&&index| kinds[index].get(column) == Some(&kind)).count();
        let numeric = (0..width).filter(|&column| count(column, Kind::Number) > count(column, Kind::Text)).collect();
        for (row, kinds) in rows.iter_mut().zip(&mut kinds).take(rich[0]) {
            if let Some(cells) = row.regrouped.iter().find(|cells| cells.len() == width) {
                (*kinds, row.cells) = (kinds_of(cells), cells.clone());
            }
        }
        Ok(Self { rows, kinds, numeric, width, aligned, context })
    }

    /// How many numeric columns hold a cell of this kind.
    fn count(&self, row: usize, kind: Kind) -> usize {
        self.numeric.iter().filter(|&&column| self.kinds[row].get(column) == Some(&kind)).count()
    }

    fn is_full(&self, row: usize) -> bool {
        let mostly_numbers = 2 * self.count(row, Kind::Number) > self.numeric.len();
        !self.rows[row].is_comment && mostly_numbers && self.count(row, Kind::Text) == 0
    }

    fn is_wordy(&self, row: usize) -> bool {
        // Any sentence splits at its spaces, so there the count of words must match.
        let is_prose = (self.aligned || self.rows[row].is_comment) && self.rows[row].cells.len() != self.width;
        !is_prose && 2 * self.count(row, Kind::Text) > self.numeric.len()
    }

    fn first_full(&self) -> Option<usize> {
        // Settings saved as a table of one row stand apart from the real header.
        let is_setting = |row: usize| {
            row + 2 < self.rows.len()
                && self.rows[row + 1].line > self.rows[row].line + 1
                && self.is_wordy(row + 1)
                && !self.rows[row + 1].is_comment
                && (row == 0
                    || !(self.is_full(row - 1)
                        || self.stated_units(row - 1) > 0
                        || self.rows[row - 1].cells == self.rows[row + 1].cells))
        };
        let below_header = |row: usize| self.context.options.header_line.is_none_or(|line| self.rows[row].line > line);
        (0..self.rows.len()).find(|&row| below_header(row) && self.is_full(row) && !is_setting(row))
    }

    fn filled(&self, row: usize) -> impl Iterator<Item = &str> {
        let cells = self.numeric.iter().filter_map(move |&column| self.rows[row].cells.get(column));
        cells.map(String::as_str).filter(|cell| !cell.is_empty())
    }

    fn stated_units(&self, row: usize) -> usize {
        self.filled(row).filter(|cell| header::states_unit(cell, self.context)).count()
    }

    /// The share of a row's cells that are units, if it can be the row of units.
    fn unit_share(&self, row: usize) -> Option<f64> {
        let is_unit =
            |cell: &&str| !header::states_unit(cell, self.context) && header::is_unit_cell(cell, self.context);
        let units: Vec<_> = self.filled(row).filter(is_unit).collect();
        let share = units.len() as f64 / self.filled(row).count().max(1) as f64;
        let spelled_out = units.iter().any(|unit| unit.chars().count() > 1);
        // Under a title of two words, `L T` is two names and not a litre and a tesla.
        let may_be_title = self.aligned || self.rows[row].is_comment || share < 1.0;
        let usual = !units.is_empty() && units.iter().all(|unit| "msgKVANJWhΩ%°1-".contains(unit));
        let has_values = self.count(row, Kind::Number) > 0
            && (share < 1.0 || self.count(row, Kind::Text) == 0 || self.stated_units(row - 1) > 0);
        let is_plausible = spelled_out || !may_be_title || (usual && share == 1.0);
        (share >= 0.5 && is_plausible && !has_values).then_some(share)
    }

    /// The rows of names and of units, and the last row of the header.
    fn header(&self, first_full: usize) -> Option<(usize, Option<usize>, usize)> {
        let follows =
            |row: usize| row > 0 && self.rows.get(row).is_some_and(|below| below.line == self.rows[row - 1].line + 1);
        let units_below =
            |names: usize| Some(names + 1).filter(|&row| row < first_full && self.unit_share(row).is_some());
        if let Some(line) = self.context.options.header_line {
            let names = self.rows.iter().position(|row| row.line == line)?;
            return Some((names, units_below(names), units_below(names).unwrap_or(names)));
        }
        if self.rows[0].cells[0] == "TOA5" && self.rows.len() > 4 {
            return Some((1, Some(2), 3));
        }
        let wordy =
            |is_comment| (0..first_full).rfind(|&row| self.rows[row].is_comment == is_comment && self.is_wordy(row));
        let half_named = |&row: &usize| self.rows[row].cells.len() == self.width && self.count(row, Kind::Number) == 0;
        let last = wordy(false).or_else(|| wordy(true)).or_else(|| first_full.checked_sub(1).filter(half_named))?;
        if let Some(units) = units_below(last).filter(|&row| !self.rows[row].is_comment) {
            return Some((last, Some(units), units));
        }
        let under_names = |row: usize| follows(row) && self.is_wordy(row - 1) && self.count(row - 1, Kind::Number) == 0;
        let stated = |row: usize| self.stated_units(row);
        // Some programs put a row of remarks or of types under the units.
        let remarks = (under_names(last) && under_names(last - 1) && stated(last) == 0).then(|| last - 1);
        let units = remarks.into_iter().chain(under_names(last).then_some(last));
        let units = units.filter_map(|row| Some((row, self.unit_share(row)?))).max_by(|a, b| a.1.total_cmp(&b.1));
        Some(match units {
            Some((row, _)) => (row - 1, Some(row), last),
            None if under_names(last) && stated(last) == 0 && 2 * stated(last - 1) > self.numeric.len() => {
                (last - 1, None, last)
            }
            None => (last, None, last),
        })
    }

    fn fit(&self, first_data: usize, names: Option<usize>) -> Fit {
        let data = || (first_data..self.rows.len()).filter(|&row| !self.rows[row].is_comment);
        let filled: usize = data().map(|row| self.kinds[row].iter().filter(|&&kind| kind != Kind::Gap).count()).sum();
        let regular = data().filter(|&row| self.rows[row].cells.len() == self.width);
        let numbers: usize = regular.map(|row| self.count(row, Kind::Number)).sum();
        let matches = |row: usize| {
            let cells = &self.rows[row].cells;
            // `L,T` over `1,2` is not one column with a decimal comma.
            let is_unsplit = self.width == 1 && cells[0].contains([',', ';', '\t', '|']);
            !is_unsplit
                && cells.len() > *self.numeric.last().unwrap_or(&0)
                && (cells.len() == self.width || width(cells) <= self.width)
        };
        Fit {
            several_columns: self.width > 1,
            mostly_data: 2 * data().filter(|&row| self.count(row, Kind::Number) > 0).count() > data().count(),
            header_matches: names.is_some_and(matches),
            tidiness: numbers as f64 / filled.max(1) as f64,
        }
    }
}

impl Layout {
    pub fn find(rows: &[Row], separator: Option<Separator>, context: &Context) -> Attempt<Self> {
        let aligned = matches!(separator, Some(Separator::Space | Separator::WideSpace));
        let survey = Survey::new(rows, aligned, context)?;
        let rows = &survey.rows;
        let first_full = survey.first_full().ok_or("it has no row that is mostly numbers")?;
        let (mut description, mut guesses) = (Vec::new(), Vec::new());
        let found = survey.header(first_full);
        let (headers, units, first_data) = match (found, context.options.header_line) {
            (None, Some(line)) => return Err(format!("line {line} holds no names")),
            (Some((names, units, last)), _) => {
                description.push(format!("names on line {}", rows[names].line));
                if let Some(units) = units {
                    description.push(format!("units on line {}", rows[units].line));
                    if survey.filled(units).all(|cell| cell.len() == 1 && cell.contains(char::is_alphabetic)) {
                        let line = rows[units].line;
                        guesses.push(format!(
                            "Took line {line} for units. If it holds the names, add --header-line {line}."
                        ));
                    }
                }
                (rows[names].cells.clone(), units.map_or(Vec::new(), |units| rows[units].cells.clone()), last + 1)
            }
            // Words that cannot be matched to the columns stay the header, so that the first row is refused as ragged.
            (None, None) => match (0..first_full)
                .rfind(|&row| !rows[row].is_comment && survey.count(row, Kind::Number) == 0)
            {
                Some(names) if rows[names].cells.len() > 1 && rows[names].line + 1 == rows[names + 1].line => {
                    let cells = rows[names].regrouped.first().unwrap_or(&rows[names].cells);
                    (cells.clone(), Vec::new(), names + 1)
                }
                title => {
                    guesses.push("Found no header, so the columns are called column1, column2 and so on.".to_owned());
                    (vec![String::new(); survey.width], Vec::new(), title.map_or(0, |title| title + 1))
                }
            },
        };
        if headers.len() > MAX_COLUMNS {
            return Err(limits::too_wide(rows[found.map_or(0, |(names, ..)| names)].line));
        }
        let mut numeric = vec![false; headers.len().max(survey.width)];
        survey.numeric.iter().for_each(|&column| numeric[column] = true);
        let units = (0..headers.len()).map(|column| units.get(column).cloned().unwrap_or_default()).collect();
        let first_data_line = rows.get(first_data).map_or(usize::MAX, |row| row.line);
        let fit = survey.fit(first_data, found.map(|(names, ..)| names));
        Ok(Self { headers, units, numeric, first_data_line, fit, description, guesses })
    }
}
