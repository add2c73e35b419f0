//! Lists the cheapest monomials of a dimension, by a beam over the free exponents.

use super::{Chart, Exponent, Monomial};

/// About the `count` cheapest monomials with the dimension of `origin`, cheapest first, where the free
/// variables take exponents from `choices` and `cost(variable, exponent)` adds up over the variables.
pub(crate) fn cheapest(
    chart: &Chart,
    origin: &Monomial,
    choices: &[Exponent],
    cost: impl Fn(usize, Exponent) -> f32,
    count: usize,
) -> Vec<(Monomial, f32)> {
    // The bound exponents are priced last, so the beam must hold more than is asked for.
    let width = if chart.bound.is_empty() { count } else { 4 * count };
    let mut beam = vec![(Monomial::EMPTY, 0.0)];
    for &variable in &chart.free {
        let mut steps: Vec<(Exponent, f32)> = choices.iter().map(|&e| (e, cost(variable, e))).collect();
        steps.sort_by(|a, b| a.1.total_cmp(&b.1));
        // Both lists are sorted, so the pair (i, j) has (i + 1)(j + 1) − 1 cheaper ones.
        let mut pairs: Vec<(f32, u32, Exponent)> = Vec::new();
        for (rank, &(exponent, step)) in steps.iter().enumerate() {
            pairs.extend(beam.iter().zip(0..).take(width / (rank + 1)).map(|(old, k)| (old.1 + step, k, exponent)));
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        pairs.truncate(width);
        beam = pairs.iter().map(|&(total, k, e)| (beam[k as usize].0 + Monomial::of(variable, e), total)).collect();
    }
    let complete = |(free, so_far): (Monomial, f32)| {
        let monomial = chart.complete(origin, &free)?;
        Some((monomial, so_far + chart.bound.iter().map(|&variable| cost(variable, monomial[variable])).sum::<f32>()))
    };
    let mut found: Vec<(Monomial, f32)> = beam.into_iter().filter_map(complete).filter(|m| m.1.is_finite()).collect();
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    found.truncate(count);
    found
}
