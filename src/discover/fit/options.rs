//! The options of `fit`, and the search that they choose.

use std::borrow::Cow;
use std::time::Duration;

use super::screening::search_screened;
use crate::data::Sample;
use crate::discover::select::Selection;
use crate::error::{Error, Result};
use crate::formula::Function;
use crate::run::Control;
use crate::search::{Outcome, Settings, search_monomials};
use crate::units::{Dimension, Rational};

/// Far more than anyone waits for, and small enough for every count of work to fit its integer.
const MOST_EFFORT: f64 = 1e6;

/// What a user may ask of [`fit`](crate::fit). The defaults suit most tables.
#[derive(Debug, Clone)]
pub struct FitOptions {
    pub selection: Selection,
    /// All cores by default. The result does not depend on it.
    pub threads: Option<usize>,
    pub seed: u64,
    /// Multiplies the default amount of search.
    pub effort: f64,
    /// Cuts the search short, which makes the result depend on the machine.
    pub time_limit: Option<Duration>,
    /// The functions that a law may call; `None` allows all.
    pub functions: Option<Vec<Function>>,
    /// Whether a constant may carry a unit, and so stand for a quantity that the table lacks.
    pub hidden_constants: bool,
    /// Searches as if every column, in SI, were a pure number.
    pub ignore_units: bool,
    /// Runs the plain monomial search instead: every power law of a grammar, with no prior and no hidden constant.
    pub monomial: bool,
    /// That grammar; `None` is −3/2 to 2 in steps of 1/2.
    pub exponents: Option<Vec<Rational>>,
}

impl Default for FitOptions {
    fn default() -> Self {
        Self {
            selection: Selection::default(),
            threads: None,
            seed: 0,
            effort: 1.0,
            time_limit: None,
            functions: None,
            hidden_constants: true,
            ignore_units: false,
            monomial: false,
            exponents: None,
        }
    }
}

impl FitOptions {
    pub(crate) fn validate(&self) -> Result<()> {
        if !(self.effort > 0.0 && self.effort <= MOST_EFFORT) {
            return Err(Error::new(format!("the effort must be above 0 and at most {MOST_EFFORT}; 1 is the default")));
        }
        if self.exponents.is_some() && !self.monomial {
            return Err(Error::new("exponents can be chosen only for the monomial search"));
        }
        Ok(())
    }

    fn settings(&self) -> Settings {
        Settings {
            seed: self.seed,
            effort: self.effort,
            share: 1.0,
            time_limit: self.time_limit,
            functions: self.functions.clone(),
            hidden_constants: self.hidden_constants,
        }
    }

    /// Runs the search that these options ask for.
    pub(crate) fn search(&self, sample: &Sample, control: &Control) -> Result<Outcome> {
        let mut sample = Cow::Borrowed(sample);
        if self.ignore_units {
            sample.to_mut().columns_mut().for_each(|column| column.unit.dimension = Dimension::none());
        }
        if self.monomial {
            return search_monomials(&sample, self.exponents.as_deref());
        }
        search_screened(&sample, &self.settings(), control)
    }
}
