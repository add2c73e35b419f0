//! One cell: a number with the digits it was typed to, a gap, or text.

use std::borrow::Cow;

/// What the points and commas in a number say about its file's decimal mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Marks {
    None,
    /// `12.5`
    Point,
    /// `12,5`
    Comma,
    /// `1.234`, read for now as a decimal.
    PointOrThousands,
    /// `1,234`, read for now as a decimal.
    CommaOrThousands,
    /// `1,234.5` or `1,234,567`
    CommaThousands,
    /// `1.234,5` or `1.234.567`
    PointThousands,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Number {
    pub value: f64,
    /// The power of ten of the last typed digit.
    pub place: i32,
    /// Typed digits, leading zeros aside.
    pub digits: i32,
    pub marks: Marks,
}

/// Every whole number of so many digits, and every power of ten in the table, is exact in an `f64`.
const EXACT_DIGITS: i32 = 15;
const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

/// Adds the digits at `at` to `mantissa`, and counts them.
#[inline(always)]
fn take_digits(cell: &[u8], at: &mut usize, mantissa: &mut u64) -> i32 {
    let start = *at;
    while let Some(digit @ b'0'..=b'9') = cell.get(*at) {
        *mantissa = mantissa.wrapping_mul(10).wrapping_add((digit - b'0').into());
        *at += 1;
    }
    (*at - start) as i32
}

/// A cell that is nothing but a number, with at most one point or comma. This is the hot loop of reading.
#[inline]
pub(super) fn plain(cell: &[u8]) -> Option<Number> {
    let signed = usize::from(matches!(cell.first()?, b'-' | b'+'));
    let (mut at, mut mantissa) = (signed, 0);
    let whole = take_digits(cell, &mut at, &mut mantissa);
    let mark = cell.get(at).copied().filter(|mark| matches!(mark, b'.' | b','));
    at += usize::from(mark.is_some());
    let decimals = take_digits(cell, &mut at, &mut mantissa);
    if whole + decimals == 0 || (mark == Some(b',') && decimals == 0) {
        return None;
    }
    let leading = cell[signed..at].iter().take_while(|byte| matches!(byte, b'0' | b'.' | b','));
    let digits = whole + decimals - leading.filter(|&&byte| byte == b'0').count() as i32;
    let (exponent, fortran) = match &cell[at..] {
        [] => (0, false),
        [b'e' | b'E', exponent @ ..] => (small_integer(exponent)?, false),
        [b'd' | b'D', exponent @ ..] if mark.is_some() => (small_integer(exponent)?, true),
        _ => return None,
    };
    let place = exponent - decimals;
    let size = match POWERS_OF_TEN.get(place.unsigned_abs() as usize) {
        Some(power) if digits <= EXACT_DIGITS && place < 0 => mantissa as f64 / power,
        Some(power) if digits <= EXACT_DIGITS => mantissa as f64 * power,
        _ => {
            let text = str::from_utf8(&cell[signed..]).ok()?;
            let foreign = fortran || mark == Some(b',');
            if foreign { text.replace(',', ".").replace(['d', 'D'], "e").parse() } else { text.parse() }.ok()?
        }
    };
    let may_group = decimals == 3 && (1..=3).contains(&whole) && cell[signed] != b'0' && at == cell.len();
    let marks = match (mark, may_group) {
        (None, _) => Marks::None,
        (Some(b'.'), false) => Marks::Point,
        (Some(b'.'), true) => Marks::PointOrThousands,
        (_, false) => Marks::Comma,
        (_, true) => Marks::CommaOrThousands,
    };
    Some(Number { value: if cell[0] == b'-' { -size } else { size }, place, digits, marks })
}

fn small_integer(text: &[u8]) -> Option<i32> {
    let (mut at, mut size) = (usize::from(matches!(text.first()?, b'-' | b'+')), 0);
    let whole = (1..=4).contains(&take_digits(text, &mut at, &mut size)) && at == text.len();
    whole.then(|| if text[0] == b'-' { -(size as i32) } else { size as i32 })
}

/// A number as a person or a spreadsheet dresses it up.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Dressed {
    pub number: Number,
    /// From `12.5 ± 0.1` or `12.5(1)`.
    pub error_bar: Option<f64>,
    /// What follows, which may be a unit.
    pub suffix: String,
}

/// Reads `−1 234.5`, `1.2×10⁻³`, `12.5 ± 0.1 cm` and the like.
pub(super) fn dressed(cell: &str) -> Option<Dressed> {
    let cell = in_ascii(cell);
    let cell = cell.strip_prefix('\'').unwrap_or(&cell);
    let (number, rest) = leading_number(cell)?;
    let in_last_digits = || {
        let (digits, rest) = rest.strip_prefix('(')?.split_once(')')?;
        Some((f64::from(digits.parse::<u16>().ok()?) * 10f64.powi(number.place), rest.trim_start()))
    };
    let (error_bar, rest) = match ["±", "+/-", "+-"].iter().find_map(|sign| rest.strip_prefix(sign)) {
        Some(rest) => leading_number(rest.trim_start()).map(|(bar, rest)| (Some(bar.value), rest))?,
        None => in_last_digits().map_or((None, rest), |(bar, rest)| (Some(bar), rest)),
    };
    // `5 ft 3 in`, `1h30` and `12:30` are no products of units, and `12.5 ± 2%` is no percentage.
    let digit_pairs = rest.as_bytes().windows(2).any(|pair| matches!(pair, [b' ' | b'0'..=b'9', b'0'..=b'9']));
    let starts_well = rest.starts_with(|first: char| first.is_alphabetic() || "%°℃℉‰".contains(first));
    let is_unit = (starts_well || rest.starts_with("1/")) && !digit_pairs && (error_bar.is_none() || rest != "%");
    (rest.is_empty() || is_unit).then(|| Dressed { number, error_bar, suffix: rest.to_owned() })
}

