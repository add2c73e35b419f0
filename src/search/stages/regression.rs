//! Power laws: in logarithms a term is linear in its exponents and in the powers of its factors,
//! so regress them and round.

use super::rounding::{Rounded, Unknown, round};
use crate::evidence::{Basis, LinearFit, costs, product};
use crate::groups::{Chart, Monomial, ONE, to_float};
use crate::kernels::{add_scaled, dot};
use crate::law::{Factor, Kind, Logs, Shape, Tape, Term};
use crate::search::library::HIDDEN;
use crate::search::round::context::Context;
use crate::search::round::site::Site;
use crate::search::shortlist::trusted_rows;

/// Gauss–Newton steps on a factor's constants before its power is rounded.
const REFINEMENTS: usize = 3;
/// The longest such step, in the constant's logarithm.
const LONGEST_STEP: f64 = 0.8;

/// A factor as columns of the regression.
#[derive(Debug, Clone)]
pub(super) struct Part {
    factor: Factor,
    /// Whether rounding may drop it.
    is_optional: bool,
    /// `log |factor|`, then its derivative by the logarithm of each free constant.
    columns: Vec<f64>,
    /// The terms that hold those constants.
    free: Vec<usize>,
}

/// The regression of one site's wanted values on the monomials of one chart.
#[derive(Debug)]
pub(super) struct Regression<'a> {
    pub site: &'a Site<'a>,
    context: &'a Context<'a>,
    chart: &'a Chart,
    origin: Monomial,
    /// What the chart adds to the cost of each of its monomials.
    surcharge: f32,
    /// The term's own coefficient and the constants outside it. It is projected out of all that follows.
    nuisance: Basis,
    goal: Vec<f64>,
    /// One column for each free variable.
    variables: Vec<f64>,
}

/// A term for the site, yet to be given its coefficient.
#[derive(Debug)]
pub(super) struct Proposal {
    pub term: Term,
    /// An estimate of minus the log evidence, without the cost of the factors themselves.
    pub score: f32,
}

impl<'a> Regression<'a> {
    /// Over the monomials that need no hidden constant, if `coherent` and there are any; else over all.
    pub fn new(site: &'a Site<'a>, coherent: bool, context: &'a Context<'a>) -> Option<Self> {
        let (logs, weights) = (context.logs, &site.log_weights);
        let (chart, origin) = site.monomials(coherent, context)?;
        let surcharge = if coherent { -context.prior.credit(&origin) } else { HIDDEN };
        let mut nuisance = site.outside.clone();
        nuisance.push(weights);
        let mut goal = Logs::of(site.wanted.clone());
        logs.add(-1.0, &origin, &mut goal);
        let mut variables = Vec::with_capacity(chart.free.len() * goal.len());
        for (&variable, coupling) in chart.free.iter().zip(&chart.coupling) {
            let mut column = logs.0[variable].clone();
            chart
                .bound
                .iter()
                .zip(coupling)
                .for_each(|(&bound, &along)| add_scaled(along, &logs.0[bound], &mut column));
            add_scaled(to_float(origin[variable]), &column, &mut goal);
            variables.extend(nuisance.rest_of(&product(&column, weights)));
        }
        let goal = nuisance.rest_of(&product(&goal, weights));
        Some(Self { site, context, chart, origin, surcharge, nuisance, goal, variables })
    }

    fn rows(&self) -> usize {
        self.goal.len()
    }

    /// Roughly how many passes over a column it takes to propose `count` terms.
    pub fn effort(&self, count: usize) -> usize {
        200 + (self.chart.free.len() + 2) * (60 + 30 * count)
    }

    pub fn part(&self, factor: &Factor, is_optional: bool) -> Option<Part> {
        let alone = Term::new(1.0, Monomial::EMPTY, vec![factor.clone().raised_to(ONE)]);
        let mut tape = Tape::new(&alone, self.context.lens.rows);
        tape.forward(None);
        let mut logs = match factor.shape {
            Shape::Call(crate::formula::Function::Exp) => tape.argument(1).to_vec(),
            _ => Logs::of(tape.output().to_vec()),
        };
        self.context.logs.add(-1.0, &factor.lead(), &mut logs);
        let mut columns = product(&logs, &self.site.log_weights);
        let terms = alone.terms();
        let is_free = |&term: &usize| {
            let parent = tape.nodes[tape.terms[term]].parent;
            let is_first = tape.terms[term] == parent + 1;
            let is_pinned = is_first && !matches!(tape.nodes[parent].kind, Kind::Factor { function: Some(_), .. });
            terms[term].exact.is_none() && !is_pinned && !(term == 1 && factor.absorbs_power())
        };
        let free: Vec<usize> = (1..terms.len()).filter(is_free).collect();
        if !free.is_empty() {
            let relative =
                |(weight, value): (&f64, &f64)| Some(weight / value).filter(|seed| seed.is_finite()).unwrap_or(0.0);
            let seed: Vec<f64> = self.site.log_weights.iter().zip(tape.output()).map(relative).collect();
            tape.backward(&seed);
            free.iter().for_each(|&term| columns.extend_from_slice(tape.slope(tape.terms[term])));
        }
        columns.chunks_exact_mut(self.rows()).for_each(|column| self.nuisance.project_out(column));
        dot(&columns, &columns).is_finite().then(|| Part { factor: factor.clone(), is_optional, columns, free })
    }

    /// All that the variables and these parts can explain, and what they leave.
    pub fn explained_by(&self, parts: &[Part]) -> (Basis, Vec<f64>) {
        let mut basis = self.nuisance.clone();
        for column in
            parts.iter().map(|part| &part.columns).chain([&self.variables]).flat_map(|c| c.chunks_exact(self.rows()))
        {
            basis.push(column);
        }
        let residual = basis.rest_of(&self.goal);
        (basis, residual)
    }

