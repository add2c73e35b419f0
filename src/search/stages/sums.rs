//! Stage 4: sums and ratios of sums, by sparse linear regression.
//!
//! For a small power `k`, `y^k · (1 + Σ groups) = Σ terms` is linear in its coefficients. A beam adds
//! one term at a time, and swaps old ones out, since on correlated columns the first picks are often wrong.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::power_laws::Keep;
use crate::evidence::{Basis, LinearFit, median, product};
use crate::groups::{Exponent, HALF, Monomial, ONE, cheapest, to_float};
use crate::kernels::{Query, add_scaled, dot, multiply_by_power};
use crate::law::{Factor, Logs, Tape, Term};
use crate::search::library::HIDDEN;
use crate::search::library::dictionary::{Dictionary, Entry};
use crate::search::round::context::Context;
use crate::search::round::site::Site;
use crate::search::round::worker::Worker;
use crate::search::shortlist::{best_of, trusted_rows};

const MOST_TERMS: usize = 6;
/// Denominators come from this many of the library's arguments.
const DENOMINATORS: usize = 256;
/// A term with its sign and coefficient, in nats, beyond the cost of its entry.
const PER_TERM: f32 = 3.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Breadth {
    pub power: i16,
    pub coherent: bool,
    pub terms: usize,
    pub width: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Pick {
    Above(usize),
    Below(usize),
}

type Picks = SmallVec<[Pick; 8]>;

#[derive(Debug, Clone)]
struct State {
    picks: Picks,
    coefficients: Vec<f64>,
    fitted: Vec<f64>,
    /// The row weights over the denominator.
    weights: Vec<f64>,
    squares: f64,
    score: f32,
}

/// `values ≈ Σ above / (1 + Σ below)`, by weighted least squares.
struct Problem<'a> {
    context: &'a Context<'a>,
    values: Vec<f64>,
    weights: Vec<f64>,
    above: &'a Dictionary,
    below: &'a Dictionary,
    columns: FxHashMap<Pick, Rc<Vec<f64>>>,
    seen: FxHashSet<Picks>,
}

pub(crate) fn find_sums(worker: &mut Worker, site: &Site, keep: Keep, breadth: Breadth) -> Option<()> {
    let (context, rows) = (worker.context, worker.context.lens.rows);
    let mut outer = Term::new(1.0, Monomial::EMPTY, keep.factors(site.term).cloned().collect());
    outer.monomial = -outer.lead();
    let rest: Vec<f64> =
        site.wanted.iter().zip(Tape::evaluate(&outer, rows)).map(|(wanted, kept)| wanted / kept).collect();
    let mut values = vec![1.0; rows.len()];
    multiply_by_power(&rest, breadth.power.into(), breadth.power % 2 != 0, &mut values);
    let mut weights: Vec<f64> = site.log_gain.iter().zip(&values).map(|(gain, value)| (gain / value).abs()).collect();
    for (weight, value) in
        weights.iter_mut().zip(&mut values).filter(|(weight, value)| !(**weight * **value).is_finite())
    {
        (*weight, *value) = (0.0, 0.0);
    }
    if values.iter().any(|value| value * values[0] < 0.0) {
        // Where terms cancel, a relative weight would hide what each does alone.
        let typical = median(weights[..rows.count].to_vec());
        weights.iter_mut().for_each(|weight| *weight = weight.min(typical));
    }
    let above = dictionary(context, site, &values, breadth)?;
    worker.spend(100 * breadth.terms);
    let below = &context.library?.arguments;
    let (columns, seen) = (FxHashMap::default(), FxHashSet::default());
    let mut problem = Problem { context, values, weights, above: &above, below, columns, seen };
    for state in problem.beam(worker, breadth.width) {
        let mut term = outer.clone();
        term.absorb(problem.term(&state), ONE / breadth.power)?;
        worker.offer_at(site, term);
    }
    Some(())
}

