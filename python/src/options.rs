//! Keyword arguments into the library's options. Whatever is not given keeps the library's default.

use std::time::Duration;

use pyo3::prelude::*;
use similitude::{FitOptions, Function, OwnLaw, Rational, ReadOptions, Selection};

use crate::{Error, refused};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    units: Vec<String>,
    define: Vec<String>,
    sheet: Option<String>,
    decimal: Option<String>,
    header_line: Option<usize>,
    target: Option<String>,
    r#use: Vec<String>,
    ignore: Vec<String>,
    r#where: Vec<String>,
    r#let: Vec<String>,
    r#const: Vec<String>,
    sigma: Vec<String>,
    effort: Option<f64>,
    time_limit: Option<f64>,
    functions: Option<Vec<String>>,
    hidden_constants: Option<bool>,
    ignore_units: Option<bool>,
    monomial: Option<bool>,
    exponents: Option<Vec<(i64, i64)>>,
    seed: Option<u64>,
    threads: Option<usize>,
}

fn rationals(ratios: Option<&[(i64, i64)]>) -> Option<Vec<Rational>> {
    ratios.map(|ratios| ratios.iter().copied().map(Rational::from).collect())
}

impl Options {
    pub fn reading(&self) -> similitude::Result<ReadOptions> {
        Ok(ReadOptions {
            sheet: self.sheet.clone(),
            units: self.units.clone(),
            definitions: self.define.clone(),
            decimal: self.decimal.as_deref().map(str::parse).transpose()?,
            header_line: self.header_line,
            ..ReadOptions::default()
        })
    }

    pub fn selection(&self) -> Selection {
        Selection {
            target: self.target.clone(),
            use_columns: self.r#use.clone(),
            ignore: self.ignore.clone(),
            conditions: self.r#where.clone(),
            derived: self.r#let.clone(),
            constants: self.r#const.clone(),
            sigma: self.sigma.clone(),
        }
    }

    pub fn fit(&self) -> PyResult<FitOptions> {
        let default = FitOptions::default();
        let time_limit = self.time_limit.map(Duration::try_from_secs_f64).transpose();
        Ok(FitOptions {
            selection: self.selection(),
            threads: self.threads,
            seed: self.seed.unwrap_or(default.seed),
            effort: self.effort.unwrap_or(default.effort),
            time_limit: time_limit.map_err(|_| Error::new_err("the time limit is in seconds, such as 2.5"))?,
            functions: self.functions.as_deref().map(Function::list).transpose().map_err(refused)?,
            hidden_constants: self.hidden_constants.unwrap_or(default.hidden_constants),
            ignore_units: self.ignore_units.unwrap_or(default.ignore_units),
            monomial: self.monomial.unwrap_or(default.monomial),
            exponents: rationals(self.exponents.as_deref()),
        })
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct StudyOptions {
    full: bool,
    law: Option<String>,
    inputs: Vec<String>,
    noise: Option<Vec<f64>>,
    exponents: Option<Vec<(i64, i64)>>,
    seed: u64,
    threads: Option<usize>,
}

impl StudyOptions {
    pub fn converted(self) -> PyResult<similitude::StudyOptions> {
        let Self { full, law, inputs, noise, exponents, seed, threads } = self;
        if law.is_some() == inputs.is_empty() {
            return Err(Error::new_err("give a law together with its inputs, or neither"));
        }
        let law = law.map(|law| OwnLaw { law, inputs });
        Ok(similitude::StudyOptions { full, law, noise, exponents: rationals(exponents.as_deref()), seed, threads })
    }
}
