//! The grammar of units as people type them.
//!
//! ```text
//! unit    = product ("/" product)*          the whole product after a slash is the denominator
//! product = power (("*" | "·" | "." | " " | "-")? power)*
//! power   = (number | symbol | "(" unit ")" | "[" base "]" | "√" power) exponent?
//! ```

use super::symbols::{self, Entry, is_symbol_letter};
use super::{Dimension, Rational, Reading, Unit, to_float};

/// The longest unit, in bytes, and its deepest nesting of brackets.
pub(crate) const MAX_UNIT_LENGTH: usize = 256;
pub(crate) const MAX_UNIT_DEPTH: usize = 16;
/// Bounds the numerator and the denominator of every exponent, so that exact arithmetic cannot overflow.
const MAX_EXPONENT_PART: i64 = 1000;

/// Bases that exist only while parsing, to count what SI takes for pure numbers.
const CYCLES: &str = "<cycles>";
const RADIANS: &str = "<radians>";
const TEN: &str = "<ten>";

/// Why a text is no unit.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Fault {
    Unknown(String),
    /// The whole message.
    Ambiguous(String),
    Malformed(&'static str),
}

type Parsed<T> = Result<T, Fault>;

/// Powers of ten stay apart from `factor` until the end, so that `g/cm^3` is exactly 1000.
#[derive(Debug, Clone)]
struct Size {
    factor: f64,
    dimension: Dimension,
    /// Survives only while the temperature scale stands alone.
    zero: f64,
    logarithmic: bool,
}

impl Size {
    fn number(factor: f64) -> Self {
        Self { factor, dimension: Dimension::none(), zero: 0.0, logarithmic: false }
    }

    fn of(dimension: Dimension) -> Self {
        Self { dimension, ..Self::number(1.0) }
    }

    fn ten_to(power: i64) -> Self {
        Self::of(Dimension::base(TEN).pow(power.into()))
    }

    fn is_number(&self) -> bool {
        self.dimension.exponents().all(|(base, _)| base == TEN)
    }

    fn times(&self, other: &Self) -> Parsed<Self> {
        let zero = if other.is_number() { self.zero } else { other.zero * f64::from(self.is_number()) };
        let (factor, dimension) = (self.factor * other.factor, &self.dimension * &other.dimension);
        Self { factor, dimension, zero, logarithmic: self.logarithmic || other.logarithmic }.bounded()
    }

    fn pow(&self, power: Rational) -> Parsed<Self> {
        let zero = if power == 1.into() { self.zero } else { 0.0 };
        Self { factor: self.factor.powf(to_float(power)), dimension: self.dimension.pow(power), zero, ..*self }
            .bounded()
    }

    fn bounded(self) -> Parsed<Self> {
        let bounded = self.dimension.exponents().all(|(_, exponent)| is_bounded(exponent));
        if bounded { Ok(self) } else { Err(Fault::Malformed("an exponent is too large")) }
    }

    /// The dimension without the bases that only count.
    fn physical(&self) -> Dimension {
        self.dimension.exponents().filter(|(base, _)| ![CYCLES, RADIANS, TEN].contains(base)).collect()
    }
}

fn is_bounded(exponent: Rational) -> bool {
    exponent.numer().abs() <= MAX_EXPONENT_PART && *exponent.denom() <= MAX_EXPONENT_PART
}

/// Reads `text`, in which the `defined` units are known by their `text`.
pub(crate) fn parse(text: &str, defined: &[Unit]) -> Parsed<Unit> {
    let text = text.trim();
    if text.len() > MAX_UNIT_LENGTH {
        return Err(Fault::Malformed("it is longer than 256 bytes"));
    }
    let plain = normalise(text);
    let size = match plain.as_str() {
        "" | "-" | "--" | "/" => Size::number(1.0),
        plain => Parser { text: plain, rest: plain, defined, depth: 0 }.whole()?,
    };
    let (ten, cycles, radians) = [TEN, CYCLES, RADIANS].map(|base| size.dimension.exponent(base)).into();
    let whole_tens: f64 = format!("{}e{}", size.factor, ten.to_integer()).parse().unwrap_or(f64::NAN);
    let scale = whole_tens * 10f64.powf(to_float(ten.fract()));
    if !scale.is_normal() {
        return Err(Fault::Malformed("its size is zero or out of range"));
    }
    let text = text.to_owned();
    if size.logarithmic && (cycles, radians) != Default::default() {
        // `mag/arcsec^2` and `dBm/Hz` are logarithms of a ratio, not ratios of a logarithm.
        return Ok(Unit { text, reading: Reading::Logarithm, ..Unit::unknown(&plain) });
    }
    let reading = match size {
        Size { logarithmic: true, .. } => Reading::Logarithm,
        Size { zero: 0.0, .. } => Reading::Linear,
        _ => Reading::Absolute,
    };
    Ok(Unit { text, dimension: size.physical(), scale, offset: size.zero, reading, cycles, radians })
}

