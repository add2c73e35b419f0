//! Distils many noisy rows into a few quiet ones.
//!
//! The best law so far, plus a smooth ridge regression of what it leaves on all rows, estimates the
//! noise-free target far better than any one row does. The scans then work on that estimate.

use crate::evidence::{cholesky, gram, product, solve};
use crate::formula::Function;
use crate::kernels::{add_scaled, apply, dot};

/// Products of two inputs are features only for this many inputs or fewer.
const MOST_QUADRATIC: usize = 10;
/// The prior variances tried for a feature's coefficient, over the variance of the noise.
const PRIOR_VARIANCES: [f64; 6] = [1e-5, 1e-3, 1e-2, 1e-1, 1e1, 1e3];
/// Rows taken at a time, so that the features stay in the cache.
const BLOCK: usize = 512;

/// The smooth part of `residuals`. `ranks` are the inputs, from 0 to 1; `sizes` says how much each row's
/// residual moves when the law is scaled; `centres` are rows around which to put bumps.
pub(super) fn smooth_part(residuals: &[f64], ranks: &[Vec<f64>], sizes: &[f64], centres: &[usize]) -> Option<Vec<f64>> {
    let rows = residuals.len();
    let typical = (dot(sizes, sizes) / rows as f64).sqrt();
    let sizes: Vec<f64> = sizes.iter().map(|size| size / typical).collect();
    let blocks: Vec<(usize, Vec<f64>)> = (0..rows)
        .step_by(BLOCK)
        .map(|start| (start, features(start..rows.min(start + BLOCK), ranks, &sizes, centres)))
        .collect();
    let length = |start: usize| BLOCK.min(rows - start);
    let count = blocks[0].1.len() / length(0);
    let (mut normal, mut part, mut moments) = (vec![0.0; count * count], vec![0.0; count * count], vec![0.0; count]);
    for (start, block) in &blocks {
        gram(block, length(*start), &mut part);
        add_scaled(1.0, &part, &mut normal);
        for (moment, feature) in moments.iter_mut().zip(block.chunks_exact(length(*start))) {
            *moment += dot(feature, &residuals[*start..]);
        }
    }
    let total = dot(residuals, residuals);
    let fit = |variance: f64| {
        let (mut factor, mut coefficients) = (normal.clone(), moments.clone());
        (0..count).for_each(|k| factor[k * count + k] += 1.0 / variance);
        cholesky(&mut factor, count).then_some(())?;
        solve(&factor, &mut coefficients);
        let occam: f64 = (0..count).map(|k| (factor[k * count + k] * variance.sqrt()).ln()).sum();
        Some((occam + 0.5 * rows as f64 * (total - dot(&coefficients, &moments)).ln(), coefficients))
    };
    let (_, coefficients) = PRIOR_VARIANCES.into_iter().filter_map(fit).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let mut smooth = vec![0.0; rows];
    for ((start, block), smooth) in blocks.iter().zip(smooth.chunks_mut(BLOCK)) {
        for (feature, &coefficient) in block.chunks_exact(length(*start)).zip(&coefficients) {
            add_scaled(coefficient, feature, smooth);
        }
    }
    smooth.iter().all(|value| value.is_finite()).then_some(smooth)
}

/// A quadratic and Gaussian bumps, which scale the law, and a plane, which shifts it; one after another.
fn features(rows: std::ops::Range<usize>, ranks: &[Vec<f64>], sizes: &[f64], centres: &[usize]) -> Vec<f64> {
    let sizes = &sizes[rows.clone()];
    let mut linear: Vec<Vec<f64>> =
        ranks.iter().map(|column| column[rows.clone()].iter().map(|rank| 2.0 * rank - 1.0).collect()).collect();
    linear.insert(0, vec![1.0; rows.len()]);
    let mut features = linear.concat();
    for (k, first) in linear.iter().enumerate().take(if ranks.len() <= MOST_QUADRATIC { usize::MAX } else { 1 }) {
        let scaled = product(first, sizes);
        linear[k..].iter().for_each(|second| features.extend(product(&scaled, second)));
    }
    // About the distance between neighbouring centres.
    let width = 0.11 * ranks.len() as f64;
    let envelope: Vec<f64> = sizes.iter().map(|size| (0.8 * size * size + 0.2).sqrt()).collect();
    for &centre in centres {
        let mut bump = vec![0.0; rows.len()];
        for column in ranks {
            let at = column[centre];
            bump.iter_mut().zip(&column[rows.clone()]).for_each(|(sum, rank)| *sum += (rank - at) * (rank - at));
        }
        bump.iter_mut().for_each(|square| *square *= -0.5 / (width * width));
        apply(Function::Exp, &mut bump);
        features.extend(product(&bump, &envelope));
    }
    features
}
