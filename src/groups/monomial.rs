//! A product of powers of the columns.

use std::ops::{Add, Index, IndexMut, Neg, Sub};

use crate::units::Rational;

/// An exact exponent in sixtieths, which hold every denominator up to six.
pub(crate) type Exponent = i16;
pub(crate) const ONE: Exponent = 60;
pub(crate) const HALF: Exponent = 30;

/// The inputs and the target: their exponents fill one cache line.
pub(crate) const MOST_VARIABLES: usize = 32;

pub(crate) fn to_float(exponent: Exponent) -> f64 {
    f64::from(exponent) / f64::from(ONE)
}

pub(crate) fn ratio(exponent: Exponent) -> Rational {
    Rational::new(exponent.into(), ONE.into())
}

/// The product, if it is an exponent too.
pub(crate) fn times(a: Exponent, b: Exponent) -> Option<Exponent> {
    let product = i32::from(a) * i32::from(b);
    Exponent::try_from(product / i32::from(ONE)).ok().filter(|_| product % i32::from(ONE) == 0)
}

/// Whether the denominator is odd, so that a negative base has a real power.
pub(crate) fn is_real_root(exponent: Exponent) -> bool {
    exponent % 4 == 0
}

/// Whether the power of a negative base is negative.
pub(crate) fn is_odd(exponent: Exponent) -> bool {
    is_real_root(exponent) && exponent % 8 != 0
}

/// One exponent for each variable.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Monomial([Exponent; MOST_VARIABLES]);

impl Monomial {
    pub const EMPTY: Self = Self([0; MOST_VARIABLES]);

    pub fn of(variable: usize, exponent: Exponent) -> Self {
        let mut monomial = Self::EMPTY;
        monomial[variable] = exponent;
        monomial
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    pub fn exponents(&self) -> &[Exponent; MOST_VARIABLES] {
        &self.0
    }

    /// One bit for each variable with a non-zero exponent.
    fn used(&self) -> u32 {
        // Multiplying gathers the low bits of eight bytes in the top one.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let flags = self.0.map(|exponent| u8::from(exponent != 0));
        let bytes = flags.as_chunks::<8>().0.iter().map(|&eight| u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56);
        bytes.rev().fold(0, |used, byte| used << 8 | byte as u32)
    }

    /// The variables with a non-zero exponent.
    pub fn powers(&self) -> impl Iterator<Item = (usize, Exponent)> + use<> {
        let exponents = self.0;
        let mut used = self.used();
        std::iter::from_fn(move || {
            let variable = used.trailing_zeros() as usize;
            used &= used.wrapping_sub(1);
            exponents.get(variable).map(|&exponent| (variable, exponent))
        })
    }

    pub fn zip(&self, other: &Self, combine: impl Fn(Exponent, Exponent) -> Exponent) -> Self {
        Self(std::array::from_fn(|k| combine(self.0[k], other.0[k])))
    }

    /// `None` if an exponent would not be a whole number of sixtieths.
    pub fn pow(&self, power: Exponent) -> Option<Self> {
        if power % ONE == 0 {
            return Some(Self(self.0.map(|exponent| exponent.saturating_mul(power / ONE))));
        }
        let mut raised = Self::EMPTY;
        for (variable, exponent) in self.powers() {
            raised[variable] = times(exponent, power)?;
        }
        Some(raised)
    }

    /// `(base, power)` with `base^power` this monomial, and the base's exponents coprime integers,
    /// the first of them positive.
    pub fn primitive(&self) -> (Self, Exponent) {
        let Some((_, first)) = self.powers().next() else { return (*self, ONE) };
        let common = |common: Exponent, (_, exponent): (usize, Exponent)| match exponent.abs() {
            same if same == common => common,
            other => num_integer::gcd(common, other),
        };
        let power = self.powers().fold(first.abs(), common) * first.signum();
        let mut base = *self;
        if power != ONE {
            self.powers().for_each(|(variable, exponent)| base[variable] = (exponent / power).saturating_mul(ONE));
        }
        (base, power)
    }
}

impl Index<usize> for Monomial {
    type Output = Exponent;

    fn index(&self, variable: usize) -> &Exponent {
        &self.0[variable]
    }
}

impl IndexMut<usize> for Monomial {
    fn index_mut(&mut self, variable: usize) -> &mut Exponent {
        &mut self.0[variable]
    }
}

/// Exponents add when monomials multiply.
impl Add for Monomial {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(&other, Exponent::saturating_add)
    }
}

impl Sub for Monomial {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(&other, Exponent::saturating_sub)
    }
}

impl Neg for Monomial {
    type Output = Self;

    fn neg(self) -> Self {
        Self::EMPTY - self
    }
}
