//! How well a law explains the rows: noise models, fitting, the prior and the score.

mod assess;
pub(crate) mod costs;
mod fit;
mod least_squares;
mod linear;
mod neighbours;
mod noise;
mod prior;
mod tails;

pub(crate) use assess::{ARITHMETIC, Account, Assessed, ErrorBars, Measurements, SERIES_CONSTANTS, meets_typed_digits};
pub(crate) use fit::{Lens, Scored, score};
pub(crate) use least_squares::{Residuals, cholesky, gram, minimize, solve, unscaled_covariance};
pub(crate) use linear::LinearFit;
pub(crate) use neighbours::{Neighbours, Trend, ranks};
pub use noise::{Noise, Spread};
pub(crate) use prior::Prior;
pub(crate) use tails::median;
