//! The plain monomial search on a user's table, with its best candidates as laws.
//!
//! The rows are put in order of the target. Every other one fits the coefficient, and the rest are held out.

use super::{Candidates, Grammar, LogRows};
use crate::data::{Column, Sample};
use crate::error::{Error, Result};
use crate::evidence::{Noise, Spread};
use crate::formula::Expr;
use crate::search::{Found, FoundConstant, MOST_LAWS, Outcome, Stop};
use crate::units::{Dimension, Rational, to_float};

/// Two rows fit the coefficient and two are held out.
const FEWEST_ROWS: usize = 4;
/// A log residual below this is the rounding of the arithmetic.
const FINEST_ERROR: f64 = 1e-14;

/// The monomials with the target's dimension that have the lowest held-out error.
/// Their coefficient is a pure number, refitted on all rows once they are chosen.
pub(crate) fn search_monomials(sample: &Sample, exponents: Option<&[Rational]>) -> Result<Outcome> {
    let dimensions: Vec<&Dimension> = sample.inputs.iter().map(|column| &column.unit.dimension).collect();
    let candidates = Candidates::dimensional(&Grammar::new(exponents)?, &dimensions, &sample.target.unit.dimension)?;
    let order = sample.rows_by_value();
    if order.len() < FEWEST_ROWS {
        return Err(Error::new(format!("the monomial search needs {FEWEST_ROWS} rows, so that it can hold some out")));
    }
    let split: Vec<usize> = order.iter().step_by(2).chain(order[1..].iter().step_by(2)).copied().collect();
    let sign = sample.target.values[0].signum();
    let logs = |(column, sign): (&Column, f64)| match column.values.iter().all(|value| value * sign > 0.0) {
        true => Ok(split.iter().map(|&row| column.values[row].abs().ln()).collect()),
        false => Err(Error::new(format!(
            "the monomial search takes logarithms, and `{}` has zero or negative values: leave out those rows or \
             that column, or use the default search",
            column.name
        ))),
    };
    let columns = sample.inputs.iter().map(|column| (column, 1.0)).chain([(&sample.target, sign)]);
    let logs = columns.map(logs).collect::<Result<Vec<Vec<f64>>>>()?;
    let rows = LogRows::new(&logs, order.len().div_ceil(2));

    let (best, tried) = (candidates.best(&rows, MOST_LAWS), candidates.count());
    let log_likelihood = |exponents: &[Rational]| {
        let residuals = rows.residuals(exponents);
        let count = residuals.len() as f64;
        -count
            * (residuals.iter().map(|residual| residual * residual).sum::<f64>() / count).sqrt().max(FINEST_ERROR).ln()
    };
    // With no prior, each candidate takes an equal share.
    let log_evidence = |exponents: &[Rational]| log_likelihood(exponents) - (tried as f64).ln();
    let laws = best.iter().map(|best| fitted(sample, &logs, &best.exponents, log_evidence(&best.exponents)));
    let laws: Vec<Found> = laws.filter(|law| law.constants[0].value.is_normal()).collect();
    if laws.is_empty() {
        return Err(Error::new(format!(
            "no monomial with these exponents has the dimension of `{}`: add a missing constant with --const, try \
             other --exponents, or use the default search, which allows a hidden constant",
            sample.target.name
        )));
    }
    let null_log_evidence = log_likelihood(&vec![Rational::ZERO; sample.inputs.len()]);
    Ok(Outcome { laws, null_log_evidence, stop: Stop::Enumerated(tried), share_searched: 1.0 })
}

fn fitted(sample: &Sample, logs: &[Vec<f64>], exponents: &[Rational], log_evidence: f64) -> Found {
    let log_monomial =
        |row: usize| exponents.iter().zip(logs).map(|(&power, logs)| to_float(power) * logs[row]).sum::<f64>();
    let gaps: Vec<f64> = logs[exponents.len()].iter().enumerate().map(|(row, log)| log - log_monomial(row)).collect();
    let rows = gaps.len() as f64;
    let mean = gaps.iter().sum::<f64>() / rows;
    let variance = gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f64>() / (rows - 1.0);
    let is_taken = |name: &str| sample.columns().any(|column| column.name == name);
    let name = crate::data::free_name("k1", is_taken);
    let powers = Expr::monomial(sample.inputs.iter().map(|column| column.name.as_str()), exponents);
    Found {
        formula: Expr::product([Expr::name(&name), powers]),
        constants: vec![FoundConstant {
            name,
            value: mean.exp().copysign(sample.target.values[0]),
            dimension: Dimension::none(),
        }],
        relative_covariance: vec![vec![variance / rows]],
        noise: Noise { spread: Spread::Relative, scatter: variance.sqrt(), degrees_of_freedom: rows - 1.0 },
        log_evidence,
        complexity: exponents.iter().filter(|&&power| power != Rational::ZERO).count() as f64,
        outliers: Vec::new(),
    }
}
