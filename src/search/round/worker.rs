//! One task of a round: it counts its work, and fits the laws that a stage offers.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::context::Context;
use super::pool::Harvest;
use super::site::Site;
use crate::evidence::score;
use crate::formula::Function;
use crate::groups::Monomial;
use crate::law::{Factor, Shape, Tape, Term};

/// No law is longer than this, in nats or in terms.
const LONGEST: f32 = 110.0;
const MOST_TERMS: usize = 20;
/// A law is fitted again only from a start with less than this share of its earlier sum of squares.
const BETTER_START: f64 = 0.9;
/// A term must have the wanted sign on this share of the rows, by weight.
const RIGHT_SIGNS: f64 = 0.8;

pub(crate) struct Worker<'a> {
    pub context: &'a Context<'a>,
    pub harvest: Harvest,
}

impl Worker<'_> {
    /// Counts the work of passing over `columns` columns of the working rows, in double precision.
    pub fn spend(&mut self, columns: usize) {
        self.harvest.work += (columns * (self.context.lens.rows.len() + 32) / 6) as u64;
    }

    /// Counts the work of scanning `candidates` against a basis of `directions`.
    pub fn spend_on_scan(&mut self, candidates: usize, directions: usize) {
        self.harvest.work += (candidates * self.context.lens.rows.len() * (directions + 6) / 80) as u64;
    }

    /// Fits a law, unless it is unsound, not allowed or tried before.
    pub fn offer(&mut self, law: Term) {
        let Context { prior, settings, lens, pool, .. } = self.context;
        self.spend(35 * law.size());
        let Some(law) = law.canonical(&prior.space) else { return };
        let (attempt, size) = (attempt_key(&law), law.size());
        let mut is_allowed = size <= MOST_TERMS;
        law.walk(&mut |term| is_allowed &= term.factors.iter().all(|factor| settings.allows_shape(factor.shape)));
        if !is_allowed {
            return;
        }
        let squares = lens.squares(&Tape::evaluate(&law, lens.rows));
        let before = self.harvest.attempts.get(&attempt).copied().or_else(|| pool.attempt(attempt));
        if !squares.is_finite() || before.is_some_and(|before| squares >= BETTER_START * before) {
            return;
        }
        self.harvest.attempts.insert(attempt, squares);
        self.spend(400 * size);
        let key = law.key();
        let (law, structure, hidden) = prior.arrange(law);
        if structure < LONGEST && (settings.hidden_constants || hidden == 0) {
            let scored =
                score(law, structure, lens, &prior.space, |complexity, misfit| pool.is_hopeless(complexity, misfit));
            self.harvest
                .attempts
                .insert(attempt, scored.as_ref().map_or(BETTER_START * squares, |scored| scored.squares));
            self.harvest.laws.extend(scored.map(|scored| (key, scored)));
        }
    }

    /// Offers the law with this term at the site, scaled to the wanted values.
    pub fn offer_at(&mut self, site: &Site, term: Term) {
        self.spend(40 * term.size());
        let Some(term) = term.canonical(self.context.space()) else { return };
        let (term, right_signs) = site.matched(term, &self.context.lens);
        if right_signs < RIGHT_SIGNS {
            let magnitude = Term::new(1.0, Monomial::EMPTY, vec![Factor::call(Function::Abs, term.clone())]);
            let (magnitude, right_signs) = site.matched(magnitude, &self.context.lens);
            if right_signs >= RIGHT_SIGNS {
                self.offer(site.replaced_by(magnitude));
            }
        }
        if right_signs >= RIGHT_SIGNS || term.factors.is_empty() {
            self.offer(site.replaced_by(term));
        }
    }
}

/// Two starts with the same key would end in the same fit.
fn attempt_key(law: &Term) -> u64 {
    // A wave's fit finds only the nearest valley, so its frequency counts finely.
    const WAVE_STEPS: f64 = 12.0;
    const OTHER_STEPS: f64 = 0.3;
    let mut hasher = FxHasher::default();
    law.key().hash(&mut hasher);
    law.walk(&mut |term| {
        for factor in &term.factors {
            let is_wave = matches!(factor.shape, Shape::Call(Function::Sin | Function::Cos | Function::Tan));
            for inner in &factor.terms {
                let place = inner.coefficient.abs().ln() * if is_wave { WAVE_STEPS } else { OTHER_STEPS };
                (inner.coefficient < 0.0, (place + 0.41).floor() as i32).hash(&mut hasher);
            }
        }
    });
    hasher.finish()
}
