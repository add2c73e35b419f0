//! The leaderboard: the pool's best laws, fitted on all rows with their own noise models.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::evidence::{Assessed, Measurements};
use crate::law::{Space, Term};
use crate::search::round::pool::{Member, Pool};

/// The lens and the full evidence seldom disagree by more than this many nats.
const CONTENDS: f64 = 10.0;

#[derive(Debug, Default)]
pub(crate) struct Board {
    /// Best first, each with the key of its canonical form.
    pub laws: Vec<(u64, Assessed)>,
    /// For each law that was assessed, its score in the pool at the time.
    assessed: FxHashMap<u64, f64>,
    taken: FxHashSet<u64>,
}

impl Board {
    pub fn best(&self) -> Option<&Assessed> {
        self.laws.first().map(|(_, law)| law)
    }

    /// The best law, the first time that it is asked for.
    pub fn new_best(&mut self) -> Option<Term> {
        let (key, best) = self.laws.first()?;
        self.taken.insert(*key).then(|| best.law.clone())
    }

    /// Scores in the pool mean something else under a new lens.
    pub fn forget_scores(&mut self) {
        self.assessed.values_mut().for_each(|score| *score = f64::MIN);
    }

    /// Assesses up to `count` new laws: those with the most evidence in the pool, and those that no
    /// shorter law beats. Returns the work done.
    pub fn promote(&mut self, pool: &Pool, count: usize, measurements: &Measurements, space: &Space) -> u64 {
        let ranked = pool.by_evidence();
        let Some(top) = ranked.first().map(|member| member.scored.total) else { return 0 };
        let is_new =
            |member: &&Member| self.assessed.get(&member.key).is_none_or(|&old| member.scored.total < old - 1.0);
        let contends = |member: &&Member| {
            member.scored.total < top + CONTENDS
                || member.beaten_by == 0
                || member.scored.law.factors.is_empty() && member.beaten_by < 4
        };
        let chosen: Vec<&Member> = ranked.into_iter().filter(contends).filter(is_new).take(count).collect();
        let assess =
            |member: &&Member| measurements.assess(member.scored.law.clone(), member.scored.structure, space, |_| 0.0);
        let assessed: Vec<Option<Assessed>> = chosen.par_iter().map(assess).collect();
        for (member, new) in chosen.iter().zip(assessed) {
            self.assessed.insert(member.key, member.scored.total);
            let Some(new) = new else { continue };
            match self.laws.iter_mut().find(|(key, _)| *key == member.key) {
                Some((_, old)) if old.log_evidence >= new.log_evidence => {}
                Some((_, old)) => *old = new,
                None => self.laws.push((member.key, new)),
            }
        }
        self.laws.sort_by(|a, b| b.1.log_evidence.total_cmp(&a.1.log_evidence));
        chosen
            .iter()
            .map(|member| ((measurements.rows.len() + 400) * (120 + 25 * member.scored.law.size())) as u64)
            .sum()
    }
}
