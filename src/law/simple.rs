//! Numbers that a dimensionless constant may be exactly.

use std::f64::consts::PI;

use crate::formula::Expr;

/// `numerator/denominator · π^pi`, or its square root.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Simple {
    pub numerator: u8,
    pub denominator: u8,
    pub pi: i8,
    pub root: bool,
}

impl Simple {
    pub const ONE: Self = Self { numerator: 1, denominator: 1, pi: 0, root: false };

    pub fn value(self) -> f64 {
        let value = f64::from(self.numerator) / f64::from(self.denominator) * PI.powi(self.pi.into());
        if self.root { value.sqrt() } else { value }
    }

    pub fn expr(self) -> Expr {
        let fraction = Expr::ratio(self.numerator.into(), self.denominator.into());
        let pi = (self.pi != 0).then(|| Expr::Pi.pow(Expr::integer(self.pi.into())));
        let number = Expr::product([fraction].into_iter().chain(pi));
        if self.root { number.pow(Expr::ratio(1, 2)) } else { number }
    }
}
