//! The notations that machines run, C and spreadsheets, and names and comments that are safe in source code.

use crate::formula::{Binding, Dialect, Function, Piece};
use crate::report::notation::greek_name;
use crate::units::Rational;

/// Keywords of C and C++, and what the exported function or `math.h` gives a meaning, beyond a formula's own words.
const TAKEN_IN_C: &str = "alignas alignof asm auto bool case catch char compl const constexpr default delete do double \
    enum explicit export extern false float friend goto inline int long mutable namespace new nullptr operator private \
    protected public register restrict short signed sizeof static struct switch template this throw true typedef \
    typeof union unsigned using virtual void volatile xor pow fabs linux unix errno NAN INFINITY MAXFLOAT HUGE NULL \
    DOMAIN SING OVERFLOW UNDERFLOW TLOSS PLOSS";
/// How the names of the macros in `math.h` start.
const MACROS_IN_C: [&str; 6] = ["M_", "FP_", "HUGE_", "MATH_", "math_", "SNAN"];

/// A near spelling in ASCII that is no reserved word and no macro.
pub(super) fn name_in_c(name: &str) -> String {
    let letter = |c: char| if c.is_ascii() { c.to_string() } else { greek_name(c).unwrap_or("u").to_owned() };
    let name: String = name.chars().map(letter).collect();
    let is_macro = MACROS_IN_C.iter().any(|start| name.starts_with(start));
    match name.starts_with('_') {
        true => format!("x{name}"),
        false if is_macro || TAKEN_IN_C.split(' ').any(|word| word == name) => name + "_",
        false => name,
    }
}

/// Text that cannot end a comment, a docstring or a spreadsheet's cell.
pub(super) fn harmless(text: &str) -> String {
    text.chars().map(|c| if c.is_alphanumeric() || " ^/()[]*·-−.°%_±×".contains(c) { c } else { ' ' }).collect()
}

/// C99.
pub(super) struct C;

impl Dialect for C {
    /// A whole number would make `1/2` zero.
    fn integer(&self, magnitude: u64) -> Piece {
        Piece::atom(format!("{magnitude}.0"))
    }

    /// `M_PI` is not standard.
    fn pi(&self) -> Piece {
        self.decimal(std::f64::consts::PI)
    }

    fn power(&self, base: &Piece, exponent: &Piece, _: Option<Rational>) -> Piece {
        Piece::atom(format!("pow({}, {})", base.text, exponent.text))
    }

    fn call(&self, function: Function, argument: &Piece) -> Piece {
        let x = &argument.text;
        Piece::atom(match function {
            Function::Abs => format!("fabs({x})"),
            Function::Sign => format!("({x} > 0.0 ? 1.0 : {x} < 0.0 ? -1.0 : 0.0)"),
            _ => format!("{}({x})", function.name()),
        })
    }
}

/// No function has two arguments, so no separator depends on the user's language.
pub(super) struct Spreadsheet;

impl Dialect for Spreadsheet {
    const HAS_EXPM1: bool = false;

    fn pi(&self) -> Piece {
        Piece::atom("PI()")
    }

    /// A spreadsheet reads `-A2^2` as `(-A2)^2`.
    fn negate(&self, term: &str) -> String {
        if term.contains('^') { format!("-({term})") } else { format!("-{term}") }
    }

    fn power(&self, base: &Piece, exponent: &Piece, _: Option<Rational>) -> Piece {
        let (base, exponent) = (self.operand(base, Binding::Atom), self.operand(exponent, Binding::Atom));
        Piece::new(format!("{base}^{exponent}"), Binding::Power)
    }

    fn square_root(&self, radicand: &Piece) -> Piece {
        Piece::atom(format!("SQRT({})", radicand.text))
    }

    fn cube_root(&self, radicand: &Piece) -> Piece {
        Piece::new(format!("SIGN({0})*ABS({0})^(1/3)", radicand.text), Binding::Product)
    }

    fn call(&self, function: Function, argument: &Piece) -> Piece {
        let name = if function == Function::Log { "LN".to_owned() } else { function.name().to_uppercase() };
        Piece::atom(format!("{name}({})", argument.text))
    }
}

/// `A2` for the first column, and `AA2` for the 27th.
pub(crate) fn cell(column: usize) -> String {
    let places = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
    places.fold("2".to_owned(), |cell, place| format!("{}{cell}", char::from(b'A' + (place % 26) as u8)))
}

/// Python with NumPy, so that the function takes arrays.
pub(super) struct NumPy;

impl Dialect for NumPy {
    fn pi(&self) -> Piece {
        Piece::atom("np.pi")
    }

    fn square_root(&self, radicand: &Piece) -> Piece {
        Piece::atom(format!("np.sqrt({})", radicand.text))
    }

    fn cube_root(&self, radicand: &Piece) -> Piece {
        Piece::atom(format!("np.cbrt({})", radicand.text))
    }

    fn call(&self, function: Function, argument: &Piece) -> Piece {
        let arc = if matches!(function, Function::Asin | Function::Acos | Function::Atan) { "arc" } else { "" };
        let name = &function.name()[usize::from(!arc.is_empty())..];
        Piece::atom(format!("np.{arc}{name}({})", argument.text))
    }
}
