//! The dimension of an expression, and what its parts must satisfy for it to have one.

use super::{Expr, Function};
use crate::error::{Error, Result};
use crate::units::{Dimension, Rational};

/// Bounds the numerators and denominators of exponents, so that no product of two overflows.
const LARGEST_EXPONENT: u64 = 1 << 24;

/// A part of an expression that must have a certain dimension.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Requirement {
    pub part: Expr,
    pub found: Dimension,
    pub needed: Dimension,
    pub role: Role,
}

/// Why a part must have that dimension.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Role {
    AddedTo(Expr),
    Argument(Function),
    Exponent,
    /// The base of a power whose exponent is no plain number.
    Base,
    /// A whole formula for the column of this name.
    EqualTo(String),
}

impl Requirement {
    /// What is wrong when the two dimensions differ.
    pub fn complaint(&self) -> String {
        let is = |dimension: &Dimension| match dimension.is_dimensionless() {
            true => "is a pure number".to_owned(),
            false => format!("is in {dimension}"),
        };
        let but = match &self.role {
            Role::AddedTo(term) => format!("it is added to `{term}`, which {}", is(&self.needed)),
            Role::Argument(function) => format!("{} takes a pure number", function.name()),
            Role::Exponent => "an exponent must be a pure number".to_owned(),
            Role::Base => "only a pure number can be raised to a variable power".to_owned(),
            Role::EqualTo(name) => format!("`{name}` {}", is(&self.needed)),
        };
        format!("`{}` {}, but {but}", self.part, is(&self.found))
    }
}

impl Expr {
    /// Fails, naming the part, if the expression is incoherent or `of_name` does not know a name.
    pub(crate) fn dimension(&self, of_name: impl Fn(&str) -> Option<Dimension>) -> Result<Dimension> {
        let mut requirements = Vec::new();
        let dimension = self.dimension_given(&of_name, &mut requirements)?;
        match requirements.iter().find(|requirement| requirement.found != requirement.needed) {
            Some(broken) => Err(Error::new(broken.complaint())),
            None => Ok(dimension),
        }
    }

    /// The dimension if the `requirements` hold, which are listed from the inside out.
    pub(crate) fn dimension_given(
        &self,
        of_name: &impl Fn(&str) -> Option<Dimension>,
        requirements: &mut Vec<Requirement>,
    ) -> Result<Dimension> {
        let mut require = |part: &Self, needed: &Dimension, role| {
            let found = part.dimension_given(of_name, requirements)?;
            requirements.push(Requirement { part: part.clone(), found, needed: needed.clone(), role });
            Ok(Dimension::none())
        };
        let none = Dimension::none();
        match self {
            Self::Number(_) | Self::Exact(_) | Self::Pi => Ok(none),
            Self::Name(name) => {
                bounded(of_name(name).ok_or_else(|| Error::new(format!("no column or constant is called `{name}`")))?)
            }
            Self::Sum(terms) => {
                let Some((first, others)) = terms.split_first() else { return Ok(none) };
                let needed = first.dimension_given(of_name, requirements)?;
                for term in others {
                    let found = term.dimension_given(of_name, requirements)?;
                    let role = Role::AddedTo(first.clone());
                    requirements.push(Requirement { part: term.clone(), found, needed: needed.clone(), role });
                }
                Ok(needed)
            }
            Self::Product(factors) => factors
                .iter()
                .try_fold(none, |total, factor| bounded(&total * &factor.dimension_given(of_name, requirements)?)),
            Self::Power(base, exponent) => match exponent.as_exponent() {
                Some(power) => bounded(base.dimension_given(of_name, requirements)?.pow(power)),
                None => require(exponent, &none, Role::Exponent).and(require(base, &none, Role::Base)),
            },
            Self::Call(Function::Abs, argument) => argument.dimension_given(of_name, requirements),
            Self::Call(Function::Sign, argument) => argument.dimension_given(of_name, requirements).map(|_| none),
            Self::Call(function, argument) => require(argument, &none, Role::Argument(*function)),
        }
    }

    /// A plain number as a fraction: a typed `0.687` is 687/1000.
    pub(crate) fn as_exponent(&self) -> Option<Rational> {
        const DECIMALS: i64 = 1_000_000;
        let power = match self {
            Self::Exact(power) => *power,
            _ => {
                let value = self.evaluate(1, |_| None).ok()?[0];
                let scaled = (value * DECIMALS as f64).round();
                (scaled / DECIMALS as f64 == value && value.abs() < 1e6)
                    .then(|| Rational::new(scaled as i64, DECIMALS))?
            }
        };
        is_small(power).then_some(power)
    }
}

fn is_small(exponent: Rational) -> bool {
    exponent.numer().unsigned_abs().max(exponent.denom().unsigned_abs()) <= LARGEST_EXPONENT
}

/// Refuses a dimension that further arithmetic could overflow.
pub(super) fn bounded(dimension: Dimension) -> Result<Dimension> {
    if dimension.exponents().all(|(_, exponent)| is_small(exponent)) {
        Ok(dimension)
    } else {
        Err(Error::new("the formula's exponents are too large, or have too many digits, to keep track of its units"))
    }
}
