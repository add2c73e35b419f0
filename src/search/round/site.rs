//! One term of a law, with the values that it should have for the law to meet every row.

use std::f64::consts::{PI, TAU};

use super::context::Context;
use crate::evidence::{Basis, Lens, product};
use crate::formula::Function;
use crate::groups::{Chart, Monomial, is_odd, to_float};
use crate::kernels::dot;
use crate::law::{Kind, Logs, Slot, Tape, Term};

/// No row counts for more than this many times the upper quartile of the weights: the rest of the law
/// is imperfect, and near a singularity one row would decide everything.
const HEAVIEST: f64 = 5.0;
/// A term is beyond repair if no value of it suits more than this share of the rows.
const LEAST_SOLVABLE: f64 = 0.6;

#[derive(Debug)]
pub(crate) struct Site<'a> {
    pub law: &'a Term,
    pub index: usize,
    pub term: &'a Term,
    pub slot: Slot,
    pub current: Vec<f64>,
    pub wanted: Vec<f64>,
    /// The derivative of the weighted residual by the term, and by its logarithm.
    pub gain: Vec<f64>,
    pub log_gain: Vec<f64>,
    /// `log_gain`, but zero where the term is lost in the noise, so that its logarithm means nothing.
    pub log_weights: Vec<f64>,
    /// What the constants outside the term can do to the weighted residual.
    pub outside: Basis,
}

impl<'a> Site<'a> {
    pub fn new(law: &'a Term, index: usize, context: &Context) -> Option<Self> {
        let (lens, space) = (&context.lens, context.space());
        let mut tape = Tape::new(law, lens.rows);
        tape.forward(None);
        let (node, rows) = (tape.terms[index], lens.rows.len());
        let current = tape.value(node).to_vec();
        let mut wanted = wanted(&tape, node, lens.target);
        let mut weights = lens.weights.to_vec();
        for ((wanted, weight), current) in wanted.iter_mut().zip(&mut weights).zip(&current) {
            if !wanted.is_finite() {
                (*wanted, *weight) = (*current, 0.0);
            }
        }
        let solvable = |weights: &[f64]| weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
        (solvable(&weights) > LEAST_SOLVABLE * solvable(lens.weights)).then_some(())?;

        tape.forward(Some((node, &wanted)));
        let (mut residuals, mut seed) = (vec![0.0; rows], vec![0.0; rows]);
        Lens { weights: &weights, ..*lens }.residuals(tape.output(), &mut residuals, &mut seed);
        tape.backward(&seed);
        let mut sizes: Vec<f64> = tape.slope(node)[..lens.rows.count].iter().map(|slope| slope.abs()).collect();
        let quartile = 3 * sizes.len() / 4;
        let cap = HEAVIEST * *sizes.select_nth_unstable_by(quartile, f64::total_cmp).1;
        seed.iter_mut().zip(tape.slope(node)).for_each(|(seed, slope)| *seed *= (cap / slope.abs()).min(1.0));
        tape.backward(&seed);

        let gain = if index == 0 { seed } else { tape.slope(tape.nodes[node].parent).to_vec() };
        let log_gain = product(&gain, &wanted);
        dot(&log_gain, &log_gain).is_normal().then_some(())?;
        let (slots, terms) = (law.slots(space), law.terms());
        let is_free = |other: usize| match tape.terms.binary_search(&other) {
            Ok(term) => !slots[term].pinned && (term == 0 || terms[term].exact.is_none()),
            Err(_) => tape.nodes[other].kind == Kind::Fitted,
        };
        let mut outside = Basis::new(rows);
        for other in (0..tape.nodes.len()).filter(|&other| is_free(other) && !tape.is_inside(other, node)) {
            tape.sensitivity(other, &mut residuals);
            outside.push(&residuals);
        }
        Some(Self {
            law,
            index,
            term: terms[index],
            slot: slots[index],
            current,
            wanted,
            gain,
            log_weights: audible(&log_gain, context),
            log_gain,
            outside,
        })
    }

