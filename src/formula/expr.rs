//! The expression tree.

use serde::{Deserialize, Serialize};

use crate::units::Rational;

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

/// A function of one argument.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Function {
    Exp,
    Expm1,
    Log,
    Log1p,
    Abs,
    Sign,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
}