fn in_ascii(cell: &str) -> Cow<'_, str> {
    let plain = |letter: char| match letter {
        '−' | '–' | '‐' | '‑' => '-',
        '’' => '\'',
        '！'..='～' => char::from((letter as u32 - 0xFEE0) as u8),
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    };
    if cell.is_ascii() { cell.into() } else { cell.chars().map(plain).collect() }
}

fn leading_number(text: &str) -> Option<(Number, &str)> {
    let bytes = text.as_bytes();
    let digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let in_mantissa = |&at: &usize| match bytes[at] {
        b'-' | b'+' => at == 0,
        b'.' | b',' => true,
        b' ' | b'\'' => (1..=3).all(|step| digit_at(at + step)) && !digit_at(at + 4),
        _ => digit_at(at),
    };
    let (mantissa, rest) = text.split_at((0..bytes.len()).take_while(in_mantissa).count());
    let (mantissa, marks) = ungrouped(mantissa)?;
    let (exponent, rest) = leading_exponent(rest).unwrap_or((String::new(), rest));
    let number = plain((mantissa + &exponent).as_bytes())?;
    Some((Number { marks: marks.unwrap_or(number.marks), ..number }, rest.trim_start()))
}

/// The mantissa without its thousands separators, and what they show.
fn ungrouped(mantissa: &str) -> Option<(String, Option<Marks>)> {
    let mut separators = mantissa.chars().filter(|letter| ".,' ".contains(*letter));
    let (separator, marks) = match (separators.next(), separators.next()) {
        // SI groups the decimals too: `0.123 456`.
        (Some('.' | ','), Some(' ')) => return Some((mantissa.replace(' ', ""), None)),
        (Some(','), Some(_)) => (',', Some(Marks::CommaThousands)),
        (Some('.'), Some(_)) => ('.', Some(Marks::PointThousands)),
        (Some(separator @ (' ' | '\'')), _) => (separator, None),
        _ => return Some((mantissa.to_owned(), None)),
    };
    let whole =
        mantissa.trim_start_matches(['-', '+']).split(|mark| mark != separator && ".,".contains(mark)).next()?;
    let mut groups = whole.split(separator);
    let even = (1..=3).contains(&groups.next()?.len()) && groups.all(|group| group.len() == 3);
    even.then(|| (mantissa.replace(separator, ""), marks))
}

/// `e-3`, `×10^-3` or `·10⁻³`, as `e-3`.
fn leading_exponent(text: &str) -> Option<(String, &str)> {
    let times_ten = || text.trim_start().strip_prefix(['×', 'x', '*', '·', '⋅'])?.trim_start().strip_prefix("10");
    let rest = text
        .strip_prefix(['e', 'E'])
        .or_else(|| times_ten().filter(|rest| !rest.starts_with(|next: char| next.is_ascii_digit())))?;
    let rest = rest.trim_start_matches(['^', '*']);
    let (exponent, rest) = rest
        .split_at(rest.find(|letter| !"+-0123456789".contains(crate::units::lowered(letter))).unwrap_or(rest.len()));
    let exponent: String = exponent.chars().map(crate::units::lowered).collect();
    small_integer(exponent.as_bytes()).map(|_| (format!("e{exponent}"), rest))
}

/// Whether a cell says that there is no value.
pub(super) fn is_gap(cell: &str) -> bool {
    const GAPS: [&str; 24] = [
        "na",
        "n/a",
        "n.a.",
        "n.a",
        "nan",
        "-nan",
        "null",
        "none",
        "nil",
        "missing",
        "nd",
        "n.d.",
        "n/d",
        "k.a.",
        "<na>",
        "inf",
        "-inf",
        "+inf",
        "infinity",
        "-infinity",
        "∞",
        "-∞",
        "#n/a",
        "#nv",
    ];
    let spreadsheet_error = (cell.starts_with('#') && cell.ends_with(['!', '?'])) || cell.starts_with("Err:");
    cell.chars().all(|letter| "-–—−.?*/… ".contains(letter))
        || spreadsheet_error
        || GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(cell))
}

/// A stored number as text that [`plain`] reads back exactly, whatever the decimal mark of its neighbours.
pub(super) fn stored_as_text(value: f64) -> String {
    match value {
        _ if !value.is_finite() => String::new(),
        _ if value.fract() == 0.0 && value.abs() < 1e15 => format!("{value}"),
        _ => format!("{value:e}"),
    }
}

/// The finest place and the most digits among some numbers.
#[derive(Debug, Clone, Copy)]
pub(super) struct Precision {
    pub place: i32,
    pub digits: i32,
}

impl Default for Precision {
    fn default() -> Self {
        Self { place: i32::MAX, digits: 0 }
    }
}

impl Precision {
    #[inline]
    pub fn include(&mut self, place: i32, digits: i32) {
        (self.place, self.digits) = (self.place.min(place), self.digits.max(digits));
    }
}
