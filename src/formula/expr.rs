//! The expression tree, and constructors that keep it tidy.

use num_traits::{CheckedAdd, CheckedMul, One, Zero};
use serde::{Deserialize, Serialize};

use super::Function;
use crate::units::{Rational, Unit};

/// `a − b` is `Sum[a, Product[−1, b]]`, and `a / b` is `Product[a, Power(b, −1)]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expr {
    /// A decimal literal.
    Number(f64),
    Exact(Rational),
    Pi,
    /// A column or a fitted constant.
    Name(String),
    Sum(Vec<Expr>),
    Product(Vec<Expr>),
    /// An exact exponent with an odd denominator is a real root: (−8)^(1/3) = −2.
    Power(Box<Expr>, Box<Expr>),
    Call(Function, Box<Expr>),
}

/// Exact numbers are folded only below this size, so that negating or inverting one never overflows.
pub(super) const LARGEST_EXACT: u64 = 1 << 53;

fn is_modest(number: &Rational) -> bool {
    number.numer().unsigned_abs() <= LARGEST_EXACT && number.denom().unsigned_abs() <= LARGEST_EXACT
}

impl Expr {
    pub(crate) fn integer(value: i64) -> Self {
        Self::Exact(Rational::from_integer(value))
    }

    pub(crate) fn ratio(numerator: i64, denominator: i64) -> Self {
        Self::Exact(Rational::new(numerator, denominator))
    }

    pub(crate) fn name(name: impl Into<String>) -> Self {
        Self::Name(name.into())
    }

    pub(crate) fn call(function: Function, argument: Self) -> Self {
        Self::Call(function, Box::new(argument))
    }

