//! A column in °C or °F is a temperature, unless the law is much simpler with it as a difference of two.

use std::time::Instant;

use super::options::FitOptions;
use crate::data::{Column, Sample};
use crate::discover::select::Selected;
use crate::error::Result;
use crate::evidence::Spread;
use crate::result::FitResult;
use crate::run::Control;
use crate::search::{Outcome, Stop};
use crate::units::Reading;

/// In nats, for each column read as a difference: less than a hidden constant, which could undo the shift.
const DIFFERENCE_COST: f64 = 2.0;
/// The share of the effort that is enough to choose among several readings.
const TRIAL_EFFORT: f64 = 0.15;
/// Up to so many columns every combination is tried; beyond, each one alone and all together.
const MOST_COMBINED: usize = 3;
const MOST_SINGLED_OUT: usize = 6;
/// No other reading can beat a law with one constant whose relative scatter is below this.
const EXACT: f64 = 1e-6;

impl Selected {
    /// The sets of columns that may be read as differences.
    pub(super) fn other_readings(&self) -> Vec<Vec<String>> {
        let is_open = |column: &&Column| {
            column.unit.reading == Reading::Absolute && self.sources.iter().all(|source| source.name != column.name)
        };
        let open = self.sample.columns().filter(is_open);
        let mut open: Vec<_> = open.map(|column| column.name.clone()).collect();
        open.sort();
        if open.len() > MOST_COMBINED {
            return open.iter().take(MOST_SINGLED_OUT).map(|name| vec![name.clone()]).chain([open.clone()]).collect();
        }
        let subset = |bits: usize| open.iter().enumerate().filter(move |(bit, _)| bits >> bit & 1 == 1);
        (1..1 << open.len()).map(|bits| subset(bits).map(|(_, name)| name.clone()).collect()).collect()
    }

    /// The same rows with the `named` columns as differences, and what that costs in evidence.
    pub(super) fn with_differences(&self, named: &[String]) -> (Self, f64) {
        let mut other = self.clone();
        for Column { name, unit, values, .. } in
            other.sample.columns_mut().filter(|column| named.contains(&column.name))
        {
            // Adding the offset and taking it off again leaves an error that would turn a zero into 1e-14.
            let typed = |value: f64| format!("{:.11}", unit.to_typed(value)).parse().unwrap_or(f64::NAN);
            values.iter_mut().for_each(|value| *value = typed(*value) * unit.scale);
            *unit = unit.as_difference();
            other.notes.push(format!(
                "Read `{name}` as a difference of temperatures, which fits better than an absolute one."
            ));
        }
        (other, DIFFERENCE_COST * named.len() as f64)
    }
}

fn best_evidence(outcome: &Outcome) -> f64 {
    outcome.laws[0].log_evidence
}

fn is_beyond_doubt(outcome: &Outcome, sample: &Sample) -> bool {
    let (law, (least, most)) = (&outcome.laws[0], sample.target.range());
    let size = if law.noise.spread == Spread::Absolute { most - least } else { 1.0 };
    outcome.stop == Stop::Settled && law.constants.len() <= 1 && law.noise.scatter < EXACT * size
}

/// Searches the absolute reading, then the others, and returns the one with the most evidence.
pub(super) fn search_readings(
    selected: Selected,
    options: &FitOptions,
    control: &Control,
) -> Result<(Selected, Outcome)> {
    let others = if options.monomial { Vec::new() } else { selected.other_readings() };
    let started = Instant::now();
    // Each search may take `share` of the time that is left.
    let search = |selected: &Selected, cost: f64, effort: f64, share: f64| {
        let time_limit = options.time_limit.map(|limit| limit.saturating_sub(started.elapsed()).mul_f64(share));
        let options = FitOptions { effort: options.effort * effort, time_limit, ..options.clone() };
        let mut outcome = options.search(&selected.sample, control)?;
        outcome.laws.iter_mut().for_each(|law| law.log_evidence -= cost);
        Ok(outcome)
    };
    let mut absolute = search(&selected, 0.0, 1.0, if others.is_empty() { 1.0 } else { 0.5 })?;
    if others.is_empty() || is_beyond_doubt(&absolute, &selected.sample) {
        return Ok((selected, absolute));
    }
    let trial = |named: &Vec<String>| {
        let (other, cost) = selected.with_differences(named);
        let tried = others.len() > 1 && !control.is_cancelled();
        let outcome: Option<Result<Outcome>> =
            tried.then(|| search(&other, cost, TRIAL_EFFORT, 0.5 / others.len() as f64));
        outcome.and_then(Result::ok).map_or(f64::MIN, |outcome| best_evidence(&outcome))
    };
    let trials = others.iter().map(|named| (trial(named), named));
    let likeliest =
        trials.reduce(|best, other| if other.0 > best.0 { other } else { best }).map_or(&others[0], |best| best.1);
    if control.is_cancelled() {
        absolute.stop = Stop::Interrupted;
        return Ok((selected, absolute));
    }
    let (other, cost) = selected.with_differences(likeliest);
    let Ok(mut outcome) = search(&other, cost, 1.0, 1.0) else { return Ok((selected, absolute)) };
    let cut_short = [outcome.stop, absolute.stop].into_iter().find(|stop| stop.is_cut_short());
    (absolute.stop, outcome.stop) = (cut_short.unwrap_or(absolute.stop), cut_short.unwrap_or(outcome.stop));
    let share = absolute.share_searched.min(outcome.share_searched);
    (absolute.share_searched, outcome.share_searched) = (share, share);
    // Where nothing beats a constant, the reading is not worth changing.
    let is_better = best_evidence(&outcome) > best_evidence(&absolute).max(outcome.null_log_evidence);
    Ok(if is_better { (other, outcome) } else { (selected, absolute) })
}

/// The reading of the result with the most evidence, and the results that did not choose another.
pub(super) fn best_reading(selected: Selected, results: &[FitResult]) -> (Selected, Vec<FitResult>) {
    let differences = |result: &FitResult| -> Vec<String> {
        let changed = result.columns.iter().filter(|column| column.unit.reading == Reading::Difference);
        changed.map(|column| column.name.clone()).collect()
    };
    let evidence = |result: &FitResult| result.best().log_evidence;
    let best = results
        .iter()
        .max_by(|a, b| evidence(a).total_cmp(&evidence(b)).then_with(|| differences(b).cmp(&differences(a))));
    let named = best.map(differences).unwrap_or_default();
    let agreeing = results.iter().filter(|result| differences(result) == named).cloned().collect();
    (if named.is_empty() { selected } else { selected.with_differences(&named).0 }, agreeing)
}