    /// The monomials that spare this term a hidden constant if `coherent`, else all others: their chart
    /// and one of them. `None` where there are none.
    pub fn monomials<'c>(&self, coherent: bool, context: &'c Context) -> Option<(&'c Chart, Monomial)> {
        let lattice = &context.space().lattice;
        let origin = match self.index {
            0 => lattice.of_target,
            _ if self.slot.pinned => Some(self.term.lead()),
            _ => Some(self.slot.required),
        };
        if coherent {
            return Some((&lattice.coherent, origin?));
        }
        let has_others = origin.is_none() || !lattice.coherent.bound.is_empty();
        (has_others && context.settings.hidden_constants).then_some((&lattice.unconstrained, Monomial::EMPTY))
    }

    pub fn replaced_by(&self, term: Term) -> Term {
        self.law.edited(self.index, |old| *old = term)
    }

    /// The term with the coefficient that brings it nearest to the wanted values, and the weighted
    /// share of the rows on which it then has the wanted sign.
    pub fn matched(&self, term: Term, lens: &Lens) -> (Term, f64) {
        let values = Tape::evaluate(&term, lens.rows);
        let squares = product(&self.log_weights, &self.log_weights);
        let total: f64 = squares.iter().sum();
        let ratios: Vec<f64> = self.wanted.iter().zip(&values).map(|(wanted, value)| wanted / value).collect();
        let signs: Vec<f64> = ratios.iter().map(|ratio| if *ratio < 0.0 { -1.0 } else { 1.0 }).collect();
        let vote = dot(&signs, &squares) / total;
        let logs = Logs::of(ratios.into_iter().map(|ratio| if ratio.is_finite() { ratio } else { 1.0 }).collect());
        let coefficient = term.coefficient * (dot(&logs, &squares) / total).exp().copysign(vote);
        (term.with_coefficient(coefficient), 0.5 + 0.5 * vote.abs())
    }
}

/// The gains that stand clear of the noise. A poor law overstates the noise, so a row is dropped only if
/// it is also faint beside the others, and most rows stay.
fn audible(log_gain: &[f64], context: &Context) -> Vec<f64> {
    const SCATTERS: f64 = 4.0;
    const FAINT: f64 = 0.15;
    const LEAST_KEPT: usize = 14;
    let mut sizes: Vec<f64> = log_gain.iter().map(|gain| gain.abs()).collect();
    sizes.sort_unstable_by(|a, b| b.total_cmp(a));
    let kept = sizes.get(LEAST_KEPT.max(sizes.len() / 3)).copied().unwrap_or(0.0);
    let least = (SCATTERS * context.scatter).min(FAINT * sizes[sizes.len() / 8]).min(kept);
    log_gain.iter().map(|&gain| if gain.abs() < least { 0.0 } else { gain }).collect()
}

/// The values of a term that make the law equal the target, on the branch that it is on; NaN where none do.
fn wanted(tape: &Tape, node: usize, target: &[f64]) -> Vec<f64> {
    if node == 0 {
        return target.to_vec();
    }
    let factor = tape.nodes[node].parent;
    let owner = tape.nodes[factor].parent;
    let (function, power, keeps_sign) = match tape.nodes[factor].kind {
        Kind::Factor { function, power } => (function, to_float(power), !is_odd(power)),
        _ => (None, tape.nodes[factor].number, true),
    };
    let mut values = wanted(tape, owner, target);
    for (row, value) in values.iter_mut().enumerate() {
        let ratio = *value / tape.value(owner)[row];
        let root = if ratio < 0.0 && keeps_sign { f64::NAN } else { ratio.abs().powf(1.0 / power).copysign(ratio) };
        let (output, argument) = (tape.value(factor)[row] * root, tape.argument(factor)[row]);
        let sum = function.map_or(output, |function| invert(function, output, argument));
        *value = sum - (argument - tape.value(node)[row]);
    }
    values
}

/// The argument nearest to `near` at which the function has this value.
fn invert(function: Function, value: f64, near: f64) -> f64 {
    let nearest = |solution: f64, period: f64| solution + ((near - solution) / period).round() * period;
    let either = |a: f64, b: f64| {
        let (a, b) = (nearest(a, TAU), nearest(b, TAU));
        if (a - near).abs() < (b - near).abs() { a } else { b }
    };
    match function {
        Function::Exp => value.ln(),
        Function::Expm1 => value.ln_1p(),
        Function::Log => value.exp(),
        Function::Log1p => value.exp_m1(),
        Function::Abs => value.copysign(near),
        Function::Sign => f64::NAN,
        Function::Sin => either(value.asin(), PI - value.asin()),
        Function::Cos => either(value.acos(), -value.acos()),
        Function::Tan => nearest(value.atan(), PI),
        Function::Asin => value.sin(),
        Function::Acos => value.cos(),
        Function::Atan => value.tan(),
        Function::Sinh => value.asinh(),
        Function::Cosh => value.acosh().copysign(near),
        Function::Tanh => value.atanh(),
    }
}
