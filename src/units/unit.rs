//! A unit: how a typed number becomes a quantity in coherent SI.

use serde::{Deserialize, Serialize};

use super::parse::{self, Fault};
use super::{Dimension, Rational, symbols};
use crate::error::{Error, Result};

/// `SI value = typed value · scale + offset`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// As the user spelled it.
    pub text: String,
    pub dimension: Dimension,
    pub scale: f64,
    /// Not zero only for a temperature scale read as absolute.
    pub offset: f64,
    pub reading: Reading,
    /// The power of cycles that the unit counts: 1 for `Hz` and `rpm`, 0 for `1/s`.
    pub cycles: Rational,
    /// The power of radians that the unit counts: 1 for `rad/s` and `deg`.
    pub radians: Rational,
}

/// What kind of scale a unit is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    Linear,
    /// °C or °F, as a temperature.
    Absolute,
    /// °C or °F, as a difference of temperatures.
    Difference,
    /// `dB`, `pH`, `mag` and the like, each a base of its own.
    Logarithm,
    /// No unit was given, so the column has a base of its own.
    Unknown,
}

impl Unit {
    /// Reads a unit as people type it, such as `g/cm^3`, `W/m·K` or `10^-3 Pa s`.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with(text, &[])
    }

    /// As [`parse`](Self::parse), with further units that are known by their `text`.
    pub(crate) fn parse_with(text: &str, defined: &[Unit]) -> Result<Self> {
        parse::parse(text, defined).map_err(|fault| Error::new(fault.explain(text)))
    }

    /// The coherent SI unit of `dimension`.
    pub fn coherent(dimension: Dimension) -> Self {
        let (text, none) = (dimension.to_string(), Rational::default());
        Self { text, dimension, scale: 1.0, offset: 0.0, reading: Reading::Linear, cycles: none, radians: none }
    }

    /// The unit of a column that states none: the base `[name]`.
    pub fn unknown(name: &str) -> Self {
        let dimension = Dimension::base(&format!("[{name}]"));
        Self { text: String::new(), reading: Reading::Unknown, ..Self::coherent(dimension) }
    }

    /// The unit of a difference between two values in this one.
    pub fn as_difference(&self) -> Self {
        let reading = if self.reading == Reading::Absolute { Reading::Difference } else { self.reading };
        Self { offset: 0.0, reading, ..self.clone() }
    }

    pub fn to_si(&self, typed: f64) -> f64 {
        typed * self.scale + self.offset
    }

    pub fn to_typed(&self, si: f64) -> f64 {
        (si - self.offset) / self.scale
    }
}

impl Fault {
    /// Whether the text is one keystroke from a unit.
    pub(crate) fn is_slip(&self) -> bool {
        matches!(self, Self::Unknown(symbol) if symbol.len() > 2 && symbols::nearest(symbol).is_some())
    }

    /// What is wrong with the unit `text`, and what to type instead.
    pub(crate) fn explain(&self, text: &str) -> String {
        match self {
            Self::Unknown(symbol) => match symbols::nearest(symbol) {
                Some(known) => format!("unknown unit `{symbol}`: did you mean `{known}`?"),
                None => format!("unknown unit `{symbol}`"),
            },
            Self::Ambiguous(message) => message.clone(),
            Self::Malformed(cause) => format!("`{}` is not a unit: {cause}", crate::error::shortened(text)),
        }
    }
}
