//! The prior's table: what each choice in a law costs, in nats. A cost is minus the logarithm of how
//! often laws make that choice, so each list sums to about 1 as probabilities.

use std::sync::LazyLock;

use crate::formula::Function;
use crate::groups::{Exponent, HALF, ONE};
use crate::law::{Shape, Simple};

/// The first constant with a unit says that the table lacks a quantity; after that, more are likely.
pub(crate) const FIRST_HIDDEN: f32 = 3.2;
pub(crate) const LATER_HIDDEN: f32 = 1.8;
/// Dimensions pay back this share of what they rule out. The rest keeps odd exponents dear even
/// where they are forced.
pub(super) const DIMENSION_CREDIT: f32 = 0.85;
/// A term ends: it has no further factor.
pub(super) const NO_MORE_FACTORS: f32 = 0.3;
pub(crate) const FACTOR: f32 = 1.4;
/// A factor that the law already has elsewhere.
pub(super) const REPEATED_FACTOR: f32 = 2.0;
/// A term of a sum, with its sign.
pub(crate) const SECOND_TERM: f32 = 0.7;
pub(crate) const FURTHER_TERM: f32 = 1.2;
/// Thirds to sixths are rare inside a factor, where they can imitate almost anything.
pub(super) const INNER_ODD_ROOT: f32 = 1.5;
/// So are square roots, if less so.
pub(super) const INNER_ROOT: f32 = 0.7;
/// The first term of a sum is the number 1.
pub(super) const UNIT_PIVOT: f32 = 0.8;
/// What each empirical exponent after the first saves.
pub(super) const LATER_FITTED_SAVES: f32 = 3.5;
/// A function inside a function.
pub(super) const NESTED_CALL: f32 = 1.5;
/// An angle is a column or a product such as `ω·t`, seldom a ratio or a root.
pub(super) const UNLIKELY_ANGLE: f32 = 2.2;
/// A group that the law already has elsewhere, to any power.
pub(super) const REPEATED_GROUP: f32 = 1.0;
/// A denominator that passes through zero between the rows.
pub(super) const POLE: f64 = 3.0;
/// A function whose argument stays near zero, where it is a line or a parabola like any other.
/// Whoever measures a law that has one takes it through its bend.
pub(super) const UNBENT: f64 = 3.0;
/// A sum whose first term is negligible on every row. It stands in for a monomial that is dearer.
pub(super) const LOPSIDED: f64 = 3.0;
/// The first term under a root is subtracted.
pub(super) const NEGATIVE_PIVOT: f32 = 1.5;
/// A simple number that the law already has elsewhere.
pub(super) const REPEATED_NUMBER: f64 = 1.3;
/// A dimensionless constant is no simple number.
pub(super) const NOT_SIMPLE: f64 = 2.0;
/// The prior of a fitted constant is flat over this many nats of its logarithm.
pub(super) const LOG_WIDTH: f64 = 6.0;
/// What a fitted constant typically costs; it stands for the true cost where laws are compared by size.
pub(crate) const TYPICAL_CONSTANT: f32 = 4.0;

/// `(multiplier, cost)`: a monomial may be written as a root or a power of a simpler one.
const SHARED_POWERS: [(Exponent, f32); 7] =
    [(2 * ONE, 2.0), (HALF, 2.3), (-HALF, 3.2), (3 * ONE, 4.2), (4 * ONE, 4.4), (5 * ONE, 5.8), (ONE / 4, 5.0)];

/// How many variables a monomial has.
pub(super) fn size(variables: usize) -> f32 {
    [1.6, 1.2, 1.5, 2.1].get(variables).copied().unwrap_or(1.2 + 0.35 * variables as f32)
}

/// A monomial's cost when it is written as it is, and then with each of the [`SHARED_POWERS`].
pub(super) type Spellings = [f32; 1 + SHARED_POWERS.len()];

/// Before any variable is counted.
pub(super) const EMPTY_SPELLINGS: Spellings = {
    let (mut costs, mut k) = ([0.0; _], 0);
    while k < SHARED_POWERS.len() {
        (costs[k + 1], k) = (SHARED_POWERS[k].1, k + 1);
    }
    costs
};

/// Larger exponents, in sixtieths, cost what this one does.
const LARGEST: i32 = 1023;

/// What a variable with this exponent adds to each spelling. A table, since the search spends more time here than anywhere.
pub(super) fn spellings(exponent: Exponent) -> &'static Spellings {
    static TABLE: [Spellings; 2 * LARGEST as usize + 1] = {
        let (mut table, mut entry) = ([[f32::INFINITY; _]; 2 * LARGEST as usize + 1], 0);
        while entry < table.len() {
            let (sixtieths, mut k) = (entry as i32 - LARGEST, 0);
            while k <= SHARED_POWERS.len() {
                let raised = sixtieths * if k == 0 { ONE } else { SHARED_POWERS[k - 1].0 } as i32;
                if raised % ONE as i32 == 0 {
                    table[entry][k] = signed_exponent(raised / ONE as i32);
                }
                k += 1;
            }
            entry += 1;
        }
        table
    };
    &TABLE[(i32::from(exponent).clamp(-LARGEST, LARGEST) + LARGEST) as usize]
}

