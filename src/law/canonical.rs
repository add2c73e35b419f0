//! One spelling for each law, so that the search meets no law twice.
//!
//! Sums are flat and sorted, with their common factor outside and no negative exponent inside
//! (`m1 + m2`, not `1 + m2/m1`); like terms and like factors are merged.

use super::{Factor, Shape, Space, Term};
use crate::formula::Function;
use crate::groups::{Exponent, Monomial, ONE, is_odd, is_real_root, times, to_float};

/// No law has a larger exponent, and below it sums of exponents cannot overflow.
const LARGEST_EXPONENT: Exponent = 20 * ONE;
/// Two fits of one constant differ by less than this share, so their factors can be merged.
const SAME_CONSTANT: f64 = 0.02;

/// The real power, or that of the magnitude where there is none.
fn raise(base: f64, power: Exponent) -> f64 {
    base.abs().powf(to_float(power)) * if is_odd(power) { base.signum() } else { 1.0 }
}

impl Term {
    /// The same law in canonical form with every constant free, or `None` if it is degenerate or has
    /// no real value.
    pub fn canonical(mut self, space: &Space) -> Option<Self> {
        self.tidy(space)?;
        let mut sound = true;
        self.walk(&mut |term| {
            let is_real = |variable: usize, exponent: Exponent| {
                (is_real_root(exponent) || !space.has_negatives[variable])
                    && (exponent > 0 || !space.has_zeros[variable])
            };
            sound &= term.coefficient.is_normal()
                && term.monomial.powers().all(|(variable, e)| e.abs() <= LARGEST_EXPONENT && is_real(variable, e))
                && term.factors.iter().all(|factor| factor.power.abs() <= LARGEST_EXPONENT)
                && term.lead_is_exact();
        });
        sound.then_some(self)
    }

    pub fn lead_is_exact(&self) -> bool {
        self.factors.iter().all(|factor| factor.lead().pow(factor.power).is_some())
    }

    /// Restores the coefficients that convention fixes, from the inside out: a pivot's is ±1, and the base
    /// of an empirical exponent is what it is in SI, over its reference value.
    pub fn pin_coefficients(&mut self, space: &Space) {
        for place in 0..self.factors.len() {
            let factor = &mut self.factors[place];
            factor.terms.iter_mut().for_each(|term| term.pin_coefficients(space));
            match (factor.shape, &mut factor.terms[0]) {
                (Shape::Fitted(exponent), base) => {
                    let wanted = space.scale(&base.lead()) / space.reference(&base.lead()).unwrap_or(1.0);
                    self.coefficient *= (base.coefficient.abs() / wanted).powf(exponent);
                    base.coefficient = wanted.copysign(base.coefficient);
                }
                (Shape::Sum, _) => drop(self.rebase(place, 0, &Monomial::EMPTY)),
                (Shape::Call(_), _) => {}
            }
        }
    }

    /// Multiplies this term by a power of another.
    pub fn absorb(&mut self, other: Term, power: Exponent) -> Option<()> {
        self.coefficient *= raise(other.coefficient, power);
        self.monomial = self.monomial + other.monomial.pow(power)?;
        for factor in other.factors {
            let power = times(factor.power, power)?;
            self.factors.push(factor.raised_to(power));
        }
        Some(())
    }

    /// Makes `pivot` the first term of a sum, with coefficient ±1, and moves `common` out of the sum.
    pub fn rebase(&mut self, factor: usize, pivot: usize, common: &Monomial) -> Option<()> {
        let sum = &mut self.factors[factor];
        self.monomial = self.monomial + common.pow(sum.power)?;
        sum.terms[..=pivot].rotate_right(1);
        let first = sum.terms[0].coefficient;
        let divisor = if is_real_root(sum.power) { first } else { first.abs() };
        self.coefficient *= raise(divisor, sum.power);
        for term in &mut sum.terms {
            term.coefficient /= divisor;
            term.monomial = term.monomial - *common;
        }
        Some(())
    }

