//! One simulated experiment, given to both methods, and the summary of many.

use serde::Serialize;

use crate::formula::Function;
use crate::kernels::apply;
use crate::search::monomial::{Candidates, LogRows};
use crate::units::{Rational, to_float};

use super::benchmark::{Benchmark, Condition, Draw};

/// The normal quantile of a 95 % interval.
const Z_95: f64 = 1.959_964;

/// What one method chose on one draw.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Winner {
    pub exponents: Vec<Rational>,
    pub is_exact: bool,
    /// The mean of |predicted − observed| / observed over the held-out rows.
    pub held_out_error: f64,
    /// The same, with the formula applied in pounds, feet and minutes.
    pub unit_shift_error: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Trial {
    pub condition: Condition,
    pub replicate: usize,
    pub raw: Winner,
    pub dimensional: Winner,
    /// The held-out error of the true exponents, with their coefficient fitted like any other.
    pub true_law_error: f64,
}

impl Trial {
    pub fn run(benchmark: &Benchmark, condition: Condition, replicate: usize) -> Self {
        let draw = benchmark.draw(condition, replicate);
        let rows = draw.log_rows();
        let held_out = draw.held_out_values();
        let truth = assess(benchmark, &rows, &held_out, &benchmark.exponents);
        let winner = |candidates: &Candidates| match &candidates.best(&rows, 1)[0].exponents {
            exponents if *exponents == truth.exponents => truth.clone(),
            exponents => assess(benchmark, &rows, &held_out, exponents),
        };
        let (raw, dimensional) = (winner(&benchmark.raw), winner(&benchmark.dimensional));
        Self { condition, replicate, raw, dimensional, true_law_error: truth.held_out_error }
    }
}

fn assess(benchmark: &Benchmark, rows: &LogRows, held_out: &[Vec<f64>], exponents: &[Rational]) -> Winner {
    let observed = &held_out[exponents.len()];
    let error = |factors: Option<&[f64]>| {
        let predicted = predict(rows, held_out, exponents, factors);
        predicted.iter().zip(observed).map(|(p, o)| ((p - o) / o).abs()).sum::<f64>() / observed.len() as f64
    };
    Winner {
        exponents: exponents.to_vec(),
        is_exact: exponents == benchmark.exponents,
        held_out_error: error(None),
        unit_shift_error: error(Some(&benchmark.other_units)),
    }
}

/// Applies the formula as it was fitted in SI. With `factors`, each input is first multiplied by its own, and the
/// result is divided by the target's.
pub(super) fn predict(
    rows: &LogRows,
    columns: &[Vec<f64>],
    exponents: &[Rational],
    factors: Option<&[f64]>,
) -> Vec<f64> {
    let factor = |column: usize| factors.map_or(1.0, |factors| factors[column]);
    let mut predicted = vec![rows.log_coefficient(exponents).exp(); columns[0].len()];
    for (column, &exponent) in exponents.iter().enumerate() {
        let pairs = predicted.iter_mut().zip(columns[column].iter().map(|value| value * factor(column)));
        // `powf` would be the greater part of a trial, and the usual exponents do not need it.
        match (*exponent.numer(), *exponent.denom()) {
            (0, _) => {}
            (1, 1) => pairs.for_each(|(y, x)| *y *= x),
            (2, 1) => pairs.for_each(|(y, x)| *y *= x * x),
            (-1, 1) => pairs.for_each(|(y, x)| *y /= x),
            (1, 2) => pairs.for_each(|(y, x)| *y *= x.sqrt()),
            (-1, 2) => pairs.for_each(|(y, x)| *y /= x.sqrt()),
            (halves, 2) => pairs.for_each(|(y, x)| *y *= x.sqrt().powi(halves as i32)),
            _ => pairs.for_each(|(y, x)| *y *= x.powf(to_float(exponent))),
        }
    }
    predicted.iter_mut().for_each(|y| *y /= factor(exponents.len()));
    predicted
}

impl Draw {
    pub(super) fn log_rows(&self) -> LogRows {
        LogRows::new(&self.logs, self.fitting)
    }

    /// Each input and then the target, in SI.
    pub(super) fn held_out_values(&self) -> Vec<Vec<f64>> {
        let mut columns: Vec<Vec<f64>> = self.logs.iter().map(|logs| logs[self.fitting..].to_vec()).collect();
        columns.iter_mut().for_each(|column| apply(Function::Exp, column));
        columns
    }
}

/// How often the exponents were recovered exactly.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Recovery {
    pub trials: usize,
    /// The share of the trials.
    pub recovery: f64,
    /// Wilson's 95 % interval of that share.
    pub interval: [f64; 2],
}

impl Recovery {
    pub(super) fn of(outcomes: impl IntoIterator<Item = bool>) -> Self {
        let (trials, hits) = outcomes.into_iter().fold((0, 0), |(all, hits), hit| (all + 1, hits + usize::from(hit)));
        let (n, k, z2) = (trials as f64, hits as f64, Z_95 * Z_95);
        let (centre, half) = (k + z2 / 2.0, Z_95 * (k * (n - k) / n + z2 / 4.0).sqrt());
        let interval = [centre - half, centre + half].map(|end| (end / (n + z2)).clamp(0.0, 1.0));
        Self { trials, recovery: k / n, interval }
    }
}

/// One method over many trials. Errors are means of the relative error on held-out rows.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MethodSummary {
    #[serde(flatten)]
    pub exact: Recovery,
    pub held_out_error: f64,
    pub unit_shift_error: f64,
    /// `None` if every winner was the true law.
    pub wrong: Option<WrongWinners>,
}

/// The trials that a wrong formula won.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WrongWinners {
    pub count: usize,
    pub held_out_error: f64,
    /// The true law's held-out error on the same trials.
    pub true_law_error: f64,
    /// Winners are chosen in log space. This many beat the true law on relative error too.
    pub beat_true_law: usize,
    pub unit_shift_error: f64,
}

impl MethodSummary {
    pub(super) fn of(trials: &[Trial], method: impl Fn(&Trial) -> &Winner) -> Self {
        let mean = |trials: &[&Trial], figure: &dyn Fn(&Trial) -> f64| {
            trials.iter().map(|trial| figure(trial)).sum::<f64>() / trials.len() as f64
        };
        let held_out_error = |trial: &Trial| method(trial).held_out_error;
        let unit_shift_error = |trial: &Trial| method(trial).unit_shift_error;
        let all: Vec<&Trial> = trials.iter().collect();
        let wrong: Vec<&Trial> = trials.iter().filter(|trial| !method(trial).is_exact).collect();
        Self {
            exact: Recovery::of(trials.iter().map(|trial| method(trial).is_exact)),
            held_out_error: mean(&all, &held_out_error),
            unit_shift_error: mean(&all, &unit_shift_error),
            wrong: (!wrong.is_empty()).then(|| WrongWinners {
                count: wrong.len(),
                held_out_error: mean(&wrong, &held_out_error),
                true_law_error: mean(&wrong, &|trial| trial.true_law_error),
                beat_true_law: wrong.iter().filter(|trial| held_out_error(trial) < trial.true_law_error).count(),
                unit_shift_error: mean(&wrong, &unit_shift_error),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        // The roots of (0.8 − p)² = z²·p(1 − p)/10.
        let [low, high] = Recovery::of((0..10).map(|trial| trial < 8)).interval;
        for end in [low, high] {
            assert!(((0.8 - end).powi(2) - Z_95 * Z_95 * end * (1.0 - end) / 10.0).abs() < 1e-12);
        }
        assert!(low < 0.8 && 0.8 < high);
    }
}
