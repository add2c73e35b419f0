//! Writes a law as a person would, in SI, with named constants.
//!
//! `(T/k2)^4` rather than a constant in K^-4, `k1 + k2·x` rather than `k1·(1 + k2·x)`, `b − a` rather
//! than `−(a − b)`, and one root over `L/g`.

use super::{Factor, Shape, Slot, Space, Term};
use crate::formula::{Expr, Function};
use crate::groups::{Exponent, HALF, Monomial, ONE, is_odd, ratio, to_float};
use crate::units::Dimension;

/// A constant of the written law.
#[derive(Debug, Clone)]
pub(crate) struct WrittenConstant {
    pub name: String,
    pub value: f64,
    pub dimension: Dimension,
    /// The derivative of its logarithm by those of the law's free numbers, as (number, derivative).
    pub sensitivity: Vec<(usize, f64)>,
}

/// `names` are the variables'. The free numbers are counted in the order of the tape.
pub(crate) fn write(law: &Term, space: &Space, names: &[String]) -> (Expr, Vec<WrittenConstant>) {
    let mut law = law.clone();
    law.walk_mut(&mut clear_fractions);
    let slots = law.slots(space).into_iter();
    let mut writer = Writer { space, names, slots, free_numbers: 0, constants: Vec::new() };
    let formula = writer.term(&law, 1.0, None, Place::Outer);
    (formula, writer.constants)
}

/// Writes `v/(1 + v/u)` as `u·v/(u + v)`, and then any such sum above the bar likewise; and `a·(1 + b/a)` as `a + b`.
fn clear_fractions(term: &mut Term) {
    let divisor = |sum: &Factor| {
        let [first, second] = &sum.terms[..] else { return None };
        let is_plain = first.monomial.is_empty() && first.factors.is_empty() && second.factors.is_empty();
        let mut exponents: Vec<Exponent> = second.monomial.powers().map(|(_, exponent)| exponent).collect();
        exponents.sort_unstable();
        let is_ratio = exponents == [-ONE] || exponents == [-ONE, ONE];
        (is_plain && is_ratio && sum.power.abs() == ONE).then(|| second.monomial.zip(&Monomial::EMPTY, Exponent::min))
    };
    let has_denominator = term.factors.iter().any(|sum| sum.power < 0 && divisor(sum).is_some());
    for place in 0..term.factors.len() {
        let cancels = |divisor: &Monomial| divisor.powers().all(|(variable, _)| term.monomial[variable] == ONE);
        let divisor = divisor(&term.factors[place]).filter(|divisor| has_denominator || cancels(divisor));
        divisor.and_then(|divisor| term.rebase(place, 0, &divisor));
    }
}

struct Writer<'a> {
    space: &'a Space,
    names: &'a [String],
    slots: std::vec::IntoIter<Slot>,
    free_numbers: usize,
    constants: Vec<WrittenConstant>,
}

/// A fitted magnitude, which is `1/group` in dimension.
#[derive(Clone)]
struct Magnitude {
    value: f64,
    group: Monomial,
    numbers: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Outer,
    /// The term must be a pure number, so a hidden constant is best shown as the scale of its variables.
    Scaled,
    /// The argument of a wave, which reads best as `ω·t + φ`.
    Angle,
    Inner,
}

