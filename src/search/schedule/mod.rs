//! The schedule: cheap stages first, then larger libraries and edits, until more search cannot pay.
//!
//! Effort is counted in work, and the tasks of a round are merged in a fixed order, so the answer does
//! not depend on the machine's speed or on the number of threads.

pub(super) mod board;
mod denoise;
mod tasks;
mod view;

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::library::Library;
use super::round::context::Context;
use super::round::pool::{Harvest, Pool};
use super::stages::outlines::{offsets, wrappers};
use super::{Settings, Stop};
use crate::evidence::{ARITHMETIC, Assessed, Measurements, Prior, SERIES_CONSTANTS, meets_typed_digits};
use crate::law::Term;
use crate::run::Control;
use board::Board;
use tasks::Task;
use view::{MOST_SPOILED, View};

/// The default effort: about this many nanoseconds of one core.
const WORK: f64 = 3.7e9;
/// `(work done, factors)`: the library grows as the search goes on.
const LIBRARIES: [(f64, usize); 6] =
    [(0.0, 400), (0.0, 3_000), (1.5e7, 24_000), (2e8, 100_000), (1.5e9, 250_000), (8e9, 800_000)];
/// The sizes from which a library is also tried on outlines: first on offsets, then on functions.
const FOR_OFFSETS: usize = 24_000;
const FOR_WRAPPERS: usize = 100_000;
/// The most factors that are scanned again under a new lens.
const RESCANNED: usize = 24_000;
/// At the end, rounds that only try to shorten the best law.
const LAST_ROUNDS: usize = 4;
/// Laws edited in one round.
const PARENTS: usize = 4;
/// Laws assessed on all rows after one round.
const PROMOTED: usize = 12;
/// Fewer where they have this many rows between them, and only one once that has taken this share of the work.
const PROMOTED_ROWS: usize = 24_000;
const BOARD_SHARE: f64 = 0.3;

pub(super) struct Search<'a> {
    prior: &'a Prior,
    settings: &'a Settings,
    measurements: &'a Measurements,
    control: &'a Control,
    deadline: Option<Instant>,
    view: View,
    library: Option<Library>,
    libraries_built: usize,
    /// How long the last library took for each of its factors.
    time_per_factor: Duration,
    pool: Pool,
    board: Board,
    work: f64,
    board_work: f64,
    /// The work done when the best law last changed, and when the lens did.
    improved_at: f64,
    focused_at: f64,
}

impl<'a> Search<'a> {
    pub fn new(
        prior: &'a Prior,
        measurements: &'a Measurements,
        settings: &'a Settings,
        control: &'a Control,
        start: Instant,
    ) -> Self {
        Self {
            prior,
            settings,
            measurements,
            control,
            deadline: settings.time_limit.and_then(|limit| start.checked_add(limit)),
            view: View::new(measurements, settings.seed),
            library: None,
            libraries_built: 0,
            time_per_factor: Duration::ZERO,
            pool: Pool::new(settings.seed),
            board: Board::default(),
            work: 0.0,
            board_work: 0.0,
            improved_at: 0.0,
            focused_at: 0.0,
        }
    }

    /// Returns the laws, why the search stopped, and how far it had come.
    pub fn run(mut self) -> (Board, Stop, f64) {
        // Even a search that is cut short at once has an answer.
        let deadline = self.deadline.take();
        self.round(tasks::power_laws());
        self.deadline = deadline;
        let budget = self.budget();
        let stop = loop {
            self.control.set_progress((self.work / budget) as f32);
            if let Some(stop) = self.interruption() {
                break stop;
            } else if self.work - self.improved_at >= self.patience() {
                break Stop::Settled;
            } else if self.work >= budget {
                break Stop::EffortSpent;
            }
            let tasks = self.next_tasks();
            if tasks.is_empty() {
                break Stop::Settled;
            }
            self.round(tasks);
        };
        for _ in 0..LAST_ROUNDS {
            let has_parts = |law: &Term| !law.factors.is_empty() && self.interruption().is_none();
            let Some(best) = self.board.best().map(|best| best.law.clone()).filter(has_parts) else { break };
            let before = self.improved_at;
            self.board_work = 0.0;
            self.round(tasks::shorten(best));
            if self.improved_at == before {
                break;
            }
        }
        // Assessing the laws that were met looks for no others.
        let (searched, needed) = (self.work - self.board_work, self.improved_at + self.patience());
        let share = if stop.is_cut_short() { searched / needed.min(budget / self.settings.share) } else { 1.0 };
        (self.board, stop, share.min(1.0))
    }

    fn budget(&self) -> f64 {
        // Each column slows the pricing of monomials, which is not counted as work.
        let slowness = 1.0 + 0.06 * (self.prior.space.inputs.clamp(3, 12) - 3) as f64;
        // More rows can tell more laws apart, and so repay a longer search.
        let worth = (self.measurements.rows.count as f64 / 30.0).powf(0.14).clamp(1.0, 2.0);
        WORK * self.settings.effort * self.settings.share * worth / slowness
    }

