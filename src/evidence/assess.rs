//! The full evidence for a law, with the noise model that suits it best.
//!
//! `log evidence = log likelihood − cost of the structure − cost of the constants − cost of the noise model`

use super::fit::{Fit, Lens, Posterior};
use super::neighbours::{Neighbours, Trend, ranks};
use super::tails::{Scatter, Tails, median};
use crate::kernels::{dot, log_abs};
use crate::law::{Rows, Space, Tape, Term};

/// Below this relative scatter, the differences between laws are rounding in their arithmetic.
pub(crate) const ARITHMETIC: f64 = 1e-13;
/// A formula with more fitted constants can meet smooth rows that closely without being their law.
pub(crate) const SERIES_CONSTANTS: usize = 5;
/// The rounding of all the typed columns leaves up to this many of the target's finest steps, and a short law
/// that leaves less, and less than this share of its value, is exact as far as the table can show.
const TYPED_STEPS: f64 = 30.0;
const TYPED_SHARE: f64 = 1e-4;
const TYPED_LENGTH: f64 = 30.0;
/// A knee this far below the smallest value makes the noise relative on every row.
const RELATIVE_KNEE: f64 = 1e-4;
const MIXED_KNEES: usize = 4;
/// The prior costs, in nats, of the kinds of spread.
const RELATIVE_COST: f64 = 0.7;
const ABSOLUTE_COST: f64 = 1.2;
const MIXED_COST: f64 = 4.0;
/// Fits stop when a step promises less than this many nats.
const NATS: f64 = 0.01;
const STEPS: usize = 20;

pub(crate) fn meets_typed_digits(scatter_in_steps: f64, relative_scatter: f64, complexity: f64) -> bool {
    scatter_in_steps <= TYPED_STEPS && relative_scatter <= TYPED_SHARE && complexity <= TYPED_LENGTH
}

/// One way for the scatter to grow with the value.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Growth {
    /// Infinite for absolute noise.
    pub knee: f64,
    pub is_relative: bool,
    pub floor: f64,
    /// `Σ log dz/dy`, less the cost of this choice.
    log_jacobian: f64,
    /// How far off a spoiled row typically lies.
    breadth: f64,
}

impl Growth {
    fn scatter<'a>(&self, residuals: &'a [f64], constants: usize) -> Scatter<'a> {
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
    growths: Vec<Growth>,
    pub ranks: Vec<Vec<f64>>,
    bars: ErrorBars,
    unit_weights: Vec<f64>,
    pub neighbours: Neighbours,
}

/// A law fitted on all rows.
#[derive(Debug, Clone)]
pub(crate) struct Assessed {
    pub law: Term,
    pub structure: f32,
    pub complexity: f32,
    pub log_evidence: f64,
    pub log_likelihood: f64,
    pub growth: Growth,
    /// Of the weighted residuals, spoiled rows aside.
    pub scatter: f64,
    /// The same, as a share of the law's values.
    pub relative_scatter: f64,
    pub has_tails: bool,
    /// The share of rows that hardly count.
    pub discounted: f64,
    pub trend: Trend,
    /// Of the logarithms of the free numbers.
    pub covariance: Vec<f64>,
    pub constants: usize,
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
    log_likelihood: f64,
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

    fn lens<'a>(&'a self, growth: &Growth, weights: &'a [f64]) -> Lens<'a> {
        Lens { rows: &self.rows, target: &self.rows.target, knee: growth.knee, weights, floor: growth.floor }
    }

