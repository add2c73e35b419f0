//! The tasks of a round: which stage runs at which term of which law.

use std::sync::Arc;

use super::factor_scan::{Reach, scan_factors, scan_pairs};
use super::power_laws::{Keep, fit_an_exponent, hoist, round_again};
use super::rewrites::{simplify, substitute};
use super::site::Site;
use super::sums::{Breadth, find_sums};
use super::term_scan::scan_terms;
use super::worker::{Context, Harvest, Worker};
use crate::evidence::{Lens, Prior, median};
use crate::groups::{Monomial, ONE, cheapest};
use crate::law::{Simple, Space, Term};

const SUM_POWERS: [i16; 4] = [1, -1, 2, -2];

#[derive(Debug, Clone, Copy)]
enum Action {
    Fit,
    Simplify,
    Substitute,
    Hoist,
    Round(Keep, usize),
    Exponent(usize),
    Factors(Keep, Reach),
    Pairs(Keep, Reach),
    Terms { reach: usize, fits: usize },
    Sums(Keep, Breadth),
}

#[derive(Debug, Clone)]
pub(super) struct Task {
    law: Arc<Term>,
    /// The term that it edits.
    index: usize,
    actions: Vec<Action>,
}

impl Task {
    pub fn run(&self, context: &Context) -> Harvest {
        let mut worker = Worker { context, harvest: Harvest::default() };
        let law = &*self.law;
        let site = std::cell::LazyCell::new(|| Site::new(law, self.index, &context.lens, context.space()));
        worker.spend(100 * law.size());
        for &action in &self.actions {
            match action {
                Action::Fit => worker.offer(law.clone()),
                Action::Simplify => simplify(&mut worker, law),
                Action::Substitute => substitute(&mut worker, law),
                _ => site.iter().for_each(|site| action.run_at(&mut worker, site)),
            }
        }
        worker.harvest
    }

    fn new(law: &Arc<Term>, index: usize, actions: impl Into<Vec<Action>>) -> Self {
        Self { law: law.clone(), index, actions: actions.into() }
    }

    pub fn fit(law: Term) -> Self {
        Self::new(&Arc::new(law), 0, [Action::Fit])
    }
}

impl Action {
    fn run_at(self, worker: &mut Worker, site: &Site) {
        match self {
            Self::Round(keep, count) => round_again(worker, site, keep, count),
            Self::Hoist => hoist(worker, site),
            Self::Exponent(count) => fit_an_exponent(worker, site, count),
            Self::Factors(keep, reach) => scan_factors(worker, site, keep, reach),
            Self::Pairs(keep, reach) => scan_pairs(worker, site, keep, reach),
            Self::Terms { reach, fits } => scan_terms(worker, site, reach, fits),
            Self::Sums(keep, breadth) => drop(find_sums(worker, site, keep, breadth)),
            Self::Fit | Self::Simplify | Self::Substitute => {}
        }
    }
}

/// The law that says nothing: its one term wants the target itself.
fn blank() -> Arc<Term> {
    Arc::new(Term::constant(1.0))
}

pub(super) fn power_laws() -> Vec<Task> {
    vec![Task::new(&blank(), 0, [Action::Round(Keep::None, 6)])]
}

/// Looks at the target afresh, through a library of `size` factors.
pub(super) fn from_scratch(size: usize) -> Vec<Task> {
    let (law, root) = (blank(), size.isqrt());
    let mut actions = vec![Action::Exponent(4)];
    for coherent in [true, false] {
        actions.push(Action::Pairs(Keep::None, Reach { factors: 20 * root, fits: root / 8, coherent }));
        actions.push(Action::Factors(Keep::None, Reach { factors: usize::MAX, fits: root / 4, coherent }));
        let breadth = |power: i16| Breadth {
            power,
            coherent,
            terms: 8 * root,
            width: root / 12 / power.unsigned_abs() as usize + 2,
        };
        actions.extend(SUM_POWERS.map(|power| Action::Sums(Keep::None, breadth(power))));
    }
    actions.into_iter().map(|action| Task::new(&law, 0, [action])).collect()
}

