//! The vector loops. Each has one source, and runs on the widest instructions that the CPU has.

#[cfg(feature = "benchmark")]
pub(crate) mod benchmark;
mod chain;
mod elementary;
mod function;
mod lanes;
mod scan;

pub(crate) use chain::{Operation, chain};
pub(crate) use elementary::{add_scaled, apply, asinh_residuals, dot, log_abs, multiply_by_power, times_log_slope};
pub use function::Function;
pub(crate) use scan::{Query, ScanTable};

/// Slices whose length is a multiple of this need no scalar remainder on any CPU.
pub(crate) const WIDEST_LANES: usize = 8;

/// Runs a plain loop that is compiled for the widest vectors of this CPU. Mark the closure `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorized(work: impl FnOnce()) {
    fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => work());
}
