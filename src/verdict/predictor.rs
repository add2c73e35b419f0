//! A fitted law, compiled: its values, and how far its constants' errors can move them.

use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::error::Result;
use crate::formula::{Expr, Program};
use crate::search::Found;

/// Rows whose derivatives are held at once.
const CHUNK: usize = 4096;
/// Beyond this, Student's t differs from the normal distribution by less than a part in a thousand.
const MOST_DEGREES_OF_FREEDOM: f64 = 2000.0;

pub(crate) struct Predictor<'a> {
    pub law: &'a Found,
    /// The law, then its derivative by each constant times that constant's magnitude.
    program: Program,
    constants: Vec<f64>,
}

impl<'a> Predictor<'a> {
    /// Later calls take one column for each of `names`, in this order.
    pub fn new(law: &'a Found, names: &[&str]) -> Result<Self> {
        let (symbols, constants): (Vec<_>, Vec<_>) = law.constants.iter().map(|k| (k.name.as_str(), k.value)).unzip();
        let slope =
            |(name, value): (&&str, &f64)| Expr::product([law.formula.derivative(name), Expr::Number(value.abs())]);
        let outputs: Vec<_> =
            [law.formula.clone()].into_iter().chain(symbols.iter().zip(&constants).map(slope)).collect();
        Ok(Self { law, program: Program::compile(&outputs, names, &symbols)?, constants })
    }

    pub fn values(&self, columns: &[&[f64]], rows: usize) -> Vec<f64> {
        let mut values = vec![0.0; rows];
        self.program.evaluate_into(columns, &self.constants, vec![&mut values]);
        values
    }

    /// The values, and their standard errors from the covariance of the constants.
    pub fn with_errors(&self, columns: &[&[f64]], rows: usize) -> (Vec<f64>, Vec<f64>) {
        let (mut values, mut errors) = (vec![0.0; rows], vec![0.0; rows]);
        let fill = |(chunk, (values, errors)): (usize, (&mut [f64], &mut [f64]))| {
            let columns: Vec<_> = columns.iter().map(|column| &column[chunk * CHUNK..]).collect();
            let outputs = self.program.evaluate(&columns, &self.constants, values.len());
            values.copy_from_slice(&outputs[0]);
            for (first, covariances) in outputs[1..].iter().zip(&self.law.relative_covariance) {
                for (second, covariance) in outputs[1..].iter().zip(covariances) {
                    errors
                        .iter_mut()
                        .zip(first.iter().zip(second))
                        .for_each(|(sum, (a, b))| *sum += a * covariance * b);
                }
            }
            errors.iter_mut().for_each(|variance| *variance = variance.abs().sqrt());
        };
        if rows <= CHUNK {
            fill((0, (&mut values, &mut errors)));
        } else {
            values.par_chunks_mut(CHUNK).zip(errors.par_chunks_mut(CHUNK)).enumerate().for_each(fill);
        }
        (values, errors)
    }

    /// How far a new measurement strays from `value`, as a standard deviation of the noise model's residual.
    pub fn deviation(&self, value: f64, error: f64) -> f64 {
        let of_curve = if error == 0.0 { 0.0 } else { error / self.law.noise.spread.width(value) };
        (self.law.noise.scatter.powi(2) + of_curve.powi(2)).sqrt()
    }
}

/// Half the width of a 95 % interval, in standard errors.
pub(crate) fn coverage_factor(degrees_of_freedom: f64) -> f64 {
    let student = StudentsT::new(0.0, 1.0, degrees_of_freedom.clamp(1.0, MOST_DEGREES_OF_FREEDOM));
    student.map_or(f64::NAN, |student| student.inverse_cdf(0.975))
}
