//! The prior: the code length of a law's structure.
//!
//! A monomial whose dimension is required is priced among the monomials of that dimension,
//! `cost + log Σ exp(−cost)`, so one that dimensions force is almost free.

use std::hint::select_unpredictable;
use std::sync::Mutex;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::costs;
use crate::formula::Function;
use crate::groups::{Exponent, HALF, Monomial, ONE, cheapest, is_real_root};
use crate::law::{Factor, Shape, Space, Term};

/// Pivots tried for each sum when looking for its shortest spelling.
const MOST_PIVOTS: usize = 4;
/// And those by which the inner sums of a nested law are divided out together.
const FORCED_PIVOTS: usize = 2;

#[derive(Debug, Clone, Copy)]
struct Price {
    cost: f32,
    /// `log Σ exp(−cost)` over the monomials of the same dimension, once it has been asked for.
    log_mass: Option<f32>,
}

type Prices = FxHashMap<Monomial, Price>;

#[derive(Debug)]
pub(crate) struct Prior {
    pub space: Space,
    /// The cost of saying how many variables a monomial has, and which.
    supports: Vec<f32>,
    /// The cheapest groups: the steps from a monomial to its likely rivals.
    steps: Vec<Monomial>,
    /// What it saves to know that a monomial is a group.
    pub group_credit: f32,
    /// One cache for each thread.
    prices: Vec<Mutex<Prices>>,
}

impl Prior {
    pub fn new(space: Space) -> Self {
        let inputs = space.inputs;
        let log_choices = |k: usize| (0..k).map(|j| ((inputs - j) as f32 / (j + 1) as f32).ln()).sum::<f32>();
        let supports = (0..=inputs).map(|k| costs::size(k) + log_choices(k)).collect();
        let prices = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        let mut prior = Self { space, supports, steps: Vec::new(), group_credit: 0.0, prices };
        let free = prior.space.lattice.coherent.free.len();
        let groups = prior.groups((16 + 6 * free * free).min(300));
        prior.group_credit = -costs::DIMENSION_CREDIT * groups.iter().map(|(_, cost)| (-cost).exp()).sum::<f32>().ln();
        prior.steps = groups.into_iter().map(|(group, _)| group).collect();
        prior
    }

    /// About the `count` cheapest dimensionless monomials, without the empty one.
    pub fn groups(&self, count: usize) -> Vec<(Monomial, f32)> {
        const WHOLE: [Exponent; 7] = [0, ONE, -ONE, 2 * ONE, -2 * ONE, 3 * ONE, -3 * ONE];
        const POWERS: [Exponent; 6] = [ONE, 2 * ONE, HALF, 3 * ONE, 4 * ONE, ONE / 3];
        let found = cheapest(&self.space.lattice.coherent, &Monomial::EMPTY, &WHOLE, |_, e| self.step(e), count);
        let mut bases: Vec<Monomial> = found.iter().map(|(group, _)| group.primitive().0).collect();
        bases.sort_unstable();
        bases.dedup();
        let powers =
            bases.iter().flat_map(|base| POWERS.into_iter().flat_map(|power| [base.pow(power), base.pow(-power)]));
        let mut groups: Vec<(Monomial, f32)> =
            powers.flatten().filter(|group| !group.is_empty()).map(|group| (group, self.monomial(&group))).collect();
        groups.sort_by(|a, b| a.1.total_cmp(&b.1));
        groups.truncate(count);
        groups
    }

    pub fn cheapest_groups(&self) -> &[Monomial] {
        &self.steps
    }

    /// Roughly what one more variable with this exponent adds to a monomial's cost.
    pub fn step(&self, exponent: Exponent) -> f32 {
        if exponent == 0 { 0.0 } else { costs::exponent(exponent) + 0.25 * (self.space.inputs as f32).ln() }
    }

    /// The cost of a monomial among all monomials.
    pub fn monomial(&self, monomial: &Monomial) -> f32 {
        let (mut count, mut spellings, mut has_plain, mut has_root) = (0, costs::EMPTY_SPELLINGS, false, false);
        for (_, exponent) in monomial.powers() {
            count += 1;
            spellings.iter_mut().zip(costs::spellings(exponent)).for_each(|(total, cost)| *total += cost);
            (has_plain, has_root) = (has_plain | (exponent.abs() == ONE), has_root | (exponent % ONE != 0));
        }
        let shared = spellings.into_iter().fold(f32::MAX, |least, cost| if cost < least { cost } else { least });
        let least = select_unpredictable(has_root | (count > 1) & !has_plain, shared, spellings[0]);
        self.supports[count] + least
    }

