//! The one printer. It decides signs, fractions, roots and brackets; a [`Dialect`] spells them.

use super::{Expr, Function};
use crate::units::Rational;

/// How tightly a piece of text holds together, loosest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Binding {
    /// Also anything with a leading minus.
    Sum,
    Product,
    Power,
    Atom,
}

/// A printed part of a formula.
#[derive(Debug, Clone)]
pub(crate) struct Piece {
    pub text: String,
    pub binding: Binding,
}

impl Piece {
    pub fn new(text: impl Into<String>, binding: Binding) -> Self {
        Self { text: text.into(), binding }
    }

    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(text, Binding::Atom)
    }
}

/// A notation. The defaults are Python's. Numbers arrive without their sign, and pieces without brackets.
pub(crate) trait Dialect {
    /// If not, `expm1(x)` and `log1p(x)` are printed as `exp(x) − 1` and `log(1 + x)`.
    const HAS_EXPM1: bool = true;

    fn decimal(&self, magnitude: f64) -> Piece {
        Piece::atom(format!("{magnitude:?}"))
    }

    fn integer(&self, magnitude: u64) -> Piece {
        Piece::atom(magnitude.to_string())
    }

    fn pi(&self) -> Piece {
        Piece::atom("pi")
    }

    fn name(&self, name: &str) -> Piece {
        Piece::atom(name)
    }

    fn brackets(&self, text: &str) -> String {
        format!("({text})")
    }

    /// The text of `piece`, in brackets if it binds less tightly than `least`.
    fn operand(&self, piece: &Piece, least: Binding) -> String {
        if piece.binding < least { self.brackets(&piece.text) } else { piece.text.clone() }
    }

    /// `term` has its brackets already, as in `add` and `subtract`.
    fn negate(&self, term: &str) -> String {
        format!("-{term}")
    }

    fn add(&self, left: &str, term: &str) -> String {
        format!("{left} + {term}")
    }

    fn subtract(&self, left: &str, term: &str) -> String {
        format!("{left} - {term}")
    }

    /// Two or more factors. `is_whole` says that they are the entire formula.
    fn product(&self, factors: &[Piece], _is_whole: bool) -> Piece {
        let factors: Vec<_> = factors.iter().map(|factor| self.operand(factor, Binding::Product)).collect();
        Piece::new(factors.join("*"), Binding::Product)
    }

    fn fraction(&self, above: &Piece, below: &Piece) -> Piece {
        let (above, below) = (self.operand(above, Binding::Product), self.operand(below, Binding::Power));
        Piece::new(format!("{above}/{below}"), Binding::Product)
    }

    /// `exact` is the exponent's value if that is a fraction or a whole number.
    fn power(&self, base: &Piece, exponent: &Piece, _exact: Option<Rational>) -> Piece {
        let (base, exponent) = (self.operand(base, Binding::Atom), self.operand(exponent, Binding::Atom));
        Piece::new(format!("{base}**{exponent}"), Binding::Power)
    }

    fn square_root(&self, radicand: &Piece) -> Piece {
        Piece::atom(format!("sqrt{}", self.brackets(&radicand.text)))
    }

    /// Real on a negative radicand.
    fn cube_root(&self, radicand: &Piece) -> Piece {
        Piece::atom(format!("cbrt{}", self.brackets(&radicand.text)))
    }

    fn call(&self, function: Function, argument: &Piece) -> Piece {
        Piece::atom(format!("{}{}", function.name(), self.brackets(&argument.text)))
    }
}

impl Expr {
    pub(crate) fn print<D: Dialect>(&self, dialect: &D) -> String {
        let spelled_out = self.rewrite(&|node| match node {
            // As `−(1 − exp(−x))`, whose sign cancels the one that such a factor usually comes with.
            Self::Call(Function::Expm1, x) if !D::HAS_EXPM1 && x.has_minus() => {
                Self::sum([Self::integer(1), Self::Call(Function::Exp, x).negated()]).negated()
            }
            Self::Power(base, exponent) if !D::HAS_EXPM1 && base.has_minus() => match exponent.exact() {
                Some(power) if power.denom() % 2 == 1 => {
                    let sign = Self::integer(if power.numer() % 2 == 0 { 1 } else { -1 });
                    Self::product([sign, base.negated().pow(*exponent)])
                }
                _ => Self::Power(base, exponent),
            },
            Self::Call(Function::Expm1, x) if !D::HAS_EXPM1 => {
                Self::sum([Self::Call(Function::Exp, x), Self::integer(-1)])
            }
            Self::Call(Function::Log1p, x) if !D::HAS_EXPM1 => {
                Self::call(Function::Log, Self::sum([Self::integer(1), *x]))
            }
            other => other,
        });
        Printer(dialect).signed(&spelled_out, true).text
    }
}

