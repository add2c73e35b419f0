//! A unit: how a typed number becomes a quantity in coherent SI.

use serde::{Deserialize, Serialize};

use super::Dimension;

/// `SI value = typed value · scale + offset`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// As the user spelled it.
    pub text: String,
    pub dimension: Dimension,
    pub scale: f64,
    /// Not zero only for a temperature scale read as absolute.
    pub offset: f64,
}

impl Unit {
    pub fn to_si(&self, typed: f64) -> f64 {
        typed * self.scale + self.offset
    }

    pub fn to_typed(&self, si: f64) -> f64 {
        (si - self.offset) / self.scale
    }
}
