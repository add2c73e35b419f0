//! The variables of a law, and their values, each divided by its own scale.

use crate::groups::{Lattice, Monomial, ONE, is_odd, to_float};
use crate::kernels::{WIDEST_LANES, add_scaled, log_abs, multiply_by_power};

/// What a law must know of its variables: the inputs, then the target.
#[derive(Debug, Clone)]
pub(crate) struct Space {
    pub inputs: usize,
    pub lattice: Lattice,
    /// Each variable is divided by two to this power, which loses no digit.
    pub binary_scales: Vec<i32>,
    pub has_negatives: Vec<bool>,
    pub has_zeros: Vec<bool>,
}

impl Space {
    pub fn target(&self) -> Monomial {
        Monomial::of(self.inputs, ONE)
    }

    /// The monomial's value in SI, over its value in scaled variables.
    pub fn scale(&self, monomial: &Monomial) -> f64 {
        let sixtieths: i32 = monomial.powers().map(|(variable, e)| i32::from(e) * self.binary_scales[variable]).sum();
        let one = i32::from(ONE);
        f64::from(sixtieths / one).exp2() * (f64::from(sixtieths % one) / f64::from(one)).exp2()
    }

    /// The round SI value by which a monomial with a dimension is divided under an empirical exponent.
    pub fn reference(&self, monomial: &Monomial) -> Option<f64> {
        (!self.lattice.is_dimensionless(monomial)).then(|| 10f64.powf(self.scale(monomial).log10().round()))
    }

    /// The other inputs that can be added to this one.
    pub fn partners(&self, variable: usize) -> impl Iterator<Item = usize> {
        (0..self.inputs).filter(move |&other| other != variable && self.lattice.same_dimension(variable, other))
    }
}

/// Scaled values, padded to whole vectors by repeating rows, which then get no weight.
#[derive(Debug, Clone)]
pub(crate) struct Rows {
    /// Without the padding.
    pub count: usize,
    pub inputs: Vec<Vec<f64>>,
    pub target: Vec<f64>,
}

impl Rows {
    /// The rows at `indices` of the given columns.
    pub fn pick(inputs: &[Vec<f64>], target: &[f64], indices: &[usize]) -> Self {
        let inputs = inputs.iter().map(|column| Self::padded(column, indices)).collect();
        Self { count: indices.len(), inputs, target: Self::padded(target, indices) }
    }

    pub fn padded(column: &[f64], indices: &[usize]) -> Vec<f64> {
        indices.iter().cycle().take(indices.len().next_multiple_of(WIDEST_LANES)).map(|&row| column[row]).collect()
    }

    /// With the padding.
    pub fn len(&self) -> usize {
        self.target.len()
    }

    /// 1 for each row, and 0 for the padding.
    pub fn unit_weights(&self) -> Vec<f64> {
        (0..self.len()).map(|row| f64::from(row < self.count)).collect()
    }

    pub fn multiply(&self, monomial: &Monomial, out: &mut [f64]) {
        for (variable, exponent) in monomial.powers() {
            let (power, odd) = (to_float(exponent), is_odd(exponent));
            multiply_by_power(&self.inputs[variable], power, odd, out);
        }
    }

    pub fn values(&self, monomial: &Monomial) -> Vec<f64> {
        let mut values = vec![1.0; self.len()];
        self.multiply(monomial, &mut values);
        values
    }

    /// `log |x|` of each input.
    pub fn logs(&self) -> Logs {
        Logs(self.inputs.iter().map(|column| Logs::of(column.clone())).collect())
    }
}

/// The logarithms of the inputs, in which a monomial is linear.
#[derive(Debug, Clone)]
pub(crate) struct Logs(pub Vec<Vec<f64>>);

impl Logs {
    /// A zero counts as this many nats below the smallest other value: far off, but not the only row that matters.
    const ZERO_GAP: f64 = 4.0;
    const OF_ZERO: f64 = -700.0;

    pub fn of(mut values: Vec<f64>) -> Vec<f64> {
        Self::take(&mut values);
        values
    }

    pub fn take(values: &mut [f64]) {
        log_abs(values);
        if values.iter().fold(false, |any, &log| any | (log < Self::OF_ZERO)) {
            let least = values.iter().copied().filter(|&log| log >= Self::OF_ZERO).fold(0.0, f64::min);
            values.iter_mut().filter(|log| **log < Self::OF_ZERO).for_each(|log| *log = least - Self::ZERO_GAP);
        }
    }

    /// `out += scale · log |monomial|`.
    pub fn add(&self, scale: f64, monomial: &Monomial, out: &mut [f64]) {
        for (variable, exponent) in monomial.powers() {
            add_scaled(scale * to_float(exponent), &self.0[variable], out);
        }
    }
}
