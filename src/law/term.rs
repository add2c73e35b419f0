//! The tree of a law, and ways around it.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Simple, Space};
use crate::formula::Function;
use crate::groups::{Exponent, Monomial, ONE};

/// A whole law, a term of a sum, or the argument of a function.
#[derive(Debug, Clone)]
pub(crate) struct Term {
    /// For the scaled variables.
    pub coefficient: f64,
    /// The coefficient's magnitude in SI, where that is exact.
    pub exact: Option<Simple>,
    pub monomial: Monomial,
    pub factors: Vec<Factor>,
}

#[derive(Debug, Clone)]
pub(crate) struct Factor {
    pub shape: Shape,
    pub power: Exponent,
    /// One, unless this is a sum.
    pub terms: Vec<Term>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    /// Its first term, the pivot, has the coefficient ±1 and sets the dimension.
    Sum,
    Call(Function),
    /// The term over a fixed reference value, to this empirical exponent.
    Fitted(f64),
}

/// The place of a term in a law.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Slot {
    /// A monomial with the dimension that the term must have.
    pub required: Monomial,
    /// What the coefficient must cancel: its dimension and its scale are those of `1/group`.
    pub group: Monomial,
    /// Whether the coefficient is fixed by convention, as a pivot's is.
    pub pinned: bool,
}

impl Slot {
    pub fn is_hidden(&self, space: &Space) -> bool {
        !self.pinned && !space.lattice.is_dimensionless(&self.group)
    }
}

impl Factor {
    pub fn sum(terms: Vec<Term>) -> Self {
        Self { shape: Shape::Sum, power: ONE, terms }
    }

    pub fn call(function: Function, argument: Term) -> Self {
        Self { shape: Shape::Call(function), power: ONE, terms: vec![argument] }
    }

    pub fn raised_to(self, power: Exponent) -> Self {
        Self { power, ..self }
    }

    /// A monomial with the dimension and scale of the factor, before its power.
    pub fn lead(&self) -> Monomial {
        if self.shape == Shape::Sum { self.terms[0].lead() } else { Monomial::EMPTY }
    }

    /// Whether a constant inside does the job of the power, which is then always 1.
    pub fn absorbs_power(&self) -> bool {
        matches!(self.shape, Shape::Call(Function::Exp) | Shape::Fitted(_))
    }

    pub fn shape_code(&self) -> u8 {
        match self.shape {
            Shape::Sum => 0,
            Shape::Fitted(_) => 1,
            Shape::Call(function) => 2 + function as u8,
        }
    }

    /// Identifies the structure without the power and the constants.
    pub fn key(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.shape_code().hash(&mut hasher);
        self.terms.iter().for_each(|term| term.key().hash(&mut hasher));
        hasher.finish()
    }
}

impl Term {
    pub fn new(coefficient: f64, monomial: Monomial, factors: Vec<Factor>) -> Self {
        Self { coefficient, exact: None, monomial, factors }
    }

    pub fn constant(value: f64) -> Self {
        Self::new(value, Monomial::EMPTY, Vec::new())
    }

    /// A sum as a term.
    pub fn sum(terms: Vec<Term>) -> Self {
        Self::new(1.0, Monomial::EMPTY, vec![Factor::sum(terms)])
    }

    pub fn with_coefficient(self, coefficient: f64) -> Self {
        Self { coefficient, exact: None, ..self }
    }

    /// A monomial with the dimension and scale of the term, its coefficient aside.
    pub fn lead(&self) -> Monomial {
        let sums = self.factors.iter().filter(|factor| factor.shape == Shape::Sum);
        // `canonical` refuses a law where this power is not exact.
        sums.fold(self.monomial, |lead, sum| lead + sum.lead().pow(sum.power).unwrap_or_default())
    }

    /// Identifies the structure without the constants.
    pub fn key(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.monomial.hash(&mut hasher);
        self.factors.iter().for_each(|factor| (factor.key(), factor.power).hash(&mut hasher));
        hasher.finish()
    }

    /// Visits every term, each before those inside it. This order numbers the terms.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Term)) {
        visit(self);
        self.factors.iter().flat_map(|factor| &factor.terms).for_each(|term| term.walk(visit));
    }

    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Term)) {
        visit(self);
        self.factors.iter_mut().flat_map(|factor| &mut factor.terms).for_each(|term| term.walk_mut(visit));
    }

    pub fn terms(&self) -> Vec<&Term> {
        let mut terms = Vec::new();
        self.walk(&mut |term| terms.push(term));
        terms
    }

    /// The number of terms, this one included.
    pub fn size(&self) -> usize {
        1 + self.factors.iter().flat_map(|factor| &factor.terms).map(Term::size).sum::<usize>()
    }

    pub fn term_mut(&mut self, mut index: usize) -> &mut Term {
        if index == 0 {
            return self;
        }
        index -= 1;
        for term in self.factors.iter_mut().flat_map(|factor| &mut factor.terms) {
            match index.checked_sub(term.size()) {
                Some(rest) => index = rest,
                None => return term.term_mut(index),
            }
        }
        unreachable!("a term's number is below the size of its law")
    }

    /// A copy with one term changed.
    pub fn edited(&self, index: usize, change: impl FnOnce(&mut Term)) -> Term {
        let mut law = self.clone();
        change(law.term_mut(index));
        law
    }

    /// The place of each term of this law, in order.
    pub fn slots(&self, space: &Space) -> Vec<Slot> {
        fn visit(term: &Term, required: Monomial, pinned: bool, slots: &mut Vec<Slot>) {
            slots.push(Slot { required, group: term.lead() - required, pinned });
            for factor in &term.factors {
                let required = factor.lead();
                for (k, inner) in factor.terms.iter().enumerate() {
                    visit(inner, required, k == 0 && !matches!(factor.shape, Shape::Call(_)), slots);
                }
            }
        }
        let mut slots = Vec::with_capacity(8);
        visit(self, space.target(), false, &mut slots);
        slots
    }
}
