//! Finds starting values for the constants of any formula, with no help from the user.
//!
//! Constants that enter linearly are solved for, so only the others are guessed (variable projection).
//! The formula itself gives their scale: in `exp(-k*t)`, `k` is about `1/t`. Many guesses are scored,
//! and the best few are followed downhill.

use rand::RngExt;

use crate::data::{Column, Sample};
use crate::error::Result;
use crate::evidence::{Residuals, cholesky, gram, minimize, solve};
use crate::formula::{Expr, Function, Program};
use crate::kernels::dot;
use crate::run::{Random, random};
use crate::units::{Dimension, to_float};

/// Guesses for each constant that is not linear. A frequency needs a few hundred to land in its basin.
const GUESSES: usize = 1000;
/// Beyond this many such constants, more guesses would not cover their space either.
const MOST_GUESSED: usize = 4;
const FOLLOWED: usize = 24;
const STEPS: usize = 60;
/// Keeps the linear system solvable where two constants do the same job.
const RIDGE: f64 = 1e-13;

/// The constants' values that give the least sum of squares of `weights · (formula − target)`, if any is finite.
pub(super) fn starting_values(
    formula: &Expr,
    constants: &[&str],
    sample: &Sample,
    weights: &[f64],
) -> Result<Option<Vec<f64>>> {
    let mut linear: Vec<&str> = Vec::new();
    for &name in constants {
        let slope = formula.derivative(name);
        let is_free_of = |other: &&str| !slope.names().contains(other);
        if !slope.is_zero() && !has_kink(formula, name) && linear.iter().chain([&name]).all(is_free_of) {
            linear.push(name);
        }
    }
    let guessed: Vec<&str> = constants.iter().copied().filter(|name| !linear.contains(name)).collect();
    let symbols = [linear.as_slice(), &guessed].concat();
    let outputs: Vec<Expr> =
        [formula.clone()].into_iter().chain(symbols.iter().map(|k| formula.derivative(k))).collect();
    let mut problem = Projected {
        program: Program::compile(&outputs, &sample.input_names(), &symbols)?,
        sample,
        weights,
        linear: linear.len(),
        values: vec![0.0; symbols.len()],
        scales: Vec::new(),
    };

    // With a base dimension for each column, a constant's dimension names the columns that set its scale.
    let own_base = |name: &str| sample.column(name).map(|_| Dimension::base(name));
    let scales = formula.deduce(&sample.target.name, &symbols, own_base)?.dimensions.split_off(linear.len());
    let mut generator = random(0, 0);
    let mut residuals = vec![0.0; weights.len()];
    let ones = vec![1.0; guessed.len()];
    let mut guesses = Vec::new();
    for _ in 0..=GUESSES * guessed.len().min(MOST_GUESSED) {
        problem.scales = scales.iter().map(|scale| guess(scale, sample, &mut generator)).collect();
        problem.evaluate(&ones, &mut residuals, None);
        guesses.push((dot(&residuals, &residuals), problem.scales.clone()));
    }
    guesses.retain(|(squares, _)| squares.is_finite());
    guesses.sort_by(|a, b| a.0.total_cmp(&b.0));

    // The best guesses tend to share one basin, so the later ones are taken from ever further down.
    let picks = (0..FOLLOWED).map(|k| k + k.pow(3) * guesses.len() / (2 * FOLLOWED.pow(3)));
    let mut best: Option<(f64, Vec<f64>)> = None;
    for (_, start) in picks.filter_map(|k| guesses.get(k)) {
        problem.scales.clone_from(start);
        let mut parameters = ones.clone();
        let squares = minimize(&mut problem, &mut parameters, STEPS, 1e-12);
        problem.evaluate(&parameters, &mut residuals, None);
        // Where a sign is free, as in `(x/w)^2`, a reader expects the positive value.
        let negatives = |values: &[f64]| values.iter().filter(|value| **value < 0.0).count() as f64;
        let score = squares * (1.0 + 1e-6 * negatives(&problem.values));
        if score < best.as_ref().map_or(f64::INFINITY, |best| best.0) {
            best = Some((score, problem.values.clone()));
        }
    }
    let place = |name| symbols.iter().position(|symbol| symbol == name);
    Ok(best.map(|(_, values)| constants.iter().filter_map(place).map(|k| values[k]).collect()))
}