    /// A monomial with odd exponents may be shorter as a plain one times a power of a group: `ρU²·Re^(−1/4)`.
    fn shortest(&self, monomial: &Monomial) -> f32 {
        const GROUPS: usize = 40;
        let is_plain = |monomial: &Monomial| monomial.powers().all(|(_, exponent)| exponent % HALF == 0);
        let mut least = self.monomial(monomial);
        let Some((odd, exponent)) = monomial.powers().find(|(_, exponent)| exponent % HALF != 0) else { return least };
        for group in self.steps.iter().take(GROUPS).filter(|group| group[odd] == ONE && group.powers().count() > 1) {
            for power in (-2..2).map(|halves| exponent.rem_euclid(HALF) + halves * HALF) {
                let Some(rest) = group.pow(power).map(|raised| *monomial - raised).filter(is_plain) else { continue };
                let raised = self.monomial(group) - self.group_credit + costs::exponent(power.abs());
                least = least.min(self.monomial(&rest) + raised);
            }
        }
        least
    }

    /// The steps are whole or half, so from odd exponents they would miss the plain rivals.
    fn log_mass(&self, monomial: &Monomial, cost: f32) -> f32 {
        let chart = &self.space.lattice.coherent;
        let whole = |all: Monomial, &variable: &usize| all + Monomial::of(variable, monomial[variable] / ONE * ONE);
        let plain =
            chart.complete(monomial, &chart.free.iter().fold(Monomial::EMPTY, whole)).filter(|plain| plain != monomial);
        let from_plain = plain.map_or(f32::MIN, |plain| self.log_mass_around(&plain, self.monomial(&plain)));
        self.log_mass_around(monomial, cost).max(from_plain)
    }

    /// Goes downhill to a cheap monomial, and sums over its neighbours.
    fn log_mass_around(&self, monomial: &Monomial, cost: f32) -> f32 {
        let (mut centre, mut least) = (*monomial, cost);
        loop {
            let (mut mass, mut best) = (1.0, (centre, least));
            for step in &self.steps {
                let cost = self.monomial(&(centre + *step));
                mass += (least - cost).exp();
                if cost < best.1 {
                    best = (centre + *step, cost);
                }
            }
            if best.1 > least - 1.0 {
                return mass.ln() - least;
            }
            (centre, least) = best;
        }
    }

    fn with_pricer<T>(&self, job: impl FnOnce(&mut Pricer) -> T) -> T {
        let cache = &self.prices[rayon::current_thread_index().unwrap_or(0) % self.prices.len()];
        let mut prices = cache.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        job(&mut Pricer {
            prior: self,
            prices: &mut prices,
            hidden: 0,
            has_fitted: false,
            groups: SmallVec::new(),
            factors: SmallVec::new(),
        })
    }

    /// What it saves to know the dimension of this monomial, or of any other with the same.
    pub fn credit(&self, monomial: &Monomial) -> f32 {
        self.monomial(monomial) - self.with_pricer(|pricer| pricer.among_its_dimension(monomial, None))
    }

    /// Respells a canonical law in its shortest way: which term leads each sum, and whether it is
    /// divided out (`1 − v²/c²`) or not (`m1 + m2`). Returns the law, its cost and its hidden constants.
    pub fn arrange(&self, law: Term) -> (Term, f32, usize) {
        let has_sum = |term: &Term| term.factors.iter().any(|factor| factor.shape == Shape::Sum);
        let mut is_nested = false;
        law.walk(&mut |term| {
            is_nested |= term.factors.iter().any(|sum| sum.shape == Shape::Sum && sum.terms.iter().any(has_sum));
        });
        // In `1 + √(1 + x)`, dividing out either sum alone makes the law longer.
        let starts = (0..if is_nested { FORCED_PIVOTS } else { 0 }).map(Some).chain([None]);
        let (mut law, cost, hidden) = self.with_pricer(|pricer| {
            let spelled = starts.map(|forced| pricer.respell(law.clone(), forced));
            spelled.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_else(|| unreachable!("there is always a start"))
        });
        law.pin_coefficients(&self.space);
        (law, cost, hidden)
    }
}