    /// The unknowns are the parts' constants and the powers that a constant absorbs, which stay
    /// continuous; then the exponents; then the other powers.
    fn solve(&self, parts: &[Part]) -> Option<(LinearFit, Vec<Unknown>)> {
        let rows = self.rows();
        let (mut columns, mut unknowns) =
            (Vec::with_capacity(self.variables.len() + 4 * rows * parts.len()), Vec::new());
        for part in parts {
            columns.extend_from_slice(&part.columns[if part.factor.absorbs_power() { 0 } else { rows }..]);
        }
        unknowns.resize(columns.len() / rows, Unknown::Continuous);
        columns.extend_from_slice(&self.variables);
        unknowns.resize(columns.len() / rows, Unknown::Exponent);
        for part in parts.iter().filter(|part| !part.factor.absorbs_power()) {
            columns.extend_from_slice(&part.columns[..rows]);
            unknowns.push(Unknown::Power { shape: part.factor.shape, is_optional: part.is_optional });
        }
        let spare_rows = (self.context.lens.count() - (unknowns.len() + self.nuisance.len()) as f64).max(1.0);
        let widths: Vec<f64> = unknowns.iter().map(Unknown::prior_width).collect();
        let floor = self.context.lens.floor.powi(2);
        Some((LinearFit::ridged(&columns, &self.goal, &widths, spare_rows, floor)?, unknowns))
    }

    /// The factors with the powers and constants of a solution. `step` turns a constant's
    /// linear change into a multiplier.
    fn factors(&self, parts: &[Part], solution: &[f64], step: impl Fn(f64) -> f64) -> Vec<(Factor, f64)> {
        let continuous: usize =
            parts.iter().map(|part| part.free.len() + usize::from(part.factor.absorbs_power())).sum();
        let (mut constants, mut powers) = (solution.iter(), solution[continuous + self.chart.free.len()..].iter());
        let moved = |part: &Part| {
            let power = *if part.factor.absorbs_power() { constants.next() } else { powers.next() }.unwrap_or(&0.0);
            let mut holder = Term::new(1.0, Monomial::EMPTY, vec![part.factor.clone()]);
            for (&term, change) in part.free.iter().zip(constants.by_ref()) {
                holder.term_mut(term).coefficient *= step(change / power);
            }
            let mut factor = holder.factors.swap_remove(0);
            match &mut factor.shape {
                Shape::Fitted(exponent) => *exponent *= power,
                Shape::Call(crate::formula::Function::Exp) => factor.terms[0].coefficient *= power,
                _ => return (factor, power),
            }
            (factor, 1.0)
        };
        parts.iter().map(moved).collect()
    }

    /// The `count` best terms made of a monomial and powers of these parts.
    pub fn propose(&self, mut parts: Vec<Part>, count: usize) -> Vec<Proposal> {
        let Some((mut fit, unknowns)) = self.solve(&parts) else { return Vec::new() };
        for _ in 0..if parts.iter().any(|part| !part.free.is_empty()) { REFINEMENTS } else { 0 } {
            let factors = self.factors(&parts, &fit.solution, |change| change.clamp(-LONGEST_STEP, LONGEST_STEP).exp());
            let moved: Option<Vec<Part>> =
                factors.iter().zip(&parts).map(|((factor, _), old)| self.part(factor, old.is_optional)).collect();
            let next = moved.and_then(|moved| Some((self.solve(&moved)?.0, moved)));
            let Some((next, moved)) = next.filter(|(next, _)| next.squares < fit.squares) else { break };
            let has_converged = next.squares > 0.9 * fit.squares;
            (fit, parts) = (next, moved);
            if has_converged {
                break;
            }
        }
        let weight = 0.5 * trusted_rows(self.context.lens.rows.count);
        let fitted = unknowns.iter().filter(|unknown| matches!(unknown, Unknown::Continuous)).count();
        let rounded = round(&fit, &unknowns, weight, self.context.prior, 2 + 2 * count);
        let mut priced: Vec<(f32, Monomial, Rounded)> = rounded
            .into_iter()
            .filter_map(|rounded| {
                let mut free = Monomial::EMPTY;
                for (&variable, &exponent) in self.chart.free.iter().zip(&rounded.values[fitted..]) {
                    free[variable] = exponent;
                }
                let lead = self.chart.complete(&self.origin, &free)?;
                let cost = self.context.prior.monomial(&lead) + self.surcharge + rounded.power_cost;
                Some((
                    cost + 0.5 * costs::TYPICAL_CONSTANT * fitted as f32 + (weight * rounded.squares.ln()) as f32,
                    lead,
                    rounded,
                ))
            })
            .collect();
        priced.sort_by(|a, b| a.0.total_cmp(&b.0));
        let build = |(score, lead, rounded): (f32, Monomial, Rounded)| {
            let solution = fit.completed(&rounded.values[fitted..].iter().map(|&e| to_float(e)).collect::<Vec<_>>());
            let mut term = Term::new(1.0, lead, Vec::with_capacity(parts.len()));
            for (factor, power) in self.factors(&parts, &solution, |change| 1.0 + change.clamp(-3.0, 3.0)) {
                let power = (power * f64::from(ONE)).round() as i16;
                term.monomial = term.monomial - factor.lead().pow(power)?;
                term.factors.push(factor.raised_to(power));
            }
            Some(Proposal { term, score })
        };
        priced.into_iter().filter_map(build).take(count).collect()
    }
}
