//! The laws that are worth editing: those that few others beat in both length and fit.

use std::hash::{Hash, Hasher};

use rand::RngExt;
use rustc_hash::{FxHashMap, FxHasher};

use crate::evidence::Scored;
use crate::law::Term;
use crate::run::random;

/// A law leaves the pool when this many are both shorter and closer.
const DEPTH: usize = 40;
/// A first, rough fit may still improve by this many nats.
const SLACK: f64 = 2.0;
/// What lowers a law's turn to be edited, in units of one law that beats it: an earlier visit, a
/// visit to a law with the same skeleton, and a nat of length beyond the best law's.
const PER_VISIT: f32 = 8.0;
const PER_SIMILAR_VISIT: f32 = 0.5;
const PER_EXTRA_NAT: f32 = 0.25;
/// And a nat of length in any case, since a short law has fewer terms to edit.
const PER_NAT: f32 = 0.12;
/// Later visits would look no further than earlier ones.
const MOST_VISITS: u32 = 6;
/// The seed moves a law's turn by up to this much, so that other seeds take other paths.
const LUCK: f32 = 3.0;

/// What a task hands back.
#[derive(Debug, Default)]
pub(crate) struct Harvest {
    /// Each with the key of its canonical form.
    pub laws: Vec<(u64, Scored)>,
    /// The least sum of squares that each kind of start is known to reach.
    pub attempts: FxHashMap<u64, f64>,
    /// Counted from sizes, never from the clock. One unit is about a nanosecond of a recent core.
    pub work: u64,
}

#[derive(Debug, Clone)]
pub(crate) struct Member {
    pub key: u64,
    pub scored: Scored,
    /// How many members are both shorter and closer.
    pub beaten_by: usize,
    skeleton: u64,
    luck: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Pool {
    /// Shortest first.
    pub members: Vec<Member>,
    /// For each member, the misfit that a law of its length must beat to enter.
    bars: Vec<f64>,
    attempts: FxHashMap<u64, f64>,
    seed: u64,
    visits: FxHashMap<u64, u32>,
    skeleton_visits: FxHashMap<u64, u32>,
}

/// The functions and sums of a law, without its monomials.
fn skeleton(law: &Term) -> u64 {
    let mut parts = Vec::new();
    law.walk(&mut |term| parts.extend(term.factors.iter().map(|f| (f.shape_code(), f.terms.len(), f.power.signum()))));
    parts.sort_unstable();
    let mut hasher = FxHasher::default();
    parts.hash(&mut hasher);
    hasher.finish()
}

impl Pool {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn attempt(&self, attempt: u64) -> Option<f64> {
        self.attempts.get(&attempt).copied()
    }

    pub fn is_hopeless(&self, complexity: f32, misfit: f64) -> bool {
        let shorter = self.members.partition_point(|member| member.scored.complexity < complexity);
        shorter > 0 && misfit > self.bars[shorter - 1] + SLACK
    }

    pub fn merge(&mut self, harvests: Vec<Harvest>) {
        let mut places: FxHashMap<u64, usize> = self.members.iter().map(|member| member.key).zip(0..).collect();
        for harvest in harvests {
            self.attempts.extend(harvest.attempts);
            for (key, scored) in harvest.laws {
                let luck = random(self.seed, key).random_range(0.0..LUCK);
                let member = Member { key, luck, skeleton: skeleton(&scored.law), scored, beaten_by: 0 };
                let place = *places.entry(key).or_insert(self.members.len());
                match self.members.get_mut(place) {
                    Some(old) if old.scored.total <= member.scored.total + 0.01 => {}
                    Some(old) => *old = member,
                    None => self.members.push(member),
                }
            }
        }
        self.members.sort_by(|a, b| a.scored.complexity.total_cmp(&b.scored.complexity));
        let mut closest: Vec<f64> = Vec::with_capacity(DEPTH + 1);
        self.bars.clear();
        self.members.retain_mut(|member| {
            // Laws that differ only in their last bits tie, and the shorter one wins.
            member.beaten_by = closest.partition_point(|&misfit| misfit <= member.scored.misfit + 0.01);
            closest.insert(closest.partition_point(|&misfit| misfit <= member.scored.misfit), member.scored.misfit);
            closest.truncate(DEPTH);
            self.bars.extend((member.beaten_by < DEPTH).then(|| closest.get(DEPTH - 1).copied().unwrap_or(f64::MAX)));
            member.beaten_by < DEPTH
        });
    }

    /// Empties the pool for another lens, and returns its better laws.
    pub fn restart(&mut self, depth: usize) -> Vec<Term> {
        self.attempts.clear();
        self.bars.clear();
        self.visits.clear();
        self.members.drain(..).filter(|member| member.beaten_by < depth).map(|member| member.scored.law).collect()
    }

    /// Best first.
    pub fn by_evidence(&self) -> Vec<&Member> {
        let mut members: Vec<&Member> = self.members.iter().collect();
        members.sort_by(|a, b| a.scored.total.total_cmp(&b.scored.total));
        members
    }

    pub fn visits(&self, key: u64) -> u32 {
        self.visits.get(&key).copied().unwrap_or(0)
    }

    /// The next law to edit, and how often it was edited before. The best law goes first.
    pub fn next_parent(&mut self) -> Option<(Term, u32)> {
        let best = self.members.iter().min_by(|a, b| a.scored.total.total_cmp(&b.scored.total))?;
        let turn = |member: &Member| {
            let similar = self.skeleton_visits.get(&member.skeleton).copied().unwrap_or(0);
            member.beaten_by as f32
                + PER_VISIT * self.visits(member.key).pow(2) as f32
                + PER_SIMILAR_VISIT * similar as f32
                + PER_EXTRA_NAT * (member.scored.complexity - best.scored.complexity).max(0.0)
                + member.luck
                + PER_NAT * member.scored.complexity
        };
        let open = self.members.iter().filter(|member| self.visits(member.key) < MOST_VISITS);
        let by_turn = || open.map(|member| (turn(member), member)).min_by(|a, b| a.0.total_cmp(&b.0));
        let parent = if self.visits(best.key) == 0 { best } else { by_turn()?.1 };
        let visits = self.visits(parent.key);
        self.visits.insert(parent.key, visits + 1);
        *self.skeleton_visits.entry(parent.skeleton).or_default() += 1;
        Some((parent.scored.law.clone(), visits))
    }
}