/// The other ways to spell a canonical sum, as (pivot, monomial to divide out).
fn spellings<'a>(sum: &'a Factor, space: &'a Space) -> impl Iterator<Item = (usize, Monomial)> {
    let pivots = if sum.shape == Shape::Sum { MOST_PIVOTS } else { 0 };
    let divides = move |common: &Monomial| {
        let keeps_sign = |variable: usize| !space.has_negatives[variable] || is_real_root(sum.power);
        !common.is_empty() && common.powers().all(|(variable, _)| keeps_sign(variable) && !space.has_zeros[variable])
    };
    sum.terms.iter().enumerate().take(pivots).flat_map(move |(pivot, term)| {
        let undivided = (pivot > 0).then_some((pivot, Monomial::EMPTY));
        undivided.into_iter().chain(divides(&term.monomial).then_some((pivot, term.monomial)))
    })
}

/// Prices one law.
struct Pricer<'a> {
    prior: &'a Prior,
    prices: &'a mut Prices,
    hidden: usize,
    has_fitted: bool,
    /// The groups, and the keys of the factors, met so far.
    groups: SmallVec<[Monomial; 4]>,
    factors: SmallVec<[u64; 8]>,
}

impl Pricer<'_> {
    /// Gives each sum in turn its cheapest spelling, from the inside out. Inner sums are instead divided by
    /// their `forced` term, if there is one.
    fn respell(&mut self, mut law: Term, forced: Option<usize>) -> (Term, f32, usize) {
        let (space, mut least) = (&self.prior.space, self.law(&law));
        for index in (0..law.size()).rev() {
            for place in 0..law.term_mut(index).factors.len() {
                let natural = law.term_mut(index).clone();
                let forced = forced.filter(|_| index > 0);
                let is_allowed =
                    |(pivot, common): &(usize, Monomial)| forced.is_none_or(|k| k == *pivot && !common.is_empty());
                let mut best = None;
                for (pivot, common) in spellings(&natural.factors[place], space).filter(is_allowed) {
                    let term = law.term_mut(index);
                    term.clone_from(&natural);
                    if term.rebase(place, pivot, &common).is_some() && term.lead_is_exact() {
                        let priced = self.law(&law);
                        if forced.is_some() || priced.0 < least.0 - 1e-3 {
                            (least, best) = (priced, Some((pivot, common)));
                        }
                    }
                }
                let term = law.term_mut(index);
                *term = natural;
                best.and_then(|(pivot, common)| term.rebase(place, pivot, &common));
            }
        }
        (law, least.0, least.1)
    }

    fn law(&mut self, law: &Term) -> (f32, usize) {
        (self.hidden, self.has_fitted) = (0, false);
        self.factors.clear();
        self.groups.clear();
        let cost = self.term(law, Some(self.prior.space.target()), None);
        (cost, self.hidden)
    }

    fn price(&mut self, monomial: &Monomial) -> &mut Price {
        self.prices.entry(*monomial).or_insert_with(|| Price { cost: self.prior.shortest(monomial), log_mass: None })
    }

    /// `excluded` is a monomial of the same dimension that this one could not have been.
    fn among_its_dimension(&mut self, monomial: &Monomial, excluded: Option<&Monomial>) -> f32 {
        let prior = self.prior;
        let price = self.price(monomial);
        let cost = price.cost;
        let mut log_mass = *price.log_mass.get_or_insert_with(|| prior.log_mass(monomial, cost));
        if let Some(excluded) = excluded {
            let share = (-self.price(excluded).cost - log_mass).exp();
            log_mass += (1.0 - share).max(1e-5).ln();
        }
        cost + costs::DIMENSION_CREDIT * log_mass.max(-cost)
    }

    fn group(&mut self, group: &Monomial, cost: f32) -> f32 {
        let (base, power) = group.primitive();
        let repeated = self.groups.contains(&base);
        self.groups.push(base);
        if repeated {
            cost.min(costs::REPEATED_GROUP + costs::exponent(power.abs()) - costs::exponent(ONE))
        } else {
            cost
        }
    }

    /// A law with one empirical exponent usually has more, and their reference values hide nothing new.
    fn fitted_monomial(&mut self, base: &Monomial) -> f32 {
        let discount = if std::mem::replace(&mut self.has_fitted, true) { costs::LATER_FITTED_SAVES } else { 0.0 };
        let cost = if self.prior.space.lattice.is_dimensionless(base) {
            self.among_its_dimension(base, Some(&Monomial::EMPTY))
        } else {
            let mixes = costs::LATER_FITTED_SAVES * f32::from(base.powers().count() > 1);
            self.price(base).cost + mixes + if self.hidden == 0 { self.hidden_constant() } else { 0.0 }
        };
        // The exponent takes over the base's own power.
        (cost - costs::exponent(ONE) - costs::size(1)).max(0.0) - discount
    }

    fn hidden_constant(&mut self) -> f32 {
        self.hidden += 1;
        if self.hidden == 1 { costs::FIRST_HIDDEN } else { costs::LATER_HIDDEN }
    }

    /// `required` has the dimension that the term must have, if any. `beside` is a monomial that it cannot equal.
    fn term(&mut self, term: &Term, required: Option<Monomial>, beside: Option<&Monomial>) -> f32 {
        let space = &self.prior.space;
        let mut cost = costs::NO_MORE_FACTORS;
        cost += match required {
            None if term.monomial.is_empty() => costs::UNIT_PIVOT,
            None => self.price(&term.monomial).cost,
            Some(required) if space.lattice.is_dimensionless(&(term.lead() - required)) => {
                let beside = beside.filter(|_| term.factors.is_empty());
                let cost = self.among_its_dimension(&term.monomial, beside);
                beside.map_or(cost, |beside| self.group(&(term.monomial - *beside), cost))
            }
            Some(_) => self.price(&term.monomial).cost + self.hidden_constant(),
        };
        for (count, factor) in term.factors.iter().enumerate() {
            // The order of factors, like that of terms, says nothing.
            cost += costs::FACTOR + costs::power(factor.shape, factor.power) + self.factor(factor) - order(count);
        }
        cost
    }

    fn factor(&mut self, factor: &Factor) -> f32 {
        let (key, first) = (factor.key(), &factor.terms[0]);
        let mut cost = costs::shape(factor.shape);
        cost += match factor.shape {
            Shape::Sum => self.term(first, None, None),
            Shape::Fitted(_) if first.factors.is_empty() => self.fitted_monomial(&first.monomial),
            Shape::Call(_) | Shape::Fitted(_) => self.term(first, Some(Monomial::EMPTY), Some(&Monomial::EMPTY)),
        };
        let (required, beside) = (factor.lead(), first.factors.is_empty().then_some(&first.monomial));
        for (count, term) in factor.terms.iter().enumerate().skip(1) {
            cost += if count == 1 { costs::SECOND_TERM } else { costs::FURTHER_TERM };
            cost += self.term(term, Some(required), beside) - order(count);
        }
        cost += oddities(factor);
        let repeated = self.factors.contains(&key);
        self.factors.push(key);
        if repeated { cost.min(costs::REPEATED_FACTOR) } else { cost }
    }
}

