//! Fits the constants of a user's formula, and chooses the noise model by likelihood.

use std::str::FromStr;

use super::starts::starting_values;
use crate::data::Sample;
use crate::error::{Error, Result};
use crate::evidence::{Noise, Residuals, Spread, median, minimize, unscaled_covariance};
use crate::formula::{Expr, Program};
use crate::search::{Found, FoundConstant};

/// Rows on which starting values are sought and the noise model is chosen.
const TRIAL_ROWS: usize = 300;
const STEPS: usize = 200;
/// As a share of the sum of squares: the constants settle to about 1e-7 of their standard errors.
const TOLERANCE: f64 = 1e-15;
/// In nats: the price of the mixed noise model's knee.
const COST_OF_KNEE: f64 = 2.0;
/// Fewer rows cannot show where the noise turns from absolute to relative.
const FEWEST_ROWS_FOR_KNEE: usize = 15;
/// An outlier lies this many standard deviations off the law. Gaussian noise does so once in 1.7 million rows.
const OUTLIER: f64 = 5.0;
/// With fewer rows to spare than this, the scatter is too uncertain to call any row an outlier.
const FEWEST_SPARE_ROWS: usize = 10;
/// More rows than this share far off the formula are its own fault, and no outliers.
const MOST_OUTLIERS: f64 = 0.15;
const OUTLIER_ROUNDS: usize = 4;
/// The median of |x| for a standard normal x.
const NORMAL_MEDIAN: f64 = 0.6745;
/// Constants whose errors are inflated more than this by each other cannot be told apart.
const MOST_INFLATION: f64 = 1e13;

/// Plain least squares, on all rows, in place of a noise model chosen from the data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoiseChoice {
    /// Of the target.
    Absolute,
    /// Of the target's logarithm.
    Relative,
}

impl FromStr for NoiseChoice {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "absolute" => Ok(Self::Absolute),
            "relative" => Ok(Self::Relative),
            _ => Err(Error::new("the noise is `absolute` or `relative`")),
        }
    }
}

/// Fits `constants`, whose values are ignored. `None` if no values make the formula finite on every row.
pub(super) fn regress(
    formula: &Expr,
    constants: Vec<FoundConstant>,
    sample: &Sample,
    choice: Option<NoiseChoice>,
) -> Result<Option<Found>> {
    let symbols: Vec<&str> = constants.iter().map(|constant| constant.name.as_str()).collect();
    let outputs: Vec<Expr> =
        [formula.clone()].into_iter().chain(symbols.iter().map(|k| formula.derivative(k))).collect();
    let program = Program::compile(&outputs, &sample.input_names(), &symbols)?;
    let has_bars =
        choice.is_none() && sample.target.error_bars.as_ref().is_some_and(|bars| bars.iter().all(|&bar| bar > 0.0));
    let problem = |sample, spread, start| Problem::new(&program, sample, spread, has_bars, start);

    let trial = sample.thinned(TRIAL_ROWS, &[]);
    let mut best: Option<(f64, Spread, Vec<f64>)> = None;
    for spread in spreads(sample, choice)? {
        let mut fit = problem(&trial, spread, Vec::new());
        let weights = trial.target.values.iter().zip(&fit.weights).map(|(&y, weight)| weight / spread.width(y));
        let Some(start) = starting_values(formula, &symbols, &trial, &weights.collect::<Vec<_>>())? else { continue };
        fit.values = start;
        fit.settle(choice.is_none());
        let cost = fit.cost();
        if cost < best.as_ref().map_or(f64::INFINITY, |best| best.0) {
            best = Some((cost, spread, fit.values));
        }
    }
    let Some((_, spread, start)) = best else { return Ok(None) };

    let mut fit = problem(sample, spread, start);
    fit.settle(choice.is_none());
    let (residuals, jacobian) = fit.linearized();
    let outliers: Vec<usize> = (0..fit.rows()).filter(|&row| fit.is_outlier[row]).collect();
    let degrees_of_freedom = (fit.rows() - outliers.len() - constants.len()) as f64;
    let variance = residuals.iter().map(|r| r * r).sum::<f64>() / degrees_of_freedom;
    let unweighted = residuals.iter().zip(&fit.weights).map(|(r, weight)| (r / weight).powi(2)).sum::<f64>();
    // Error bars are believed unless the rows scatter more than they allow.
    let relative_covariance = covariance(&jacobian, fit.rows(), if has_bars { variance.max(1.0) } else { variance });
    Ok(variance.is_finite().then(|| Found {
        formula: formula.clone(),
        constants: constants.iter().zip(&fit.values).map(|(k, &value)| FoundConstant { value, ..k.clone() }).collect(),
        relative_covariance,
        noise: Noise { spread, scatter: (unweighted / degrees_of_freedom).sqrt(), degrees_of_freedom },
        log_evidence: 0.0,
        complexity: 0.0,
        outliers,
    }))
}

