//! The full study: the sweep to failure, the coherent rivals, and the default search on the same draws.

use rayon::prelude::*;
use serde::Serialize;

use crate::data::Table;
use crate::discover::{FitOptions, Selection, fit};
use crate::error::Result;
use crate::run::Control;
use crate::units::{Rational, to_float};

use super::benchmark::{Benchmark, Condition, exponents_of};
use super::{ConditionResult, REPLICATES, ROWS, Recovery, Trial, by_condition, go_on, grid, run_trials};

const SWEEP_ROWS: [usize; 6] = [2, 3, 5, 8, 20, 40];
const SWEEP_NOISE: [f64; 7] = [0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2];
const SWEEP_WIDTHS: [f64; 3] = [1.0, 0.25, 0.0625];
const MOST_RIVALS: usize = 3;
/// For each noise level: the default search takes a thousand times longer than the plain one.
const FITTED_REPLICATES: usize = 6;

pub(super) fn sweep(benchmark: &Benchmark, control: &Control) -> Result<Vec<ConditionResult>> {
    let conditions = grid(&SWEEP_ROWS, &SWEEP_NOISE, &SWEEP_WIDTHS);
    Ok(by_condition(&run_trials(benchmark, &conditions, REPLICATES, control)?))
}

/// A coherent candidate that is not the law. Dimensions cannot separate the two; rows can.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rival {
    pub formula: String,
    /// The law over the rival, which is a dimensionless group.
    pub group: String,
    /// The factor by which the group changes between the two `settings`. At 1, no rows in range tell them apart.
    pub span: f64,
    /// The two rows where the group is least and greatest: a value for each input, in its unit, or `None` for any.
    pub settings: [Vec<Option<f64>>; 2],
}

/// The rivals that are hardest to tell from the law.
pub(super) fn rivals(benchmark: &Benchmark) -> Vec<Rival> {
    let exact = benchmark.draw(Condition { rows: 200, noise: 0.0, width: 1.0 }, 0).log_rows();
    let nearest = benchmark.dimensional.best(&exact, MOST_RIVALS + 1).into_iter().map(|scored| scored.exponents);
    let rival = |exponents: Vec<Rational>| {
        let group: Vec<Rational> = benchmark.exponents.iter().zip(&exponents).map(|(law, rival)| law - rival).collect();
        let powers = || benchmark.inputs.iter().zip(group.iter().copied().map(to_float));
        let setting = |direction: f64| {
            let end = |(input, power): (&super::StudyInput, f64)| {
                (power != 0.0).then_some(if power * direction > 0.0 { input.high } else { input.low })
            };
            powers().map(end).collect()
        };
        Rival {
            formula: benchmark.formula(&exponents),
            group: benchmark.formula(&group),
            span: powers().map(|(input, power)| power.abs() * (input.logs.1 - input.logs.0)).sum::<f64>().exp(),
            settings: [setting(-1.0), setting(1.0)],
        }
    };
    nearest.filter(|exponents| *exponents != benchmark.exponents).take(MOST_RIVALS).map(rival).collect()
}

/// The default search on a sample of the draws. It gets the fitting and the held-out rows together.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DefaultFit {
    /// In each table.
    pub rows: usize,
    pub with_units: Recovery,
    pub ignoring_units: Recovery,
    /// The plain monomial methods on the same draws.
    pub raw: Recovery,
    pub dimensional: Recovery,
}

/// This is `share` of the whole study's work.
pub(super) fn default_fit(benchmark: &Benchmark, noise: &[f64], share: f32, control: &Control) -> Result<DefaultFit> {
    let conditions = grid(&ROWS[..1], noise, &[1.0]);
    let trials = run_trials(benchmark, &conditions, FITTED_REPLICATES, control)?;
    let recovery = |ignore_units: bool| {
        let outcomes = trials.par_iter().map(|trial| recovers(benchmark, trial, ignore_units, control));
        let outcomes =
            outcomes.inspect(|_| control.set_progress(control.progress() + share / (2 * trials.len()) as f32));
        outcomes.collect::<Result<Vec<bool>>>().map(Recovery::of)
    };
    Ok(DefaultFit {
        rows: 2 * ROWS[0],
        with_units: recovery(false)?,
        ignoring_units: recovery(true)?,
        raw: Recovery::of(trials.iter().map(|trial| trial.raw.is_exact)),
        dimensional: Recovery::of(trials.iter().map(|trial| trial.dimensional.is_exact)),
    })
}

/// Whether the first choice is a power law with exactly the law's exponents.
fn recovers(benchmark: &Benchmark, trial: &Trial, ignore_units: bool, control: &Control) -> Result<bool> {
    let logs = benchmark.draw(trial.condition, trial.replicate).logs;
    let inputs = benchmark.inputs.iter().map(|input| (&input.name, &input.dimension));
    let columns = inputs.chain([(&benchmark.target, &benchmark.dimension)]).zip(logs);
    let table = Table::from_columns(
        columns
            .map(|((name, dimension), logs)| (name, dimension.to_string(), logs.into_iter().map(f64::exp).collect())),
    )?;
    let selection = Selection { target: Some(benchmark.target.clone()), ..Selection::default() };
    // A search reports progress of its own, so it gets a handle of its own.
    go_on(control)?;
    let result = fit(&table, &FitOptions { selection, ignore_units, ..FitOptions::default() }, &Control::default())?;
    let names: Vec<&str> = table.columns[..benchmark.inputs.len()].iter().map(|column| column.name.as_str()).collect();
    Ok(exponents_of(&result.best().structure, &names).is_some_and(|exponents| exponents == benchmark.exponents))
}
