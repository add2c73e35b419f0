//! The scan: how much of a residual each of many candidate columns would explain.
//!
//! With row weights `w`, an orthonormal basis `Q` and a unit residual `r ⊥ Q`, a column `f` leaves
//! `1 − (r·wf)² / (|wf|² − |Qᵀwf|²)` unexplained. One lane holds one candidate, so no sum crosses lanes.

use fearless_simd::{Level, dispatch, prelude::*};

/// Candidates in a block: two vectors of the widest kind.
const BLOCK: usize = 32;
/// Dot products taken in one pass over a block, which fills the registers of the narrowest kind.
const PASS: usize = 4;
/// Single precision cannot resolve a smaller share of a squared length.
const RESOLUTION: f32 = 1e-6;

/// Candidate columns, each with a handicap that multiplies what it leaves unexplained.
#[derive(Debug)]
pub(crate) struct ScanTable {
    rows: usize,
    len: usize,
    /// Block after block, row after row.
    values: Vec<[f32; BLOCK]>,
    handicaps: Vec<[f32; BLOCK]>,
}

/// One question to a [`ScanTable`]. Every slice holds one value for each row.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Query<'a> {
    pub weights: &'a [f64],
    /// Orthogonal to the basis.
    pub residual: &'a [f64],
    /// Orthonormal columns, one after another.
    pub basis: &'a [f64],
    /// How many candidates to look at, from the first.
    pub count: usize,
    /// A further handicap, at least 1, for a candidate whose coefficient is not a multiple of ½.
    pub odd_coefficient: f32,
}

/// A query in single precision, with the weights folded into every vector.
struct Prepared {
    /// The first pass holds the squared weights, the residual and two basis vectors.
    passes: Vec<[f32; PASS]>,
    /// Turns a coefficient on the scaled vectors into twice the true one.
    to_halves: f32,
    odd_coefficient: f32,
}

impl Prepared {
    fn new(query: &Query) -> Self {
        let rows = query.weights.len();
        let largest = query.weights.iter().fold(f64::MIN_POSITIVE, |most, weight| weight.abs().max(most));
        let length = super::dot(query.residual, query.residual).sqrt().max(f64::MIN_POSITIVE);
        let columns = [(query.weights, 1.0 / largest), (query.residual, 1.0 / length)];
        let columns = columns.into_iter().chain(query.basis.chunks_exact(rows).map(|column| (column, 1.0)));
        let mut passes = vec![[0.0; PASS]; (2 + query.basis.len() / rows).div_ceil(PASS) * rows];
        for (k, (column, scale)) in columns.enumerate() {
            for ((slot, value), weight) in passes[k / PASS * rows..].iter_mut().zip(column).zip(query.weights) {
                slot[k % PASS] = flush(value * scale * (weight / largest));
            }
        }
        Self { passes, to_halves: (2.0 * length / largest) as f32, odd_coefficient: query.odd_coefficient }
    }
}

/// Rounds to single precision, and to zero where products would be subnormal, and so slow.
fn flush(value: f64) -> f32 {
    if value.abs() < 1e-15 { 0.0 } else { value as f32 }
}

