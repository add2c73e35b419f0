//! Whether rows with similar inputs have similar residuals, which independent noise never does.

/// A row's neighbour is the nearest of this many rows before it along the space-filling order.
const LOOK_BACK: usize = 32;
/// The prior cost, in nats, of saying that the residuals hold a smooth trend.
const TREND_COST: f64 = 4.0;

/// Pairs of a row and an earlier, nearby one. They form a tree, so an autoregression along them is
/// a proper likelihood.
#[derive(Debug, Clone)]
pub(crate) struct Neighbours(Vec<(usize, usize)>);

/// An autoregression of the residuals.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Trend {
    pub correlation: f64,
    /// What it adds to the log likelihood, less its cost.
    pub gain: f64,
}

/// Each varying input as ranks from 0 to 1, so that neither units nor skew shape the distances.
pub(crate) fn ranks(columns: &[impl AsRef<[f64]>], count: usize) -> Vec<Vec<f64>> {
    let rank = |column: &[f64]| {
        let mut sorted: Vec<(f64, usize)> = column[..count].iter().copied().zip(0..).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut ranks, mut below) = (vec![0.0; count], 0);
        for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
            tied.iter().for_each(|&(_, row)| ranks[row] = (below as f64 + 0.5 * tied.len() as f64) / count as f64);
            below += tied.len();
        }
        (sorted.first()?.0 != sorted[count - 1].0).then_some(ranks)
    };
    columns.iter().filter_map(|column| rank(column.as_ref())).collect()
}

impl Neighbours {
    pub fn of_columns(columns: &[&[f64]], count: usize) -> Self {
        Self::new(&ranks(columns, count), count)
    }

    pub(super) fn new(ranks: &[Vec<f64>], count: usize) -> Self {
        // Rows arrive sorted by the target, and that order must not decide among tied inputs.
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_cached_key(|&row| (row as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        if ranks.is_empty() {
            return Self(Vec::new());
        }
        split(&mut order, ranks, 0);
        let points: Vec<f32> =
            order.iter().flat_map(|&row| ranks.iter().map(move |column| column[row] as f32)).collect();
        let point = |place: usize| &points[place * ranks.len()..][..ranks.len()];
        let nearest = |place: usize| {
            let distance =
                |other: usize| point(place).iter().zip(point(other)).map(|(a, b)| (a - b) * (a - b)).sum::<f32>();
            let earlier = (place.saturating_sub(LOOK_BACK)..place).rev().map(|other| (distance(other), other));
            earlier.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| (order[place], order[other]))
        };
        Self((0..count).filter_map(nearest).collect())
    }

    /// Each row beside the one before it.
    pub fn in_sequence(count: usize) -> Self {
        Self((1..count).map(|row| (row, row - 1)).collect())
    }

    pub fn trend(&self, residuals: &[f64]) -> Trend {
        let (mut own, mut cross, mut other) = (0.0, 0.0, 0.0);
        for &(row, neighbour) in &self.0 {
            own += residuals[row] * residuals[row];
            cross += residuals[row] * residuals[neighbour];
            other += residuals[neighbour] * residuals[neighbour];
        }
        if cross <= 0.0 {
            return Trend { correlation: 0.0, gain: -TREND_COST };
        }
        let correlation = (cross / (own.sqrt() * other.sqrt())).min(0.9999);
        Trend { correlation, gain: -0.5 * self.0.len() as f64 * (1.0 - correlation * correlation).ln() - TREND_COST }
    }
}

/// Orders rows as the leaves of a k-d tree.
fn split(rows: &mut [usize], ranks: &[Vec<f64>], depth: usize) {
    if rows.len() > 1 {
        let column = &ranks[depth % ranks.len()];
        rows.select_nth_unstable_by(rows.len() / 2, |&a, &b| column[a].total_cmp(&column[b]));
        let (low, high) = rows.split_at_mut(rows.len() / 2);
        split(low, ranks, depth + 1);
        split(high, ranks, depth + 1);
    }
}
