//! From the leaderboard to the laws that are reported: distinct, polished on every row, and written out.

use rayon::prelude::*;

use super::problem::Problem;
use super::schedule::board::Board;
use super::{Found, FoundConstant, MOST_LAWS};
use crate::evidence::{Assessed, Measurements, Noise, Prior, Spread, costs, median};
use crate::law::{Space, Tape, Term, write};

/// Of the listed laws, the places that go by evidence alone.
const LEADERS: usize = 5;
/// Laws that nothing shorter fits as well get a place before further rivals, up to so many.
const UNBEATEN: usize = 4;
/// From so many rows on, fewer laws are polished, and one at a time, to bound the time and the memory.
const HUGE_ROWS: usize = 300_000;
const LAWS_IF_HUGE: usize = 4;
/// A constant is shown as a simple number only at these odds, in nats. A wrong one inside the law
/// would change its shape; in front, only its size.
const SNAP_INSIDE: f64 = 2.6;
const SNAP_IN_FRONT: f64 = 1.3;

/// A law's constants, counting those that snapped to a number too rare to be shown as such without more proof.
fn numbers(law: &Assessed) -> usize {
    const COMMON: f64 = 3.0;
    let exact = law.law.terms().into_iter().filter_map(|term| term.exact);
    law.constants + exact.filter(|&number| costs::simple(number) > COMMON).count()
}

/// The best distinct laws, the best power law, the best with fewer constants, then those that nothing
/// shorter fits as well, and further rivals.
fn choose<'a>(board: &'a Board, measurements: &Measurements, space: &Space) -> Vec<&'a Assessed> {
    let Some(best) = board.best() else { return Vec::new() };
    let account =
        measurements.account(&best.law, &Tape::evaluate(&best.law, &measurements.rows), best.constants, false);
    let mut predictions: Vec<[Vec<f64>; 2]> = Vec::new();
    let mut is_seen = vec![false; board.laws.len()];
    let mut is_distinct = |&(place, law): &(usize, &Assessed)| {
        if std::mem::replace(&mut is_seen[place], true) {
            return false;
        }
        let own = measurements.converged(&law.law, &account, space);
        let tolerance = (1e-3 * law.scatter).clamp(1e-11, 1e-4);
        let agree = |(own, other): (&Vec<f64>, &Vec<f64>)| {
            own.iter().zip(other).all(|(a, b)| (a - b).abs() <= tolerance * law.growth.spread().width(*a))
        };
        let is_new = !predictions.iter().any(|other| own.iter().zip(other).any(agree));
        predictions.extend(is_new.then_some(own));
        is_new
    };
    let all = || board.laws.iter().map(|(_, law)| law).enumerate();
    let mut chosen: Vec<_> = all().filter(&mut is_distinct).take(LEADERS).collect();
    chosen.extend(all().find(|(_, law)| law.law.factors.is_empty()).filter(&mut is_distinct));
    let with_at_most = |count: usize| all().find(|(_, law)| numbers(law) <= count);
    chosen.extend((1..numbers(best)).filter_map(with_at_most).filter(&mut is_distinct).take(MOST_LAWS - LEADERS - 1));
    let is_unbeaten = |(_, law): &(usize, &Assessed)| {
        !all().any(|(_, other)| other.complexity < law.complexity && other.log_likelihood > law.log_likelihood - 1.0)
    };
    let others = all().filter(is_unbeaten).take(UNBEATEN).chain(all().skip(LEADERS));
    chosen.extend(others.filter(&mut is_distinct).take(MOST_LAWS - chosen.len()).collect::<Vec<_>>());
    chosen.into_iter().map(|(_, law)| law).collect()
}