/// The terms that are cheap and whose exponents lie near the values' own slopes in logarithms.
fn dictionary(context: &Context, site: &Site, values: &[f64], breadth: Breadth) -> Option<Dictionary> {
    const PER_PRIOR: f32 = 0.7;
    const PER_DISTANCE: f32 = 0.5;
    const CHEAPEST: f32 = 1.0;
    let (space, surcharge) = (context.space(), if breadth.coherent { 0.0 } else { HIDDEN });
    let (chart, origin) = site.monomials(breadth.coherent, context)?;
    let origin = origin.pow(ONE * breadth.power)?;
    let mut mean = Basis::new(values.len());
    mean.push(&site.log_gain);
    let centred = |column: &[f64]| mean.rest_of(&product(column, &site.log_gain));
    let logs: Vec<f64> = context.logs.0.iter().flat_map(|column| centred(column)).collect();
    let spare_rows = (context.lens.count() - space.inputs as f64).max(1.0);
    let goal = centred(&Logs::of(values.to_vec()));
    let slopes = LinearFit::ridged(&logs, &goal, &vec![1.0; space.inputs], spare_rows, 0.0)?.solution;
    let choices: Vec<Exponent> =
        (-24..=24).filter(|halves: &i16| halves % 2 == 0 || halves.abs() < 6).map(|k| k * HALF).collect();
    let cost = |variable: usize, exponent: Exponent| {
        PER_PRIOR * context.prior.step(exponent) + PER_DISTANCE * (to_float(exponent) - slopes[variable]).abs() as f32
    };
    let mut monomials = cheapest(chart, &origin, &choices, cost, breadth.terms / 2);
    let least = monomials.first()?.1;
    monomials.iter_mut().for_each(|monomial| monomial.1 += CHEAPEST + surcharge - least);
    Some(Dictionary::new(&monomials, &context.library?.pieces, breadth.terms, context.lens.rows, space))
}

