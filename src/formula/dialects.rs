//! The two notations that read back: Python, and text as a person writes it.

use std::fmt;

use super::Expr;
use super::parse::SUPERSCRIPTS;
use super::print::{Binding, Dialect, Piece};
use crate::units::Rational;

/// `2*pi*sqrt(L/g)`. Decimal literals keep every digit, and exact numbers have no decimal point.
pub(crate) struct Python;

impl Dialect for Python {}

/// `2π·√(L/g)`.
pub(crate) struct Text;

impl Text {
    /// Brackets leave no doubt where a root ends; a lone name or number needs none.
    fn root(&self, symbol: char, radicand: &Piece) -> Piece {
        let is_lone =
            radicand.binding == Binding::Atom && radicand.text.chars().all(|c| c.is_alphanumeric() || c == '_');
        let text = if is_lone { radicand.text.clone() } else { self.brackets(&radicand.text) };
        Piece::new(format!("{symbol}{text}"), Binding::Power)
    }
}

fn is_integer(piece: &Piece) -> bool {
    piece.text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_number(piece: &Piece) -> bool {
    is_integer(piece) || piece.text == "π"
}

impl Dialect for Text {
    const HAS_EXPM1: bool = false;

    fn decimal(&self, magnitude: f64) -> Piece {
        let text = format!("{magnitude:?}");
        Piece::atom(text.strip_suffix(".0").unwrap_or(&text))
    }

    fn pi(&self) -> Piece {
        Piece::atom("π")
    }

    fn negate(&self, term: &str) -> String {
        format!("−{term}")
    }

    fn subtract(&self, left: &str, term: &str) -> String {
        format!("{left} − {term}")
    }

    fn product(&self, factors: &[Piece], is_whole: bool) -> Piece {
        let dot = if is_whole && !is_number(&factors[0]) { " · " } else { "·" };
        let mut text = self.operand(&factors[0], Binding::Product);
        for (left, factor) in factors.iter().zip(&factors[1..]) {
            let is_power_of_pi = factor.text.trim_end_matches(SUPERSCRIPTS) == "π";
            text += if is_integer(left) && is_power_of_pi { "" } else { dot };
            text += &self.operand(factor, Binding::Product);
        }
        Piece::new(text, Binding::Product)
    }

    fn power(&self, base: &Piece, exponent: &Piece, exact: Option<Rational>) -> Piece {
        let raised = match exact.filter(Rational::is_integer).map(|power| usize::try_from(*power.numer())) {
            Some(Ok(digit @ 0..=9)) => SUPERSCRIPTS[digit].to_string(),
            _ => format!("^{}", self.operand(exponent, Binding::Atom)),
        };
        Piece::new(self.operand(base, Binding::Atom) + &raised, Binding::Power)
    }

    fn square_root(&self, radicand: &Piece) -> Piece {
        self.root('√', radicand)
    }

    fn cube_root(&self, radicand: &Piece) -> Piece {
        self.root('∛', radicand)
    }
}

impl Expr {
    /// As text with no spaces around its dots, for a table's cell or an axis.
    pub(crate) fn compact(&self) -> String {
        self.to_string().replace(" · ", "·")
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.print(&Text))
    }
}
