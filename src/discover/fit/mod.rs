//! `fit`: from a table to a result.

mod options;
mod readings;
mod screening;

use std::collections::BTreeSet;

use super::select::{Selected, select};
use crate::data::Table;
use crate::error::Result;
use crate::result::{ColumnSummary, FORMAT, FitResult, Law, data_hash, finite, pool};
use crate::run::{Control, with_threads};
use crate::search::Outcome;
use crate::verdict::{Contest, Verdict, belief, chi_square, four_filters, next_measurement, remarks};
pub use options::FitOptions;
use readings::{best_reading, search_readings};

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
        columns: sample.columns().map(ColumnSummary::of).collect(),
        derived: options.selection.derived.clone(),
        known_constants: options.selection.constants.clone(),
        sources: selected.sources.clone(),
        data_hash: data_hash(sample),
        null_log_evidence: finite(outcome.null_log_evidence),
        seeds,
        stop: outcome.stop,
        share_searched: outcome.stop.is_cut_short().then_some(outcome.share_searched),
    })
}
