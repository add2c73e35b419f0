//! The few lowest scores of a scan, one for each family of near-identical candidates.

use crate::kernels::{Query, ScanTable};

#[derive(Debug)]
pub(super) struct Shortlist<T> {
    size: usize,
    /// Lowest first.
    items: Vec<(f32, u64, T)>,
}

impl<T> Shortlist<T> {
    pub fn new(size: usize) -> Self {
        Self { size, items: Vec::with_capacity(size + 1) }
    }

    /// The score that a newcomer must beat.
    pub fn bar(&self) -> f32 {
        if self.items.len() < self.size { f32::MAX } else { self.items.last().map_or(f32::MIN, |last| last.0) }
    }

    pub fn offer(&mut self, score: f32, family: u64, item: T) {
        if score.is_nan() || score >= self.bar() {
            return;
        }
        match self.items.iter().position(|other| other.1 == family) {
            Some(place) if self.items[place].0 <= score => return,
            Some(place) => drop(self.items.remove(place)),
            None => {}
        }
        self.items.insert(self.items.partition_point(|other| other.0 <= score), (score, family, item));
        self.items.truncate(self.size);
    }

    pub fn into_items(self) -> impl Iterator<Item = T> {
        self.items.into_iter().map(|(_, _, item)| item)
    }
}

/// The best `size` candidates of a table, one for each value of `family(index)`.
pub(super) fn best_of(table: &ScanTable, query: &Query, size: usize, family: impl Fn(usize) -> u64) -> Vec<usize> {
    let mut list = Shortlist::new(size);
    table.scan(query, f32::MAX, &mut |index, score| {
        list.offer(score, family(index), index);
        list.bar()
    });
    list.into_items().collect()
}

/// Turns a cost in nats into the factor by which a candidate must shrink the sum of squares to pay it.
/// Many rows count as few, since a wrong law's misfit is not independent from row to row.
pub(super) fn handicap(cost: f32, rows: usize) -> f32 {
    (cost / trusted_rows(rows) as f32 * 2.0).exp()
}

pub(super) fn trusted_rows(rows: usize) -> f64 {
    0.8 * rows.min(32) as f64
}