struct Printer<'a, D>(&'a D);

/// The factors of a product, sorted by their side of the fraction bar.
#[derive(Default)]
struct Quotient {
    negative: bool,
    above: Vec<Piece>,
    below: Vec<Piece>,
}

impl<D: Dialect> Printer<'_, D> {
    fn piece(&self, expr: &Expr) -> Piece {
        self.signed(expr, false)
    }

    fn signed(&self, expr: &Expr, is_whole: bool) -> Piece {
        match self.unsigned(expr, is_whole) {
            (true, piece) => Piece::new(self.0.negate(&self.0.operand(&piece, Binding::Product)), Binding::Sum),
            (false, piece) => piece,
        }
    }

    /// Whether a minus stands in front, and the rest.
    fn unsigned(&self, expr: &Expr, is_whole: bool) -> (bool, Piece) {
        let mut quotient = Quotient::default();
        self.gather(expr, &mut quotient, false);
        let Quotient { negative, above, below } = quotient;
        let side = |mut factors: Vec<Piece>, is_whole| match factors.len() {
            0 => self.0.integer(1),
            1 => factors.remove(0),
            _ => self.0.product(&factors, is_whole),
        };
        match below.is_empty() {
            true => (negative, side(above, is_whole)),
            false => (negative, self.0.fraction(&side(above, false), &side(below, false))),
        }
    }

    fn gather(&self, expr: &Expr, quotient: &mut Quotient, inverted: bool) {
        let Quotient { negative, above, below } = quotient;
        let (own, other) = if inverted { (below, above) } else { (above, below) };
        match expr {
            Expr::Number(value) => {
                *negative ^= value.is_sign_negative();
                own.push(self.0.decimal(value.abs()));
            }
            Expr::Exact(number) => {
                *negative ^= *number.numer() < 0;
                for (side, part) in [(own, number.numer()), (other, number.denom())] {
                    side.extend((part.unsigned_abs() != 1).then(|| self.0.integer(part.unsigned_abs())));
                }
            }
            Expr::Pi => own.push(self.0.pi()),
            Expr::Name(name) => own.push(self.0.name(name)),
            Expr::Sum(terms) => own.push(self.sum(terms)),
            Expr::Product(factors) => factors.iter().for_each(|factor| self.gather(factor, quotient, inverted)),
            Expr::Power(base, exponent) => match exponent.exact() {
                Some(power) if power == Rational::from_integer(-1) => self.gather(base, quotient, !inverted),
                Some(power) if *power.numer() < 0 => other.push(self.power(base, &Expr::Exact(-power))),
                _ => own.push(self.power(base, exponent)),
            },
            Expr::Call(function, argument) => own.push(self.0.call(*function, &self.piece(argument))),
        }
    }

    fn sum(&self, terms: &[Expr]) -> Piece {
        let Some((first, others)) = terms.split_first() else { return self.0.integer(0) };
        let text = others.iter().fold(self.piece(first).text, |left, term| {
            let (negative, term) = self.unsigned(term, false);
            let term = self.0.operand(&term, Binding::Product);
            if negative { self.0.subtract(&left, &term) } else { self.0.add(&left, &term) }
        });
        Piece::new(text, Binding::Sum)
    }

    fn power(&self, base: &Expr, exponent: &Expr) -> Piece {
        let base = self.piece(base);
        match exponent.exact() {
            Some(power) if power == Rational::new(1, 2) => self.0.square_root(&base),
            Some(power) if power == Rational::new(1, 3) => self.0.cube_root(&base),
            exact => self.0.power(&base, &self.piece(exponent), exact),
        }
    }
}
