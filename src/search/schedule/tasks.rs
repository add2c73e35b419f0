//! The tasks of a round: which stage runs at which term of which law.

use std::sync::Arc;

use crate::groups::{Monomial, ONE};
use crate::law::{Shape, Space, Term};
use crate::search::round::context::Context;
use crate::search::round::pool::Harvest;
use crate::search::round::site::Site;
use crate::search::round::worker::Worker;
use crate::search::stages::factor_scan::{Reach, scan_beside_cheap, scan_factors, scan_pairs};
use crate::search::stages::outlines::Outline;
use crate::search::stages::power_laws::{Keep, fit_an_exponent, hoist, round_again};
use crate::search::stages::rewrites::{simplify, substitute};
use crate::search::stages::sums::{Breadth, find_sums};
use crate::search::stages::term_scan::scan_terms;
use crate::search::stages::waves::find_waves;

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
    BesideCheap(Reach),
    Terms { reach: usize, fits: usize },
    Shapes { reach: usize, fits: usize },
    Waves,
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
        let site = std::cell::LazyCell::new(|| Site::new(law, self.index, context));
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
        let library = worker.context.library;
        match self {
            Self::Round(keep, count) => round_again(worker, site, keep, count),
            Self::Hoist => hoist(worker, site),
            Self::Exponent(count) => fit_an_exponent(worker, site, count),
            Self::Factors(keep, reach) => scan_factors(worker, site, keep, reach),
            Self::Pairs(keep, reach) => scan_pairs(worker, site, keep, reach),
            Self::BesideCheap(reach) => scan_beside_cheap(worker, site, reach),
            Self::Terms { reach, fits } => {
                library.iter().for_each(|own| scan_terms(worker, site, &own.arguments, reach, fits))
            }
            Self::Shapes { reach, fits } => {
                library.iter().for_each(|own| scan_terms(worker, site, &own.shapes, reach, fits))
            }
            Self::Waves => drop(find_waves(worker, site)),
            Self::Sums(keep, breadth) => drop(find_sums(worker, site, keep, breadth)),
            Self::Fit | Self::Simplify | Self::Substitute => {}
        }
    }
}

/// The law that says nothing: its one term wants the target itself.
fn blank() -> Arc<Term> {
    Arc::new(Term::constant(1.0))
}

pub(crate) fn power_laws() -> Vec<Task> {
    vec![Task::new(&blank(), 0, [Action::Round(Keep::None, 6)])]
}

/// Looks at the target afresh, through a library of `size` factors.
pub(super) fn from_scratch(size: usize) -> Vec<Task> {
    let (law, root) = (blank(), size.isqrt());
    let sums = |power: i16, coherent| {
        let width = root / 12 / power.unsigned_abs() as usize + 2;
        Action::Sums(Keep::None, Breadth { power, coherent, terms: 8 * root, width })
    };
    // The likeliest stages go first, since a time limit may end the round.
    let charts = [true, false];
    let mut actions = Vec::from(
        charts.map(|coherent| Action::Factors(Keep::None, Reach { factors: usize::MAX, fits: root / 4, coherent })),
    );
    actions.extend(
        charts.map(|coherent| Action::Pairs(Keep::None, Reach { factors: 20 * root, fits: root / 8, coherent })),
    );
    actions.push(Action::Exponent(4));
    actions.extend(charts.map(|coherent| Action::BesideCheap(Reach { factors: root / 12, fits: root / 16, coherent })));
    actions.extend(SUM_POWERS.into_iter().flat_map(|power| charts.map(|coherent| sums(power, coherent))));
    actions.into_iter().map(|action| Task::new(&law, 0, [action])).collect()
}

/// Looks afresh at the open term of each outline.
pub(super) fn from_outlines(outlines: Vec<Outline>, size: usize, space: &Space) -> Vec<Task> {
    let root = size.isqrt();
    let task = |Outline { law, coherent }| {
        let coherent = coherent || space.lattice.coherent.bound.is_empty();
        let sums = |power| Action::Sums(Keep::None, Breadth { power, coherent, terms: 2 * root, width: 4 });
        let actions = [
            Action::Round(Keep::None, 2),
            Action::Exponent(1),
            Action::Factors(Keep::None, Reach { factors: size, fits: 4, coherent }),
            Action::Pairs(Keep::None, Reach { factors: 3 * root, fits: 3, coherent }),
            sums(if law.factors[0].shape == Shape::Sum && law.factors[0].power == ONE { 2 } else { 1 }),
        ];
        let open = law.size() - 1;
        Task::new(&Arc::new(law), open, actions)
    };
    outlines.into_iter().map(task).collect()
}

/// Looks for a peak, a step or a wave on top of a plain law.
pub(super) fn on_top_of(law: Term, size: usize) -> Vec<Task> {
    let law = Arc::new(law);
    [Action::Shapes { reach: usize::MAX, fits: size.isqrt() / 8 }, Action::Waves]
        .map(|action| Task::new(&law, 0, [action]))
        .into()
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
pub(crate) fn edit(law: Term, visits: u32, space: &Space) -> Vec<Task> {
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
        actions.extend(
            (index == 0 && has_hidden).then_some(Action::Shapes { reach: FIRST_REACH * more / 2, fits: 2 * more }),
        );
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
