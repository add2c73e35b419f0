//! `fit`: from a table to a result.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::time::Duration;

use super::readings::{best_reading, search_readings};
use super::screening::search_screened;
use super::select::{Selected, Selection, select};
use crate::data::{Sample, Table};
use crate::error::{Error, Result};
use crate::formula::Function;
use crate::result::{ColumnSummary, FORMAT, FitResult, Law, data_hash, finite, pool};
use crate::run::{Control, with_threads};
use crate::search::{Outcome, Settings, search_monomials};
use crate::units::{Dimension, Rational};
use crate::verdict::{Contest, Verdict, belief, chi_square, four_filters, next_measurement, remarks};

/// Far more than anyone waits for, and small enough for every count of work to fit its integer.
const MOST_EFFORT: f64 = 1e6;

/// What a user may ask of [`fit`]. The defaults suit most tables.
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
    pub(super) fn validate(&self) -> Result<()> {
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
}

/// Finds the law behind a table. Another thread may watch or stop the search through `control`.
pub fn fit(table: &Table, options: &FitOptions, control: &Control) -> Result<FitResult> {
    options.validate()?;
    with_threads(options.threads, || {
        let (selected, outcome) = search_readings(select(table, &options.selection)?, options, control)?;
        conclude(table, &selected, &outcome, options, vec![options.seed])
    })?
}

/// One result from several [`fit`]s of `table` that differ from `options` only in their seeds and effort.
/// Their order does not matter.
pub fn merge(table: &Table, options: &FitOptions, results: &[FitResult]) -> Result<FitResult> {
    let seeds: BTreeSet<u64> = results.iter().flat_map(|result| result.seeds.iter().copied()).collect();
    with_threads(options.threads, || {
        let (selected, results) = best_reading(select(table, &options.selection)?, results);
        conclude(table, &selected, &pool(&results, &selected.sample)?, options, seeds.into_iter().collect())
    })?
}

pub(super) fn search_sample(sample: &Sample, options: &FitOptions, control: &Control) -> Result<Outcome> {
    let mut sample = Cow::Borrowed(sample);
    if options.ignore_units {
        let Sample { inputs, target } = sample.to_mut();
        inputs.iter_mut().chain([target]).for_each(|column| column.unit.dimension = Dimension::none());
    }
    if options.monomial {
        return search_monomials(&sample, options.exponents.as_deref());
    }
    search_screened(&sample, &options.settings(), control)
}

/// Judges the laws that searches with these seeds found, and says what else the rows show.
pub(super) fn conclude(
    table: &Table,
    selected: &Selected,
    outcome: &Outcome,
    options: &FitOptions,
    seeds: Vec<u64>,
) -> Result<FitResult> {
    let sample = &selected.sample;
    let belief = belief(sample, outcome)?;
    let contest = if options.monomial { Contest::Error } else { Contest::Evidence };
    let filters = four_filters(&outcome.laws, sample, contest, 0)?;
    let judged = outcome.laws.iter().zip(&belief.probabilities).zip(filters);
    let laws = judged.map(|((law, &probability), filters)| Law::new(law, probability, filters, sample));
    let mut laws = laws.collect::<Result<Vec<_>>>()?;
    let mut remarks = remarks(table, sample, &selected.lines, &outcome.laws[0], belief.verdict)?;
    let chi_square = chi_square(sample, &outcome.laws[0])?;
    if belief.verdict != Verdict::None {
        laws[0].recognize_constants();
        remarks.splice(..0, chi_square.map(|chi_square| chi_square.remark()));
    }
    let next_measurement = match belief.verdict {
        Verdict::Ambiguous => next_measurement(sample, &outcome.laws, &belief.probabilities)?,
        _ => None,
    };
    Ok(FitResult {
        format: FORMAT,
        target: sample.target.name.clone(),
        verdict: belief.verdict,
        rows_used: sample.target.values.len(),
        laws,
        remarks,
        chi_square,
        next_measurement,
        notes: selected.notes.clone(),
        columns: sample.inputs.iter().chain([&sample.target]).map(ColumnSummary::of).collect(),
        derived: options.selection.derived.clone(),
        known_constants: options.selection.constants.clone(),
        sources: selected.sources.clone(),
        data_hash: data_hash(sample),
        null_log_evidence: finite(outcome.null_log_evidence),
        seeds,
        stop: outcome.stop,
    })
}