/// Takes a simple term off the target, and looks at the rest afresh.
pub(super) fn from_offsets(prior: &Prior, lens: &Lens, size: usize) -> Vec<Task> {
    const MONOMIALS: usize = 6;
    const CHOICES: [i16; 5] = [0, ONE, -ONE, 2 * ONE, -2 * ONE];
    let (space, root) = (&prior.space, size.isqrt());
    let mut offsets = Vec::new();
    for origin in space.lattice.of_target.iter() {
        for (monomial, _) in cheapest(&space.lattice.coherent, origin, &CHOICES, |_, e| prior.step(e), MONOMIALS) {
            let unit = space.scale(&(monomial - space.target()));
            offsets.extend([1.0, -1.0, 0.5].map(|number| (Term::new(number * unit, monomial, Vec::new()), true)));
        }
    }
    let target = &lens.target[..lens.rows.count];
    let (low, high) = target.iter().fold((f64::MAX, f64::MIN), |(low, high), &y| (y.min(low), y.max(high)));
    let middle = median(target.to_vec());
    for margin in [0.03, 0.3] {
        let levels = [low - margin * (middle - low), high + margin * (high - middle)];
        offsets.extend(levels.map(|level| (Term::constant(level), false)));
    }
    offsets.push((Term::constant(0.5 * (low + high)), false));
    let task = |(offset, coherent): (Term, bool)| {
        let coherent = coherent || space.lattice.coherent.bound.is_empty();
        let rest = Term::new(1.0, offset.monomial, Vec::new());
        let law = Arc::new(Term::sum(vec![Term { exact: Some(Simple::ONE), ..offset }, rest]));
        let actions = [
            Action::Factors(Keep::None, Reach { factors: size, fits: 4, coherent }),
            Action::Pairs(Keep::None, Reach { factors: 4 * root, fits: 3, coherent }),
            Action::Sums(Keep::None, Breadth { power: 2, coherent, terms: 3 * root, width: 4 }),
        ];
        Task::new(&law, 2, actions)
    };
    offsets.into_iter().map(task).collect()
}

/// Only what can shorten a law.
pub(super) fn shorten(law: Term) -> Vec<Task> {
    let law = Arc::new(law);
    let round = |(index, term): (usize, &Term)| {
        let keeps = (0..term.factors.len()).map(Keep::AllBut).chain([Keep::All]);
        Task::new(&law, index, keeps.map(|keep| Action::Round(keep, 2)).chain([Action::Hoist]).collect::<Vec<_>>())
    };
    law.terms().into_iter().enumerate().map(round).chain([Task::new(&law, 0, [Action::Simplify])]).collect()
}

/// Stage 5: every edit of a law. Each further visit looks further.
pub(super) fn edit(law: Term, visits: u32, space: &Space) -> Vec<Task> {
    const FIRST_REACH: usize = 8_000;
    let mut tasks = if visits == 0 { shorten(law.clone()) } else { Vec::new() };
    let (law, more) = (Arc::new(law), 1 << visits.min(4));
    let slots = law.slots(space);
    let has_hidden = slots.iter().any(|slot| slot.is_hidden(space));
    tasks.extend((visits == 0).then(|| Task::new(&law, 0, [Action::Substitute])));
    for (index, term) in law.terms().into_iter().enumerate() {
        let is_hidden = slots[index].is_hidden(space);
        let charts: &[bool] = match (has_hidden, is_hidden) {
            (true, _) if index == 0 => &[false, true],
            (true, true) => &[false],
            _ => &[true],
        };
        let mut actions = vec![Action::Terms { reach: FIRST_REACH * more / 2, fits: 2 * more + 1 }];
        actions.extend((visits == 0).then_some(Action::Exponent(1)));
        let is_bare_pivot = slots[index].pinned && term.monomial == Monomial::EMPTY && term.factors.is_empty();
        let mut keeps: Vec<Keep> = (0..term.factors.len()).map(Keep::AllBut).collect();
        keeps.extend((!is_bare_pivot || visits > 0).then_some(Keep::All));
        keeps.extend((term.factors.len() > 1 && index > 0).then_some(Keep::None));
        // The blank law has been scanned already.
        keeps.retain(|keep| index > 0 || keep.factors(term).next().is_some());
        for (&keep, &coherent) in keeps.iter().flat_map(|keep| charts.iter().map(move |chart| (keep, chart))) {
            actions.push(Action::Factors(keep, Reach { factors: FIRST_REACH * more * more, fits: 3 * more, coherent }));
            if visits > 0 {
                actions.push(Action::Pairs(keep, Reach { factors: 400 * more, fits: 2 * more, coherent }));
            }
        }
        if visits > 0 && (index == 0 || !term.factors.is_empty()) {
            let keeps = (0..term.factors.len()).map(Keep::Only).chain((index > 0).then_some(Keep::None));
            let breadth = |power| Breadth { power, coherent: !is_hidden, terms: 300 * more, width: 3 * more };
            actions.extend(keeps.flat_map(|keep| [1, -1].map(|power| Action::Sums(keep, breadth(power)))));
        }
        tasks.push(Task::new(&law, index, actions));
    }
    tasks
}
