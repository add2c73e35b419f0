//! The two typeset notations: LaTeX and MathML.

use crate::formula::{Binding, Dialect, Function, Piece};
use crate::report::markup::escape;
use crate::report::notation::{greek_name, raised_parts, split_power, symbol};
use crate::units::Rational;
use crate::verdict::words::number;

/// Of a number that is written into a formula.
const DIGITS: usize = 6;

fn function_name(function: Function) -> &'static str {
    match function {
        Function::Log => "ln",
        Function::Asin => "arcsin",
        Function::Acos => "arccos",
        Function::Atan => "arctan",
        Function::Sign => "sgn",
        other => other.name(),
    }
}

/// Needs `amsmath`.
pub(super) struct Latex;

impl Latex {
    /// `9.81 ± 0.04` or `(5.447 ± 0.009)e-10`.
    pub fn amount(text: &str) -> String {
        let (text, remark) =
            text.strip_suffix(" (undetermined)").map_or((text, ""), |text| (text, r"\text{ (undetermined)}"));
        let (front, power) = split_power(text);
        front.replace('±', r"\pm") + &power.map_or(String::new(), |power| format!(r" \times 10^{{{power}}}")) + remark
    }

    pub fn unit(text: &str) -> String {
        let part = |(text, exponent): (&str, &str)| match exponent {
            "" => Self::letters(text),
            _ => format!("{{}}^{{{}}}", Self::letters(exponent)),
        };
        format!(r"\mathrm{{{}}}", raised_parts(text).into_iter().map(part).collect::<String>())
    }

    /// Only what is listed here reaches the output, so no text can run a command.
    fn letters(text: &str) -> String {
        let letter = |letter: char| match (letter, greek_name(letter)) {
            (_, Some(name)) => format!(r"\{name} "),
            ('/' | '(' | ')' | '[' | ']' | '-' | '.', _) => letter.to_string(),
            ('_' | '%', _) => format!(r"\{letter}"),
            ('µ', _) => r"\mu ".to_owned(),
            ('°', _) => r"{}^\circ ".to_owned(),
            ('−', _) => "-".to_owned(),
            _ if letter.is_ascii_alphanumeric() => letter.to_string(),
            _ if letter.is_alphanumeric() => format!(r"\text{{{letter}}}"),
            _ => r"\,".to_owned(),
        };
        text.chars().map(letter).collect::<String>().trim_end().to_owned()
    }

    fn word(text: &str) -> String {
        let is_plain = text.chars().count() == 1 || text.bytes().all(|byte| byte.is_ascii_digit());
        if is_plain { Self::letters(text) } else { format!(r"\mathrm{{{}}}", Self::letters(text)) }
    }
}

impl Dialect for Latex {
    const HAS_EXPM1: bool = false;

    fn decimal(&self, magnitude: f64) -> Piece {
        let text = Self::amount(&number(magnitude, DIGITS));
        Piece::new(&text, if text.contains(' ') { Binding::Product } else { Binding::Atom })
    }

    fn pi(&self) -> Piece {
        Piece::atom(r"\pi")
    }

    fn name(&self, name: &str) -> Piece {
        Piece::atom(match symbol(name) {
            (stem, "") => Self::word(stem),
            (stem, subscript) => format!("{}_{{{}}}", Self::word(stem), Self::word(subscript)),
        })
    }

    fn brackets(&self, text: &str) -> String {
        format!(r"\left({text}\right)")
    }

    fn product(&self, factors: &[Piece], _: bool) -> Piece {
        let joined = factors.iter().map(|factor| self.operand(factor, Binding::Product)).reduce(|left, factor| {
            let times = if factor.starts_with(|c: char| c.is_ascii_digit()) { r" \cdot " } else { r" \, " };
            left + times + &factor
        });
        Piece::new(joined.unwrap_or_default(), Binding::Product)
    }

    fn fraction(&self, above: &Piece, below: &Piece) -> Piece {
        Piece::new(format!(r"\frac{{{}}}{{{}}}", above.text, below.text), Binding::Product)
    }

    fn power(&self, base: &Piece, exponent: &Piece, exact: Option<Rational>) -> Piece {
        let exponent = exact.map_or(exponent.text.clone(), |exact| exact.to_string());
        Piece::new(format!("{}^{{{exponent}}}", self.operand(base, Binding::Atom)), Binding::Power)
    }

    fn square_root(&self, radicand: &Piece) -> Piece {
        Piece::new(format!(r"\sqrt{{{}}}", radicand.text), Binding::Power)
    }

    fn cube_root(&self, radicand: &Piece) -> Piece {
        Piece::new(format!(r"\sqrt[3]{{{}}}", radicand.text), Binding::Power)
    }

