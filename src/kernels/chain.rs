//! A whole sum or product in one pass, so that no partial result leaves the registers.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::{Level, dispatch, prelude::*};

/// Enough to hide the choice of the operation, and few enough for the registers of the narrowest kind.
const VECTORS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Operation {
    #[inline(always)]
    fn apply<T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>>(self, a: T, b: T) -> T {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
        }
    }
}

/// `out = first`, combined with each link's values in turn.
pub(crate) fn chain(first: &[f64], links: &[(Operation, &[f64])], out: &mut [f64]) {
    let done = dispatch!(Level::new(), simd => whole_vectors(simd, first, links, out));
    for row in done..out.len() {
        out[row] = links.iter().fold(first[row], |total, (operation, values)| operation.apply(total, values[row]));
    }
}

/// Returns the first row that is left.
#[inline(always)]
fn whole_vectors<S: Simd>(simd: S, first: &[f64], links: &[(Operation, &[f64])], out: &mut [f64]) -> usize {
    let (width, mut row) = (S::f64s::LEN, 0);
    while row + VECTORS * width <= out.len() {
        let mut totals = load(simd, &first[row..]);
        for (operation, values) in links {
            for (total, value) in totals.iter_mut().zip(load(simd, &values[row..])) {
                *total = operation.apply(*total, value);
            }
        }
        for total in totals {
            total.store_slice(&mut out[row..row + width]);
            row += width;
        }
    }
    row
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f64]) -> [S::f64s; VECTORS] {
    let (width, mut vectors) = (S::f64s::LEN, [S::f64s::splat(simd, 0.0); VECTORS]);
    for (vector, values) in vectors.iter_mut().zip(values[..VECTORS * width].chunks_exact(width)) {
        *vector = S::f64s::from_slice(simd, values);
    }
    vectors
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::Operation::{Add, Divide, Multiply, Subtract};
    use super::chain;
    use crate::run::random;

    #[test]
    fn a_chain_agrees_with_a_plain_loop_at_every_length() {
        let mut random = random(1, 0);
        let [a, b, c] = [(); 3].map(|()| (0..80).map(|_| random.random_range(-9.0..9.0)).collect::<Vec<f64>>());
        for rows in 0..=a.len() {
            let mut found = vec![0.0; rows];
            chain(&a, &[(Divide, &b), (Subtract, &c), (Multiply, &a), (Add, &b)], &mut found);
            assert_eq!(found, (0..rows).map(|k| (a[k] / b[k] - c[k]) * a[k] + b[k]).collect::<Vec<_>>());
        }
    }
}
