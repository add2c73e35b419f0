//! What to make of the laws found: probabilities, the four filters, remarks and the next measurement.

mod belief;
pub(crate) mod filters;
mod held_out;
mod predictor;
mod references;
pub(crate) mod words;

pub use belief::Verdict;
pub(crate) use belief::belief;
pub(crate) use predictor::{Predictor, coverage_factor};
pub(crate) use references::named_references;

pub use filters::{Coherence, Filter, Filters};
pub(crate) use held_out::{Contest, four_filters};
