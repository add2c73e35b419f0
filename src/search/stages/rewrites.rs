//! Edits that need no scan: drop a term, put a difference for a variable, factor, expand.

use crate::groups::{Exponent, Monomial, ONE, to_float};
use crate::law::{Factor, Shape, Space, Term};
use crate::search::library::dictionary::Shift;
use crate::search::round::worker::Worker;

/// Offers the ways to say the same, or less.
pub(crate) fn simplify(worker: &mut Worker, law: &Term) {
    for (index, term) in law.terms().into_iter().enumerate() {
        for (place, factor) in term.factors.iter().enumerate() {
            for exact in with_exact_exponent(term, place) {
                worker.offer(law.edited(index, |term| *term = exact));
            }
            let mut with_terms =
                |terms: Vec<Term>| worker.offer(law.edited(index, |term| term.factors[place].terms = terms));
            if factor.shape != Shape::Sum {
                continue;
            }
            let without = |dropped: &[usize]| -> Vec<Term> {
                factor
                    .terms
                    .iter()
                    .enumerate()
                    .filter(|(k, _)| !dropped.contains(k))
                    .map(|(_, term)| term.clone())
                    .collect()
            };
            for (k, first) in factor.terms.iter().enumerate() {
                with_terms(without(&[k]));
                for (j, second) in factor.terms.iter().enumerate().take(k).filter(|_| factor.terms.len() > 2) {
                    with_terms(
                        [without(&[j, k]), vec![Term::sum(vec![first.clone(), second.clone()]).bracketed()]].concat(),
                    );
                    if let Some((middle, square)) = square_of(first, second, &factor.terms) {
                        with_terms([without(&[j, k, middle]), vec![square]].concat());
                    }
                }
            }
            for expanded in expansions(term, place) {
                worker.offer(law.edited(index, |term| *term = expanded));
            }
        }
    }
}

/// The term with the nearest fractions in place of an empirical exponent.
fn with_exact_exponent(term: &Term, place: usize) -> Vec<Term> {
    const NEAR: f64 = 0.1;
    let Shape::Fitted(exponent) = term.factors[place].shape else { return Vec::new() };
    let exact = |denominator: Exponent| {
        let power = ((exponent * f64::from(denominator)).round() * f64::from(ONE / denominator)) as Exponent;
        ((to_float(power) - exponent).abs() < NEAR * exponent.abs().max(1.0)).then_some(())?;
        let mut exact = term.clone();
        let base = exact.factors.remove(place).terms.pop()?;
        exact.absorb(base, power).map(|()| exact)
    };
    (1..=6).filter_map(exact).collect()
}

impl Term {
    /// Moves the common monomial of a bare sum outside it, so that it is not flattened again.
    fn bracketed(mut self) -> Self {
        let terms = &self.factors[0].terms;
        let shared =
            |a: Exponent, b: Exponent| if a.signum() == b.signum() { a.abs().min(b.abs()) * a.signum() } else { 0 };
        let common = terms.iter().fold(terms[0].monomial, |common, term| common.zip(&term.monomial, shared));
        self.rebase(0, 0, &common);
        self
    }
}

/// `a ± 2√(ab) + b` as `(√a ± √b)²`, with the place of the middle term.
fn square_of(a: &Term, b: &Term, terms: &[Term]) -> Option<(usize, Term)> {
    let is_middle = |term: &Term| term.monomial + term.monomial == a.monomial + b.monomial && term.factors.is_empty();
    let middle = terms.iter().position(is_middle).filter(|_| a.factors.is_empty() && b.factors.is_empty())?;
    let ratio =
        Term::new(0.5 * terms[middle].coefficient / a.coefficient, terms[middle].monomial - a.monomial, Vec::new());
    Some((
        middle,
        Term::new(a.coefficient, a.monomial, vec![Factor::sum(vec![Term::constant(1.0), ratio]).raised_to(2 * ONE)]),
    ))
}

/// The term with one of its sums multiplied out: by each other factor in turn, and by everything.
fn expansions(term: &Term, place: usize) -> Vec<Term> {
    let mut rest = term.clone();
    let sum = rest.factors.remove(place);
    let times = |other: &Term, power: Exponent| -> Option<Vec<Term>> {
        sum.terms
            .iter()
            .map(|inner| Some(inner.clone()).and_then(|mut inner| inner.absorb(other.clone(), power).map(|()| inner)))
            .collect()
    };
    let mut expansions = Vec::new();
    for (k, other) in rest.factors.iter().enumerate().filter(|_| ONE % sum.power == 0 || sum.power.abs() == 2 * ONE) {
        let inside = times(&Term::new(1.0, Monomial::EMPTY, vec![other.clone()]), ONE * ONE / sum.power);
        expansions.extend(
            inside.map(|terms| rest.edited(0, |term| term.factors[k] = Factor::sum(terms).raised_to(sum.power))),
        );
    }
    // A denominator inside the sum may be cleared instead.
    for inner in sum.terms.iter().flat_map(|inner| &inner.factors).filter(|inner| inner.power < 0) {
        let denominator = Term::new(1.0, Monomial::EMPTY, vec![inner.clone()]);
        let mut cleared = rest.clone();
        cleared.factors.extend(times(&denominator, -ONE).map(|terms| Factor::sum(terms).raised_to(sum.power)));
        expansions.extend(cleared.absorb(denominator, sum.power).map(|()| cleared));
    }
    if sum.power == 2 * ONE {
        let squared: Option<Vec<Vec<Term>>> = sum.terms.iter().map(|inner| times(inner, ONE)).collect();
        expansions.extend(squared.map(|terms| rest.edited(0, |term| term.factors.push(Factor::sum(terms.concat())))));
    } else if sum.power == ONE {
        expansions.extend(times(&rest, ONE).map(Term::sum));
    }
    expansions
}

/// Offers the law with `x − y`, `x + y` or `y` for a variable `x`, in one place or everywhere.
pub(crate) fn substitute(worker: &mut Worker, law: &Term) {
    const MOST_PARTNERS: usize = 6;
    let space = worker.context.space();
    let terms = law.terms();
    let mut used = Monomial::EMPTY;
    terms.iter().flat_map(|term| term.monomial.powers()).for_each(|(variable, _)| used[variable] += 1);
    for (shift, _) in Shift::all(&used, space) {
        if space.partners(shift.variable).count() > MOST_PARTNERS {
            continue;
        }
        let places = || (0..terms.len()).filter(|&index| terms[index].monomial[shift.variable] != 0);
        let everywhere = (used[shift.variable] > 1).then(|| places().rev().collect::<Vec<_>>());
        for places in places().map(|index| vec![index]).chain(everywhere) {
            let edited = |change: fn(&mut Term, Shift, &Space)| {
                places.iter().fold(law.clone(), |law, &index| law.edited(index, |term| change(term, shift, space)))
            };
            if shift.is_difference {
                worker.offer(edited(|term, shift, _| {
                    term.monomial[shift.partner] += std::mem::take(&mut term.monomial[shift.variable])
                }));
            }
            worker.offer(edited(|term, shift, space| {
                let power = std::mem::take(&mut term.monomial[shift.variable]);
                term.factors.push(shift.factor(power, space));
            }));
        }
    }
}
