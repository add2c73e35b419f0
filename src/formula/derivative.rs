//! Symbolic derivatives.

use super::{Expr, Function};

impl Expr {
    /// The derivative with respect to the column or constant called `name`.
    pub(crate) fn derivative(&self, name: &str) -> Self {
        match self {
            Self::Name(own) if own == name => Self::integer(1),
            Self::Number(_) | Self::Exact(_) | Self::Pi | Self::Name(_) => Self::integer(0),
            Self::Sum(terms) => Self::sum(terms.iter().map(|term| term.derivative(name))),
            Self::Product(factors) => Self::sum(factors.iter().enumerate().filter_map(|(k, factor)| {
                let slope = Some(factor.derivative(name)).filter(|slope| !slope.is_zero())?;
                Some(Self::product(factors[..k].iter().cloned().chain([slope]).chain(factors[k + 1..].iter().cloned())))
            })),
            Self::Power(base, exponent) => {
                let (base, exponent) = (&**base, &**exponent);
                let lowered = base.clone().pow(Self::sum([exponent.clone(), Self::integer(-1)]));
                // The smallest number changes no other, and keeps 0^b · log 0 at its limit of zero.
                let positive = Self::sum([base.clone(), Self::Number(f64::MIN_POSITIVE)]);
                Self::sum([
                    Self::product([exponent.clone(), lowered, base.derivative(name)]),
                    Self::product([self.clone(), Self::call(Function::Log, positive), exponent.derivative(name)]),
                ])
            }
            Self::Call(function, argument) => Self::product([slope(*function, argument), argument.derivative(name)]),
        }
    }
}

fn slope(function: Function, x: &Expr) -> Expr {
    let of = |function| Expr::call(function, x.clone());
    let one_plus = |term| Expr::sum([Expr::integer(1), term]);
    let square = x.clone().pow(Expr::integer(2));
    match function {
        Function::Exp | Function::Expm1 => of(Function::Exp),
        Function::Log => x.clone().reciprocal(),
        Function::Log1p => one_plus(x.clone()).reciprocal(),
        Function::Abs => of(Function::Sign),
        Function::Sign => Expr::integer(0),
        Function::Sin => of(Function::Cos),
        Function::Cos => of(Function::Sin).negated(),
        Function::Tan => of(Function::Cos).pow(Expr::integer(-2)),
        Function::Asin => one_plus(square.negated()).pow(Expr::ratio(-1, 2)),
        Function::Acos => slope(Function::Asin, x).negated(),
        Function::Atan => one_plus(square).reciprocal(),
        Function::Sinh => of(Function::Cosh),
        Function::Cosh => of(Function::Sinh),
        Function::Tanh => of(Function::Cosh).pow(Expr::integer(-2)),
    }
}
