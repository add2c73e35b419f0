//! Fits a law's constants by weighted least squares, and prices them.
//!
//! A fitted constant costs the Laplace factor `log(prior width / posterior width)`. A dimensionless
//! one snaps to a simple number where that costs less.

use super::costs::{self, Priced, SIMPLE_NUMBERS};
use super::least_squares::{Residuals, cholesky, gram, minimize, solve};
use crate::kernels::{asinh_residuals, dot};
use crate::law::{Kind, Rows, Space, Tape, Term};

/// The rows as one fit sees them: a target, a noise transform and weights, all fixed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lens<'a> {
    pub rows: &'a Rows,
    pub target: &'a [f64],
    /// Residuals are taken in `asinh(y / knee)`, or in `y` if this is infinite.
    pub knee: f64,
    pub weights: &'a [f64],
    /// The least scatter that is believed.
    pub floor: f64,
}

impl Lens<'_> {
    /// Writes the weighted residuals, and their derivatives by the prediction.
    pub fn residuals(&self, predicted: &[f64], residuals: &mut [f64], slopes: &mut [f64]) {
        if self.knee.is_finite() {
            return asinh_residuals(self.knee, predicted, self.target, self.weights, residuals, slopes);
        }
        slopes.copy_from_slice(self.weights);
        for (((residual, f), y), weight) in residuals.iter_mut().zip(predicted).zip(self.target).zip(self.weights) {
            *residual = (f - y) * weight;
        }
    }

    pub fn squares(&self, predicted: &[f64]) -> f64 {
        let mut memory = vec![0.0; 2 * predicted.len()];
        let (residuals, slopes) = memory.split_at_mut(predicted.len());
        self.residuals(predicted, residuals, slopes);
        dot(residuals, residuals)
    }

    pub fn count(&self) -> f64 {
        self.rows.count as f64
    }

    pub fn variance(&self, squares: f64, constants: usize) -> f64 {
        (squares / (self.count() - constants as f64)).max(self.floor * self.floor)
    }

    /// Minus the Gaussian log likelihood, up to a constant.
    pub fn misfit(&self, squares: f64, constants: usize) -> f64 {
        let variance = self.variance(squares, constants);
        0.5 * (self.count() * variance.ln() + squares / variance)
    }
}

/// A number of a law that the fit may move.
#[derive(Debug, Clone, Copy)]
struct Free {
    node: usize,
    start: f64,
    /// A term of a sum moves linearly, so that it can change sign; a lone term by its logarithm.
    is_linear: bool,
    /// For a dimensionless coefficient: its term, and its scaled value where it is 1 in SI.
    pure: Option<(usize, f64)>,
}

/// A law while its constants are being fitted.
#[derive(Debug)]
pub(crate) struct Fit {
    law: Term,
    pub tape: Tape,
    free: Vec<Free>,
    /// Of the simple numbers that constants have snapped to.
    pub snap_cost: f64,
    pub squares: f64,
}

/// What the rows say of the free numbers' logarithms.
#[derive(Debug, Clone)]
pub(crate) struct Posterior {
    /// Row after row.
    pub covariance: Vec<f64>,
    /// Of the free numbers, in nats.
    pub cost: f64,
}

struct Descent<'a> {
    fit: &'a mut Fit,
    lens: &'a Lens<'a>,
    slopes: Vec<f64>,
}

impl Residuals for Descent<'_> {
    fn rows(&self) -> usize {
        self.slopes.len()
    }

    fn evaluate(&mut self, steps: &[f64], residuals: &mut [f64], jacobian: Option<&mut [f64]>) {
        self.fit.move_by(steps);
        let Fit { tape, free, .. } = self.fit;
        tape.forward(None);
        self.lens.residuals(tape.output(), residuals, &mut self.slopes);
        let Some(jacobian) = jacobian else { return };
        tape.backward(&self.slopes);
        for ((column, free), step) in jacobian.chunks_exact_mut(residuals.len()).zip(free).zip(steps) {
            tape.sensitivity(free.node, column);
            if free.is_linear && *step != 0.0 {
                let by_step = 1.0 / (1.0 + step);
                column.iter_mut().for_each(|slope| *slope *= by_step);
            }
        }
    }
}

impl Fit {
    /// Every constant of the law starts free.
    pub fn new(mut law: Term, rows: &Rows, space: &Space) -> Self {
        law.walk_mut(&mut |term| term.exact = None);
        let (tape, slots) = (Tape::new(&law, rows), law.slots(space));
        let mut terms = slots.iter().enumerate();
        let mut free = Vec::with_capacity(slots.len());
        for (index, node) in tape.nodes.iter().enumerate() {
            let number = Free { node: index, start: node.number, is_linear: true, pure: None };
            match node.kind {
                Kind::Fitted => free.push(number),
                Kind::Factor { .. } => {}
                Kind::Term => free.extend(terms.next().filter(|(_, slot)| !slot.pinned).map(|(term, slot)| Free {
                    is_linear: matches!(tape.nodes[node.parent].kind, Kind::Factor { function: None, .. }),
                    pure: (!slot.is_hidden(space)).then(|| (term, space.scale(&slot.group))),
                    ..number
                })),
            }
        }
        Self { law, tape, free, snap_cost: 0.0, squares: f64::INFINITY }
    }

