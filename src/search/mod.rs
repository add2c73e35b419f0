//! The search: from a sample to laws ranked by evidence.

pub(crate) mod basis;
mod board;
mod denoise;
mod dictionary;
mod factor_scan;
mod forms;
mod library;
pub(crate) mod monomial;
mod monomial_laws;
mod outcome;
mod pool;
mod power_laws;
mod problem;
mod refinement;
mod regression;
mod rewrites;
mod rounding;
mod schedule;
mod seeds;
mod shortlist;
mod site;
mod sums;
mod tasks;
mod term_scan;
#[cfg(test)]
mod tests;
mod view;
mod waves;
mod worker;

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::data::Sample;
use crate::error::{Error, Result};
use crate::evidence::{Noise, Prior};
use crate::formula::{Expr, Function};
use crate::law::Shape;
use crate::run::Control;
use crate::units::Dimension;
pub(crate) use monomial_laws::search_monomials;
use problem::Problem;
use schedule::Search;

/// The leaderboard compares laws on this many rows at most; only the reported laws see all of them.
const COMPARED_ROWS: usize = 12_000;

/// What a user may ask of the search.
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
    fn allows(&self, function: Function) -> bool {
        // `exp(x) − 1` is only another spelling.
        let function = if function == Function::Expm1 { Function::Exp } else { function };
        self.functions.as_ref().is_none_or(|allowed| allowed.contains(&function))
    }

    fn allows_shape(&self, shape: Shape) -> bool {
        !matches!(shape, Shape::Call(function) if !self.allows(function))
    }
}

/// Why a search ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// More search could not have changed the answer.
    Settled,
    EffortSpent,
    TimeLimit,
    Interrupted,
    /// The plain monomial search tried all its candidates, and there were this many.
    Enumerated(usize),
}

impl Stop {
    pub(crate) fn is_cut_short(self) -> bool {
        matches!(self, Self::TimeLimit | Self::Interrupted)
    }
}

/// A fitted constant, in coherent SI.
#[derive(Debug, Clone)]
pub(crate) struct FoundConstant {
    pub name: String,
    pub value: f64,
    pub dimension: Dimension,
}

/// One law, fitted on all rows and written as a person would.
#[derive(Debug, Clone)]
pub(crate) struct Found {
    /// Over the columns' and the constants' names, in coherent SI.
    pub formula: Expr,
    pub constants: Vec<FoundConstant>,
    /// Of the constants' values, each divided by its own magnitude so that 1e-200 does not underflow.
    pub relative_covariance: Vec<Vec<f64>>,
    pub noise: Noise,
    /// Log prior plus log marginal likelihood. Comparable between searches of one target.
    pub log_evidence: f64,
    /// The code length of the structure, in nats.
    pub complexity: f64,
    /// Rows of the sample that lie too far off the law to be noise.
    pub outliers: Vec<usize>,
}

/// The best distinct laws, in order of evidence, then simpler and more accurate alternatives.
#[derive(Debug, Clone)]
pub(crate) struct Outcome {
    /// Between one and ten.
    pub laws: Vec<Found>,
    /// The log evidence of "the target is a constant plus noise".
    pub null_log_evidence: f64,
    pub stop: Stop,
}

/// Finds the laws with the most evidence.
pub(crate) fn search(sample: &Sample, settings: &Settings, control: &Control) -> Result<Outcome> {
    // Inside the pool, a round's tasks start without waking another thread first.
    rayon::scope(|_| search_here(sample, settings, control))
}

fn search_here(sample: &Sample, settings: &Settings, control: &Control) -> Result<Outcome> {
    let start = Instant::now();
    let problem = Problem::new(sample)?;
    if !settings.hidden_constants && problem.space.lattice.of_target.is_none() {
        return Err(missing_dimension(sample, settings, control));
    }
    let prior = Prior::new(problem.space.clone());
    let mut compared = problem.measurements(COMPARED_ROWS);
    let (mut board, stop) = Search::new(&prior, &compared, settings, control, start).run();
    refinement::lead_with_the_law(&mut board, &compared);
    let mut all = (problem.order.len() > COMPARED_ROWS).then(|| problem.measurements(usize::MAX));
    board.best().inspect(|best| all.as_mut().unwrap_or(&mut compared).remove_log_bias(best));
    let all = all.as_ref().unwrap_or(&compared);
    let constant = outcome::constant_law(all, &problem, &prior);
    let null_log_evidence = constant.as_ref().map_or(f64::MIN, |law| law.log_evidence);
    let mut laws = outcome::report(&board, &compared, all, &problem, &prior);
    if laws.is_empty() {
        laws.extend(constant.filter(|_| settings.hidden_constants));
    }
    if laws.is_empty() {
        return Err(Error::new(format!("no formula could be fitted to `{}`: it needs more rows", sample.target.name)));
    }
    Ok(Outcome { laws, null_log_evidence, stop })
}

/// Names what the inputs lack, by the hidden constant of the best power law.
fn missing_dimension(sample: &Sample, settings: &Settings, control: &Control) -> Error {
    let quick = Settings { hidden_constants: true, effort: f64::MIN_POSITIVE, ..settings.clone() };
    let best = search_here(sample, &quick, control).ok().and_then(|outcome| outcome.laws.into_iter().next());
    let target = &sample.target;
    let hidden = best.as_ref().and_then(|law| law.constants.first()).map_or(&target.unit.dimension, |k| &k.dimension);
    Error::new(format!(
        "no coherent law exists without a hidden constant: no product of the inputs is in {}, as `{}` is. \
         The best power law lacks a quantity in {hidden}. Add it as a column or with --const, or allow hidden constants",
        target.unit.dimension, target.name
    ))
}