/// Whether `name` stands inside `sign`, where a derivative does not show it.
fn has_kink(formula: &Expr, name: &str) -> bool {
    let mut found = false;
    formula.walk(&mut |node| found |= matches!(node, Expr::Call(Function::Sign, x) if x.names().contains(&name)));
    found
}

/// A constant may be a place among its columns' values, a width within their range, or merely of their size.
fn guess(scale: &Dimension, sample: &Sample, generator: &mut Random) -> f64 {
    let row = generator.random_range(0..sample.target.values.len() as u64) as usize;
    let kind = generator.random_range(0..if scale.is_dimensionless() { 1 } else { 4u32 });
    let width = generator.random_range(-4.5..1.5f64).exp();
    let size = |column: &Column| {
        let (least, most) = column.range();
        let size = if kind == 1 { (most - least) * width } else { column.values[row].abs() };
        if size > 0.0 { size } else { least.abs().max(most.abs()) }
    };
    let sizes = scale.exponents().filter_map(|(name, power)| Some(size(sample.column(name)?).powf(to_float(power))));
    let factor = match kind {
        0 => generator.random_range(-2.0..2.0f64),
        2 => generator.random_range(-7.0..7.0),
        _ => 0.0,
    };
    sizes.product::<f64>() * factor.exp() * if generator.random_bool(0.3) { -1.0 } else { 1.0 }
}

/// The residuals as a function of the guessed constants, with the linear ones at their best.
struct Projected<'a> {
    /// The formula, and its derivative by each constant. The linear constants come first.
    program: Program,
    sample: &'a Sample,
    weights: &'a [f64],
    linear: usize,
    /// Of all the constants, as last evaluated.
    values: Vec<f64>,
    /// The parameters are multiples of these.
    scales: Vec<f64>,
}

impl Projected<'_> {
    /// The first `count` outputs, weighted, with the target taken from the formula.
    fn weighted(&self, count: usize) -> Vec<f64> {
        let rows = self.rows();
        let mut outputs = vec![0.0; count * rows];
        self.program.evaluate_into(&self.sample.input_values(), &self.values, outputs.chunks_mut(rows).collect());
        outputs.iter_mut().zip(&self.sample.target.values).for_each(|(value, observed)| *value -= observed);
        outputs.iter_mut().zip(self.weights.iter().cycle()).for_each(|(value, weight)| *value *= weight);
        outputs
    }
}

impl Residuals for Projected<'_> {
    fn rows(&self) -> usize {
        self.weights.len()
    }

    fn evaluate(&mut self, parameters: &[f64], residuals: &mut [f64], jacobian: Option<&mut [f64]>) {
        let (rows, linear) = (self.rows(), self.linear);
        self.values[..linear].fill(0.0);
        self.values[linear..].iter_mut().zip(parameters.iter().zip(&self.scales)).for_each(|(k, (p, s))| *k = p * s);
        let outputs = self.weighted(1 + linear);
        let (offset, basis) = outputs.split_at(rows);
        let mut factor = vec![0.0; linear * linear];
        gram(basis, rows, &mut factor);
        factor.iter_mut().step_by(linear + 1).for_each(|diagonal| *diagonal *= 1.0 + RIDGE);
        if !cholesky(&mut factor, linear) {
            return residuals.fill(f64::NAN);
        }
        let project_out = |vector: &mut [f64]| {
            let mut shares: Vec<f64> = basis.chunks(rows).map(|column| dot(column, vector)).collect();
            solve(&factor, &mut shares);
            for (column, share) in basis.chunks(rows).zip(&shares) {
                vector.iter_mut().zip(column).for_each(|(value, along)| *value -= share * along);
            }
            shares
        };
        residuals.copy_from_slice(offset);
        self.values.iter_mut().zip(project_out(residuals)).for_each(|(value, share)| *value = -share);
        let Some(jacobian) = jacobian else { return };
        jacobian.copy_from_slice(&self.weighted(1 + self.values.len())[(1 + linear) * rows..]);
        for (slopes, scale) in jacobian.chunks_mut(rows).zip(&self.scales) {
            slopes.iter_mut().for_each(|slope| *slope = if slope.is_finite() { *slope * scale } else { 0.0 });
            project_out(slopes);
        }
    }
}
