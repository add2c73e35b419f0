//! The monomials of a given dimension: one of them, times the null space of the dimension matrix.

use std::collections::BTreeSet;

use super::{Exponent, MOST_VARIABLES, Monomial, ONE, ratio};
use crate::units::{Dimension, to_float};

/// Dimension exponents are small rationals, so anything smaller than this is rounding.
const TOLERANCE: f64 = 1e-7;

/// Coordinates on the monomials of one dimension: the free variables take any exponents, and the
/// dimension then fixes those of the bound ones.
#[derive(Debug, Clone)]
pub(crate) struct Chart {
    pub free: Vec<usize>,
    pub bound: Vec<usize>,
    /// For each free variable, how the bound exponents move with its own.
    pub coupling: Vec<Vec<f64>>,
}

impl Chart {
    /// The monomial with the dimension of `origin` and the free exponents of `free`, if it has exact exponents.
    pub fn complete(&self, origin: &Monomial, free: &Monomial) -> Option<Monomial> {
        let mut monomial = *free;
        for (k, &bound) in self.bound.iter().enumerate() {
            let moved =
                self.free.iter().zip(&self.coupling).map(|(&f, along)| f64::from(free[f] - origin[f]) * along[k]);
            monomial[bound] = exact(f64::from(origin[bound]) + moved.sum::<f64>())?;
        }
        Some(monomial)
    }
}

fn exact(sixtieths: f64) -> Option<Exponent> {
    let rounded = (sixtieths + 0.5f64.copysign(sixtieths)) as Exponent;
    ((sixtieths - f64::from(rounded)).abs() < TOLERANCE).then_some(rounded)
}

/// The dimensions of a table's inputs and, as the last variable, its target.
#[derive(Debug, Clone)]
pub(crate) struct Lattice {
    dimensions: Vec<Dimension>,
    /// For each variable, the first one of the same dimension.
    kinds: Vec<Option<usize>>,
    /// The dimension matrix, a row for each base.
    matrix: Vec<[f64; MOST_VARIABLES]>,
    /// Monomials of a required dimension.
    pub coherent: Chart,
    /// Monomials of any dimension, which a hidden constant makes up for.
    pub unconstrained: Chart,
    /// A monomial in the inputs with the dimension of the target.
    pub of_target: Option<Monomial>,
}

impl Lattice {
    /// Variables that never vary are bound first, since only a dimension can fix their exponents.
    pub fn new(dimensions: Vec<Dimension>, varies: &[bool]) -> Self {
        let inputs = dimensions.len() - 1;
        let bases: BTreeSet<&str> = dimensions.iter().flat_map(|d| d.exponents().map(|(base, _)| base)).collect();
        let row = |base: &&str| {
            let exponent = |k: usize| dimensions.get(k).map(|dimension| dimension.exponent(base)).unwrap_or_default();
            std::array::from_fn(|k| to_float(exponent(k)))
        };
        let matrix: Vec<[f64; MOST_VARIABLES]> = bases.iter().map(row).collect();
        let mut reduced = matrix.clone();
        let bound = eliminate(&mut reduced, &varies[..inputs]);
        let free: Vec<usize> = (0..inputs).filter(|variable| !bound.contains(variable)).collect();
        let (pivots, rest) = reduced.split_at(bound.len());
        let coupling = free.iter().map(|&variable| pivots.iter().map(|row| -row[variable]).collect()).collect();
        let of_target = bound.iter().zip(pivots).try_fold(Monomial::EMPTY, |monomial, (&variable, row)| {
            Some(monomial + Monomial::of(variable, exact(row[inputs] * f64::from(ONE))?))
        });
        let of_target = of_target.filter(|_| rest.iter().all(|row| row[inputs].abs() < TOLERANCE));
        let varying: Vec<usize> = (0..inputs).filter(|&variable| varies[variable]).collect();
        let unconstrained = Chart { coupling: vec![Vec::new(); varying.len()], free: varying, bound: Vec::new() };
        let kinds = dimensions.iter().map(|own| dimensions.iter().position(|other| other == own)).collect();
        Self { dimensions, kinds, matrix, coherent: Chart { free, bound, coupling }, unconstrained, of_target }
    }

    pub fn is_dimensionless(&self, monomial: &Monomial) -> bool {
        let exponents = &monomial.exponents()[..self.dimensions.len()];
        let total =
            |row: &[f64; MOST_VARIABLES]| exponents.iter().zip(row).map(|(&e, d)| f64::from(e) * d).sum::<f64>();
        self.matrix.iter().all(|row| total(row).abs() < TOLERANCE)
    }

    pub fn dimension(&self, monomial: &Monomial) -> Dimension {
        monomial.powers().fold(Dimension::none(), |all, (variable, e)| &all * &self.dimensions[variable].pow(ratio(e)))
    }

    pub fn same_dimension(&self, a: usize, b: usize) -> bool {
        self.kinds[a] == self.kinds[b]
    }
}

/// Gauss–Jordan elimination over the inputs. Returns the pivot of each leading row. Pivots of ±1 come
/// first, so that whole free exponents give whole bound ones.
fn eliminate(matrix: &mut [[f64; MOST_VARIABLES]], varies: &[bool]) -> Vec<usize> {
    let mut bound = Vec::new();
    loop {
        let done = bound.len();
        let entries = (done..matrix.len()).flat_map(|row| (0..varies.len()).map(move |variable| (row, variable)));
        let pivot = entries.filter(|&(row, variable)| matrix[row][variable].abs() > TOLERANCE).min_by_key(
            |&(row, variable)| (varies[variable], (matrix[row][variable].abs() - 1.0).abs() > TOLERANCE, variable),
        );
        let Some((row, variable)) = pivot else { return bound };
        matrix.swap(row, done);
        let pivot = matrix[done].map(|entry| entry / matrix[done][variable]);
        for row in matrix.iter_mut() {
            *row = std::array::from_fn(|k| row[k] - row[variable] * pivot[k]);
        }
        matrix[done] = pivot;
        bound.push(variable);
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::run::random;

    #[test]
    fn every_point_of_the_chart_has_the_dimension_of_the_target() {
        let mut checked = 0;
        for seed in 0..200 {
            let mut random = random(seed, 0);
            let mut exponent = || ONE * random.random_range(-2..=2);
            let mut dimension = || ["kg", "m", "s"].into_iter().map(|base| (base, ratio(exponent()))).collect();
            let dimensions: Vec<Dimension> = (0..6).map(|_| dimension()).collect();
            let lattice = Lattice::new(dimensions.clone(), &[true; 6]);
            let free = lattice.coherent.free.iter().fold(Monomial::EMPTY, |all, &k| all + Monomial::of(k, exponent()));
            if let Some(point) = lattice.of_target.and_then(|origin| lattice.coherent.complete(&origin, &free)) {
                assert_eq!(lattice.dimension(&point), dimensions[5]);
                assert!(lattice.is_dimensionless(&(point - Monomial::of(5, ONE))));
                checked += 1;
            }
        }
        assert!(checked > 100);
    }

    #[test]
    fn a_length_alone_makes_no_time() {
        assert_eq!(Lattice::new(vec![Dimension::base("m"), Dimension::base("s")], &[true; 2]).of_target, None);
    }
}
