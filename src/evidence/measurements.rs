//! The rows that laws are judged on, and the noise model that suits a law's residuals best.

use super::fit::Lens;
use super::neighbours::{Neighbours, ranks};
use super::tails::{Scatter, Tails};
use super::{Spread, median};
use crate::kernels::{dot, log_abs};
use crate::law::{Rows, Tape, Term};

/// Below this relative scatter, the differences between laws are rounding in their arithmetic.
pub(crate) const ARITHMETIC: f64 = 1e-13;
/// A knee this far below the smallest value makes the noise relative on every row.
const RELATIVE_KNEE: f64 = 1e-4;
const MIXED_KNEES: usize = 4;
/// The prior costs, in nats, of the kinds of spread.
const RELATIVE_COST: f64 = 0.7;
const ABSOLUTE_COST: f64 = 1.2;
const MIXED_COST: f64 = 4.0;

/// One way for the scatter to grow with the value.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Growth {
    /// Infinite for absolute noise.
    pub knee: f64,
    pub is_relative: bool,
    pub floor: f64,
    /// `Σ log dz/dy`, less the cost of this choice.
    pub(super) log_jacobian: f64,
    /// How far off a spoiled row typically lies.
    breadth: f64,
}

impl Growth {
    pub fn spread(&self) -> Spread {
        if self.knee.is_finite() { Spread::Mixed { knee: self.knee } } else { Spread::Absolute }
    }

    pub(super) fn scatter<'a>(&self, residuals: &'a [f64], constants: usize) -> Scatter<'a> {
        Scatter { residuals, constants, floor: self.floor, breadth: self.breadth }
    }
}

/// What the user knows of the errors, in scaled values.
#[derive(Debug, Clone, Default)]
pub(crate) struct ErrorBars {
    pub target: Option<Vec<f64>>,
    /// For each input with error bars, the rows with that input moved by a small share of them.
    pub nudged: Vec<Rows>,
}

impl ErrorBars {
    pub const NUDGE: f64 = 1e-3;
}

/// The rows, with everything about them that no law changes.
#[derive(Debug)]
pub(crate) struct Measurements {
    pub rows: Rows,
    /// Relative, absolute, then those between.
    pub(super) growths: Vec<Growth>,
    pub ranks: Vec<Vec<f64>>,
    bars: ErrorBars,
    pub(super) unit_weights: Vec<f64>,
    pub neighbours: Neighbours,
}

/// A noise model, fitted to one law's residuals.
#[derive(Debug, Clone)]
pub(crate) struct Account {
    pub growth: Growth,
    /// From the error bars and the tails together.
    pub weights: Vec<f64>,
    /// Weighted by the error bars alone.
    pub residuals: Vec<f64>,
    pub variance: f64,
    pub has_tails: bool,
    /// The share of rows that hardly count.
    pub discounted: f64,
    pub(super) log_likelihood: f64,
}

impl Measurements {
    /// `rounding` gives the error that the typed digits leave in a value.
    pub fn new(rows: Rows, bars: ErrorBars, rounding: impl Fn(f64) -> f64) -> Self {
        let target = &rows.target[..rows.count];
        let mut sizes: Vec<f64> = target.iter().map(|y| y.abs()).filter(|&size| size > 0.0).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let at = |share: f64| sizes.get((share * sizes.len() as f64) as usize).or(sizes.last()).copied().unwrap_or(1.0);
        // Squares of the knee must stay in range.
        let least = 1e-140;
        let (low, high) = (at(0.05).max(least), at(0.9).max(least));
        let growth = |knee: f64, cost: f64, is_relative: bool| {
            let widths: Vec<f64> = target
                .iter()
                .map(|y| if knee.is_finite() { y.abs().max((y * y + knee * knee).min(f64::MAX).sqrt()) } else { 1.0 })
                .collect();
            let rounded = median(target.iter().zip(&widths).map(|(&y, width)| rounding(y) / width).collect());
            let unit = if knee.is_finite() { (at(1.0) / knee).min(1.0) } else { at(1.0) };
            let (mut logs, middle) = (widths, median(target.to_vec()));
            let spread = median(target.iter().zip(&logs).map(|(y, width)| (y - middle).abs() / width).collect());
            log_abs(&mut logs);
            let log_jacobian = -logs.iter().sum::<f64>() - cost;
            Growth { knee, is_relative, floor: rounded.max(ARITHMETIC * unit), log_jacobian, breadth: spread.min(unit) }
        };
        let mut growths = vec![growth((RELATIVE_KNEE * at(0.0)).max(least), RELATIVE_COST, true)];
        growths.push(growth(f64::INFINITY, ABSOLUTE_COST, false));
        let knees = MIXED_KNEES.min(1 + (high / low).ln() as usize);
        growths.extend(
            (0..knees).map(|k| growth(low * (high / low).powf((k as f64 + 0.5) / knees as f64), MIXED_COST, false)),
        );
        let ranks = ranks(&rows.inputs, rows.count);
        let neighbours = Neighbours::new(&ranks, rows.count);
        Self { unit_weights: rows.unit_weights(), rows, growths, ranks, bars, neighbours }
    }

    pub(super) fn lens<'a>(&'a self, growth: &Growth, weights: &'a [f64]) -> Lens<'a> {
        Lens { rows: &self.rows, target: &self.rows.target, knee: growth.knee, weights, floor: growth.floor }
    }

