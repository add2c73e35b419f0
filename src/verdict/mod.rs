//! What to make of the laws found: probabilities, the four filters, remarks and the next measurement.

mod belief;
pub(crate) mod filters;
mod held_out;
mod next;
mod predictor;
mod recognize;
mod references;
mod relations;
mod remarks;
pub(crate) mod words;

pub use belief::Verdict;
pub(crate) use belief::belief;
pub(crate) use next::next_measurement;
pub use next::{NextMeasurement, Setting};
pub(crate) use predictor::{Predictor, coverage_factor};
pub use recognize::Recognition;
pub(crate) use recognize::recognize;
pub(crate) use references::named_references;
pub use remarks::{ChiSquare, Remark, RemarkKind};
pub(crate) use remarks::{chi_square, outliers, remarks};

pub use filters::{Coherence, Filter, Filters};
pub(crate) use held_out::{Contest, four_filters};