    fn call(&self, function: Function, argument: &Piece) -> Piece {
        match function {
            Function::Abs => Piece::atom(format!(r"\left\lvert {}\right\rvert", argument.text)),
            Function::Sign => {
                Piece::new(format!(r"\operatorname{{sgn}}{}", self.brackets(&argument.text)), Binding::Power)
            }
            _ => Piece::new(format!(r"\{}{}", function_name(function), self.brackets(&argument.text)), Binding::Power),
        }
    }
}

/// MathML Core, which browsers typeset with no script.
pub(crate) struct MathMl;

impl MathMl {
    fn word(text: &str) -> String {
        let tag = if text.bytes().all(|byte| byte.is_ascii_digit()) { "mn" } else { "mi" };
        format!("<{tag}>{}</{tag}>", escape(text))
    }
}

impl Dialect for MathMl {
    const HAS_EXPM1: bool = false;

    fn decimal(&self, magnitude: f64) -> Piece {
        match split_power(&number(magnitude, DIGITS)) {
            (front, None) => Piece::atom(format!("<mn>{front}</mn>")),
            (front, Some(power)) => Piece::new(
                format!("<mn>{front}</mn><mo>×</mo><msup><mn>10</mn><mn>{}</mn></msup>", power.replace('-', "−")),
                Binding::Product,
            ),
        }
    }

    fn integer(&self, magnitude: u64) -> Piece {
        Piece::atom(format!("<mn>{magnitude}</mn>"))
    }

    fn pi(&self) -> Piece {
        Piece::atom("<mi>π</mi>")
    }

    fn name(&self, name: &str) -> Piece {
        Piece::atom(match symbol(name) {
            (stem, "") => Self::word(stem),
            (stem, subscript) => format!("<msub>{}{}</msub>", Self::word(stem), Self::word(subscript)),
        })
    }

    fn brackets(&self, text: &str) -> String {
        // Brackets that may stretch are set wide, even around one letter.
        let mo = if text.contains("<mfrac>") { "<mo>" } else { r#"<mo stretchy="false">"# };
        format!("<mrow>{mo}(</mo><mrow>{text}</mrow>{mo})</mo></mrow>")
    }

    fn negate(&self, term: &str) -> String {
        format!("<mrow><mo>−</mo>{term}</mrow>")
    }

    fn add(&self, left: &str, term: &str) -> String {
        format!("{left}<mo>+</mo>{term}")
    }

    fn subtract(&self, left: &str, term: &str) -> String {
        format!("{left}<mo>−</mo>{term}")
    }

    fn product(&self, factors: &[Piece], _: bool) -> Piece {
        let joined = factors.iter().map(|factor| self.operand(factor, Binding::Product)).reduce(|left, factor| {
            let is_number = factor.trim_start_matches("<msup><mrow>").starts_with("<mn>");
            left + if is_number { "<mo>·</mo>" } else { r#"<mspace width="0.17em"></mspace>"# } + &factor
        });
        Piece::new(joined.unwrap_or_default(), Binding::Product)
    }

    fn fraction(&self, above: &Piece, below: &Piece) -> Piece {
        Piece::new(format!("<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>", above.text, below.text), Binding::Product)
    }

    fn power(&self, base: &Piece, exponent: &Piece, exact: Option<Rational>) -> Piece {
        let exponent = exact.map_or(exponent.text.clone(), |exact| format!("<mn>{exact}</mn>"));
        let base = self.operand(base, Binding::Atom);
        let text = match base.strip_prefix("<msub>").and_then(|name| name.strip_suffix("</msub>")) {
            Some(name) => format!("<msubsup>{name}<mrow>{exponent}</mrow></msubsup>"),
            None => format!("<msup><mrow>{base}</mrow><mrow>{exponent}</mrow></msup>"),
        };
        Piece::new(text, Binding::Power)
    }

    fn square_root(&self, radicand: &Piece) -> Piece {
        Piece::new(format!("<msqrt>{}</msqrt>", radicand.text), Binding::Power)
    }

    fn cube_root(&self, radicand: &Piece) -> Piece {
        Piece::new(format!("<mroot><mrow>{}</mrow><mn>3</mn></mroot>", radicand.text), Binding::Power)
    }

    fn call(&self, function: Function, argument: &Piece) -> Piece {
        match function {
            Function::Abs => Piece::atom(format!("<mrow><mo>|</mo><mrow>{}</mrow><mo>|</mo></mrow>", argument.text)),
            _ => Piece::new(
                format!("<mi>{}</mi>{}", function_name(function), self.brackets(&argument.text)),
                Binding::Power,
            ),
        }
    }
}
