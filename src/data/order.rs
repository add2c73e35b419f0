//! An order of a sample's rows that depends on their values alone.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::{Column, Sample};

/// Below this many rows, starting threads costs more than sorting.
const PARALLEL_ROWS: usize = 50_000;

impl Sample {
    /// The rows by rising target, then by the inputs in order of name.
    pub(crate) fn rows_by_value(&self) -> Vec<usize> {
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