    /// Takes up a fitted law. Its simple numbers stay fixed, and are not priced.
    pub fn resume(law: &Term, rows: &Rows, space: &Space) -> Self {
        let (mut fit, terms) = (Self::new(law.clone(), rows, space), law.terms());
        fit.free.retain(|free| free.pure.is_none_or(|(term, _)| terms[term].exact.is_none()));
        fit
    }

    /// The logarithms of the free numbers' magnitudes.
    pub fn logs(&self) -> Vec<f64> {
        self.free.iter().map(|free| self.tape.nodes[free.node].number.abs().ln()).collect()
    }

    pub fn constants(&self) -> usize {
        self.free.len()
    }

    pub fn law(&self) -> Term {
        let mut law = self.law.clone();
        self.tape.store(&mut law);
        law
    }

    fn move_by(&mut self, steps: &[f64]) {
        for (free, step) in self.free.iter().zip(steps) {
            self.tape.nodes[free.node].number = free.start * if free.is_linear { 1.0 + step } else { step.exp() };
        }
    }

    /// Goes downhill until a step promises less than `nats`. False if the law has no finite value there.
    pub fn descend(&mut self, lens: &Lens, most_steps: usize, nats: f64) -> bool {
        self.free.iter_mut().for_each(|free| free.start = self.tape.nodes[free.node].number);
        let mut steps = vec![0.0; self.free.len()];
        let mut descent = Descent { fit: self, lens, slopes: vec![0.0; lens.rows.len()] };
        self.squares = minimize(&mut descent, &mut steps, most_steps, 2.0 * nats / lens.count());
        self.move_by(&steps);
        self.tape.forward(None);
        self.squares.is_finite() && self.free.iter().all(|free| self.tape.nodes[free.node].number.is_normal())
    }

    /// Negates each sum under an even root that is negative on every row, since the tape took its
    /// magnitude. False if the law still has no real value.
    pub fn make_real(&mut self) -> bool {
        for node in 0..self.tape.nodes.len() {
            let is_sum = !matches!(self.tape.nodes[node].kind, Kind::Factor { function: Some(_), .. });
            if self.tape.needs_positive_base(node) && is_sum && self.tape.value(node).iter().all(|&x| x <= 0.0) {
                for child in self.tape.children(node).collect::<Vec<_>>() {
                    self.tape.nodes[child].number *= -1.0;
                }
                self.tape.forward(None);
            }
        }
        self.tape.is_real()
    }

    pub fn posterior(&mut self, lens: &Lens, variance: f64) -> Option<Posterior> {
        const PRIOR_PRECISION: f64 = std::f64::consts::TAU / (costs::LOG_WIDTH * costs::LOG_WIDTH);
        // Keeps the factorisation alive where two constants do the same job.
        const ROUNDING: f64 = 1e-14;
        let (rows, count) = (lens.rows.len(), self.free.len());
        let mut memory = vec![0.0; rows * (count + 2) + count * count];
        let (residuals, rest) = memory.split_at_mut(rows);
        let (slopes, rest) = rest.split_at_mut(rows);
        let (jacobian, precision) = rest.split_at_mut(rows * count);
        lens.residuals(self.tape.output(), residuals, slopes);
        self.squares = dot(residuals, residuals);
        self.tape.backward(slopes);
        for (column, free) in jacobian.chunks_exact_mut(rows).zip(&self.free) {
            self.tape.sensitivity(free.node, column);
        }
        gram(jacobian, rows, precision);
        precision.iter_mut().for_each(|entry| *entry /= variance);
        for k in 0..count {
            precision[k * count + k] = precision[k * count + k] * (1.0 + ROUNDING) + PRIOR_PRECISION;
        }
        cholesky(precision, count).then_some(())?;
        let mut covariance = vec![0.0; count * count];
        let mut cost =
            self.snap_cost + costs::POLE * self.tape.poles() as f64 + costs::UNBENT * self.tape.unbent_functions();
        cost += costs::LOPSIDED * self.tape.lopsided_sums() as f64;
        for (k, free) in self.free.iter().enumerate() {
            covariance[k * count + k] = 1.0;
            solve(precision, &mut covariance[k * count..][..count]);
            cost += (precision[k * count + k] / PRIOR_PRECISION.sqrt()).ln();
            cost += self.log_in_si(free).map_or(0.0, |log| costs::NOT_SIMPLE + costs::magnitude(log));
        }
        Some(Posterior { covariance, cost })
    }

    fn log_in_si(&self, free: &Free) -> Option<f64> {
        free.pure.map(|(_, unit)| (self.tape.nodes[free.node].number.abs() / unit).ln())
    }

