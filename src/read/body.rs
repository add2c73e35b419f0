//! The rows under a header: each cell goes to its column, and rows that are not data are set aside.

use std::borrow::Cow;

use rayon::prelude::*;

use super::layout::Layout;
use super::limits::{self, MAX_CELLS};
use super::tally::Tally;
use super::text::{Separator, tidy};
use super::{Attempt, Context, assemble, bulk, header, number};
use crate::data::{Cells, Lines, Table};
use crate::error::{counted, shortened};

pub(super) struct Body<'a> {
    layout: Layout,
    separator: Option<Separator>,
    context: &'a Context<'a>,
    tallies: Vec<Tally>,
    rows: usize,
    lines: Lines,
    cells: Option<Cells>,
    /// The first few lines that were set aside, and their count.
    skipped: (Vec<usize>, usize),
    /// Words in several numeric columns: a footer if no data follows, and else a second table's header.
    words_on_line: Option<usize>,
}

impl<'a> Body<'a> {
    pub fn new(layout: Layout, separator: Option<Separator>, context: &'a Context) -> Self {
        let headings = header::headings(&layout.headers, &layout.units, &layout.numeric, context);
        let columns = || headings.iter().map(|heading| (heading.name.clone(), heading.header.clone())).collect();
        let cells = context.options.keep_cells.then(|| Cells::new(columns()));
        let tallies = headings.into_iter().map(Tally::new).collect();
        Self {
            layout,
            separator,
            context,
            tallies,
            rows: 0,
            lines: Lines::default(),
            cells,
            skipped: (Vec::new(), 0),
            words_on_line: None,
        }
    }

