//! Monomials in the columns, and the dimensionless ones among them: the groups.

mod cheapest;
mod lattice;
mod monomial;
mod named;

pub(crate) use cheapest::cheapest;
pub(crate) use lattice::{Chart, Lattice};
pub(crate) use monomial::{
    Exponent, HALF, MOST_VARIABLES, Monomial, ONE, is_odd, is_real_root, ratio, times, to_float,
};
pub(crate) use named::{Named, named_groups};