impl Writer<'_> {
    fn next_number(&mut self) -> usize {
        self.free_numbers += 1;
        self.free_numbers - 1
    }

    fn constant(&mut self, value: f64, dimension: Dimension, sensitivity: Vec<(usize, f64)>) -> Expr {
        let is_free = |name: &String| !self.names.contains(name) && self.constants.iter().all(|c| c.name != *name);
        let name = (1..).map(|k| format!("k{k}")).find(is_free).unwrap_or_default();
        self.constants.push(WrittenConstant { name: name.clone(), value, dimension, sensitivity });
        Expr::name(name)
    }

    /// The constant `magnitude^(1/power)`.
    fn root_of(&mut self, magnitude: &Magnitude, power: Exponent) -> Expr {
        let dimension = self.space.lattice.dimension(&magnitude.group).pow(-ratio(power).recip());
        let inverse = 1.0 / to_float(power);
        self.constant(
            magnitude.value.powf(inverse),
            dimension,
            magnitude.numbers.iter().map(|&k| (k, inverse)).collect(),
        )
    }

    /// `sign · shared · term`.
    fn term(&mut self, term: &Term, sign: f64, shared: Option<&Magnitude>, place: Place) -> Expr {
        let slot = self.slots.next().unwrap_or_else(|| unreachable!("every term has a slot"));
        let mut sign = sign * term.coefficient.signum();
        let mut fitted = shared.cloned();
        if !slot.pinned && term.exact.is_none() {
            let all = fitted.get_or_insert(Magnitude { value: 1.0, group: Monomial::EMPTY, numbers: Vec::new() });
            all.value *= term.coefficient.abs() / self.space.scale(&slot.group);
            all.group = all.group + slot.group;
            all.numbers.push(self.next_number());
        }
        let is_free_sum = |sum: &Factor| {
            sum.shape == Shape::Sum && sum.power == ONE && sum.terms.iter().all(|term| term.exact.is_none())
        };
        let spreads =
            matches!(place, Place::Outer | Place::Angle) && matches!(&term.factors[..], [sum] if is_free_sum(sum));
        let handed_down = if spreads { fitted.take() } else { None };

        let is_hidden = |magnitude: &&Magnitude| !self.space.lattice.is_dimensionless(&magnitude.group);
        let scale_power = fitted.as_ref().filter(is_hidden).filter(|_| place == Place::Scaled).and(common_power(term));
        let number = match &fitted {
            Some(magnitude) => self.root_of(magnitude, scale_power.map_or(ONE, |power| -power)),
            None => term.exact.map_or(Expr::integer(1), |simple| simple.expr()),
        };
        let mut powers: Vec<(Expr, Exponent)> = self.variables(&term.monomial);
        for factor in &term.factors {
            let has_minus = factor.terms.iter().any(|term| term.coefficient < 0.0);
            let flips = sign < 0.0 && factor.shape == Shape::Sum && is_odd(factor.power) && (has_minus || spreads);
            sign = if flips { 1.0 } else { sign };
            powers.push((self.factor(factor, if flips { -1.0 } else { 1.0 }, handed_down.as_ref()), factor.power));
        }
        let magnitude = match scale_power {
            Some(power) => {
                let bases = powers.into_iter().map(|(base, own)| raised(base, own.signum() * ONE));
                let scale = if power > 0 { number.reciprocal() } else { number };
                raised(Expr::product([scale].into_iter().chain(bases)), power.abs())
            }
            None => Expr::product([number].into_iter().chain(under_one_root(powers))),
        };
        if sign < 0.0 { magnitude.negated() } else { magnitude }
    }

    /// In alphabetical order, which does not depend on the order of the columns.
    fn variables(&self, monomial: &Monomial) -> Vec<(Expr, Exponent)> {
        let mut powers: Vec<(usize, Exponent)> = monomial.powers().collect();
        powers.sort_by_key(|&(variable, exponent)| (exponent.abs(), &self.names[variable]));
        powers.into_iter().map(|(variable, exponent)| (Expr::name(&self.names[variable]), exponent)).collect()
    }

    fn factor(&mut self, factor: &Factor, sign: f64, shared: Option<&Magnitude>) -> Expr {
        let first = &factor.terms[0];
        match factor.shape {
            Shape::Call(wave @ (Function::Sin | Function::Cos | Function::Tan)) => {
                Expr::call(wave, self.term(first, 1.0, None, Place::Angle))
            }
            Shape::Call(function) => Expr::call(function, self.term(first, 1.0, None, Place::Scaled)),
            Shape::Fitted(exponent) => {
                let number = self.next_number();
                let exponent = self.constant(exponent, Dimension::none(), vec![(number, 1.0)]);
                let reference = self.space.reference(&first.lead()).map(|value| Expr::Number(value).reciprocal());
                let base = self.term(first, 1.0, None, Place::Inner);
                Expr::product([base].into_iter().chain(reference)).pow(exponent)
            }
            Shape::Sum => {
                let is_number = |term: &Term| term.monomial.is_empty() && term.factors.is_empty();
                let place = if shared.is_none() && is_number(first) { Place::Scaled } else { Place::Inner };
                let mut terms: Vec<_> = (factor.terms.iter())
                    .map(|term| {
                        let name = term.monomial.powers().map(|(variable, _)| &self.names[variable]).min();
                        let order =
                            (sign * term.coefficient < 0.0, is_number(first) != is_number(term), term.size(), name);
                        (order, self.term(term, sign, shared, place))
                    })
                    .collect();
                terms.sort_by(|a, b| a.0.cmp(&b.0));
                Expr::sum(terms.into_iter().map(|(_, term)| term))
            }
        }
    }
}

fn raised(base: Expr, power: Exponent) -> Expr {
    if power == ONE { base } else { base.pow(Expr::Exact(ratio(power))) }
}

/// The power that all parts of a term share up to sign, negative if all of them divide.
fn common_power(term: &Term) -> Option<Exponent> {
    let sums = term.factors.iter().map(|factor| if factor.shape == Shape::Sum { factor.power } else { 0 });
    let powers: Vec<Exponent> = term.monomial.powers().map(|(_, exponent)| exponent).chain(sums).collect();
    let size = powers.first()?.abs();
    let shared = size != 0 && powers.iter().all(|power| power.abs() == size) && (powers.len() == 1 || size > ONE);
    shared.then(|| if powers.iter().all(|&power| power < 0) { -size } else { size })
}

/// Puts the square roots together.
fn under_one_root(powers: Vec<(Expr, Exponent)>) -> Vec<Expr> {
    let has_root = powers.iter().any(|(_, power)| *power == HALF);
    let (roots, others): (Vec<_>, Vec<_>) = powers.into_iter().partition(|(_, power)| power.abs() == HALF);
    let direction = if has_root { 1 } else { -1 };
    let root = (!roots.is_empty()).then(|| {
        let inside = roots.into_iter().map(|(base, power)| raised(base, 2 * power * direction));
        raised(Expr::product(inside), HALF * direction)
    });
    others.into_iter().map(|(base, power)| raised(base, power)).chain(root).collect()
}
