//! One cell: a number with the digits it was typed to, a gap, or text.

use std::borrow::Cow;
use std::hint::select_unpredictable;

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
    /// The typed digits as a whole number, at most `u64::MAX`.
    pub mantissa: u64,
    pub marks: Marks,
}

const U64_DIGITS: i32 = 19;
const WHOLE_POWERS: [u64; 20] = {
    let (mut powers, mut index) = ([1; 20], 1);
    while index < powers.len() {
        (powers[index], index) = (10 * powers[index - 1], index + 1);
    }
    powers
};
/// Every whole number below this, and every power of ten in the table, is exact in an `f64`.
const EXACT_BELOW: u64 = 1 << 53;
const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

/// Adds the digits at `at` to `mantissa`, and counts them.
#[inline(always)]
fn take_digits(text: &[u8], at: &mut usize, mantissa: &mut u64) -> i32 {
    let start = *at;
    while let Some(digit @ b'0'..=b'9') = text.get(*at) {
        *mantissa = mantissa.wrapping_mul(10).wrapping_add((digit - b'0').into());
        *at += 1;
    }
    (*at - start) as i32
}

/// As [`take_digits`], eight bytes at a time and with no branch on each, for the long run after the mark.
#[inline(always)]
fn take_decimals(text: &[u8], at: &mut usize, mantissa: &mut u64) -> i32 {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let start = *at;
    while let Some(&bytes) = text[*at..].first_chunk() {
        let values = u64::from_le_bytes(bytes) ^ (EACH_BYTE * 0x30);
        let above_nine = (values | values.wrapping_add(EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80);
        let count = above_nine.trailing_zeros() / 8;
        // Neighbours merge into numbers of two, four and eight digits.
        let ones = values.unbounded_shl(64 - 8 * count);
        let twos = (ones * 10 + (ones >> 8)) & 0x00FF_00FF_00FF_00FF;
        let fours = twos.wrapping_mul(100).wrapping_add(twos >> 16) & 0x0000_FFFF_0000_FFFF;
        let eights = fours.wrapping_mul(10_000).wrapping_add(fours >> 32) & 0xFFFF_FFFF;
        *mantissa = mantissa.wrapping_mul(WHOLE_POWERS[count as usize]).wrapping_add(eights);
        *at += count as usize;
        if count < 8 {
            return (*at - start) as i32;
        }
    }
    (*at - start) as i32 + take_digits(text, at, mantissa)
}

/// A cell that is nothing but a number, with at most one point or comma.
pub(super) fn plain(cell: &[u8]) -> Option<Number> {
    let mut at = 0;
    leading_plain(cell, &mut at, true).filter(|_| at == cell.len())
}

/// Reads the number at `cursor` and steps over it. This is the hot loop of reading.
#[inline(always)]
pub(super) fn leading_plain(text: &[u8], cursor: &mut usize, comma_is_mark: bool) -> Option<Number> {
    let sign = *text.get(*cursor)?;
    let start = *cursor + usize::from(matches!(sign, b'-' | b'+'));
    let (mut at, mut mantissa) = (start, 0);
    let whole = take_digits(text, &mut at, &mut mantissa);
    let mark = text.get(at).copied().filter(|&mark| mark == b'.' || (mark == b',' && comma_is_mark));
    let mut decimals = 0;
    if mark.is_some() {
        at += 1;
        decimals = take_decimals(text, &mut at, &mut mantissa);
    }
    if whole + decimals == 0 || (mark == Some(b',') && decimals == 0) {
        return None;
    }
    let exponent = match text.get(at) {
        Some(b'e' | b'E') => Some(take_exponent(text, &mut at)?),
        Some(b'd' | b'D') if mark.is_some() => Some(take_exponent(text, &mut at)?),
        _ => None,
    };
    let place = exponent.unwrap_or(0) - decimals;
    let fits = whole + decimals <= U64_DIGITS;
    let size = match POWERS_OF_TEN.get(place.unsigned_abs() as usize) {
        Some(power) if fits && mantissa < EXACT_BELOW && place < 0 => mantissa as i64 as f64 / power,
        Some(power) if fits && mantissa < EXACT_BELOW => mantissa as i64 as f64 * power,
        _ if fits && (-U64_DIGITS..0).contains(&place) => quotient(mantissa, WHOLE_POWERS[-place as usize]),
        _ => {
            let size;
            (size, mantissa) = long_number(&text[start..at])?;
            size
        }
    };
    // Without branches, because a column's values fall on either side at random.
    let may_group = (decimals == 3) & (1..=3).contains(&whole) & (text[start] != b'0') & exponent.is_none();
    let marks = match mark {
        None => Marks::None,
        Some(b'.') => select_unpredictable(may_group, Marks::PointOrThousands, Marks::Point),
        Some(_) => select_unpredictable(may_group, Marks::CommaOrThousands, Marks::Comma),
    };
    *cursor = at;
    Some(Number { value: f64::from_bits(size.to_bits() | u64::from(sign == b'-') << 63), place, mantissa, marks })
}

/// Correctly rounded, for a numerator above zero.
#[inline(always)]
fn quotient(numerator: u64, denominator: u64) -> f64 {
    // The whole quotient gets 62 or 63 bits, and a remainder sets the last so that it cannot look like a tie.
    let shift = numerator.leading_zeros() + 62 - denominator.leading_zeros();
    let (above, below) = (u128::from(numerator) << shift, u128::from(denominator));
    let whole = above / below;
    (whole as i64 | i64::from(whole * below != above)) as f64 * f64::from_bits(u64::from(1023 - shift) << 52)
}

/// The value and the mantissa of any number, slowly.
fn long_number(text: &[u8]) -> Option<(f64, u64)> {
    let digits = text.iter().take_while(|byte| !byte.is_ascii_alphabetic()).filter(|byte| byte.is_ascii_digit());
    let mantissa =
        digits.fold(0u64, |mantissa, digit| mantissa.saturating_mul(10).saturating_add((digit - b'0').into()));
    let text = str::from_utf8(text).ok()?;
    Some((text.parse().or_else(|_| text.replace(',', ".").replace(['d', 'D'], "e").parse()).ok()?, mantissa))
}

/// Steps over the letter at `at` and the small integer after it.
#[inline(always)]
fn take_exponent(text: &[u8], at: &mut usize) -> Option<i32> {
    let (sign, mut size) = (*text.get(*at + 1)?, 0);
    *at += 1 + usize::from(matches!(sign, b'-' | b'+'));
    (1..=4).contains(&take_digits(text, at, &mut size)).then(|| if sign == b'-' { -(size as i32) } else { size as i32 })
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
    exponent.parse::<i16>().ok().map(|_| (format!("e{exponent}"), rest))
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

/// What spreadsheets call the rows of statistics under a table.
const SUMMARIES: [&str; 21] = [
    "mean",
    "average",
    "avg",
    "median",
    "total",
    "totals",
    "sum",
    "std",
    "stdev",
    "std dev",
    "std. dev",
    "st. dev",
    "standard deviation",
    "variance",
    "mittelwert",
    "summe",
    "moyenne",
    "slope",
    "intercept",
    "grand total",
    "subtotal",
];

pub(super) fn is_summary(cell: &[u8]) -> bool {
    let word = &cell[..cell.iter().rposition(|byte| !b":.= ".contains(byte)).map_or(0, |last| last + 1)];
    SUMMARIES.iter().any(|summary| summary.as_bytes().eq_ignore_ascii_case(word))
}

/// A stored number as text that [`plain`] reads back exactly, whatever the decimal mark of its neighbours.
pub(super) fn stored_as_text(value: f64) -> String {
    match value {
        _ if !value.is_finite() => String::new(),
        _ if value.fract() == 0.0 && value.abs() < 1e15 => format!("{value}"),
        _ => format!("{value:e}"),
    }
}
