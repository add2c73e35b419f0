//! The shape of the scatter: Gaussian, heavy-tailed, or Gaussian with a few spoiled rows.

use std::f64::consts::{PI, TAU};

use super::median;
use crate::formula::Function;
use crate::kernels::{apply, dot, log_abs};

/// Student's t with four degrees of freedom, and the logarithm of its density at zero.
const FREEDOM: f64 = 4.0;
const STUDENT_PEAK: f64 = -0.980_829_253_011_726;
/// The share of rows expected to be spoiled, in a table that has any.
const SPOILED_SHARE: f64 = 0.06;
/// The prior costs, in nats, of the two shapes that are not Gaussian.
const HEAVY_COST: f64 = 2.0;
const SPOILED_COST: f64 = 1.5;
/// With fewer rows to spare, giving up on some would let any law fit the rest.
const LEAST_SPARE_ROWS: usize = 8;
const ITERATIONS: usize = 6;

/// The best account of some residuals by one shape.
#[derive(Debug, Clone)]
pub(super) struct Tails {
    /// Less the shape's cost.
    pub log_likelihood: f64,
    pub variance: f64,
    /// How much each squared residual counts; `None` where all count fully.
    pub shares: Option<Vec<f64>>,
}

/// Residuals, and what is known of their size.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scatter<'a> {
    pub residuals: &'a [f64],
    pub constants: usize,
    pub floor: f64,
    /// How far off a spoiled row typically lies.
    pub breadth: f64,
}

fn sum_of_logs(mut values: Vec<f64>) -> f64 {
    log_abs(&mut values);
    values.iter().sum()
}

impl Scatter<'_> {
    fn count(&self) -> f64 {
        self.residuals.len() as f64
    }

    pub fn allows_tails(&self) -> bool {
        self.residuals.len() >= self.constants + LEAST_SPARE_ROWS
    }

    pub fn best(&self) -> Tails {
        let gaussian = self.gaussian();
        if !self.allows_tails() || self.looks_gaussian(gaussian.variance) {
            return gaussian;
        }
        let others = [self.heavy(), self.spoiled()];
        others
            .into_iter()
            .fold(gaussian, |best, other| if other.log_likelihood > best.log_likelihood { other } else { best })
    }

    /// A quick test that saves fitting the other shapes: no excess kurtosis, and no far row.
    pub fn looks_gaussian(&self, variance: f64) -> bool {
        let squares: Vec<f64> = self.residuals.iter().map(|r| r * r / variance).collect();
        let farthest = 9.0 + 2.0 * self.count().ln();
        dot(&squares, &squares) < 3.3 * self.count() && squares.iter().all(|&square| square < farthest)
    }

    fn bounded(&self, squares: f64, rows: f64) -> f64 {
        (squares / (rows - self.constants as f64).max(1.0)).max(self.floor * self.floor)
    }

    pub fn gaussian(&self) -> Tails {
        let squares = dot(self.residuals, self.residuals);
        let variance = self.bounded(squares, self.count());
        Tails {
            log_likelihood: -0.5 * (self.count() * (TAU * variance).ln() + squares / variance),
            variance,
            shares: None,
        }
    }

    /// The squared residuals, and a variance that the far ones have not touched.
    fn start(&self) -> (Vec<f64>, f64) {
        const MEDIAN_OF_CHI_SQUARED: f64 = 0.455;
        let squares: Vec<f64> = self.residuals.iter().map(|r| r * r).collect();
        let typical = median(squares.clone()) / MEDIAN_OF_CHI_SQUARED;
        (squares, self.bounded(typical * self.count(), self.count()))
    }

    pub fn heavy(&self) -> Tails {
        let (squares, mut variance) = self.start();
        let mut shares = vec![1.0; squares.len()];
        for _ in 0..ITERATIONS {
            let (above, below) = ((FREEDOM + 1.0) * variance, FREEDOM * variance);
            shares.iter_mut().zip(&squares).for_each(|(share, square)| *share = above / (below + square));
            variance = self.bounded(dot(&shares, &squares), self.count());
        }
        let tails = sum_of_logs(squares.iter().map(|square| 1.0 + square / (FREEDOM * variance)).collect());
        let log_likelihood = self.count() * (STUDENT_PEAK - 0.5 * variance.ln()) - 0.5 * (FREEDOM + 1.0) * tails;
        Tails { log_likelihood: log_likelihood - HEAVY_COST, variance, shares: Some(shares) }
    }

    /// A mixture of a Gaussian and a broad Cauchy distribution, fitted by expectation–maximisation.
    fn spoiled(&self) -> Tails {
        const LEAST_BREADTH: f64 = 6.0;
        let (squares, mut variance) = self.start();
        let (mut shares, mut densities) = (squares.clone(), squares.clone());
        let mut used = variance;
        for _ in 0..ITERATIONS {
            let breadth = self.breadth.max(LEAST_BREADTH * variance.sqrt());
            let (peak, decay) = ((1.0 - SPOILED_SHARE) / (TAU * variance).sqrt(), -0.5 / variance);
            shares.iter_mut().zip(&squares).for_each(|(share, square)| *share = (square * decay).max(-300.0));
            apply(Function::Exp, &mut shares);
            for ((share, density), square) in shares.iter_mut().zip(&mut densities).zip(&squares) {
                *density = peak * *share + SPOILED_SHARE * breadth / (PI * (breadth * breadth + square));
                *share *= peak / *density;
            }
            (used, variance) = (variance, self.bounded(dot(&shares, &squares), shares.iter().sum()));
        }
        Tails { log_likelihood: sum_of_logs(densities) - SPOILED_COST, variance: used, shares: Some(shares) }
    }
}
