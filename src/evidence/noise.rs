//! Noise models. Each is a transform `z` under which the scatter is the same on every row.

use serde::{Deserialize, Serialize};

/// How the scatter grows with the value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "kind")]
pub enum Spread {
    /// `z = y`.
    Absolute,
    /// `z = log |y|`.
    Relative,
    /// `z = asinh(y / knee)`: absolute below the knee, which is in SI, and relative above it.
    Mixed { knee: f64 },
}

impl Spread {
    /// `z(observed) − z(predicted)`.
    pub fn residual(self, observed: f64, predicted: f64) -> f64 {
        match self {
            Self::Absolute => observed - predicted,
            Self::Relative => (observed / predicted).ln() * predicted.signum(),
            Self::Mixed { knee } => (observed / knee).asinh() - (predicted / knee).asinh(),
        }
    }

    /// `dy/dz` at `value`.
    pub fn width(self, value: f64) -> f64 {
        match self {
            Self::Absolute => 1.0,
            Self::Relative => value.abs(),
            Self::Mixed { knee } => value.hypot(knee),
        }
    }

    /// The value whose residual against `predicted` is `residual`.
    pub fn shift(self, predicted: f64, residual: f64) -> f64 {
        match self {
            Self::Absolute => predicted + residual,
            Self::Relative => predicted * (residual * predicted.signum()).exp(),
            Self::Mixed { knee } => knee * ((predicted / knee).asinh() + residual).sinh(),
        }
    }
}

/// The scatter that a law leaves.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Noise {
    pub spread: Spread,
    /// The standard deviation of [`Spread::residual`], outliers aside.
    pub scatter: f64,
    /// Rows less constants: intervals use Student's t with this many degrees of freedom.
    pub degrees_of_freedom: f64,
}

impl Noise {
    /// How many standard deviations off one of `rows` Gaussian rows lies in about one table in a thousand.
    pub(crate) fn outlier_distance(rows: usize) -> f64 {
        (2.0 * (rows as f64).ln() + 10.0).sqrt()
    }
}
