//! The columns that a search works on, and ways to order and thin their rows.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::{Column, PARALLEL_ROWS};

/// What a search works on: a target and its inputs, in the table's row order, with no gaps.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Sample {
    /// A known constant, such as `g`, is a column that never varies.
    pub inputs: Vec<Column>,
    pub target: Column,
}

impl Sample {
    pub fn input_names(&self) -> Vec<&str> {
        self.inputs.iter().map(|input| input.name.as_str()).collect()
    }

    pub fn input_values(&self) -> Vec<&[f64]> {
        self.inputs.iter().map(|input| input.values.as_slice()).collect()
    }

    /// The inputs, then the target.
    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.inputs.iter().chain([&self.target])
    }

    pub fn columns_mut(&mut self) -> impl Iterator<Item = &mut Column> {
        self.inputs.iter_mut().chain([&mut self.target])
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns().find(|column| column.name == name)
    }

    /// At most `most` rows, spread over the table, without the rows in `except`.
    pub fn thinned(&self, most: usize, except: &[usize]) -> Self {
        self.picked(&self.spread_rows(most, except))
    }

    /// The rows that [`thinned`](Self::thinned) keeps.
    pub fn spread_rows(&self, most: usize, except: &[usize]) -> Vec<usize> {
        const GOLDEN_FRACTION: f64 = 0.618_033_988_749_895;
        let total = self.target.values.len();
        let count = most.min(total);
        // An uneven place within each stretch of rows keeps clear of any period in the table.
        let row = |k: usize| {
            let (start, end) = (k * total / count, (k + 1) * total / count);
            start + ((end - start) as f64 * (k as f64 * GOLDEN_FRACTION).fract()) as usize
        };
        let except: rustc_hash::FxHashSet<_> = except.iter().collect();
        (0..count).map(row).filter(|row| !except.contains(row)).collect()
    }

    pub fn picked(&self, rows: &[usize]) -> Self {
        Self { inputs: self.inputs.iter().map(|input| input.picked(rows)).collect(), target: self.target.picked(rows) }
    }

    /// The rows by rising target, then by the inputs in order of name.
    pub fn rows_by_value(&self) -> Vec<usize> {
        let mut inputs: Vec<&Column> = self.inputs.iter().collect();
        inputs.sort_by_key(|column| &column.name);
        let by_inputs = |a: usize, b: usize| {
            let mut orders = inputs.iter().map(|column| column.values[a].total_cmp(&column.values[b]));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        let compare = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then_with(|| by_inputs(a.1, b.1));
        let mut rows: Vec<(f64, usize)> = self.target.values.iter().copied().zip(0..).collect();
        if rows.len() < PARALLEL_ROWS {
            rows.sort_unstable_by(compare);
        } else {
            rows.par_sort_unstable_by(compare);
        }
        rows.into_iter().map(|(_, row)| row).collect()
    }
}

/// `count` of `items`, evenly spread, or all of them if they are fewer.
pub(crate) fn evenly_spread(items: &[usize], count: usize) -> Vec<usize> {
    let count = count.min(items.len());
    (0..count).map(|k| items[(2 * k + 1) * items.len() / (2 * count)]).collect()
}