    pub fn has_error_bars(&self) -> bool {
        self.bars.target.is_some()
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
            None if self.bars.nudged.is_empty() => return None,
            None => {
                let (growth, residuals) = self.best_growth(predicted);
                let typical =
                    median(residuals[..self.rows.count].iter().map(|r| r * r).collect()).max(growth.floor.powi(2));
                let width = |y: &f64| if growth.knee.is_finite() { y * y + growth.knee * growth.knee } else { 1.0 };
                self.rows.target.iter().map(|y| typical * width(y)).collect()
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

    /// Fits the noise model and the constants in turn, until neither moves.
    fn settle(&self, fit: &mut Fit, mut wary: bool) -> Option<Account> {
        const ROUNDS: usize = 5;
        const SETTLED_NATS: f64 = 0.1;
        fit.tape.forward(None);
        fit.tape.output().iter().all(|f| f.is_finite()).then_some(())?;
        let mut account = self.account(&fit.law(), fit.tape.output(), fit.constants(), wary);
        for _ in 0..ROUNDS {
            fit.descend(&self.lens(&account.growth, &account.weights), STEPS, NATS).then_some(())?;
            let next = self.account(&fit.law(), fit.tape.output(), fit.constants(), false);
            let is_plain = !account.has_tails && !next.has_tails && next.growth.knee == account.growth.knee;
            let has_stalled = !wary && next.log_likelihood < account.log_likelihood + SETTLED_NATS;
            (account, wary) = (next, false);
            if has_stalled || is_plain && self.bars.nudged.is_empty() {
                break;
            }
        }
        (fit.make_real() && account.log_likelihood.is_finite()).then_some(account)
    }

    /// A fit to logarithms finds the geometric mean, which lies `σ²/2` below the law if the noise is
    /// symmetric in the values themselves. Where that exceeds the error of the fit, the skew of the
    /// logarithms tells which it is, and the target is raised to make up for it.
    pub fn remove_log_bias(&mut self, best: &Assessed) {
        const FARTHEST: f64 = 4.0;
        const LEAST_NATS: f64 = 0.1;
        let (count, scatter) = (self.rows.count, best.scatter);
        if !best.growth.is_relative || count as f64 * scatter * scatter / 8.0 < LEAST_NATS {
            return;
        }
        let predicted = Tape::evaluate(&best.law, &self.rows);
        let ratios: Vec<f64> = (self.rows.target.iter().zip(predicted).take(count).map(|(y, f)| y / f))
            .filter(|ratio| ratio.ln().abs() < FARTHEST * scatter)
            .collect();
        let logs: Vec<f64> = ratios.iter().map(|ratio| ratio.ln()).collect();
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let skew = |values: &[f64]| {
            let centre = mean(values);
            values.iter().map(|value| (value - centre).powi(3)).sum::<f64>().abs()
        };
        if skew(&ratios) < skew(&logs) {
            let rise = mean(&ratios) / mean(&logs).exp();
            self.rows.target.iter_mut().for_each(|y| *y *= rise);
        }
    }

    /// A law's values when fitted to the last digit under one noise model: with its simple numbers fixed,
    /// and with them free. Two spellings of one law agree in either.
    pub fn converged(&self, law: &Term, account: &Account, space: &Space) -> [Vec<f64>; 2] {
        const FINE_NATS: f64 = 1e-8;
        [Fit::resume(law, 0.0, &self.rows, space), Fit::new(law.clone(), &self.rows, space)].map(|mut fit| {
            fit.descend(&self.lens(&account.growth, &account.weights), STEPS, FINE_NATS);
            fit.tape.output().to_vec()
        })
    }

    /// The covariance about the present constants, averaged over the noise models by their evidence.
    /// A few rows cannot tell those apart, and the one that wins is often the one that flatters the fit.
    fn hedged_covariance(&self, fit: &mut Fit, chosen: &Assessed) -> Vec<f64> {
        /// Student's t holds this much less information than its weights suggest.
        const HEAVY_TAILS: f64 = 1.4;
        let centre = fit.logs();
        let own = chosen.covariance.iter().map(|entry| entry * if chosen.has_tails { HEAVY_TAILS } else { 1.0 });
        let (mut sum, mut total): (Vec<f64>, f64) = (own.collect(), 1.0);
        for growth in self.growths.iter().filter(|growth| chosen.has_tails || growth.knee != chosen.growth.knee) {
            let lens = self.lens(growth, &self.unit_weights);
            let is_finite = fit.descend(&lens, STEPS, NATS);
            let residuals = self.residuals(growth, &self.unit_weights, fit.tape.output());
            let tails = growth.scatter(&residuals[..self.rows.count], centre.len()).gaussian();
            let Some(posterior) = fit.posterior(&lens, tails.variance).filter(|_| is_finite) else { break };
            let evidence = tails.log_likelihood + growth.log_jacobian - f64::from(chosen.structure) - posterior.cost;
            let weight = (evidence - chosen.log_evidence).min(0.0).exp();
            let shifts: Vec<f64> = fit.logs().iter().zip(&centre).map(|(moved, centre)| moved - centre).collect();
            let products = shifts.iter().flat_map(|a| shifts.iter().map(move |b| a * b));
            for ((sum, entry), product) in sum.iter_mut().zip(&posterior.covariance).zip(products) {
                *sum += weight * (entry + product);
            }
            total += weight;
        }
        sum.iter().map(|entry| entry / total).collect()
    }

    /// As [`assess`](Self::assess), with the covariance that is to be reported.
    pub fn polish(&self, law: &Assessed, space: &Space, margin: impl Fn(usize) -> f64) -> Option<Assessed> {
        const FEW_ROWS: usize = 100;
        let polished = self.assess(law.law.clone(), law.structure, space, margin)?;
        if self.rows.count > FEW_ROWS || self.has_error_bars() || !self.bars.nudged.is_empty() {
            return Some(polished);
        }
        let mut fit = Fit::resume(&polished.law, polished.complexity - polished.structure, &self.rows, space);
        Some(Assessed { covariance: self.hedged_covariance(&mut fit, &polished), ..polished })
    }

    /// Fits an arranged law on all rows. A constant snaps only if that gains `margin(term)` nats.
    pub fn assess(&self, law: Term, structure: f32, space: &Space, margin: impl Fn(usize) -> f64) -> Option<Assessed> {
        let finish = |fit: &mut Fit, wary: bool| -> Option<(Assessed, Posterior)> {
            let account = self.settle(fit, wary)?;
            let lens = self.lens(&account.growth, &account.weights);
            let scatter = account.variance.sqrt();
            let weighted = self.residuals(&account.growth, &account.weights, fit.tape.output());
            let trend =
                if scatter > account.growth.floor { self.neighbours.trend(&weighted) } else { Trend::default() };
            // Correlated rows are worth fewer independent ones.
            let correlation = if trend.gain > 0.0 { trend.correlation } else { 0.0 };
            let inflation = ((1.0 + correlation) / (1.0 - correlation)).min(lens.count() / 4.0).max(1.0);
            let posterior = fit.posterior(&lens, account.variance * inflation)?;
            let assessed = Assessed {
                law: fit.law(),
                structure,
                complexity: structure + fit.typical_cost(),
                log_evidence: account.log_likelihood + trend.gain.max(0.0) - f64::from(structure) - posterior.cost,
                log_likelihood: account.log_likelihood,
                growth: account.growth,
                scatter,
                discounted: account.discounted,
                has_tails: account.has_tails,
                relative_scatter: scatter * (lens.count() / dot(fit.tape.slope(0), fit.tape.slope(0))).sqrt(),
                trend,
                covariance: posterior.covariance.clone(),
                constants: fit.constants(),
            };
            assessed.log_evidence.is_finite().then_some((assessed, posterior))
        };
        let mut fit = Fit::new(law, &self.rows, space);
        let (free, posterior) = finish(&mut fit, true)?;
        let snapped =
            fit.snap(&posterior, margin).then(|| finish(&mut fit, false)).flatten().map(|(snapped, _)| snapped);
        Some(snapped.filter(|snapped| snapped.log_evidence > free.log_evidence).unwrap_or(free))
    }
}
