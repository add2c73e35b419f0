//! The controlled study: what dimensional constraints buy on simulated rows of known laws.
//!
//! Two plain monomial searches see the same draws. The raw one tries every candidate, the dimensional one only
//! the coherent ones.

mod benchmark;
mod full;
mod genealogy;
mod trial;

use rayon::prelude::*;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::run::{Control, with_threads};
use crate::units::Rational;

pub(crate) use benchmark::Benchmark;
pub use benchmark::{Condition, OwnLaw, StudyInput};
pub use full::{DefaultFit, Rival};
pub use genealogy::{Genealogy, Lineage};
pub use trial::{MethodSummary, Recovery, WrongWinners};
pub(crate) use trial::{Trial, Winner};

const ROWS: [usize; 4] = [8, 12, 20, 40];
/// From careful work to where the raw method clearly fails.
const NOISE: [f64; 4] = [0.05, 0.1, 0.2, 0.4];
const REPLICATES: usize = 24;
/// A user's own law is studied to plan an experiment, which takes a finer and surer grid.
const PLANNING_ROWS: [usize; 10] = [2, 3, 4, 6, 8, 12, 20, 40, 80, 160];
const PLANNING_REPLICATES: usize = 200;
/// Enough rows are those that recover the law this often.
const ENOUGH_RECOVERY: f64 = 0.95;
/// Noise beyond this would overflow, and is no measurement.
const MOST_NOISE: f64 = 10.0;
const MOST_NOISE_LEVELS: usize = 12;
/// Candidates scored in one grid: about a minute of one core.
const MOST_WORK: f64 = 2e10;

/// What to study. The default is the four built-in benchmarks.
#[derive(Debug, Clone, Default)]
pub struct StudyOptions {
    /// Also sweep until both methods fail, show the coherent rivals, and run the default `fit`.
    pub full: bool,
    /// Replaces the built-in benchmarks.
    pub law: Option<OwnLaw>,
    /// Standard deviations of the target's natural log: 0.05 is about 5 %.
    pub noise: Option<Vec<f64>>,
    /// The grammar. By default −3/2 to 2 in steps of 1/2, widened to hold the law's exponents.
    pub exponents: Option<Vec<Rational>>,
    pub seed: u64,
    /// `None` uses all cores. The result is the same on any number.
    pub threads: Option<usize>,
}

/// The result of [`study`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Study {
    pub seed: u64,
    /// For each condition.
    pub replicates: usize,
    pub benchmarks: Vec<BenchmarkResult>,
}

/// Both methods on one law.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct BenchmarkResult {
    pub name: String,
    pub law: String,
    pub inputs: Vec<StudyInput>,
    pub candidates_raw: usize,
    pub candidates_dimensional: usize,
    /// The mean over the conditions.
    pub recovery_raw: f64,
    pub recovery_dimensional: f64,
    /// The mean relative error of the wrong raw winners in other units, if there are any.
    pub unit_shift_raw: Option<f64>,
    /// The same for all dimensional winners.
    pub unit_shift_dimensional: f64,
    pub raw: MethodSummary,
    pub dimensional: MethodSummary,
    pub conditions: Vec<ConditionResult>,
    pub rows_needed: Vec<RowsNeeded>,
    pub genealogy: Genealogy,
    /// The coherent candidates that only data can tell from the law. Filled for a full study or a user's law.
    pub rivals: Vec<Rival>,
    /// Fewer rows, more noise and narrower ranges. Filled for a full study.
    pub sweep: Vec<ConditionResult>,
    /// Filled for a full study.
    pub default_fit: Option<DefaultFit>,
    #[serde(skip)]
    pub(crate) benchmark: Benchmark,
    #[serde(skip)]
    pub(crate) trials: Vec<Trial>,
}

/// Both methods on the replicates of one condition.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConditionResult {
    #[serde(flatten)]
    pub condition: Condition,
    pub raw: MethodSummary,
    pub dimensional: MethodSummary,
}

/// The fewest rows of the grid, fitting and held out together, from which recovery stays at 95 % or more.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RowsNeeded {
    pub noise: f64,
    /// `None` if the grid's most rows are too few.
    pub raw: Option<usize>,
    pub dimensional: Option<usize>,
}