    pub fn add<'c>(&mut self, line: usize, cells: impl Iterator<Item = Cow<'c, [u8]>>) -> Attempt<()> {
        let cells: smallvec::SmallVec<[_; 32]> = cells.collect();
        let numbers: smallvec::SmallVec<[_; 32]> =
            cells.iter().take(self.tallies.len()).map(|cell| number::plain(cell)).collect();
        let is_usual = cells.len() == self.tallies.len() && numbers.iter().all(Option::is_some);
        if !is_usual && !self.is_data(line, &cells, &numbers)? {
            return Ok(());
        }
        if let Some(words) = self.words_on_line {
            return Err(format!(
                "line {words} holds text where numbers belong. If a second table starts there, keep one table in a file, or add --header-line {words}"
            ));
        }
        if (self.rows + 1) * self.tallies.len() > MAX_CELLS {
            return Err(limits::too_many_cells());
        }
        for (column, tally) in self.tallies.iter_mut().enumerate() {
            match numbers.get(column) {
                Some(Some(number)) => tally.numbers.add(*number, line),
                Some(None) => tally.add(&cells[column], line, self.context),
                None => tally.numbers.add_gap(),
            }
        }
        self.cells.iter_mut().for_each(|kept| kept.add_row(&cells));
        self.lines.record(self.rows, line);
        self.rows += 1;
        Ok(())
    }

    /// Takes the regular rows at the start of `block`, and returns their bytes and their number.
    pub fn add_regular(&mut self, block: &[u8], first_line: usize) -> Attempt<(usize, usize)> {
        let (numeric, separator) = (self.layout.numeric.get(..self.tallies.len()), self.separator);
        let (Some(numeric), Some(separator), None, None) = (numeric, separator, &self.cells, self.words_on_line) else {
            return Ok((0, 0));
        };
        let (mut runs, mut bytes, mut line) = (Vec::new(), 0, first_line);
        for run in bulk::runs(block, separator, numeric).into_iter().filter(|run| run.rows > 0) {
            let first = line;
            (bytes, line) = (bytes + run.bytes, line + run.rows);
            runs.push((first, run));
        }
        let rows = line - first_line;
        if (self.rows + rows) * self.tallies.len() > MAX_CELLS {
            return Err(limits::too_many_cells());
        }
        let append = |(column, tally): (usize, &mut Tally)| {
            for (line, run) in &runs {
                let (numbers, cells) = &run.columns[column];
                tally.numbers.append(numbers, *line);
                cells.iter().zip(*line..).for_each(|(cell, line)| tally.add(cell.trim_ascii(), line, self.context));
            }
        };
        match runs.len() {
            0 => return Ok((0, 0)),
            1 => self.tallies.iter_mut().enumerate().for_each(append),
            _ => self.tallies.par_iter_mut().enumerate().for_each(append),
        }
        self.lines.record(self.rows, first_line);
        self.rows += rows;
        Ok((bytes, rows))
    }

    /// Makes room for about so many rows at once, which saves copying the columns as they grow.
    pub fn expect(&mut self, rows: usize) {
        let rows = rows.min(MAX_CELLS / self.tallies.len());
        self.tallies.iter_mut().for_each(|tally| tally.numbers.make_room(rows));
    }

    fn is_data(&mut self, line: usize, cells: &[Cow<[u8]>], numbers: &[Option<number::Number>]) -> Attempt<bool> {
        let (mut has_numbers, mut summarises, mut words, mut width) = (false, false, 0, 0);
        let repeats_header = |column: usize, cell: &str| {
            [&self.layout.headers, &self.layout.units]
                .iter()
                .any(|row| row.get(column).is_some_and(|known| known == cell))
        };
        for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            if let Some(Some(_)) = numbers.get(column) {
                (has_numbers, width) = (true, column + 1);
                continue;
            }
            let cell = String::from_utf8_lossy(cell);
            let cell = tidy(&cell);
            width = if cell.is_empty() { width } else { column + 1 };
            summarises |= !has_numbers && number::is_summary(cell.as_bytes());
            if self.layout.numeric.get(column) == Some(&true) && !number::is_gap(cell) {
                // A spoiled number is no remark, and neither is a row typed with another separator.
                let is_number = cell
                    .trim_start_matches(['-', '+', '<', '>', '~', '.'])
                    .starts_with(|first: char| first.is_ascii_digit())
                    && !repeats_header(column, cell)
                    || number::dressed(cell).is_some();
                (has_numbers, words) = (has_numbers || is_number, words + usize::from(!is_number));
            }
        }
        let is_remark = !has_numbers && (words > 0 || cells.len() < self.tallies.len());
        if width > 0 && (summarises || is_remark) {
            let repeats =
                cells.iter().enumerate().all(|(column, cell)| repeats_header(column, &String::from_utf8_lossy(cell)));
            if words > 1 && !summarises && !repeats {
                self.words_on_line.get_or_insert(line);
            }
            self.skipped.0.extend((self.skipped.1 < 5).then_some(line));
            self.skipped.1 += 1;
            return Ok(false);
        }
        // A row may stop short of the remarks at its end, but not of a number: nobody knows which one is missing.
        let is_aligned = !matches!(self.separator, Some(Separator::Byte(_)) | None);
        let lacks_number = self.layout.numeric.iter().skip(cells.len()).any(|&numeric| numeric);
        let is_short = lacks_number && self.separator.is_some_and(|separator| separator != Separator::Byte(b'\t'));
        let has_remark = is_aligned && self.layout.numeric.last() == Some(&false) && width > self.tallies.len();
        let is_long = width > self.tallies.len() && self.separator.is_some() && !has_remark;
        let names_outnumber = is_aligned && self.rows == 0 && cells.len() + 1 < self.tallies.len();
        if width > 0 && (is_short || is_long || names_outnumber) {
            return Err(self.ragged(line, cells));
        }
        Ok(width > 0)
    }

    fn ragged(&self, line: usize, cells: &[Cow<[u8]>]) -> String {
        let cure = match self.separator {
            Some(Separator::Byte(b',')) if cells.len() > self.tallies.len() => {
                "Remove the extra cells; if commas are decimal marks, separate the cells with semicolons"
            }
            _ if cells.len() > self.tallies.len() => "Remove the extra cells, or give each column a name",
            Some(Separator::Byte(_)) => "Mark a missing value with an empty cell or NA",
            _ => "Mark a missing value with NA, and put two spaces between names that hold spaces",
        };
        let shown = cells.iter().take(30).map(|cell| String::from_utf8_lossy(cell)).collect::<Vec<_>>().join(" | ");
        let (found, expected) = (counted(cells.len(), "cell"), self.tallies.len());
        format!("line {line} has {found} (`{}`), but the header has {expected}. {cure}", shortened(&shown))
    }

    pub fn finish(self) -> Attempt<Table> {
        let Layout { description, mut guesses, .. } = self.layout;
        let (lines, count) = self.skipped;
        if count > 0 {
            let listed = lines.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
            let more = if count > lines.len() { format!(" and {} more", count - lines.len()) } else { String::new() };
            guesses.push(format!("Left out what is a remark or a summary, not data: line {listed}{more}."));
        }
        let guesses = guesses.into_iter().map(|guess| (None, guess)).collect();
        let table = Table { lines: self.lines, cells: self.cells, layout: description, guesses, ..Table::default() };
        assemble::assemble(table, self.tallies, self.separator == Some(Separator::Byte(b';')), self.context)
    }
}
