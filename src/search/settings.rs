//! What a user may ask of the search.

use std::time::Duration;

use crate::formula::Function;
use crate::law::Shape;

#[derive(Debug, Clone)]
pub(crate) struct Settings {
    pub seed: u64,
    /// Multiplies the default amount of work.
    pub effort: f64,
    /// The share of that work which this search may use. It does not make the search less patient.
    pub share: f64,
    pub time_limit: Option<Duration>,
    /// `None` allows all of them.
    pub functions: Option<Vec<Function>>,
    pub hidden_constants: bool,
}

impl Settings {
    pub(super) fn allows(&self, function: Function) -> bool {
        // `exp(x) − 1` is only another spelling.
        let function = if function == Function::Expm1 { Function::Exp } else { function };
        self.functions.as_ref().is_none_or(|allowed| allowed.contains(&function))
    }

    pub(super) fn allows_shape(&self, shape: Shape) -> bool {
        !matches!(shape, Shape::Call(function) if !self.allows(function))
    }
}
