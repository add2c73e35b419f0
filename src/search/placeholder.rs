//! Stands in for the search: the only law that it knows is a constant.

use super::{Found, FoundConstant, Outcome, Settings, Stop};
use crate::data::Sample;
use crate::error::Result;
use crate::evidence::{Noise, Spread};
use crate::formula::Expr;
use crate::run::Control;

pub(crate) fn search(sample: &Sample, _: &Settings, _: &Control) -> Result<Outcome> {
    let (values, rows) = (&sample.target.values, sample.target.values.len() as f64);
    let value = values.iter().sum::<f64>() / rows;
    let scatter = (values.iter().map(|y| (y - value).powi(2)).sum::<f64>() / (rows - 1.0)).sqrt();
    let law = Found {
        formula: Expr::name("k1"),
        constants: vec![FoundConstant { name: "k1".into(), value, dimension: sample.target.unit.dimension.clone() }],
        relative_covariance: vec![vec![(scatter / value).powi(2) / rows]],
        noise: Noise { spread: Spread::Absolute, scatter, degrees_of_freedom: rows - 1.0 },
        log_evidence: 0.0,
        complexity: 0.0,
        outliers: Vec::new(),
    };
    Ok(Outcome { laws: vec![law], null_log_evidence: 0.0, stop: Stop::Settled })
}