impl ScanTable {
    pub fn new(rows: usize) -> Self {
        Self { rows, len: 0, values: Vec::new(), handicaps: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn reserve(&mut self, candidates: usize) {
        self.values.reserve(candidates.div_ceil(BLOCK) * self.rows);
    }

    pub fn push(&mut self, column: &[f64], handicap: f32) {
        let lane = self.len % BLOCK;
        if lane == 0 {
            self.values.resize(self.values.len() + self.rows, [0.0; BLOCK]);
            self.handicaps.push([f32::INFINITY; BLOCK]);
        }
        for (row, &value) in self.values[self.len / BLOCK * self.rows..].iter_mut().zip(column) {
            row[lane] = flush(value);
        }
        self.handicaps[self.len / BLOCK][lane] = handicap;
        self.len += 1;
    }

    pub fn column(&self, index: usize) -> impl Iterator<Item = f64> {
        self.values[index / BLOCK * self.rows..][..self.rows].iter().map(move |row| f64::from(row[index % BLOCK]))
    }

    /// Calls `hit(index, score)`, in order of index, for each candidate whose handicapped leftover is
    /// below the bar. `hit` returns the bar from then on.
    pub fn scan(&self, query: &Query, bar: f32, hit: &mut dyn FnMut(usize, f32) -> f32) {
        let prepared = Prepared::new(query);
        dispatch!(Level::new(), simd => self.scan_vectors(simd, &prepared, query.count.min(self.len), bar, hit));
    }

    #[inline(always)]
    fn scan_vectors<S: Simd>(
        &self,
        simd: S,
        query: &Prepared,
        count: usize,
        mut bar: f32,
        hit: &mut dyn FnMut(usize, f32) -> f32,
    ) {
        let width = S::f32s::LEN;
        let (first, others) = query.passes.split_at(self.rows);
        for start in (0..count).step_by(2 * width) {
            let (block, lane) = (&self.values[start / BLOCK * self.rows..][..self.rows], start % BLOCK);
            let opening = pass::<S, true>(simd, block, lane, first);
            let mut inside = [opening[0][0] * 0.0; 2];
            for half in 0..2 {
                inside[half] = opening[half][2].mul_add(opening[half][2], opening[half][3] * opening[half][3]);
            }
            for vectors in others.chunks_exact(self.rows) {
                let dots = pass::<S, false>(simd, block, lane, vectors);
                for half in 0..2 {
                    for dot in dots[half] {
                        inside[half] = dot.mul_add(dot, inside[half]);
                    }
                }
            }
            for half in 0..2 {
                let [length, along, ..] = opening[half];
                let outside = (length - inside[half]).abs() + length * RESOLUTION;
                let coefficient = along / outside;
                let free = (coefficient * along).mul_add(-1.0, 1.0).abs() + RESOLUTION;
                let halves = (coefficient * query.to_halves).abs();
                let miss = (halves - halves.round_ties_even().max(1.0)) * query.to_halves.recip();
                let rounded = (miss * miss).mul_add(outside, free);
                let odd = free * query.odd_coefficient;
                let handicaps = &self.handicaps[start / BLOCK][lane + half * width..][..width];
                let scores = rounded.simd_lt(odd).select(rounded, odd) * S::f32s::from_slice(simd, handicaps);
                if scores.simd_lt(bar).any_true() {
                    for (index, &score) in (start + half * width..count).zip(scores.as_slice()) {
                        if score < bar {
                            bar = hit(index, score);
                        }
                    }
                }
            }
        }
    }
}

/// The scores of [`ScanTable::scan`] before the handicaps, by a plain loop over plain columns.
#[cfg(any(test, feature = "benchmark"))]
pub(super) fn plain_scores(columns: &[Vec<f32>], query: &Query) -> Vec<f32> {
    let (prepared, rows) = (Prepared::new(query), query.weights.len());
    let vector = |k: usize| prepared.passes[k / PASS * rows..][..rows].iter().map(|pass| pass[k % PASS]).collect();
    let vectors: Vec<Vec<f32>> = (0..2 + query.basis.len() / rows).map(vector).collect();
    let score = |column: &Vec<f32>| {
        let dot = |vector: &Vec<f32>| column.iter().zip(vector).map(|(f, v)| f * v).sum::<f32>();
        let length: f32 = column.iter().zip(&vectors[0]).map(|(f, w)| f * f * w).sum();
        let inside: f32 = vectors[2..].iter().map(|vector| dot(vector).powi(2)).sum();
        let (along, outside) = (dot(&vectors[1]), (length - inside).abs() + length * RESOLUTION);
        let free = (1.0 - along * along / outside).abs() + RESOLUTION;
        let halves = (along / outside * prepared.to_halves).abs();
        let miss = (halves - halves.round_ties_even().max(1.0)) / prepared.to_halves;
        (free + miss * miss * outside).min(free * query.odd_coefficient)
    };
    columns.iter().map(score).collect()
}

/// The dot products of two vectors of candidates with four columns; the first with the candidates
/// squared, if `SQUARE`.
#[inline(always)]
fn pass<S: Simd, const SQUARE: bool>(
    simd: S,
    block: &[[f32; BLOCK]],
    lane: usize,
    columns: &[[f32; PASS]],
) -> [[S::f32s; PASS]; 2] {
    let width = S::f32s::LEN;
    let mut sums = [[S::f32s::splat(simd, 0.0); PASS]; 2];
    let columns = &columns[..block.len()];
    for row in 0..block.len() {
        for (half, sums) in sums.iter_mut().enumerate() {
            let values = S::f32s::from_slice(simd, &block[row][lane + half * width..][..width]);
            for k in 0..PASS {
                let values = if SQUARE && k == 0 { values * values } else { values };
                sums[k] = values.mul_add(columns[row][k], sums[k]);
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::run::random;

    #[test]
    fn the_scan_agrees_with_a_plain_loop_and_finds_the_planted_column() {
        for (seed, (rows, vectors, count)) in [(9, 0, 5), (30, 3, 70), (64, 11, 257)].into_iter().enumerate() {
            let mut random = random(seed as u64, 0);
            let mut column = |low: f64| (0..rows).map(|_| random.random_range(low..1.0)).collect::<Vec<f64>>();
            let weights = column(0.2);
            let mut table = ScanTable::new(rows);
            (0..count).for_each(|k| table.push(&column(-1.0), 1.0 + k as f32 / 100.0));
            // Unit vectors are an orthonormal basis, and the residual is zero on their rows.
            let basis: Vec<f64> = (0..vectors * rows).map(|k| f64::from(k / rows == k % rows)).collect();
            let mut residual: Vec<f64> = table.column(3).zip(&weights).map(|(f, w)| -1.5 * f * w).collect();
            residual[..vectors].fill(0.0);
            let query = Query { weights: &weights, residual: &residual, basis: &basis, count, odd_coefficient: 1.3 };
            let mut scores = Vec::new();
            table.scan(&query, f32::MAX, &mut |_, score| {
                scores.push(score);
                f32::MAX
            });
            let columns: Vec<Vec<f32>> = (0..count).map(|k| table.column(k).map(|x| x as f32).collect()).collect();
            let plain =
                plain_scores(&columns, &query).into_iter().zip(0u16..).map(|(s, k)| s * (1.0 + f32::from(k) / 100.0));
            assert_eq!(scores.len(), count);
            assert!(scores.iter().zip(plain).all(|(vector, plain)| (vector - plain).abs() < 1e-4));
            assert!(scores.iter().enumerate().all(|(k, &score)| (score < 1e-4) == (k == 3)));
        }
    }
}
