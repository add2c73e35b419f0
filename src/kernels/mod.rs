//! The vector loops. Each has one source, and runs on the widest instructions that the CPU has.

mod elementary;
mod function;
mod lanes;
mod scan;

pub(crate) use elementary::{add_scaled, apply, asinh_residuals, dot, log_abs, multiply_by_power, times_log_slope};
pub use function::Function;
pub(crate) use scan::{Query, ScanTable};

/// Slices whose length is a multiple of this need no scalar remainder on any CPU.
pub(crate) const WIDEST_LANES: usize = 8;
