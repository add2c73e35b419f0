//! How well a law explains the rows: noise models, fitting, the prior and the score.

mod assess;
mod basis;
mod columns;
pub(crate) mod costs;
mod fit;
mod least_squares;
mod linear;
mod measurements;
mod neighbours;
mod noise;
mod polish;
mod prior;
mod tails;

pub(crate) use assess::{Assessed, SERIES_CONSTANTS, meets_typed_digits};
pub(crate) use basis::Basis;
pub(crate) use columns::{median, product, standardized};
pub(crate) use fit::{Lens, Scored, score};
pub(crate) use least_squares::{Residuals, cholesky, gram, minimize, solve, unscaled_covariance};
pub(crate) use linear::LinearFit;
pub(crate) use measurements::{ARITHMETIC, Account, ErrorBars, Measurements};
pub(crate) use neighbours::{Neighbours, Trend, ranks};
pub use noise::{Noise, Spread};
pub(crate) use prior::Prior;
