//! The functions that a formula may call.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;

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

impl Function {
    /// Every function.
    pub const ALL: [Self; 15] = [
        Self::Exp,
        Self::Expm1,
        Self::Log,
        Self::Log1p,
        Self::Abs,
        Self::Sign,
        Self::Sin,
        Self::Cos,
        Self::Tan,
        Self::Asin,
        Self::Acos,
        Self::Atan,
        Self::Sinh,
        Self::Cosh,
        Self::Tanh,
    ];

    /// As a formula spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exp => "exp",
            Self::Expm1 => "expm1",
            Self::Log => "log",
            Self::Log1p => "log1p",
            Self::Abs => "abs",
            Self::Sign => "sign",
            Self::Sin => "sin",
            Self::Cos => "cos",
            Self::Tan => "tan",
            Self::Asin => "asin",
            Self::Acos => "acos",
            Self::Atan => "atan",
            Self::Sinh => "sinh",
            Self::Cosh => "cosh",
            Self::Tanh => "tanh",
        }
    }

    /// The functions that a user lists. `none` names none, and roots are powers, which every law may have.
    pub fn list(names: &[String]) -> Result<Vec<Self>, Error> {
        let is_function = |name: &&str| !matches!(*name, "" | "none" | "sqrt" | "cbrt");
        names.iter().map(|name| name.trim()).filter(is_function).map(str::parse).collect()
    }
}

impl FromStr for Function {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let usual = match name {
            "ln" => "log",
            "arcsin" => "asin",
            "arccos" => "acos",
            "arctan" => "atan",
            other => other,
        };
        Self::ALL.into_iter().find(|function| function.name() == usual).ok_or_else(|| {
            Error::new(format!("unknown function `{name}`: choose from {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}