fn spreads(sample: &Sample, choice: Option<NoiseChoice>) -> Result<Vec<Spread>> {
    let target = &sample.target;
    let has_zero = target.values.contains(&0.0);
    let (least, most) = target.range();
    Ok(match choice {
        Some(NoiseChoice::Absolute) => vec![Spread::Absolute],
        Some(NoiseChoice::Relative) if has_zero => {
            return Err(Error::new(format!("`{}` is zero on some rows, so its noise cannot be relative", target.name)));
        }
        Some(NoiseChoice::Relative) => vec![Spread::Relative],
        None => {
            let mixed = [0.2, 0.02].map(|share| Spread::Mixed { knee: share * least.abs().max(most.abs()) });
            [Spread::Absolute]
                .into_iter()
                .chain((!has_zero).then_some(Spread::Relative))
                .chain(mixed.into_iter().filter(|_| target.values.len() >= FEWEST_ROWS_FOR_KNEE))
                .collect()
        }
    })
}

/// The rows cannot tell some constants apart if the diagonal holds `f64::MAX`.
fn covariance(jacobian: &[f64], rows: usize, variance: f64) -> Vec<Vec<f64>> {
    let squares: Vec<f64> =
        jacobian.chunks(rows).map(|slopes| slopes.iter().map(|slope| slope * slope).sum()).collect();
    let is_sound = |inverse: &Vec<Vec<f64>>| (0..squares.len()).all(|k| inverse[k][k] * squares[k] < MOST_INFLATION);
    let unknown = |k: usize| (0..squares.len()).map(|j| if j == k { f64::MAX } else { 0.0 }).collect();
    match unscaled_covariance(jacobian, rows).filter(is_sound) {
        Some(inverse) => inverse.iter().map(|line| line.iter().map(|entry| entry * variance).collect()).collect(),
        None => (0..squares.len()).map(unknown).collect(),
    }
}

/// Weighted residuals under one noise model. The parameters are multiples of the magnitudes of `values`.
struct Problem<'a> {
    /// The formula, and its derivative by each constant.
    program: &'a Program,
    sample: &'a Sample,
    spread: Spread,
    weights: Vec<f64>,
    is_outlier: Vec<bool>,
    values: Vec<f64>,
}

impl<'a> Problem<'a> {
    fn new(program: &'a Program, sample: &'a Sample, spread: Spread, has_bars: bool, values: Vec<f64>) -> Self {
        let target = &sample.target;
        let weights = match target.error_bars.as_ref().filter(|_| has_bars) {
            Some(bars) => target.values.iter().zip(bars).map(|(&y, bar)| spread.width(y) / bar).collect(),
            None => vec![1.0; target.values.len()],
        };
        Self { program, sample, spread, is_outlier: vec![false; weights.len()], weights, values }
    }

    fn signs(&self) -> Vec<f64> {
        self.values.iter().map(|value| value.signum()).collect()
    }

    fn linearized(&mut self) -> (Vec<f64>, Vec<f64>) {
        let (mut residuals, mut jacobian) = (vec![0.0; self.rows()], vec![0.0; self.rows() * self.values.len()]);
        self.evaluate(&self.signs(), &mut residuals, Some(&mut jacobian));
        (residuals, jacobian)
    }

    /// The residuals of all rows, outliers included.
    fn all_residuals(&self) -> Vec<f64> {
        let mut values = vec![0.0; self.rows()];
        self.program.evaluate_into(&self.sample.input_values(), &self.values, vec![&mut values]);
        let observed = self.sample.target.values.iter().zip(&self.weights);
        values.iter().zip(observed).map(|(&value, (&y, weight))| weight * self.spread.residual(y, value)).collect()
    }