impl Problem<'_> {
    fn entry(&self, pick: Pick) -> &Entry {
        match pick {
            Pick::Above(index) => &self.above.entries[index],
            Pick::Below(index) => &self.below.entries[index],
        }
    }

    fn column(&mut self, pick: Pick) -> Rc<Vec<f64>> {
        if let Some(column) = self.columns.get(&pick) {
            return column.clone();
        }
        let column = Rc::new(self.entry(pick).values(self.context.lens.rows));
        self.columns.insert(pick, column.clone());
        column
    }

    /// The picks' weighted columns, with `values` standing for the fraction beside each denominator term.
    fn design(&mut self, picks: &[Pick], weights: &[f64], values: &[f64]) -> Vec<f64> {
        let beside: Vec<f64> = weights.iter().zip(values).map(|(weight, value)| -weight * value).collect();
        let mut design = Vec::with_capacity(picks.len() * weights.len());
        for &pick in picks {
            let weights = if matches!(pick, Pick::Above(_)) { weights } else { &beside };
            design.extend(self.column(pick).iter().zip(weights).map(|(value, weight)| value * weight));
        }
        design
    }

    /// Fits the picks, unless that was done before. `weights` are those of a state nearby.
    fn solve(&mut self, mut picks: Picks, weights: &[f64]) -> Option<State> {
        picks.sort_unstable();
        (matches!(picks.first(), Some(Pick::Above(_))) && self.seen.insert(picks.clone())).then_some(())?;
        let values = self.values.clone();
        let coefficients = LinearFit::new(&self.design(&picks, weights, &values), &product(weights, &values))?.solution;
        let (mut fitted, mut denominator) = (vec![0.0; values.len()], vec![1.0; values.len()]);
        for (&pick, &coefficient) in picks.iter().zip(&coefficients) {
            add_scaled(
                coefficient,
                &self.column(pick),
                if matches!(pick, Pick::Above(_)) { &mut fitted } else { &mut denominator },
            );
        }
        let mut weights = self.weights.clone();
        multiply_by_power(&denominator, -1.0, true, &mut fitted);
        multiply_by_power(&denominator, -1.0, true, &mut weights);
        let residual = self.residual(&fitted);
        let lens = &self.context.lens;
        let squares = dot(&residual, &residual).max(lens.count() * lens.floor.powi(2));
        let cost: f32 = picks.iter().map(|&pick| self.entry(pick).cost + PER_TERM).sum();
        let score = cost + (0.5 * trusted_rows(lens.rows.count) * squares.ln()) as f32;
        dot(&residual, &residual).is_finite().then_some(State { picks, coefficients, fitted, weights, squares, score })
    }

    fn residual(&self, fitted: &[f64]) -> Vec<f64> {
        self.values.iter().zip(fitted).zip(&self.weights).map(|((value, f), weight)| (value - f) * weight).collect()
    }

    /// The best states with one more term.
    fn children(&mut self, worker: &mut Worker, state: &State, count: usize) -> Vec<State> {
        let mut basis = Basis::new(self.values.len());
        for column in self.design(&state.picks, &state.weights, &state.fitted).chunks_exact(self.values.len()) {
            basis.push(column);
        }
        let residual = basis.rest_of(&self.residual(&state.fitted));
        let all = self.above.entries.len();
        let query = Query {
            weights: &state.weights,
            residual: &residual,
            basis: &basis.columns,
            count: all,
            odd_coefficient: 1.0,
        };
        let mut picks: Vec<Pick> =
            best_of(&self.above.table, &query, count, |k| k as u64).into_iter().map(Pick::Above).collect();
        if !state.picks.is_empty() {
            let query = Query { weights: &product(&state.weights, &state.fitted), count: DENOMINATORS, ..query };
            picks.extend(best_of(&self.below.table, &query, count / 2, |k| k as u64).into_iter().map(Pick::Below));
        }
        worker.spend_on_scan(all + DENOMINATORS, basis.len());
        worker.spend(picks.len() * (80 + 20 * basis.len()));
        picks.retain(|pick| !state.picks.contains(pick));
        picks
            .into_iter()
            .filter_map(|pick| self.solve(state.picks.iter().copied().chain([pick]).collect(), &state.weights))
            .collect()
    }

    /// The best few states of each size.
    fn beam(&mut self, worker: &mut Worker, width: usize) -> Vec<State> {
        const CHILDREN: usize = 4;
        let lens = self.context.lens;
        let best = |mut states: Vec<State>, count: usize| {
            states.sort_by(|a, b| a.score.total_cmp(&b.score));
            states.truncate(count);
            states
        };
        let (fitted, weights) = (vec![0.0; self.values.len()], self.weights.clone());
        let empty =
            State { picks: Picks::new(), coefficients: Vec::new(), fitted, weights, squares: f64::MAX, score: 0.0 };
        let mut level = self.children(worker, &empty, 3 * width);
        let mut found = Vec::new();
        for _ in 2..=MOST_TERMS.min(lens.rows.count / 3) {
            let mut next = best(level.iter().flat_map(|state| self.children(worker, state, CHILDREN)).collect(), width);
            let mut shorter = Vec::new();
            for state in next.iter().take(width.div_ceil(2)) {
                for dropped in 0..state.picks.len() {
                    let mut picks = state.picks.clone();
                    picks.remove(dropped);
                    shorter.extend(self.solve(picks, &state.weights));
                }
                worker.spend(state.picks.len() * 120);
            }
            let shorter = best(shorter, width.div_ceil(2));
            next.extend(shorter.iter().flat_map(|state| self.children(worker, state, CHILDREN)));
            level = best(next, width);
            found.extend(shorter.into_iter().take(1).chain(level.iter().take(1 + width / 8).cloned()));
            if level.first().is_none_or(|state| state.squares <= 1e4 * lens.count() * lens.floor.powi(2)) {
                break;
            }
        }
        best(found, 4 + width / 3)
    }

    fn term(&self, state: &State) -> Term {
        let (mut above, mut below) = (Vec::new(), vec![Term::constant(1.0)]);
        for (&pick, &coefficient) in state.picks.iter().zip(&state.coefficients) {
            if matches!(pick, Pick::Above(_)) { &mut above } else { &mut below }
                .push(self.entry(pick).term(coefficient));
        }
        Term::new(1.0, Monomial::EMPTY, vec![Factor::sum(above), Factor::sum(below).raised_to(-ONE)])
    }
}