/// A superscript digit or sign as the plain one.
pub(crate) fn lowered(letter: char) -> char {
    let mut pairs = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺".chars().zip("0123456789-+".chars());
    if letter.is_ascii() {
        letter
    } else {
        pairs.find(|&(raised, _)| raised == letter).map_or(letter, |(_, plain)| plain)
    }
}

/// Rewrites look-alike characters, superscripts and TeX as the grammar spells them.
fn normalise(text: &str) -> String {
    const TEX: [(&str, &str); 12] = [
        ("\\mathrm", ""),
        ("\\text", ""),
        ("^\\circ", "°"),
        ("^{\\circ}", "°"),
        ("\\mu ", "µ"),
        ("\\mu", "µ"),
        ("\\Omega", "Ω"),
        ("\\AA", "Å"),
        ("\\cdot", "*"),
        ("\\times", "*"),
        ("\\,", " "),
        ("\\%", "%"),
    ];
    let mut text = text.to_owned();
    if text.contains('\\') {
        text = TEX.iter().fold(text, |text, (command, plain)| text.replace(command, plain));
    }
    let mut plain = String::with_capacity(text.len());
    let mut raised = false;
    for letter in text.chars().filter(|&letter| letter != '$') {
        let is_superscript = lowered(letter) != letter;
        if is_superscript && !raised && !plain.ends_with('^') {
            plain.push('^');
        }
        raised = is_superscript;
        plain.push(match lowered(letter) {
            '\u{3bc}' => 'µ',
            '\u{2126}' => 'Ω',
            '\u{212b}' => 'Å',
            '\u{212a}' => 'K',
            '∆' => 'Δ',
            'º' | '˚' => '°',
            '−' | '–' | '—' | '‐' | '‑' => '-',
            '·' | '⋅' | '∙' | '•' | '×' => '*',
            '∕' | '⁄' => '/',
            '{' => '(',
            '}' => ')',
            space if space.is_whitespace() => ' ',
            other => other,
        });
    }
    plain
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    defined: &'a [Unit],
    depth: usize,
}

/// One power in a product, with the symbol that it was typed as.
struct Term<'a> {
    size: Size,
    symbol: &'a str,
    exponent: Rational,
}

