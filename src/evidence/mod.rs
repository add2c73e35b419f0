//! How well a law explains the rows: noise models, fitting, the prior and the score.

mod least_squares;
mod noise;

pub(crate) use least_squares::{Residuals, cholesky, gram, minimize, solve, unscaled_covariance};
pub use noise::{Noise, Spread};
