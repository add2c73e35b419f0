//! A dimension: exact rational exponents over the SI bases and any bases of a table's own.

use std::collections::BTreeMap;
use std::ops::{Div, Mul};

use serde::{Deserialize, Serialize};

/// An exact exponent or number.
pub type Rational = num_rational::Ratio<i64>;

pub(crate) fn to_float(number: Rational) -> f64 {
    *number.numer() as f64 / *number.denom() as f64
}

/// Non-zero exponents by base: `kg m s A K mol cd`, or a name of the table's own.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Dimension(BTreeMap<String, Rational>);

impl Dimension {
    /// The dimension of a pure number.
    pub fn none() -> Self {
        Self::default()
    }

    /// One base to the first power.
    pub fn base(name: &str) -> Self {
        Self(BTreeMap::from([(name.to_owned(), Rational::from_integer(1))]))
    }

    pub fn is_dimensionless(&self) -> bool {
        self.0.is_empty()
    }

    /// The bases with a non-zero exponent.
    pub fn exponents(&self) -> impl Iterator<Item = (&str, Rational)> {
        self.0.iter().map(|(base, &exponent)| (base.as_str(), exponent))
    }

    pub fn exponent(&self, base: &str) -> Rational {
        self.0.get(base).copied().unwrap_or_default()
    }

    pub fn pow(&self, power: Rational) -> Self {
        self.exponents().map(|(base, exponent)| (base, exponent * power)).collect()
    }
}

impl<'a> FromIterator<(&'a str, Rational)> for Dimension {
    /// Adds up the exponents of a repeated base.
    fn from_iter<I: IntoIterator<Item = (&'a str, Rational)>>(powers: I) -> Self {
        let mut exponents = BTreeMap::<String, Rational>::new();
        for (base, exponent) in powers {
            *exponents.entry(base.to_owned()).or_default() += exponent;
        }
        exponents.retain(|_, exponent| *exponent.numer() != 0);
        Self(exponents)
    }
}

impl Mul for &Dimension {
    type Output = Dimension;

    fn mul(self, other: Self) -> Dimension {
        self.exponents().chain(other.exponents()).collect()
    }
}

impl Div for &Dimension {
    type Output = Dimension;

    fn div(self, other: Self) -> Dimension {
        self.exponents().chain(other.exponents().map(|(base, exponent)| (base, -exponent))).collect()
    }
}
