//! Plain arithmetic and statistics on whole columns.

use crate::kernels::dot;

/// The product of two columns, row by row.
pub(crate) fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

pub(crate) fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

/// The values with mean 0 and length 1, and the length that they had about their mean.
pub(crate) fn standardized(mut values: Vec<f64>) -> (Vec<f64>, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter_mut().for_each(|value| *value -= mean);
    let length = dot(&values, &values).sqrt();
    values.iter_mut().for_each(|value| *value /= length);
    (values, length)
}