    /// Flattens nested sums, drops zeros and adds up neighbouring exact numbers.
    pub(crate) fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for term in terms {
            match (kept.last_mut(), term) {
                (_, Self::Sum(inner)) => kept.extend(inner),
                (Some(Self::Exact(last)), Self::Exact(next)) => match last.checked_add(&next).filter(is_modest) {
                    Some(total) => *last = total,
                    None => kept.push(Self::Exact(next)),
                },
                (_, term) => kept.push(term),
            }
        }
        kept.retain(|term| !term.is_zero());
        match kept.len() {
            0 => Self::integer(0),
            1 => kept.remove(0),
            _ => Self::Sum(kept),
        }
    }

    /// Flattens nested products and gathers the exact numbers in front.
    pub(crate) fn product(factors: impl IntoIterator<Item = Self>) -> Self {
        let mut coefficient = Rational::one();
        let mut kept = Vec::new();
        let flat = factors.into_iter().flat_map(|factor| match factor {
            Self::Product(inner) => inner,
            other => vec![other],
        });
        for factor in flat {
            match factor.exact().and_then(|number| coefficient.checked_mul(&number)).filter(is_modest) {
                Some(folded) => coefficient = folded,
                None => kept.push(factor),
            }
        }
        if coefficient.is_zero() || kept.is_empty() {
            return Self::Exact(coefficient);
        }
        if !coefficient.is_one() {
            kept.insert(0, Self::Exact(coefficient));
        }
        if kept.len() == 1 { kept.remove(0) } else { Self::Product(kept) }
    }

    pub(crate) fn pow(self, exponent: Self) -> Self {
        match (self.exact(), exponent.exact()) {
            (_, Some(power)) if power.is_zero() => Self::integer(1),
            (_, Some(power)) if power.is_one() => self,
            (Some(base), Some(power)) if !base.is_zero() && power == -Rational::one() => Self::Exact(base.recip()),
            _ => Self::Power(Box::new(self), Box::new(exponent)),
        }
    }

    pub(crate) fn reciprocal(self) -> Self {
        self.pow(Self::integer(-1))
    }

    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Number(value) => Self::Number(-value),
            other => Self::product([Self::integer(-1), other]),
        }
    }

    /// `Π nameⱼ^exponentⱼ`.
    pub(crate) fn monomial<'a>(names: impl IntoIterator<Item = &'a str>, exponents: &[Rational]) -> Self {
        Self::product(names.into_iter().zip(exponents).map(|(name, &power)| Self::name(name).pow(Self::Exact(power))))
    }

    /// This number of `unit`, in coherent SI.
    pub(crate) fn in_si(self, &Unit { scale, offset, .. }: &Unit) -> Self {
        let scaled = if scale == 1.0 { self } else { Self::product([self, Self::Number(scale)]) };
        if offset == 0.0 { scaled } else { Self::sum([scaled, Self::Number(offset)]) }
    }

    /// This value in coherent SI, as a number of `unit`.
    pub(crate) fn in_unit(self, &Unit { scale, offset, .. }: &Unit) -> Self {
        let shifted = if offset == 0.0 { self } else { Self::sum([self, Self::Number(-offset)]) };
        if scale == 1.0 { shifted } else { Self::product([shifted, Self::Number(scale).reciprocal()]) }
    }

    pub(crate) fn exact(&self) -> Option<Rational> {
        if let Self::Exact(number) = self { Some(*number) } else { None }
    }

    /// Whether this is a product that starts with a negative exact number.
    pub(super) fn has_minus(&self) -> bool {
        matches!(self, Self::Product(factors) if factors.first().and_then(Self::exact).is_some_and(|number| *number.numer() < 0))
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.exact().is_some_and(|number| number.is_zero())
    }

    /// Calls `visit` on this node and all below it, parents first and from left to right.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Sum(parts) | Self::Product(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Self::Power(base, exponent) => [base, exponent].iter().for_each(|part| part.walk(visit)),
            Self::Call(_, argument) => argument.walk(visit),
            _ => {}
        }
    }

    /// Whether a tree that was read from a file is safe to compute with.
    pub(crate) fn is_well_formed(&self) -> bool {
        let mut is_sound = true;
        self.walk(&mut |node| is_sound &= node.exact().is_none_or(|number| is_modest(&number) && *number.denom() > 0));
        is_sound
    }

    /// The columns and constants, each once, in order of appearance.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.walk(&mut |node| match node {
            Self::Name(name) if !names.contains(&name.as_str()) => names.push(name.as_str()),
            _ => {}
        });
        names
    }

    /// Passes every node through `change`, children first.
    pub(crate) fn rewrite(&self, change: &impl Fn(Self) -> Self) -> Self {
        let all = |parts: &[Self]| parts.iter().map(|part| part.rewrite(change)).collect::<Vec<_>>();
        change(match self {
            Self::Sum(terms) => Self::sum(all(terms)),
            Self::Product(factors) => Self::product(all(factors)),
            Self::Power(base, exponent) => base.rewrite(change).pow(exponent.rewrite(change)),
            Self::Call(function, argument) => Self::call(*function, argument.rewrite(change)),
            leaf => leaf.clone(),
        })
    }

    /// Replaces the names for which `value` has an expression.
    pub(crate) fn substitute(&self, value: impl Fn(&str) -> Option<Self>) -> Self {
        self.rewrite(&|node| match &node {
            Self::Name(name) => value(name).unwrap_or(node),
            _ => node,
        })
    }

    /// Spells out odd roots for languages whose power operator has no real value on a negative base:
    /// thirds become powers of a cube root, and the others take `sign` and `abs`.
    pub(crate) fn with_real_roots(&self, may_be_negative: impl Fn(&Self) -> bool) -> Self {
        self.rewrite(&|node| {
            let Self::Power(base, exponent) = &node else { return node };
            let Some(power) = exponent.exact() else { return node };
            if power.is_integer() || power.denom() % 2 == 0 || !may_be_negative(base) {
                return node;
            }
            let base = (**base).clone();
            if *power.denom() == 3 {
                return base.pow(Self::ratio(1, 3)).pow(Self::integer(*power.numer()));
            }
            let magnitude = Self::call(Function::Abs, base.clone()).pow(Self::Exact(power));
            if power.numer() % 2 == 0 {
                magnitude
            } else {
                Self::product([Self::call(Function::Sign, base), magnitude])
            }
        })
    }
}