    fn tidy(&mut self, space: &Space) -> Option<()> {
        self.exact = None;
        let mut pending = std::mem::take(&mut self.factors);
        while let Some(mut factor) = pending.pop() {
            if factor.power == 0 {
                continue;
            }
            factor.terms.iter_mut().try_for_each(|term| term.tidy(space))?;
            let mut outside = Term::constant(1.0);
            let power = factor.power;
            let kept = match factor.shape {
                Shape::Sum => factor.tidy_sum(&mut outside, space)?,
                Shape::Call(function) => factor.tidy_call(function, &mut outside)?,
                Shape::Fitted(exponent) => factor.tidy_fitted(exponent, &mut outside)?,
            };
            let first_new = self.factors.len();
            self.absorb(outside, power)?;
            pending.extend(self.factors.drain(first_new..));
            if kept {
                self.include(factor)?;
            }
        }
        for factor in &mut self.factors {
            let (base, mut powers) = (&factor.terms[0], factor.terms[0].monomial.powers());
            if let (Shape::Fitted(exponent), Some((variable, ONE)), None) =
                (&mut factor.shape, powers.next(), powers.next())
                && base.factors.is_empty()
            {
                *exponent += to_float(std::mem::take(&mut self.monomial[variable]));
            }
        }
        self.factors.retain(|factor| factor.power != 0);
        self.factors.sort_by_cached_key(Factor::key);
        Some(())
    }

    fn include(&mut self, factor: Factor) -> Option<()> {
        self.factors.push(factor);
        let last = self.factors.len() - 1;
        if self.factors[last].shape == Shape::Sum {
            self.rebase(last, 0, &Monomial::EMPTY)?;
        }
        let (others, new) = self.factors.split_at_mut(last);
        if let Some(twin) = others.iter_mut().find(|other| !other.absorbs_power() && other.is_like(&new[0])) {
            twin.power = twin.power.saturating_add(new[0].power);
            self.factors.pop();
        } else if let Some(twin) = others.iter_mut().find(|other| other.adds_up_with(&new[0])) {
            match (&mut twin.shape, new[0].shape) {
                (Shape::Fitted(exponent), Shape::Fitted(more)) => *exponent += more,
                _ => twin.terms[0].coefficient += new[0].terms[0].coefficient,
            }
            self.factors.pop();
        }
        Some(())
    }

    /// The same structure, with about the same constants inside the factors.
    fn has_body_of(&self, other: &Term) -> bool {
        self.monomial == other.monomial
            && self.factors.len() == other.factors.len()
            && self.factors.iter().zip(&other.factors).all(|(a, b)| a.power == b.power && a.is_like(b))
    }
}

impl Factor {
    /// The same structure and about the same constants, whatever the power.
    pub fn is_like(&self, other: &Factor) -> bool {
        let close = |a: f64, b: f64| (a - b).abs() <= SAME_CONSTANT * a.abs();
        let same_shape = match (self.shape, other.shape) {
            (Shape::Fitted(a), Shape::Fitted(b)) => close(a, b),
            (a, b) => a == b,
        };
        same_shape
            && self.terms.len() == other.terms.len()
            && self.terms.iter().zip(&other.terms).all(|(a, b)| close(a.coefficient, b.coefficient) && a.has_body_of(b))
    }

    /// Two exponentials of the same thing, or two empirical powers of it, are one.
    fn adds_up_with(&self, other: &Factor) -> bool {
        self.absorbs_power() && self.shape_code() == other.shape_code() && self.terms[0].has_body_of(&other.terms[0])
    }