/// `all` holds every row; `searched`, those that the board's laws were fitted on.
pub(super) fn report(
    board: &Board,
    searched: &Measurements,
    all: &Measurements,
    problem: &Problem,
    prior: &Prior,
) -> Vec<Found> {
    let polish = |law: &&Assessed| {
        let margin = |term: usize| if term == 0 { SNAP_IN_FRONT } else { SNAP_INSIDE };
        let polished = all.polish(law, &prior.space, margin)?;
        // A constant that is left free to be safe still counts as the simple number it probably is.
        let log_evidence = if all.rows.count == searched.rows.count { law.log_evidence } else { polished.log_evidence };
        Some(found(&Assessed { log_evidence, ..polished }, all, problem))
    };
    let chosen = choose(board, searched, &prior.space);
    let mut laws: Vec<Found> = if all.rows.count < HUGE_ROWS {
        chosen.par_iter().filter_map(polish).collect()
    } else {
        chosen.iter().filter_map(polish).take(LAWS_IF_HUGE).collect()
    };
    laws.retain(|law| law.constants.iter().all(|constant| constant.value.is_normal()));
    laws.sort_by(|a, b| b.log_evidence.total_cmp(&a.log_evidence));
    laws
}

/// "The target is a constant plus noise."
pub(super) fn constant_law(all: &Measurements, problem: &Problem, prior: &Prior) -> Option<Found> {
    let target = &all.rows.target[..all.rows.count];
    let level = Some(median(target.to_vec())).filter(|level| level.is_normal()).unwrap_or(1.0);
    let (law, structure, _) = prior.arrange(Term::constant(level));
    Some(found(&all.assess(law, structure, &prior.space, |_| SNAP_IN_FRONT)?, all, problem))
}

fn found(law: &Assessed, all: &Measurements, problem: &Problem) -> Found {
    let names: Vec<String> = problem.columns.iter().map(|column| column.name.clone()).collect();
    let (formula, constants) = write(&law.law, &problem.space, &names);
    let covariance = |a: &[(usize, f64)], b: &[(usize, f64)]| -> f64 {
        a.iter()
            .flat_map(|(i, by_i)| b.iter().map(move |(j, by_j)| by_i * by_j * law.covariance[i * law.constants + j]))
            .sum()
    };
    let relative_covariance = (constants.iter())
        .map(|a| {
            constants
                .iter()
                .map(|b| covariance(&a.sensitivity, &b.sensitivity) * (a.value * b.value).signum())
                .collect()
        })
        .collect();

    let (count, scale) = (all.rows.count, problem.scale(problem.space.inputs));
    let predicted = Tape::evaluate(&law.law, &all.rows);
    let account = all.account(&law.law, &predicted, law.constants, false);
    // The last typed digit can be ten times coarser on one row than on another.
    let rounded = if all.has_error_bars() { 0.0 } else { 30.0 * account.growth.floor };
    let far = (Noise::outlier_distance(count) * account.variance.sqrt()).max(rounded);
    let is_outlier = |row: &usize| account.has_tails && account.residuals[*row].abs() > far;
    let mut outliers: Vec<usize> = (0..count).filter(is_outlier).map(|row| problem.order[row]).collect();
    outliers.sort_unstable();
    // What is reported is the scatter itself, without the error bars' weights.
    let (growth, residuals) =
        if all.is_weighted() { all.best_growth(&predicted) } else { (account.growth, account.residuals.clone()) };
    let kept = || (0..count).filter(|row| !is_outlier(row));
    let degrees_of_freedom = (kept().count() as f64 - law.constants as f64).max(1.0);
    let scatter = (kept().map(|row| residuals[row].powi(2)).sum::<f64>() / degrees_of_freedom).sqrt().max(growth.floor);
    let signs_agree = || predicted.iter().zip(&all.rows.target).all(|(f, y)| f * y > 0.0);
    let (spread, scatter) = match growth.knee {
        f64::INFINITY => (Spread::Absolute, scatter * scale),
        _ if growth.is_relative && signs_agree() => (Spread::Relative, scatter),
        knee => (Spread::Mixed { knee: knee * scale }, scatter),
    };
    Found {
        formula,
        constants: constants
            .into_iter()
            .map(|c| FoundConstant { name: c.name, value: c.value, dimension: c.dimension })
            .collect(),
        relative_covariance,
        noise: Noise { spread, scatter, degrees_of_freedom },
        log_evidence: law.log_evidence - count as f64 * scale.ln(),
        complexity: law.complexity.into(),
        outliers,
    }
}
