//! Which groups the target's group depends on.
//!
//! A polynomial in the logs of the groups, of the order that the rows support, stands in for the unknown law.
//! A group matters if an F test says that the fit is worse without all its terms.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use crate::evidence::{Basis, median, product, standardized};
use crate::kernels::dot;

/// With ten idle groups, one table in twenty has a false alarm.
const SIGNIFICANT: f64 = 0.005;
/// Each order's highest power of one group, and whether products of two groups take part.
const ORDERS: [(i32, bool); 5] = [(1, false), (2, false), (4, false), (2, true), (4, true)];
/// Keeps the fits quick on a wide table.
const MOST_TERMS: usize = 80;
/// A spread below this, in logs or as a share of the whole, is the rounding of the arithmetic.
const FINEST_SPREAD: f64 = 1e-9;
/// A row this many median residuals off the fit, about five standard deviations, is a blunder and is left out.
const BLUNDER: f64 = 7.5;
/// A group with less than this share of its variance to itself moves with the others.
const TIED: f64 = 0.01;

/// What the rows say about a group.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Dependence {
    /// It holds the target.
    Target,
    /// The target's group changes with it.
    Matters,
    /// The other groups do as well without it.
    NoEffectSeen,
    NeverVaries,
    /// It changes only together with other groups, so its own effect cannot be seen.
    MovesWithOthers,
    /// There are too few rows, or no group holds the target.
    Untested,
}

/// Logs where the sign allows, centred and scaled to a unit spread, and that spread. `None` if nothing varies.
fn on_log_scale(values: &[f64]) -> Option<(Vec<f64>, f64)> {
    let largest = values.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    let has_one_sign = values.iter().all(|value| value * values[0].signum() > 0.0);
    let (values, length) =
        standardized(values.iter().map(|v| if has_one_sign { v.abs().ln() } else { v / largest }).collect());
    let root = (values.len() as f64).sqrt();
    (length > FINEST_SPREAD * root).then(|| (values.iter().map(|value| value * root).collect(), length / root))
}

pub(crate) fn varies(values: &[f64]) -> bool {
    on_log_scale(values).is_some()
}

/// A term's values, and the groups in it.
type Term = (Vec<f64>, [usize; 2]);

/// What a constant and some terms leave of a column.
struct Fit {
    residuals: Vec<f64>,
    squares: f64,
    freedom: f64,
}

impl Fit {
    fn new<'a>(target: &[f64], terms: impl Iterator<Item = &'a Term>) -> Self {
        let (rows, mut basis) = (target.len(), Basis::new(target.len()));
        basis.push(&vec![1.0; rows]);
        for (values, _) in terms {
            basis.push(values);
        }
        let residuals = basis.rest_of(target);
        let squares = dot(&residuals, &residuals).max(rows as f64 * FINEST_SPREAD.powi(2));
        Self { residuals, squares, freedom: rows as f64 - basis.len() as f64 }
    }
}

fn terms(groups: &[Option<Vec<f64>>], (highest, with_products): (i32, bool)) -> Vec<Term> {
    let varying = || groups.iter().enumerate().filter_map(|(k, values)| Some((k, values.as_ref()?)));
    let mut terms: Vec<Term> = Vec::new();
    for power in 1..=highest {
        terms.extend(varying().map(|(k, values)| (values.iter().map(|value| value.powi(power)).collect(), [k, k])));
    }
    for (j, a) in varying().filter(|_| with_products) {
        terms.extend(varying().filter(|&(k, _)| k > j).map(|(k, b)| (product(a, b), [j, k])));
    }
    terms
}

/// The order that the Bayesian information criterion prefers, if the rows allow any.
fn best_fit(target: &[f64], groups: &[Option<Vec<f64>>]) -> Option<(Vec<Term>, Fit)> {
    let fits = ORDERS.into_iter().filter_map(|order| {
        let terms = terms(groups, order);
        let is_affordable = order == ORDERS[0] || terms.len() <= MOST_TERMS.min(target.len() / 2);
        let fit = is_affordable.then(|| Fit::new(target, terms.iter()))?;
        (fit.freedom >= 2.0).then_some((terms, fit))
    });
    let rows = target.len() as f64;
    let cost = |fit: &Fit| rows * fit.squares.ln() - fit.freedom * rows.ln();
    fits.min_by(|a, b| cost(&a.1).total_cmp(&cost(&b.1)))
}

/// Keeps the marked rows of each column.
pub(super) fn keep_rows(columns: &mut [Vec<f64>], is_kept: &[bool]) {
    for values in columns {
        let mut is_kept = is_kept.iter();
        values.retain(|_| is_kept.next() == Some(&true));
    }
}

/// The standing of each group after the first, which is the target's, and the relative scatter that they leave in it.
pub(crate) fn dependence(mut columns: Vec<Vec<f64>>) -> (Vec<Dependence>, Option<f64>) {
    let prepare = |columns: &[Vec<f64>]| {
        let groups: Vec<Option<Vec<f64>>> = columns[1..].iter().map(|values| Some(on_log_scale(values)?.0)).collect();
        let (target, spread) = on_log_scale(&columns[0]).unwrap_or((vec![0.0; columns[0].len()], 0.0));
        (best_fit(&target, &groups), target, spread, groups)
    };
    // Residuals mean little where the terms take up much of the rows.
    if let Some((_, fit)) =
        prepare(&columns).0.filter(|(_, fit)| fit.freedom >= 0.7 * fit.residuals.len().max(12) as f64)
    {
        let limit = BLUNDER * median(fit.residuals.iter().map(|residual| residual.abs()).collect()).max(FINEST_SPREAD);
        keep_rows(&mut columns, &fit.residuals.iter().map(|residual| residual.abs() <= limit).collect::<Vec<_>>());
    }
    let (best, target, spread, groups) = prepare(&columns);

    let standing = |(k, own): (usize, &Option<Vec<f64>>)| {
        let Some(own) = own else { return Dependence::NeverVaries };
        let Some((terms, with)) = &best else { return Dependence::Untested };
        let others = || terms.iter().filter(|(_, groups)| !groups.contains(&k));
        let without = Fit::new(&target, others());
        let dropped = without.freedom - with.freedom;
        let ratio = ((without.squares - with.squares) / dropped / (with.squares / with.freedom)).max(0.0);
        if FisherSnedecor::new(dropped, with.freedom).is_ok_and(|chance| chance.sf(ratio) < SIGNIFICANT) {
            Dependence::Matters
        } else if Fit::new(own, others()).squares < TIED * own.len() as f64 {
            Dependence::MovesWithOthers
        } else {
            Dependence::NoEffectSeen
        }
    };
    let scatter = best.as_ref().map(|(_, fit)| spread * (fit.squares / fit.freedom).sqrt());
    (groups.iter().enumerate().map(standing).collect(), scatter)
}
