//! One law of a result, with its constants.

use serde::{Deserialize, Serialize};

use super::table_units::in_table_units;
use super::{FitResult, finite};
use crate::data::Sample;
use crate::error::{Error, Result};
use crate::evidence::Noise;
use crate::formula::{Expr, Python};
use crate::search::{Found, FoundConstant};
use crate::units::{Dimension, Unit};
use crate::verdict::words::{listed, number, with_error, with_unit};
use crate::verdict::{Filters, Predictor, Recognition, coverage_factor, named_references, recognize};

/// A fitted law.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Law {
    /// Python, over the names of columns and constants.
    pub formula: String,
    /// Python, over the columns in coherent SI, with the constants written in.
    pub si: String,
    /// As a person would write it.
    pub text: String,
    /// For a power law with fitted exponents: the whole law in the table's own units.
    pub in_table_units: Option<String>,
    /// That this is the law behind the table.
    pub probability: f64,
    pub constants: Vec<Constant>,
    /// Of the constants' values, each divided by its own magnitude.
    pub relative_covariance: Vec<Vec<f64>>,
    pub noise: Noise,
    /// Log prior plus log marginal likelihood. Comparable between results with the same data hash.
    pub log_evidence: f64,
    /// The code length of the structure, in nats.
    pub complexity: f64,
    /// The rows that lie too far off the law to be noise, counted from 0 among the rows used.
    pub outliers: Vec<usize>,
    /// How it did on the four filters, among the laws of its result.
    pub filters: Filters,
    /// What is evaluated. The strings above are for reading.
    pub structure: Expr,
}

/// A fitted constant, in coherent SI.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Constant {
    pub name: String,
    pub value: f64,
    pub std_error: f64,
    /// The 95 % interval, if the law is the right one.
    pub interval: [f64; 2],
    pub unit: String,
    /// A constant that has one hides a quantity that the table lacks.
    pub dimension: Dimension,
    /// Where the columns' units differ from SI and can spell its dimension.
    pub in_table_units: Option<Measured>,
    /// For the answer's constants: the constants of nature that have this dimension and value.
    pub recognized: Option<Recognition>,
}

/// A value and its standard error, in a named unit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    pub value: f64,
    pub std_error: f64,
    pub unit: String,
}

impl Law {
    pub(crate) fn new(found: &Found, probability: f64, filters: Filters, sample: &Sample) -> Result<Self> {
        let names = found.formula.names();
        let used = sample.inputs.iter().filter(|input| names.contains(&input.name.as_str()));
        let units: Vec<&Unit> = [&sample.target].into_iter().chain(used).map(|column| &column.unit).collect();
        let relative_covariance: Vec<Vec<f64>> =
            found.relative_covariance.iter().map(|row| row.iter().copied().map(finite).collect()).collect();
        let factor = coverage_factor(found.noise.degrees_of_freedom);
        let constant = |(k, constant): (usize, &FoundConstant)| {
            let FoundConstant { name, value, dimension } = constant.clone();
            let std_error = finite(value.abs() * relative_covariance[k][k].sqrt());
            let in_table_units = in_table_units(&dimension, units.iter().copied()).map(|unit| Measured {
                value: finite(value / unit.scale),
                std_error: finite(std_error / unit.scale),
                unit: unit.text,
            });
            let interval = [-factor, factor].map(|factor| finite(value + factor * std_error));
            Constant {
                name,
                value,
                std_error,
                interval,
                unit: dimension.to_string(),
                dimension,
                in_table_units,
                recognized: None,
            }
        };
        let constants = found.constants.iter().enumerate().map(constant).collect();

        let formula = found.formula.with_real_roots(|base| may_be_negative(base, found, sample));
        let (named, references) = named_references(found, sample);
        let text = named.substitute(|name| {
            let reference = references.iter().find(|reference| reference.name == name)?;
            let unit = in_table_units(&reference.dimension, units.iter().rev().copied());
            let unit = unit.unwrap_or_else(|| Unit::coherent(reference.dimension.clone()));
            Some(Expr::Name(format!("({})", with_unit(&number(reference.value / unit.scale, 6), &unit.text))))
        });
        Ok(Self {
            formula: formula.print(&Python),
            si: with_values(&formula, found).print(&Python),
            text: text.to_string(),
            in_table_units: if references.is_empty() { None } else { power_law_in_table_units(found, sample)? },
            probability,
            constants,
            relative_covariance,
            noise: Noise { scatter: finite(found.noise.scatter), ..found.noise },
            log_evidence: finite(found.log_evidence),
            complexity: found.complexity,
            outliers: found.outliers.clone(),
            filters,
            structure: found.formula.clone(),
        })
    }

