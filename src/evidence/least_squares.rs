//! Levenberg–Marquardt for a few parameters, with an analytic Jacobian.

use crate::kernels::dot;

/// A vector of residuals that depends on parameters.
pub(crate) trait Residuals {
    fn rows(&self) -> usize;

    /// Writes the residuals and, if asked, their derivatives, one parameter's column after another.
    /// A residual that is not finite marks parameters outside the domain.
    fn evaluate(&mut self, parameters: &[f64], residuals: &mut [f64], jacobian: Option<&mut [f64]>);
}

const FIRST_DAMPING: f64 = 1e-6;
const MOST_DAMPING: f64 = 1e6;

/// Moves `parameters` downhill until a step promises less than `tolerance` of the sum of squares,
/// or for `steps` steps. Returns that sum, which is not finite if the start is outside the domain.
pub(crate) fn minimize(problem: &mut impl Residuals, parameters: &mut [f64], steps: usize, tolerance: f64) -> f64 {
    let (rows, count) = (problem.rows(), parameters.len());
    let mut memory = vec![0.0; rows * (count + 1) + count * (2 * count + 3)];
    let (residuals, rest) = memory.split_at_mut(rows);
    let (jacobian, rest) = rest.split_at_mut(rows * count);
    let (normal, rest) = rest.split_at_mut(count * count);
    let (factor, rest) = rest.split_at_mut(count * count);
    let (gradient, rest) = rest.split_at_mut(count);
    let (step, trial) = rest.split_at_mut(count);

    problem.evaluate(parameters, residuals, Some(jacobian));
    let mut squares = dot(residuals, residuals);
    let mut damping = FIRST_DAMPING;
    let mut moved = true;
    for _ in 0..steps {
        if !squares.is_finite() || damping > MOST_DAMPING || count == 0 {
            break;
        }
        if moved {
            gram(jacobian, rows, normal);
            for (slope, column) in gradient.iter_mut().zip(jacobian.chunks_exact(rows)) {
                *slope = dot(column, residuals);
            }
        }
        factor.copy_from_slice(normal);
        for k in 0..count {
            factor[k * count + k] = factor[k * count + k] * (1.0 + damping) + f64::MIN_POSITIVE;
        }
        moved = false;
        if cholesky(factor, count) {
            step.copy_from_slice(gradient);
            solve(factor, step);
            if dot(step, gradient) <= tolerance * squares && damping <= FIRST_DAMPING {
                break;
            }
            for k in 0..count {
                trial[k] = parameters[k] - step[k];
            }
            problem.evaluate(trial, residuals, Some(jacobian));
            let tried = dot(residuals, residuals);
            if tried < squares {
                parameters.copy_from_slice(trial);
                (squares, moved) = (tried, true);
            }
        }
        damping = if moved { damping * 0.03 } else { (damping * 30.0).max(1e-4) };
    }
    squares
}

/// `(JᵀJ)⁻¹`, row after row, or `None` if the rows cannot tell the parameters apart.
pub(crate) fn unscaled_covariance(jacobian: &[f64], rows: usize) -> Option<Vec<Vec<f64>>> {
    let count = jacobian.len() / rows;
    let mut factor = vec![0.0; count * count];
    gram(jacobian, rows, &mut factor);
    cholesky(&mut factor, count).then(|| {
        let column = |k: usize| {
            let mut unit = vec![0.0; count];
            unit[k] = 1.0;
            solve(&factor, &mut unit);
            unit
        };
        (0..count).map(column).collect()
    })
}

/// Writes the lower triangle of the columns' dot products.
pub(crate) fn gram(columns: &[f64], rows: usize, out: &mut [f64]) {
    let count = columns.len() / rows;
    for (i, a) in columns.chunks_exact(rows).enumerate() {
        for (j, b) in columns.chunks_exact(rows).enumerate().take(i + 1) {
            out[i * count + j] = dot(a, b);
        }
    }
}

/// Replaces the lower triangle by its Cholesky factor. False if the matrix is not positive definite.
pub(crate) fn cholesky(matrix: &mut [f64], size: usize) -> bool {
    for i in 0..size {
        for j in 0..=i {
            let rest = matrix[i * size + j] - (0..j).map(|k| matrix[i * size + k] * matrix[j * size + k]).sum::<f64>();
            if j < i {
                matrix[i * size + j] = rest / matrix[j * size + j];
            } else if rest > 0.0 && rest.is_finite() {
                matrix[i * size + i] = rest.sqrt();
            } else {
                return false;
            }
        }
    }
    true
}

/// Solves `L Lᵀ x = b` in place.
pub(crate) fn solve(factor: &[f64], b: &mut [f64]) {
    let size = b.len();
    for i in 0..size {
        b[i] = (b[i] - (0..i).map(|k| factor[i * size + k] * b[k]).sum::<f64>()) / factor[i * size + i];
    }
    for i in (0..size).rev() {
        b[i] = (b[i] - (i + 1..size).map(|k| factor[k * size + i] * b[k]).sum::<f64>()) / factor[i * size + i];
    }
}