    pub fn has_error_bars(&self) -> bool {
        self.bars.target.is_some()
    }

    pub fn has_uncertain_inputs(&self) -> bool {
        !self.bars.nudged.is_empty()
    }

    /// Whether error bars, on the target or on an input, set the rows' weights.
    pub fn is_weighted(&self) -> bool {
        self.has_error_bars() || self.has_uncertain_inputs()
    }

    /// The spread to assume before any law is known: relative, unless the target passes through zero.
    pub fn first_growth(&self) -> Growth {
        let target = &self.rows.target;
        self.growths[if target.iter().all(|y| y * target[0].signum() > 0.0) { 0 } else { 2 }]
    }

    pub fn residuals(&self, growth: &Growth, weights: &[f64], predicted: &[f64]) -> Vec<f64> {
        let (mut residuals, mut slopes) = (vec![0.0; predicted.len()], vec![0.0; predicted.len()]);
        self.lens(growth, weights).residuals(predicted, &mut residuals, &mut slopes);
        residuals
    }

    /// The spread under which the residuals are likeliest, and those residuals. Many rows are judged by
    /// their mean magnitude, which is quicker and which a few wild ones cannot dominate.
    pub fn best_growth(&self, predicted: &[f64]) -> (Growth, Vec<f64>) {
        const MANY_ROWS: usize = 300;
        let count = self.rows.count;
        let judged = self.growths.iter().map(|growth| {
            let residuals = self.residuals(growth, &self.unit_weights, predicted);
            let log_likelihood = if count < MANY_ROWS {
                growth.scatter(&residuals[..count], 1).best().log_likelihood
            } else {
                let sizes: Vec<f64> = residuals.iter().map(|r| r.abs()).collect();
                -(count as f64) * (dot(&sizes, &self.unit_weights) / count as f64).max(growth.floor).ln()
            };
            (growth.log_jacobian + log_likelihood, *growth, residuals)
        });
        let best = judged.reduce(|best, other| if other.0 > best.0 { other } else { best });
        best.map_or_else(|| unreachable!("there is always a spread"), |(_, growth, residuals)| (growth, residuals))
    }

    /// The weights that the error bars give: the inputs' are carried through the law. Where the target
    /// has none, its own scatter is what the residuals show.
    fn by_error_bars(&self, law: &Term, predicted: &[f64]) -> Option<(Growth, Vec<f64>)> {
        let mut variances: Vec<f64> = match &self.bars.target {
            Some(bars) => bars.iter().map(|bar| bar * bar).collect(),
            None if !self.has_uncertain_inputs() => return None,
            None => {
                let (growth, residuals) = self.best_growth(predicted);
                let typical =
                    median(residuals[..self.rows.count].iter().map(|r| r * r).collect()).max(growth.floor.powi(2));
                self.rows.target.iter().map(|&y| typical * growth.spread().width(y).powi(2)).collect()
            }
        };
        for rows in &self.bars.nudged {
            for ((variance, moved), f) in variances.iter_mut().zip(Tape::evaluate(law, rows)).zip(predicted) {
                *variance += Some(((moved - f) / ErrorBars::NUDGE).powi(2)).filter(|v| v.is_finite()).unwrap_or(0.0);
            }
        }
        // An error bar of zero would make its row the only one.
        let least = (1e-6 * median(variances.clone())).max(self.growths[1].floor.powi(2) * 1e-200);
        let weights: Vec<f64> =
            variances.iter().zip(&self.unit_weights).map(|(v, unit)| unit / v.max(least).sqrt()).collect();
        let log_jacobian = weights[..self.rows.count].iter().map(|weight| weight.ln()).sum();
        let floor = if self.bars.target.is_some() { 1.0 } else { ARITHMETIC };
        Some((Growth { knee: f64::INFINITY, is_relative: false, floor, log_jacobian, breadth: 0.0 }, weights))
    }

    /// The best noise model for a law's predictions. `wary` takes heavy tails at any sign of them, to
    /// free a fit that spoiled rows have pulled off.
    pub fn account(&self, law: &Term, predicted: &[f64], constants: usize, wary: bool) -> Account {
        let (growth, mut weights, mut residuals) = match self.by_error_bars(law, predicted) {
            Some((growth, weights)) => (growth, weights.clone(), self.residuals(&growth, &weights, predicted)),
            None => {
                let (growth, residuals) = self.best_growth(predicted);
                (growth, self.unit_weights.clone(), residuals)
            }
        };
        residuals.truncate(self.rows.count);
        let scatter = growth.scatter(&residuals, constants);
        let mut tails = scatter.best();
        if wary && tails.shares.is_none() && scatter.allows_tails() && !scatter.looks_gaussian(tails.variance) {
            tails = scatter.heavy();
        }
        let Tails { log_likelihood, variance, shares } = tails;
        let discounted = shares.iter().flatten().filter(|&&share| share < 0.25).count() as f64 / self.rows.count as f64;
        weights.iter_mut().zip(shares.iter().flatten()).for_each(|(weight, share)| *weight *= share.sqrt());
        let log_likelihood = log_likelihood + growth.log_jacobian;
        Account { growth, weights, residuals, variance, has_tails: shares.is_some(), discounted, log_likelihood }
    }
}