/// What imitates almost anything, and so is less often meant than its length says.
fn oddities(factor: &Factor) -> f32 {
    let is_subtracted = factor.shape == Shape::Sum && factor.terms[0].coefficient < 0.0;
    let mut cost = costs::NEGATIVE_PIVOT * f32::from(is_subtracted);
    for term in &factor.terms {
        let exponents = || term.monomial.powers().map(|(_, exponent)| exponent);
        cost += costs::INNER_ODD_ROOT * exponents().filter(|e| e % HALF != 0).count() as f32;
        cost += costs::INNER_ROOT * f32::from(exponents().any(|e| e % ONE != 0));
        if let Shape::Call(function) = factor.shape {
            let is_call = |inner: &Factor| inner.shape != Shape::Sum;
            let mut is_nested = false;
            term.walk(&mut |inner| is_nested |= inner.factors.iter().any(is_call));
            let is_wave = matches!(function, Function::Sin | Function::Cos | Function::Tan);
            let is_angle =
                exponents().chain(term.factors.iter().map(|inner| inner.power)).all(|e| e == ONE) && !is_nested;
            cost += costs::NESTED_CALL * f32::from(is_nested) + costs::UNLIKELY_ANGLE * f32::from(is_wave && !is_angle);
        }
    }
    cost
}

/// `log(earlier + 1)`: summed over a list, the logarithm of the number of its orders.
fn order(earlier: usize) -> f32 {
    [0.0, 0.69, 1.1, 1.39, 1.61].get(earlier).copied().unwrap_or(1.8)
}
