//! A whole sum or product in one pass, so that no partial result leaves the registers.

use super::vectorized;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// `out = first`, combined with each link's values in turn.
pub(crate) fn chain(first: &[f64], links: &[(Operation, &[f64])], out: &mut [f64]) {
    vectorized(
        #[inline(always)]
        || {
            let done = in_chunks::<32>(first, links, out, 0);
            let done = in_chunks::<4>(first, links, out, done);
            in_chunks::<1>(first, links, out, done);
        },
    );
}

/// Takes `N` rows at a time from `row` on, and returns the first row that is left.
#[inline(always)]
fn in_chunks<const N: usize>(first: &[f64], links: &[(Operation, &[f64])], out: &mut [f64], mut row: usize) -> usize {
    while row + N <= out.len() {
        let mut totals = [0.0; N];
        totals.copy_from_slice(&first[row..row + N]);
        for (operation, values) in links {
            let pairs = totals.iter_mut().zip(&values[row..row + N]);
            match operation {
                Operation::Add => pairs.for_each(|(total, value)| *total += value),
                Operation::Subtract => pairs.for_each(|(total, value)| *total -= value),
                Operation::Multiply => pairs.for_each(|(total, value)| *total *= value),
                Operation::Divide => pairs.for_each(|(total, value)| *total /= value),
            }
        }
        out[row..row + N].copy_from_slice(&totals);
        row += N;
    }
    row
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::Operation::*;
    use super::*;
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