    /// Snaps constants to simple numbers, the clearest first, while that gains over `margin(term)` nats
    /// under the Gaussian posterior. The others move as they are correlated. Says whether any snapped.
    pub fn snap(&mut self, posterior: &Posterior, margin: impl Fn(usize) -> f64) -> bool {
        /// A number of this cost needs twice the margin: some such number lies near almost any value.
        const DOUBLES_DOUBT: f64 = 5.0;
        let count = self.free.len();
        let mut covariance = posterior.covariance.clone();
        let (mut snapped, mut repeats) = (vec![false; count], Vec::new());
        loop {
            let mut best: Option<(f64, usize, Priced, f64)> = None;
            for (k, free) in self.free.iter().enumerate().filter(|(k, _)| !snapped[*k]) {
                let (Some(log), Some((term, _))) = (self.log_in_si(free), free.pure) else { continue };
                let variance = covariance[k * count + k].max(1e-30);
                let width = (costs::LOG_WIDTH / (std::f64::consts::TAU * variance).sqrt()).ln();
                let free_cost = costs::NOT_SIMPLE + costs::magnitude(log) + width;
                for simple in repeats.iter().chain(SIMPLE_NUMBERS.iter()) {
                    let bar = best.map_or(0.0, |best| best.0);
                    if free_cost - simple.cost <= bar && simple.cost > costs::REPEATED_NUMBER {
                        break;
                    }
                    let doubt = margin(term) * (1.0 + simple.cost / DOUBLES_DOUBT);
                    let gain = free_cost - simple.cost - doubt - (simple.log - log).powi(2) / (2.0 * variance);
                    if gain > bar {
                        best = Some((gain, k, *simple, simple.log - log));
                    }
                }
            }
            let Some((_, k, simple, shift)) = best else { break };
            let along = covariance[k * count..][..count].to_vec();
            let variance = along[k].max(1e-30);
            for (j, free) in self.free.iter().enumerate().filter(|(j, _)| !snapped[*j]) {
                self.tape.nodes[free.node].number *= (shift * along[j] / variance).exp();
                (0..count).for_each(|i| covariance[j * count + i] -= along[j] * along[i] / variance);
            }
            if let Free { node, pure: Some((term, unit)), .. } = self.free[k] {
                let number = &mut self.tape.nodes[node].number;
                *number = (simple.number.value() * unit).copysign(*number);
                self.law.term_mut(term).exact = Some(simple.number);
            }
            self.snap_cost += simple.cost;
            snapped[k] = true;
            repeats.extend(
                (simple.cost > costs::REPEATED_NUMBER).then_some(Priced { cost: costs::REPEATED_NUMBER, ..simple }),
            );
        }
        let mut flags = snapped.iter();
        self.free.retain(|_| flags.next() == Some(&false));
        self.free.len() < count
    }

    /// The size of the constants in nats, whatever their precision.
    pub fn typical_cost(&self) -> f32 {
        self.snap_cost as f32 + costs::TYPICAL_CONSTANT * self.free.len() as f32
    }
}

/// A law as fitted through one lens.
#[derive(Debug, Clone)]
pub(crate) struct Scored {
    pub law: Term,
    /// The prior's cost.
    pub structure: f32,
    /// The structure and the constants.
    pub complexity: f32,
    pub squares: f64,
    pub misfit: f64,
    /// Minus the log evidence.
    pub total: f64,
}

/// Fits and scores an arranged law. `is_hopeless(complexity, misfit)` saves work on a poor one.
pub(crate) fn score(
    law: Term,
    structure: f32,
    lens: &Lens,
    space: &Space,
    is_hopeless: impl Fn(f32, f64) -> bool,
) -> Option<Scored> {
    const MOST_CONSTANTS: usize = 12;
    const FIRST_STEPS: usize = 6;
    const FURTHER_STEPS: usize = 24;
    const NATS: f64 = 0.03;
    let mut fit = Fit::new(law, lens.rows, space);
    if fit.constants() > MOST_CONSTANTS
        || fit.constants() + 2 > lens.rows.count
        || !fit.descend(lens, FIRST_STEPS, NATS)
    {
        return None;
    }
    let least_complexity = structure + fit.constants() as f32;
    if is_hopeless(least_complexity, lens.misfit(fit.squares, 0)) {
        return None;
    }
    let finish = |fit: &mut Fit, steps: usize| {
        (fit.descend(lens, steps, NATS) && fit.make_real()).then_some(())?;
        let posterior = fit.posterior(lens, lens.variance(fit.squares, fit.constants()))?;
        let misfit = lens.misfit(fit.squares, fit.constants());
        let total = f64::from(structure) + posterior.cost + misfit;
        Some((
            Scored {
                law: fit.law(),
                structure,
                complexity: structure + fit.typical_cost(),
                squares: fit.squares,
                misfit,
                total,
            },
            posterior,
        ))
    };
    let (free, posterior) = finish(&mut fit, FURTHER_STEPS)?;
    let snapped = fit.snap(&posterior, |_| 0.0).then(|| finish(&mut fit, FIRST_STEPS)).flatten();
    Some(snapped.map(|(snapped, _)| snapped).filter(|snapped| snapped.total < free.total).unwrap_or(free))
}
