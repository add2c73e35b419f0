//! One column while it is being read: 8 bytes for each cell, and counts of what else was met.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::header::Heading;
use super::number::{self, Marks, Number, Precision};
use super::{Attempt, Context, Decimal};
use crate::data::{Labels, Rounding};
use crate::error::shortened;
use crate::units::Unit;

/// A text column with more distinct words, or longer ones, holds remarks and not labels.
const MAX_LABELS: usize = 1000;
const MAX_LABEL_BYTES: usize = 200;
/// The suffixes of one column that are looked up as units.
const MAX_SUFFIXES: usize = 32;
/// Stored numbers show the digits they were typed to in a sample of this size.
const DIGIT_SAMPLE: usize = 1024;

pub(super) struct Tally {
    pub heading: Heading,
    /// As typed, in the unit of the heading or else of the first cell that has one.
    pub values: Vec<f64>,
    pub error_bars: Vec<f64>,
    pub texts: usize,
    pub first_text: Option<(usize, String)>,
    pub cell_unit: Option<Unit>,
    /// How many cells carry a unit, and the first of them.
    pub with_unit: (usize, Option<(usize, String)>),
    suffixes: Vec<(String, Option<Unit>)>,
    /// For each kind of [`Marks`], the first line that has it and the value there.
    marks: [Option<(usize, f64)>; 7],
    /// One bit for each row, set where the mark may be a thousands separator.
    doubtful: Vec<u64>,
    /// Of the sure numbers and of the doubtful ones.
    precision: [Precision; 2],
    words: FxHashMap<String, u16>,
    /// For each row up to the last text, 0 or one more than the index of its word.
    codes: Vec<u16>,
}

impl Tally {
    pub fn new(heading: Heading) -> Self {
        Self {
            heading,
            values: Vec::new(),
            error_bars: Vec::new(),
            texts: 0,
            first_text: None,
            cell_unit: None,
            with_unit: (0, None),
            suffixes: Vec::new(),
            marks: [None; 7],
            doubtful: Vec::new(),
            precision: Default::default(),
            words: FxHashMap::default(),
            codes: Vec::new(),
        }
    }

    /// A column of numbers that were never text.
    pub fn stored(heading: Heading, mut values: Vec<f64>) -> Self {
        values.iter_mut().filter(|value| value.is_infinite()).for_each(|value| *value = f64::NAN);
        let mut precision = Precision::default();
        let present = || values.iter().filter(|value| value.abs() > 0.0);
        let smallest = present().min_by(|a, b| a.abs().total_cmp(&b.abs()));
        for value in present().step_by(values.len() / DIGIT_SAMPLE + 1).chain(smallest) {
            if let Some(number) = number::plain(number::stored_as_text(*value).as_bytes()) {
                precision.include(number.place, number.digits);
            }
        }
        Self { values, precision: [precision, Precision::default()], ..Self::new(heading) }
    }

    #[inline]
    fn push(&mut self, value: f64) {
        // Doubling would reserve up to twice the memory that a large table needs.
        if self.values.len() == self.values.capacity() {
            self.values.reserve_exact(self.values.len() / 4 + 32);
        }
        self.values.push(value);
    }

    #[inline]
    pub fn add_number(&mut self, Number { value, place, digits, marks }: Number, line: usize) {
        self.marks[marks as usize].get_or_insert((line, value));
        let is_doubtful = matches!(marks, Marks::PointOrThousands | Marks::CommaOrThousands);
        if is_doubtful {
            let row = self.values.len();
            self.doubtful.resize(row / 64 + 1, 0);
            self.doubtful[row / 64] |= 1 << (row % 64);
        }
        self.precision[usize::from(is_doubtful)].include(place, digits);
        self.push(if value.is_finite() { value } else { f64::NAN });
    }

    /// Any cell that is not a plain number.
    pub fn add_other(&mut self, cell: &str, line: usize, context: &Context) {
        if number::is_gap(cell) {
            self.push(f64::NAN);
        } else if self.add_quantity(cell, line, context).is_none() {
            self.add_text(cell, line);
        }
    }

    fn add_quantity(&mut self, cell: &str, line: usize, context: &Context) -> Option<()> {
        let number::Dressed { mut number, mut error_bar, suffix } = number::dressed(cell)?;
        if !suffix.is_empty() && !self.heading.is_overridden {
            if self.suffixes.len() < MAX_SUFFIXES && !self.suffixes.iter().any(|(known, _)| *known == suffix) {
                self.suffixes
                    .push((suffix.clone(), super::header::unit_of(&self.heading.label, &suffix, context).ok()));
            }
            let own = self.suffixes.iter().find(|(known, _)| *known == suffix)?.1.as_ref()?;
            let common = match &self.heading.unit {
                Some(Ok(unit)) => unit,
                _ => self.cell_unit.get_or_insert_with(|| own.clone()),
            };
            if (&own.dimension, own.cycles) != (&common.dimension, common.cycles) {
                return None;
            }
            if (own.scale, own.offset) != (common.scale, common.offset) {
                number.value = common.to_typed(own.to_si(number.value));
                number.place += (own.scale / common.scale).log10().round() as i32;
                error_bar = error_bar.map(|bar| bar * own.scale / common.scale);
            }
            self.with_unit.0 += 1;
            self.with_unit.1.get_or_insert_with(|| (line, shortened(cell)));
        }
        if let Some(bar) = error_bar {
            self.error_bars.resize(self.values.len(), f64::NAN);
            self.error_bars.push(bar.abs());
        }
        self.add_number(number, line);
        Some(())
    }

