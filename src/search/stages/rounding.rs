//! Rounds a regression's coefficients to exact exponents with a K-best sphere decoder: one unknown at a
//! time, each given those already rounded, keeping the few cheapest ways so far.

use smallvec::SmallVec;

use crate::evidence::{LinearFit, Prior, costs};
use crate::groups::{Exponent, ONE, to_float};
use crate::law::Shape;

#[derive(Debug, Clone, Copy)]
pub(super) enum Unknown {
    /// These come first, and are not rounded.
    Continuous,
    Exponent,
    Power {
        shape: Shape,
        is_optional: bool,
    },
}

impl Unknown {
    /// The standard deviation of a weak Gaussian prior, which settles columns that move together.
    pub fn prior_width(&self) -> f64 {
        match self {
            Self::Continuous => 1e9,
            Self::Exponent | Self::Power { .. } => 3.0,
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Rounded {
    /// One for each unknown; zero for the continuous ones.
    pub values: SmallVec<[Exponent; 16]>,
    pub squares: f64,
    pub power_cost: f32,
    exponent_cost: f32,
}

/// The exponents worth trying for an estimate with this standard error.
fn choices(estimate: f64, error: f64) -> SmallVec<[Exponent; 12]> {
    const LARGEST: f64 = 16.0;
    let estimate = estimate.clamp(-LARGEST, LARGEST);
    let nearest = |denominator: Exponent| {
        let scaled = estimate * f64::from(denominator);
        (scaled + 0.5f64.copysign(scaled)) as Exponent * (ONE / denominator)
    };
    let whole = nearest(1);
    let mut choices: SmallVec<_> =
        smallvec::smallvec![whole, whole + if estimate > to_float(whole) { ONE } else { -ONE }];
    let coarse = [0, ONE, -ONE, ONE / 2, -ONE / 2, 2 * ONE, -2 * ONE].into_iter();
    let coarse = coarse.filter(|&exponent| exponent == 0 || (to_float(exponent) - estimate).abs() < 2.0 * error);
    let fine =
        [2, 3, 4, 5, 6].into_iter().filter(|&denominator| error * f64::from(denominator) < 0.6 || denominator == 2);
    for exponent in coarse.chain(fine.map(nearest)) {
        if !choices.contains(&exponent) {
            choices.push(exponent);
        }
    }
    choices
}

/// The `width` roundings with the least `cost + weight · log(sum of squares)`.
pub(crate) fn round(fit: &LinearFit, unknowns: &[Unknown], weight: f64, prior: &Prior, width: usize) -> Vec<Rounded> {
    let start = Rounded {
        values: smallvec::smallvec![0; unknowns.len()],
        squares: fit.squares,
        power_cost: 0.0,
        exponent_cost: 0.0,
    };
    let mut beam = vec![start];
    let mut steps: Vec<(f32, usize, Exponent, f64, f32)> = Vec::new();
    for (level, unknown) in unknowns.iter().enumerate().rev() {
        if matches!(unknown, Unknown::Continuous) {
            break;
        }
        steps.clear();
        for (k, old) in beam.iter().enumerate() {
            let (estimate, stiffness) = fit.given(level, |later| to_float(old.values[later]));
            for exponent in choices(estimate, (old.squares / (2.0 * weight * stiffness)).sqrt()) {
                let cost = match *unknown {
                    Unknown::Power { is_optional: false, .. } if exponent == 0 => continue,
                    Unknown::Power { .. } if exponent == 0 => -costs::FACTOR,
                    Unknown::Power { shape, .. } => costs::power(shape, exponent),
                    _ => prior.step(exponent),
                };
                let squares = old.squares + stiffness * (to_float(exponent) - estimate).powi(2);
                let misfit = weight as f32 * ((squares / fit.squares) as f32).ln();
                steps.push((old.power_cost + old.exponent_cost + cost + misfit, k, exponent, squares, cost));
            }
        }
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let extend = |&(_, k, exponent, squares, cost): &(f32, usize, Exponent, f64, f32)| {
            let mut rounded = Rounded { squares, ..beam[k].clone() };
            rounded.values[level] = exponent;
            *if matches!(unknown, Unknown::Exponent) { &mut rounded.exponent_cost } else { &mut rounded.power_cost } +=
                cost;
            rounded
        };
        beam = steps.iter().take(width).map(extend).collect();
    }
    beam
}