/// Runs the study. The same options give the same result on every run.
///
/// ```
/// let study = similitude::study(&similitude::StudyOptions::default(), &similitude::Control::default())?;
/// let drag = &study.benchmarks[0];
/// assert_eq!((drag.candidates_raw, drag.candidates_dimensional), (4096, 2));
/// # Ok::<(), similitude::Error>(())
/// ```
pub fn study(options: &StudyOptions, control: &Control) -> Result<Study> {
    let mut noise = options.noise.clone().unwrap_or(NOISE.to_vec());
    if !(1..=MOST_NOISE_LEVELS).contains(&noise.len()) || !noise.iter().all(|&level| level > 0.0 && level <= MOST_NOISE)
    {
        return Err(Error::new(format!(
            "give 1 to {MOST_NOISE_LEVELS} noise levels, each above 0 and at most {} %, as in 2%,5%",
            100.0 * MOST_NOISE
        )));
    }
    noise.sort_by(f64::total_cmp);
    noise.dedup();
    let (laws, rows, replicates) = match &options.law {
        Some(law) => (vec![("own", law.clone())], &PLANNING_ROWS[..], PLANNING_REPLICATES),
        None => (benchmark::built_in(), &ROWS[..], REPLICATES),
    };
    let conditions = grid(rows, &noise, &[1.0]);
    let run = |(stream, (name, law)): (usize, &(&str, OwnLaw))| {
        let seed = options.seed.wrapping_mul(laws.len() as u64).wrapping_add(stream as u64);
        let benchmark = Benchmark::new(name, law, options.exponents.as_deref(), seed)?;
        let mut result = BenchmarkResult::of(benchmark, &conditions, replicates, control)?;
        let has_dimensions = result.candidates_dimensional < result.candidates_raw;
        if options.law.is_some() || (options.full && has_dimensions) {
            result.rivals = full::rivals(&result.benchmark);
        }
        if options.full {
            result.sweep = full::sweep(&result.benchmark, control)?;
            result.default_fit = Some(full::default_fit(&result.benchmark, &noise, 1.0 / laws.len() as f32, control)?);
        }
        control.set_progress((stream + 1) as f32 / laws.len() as f32);
        Ok(result)
    };
    let benchmarks = with_threads(options.threads, || laws.iter().enumerate().map(run).collect::<Result<_>>())??;
    Ok(Study { seed: options.seed, replicates, benchmarks })
}

impl BenchmarkResult {
    fn of(benchmark: Benchmark, conditions: &[Condition], replicates: usize, control: &Control) -> Result<Self> {
        let trials = run_trials(&benchmark, conditions, replicates, control)?;
        let raw = MethodSummary::of(&trials, |trial| &trial.raw);
        let dimensional = MethodSummary::of(&trials, |trial| &trial.dimensional);
        let conditions = by_condition(&trials);
        // The fewest rows of the built-in grid and a middling noise: where the filters have work to do.
        let scarce: Vec<_> = conditions.iter().filter(|result| result.condition.rows == ROWS[0]).collect();
        Ok(Self {
            name: benchmark.name.clone(),
            law: format!("{} ∝ {}", benchmark.target, benchmark.formula(&benchmark.exponents)),
            inputs: benchmark.inputs.clone(),
            candidates_raw: benchmark.raw.count(),
            candidates_dimensional: benchmark.dimensional.count(),
            recovery_raw: raw.exact.recovery,
            recovery_dimensional: dimensional.exact.recovery,
            unit_shift_raw: raw.wrong.as_ref().map(|wrong| wrong.unit_shift_error),
            unit_shift_dimensional: dimensional.unit_shift_error,
            raw,
            dimensional,
            rows_needed: rows_needed(&conditions),
            genealogy: Genealogy::of(&benchmark, scarce[scarce.len() / 2].condition),
            conditions,
            rivals: Vec::new(),
            sweep: Vec::new(),
            default_fit: None,
            benchmark,
            trials,
        })
    }
}

/// Rows vary fastest, then noise.
fn grid(rows: &[usize], noise: &[f64], widths: &[f64]) -> Vec<Condition> {
    let at = |width, noise| rows.iter().map(move |&rows| Condition { rows, noise, width });
    widths.iter().flat_map(|&width| noise.iter().flat_map(move |&noise| at(width, noise))).collect()
}

fn run_trials(
    benchmark: &Benchmark,
    conditions: &[Condition],
    replicates: usize,
    control: &Control,
) -> Result<Vec<Trial>> {
    let (count, candidates) = (conditions.len() * replicates, benchmark.raw.count());
    if count as f64 * candidates as f64 > MOST_WORK {
        return Err(Error::new(format!(
            "{count} trials of {candidates} candidates each are more than {MOST_WORK:.0e} in all: use fewer inputs, \
             exponents or noise levels"
        )));
    }
    let run = |k: usize| go_on(control).map(|()| Trial::run(benchmark, conditions[k / replicates], k % replicates));
    (0..count).into_par_iter().map(run).collect()
}

fn go_on(control: &Control) -> Result<()> {
    if control.is_cancelled() { Err(Error::new("the study was interrupted")) } else { Ok(()) }
}

fn by_condition(trials: &[Trial]) -> Vec<ConditionResult> {
    let summarize = |trials: &[Trial]| ConditionResult {
        condition: trials[0].condition,
        raw: MethodSummary::of(trials, |trial| &trial.raw),
        dimensional: MethodSummary::of(trials, |trial| &trial.dimensional),
    };
    trials.chunk_by(|a, b| a.condition == b.condition).map(summarize).collect()
}

fn rows_needed(conditions: &[ConditionResult]) -> Vec<RowsNeeded> {
    let at_one_noise = |results: &[ConditionResult]| {
        let fewest = |method: fn(&ConditionResult) -> &MethodSummary| {
            let enough = results.iter().rev().take_while(|result| method(result).exact.recovery >= ENOUGH_RECOVERY);
            enough.last().map(|result| 2 * result.condition.rows)
        };
        let (raw, dimensional) = (fewest(|result| &result.raw), fewest(|result| &result.dimensional));
        RowsNeeded { noise: results[0].condition.noise, raw, dimensional }
    };
    conditions.chunk_by(|a, b| a.condition.noise == b.condition.noise).map(at_one_noise).collect()
}