    /// Like its two siblings, moves to `outside` what belongs there and says whether a factor is left.
    fn tidy_sum(&mut self, outside: &mut Term, space: &Space) -> Option<bool> {
        let mut terms: Vec<Term> = Vec::with_capacity(self.terms.len());
        let mut add = |term: Term| match terms.iter_mut().find(|other| other.has_body_of(&term)) {
            Some(twin) => twin.coefficient += term.coefficient,
            None => terms.push(term),
        };
        for mut term in self.terms.drain(..) {
            let is_bare_sum = matches!(term.factors[..], [Factor { shape: Shape::Sum, power: ONE, .. }]);
            if is_bare_sum && term.monomial.is_empty() {
                for mut inner in term.factors.pop()?.terms {
                    inner.coefficient *= term.coefficient;
                    add(inner);
                }
            } else {
                add(term);
            }
        }
        if terms.len() <= 1 {
            *outside = terms.pop()?;
            return Some(false);
        }
        let mut common = terms.iter().fold(terms[0].monomial, |least, term| least.zip(&term.monomial, Exponent::min));
        for (variable, exponent) in common.powers() {
            // A sign cannot leave an even root.
            if space.has_negatives[variable] && !is_real_root(self.power) && exponent % (2 * ONE) != 0 {
                common[variable] = 0;
            }
        }
        outside.monomial = common;
        outside.factors = take_common_factors(&mut terms);
        terms.iter_mut().for_each(|term| term.monomial = term.monomial - common);
        terms.sort_by_cached_key(Term::key);
        self.terms = terms;
        if !common.is_empty() || !outside.factors.is_empty() {
            // A term may now be a bare sum.
            outside.factors.push(self.clone().raised_to(ONE));
            return Some(false);
        }
        Some(true)
    }

    fn tidy_call(&mut self, function: Function, outside: &mut Term) -> Option<bool> {
        let argument = &mut self.terms[0];
        if argument.monomial.is_empty() && argument.factors.is_empty() {
            return None;
        }
        match function {
            Function::Exp => {
                argument.coefficient *= to_float(self.power);
                self.power = ONE;
            }
            Function::Log if argument.factors.is_empty() && argument.coefficient > 0.0 => {
                let (base, power) = argument.monomial.primitive();
                *argument = Term::new(argument.coefficient.powf(1.0 / to_float(power)), base, Vec::new());
                outside.coefficient = to_float(power);
            }
            Function::Abs => return Some(true),
            Function::Cos | Function::Cosh => argument.coefficient = argument.coefficient.abs(),
            Function::Sin | Function::Tan | Function::Asin | Function::Atan | Function::Sinh | Function::Tanh
                if is_real_root(self.power) =>
            {
                outside.coefficient = argument.coefficient.signum();
                argument.coefficient = argument.coefficient.abs();
            }
            _ => {}
        }
        Some(true)
    }

    fn tidy_fitted(&mut self, exponent: f64, outside: &mut Term) -> Option<bool> {
        let base = &mut self.terms[0];
        let mut exponent = exponent;
        outside.coefficient = base.coefficient.abs().powf(exponent);
        base.coefficient = base.coefficient.signum();
        if base.factors.is_empty() {
            let (primitive, power) = Some(base.monomial).filter(|monomial| !monomial.is_empty())?.primitive();
            base.monomial = primitive;
            exponent *= to_float(power);
        }
        self.shape = Shape::Fitted(exponent * to_float(self.power));
        self.power = ONE;
        Some(true)
    }
}

/// Removes the factors that every term has, and returns them.
fn take_common_factors(terms: &mut [Term]) -> Vec<Factor> {
    let mut common = Vec::new();
    for k in (0..terms[0].factors.len()).rev() {
        let factor = &terms[0].factors[k];
        let places: Option<Vec<usize>> =
            terms.iter().map(|term| term.factors.iter().position(|other| other.is_like(factor))).collect();
        let Some(places) = places else { continue };
        let power = terms.iter().zip(&places).map(|(term, &k)| term.factors[k].power).min().unwrap_or_default();
        common.push(factor.clone().raised_to(power));
        for (term, k) in terms.iter_mut().zip(places) {
            term.factors[k].power -= power;
            if term.factors[k].power == 0 {
                term.factors.remove(k);
            }
        }
    }
    common
}