/// A variable's exponent, given that it is not zero.
pub(crate) fn exponent(exponent: Exponent) -> f32 {
    spellings(exponent)[0]
}

const fn signed_exponent(sixtieths: i32) -> f32 {
    const DIVIDES: f32 = 0.35;
    let magnitude = if sixtieths.abs() < LARGEST { sixtieths.abs() } else { LARGEST };
    exponent_magnitude(magnitude as usize) + if sixtieths < 0 { DIVIDES } else { 0.0 }
}

const fn exponent_magnitude(sixtieths: usize) -> f32 {
    match sixtieths {
        0 => 0.0,
        60 => 0.9,
        120 => 2.1,
        30 => 3.1,
        180 => 3.6,
        240 => 4.2,
        90 => 4.6,
        20 | 40 | 15 | 45 => 6.0,
        300 | 360 | 150 => 5.8,
        24 | 48 | 12 | 36 | 80 | 10 => 7.1,
        large if large % 60 == 0 => 5.8 + large as f32 / 400.0,
        other if other % 30 == 0 => 6.0 + other as f32 / 120.0,
        other if other % 20 == 0 || other % 15 == 0 => 6.4 + other as f32 / 80.0,
        other if other % 12 == 0 || other % 10 == 0 => 7.4 + other as f32 / 60.0,
        other => 12.0 + other as f32 / 60.0,
    }
}

/// The kind of a factor.
pub(crate) fn shape(shape: Shape) -> f32 {
    match shape {
        Shape::Sum => 0.3,
        Shape::Fitted(_) => 4.5,
        Shape::Call(function) => match function {
            Function::Exp => 2.2,
            Function::Cos | Function::Sin | Function::Log => 2.7,
            Function::Expm1 => 3.3,
            Function::Tanh => 4.0,
            Function::Tan | Function::Cosh => 4.8,
            Function::Sinh | Function::Asin | Function::Atan | Function::Abs => 5.2,
            Function::Acos | Function::Log1p | Function::Sign => 5.8,
        },
    }
}

/// The power of a factor. Sums often divide or stand under a root; functions seldom do.
pub(crate) fn power(shape: Shape, power: Exponent) -> f32 {
    let (sum, call) = match power {
        60 => (1.0, 0.45),
        -60 => (1.3, 1.9),
        30 => (2.2, 3.6),
        -30 => (2.4, 4.4),
        120 => (2.5, 2.3),
        -120 => (2.9, 3.6),
        other => (exponent(other) + 0.3, exponent(other) + 1.6),
    };
    match shape {
        Shape::Sum => sum,
        Shape::Fitted(_) | Shape::Call(Function::Exp) => 0.0,
        Shape::Call(_) => call,
    }
}

/// A fitted dimensionless constant far from 1, by its natural logarithm.
pub(super) fn magnitude(log: f64) -> f64 {
    (2.0 * (log * log / 16.0).ln_1p()).min(FIRST_HIDDEN.into())
}

/// A simple number, with its logarithm and its cost.
#[derive(Debug, Clone, Copy)]
pub(super) struct Priced {
    pub number: Simple,
    pub log: f64,
    pub cost: f64,
}

pub(crate) fn simple(number: Simple) -> f64 {
    let whole = |n: u8| match n {
        1 => 0.0,
        2 => 2.1,
        4 => 3.2,
        3 => 3.4,
        _ => 1.2 + 1.7 * f64::from(n).ln() + if n % 2 == 1 { 0.7 } else { 0.0 },
    };
    let fraction = whole(number.numerator) + whole(number.denominator);
    let fraction = if number.numerator.min(number.denominator) > 1 { 0.85 * fraction } else { fraction };
    // π seldom comes alone, so its multiples are hardly dearer than itself.
    let with_pi = if number.pi == 0 { fraction } else { 1.6 + 1.9 * f64::from(number.pi.abs()) + 0.55 * fraction };
    0.6 + with_pi + if number.root { 2.8 } else { 0.0 }
}

/// Cheapest first.
pub(super) static SIMPLE_NUMBERS: LazyLock<Vec<Priced>> = LazyLock::new(|| {
    const DEAREST: f64 = 11.0;
    const WHOLE: [u8; 18] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 16, 18, 24, 32, 64, 128];
    let is_square = |n: u8| n.isqrt().pow(2) == n;
    let mut numbers = Vec::new();
    for (numerator, denominator) in WHOLE.into_iter().flat_map(|p| WHOLE.map(|q| (p, q))) {
        for (pi, root) in
            [(0, false), (1, false), (-1, false), (2, false), (-2, false), (0, true), (1, true), (-1, true)]
        {
            let number = Simple { numerator, denominator, pi, root };
            let is_new = !(root && pi == 0 && is_square(numerator) && is_square(denominator));
            if num_integer::gcd(numerator, denominator) == 1 && is_new && simple(number) <= DEAREST {
                numbers.push(Priced { number, log: number.value().ln(), cost: simple(number) });
            }
        }
    }
    numbers.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    numbers
});
