//! The ways to propose laws. `regression` and `rounding` serve them all.

pub(super) mod factor_scan;
pub(super) mod outlines;
pub(super) mod power_laws;
mod regression;
pub(super) mod rewrites;
mod rounding;
pub(super) mod sums;
pub(super) mod term_scan;
pub(super) mod waves;
