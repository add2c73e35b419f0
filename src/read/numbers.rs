//! A column's numbers as typed: 8 bytes for each, and what their digits and marks show.

use super::number::{self, Marks, Number};
use super::{Attempt, Decimal};
use crate::data::Rounding;
use crate::units::Unit;

/// Stored numbers show the digits they were typed to in a sample of this size.
const DIGIT_SAMPLE: usize = 1024;

/// The finest place and the largest mantissa, which has the most digits, among some numbers.
#[derive(Debug, Clone, Copy)]
struct Precision {
    place: i32,
    mantissa: u64,
}

impl Default for Precision {
    fn default() -> Self {
        Self { place: i32::MAX, mantissa: 0 }
    }
}

impl Precision {
    #[inline]
    fn include(&mut self, place: i32, mantissa: u64) {
        (self.place, self.mantissa) = (self.place.min(place), self.mantissa.max(mantissa));
    }
}

#[derive(Debug, Default)]
pub(super) struct Numbers {
    /// NaN where a cell holds no number.
    pub values: Vec<f64>,
    gaps: usize,
    /// For each kind of [`Marks`], the first line that has it and the value there.
    marks: [Option<(usize, f64)>; 7],
    /// One bit for each row, set where the mark may be a thousands separator.
    doubtful: Vec<u64>,
    precision: Precision,
}

impl Numbers {
    /// Numbers that were never text.
    pub fn stored(mut values: Vec<f64>) -> Self {
        values.iter_mut().filter(|value| value.is_infinite()).for_each(|value| *value = f64::NAN);
        let mut precision = Precision::default();
        let present = || values.iter().filter(|value| value.abs() > 0.0);
        let smallest = present().min_by(|a, b| a.abs().total_cmp(&b.abs()));
        for value in present().step_by(values.len() / DIGIT_SAMPLE + 1).chain(smallest) {
            if let Some(number) = number::plain(number::stored_as_text(*value).as_bytes()) {
                precision.include(number.place, number.mantissa);
            }
        }
        let gaps = values.iter().filter(|value| value.is_nan()).count();
        Self { values, gaps, precision, ..Self::default() }
    }

    pub fn with_capacity(rows: usize) -> Self {
        Self { values: Vec::with_capacity(rows), doubtful: vec![0; rows.div_ceil(64)], ..Self::default() }
    }

    /// How many cells hold a number.
    pub fn count(&self) -> usize {
        self.values.len() - self.gaps
    }

    /// Doubling would reserve up to twice the memory that a large table needs.
    #[inline]
    pub fn make_room(&mut self, more: usize) {
        if self.values.len() + more > self.values.capacity() {
            self.values.reserve_exact(more + (self.values.len() / 4).max(self.values.len().clamp(32, 4096)));
        }
    }

    pub fn add_gap(&mut self) {
        self.make_room(1);
        self.values.push(f64::NAN);
        self.gaps += 1;
    }

    #[inline(always)]
    pub fn add(&mut self, Number { value, place, mantissa, marks }: Number, line: usize) {
        if !value.is_finite() {
            return self.add_gap();
        }
        self.marks[marks as usize].get_or_insert((line, value));
        let (row, is_doubtful) =
            (self.values.len(), matches!(marks, Marks::PointOrThousands | Marks::CommaOrThousands));
        // A branch on the cell itself would be mispredicted where a column holds both `0.123` and `1.234`.
        if self.has(Marks::PointOrThousands) || self.has(Marks::CommaOrThousands) {
            if self.doubtful.len() <= row / 64 {
                self.doubtful.resize(row / 64 + 1, 0);
            }
            self.doubtful[row / 64] |= u64::from(is_doubtful) << (row % 64);
        }
        self.precision.include(place, mantissa);
        self.make_room(1);
        self.values.push(value);
    }

    /// Adds the numbers that follow these, whose lines were counted from `first_line`.
    pub fn append(&mut self, later: &Self, first_line: usize) {
        let (word, shift) = (self.values.len() / 64, self.values.len() % 64);
        self.doubtful.resize(word + later.doubtful.len() + 1, 0);
        for (index, &bits) in (word..).zip(&later.doubtful) {
            let shifted = u128::from(bits) << shift;
            self.doubtful[index] |= shifted as u64;
            self.doubtful[index + 1] |= (shifted >> 64) as u64;
        }
        for (first, later) in self.marks.iter_mut().zip(later.marks) {
            *first = first.or(later.map(|(line, value)| (first_line + line, value)));
        }
        self.precision.include(later.precision.place, later.precision.mantissa);
        self.make_room(later.values.len());
        self.values.extend_from_slice(&later.values);
        self.gaps += later.gaps;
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
            // Three decimals were never typed, unless beside a mark of the other kind.
            if self.precision.place == -3
                && !self.marks[Marks::Point as usize..=Marks::Comma as usize].iter().any(Option::is_some)
            {
                self.precision.place = 0;
            }
        }
        Ok(())
    }

    /// Turns a logger's `-9999` into gaps, where no real value comes near it.
    pub fn remove_fill_value(&mut self) -> Option<f64> {
        const FILL_VALUES: [f64; 6] = [-999.0, -999.9, -999.99, -9999.0, -9999.9, -99999.0];
        let is_low = |value: &&f64| **value <= FILL_VALUES[0];
        // Counting is many times faster than looking for the least value, and mostly settles it.
        let low = self.values.iter().filter(is_low).count();
        let least = (low > 0).then(|| self.values.iter().copied().fold(0.0, f64::min))?;
        let has_neighbours = self.values.iter().any(|&value| least < value && value < least / 10.0);
        if !FILL_VALUES.contains(&least) || self.count() < low + 3 || has_neighbours {
            return None;
        }
        self.values.iter_mut().filter(|value| **value == least).for_each(|value| *value = f64::NAN);
        self.gaps += low;
        Some(least)
    }

    pub fn rounding(&self, unit: &Unit) -> Rounding {
        let precision = self.precision;
        if precision.mantissa == 0 {
            return Rounding::default();
        }
        // Significant digits say nothing of a temperature once its zero has moved.
        let relative = if unit.offset == 0.0 { 10f64.powi(-1 - precision.mantissa.ilog10() as i32) } else { 0.0 };
        Rounding { absolute: 10f64.powi(precision.place) * unit.scale, relative }
    }
}
