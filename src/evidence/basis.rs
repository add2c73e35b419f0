//! An orthonormal basis, grown by Gram–Schmidt.

use crate::kernels::{add_scaled, dot};

/// A column with less than this share of its length outside the basis adds nothing to it.
const INDEPENDENT: f64 = 1e-9;

#[derive(Debug, Clone)]
pub(crate) struct Basis {
    rows: usize,
    /// One after another.
    pub columns: Vec<f64>,
}

impl Basis {
    pub fn new(rows: usize) -> Self {
        Self { rows, columns: Vec::with_capacity(16 * rows) }
    }

    pub fn len(&self) -> usize {
        self.columns.len() / self.rows
    }

    /// Removes from `column` its part inside the basis.
    pub fn project_out(&self, column: &mut [f64]) {
        for direction in self.columns.chunks_exact(self.rows) {
            add_scaled(-dot(direction, column), direction, column);
        }
    }

    pub fn rest_of(&self, column: &[f64]) -> Vec<f64> {
        let mut rest = column.to_vec();
        self.project_out(&mut rest);
        rest
    }

    /// Says whether the column added a direction.
    pub fn push(&mut self, column: &[f64]) -> bool {
        let (whole, mut rest) = (dot(column, column).sqrt(), self.rest_of(column));
        let mut length = dot(&rest, &rest).sqrt();
        if length < 1e-3 * whole {
            // Cancellation has left rounding errors along the basis.
            self.project_out(&mut rest);
            length = dot(&rest, &rest).sqrt();
        }
        let is_new = length > INDEPENDENT * whole;
        if is_new {
            self.columns.extend(rest.iter().map(|value| value / length));
        }
        is_new
    }
}