    fn interruption(&self) -> Option<Stop> {
        if self.control.is_cancelled() {
            return Some(Stop::Interrupted);
        }
        self.deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Stop::TimeLimit)
    }

    fn library_size(&self) -> usize {
        LIBRARIES[self.libraries_built.max(1) - 1].1
    }

    fn next_tasks(&mut self) -> Vec<Task> {
        if let Some(tasks) = self.refocus() {
            return tasks;
        }
        let now = Instant::now();
        // A library cannot be cut short, and is of no use without as long again to scan it.
        let fits = |size: usize| self.deadline.is_none_or(|end| now + self.time_per_factor * 2 * size as u32 <= end);
        let next = LIBRARIES.get(self.libraries_built).filter(|(due, size)| self.work >= *due && fits(*size));
        if let Some(&(_, size)) = next {
            self.library = Some(Library::new(size, &self.view.rows, self.prior, self.settings));
            (self.libraries_built, self.time_per_factor) = (self.libraries_built + 1, now.elapsed() / size as u32);
            self.work += (size * (self.view.rows.len() + 32) * 3) as f64;
            return self.fresh_tasks();
        }
        let parents = std::iter::from_fn(|| self.pool.next_parent()).take(PARENTS);
        // The lens may rank the board's best law too low for it ever to be picked.
        let parents = parents.chain(self.board.new_best().map(|law| (law, 0)));
        parents.flat_map(|(law, visits)| tasks::edit(law, visits, &self.prior.space)).collect()
    }

    fn fresh_tasks(&self) -> Vec<Task> {
        let mut tasks = tasks::from_scratch(self.library_size());
        let (size, lens, space) = (self.library_size(), self.view.lens(), &self.prior.space);
        if size >= FOR_OFFSETS {
            tasks.extend(tasks::from_outlines(offsets(self.prior, &lens), size / 2, space));
            let power_law = self.pool.by_evidence().into_iter().find(|member| member.scored.law.factors.is_empty());
            let plain = power_law.map(|member| member.scored.law.clone()).filter(|law| !law.monomial.is_empty());
            let level = Term::constant(lens.target[lens.rows.count / 2] + f64::EPSILON);
            tasks.extend(plain.into_iter().chain([level]).flat_map(|law| tasks::on_top_of(law, size)));
        }
        if size >= FOR_WRAPPERS {
            tasks.extend(tasks::from_outlines(wrappers(self.prior, &lens), size / 6, space));
        }
        tasks
    }

    /// Takes the lens from the best law, ever more seldom, and starts again from the pool's better laws.
    fn refocus(&mut self) -> Option<Vec<Task>> {
        const KEPT_DEPTH: usize = 6;
        let best = self.board.best().filter(|_| self.libraries_built > 0 && self.work >= 1.5 * self.focused_at)?;
        let (is_new, work) = self.view.follow(best, self.measurements);
        self.work += work;
        is_new.then_some(())?;
        self.focused_at = self.work;
        self.board.forget_scores();
        let mut tasks: Vec<Task> = self.pool.restart(KEPT_DEPTH).into_iter().map(Task::fit).collect();
        tasks.extend(tasks::power_laws());
        tasks.extend(tasks::from_scratch(self.library_size().min(RESCANNED)));
        Some(tasks)
    }

    fn round(&mut self, tasks: Vec<Task>) {
        let (lens, logs, library) = (self.view.lens(), &self.view.logs, self.library.as_ref());
        let squares = self.pool.members.iter().fold(f64::MAX, |least, member| member.scored.squares.min(least));
        let scatter = (squares / lens.count()).sqrt();
        let context =
            Context { scatter, prior: self.prior, settings: self.settings, lens, logs, library, pool: &self.pool };
        let is_cut_short = || self.library.is_some() && self.interruption().is_some();
        let run = |task: &Task| if is_cut_short() { Harvest::default() } else { task.run(&context) };
        let harvests: Vec<Harvest> = tasks.par_iter().with_max_len(1).map(run).collect();
        self.work += harvests.iter().map(|harvest| harvest.work as f64).sum::<f64>();
        self.pool.merge(harvests);
        let before = self.board.best().map(|best| best.log_evidence);
        let count = if self.board_work <= BOARD_SHARE * self.work { PROMOTED } else { 1 };
        let count = count.min(2 + PROMOTED_ROWS / self.measurements.rows.count);
        let work = self.board.promote(&self.pool, count, self.measurements, &self.prior.space) as f64;
        (self.work, self.board_work) = (self.work + work, self.board_work + work);
        if self.board.best().map(|best| best.log_evidence - 0.5) > before {
            self.improved_at = self.work;
        }
    }

    /// The work for which the best law must stand: as long as a better one would have taken to find. That is
    /// longer for a long law, which has more rivals, and for a large scatter, which could hide more.
    fn patience(&self) -> f64 {
        self.board.best().map_or(f64::INFINITY, |best| self.settings.effort * patience(best, self.measurements))
    }
}

fn patience(best: &Assessed, measurements: &Measurements) -> f64 {
    const SHORT_LAW: f64 = 12.0;
    if best.discounted > MOST_SPOILED && best.relative_scatter > 30.0 * ARITHMETIC {
        return f64::MAX;
    }
    let length = f64::from(best.complexity) - SHORT_LAW;
    let steps = best.scatter / (best.growth.floor * 12f64.sqrt());
    let is_typed =
        !measurements.has_error_bars() && meets_typed_digits(steps, best.relative_scatter, best.complexity.into());
    if is_typed || best.relative_scatter <= 30.0 * ARITHMETIC {
        let for_length = if best.law.factors.is_empty() { 0.0 } else { 1e6 * (length / 7.0).exp() };
        // A series can be exact to the last digit, and so can a law's main term on all but a few rows.
        let is_suspect = best.constants > SERIES_CONSTANTS || best.discounted > 0.0;
        return if is_suspect { (10.0 * for_length).max(4e8) } else { for_length.min(4e8) };
    }
    let scatter = best.relative_scatter * (30.0 / measurements.rows.count as f64).sqrt().min(1.0);
    let trend = if best.trend.gain > 0.0 { 30.0 } else { 1.0 };
    (3e7 * (length / 4.0).exp().max(0.5) + 5e3 * measurements.rows.count as f64)
        * (scatter / 0.025).powi(2).max(1.0)
        * trend
}
