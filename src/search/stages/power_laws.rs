//! Stage 1: the best monomials for a site, with the factors that it has, fewer, or one empirical exponent.

use super::regression::{Part, Regression};
use crate::groups::{Monomial, ONE};
use crate::law::{Factor, Shape, Term};
use crate::search::round::site::Site;
use crate::search::round::worker::Worker;

/// Groups tried under an empirical exponent, beside the columns themselves.
const FITTED_GROUPS: usize = 24;

/// Which of a term's factors an edit keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    All,
    AllBut(usize),
    Only(usize),
    None,
}

impl Keep {
    pub fn factors(self, term: &Term) -> impl Iterator<Item = &Factor> {
        let keeps =
            move |k: usize| self == Self::All || self == Self::Only(k) || matches!(self, Self::AllBut(j) if j != k);
        term.factors.iter().enumerate().filter(move |(k, _)| keeps(*k)).map(|(_, factor)| factor)
    }

    pub(super) fn parts(self, regression: &Regression) -> Option<Vec<Part>> {
        self.factors(regression.site.term).map(|factor| regression.part(factor, true)).collect()
    }
}

/// Offers the `count` best roundings in each chart.
pub(crate) fn round_again(worker: &mut Worker, site: &Site, keep: Keep, count: usize) {
    for regression in [true, false].into_iter().filter_map(|coherent| Regression::new(site, coherent, worker.context)) {
        worker.spend(regression.effort(count));
        for proposal in keep.parts(&regression).into_iter().flat_map(|parts| regression.propose(parts, count)) {
            worker.offer_at(site, proposal.term);
        }
    }
}

/// Offers the law with a factor from deep inside it, whole or short of a term, in place of what surrounds
/// it. A good part is often found under a poor wrapping.
pub(crate) fn hoist(worker: &mut Worker, site: &Site) {
    for regression in [true, false].into_iter().filter_map(|coherent| Regression::new(site, coherent, worker.context)) {
        for (place, outer) in site.term.factors.iter().enumerate() {
            let Some(kept) = Keep::AllBut(place).parts(&regression) else { continue };
            for inner in outer.terms.iter().flat_map(Term::terms).flat_map(|term| &term.factors) {
                let mut variable = inner.clone();
                variable.terms.retain(|term| !term.monomial.is_empty() || !term.factors.is_empty());
                let is_shorter = (2..inner.terms.len()).contains(&variable.terms.len());
                for part in
                    [inner].into_iter().chain(is_shorter.then_some(&variable)).filter_map(|f| regression.part(f, false))
                {
                    worker.spend(regression.effort(1));
                    for proposal in regression.propose([&kept[..], &[part]].concat(), 1) {
                        worker.offer_at(site, proposal.term);
                    }
                }
            }
        }
    }
}

/// Offers the best terms in which one column, group or sum has an empirical exponent.
pub(crate) fn fit_an_exponent(worker: &mut Worker, site: &Site, count: usize) {
    let (context, space) = (worker.context, worker.context.space());
    let fitted = |base: Term| Factor { shape: Shape::Fitted(1.0), power: ONE, terms: vec![base] };
    let columns = space.lattice.unconstrained.free.iter().map(|&variable| Monomial::of(variable, ONE));
    let groups = context.prior.cheapest_groups().iter().copied().filter(|group| group.primitive().1 == ONE);
    let bases = columns.chain(groups.filter(|group| group.powers().count() > 1).take(FITTED_GROUPS));
    let bases: Vec<Monomial> = bases.filter(|base| base.powers().all(|(k, _)| !space.has_negatives[k])).collect();
    let mut proposals = Vec::new();
    for coherent in [true, false] {
        let Some(regression) = Regression::new(site, coherent, context) else { continue };
        let Some(kept) = Keep::All.parts(&regression) else { continue };
        for base in bases.iter().filter(|base| space.lattice.is_dimensionless(base) == coherent) {
            worker.spend(regression.effort(1));
            let part = regression.part(&fitted(Term::new(1.0, *base, Vec::new())), false);
            for mut proposal in part.into_iter().flat_map(|part| regression.propose([&kept[..], &[part]].concat(), 1)) {
                proposal.score += context.prior.monomial(base);
                proposals.push(proposal);
            }
        }
    }
    if site.term.factors.is_empty() && site.term.monomial.powers().count() > 1 {
        let free =
            |(variable, exponent)| fitted(Term::new(1.0, Monomial::of(variable, ONE), Vec::new())).raised_to(exponent);
        worker.offer_at(site, Term::new(1.0, Monomial::EMPTY, site.term.monomial.powers().map(free).collect()));
    }
    proposals.sort_by(|a, b| a.score.total_cmp(&b.score));
    proposals.into_iter().take(count).for_each(|proposal| worker.offer_at(site, proposal.term));
    for (place, factor) in site.term.factors.iter().enumerate().filter(|(_, factor)| !factor.absorbs_power()) {
        let mut term = site.term.clone();
        let base = Term::new(1.0, -factor.lead(), vec![factor.clone().raised_to(ONE)]);
        term.factors[place] = fitted(base).raised_to(factor.power);
        term.monomial = term.monomial + factor.lead().pow(factor.power).unwrap_or_default();
        worker.offer_at(site, term);
    }
}