impl<'a> Parser<'a> {
    fn whole(mut self) -> Parsed<Size> {
        let size = self.quotient()?;
        if self.rest.trim().is_empty() { Ok(size) } else { Err(Fault::Malformed("it holds a stray character")) }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn eat_spaced(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|letter| !wanted(letter)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn at_slash(&self) -> bool {
        ["/", "per "].iter().any(|slash| self.rest.trim_start().starts_with(slash))
    }

    fn quotient(&mut self) -> Parsed<Size> {
        let mut size = Size::number(1.0);
        if !self.at_slash() {
            size = self.product()?.iter().try_fold(size, |size, term| size.times(&term.size))?;
        }
        let numerator = size.physical();
        while self.eat_spaced("/") || self.eat_spaced("per ") {
            let terms = self.denominator()?;
            for (place, term) in terms.iter().enumerate() {
                // A scale at the end, as in `mol/L ×10^-3`, multiplies the whole unit.
                let is_scale = place > 0 && term.symbol.is_empty() && term.size.is_number();
                let divisor = if is_scale { term.size.clone() } else { divisor(&numerator, term, place, terms.len())? };
                size = size.times(&divisor)?;
            }
        }
        Ok(size)
    }

    /// The terms after a slash, out of their brackets if these hold a plain product.
    fn denominator(&mut self) -> Parsed<Vec<Term<'a>>> {
        let bracketed = self.rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let Some((inside, "")) = bracketed.filter(|(inside, _)| !inside.contains(['(', '/', '-'])) else {
            return self.product();
        };
        self.rest = inside;
        self.product()
    }

    fn product(&mut self) -> Parsed<Vec<Term<'a>>> {
        let mut terms = Vec::new();
        loop {
            self.rest = self.rest.trim_start();
            // `×10^3`, or `x10^3`.
            self.rest = self
                .rest
                .strip_prefix(['x', '*'])
                .filter(|rest| rest.trim_start().starts_with('1'))
                .unwrap_or(self.rest)
                .trim_start();
            terms.push(self.power()?);
            if self.rest.trim_start().is_empty() || self.rest.trim_start().starts_with(')') || self.at_slash() {
                return Ok(terms);
            }
            // A full stop may also end an abbreviation, as in `sec.`.
            if self.eat(".") && (self.rest.is_empty() || self.at_slash()) {
                return Ok(terms);
            }
            let joined_by_hyphen = self.rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(is_symbol_letter));
            let _ = self.eat_spaced("*") || (joined_by_hyphen && self.eat("-"));
        }
    }

    fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<Size>) -> Parsed<Size> {
        self.depth += 1;
        if self.depth > MAX_UNIT_DEPTH {
            return Err(Fault::Malformed("it is nested more than 16 deep"));
        }
        let size = inner(self);
        self.depth -= 1;
        size
    }

    fn power(&mut self) -> Parsed<Term<'a>> {
        let size = if self.eat("√") || self.eat("sqrt") {
            self.nested(|parser| parser.power()?.size.pow(Rational::new(1, 2)))?
        } else if self.eat("(") {
            let size = self.nested(Self::quotient)?;
            self.eat_spaced(")").then_some(size).ok_or(Fault::Malformed("a bracket is not closed"))?
        } else if self.eat("[") {
            let name = self.take_while(|letter| letter != ']');
            let size = Size::of(Unit::unknown(name).dimension);
            self.eat("]").then_some(size).ok_or(Fault::Malformed("a bracket is not closed"))?
        } else if self.rest.starts_with(|first: char| first.is_ascii_digit()) {
            self.number()?
        } else {
            return self.symbol();
        };
        let exponent = self.exponent(self.rest.starts_with('-'))?;
        Ok(Term { size: size.pow(exponent)?, symbol: "", exponent })
    }

    fn digits(&mut self) -> &'a str {
        let start = self.rest;
        self.take_while(|digit| digit.is_ascii_digit());
        if self.rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(|digit: char| digit.is_ascii_digit())) {
            self.eat(".");
            self.take_while(|digit| digit.is_ascii_digit());
        }
        &start[..start.len() - self.rest.len()]
    }

    fn number(&mut self) -> Parsed<Size> {
        let digits = self.digits();
        let size = if digits == "10" { Size::ten_to(1) } else { Size::number(digits.parse().unwrap_or(f64::NAN)) };
        let Some(rest) = self.rest.strip_prefix(['e', 'E']).filter(|rest| starts_with_integer(rest)) else {
            return Ok(size);
        };
        self.rest = rest;
        size.times(&Size::ten_to(1).pow(self.signed()?)?)
    }

    fn symbol(&mut self) -> Parsed<Term<'a>> {
        let from_symbol = self.rest;
        let own = self.defined.iter().map(|unit| unit.text.as_str());
        let own =
            own.filter(|name| self.rest.strip_prefix(name).is_some_and(|rest| !rest.starts_with(is_symbol_letter)));
        let symbol = match own.max_by_key(|name| name.len()).or_else(|| symbols::leading_phrase(self.rest)) {
            Some(phrase) => {
                self.eat(phrase);
                phrase
            }
            None => self.take_while(is_symbol_letter),
        };
        if symbol.is_empty() {
            return Err(Fault::Malformed("a symbol is missing"));
        }
        let exponent = self.exponent(true)?;
        // Schools write `ms^-2` and `kg ms^-2` with a metre in them. Anywhere else `ms` is the millisecond.
        let before = self.text.strip_suffix(from_symbol).map(|before| before.trim_end_matches([' ', '*', '.']));
        if symbol == "ms" && exponent == (-1).into() && before == Some("kg") {
            return Err(Fault::Ambiguous("`kg ms^-1` has two meanings: write `kg m/s` or `kg/msec`".into()));
        }
        let is_school_usage = before == Some("kg") || before == Some("") && self.rest.is_empty();
        let joined = symbol == "ms" && exponent < (-1).into() && is_school_usage;
        if !joined && let Some(size) = self.resolve(symbol)? {
            return Ok(Term { size: size.pow(exponent)?, symbol, exponent });
        }
        let pieces = symbols::split_joined(symbol).ok_or_else(|| Fault::Unknown(symbol.to_owned()))?;
        let mut size = Size::number(1.0);
        for (place, piece) in pieces.iter().enumerate() {
            let power = if place + 1 == pieces.len() { exponent } else { 1.into() };
            size = size.times(&self.resolve(piece)?.ok_or_else(|| Fault::Unknown(symbol.to_owned()))?.pow(power)?)?;
        }
        Ok(Term { size, symbol, exponent })
    }

    fn resolve(&self, symbol: &str) -> Parsed<Option<Size>> {
        if let Some(unit) = self.defined.iter().find(|unit| unit.text == symbol) {
            let counted: Dimension = [(CYCLES, unit.cycles), (RADIANS, unit.radians)].into_iter().collect();
            let logarithmic = unit.reading == Reading::Logarithm;
            return Ok(Some(Size {
                factor: unit.scale,
                dimension: &unit.dimension * &counted,
                zero: unit.offset,
                logarithmic,
            }));
        }
        symbols::look_up(symbol).map(|entry| size_of(symbol, entry)).transpose()
    }

    /// `^2`, `**-1`, `^(3/2)` or `^0.5`; with `bare`, also the `3` of `cm3` and the `-1` of `s-1`.
    fn exponent(&mut self, bare: bool) -> Parsed<Rational> {
        if !(self.eat_spaced("^") || self.eat_spaced("**")) {
            return if bare && starts_with_integer(self.rest) { self.signed() } else { Ok(1.into()) };
        }
        let bracketed = self.eat_spaced("(");
        let mut exponent = self.signed()?;
        // Without brackets, `m^1/2` is a root but `m^3/100 g` is a quotient.
        let halves =
            self.rest.strip_prefix("/2").is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()));
        if (bracketed || halves) && self.eat_spaced("/") {
            let denominator = self.signed()?;
            if denominator == 0.into() {
                return Err(Fault::Malformed("an exponent divides by zero"));
            }
            exponent /= denominator;
        }
        if bracketed && !self.eat_spaced(")") {
            return Err(Fault::Malformed("a bracket is not closed"));
        }
        Ok(exponent)
    }

    fn signed(&mut self) -> Parsed<Rational> {
        let negative = !self.eat("+") && self.eat("-");
        let digits = self.digits();
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let numerator = digits.replace('.', "").parse::<i32>().ok().filter(|_| decimals < 9);
        let numerator = numerator.ok_or(Fault::Malformed("an exponent is not a small number"))?;
        let number = Rational::new(numerator.into(), 10i64.pow(decimals as u32));
        if !is_bounded(number) {
            return Err(Fault::Malformed("an exponent is too large"));
        }
        Ok(if negative { -number } else { number })
    }
}

