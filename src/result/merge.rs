//! Pools the laws of several searches of the same rows. The order of the results does not matter.

use super::{FitResult, Law};
use crate::data::Sample;
use crate::error::{Error, Result};
use crate::search::{Found, MOST_LAWS, Outcome, Stop};
use crate::verdict::Predictor;

/// The places kept for simpler and more accurate alternatives, whatever their evidence.
const ALTERNATIVES: usize = 4;
/// Enough rows to tell two laws apart.
const COMPARED_ROWS: usize = 200;
/// Two laws are one, written twice, if their predictions differ by less than this share of the scatter.
const SAME_LAW: f64 = 1e-2;

/// What one search would have returned had it met the laws of all these. They must come from `sample`.
pub(crate) fn pool(results: &[FitResult], sample: &Sample) -> Result<Outcome> {
    let hash = super::data_hash(sample);
    if results.iter().any(|result| result.data_hash != hash) {
        return Err(Error::new("cannot merge results of different data: use one table, and the same columns and rows"));
    }
    let rank = |stop: &Stop| match *stop {
        Stop::Enumerated(count) => (0, count),
        Stop::Settled => (1, 0),
        Stop::EffortSpent => (2, 0),
        Stop::TimeLimit => (3, 0),
        Stop::Interrupted => (4, 0),
    };
    let stop = results.iter().map(|result| result.stop).max_by_key(rank);
    let stop = stop.ok_or_else(|| Error::new("there are no results to merge"))?;
    let null_log_evidence = results.iter().map(|result| result.null_log_evidence).fold(f64::MIN, f64::max);
    let share_searched = results.iter().map(|result| result.share_searched.unwrap_or(1.0)).fold(0.0, f64::max);

    let mut all: Vec<&Law> = results.iter().flat_map(|result| &result.laws).collect();
    all.sort_by(|a, b| {
        b.log_evidence.total_cmp(&a.log_evidence).then_with(|| (&a.si, &a.formula).cmp(&(&b.si, &b.formula)))
    });
    let thinned = sample.thinned(COMPARED_ROWS, &all[0].outliers);
    let (spread, rows) = (all[0].noise.spread, thinned.target.values.len());
    let error = |a: &[f64], b: &[f64]| {
        (a.iter().zip(b).map(|(&a, &b)| spread.residual(a, b).powi(2)).sum::<f64>() / rows as f64).sqrt()
    };
    let mut distinct: Vec<(Found, Vec<f64>, f64)> = Vec::new();
    for law in all.into_iter().map(Law::found) {
        let predicted = Predictor::new(&law, &thinned.input_names())?.values(&thinned.input_values(), rows);
        let is_twin = |(kept, values, scatter): &(Found, Vec<f64>, f64)| {
            let predicts_alike = kept.constants.len() == law.constants.len()
                && error(values, &predicted) <= SAME_LAW * scatter
                && scatter.is_finite();
            kept.formula == law.formula || predicts_alike
        };
        if !distinct.iter().any(is_twin) {
            let scatter = error(&thinned.target.values, &predicted);
            distinct.push((law, predicted, scatter));
        }
    }

    let is_alternative = |k: usize| {
        let (law, _, scatter) = &distinct[k];
        !distinct.iter().any(|(other, _, lower)| other.complexity <= law.complexity && lower < scatter)
    };
    let mut order: Vec<usize> = (0..distinct.len()).collect();
    order.sort_by_key(|&k| k >= MOST_LAWS - ALTERNATIVES && !is_alternative(k));
    order.truncate(MOST_LAWS);
    order.sort_unstable();
    Ok(Outcome {
        laws: order.into_iter().map(|k| distinct[k].0.clone()).collect(),
        null_log_evidence,
        stop,
        share_searched,
    })
}
