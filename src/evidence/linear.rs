//! Linear least squares on a few columns, kept in factored form so that coefficients can be fixed one by one.

use super::least_squares::{cholesky, gram, solve};
use crate::kernels::{add_scaled, dot};

/// Keeps the factorisation alive where columns are dependent.
const ROUNDING: f64 = 1e-13;

#[derive(Debug, Clone)]
pub(crate) struct LinearFit {
    pub solution: Vec<f64>,
    pub squares: f64,
    /// The Cholesky factor of the normal matrix.
    factor: Vec<f64>,
}

impl LinearFit {
    /// `columns` lie one after another.
    pub fn new(columns: &[f64], goal: &[f64]) -> Option<Self> {
        Normal::new(columns, goal).solve(|_| 0.0)
    }

    /// With a Gaussian prior of the given width on each coefficient, against the variance that the plain
    /// fit leaves on `spare_rows`. That variance is at least `floor`.
    pub fn ridged(columns: &[f64], goal: &[f64], widths: &[f64], spare_rows: f64, floor: f64) -> Option<Self> {
        let normal = Normal::new(columns, goal);
        let variance = (normal.solve(|_| 0.0)?.squares / spare_rows).max(floor);
        let fit = normal.solve(|k| variance / (widths[k] * widths[k]))?;
        Some(Self { squares: fit.squares.max(floor * spare_rows), ..fit })
    }

    /// The best value of one coefficient given the later ones, with the earlier ones free, and the
    /// curvature of the sum of squares along it.
    pub fn given(&self, index: usize, later: impl Fn(usize) -> f64) -> (f64, f64) {
        let size = self.solution.len();
        let pull: f64 = (index + 1..size).map(|k| self.factor[k * size + index] * (later(k) - self.solution[k])).sum();
        let diagonal = self.factor[index * size + index];
        (self.solution[index] - pull / diagonal, diagonal * diagonal)
    }

    /// The best solution that ends with these values.
    pub fn completed(&self, last: &[f64]) -> Vec<f64> {
        let open = self.solution.len() - last.len();
        let mut solution = [&self.solution[..open], last].concat();
        for index in (0..open).rev() {
            solution[index] = self.given(index, |later| solution[later]).0;
        }
        solution
    }
}

struct Normal<'a> {
    columns: &'a [f64],
    goal: &'a [f64],
    matrix: Vec<f64>,
    moments: Vec<f64>,
}

impl<'a> Normal<'a> {
    fn new(columns: &'a [f64], goal: &'a [f64]) -> Self {
        let moments: Vec<f64> = columns.chunks_exact(goal.len()).map(|column| dot(column, goal)).collect();
        let mut matrix = vec![0.0; moments.len() * moments.len()];
        gram(columns, goal.len(), &mut matrix);
        Self { columns, goal, matrix, moments }
    }

    fn solve(&self, ridge: impl Fn(usize) -> f64) -> Option<LinearFit> {
        let (size, mut factor, mut solution) = (self.moments.len(), self.matrix.clone(), self.moments.clone());
        for k in 0..size {
            factor[k * size + k] = factor[k * size + k] * (1.0 + ROUNDING) + ridge(k) + 1e-60;
        }
        cholesky(&mut factor, size).then_some(())?;
        solve(&factor, &mut solution);
        let mut residual = self.goal.to_vec();
        for (column, coefficient) in self.columns.chunks_exact(residual.len()).zip(&solution) {
            add_scaled(-coefficient, column, &mut residual);
        }
        let squares = dot(&residual, &residual);
        squares.is_finite().then_some(LinearFit { solution, squares, factor })
    }
}