fn starts_with_integer(text: &str) -> bool {
    text.strip_prefix(['-', '+']).unwrap_or(text).starts_with(|digit: char| digit.is_ascii_digit())
}

fn defined_as(definition: &str) -> Parsed<Size> {
    Parser { text: definition, rest: definition, defined: &[], depth: 0 }.whole()
}

fn size_of(symbol: &str, Entry { definition, power_of_ten }: Entry) -> Parsed<Size> {
    let size = match definition.split_once(' ').unwrap_or((definition, "")) {
        ("cycles", _) => Size::of(Dimension::base(CYCLES)),
        ("radians", _) => Size::of(Dimension::base(RADIANS)),
        ("base", name) => Size::of(Dimension::base(name)),
        ("log", name) => Size { logarithmic: true, ..Size::of(Dimension::base(name)) },
        ("either", _) => return Err(Fault::Ambiguous(format!("`{symbol}` has more than one meaning, {definition}"))),
        _ => match definition.split_once(" from ") {
            Some((step, zero)) => Size { zero: zero.parse().unwrap_or(f64::NAN), ..defined_as(step)? },
            None => defined_as(definition)?,
        },
    };
    size.times(&Size::ten_to(power_of_ten))
}

/// The reciprocal of the term at `place` among `count` after a slash, where some spellings change their meaning.
fn divisor(numerator: &Dimension, term: &Term, place: usize, count: usize) -> Parsed<Size> {
    let above = |unit| defined_as(unit).is_ok_and(|size| size.physical() == *numerator);
    let ambiguous = |message: &str| Err(Fault::Ambiguous(message.to_owned()));
    if place > 0 && term.exponent < 0.into() {
        return ambiguous("a negative power after a slash has two meanings: use brackets, or no slash");
    }
    let alone = term.exponent == 1.into();
    let size = match term.symbol {
        "mK" if alone && above("W") => defined_as("m K")?,
        "ms" if alone && above("kg") => return ambiguous("`/ms` has two meanings: write `/(m s)` or `/msec`"),
        "C" if alone && count > 1 && (above("J") || above("W")) => defined_as("K")?,
        "F" if alone && count > 1 && (above("J") || above("W")) => defined_as("Δ°F")?,
        _ => term.size.clone(),
    };
    size.pow((-1).into())
}
