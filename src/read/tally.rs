//! One column while it is being read: 8 bytes for each cell, and counts of what else was met.

use rustc_hash::FxHashMap;

use super::header::Heading;
use super::numbers::Numbers;
use super::{Context, number};
use crate::data::Labels;
use crate::error::shortened;
use crate::units::Unit;

/// A text column with more distinct words, or longer ones, holds remarks and not labels.
const MAX_LABELS: usize = 1000;
const MAX_LABEL_BYTES: usize = 200;
/// The suffixes of one column that are looked up as units.
const MAX_SUFFIXES: usize = 32;

pub(super) struct Tally {
    pub heading: Heading,
    /// As typed, in the unit of the heading or else of the first cell that has one.
    pub numbers: Numbers,
    pub error_bars: Vec<f64>,
    pub texts: usize,
    pub first_text: Option<(usize, String)>,
    pub cell_unit: Option<Unit>,
    /// How many cells carry a unit, and the first of them.
    pub with_unit: (usize, Option<(usize, String)>),
    suffixes: Vec<(String, Option<Unit>)>,
    words: FxHashMap<String, u16>,
    /// For each row up to the last text, 0 or one more than the index of its word.
    codes: Vec<u16>,
}

impl Tally {
    pub fn new(heading: Heading) -> Self {
        Self {
            heading,
            numbers: Numbers::default(),
            error_bars: Vec::new(),
            texts: 0,
            first_text: None,
            cell_unit: None,
            with_unit: (0, None),
            suffixes: Vec::new(),
            words: FxHashMap::default(),
            codes: Vec::new(),
        }
    }

    pub fn add(&mut self, cell: &[u8], line: usize, context: &Context) {
        match number::plain(cell) {
            Some(number) => self.numbers.add(number, line),
            None => self.add_other(super::text::tidy(&String::from_utf8_lossy(cell)), line, context),
        }
    }

    /// Any cell that is not a plain number.
    fn add_other(&mut self, cell: &str, line: usize, context: &Context) {
        if number::is_gap(cell) {
            self.numbers.add_gap();
        } else if self.texts > MAX_LABELS && self.texts == self.numbers.values.len() {
            // After so many cells of nothing but text, it is not worth looking for a number in disguise.
            self.add_text(cell, line);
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
            self.error_bars.resize(self.numbers.values.len(), f64::NAN);
            self.error_bars.push(bar.abs());
        }
        self.numbers.add(number, line);
        Some(())
    }

    fn add_text(&mut self, cell: &str, line: usize) {
        self.texts += 1;
        self.first_text.get_or_insert_with(|| (line, shortened(cell)));
        if self.words.len() <= MAX_LABELS && cell.len() <= MAX_LABEL_BYTES {
            self.codes.resize(self.numbers.values.len(), 0);
            let code = self.code(cell);
            self.codes.push(code);
        }
        self.numbers.add_gap();
    }

    fn code(&mut self, word: &str) -> u16 {
        let next = self.words.len() as u16 + 1;
        self.words.get(word).copied().unwrap_or_else(|| *self.words.entry(word.to_owned()).or_insert(next))
    }

    /// The column as labels, if it has few enough distinct cells.
    pub fn into_labels(mut self) -> Option<Labels> {
        self.codes.resize(self.numbers.values.len(), 0);
        for (row, value) in
            std::mem::take(&mut self.numbers.values).iter().enumerate().filter(|(_, value)| !value.is_nan())
        {
            self.codes[row] = self.code(&value.to_string());
            if self.words.len() > MAX_LABELS {
                return None;
            }
        }
        let mut words = vec![String::new(); self.words.len() + 1];
        self.words.into_iter().for_each(|(word, code)| words[usize::from(code)] = word);
        (words.len() <= MAX_LABELS + 1).then_some(Labels { name: self.heading.name, words, codes: self.codes })
    }
}
