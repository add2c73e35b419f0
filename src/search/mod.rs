//! The search: from a sample to laws ranked by evidence.

// Each module uses only those above it.
mod settings;

mod found;

pub(crate) mod monomial;

mod problem;

mod shortlist;

mod library;

mod round;

mod stages;

mod schedule;

mod refinement;

mod listing;

#[cfg(test)]
mod tests;

use std::time::Instant;

use crate::data::Sample;
use crate::error::{Error, Result};
use crate::evidence::Prior;
use crate::run::Control;
pub use found::Stop;
pub(crate) use found::{Found, FoundConstant, MOST_LAWS, Outcome};
pub(crate) use monomial::laws::search_monomials;
use problem::Problem;
use schedule::Search;
pub(crate) use settings::Settings;

/// The leaderboard compares laws on this many rows at most; only the reported laws see all of them.
const COMPARED_ROWS: usize = 12_000;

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
    let (mut board, stop, share_searched) = Search::new(&prior, &compared, settings, control, start).run();
    refinement::lead_with_the_law(&mut board, &compared);
    let mut all = (problem.order.len() > COMPARED_ROWS).then(|| problem.measurements(usize::MAX));
    board.best().inspect(|best| all.as_mut().unwrap_or(&mut compared).remove_log_bias(best));
    let all = all.as_ref().unwrap_or(&compared);
    let constant = listing::constant_law(all, &problem, &prior);
    let null_log_evidence = constant.as_ref().map_or(f64::MIN, |law| law.log_evidence);
    let mut laws = listing::report(&board, &compared, all, &problem, &prior);
    if laws.is_empty() {
        laws.extend(constant.filter(|_| settings.hidden_constants));
    }
    if laws.is_empty() {
        return Err(Error::new(format!("no formula could be fitted to `{}`: it needs more rows", sample.target.name)));
    }
    Ok(Outcome { laws, null_log_evidence, stop, share_searched })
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