    fn add_text(&mut self, cell: &str, line: usize) {
        self.texts += 1;
        self.first_text.get_or_insert_with(|| (line, shortened(cell)));
        if self.words.len() <= MAX_LABELS && cell.len() <= MAX_LABEL_BYTES {
            self.codes.resize(self.values.len(), 0);
            let code = self.code(cell);
            self.codes.push(code);
        }
        self.push(f64::NAN);
    }

    fn code(&mut self, word: &str) -> u16 {
        let next = self.words.len() as u16 + 1;
        self.words.get(word).copied().unwrap_or_else(|| *self.words.entry(word.to_owned()).or_insert(next))
    }

    pub fn numbers(&self) -> usize {
        self.values.iter().filter(|value| !value.is_nan()).count()
    }

    /// The column as labels, if it has few enough distinct cells.
    pub fn into_labels(mut self) -> Option<Labels> {
        self.codes.resize(self.values.len(), 0);
        for (row, value) in std::mem::take(&mut self.values).iter().enumerate().filter(|(_, value)| !value.is_nan()) {
            self.codes[row] = self.code(&value.to_string());
            if self.words.len() > MAX_LABELS {
                return None;
            }
        }
        let mut words = vec![String::new(); self.words.len() + 1];
        self.words.into_iter().for_each(|(word, code)| words[usize::from(code)] = word);
        (words.len() <= MAX_LABELS + 1).then_some(Labels { name: self.heading.name, words, codes: self.codes })
    }

    fn has(&self, marks: Marks) -> bool {
        self.marks[marks as usize].is_some()
    }

    /// Whether some number here can only be read with this decimal mark.
    pub fn proves(&self, decimal: Decimal) -> bool {
        match decimal {
            Decimal::Point => self.has(Marks::Point) || self.has(Marks::CommaThousands),
            Decimal::Comma => self.has(Marks::Comma) || self.has(Marks::PointThousands),
        }
    }

    /// Decides whether the marks in `1,234` and `1.234` are decimal. `likely` is the file's mark, if it shows one.
    pub fn settle_marks(&mut self, chosen: Option<Decimal>, likely: Option<Decimal>, semicolons: bool) -> Attempt<()> {
        let (point, comma) =
            (self.marks[Marks::PointOrThousands as usize], self.marks[Marks::CommaOrThousands as usize]);
        let (decimal, other, mark, grouped, (line, value)) = match (point, comma) {
            (None, None) => return Ok(()),
            (Some((first, _)), Some((second, _))) => {
                return Err(format!(
                    "lines {first} and {second} use a point and a comma alike; type both with one decimal mark"
                ));
            }
            (Some(first), None) => (Decimal::Point, Decimal::Comma, ".", Marks::PointThousands, first),
            (None, Some(first)) => (Decimal::Comma, Decimal::Point, ",", Marks::CommaThousands, first),
        };
        let reading = chosen.or(match (self.proves(decimal), self.proves(other)) {
            (false, true) => self.has(grouped).then_some(other),
            (true, _) => Some(decimal),
            (false, false) if likely.is_some() => likely.filter(|&likely| likely == decimal),
            // `980` beside `1.234` in a European file is a count with its thousands marked.
            (false, false) => {
                let beside_hundreds = self.marks[Marks::None as usize].is_some_and(|(_, whole)| whole.abs() >= 100.0);
                (decimal == Decimal::Point && !(semicolons && beside_hundreds)).then_some(decimal)
            }
        });
        let Some(reading) = reading else {
            let (typed, thousands) = (format!("{value:.3}").replace('.', mark), (value * 1000.0).round());
            let [decimal, other] = [decimal, other].map(Decimal::name);
            return Err(format!(
                "`{typed}` on line {line} could be {value} or {thousands}. Add --decimal {decimal} for the first, or --decimal {other} for the second"
            ));
        };
        if reading == other {
            let rows = self.values.iter_mut().enumerate();
            let doubtful =
                rows.filter(|(row, _)| self.doubtful.get(row / 64).is_some_and(|bits| bits >> (row % 64) & 1 == 1));
            doubtful.for_each(|(_, value)| *value = (*value * 1e12).round() / 1e9);
            self.precision[1].place += 3;
        }
        Ok(())
    }

    /// Turns a logger's `-9999` into gaps, where no real value comes near it.
    pub fn remove_fill_value(&mut self) -> Option<f64> {
        const FILL_VALUES: [f64; 6] = [-999.0, -999.9, -999.99, -9999.0, -9999.9, -99999.0];
        let least = self.values.iter().copied().fold(f64::NAN, f64::min);
        let others = || self.values.iter().filter(|value| value.partial_cmp(&&least) == Some(Ordering::Greater));
        if !FILL_VALUES.contains(&least) || others().count() < 3 || others().any(|&value| value < least / 10.0) {
            return None;
        }
        self.values.iter_mut().filter(|value| **value == least).for_each(|value| *value = f64::NAN);
        Some(least)
    }

    pub fn rounding(&self, unit: &Unit) -> Rounding {
        let [mut precision, doubtful] = self.precision;
        precision.include(doubtful.place, doubtful.digits);
        if precision.digits == 0 {
            return Rounding::default();
        }
        // Significant digits say nothing of a temperature once its zero has moved.
        let relative = if unit.offset == 0.0 { 10f64.powi(-precision.digits) } else { 0.0 };
        Rounding { absolute: 10f64.powi(precision.place) * unit.scale, relative }
    }
}