    pub(crate) fn recognize_constants(&mut self) {
        self.constants.iter_mut().for_each(|k| k.recognized = recognize(k.value, k.std_error, &k.dimension));
    }

    /// The law as the search returned it.
    pub(crate) fn found(&self) -> Found {
        let constant =
            |k: &Constant| FoundConstant { name: k.name.clone(), value: k.value, dimension: k.dimension.clone() };
        Found {
            formula: self.structure.clone(),
            constants: self.constants.iter().map(constant).collect(),
            relative_covariance: self.relative_covariance.clone(),
            noise: self.noise,
            log_evidence: self.log_evidence,
            complexity: self.complexity,
            outliers: self.outliers.clone(),
        }
    }

    /// Refuses a law that an edit of its file has left unusable.
    pub(super) fn validate(&self, result: &FitResult) -> Result<()> {
        let count = self.constants.len();
        if self.relative_covariance.len() != count || self.relative_covariance.iter().any(|row| row.len() != count) {
            return Err(Error::new("a law's covariance does not match its constants"));
        }
        if self.outliers.iter().any(|&row| row >= result.rows_used) || !self.structure.is_well_formed() {
            return Err(Error::new("a law holds a number that is out of range"));
        }
        let names: Vec<_> = result.inputs().iter().map(|input| input.name.as_str()).collect();
        Predictor::new(&self.found(), &names).map(drop)
    }
}

fn with_values(formula: &Expr, law: &Found) -> Expr {
    formula.substitute(|name| law.constants.iter().find(|k| k.name == name).map(|k| Expr::Number(k.value)))
}

fn may_be_negative(base: &Expr, law: &Found, sample: &Sample) -> bool {
    let column = |name: &str| sample.column(name).map(|column| column.values.as_slice());
    let values = with_values(base, law).evaluate(sample.target.values.len(), column);
    !values.is_ok_and(|values| values.iter().all(|&value| value >= 0.0))
}

/// `B = (281 ± 14) · M^0.739, with B in kJ/day and M in kg`. The coefficient is the law where every input is 1.
fn power_law_in_table_units(law: &Found, sample: &Sample) -> Result<Option<String>> {
    let names = law.formula.names();
    let used: Vec<_> = sample.inputs.iter().filter(|input| names.contains(&input.name.as_str())).collect();
    let columns = || [&sample.target].into_iter().chain(used.iter().copied());
    let has_column = |part: &Expr| part.names().iter().any(|name| sample.column(name).is_some());
    let mut is_power_law = columns().all(|column| column.unit.offset == 0.0);
    law.formula.walk(&mut |node| match node {
        Expr::Sum(_) | Expr::Call(..) => is_power_law &= !has_column(node),
        Expr::Power(_, exponent) => is_power_law &= !has_column(exponent),
        _ => {}
    });
    if !is_power_law {
        return Ok(None);
    }
    let (names, ones): (Vec<_>, Vec<_>) =
        used.iter().map(|input| (input.name.as_str(), std::slice::from_ref(&input.unit.scale))).unzip();
    let (value, error) = Predictor::new(law, &names)?.with_errors(&ones, 1);
    let scale = sample.target.unit.scale;
    let coefficient = with_error(value[0] / scale, error[0] / scale);
    let mut factors =
        vec![Expr::Name(if coefficient.contains('e') { coefficient } else { format!("({coefficient})") })];
    for (name, one) in names.iter().zip(&ones) {
        let at_one = |wanted: &str| names.iter().position(|name| *name == wanted).map(|k| ones[k]);
        let exponent = with_values(&law.formula.derivative(name), law).evaluate(1, at_one)?[0] * one[0] / value[0];
        let power = if (exponent - 1.0).abs() < 1e-9 { String::new() } else { format!("^{}", number(exponent, 4)) };
        factors.push(Expr::Name(format!("{name}{power}")));
    }
    let with_units = columns().filter(|column| !column.unit.text.is_empty() && column.unit.text != "1");
    let units = listed(with_units.map(|column| format!("{} in {}", column.name, column.unit.text)));
    let law = format!("{} = {}", sample.target.name, Expr::Product(factors));
    Ok(Some(if units.is_empty() { law } else { format!("{law}, with {units}") }))
}