    fn descend(&mut self) {
        let mut parameters = self.signs();
        minimize(self, &mut parameters, STEPS, TOLERANCE);
        self.values.iter_mut().zip(parameters).for_each(|(value, parameter)| *value = value.abs() * parameter);
    }

    /// Fits, and if `is_robust` refits without the rows that lie far off until they stay the same.
    fn settle(&mut self, is_robust: bool) {
        self.descend();
        let rows = self.rows();
        if !is_robust || rows < self.values.len() + FEWEST_SPARE_ROWS {
            return;
        }
        for round in 0..OUTLIER_ROUNDS {
            let sizes: Vec<f64> =
                self.all_residuals().iter().map(|r| if r.is_nan() { f64::MAX } else { r.abs() }).collect();
            let median = median(sizes.clone());
            let kept = || sizes.iter().zip(&self.is_outlier).filter(|(_, is_outlier)| !**is_outlier);
            let spare = kept().count() - self.values.len();
            let deviation = (kept().map(|(size, _)| size * size).sum::<f64>() / spare as f64).sqrt();
            // The median finds suspects, eagerly; the scatter of the other rows then clears them or not.
            let limit = if round == 0 { 0.7 * OUTLIER * median / NORMAL_MEDIAN } else { OUTLIER * deviation };
            let is_far = |(row, &size): (usize, &f64)| {
                let y = self.sample.target.values[row];
                let digit = self.sample.target.rounding.step(y.abs()).max(1e-12 * y.abs());
                size > limit && size / self.weights[row] * self.spread.width(y) > digit
            };
            let mut is_outlier: Vec<bool> = sizes.iter().enumerate().map(is_far).collect();
            let most = if round == 0 { 2.0 * MOST_OUTLIERS } else { MOST_OUTLIERS };
            if is_outlier.iter().filter(|&&is| is).count() as f64
                > (most * rows as f64).min((rows - self.values.len() - 1) as f64)
            {
                is_outlier.fill(false);
            }
            if is_outlier == self.is_outlier {
                break;
            }
            self.is_outlier = is_outlier;
            self.descend();
        }
    }

    /// The negative log likelihood, with each outlier charged as if it lay on the limit.
    fn cost(&self) -> f64 {
        let residuals = self.all_residuals().into_iter().zip(&self.weights).zip(&self.is_outlier);
        let kept: Vec<f64> =
            residuals.filter(|(_, is_outlier)| !**is_outlier).map(|((r, weight), _)| r / weight).collect();
        let variance = kept.iter().map(|r| r * r).sum::<f64>() / kept.len() as f64;
        let widths: f64 = self.sample.target.values.iter().map(|&y| self.spread.width(y).ln()).sum();
        let knee = if matches!(self.spread, Spread::Mixed { .. }) { COST_OF_KNEE } else { 0.0 };
        let outliers = (self.rows() - kept.len()) as f64 * OUTLIER * OUTLIER / 2.0;
        self.rows() as f64 * (variance + f64::MIN_POSITIVE).ln() / 2.0 + widths + knee + outliers
    }
}

impl Residuals for Problem<'_> {
    fn rows(&self) -> usize {
        self.weights.len()
    }

    fn evaluate(&mut self, parameters: &[f64], residuals: &mut [f64], jacobian: Option<&mut [f64]>) {
        let rows = self.rows();
        let values: Vec<f64> = parameters.iter().zip(&self.values).map(|(p, value)| p * value.abs()).collect();
        let jacobian = jacobian.unwrap_or_default();
        let outputs = [&mut *residuals].into_iter().chain(jacobian.chunks_mut(rows)).collect();
        self.program.evaluate_into(&self.sample.input_values(), &values, outputs);
        for (row, residual) in residuals.iter_mut().enumerate() {
            let (predicted, weight) = (*residual, self.weights[row]);
            let kept = |value: f64| if self.is_outlier[row] { 0.0 } else { weight * value };
            *residual = kept(self.spread.residual(self.sample.target.values[row], predicted));
            for (slopes, value) in jacobian.chunks_mut(rows).zip(&self.values) {
                let slope = -slopes[row] * value.abs() / self.spread.width(predicted);
                slopes[row] = kept(if slope.is_finite() { slope } else { 0.0 });
            }
        }
    }
}
