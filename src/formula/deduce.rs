//! Deduces the dimensions of unknown constants from the formula that holds them.
//!
//! Each unknown starts as a base dimension of its own. Every requirement of the formula then says
//! that some product of bases is a pure number, and elimination solves for the unknown ones.

use super::dimension::bounded;
use super::{Expr, Requirement, Role};
use crate::error::Result;
use crate::units::Dimension;

/// Products of bases that are known to be pure numbers, each solved for one of its bases.
#[derive(Debug, Default)]
pub(crate) struct Relations(Vec<(String, Dimension)>);

impl Relations {
    /// An equal dimension without the bases that have been solved for.
    pub fn reduce(&self, dimension: &Dimension) -> Result<Dimension> {
        self.0.iter().try_fold(bounded(dimension.clone())?, |rest, (base, relation)| {
            bounded(&rest / &bounded(relation.pow(rest.exponent(base)))?)
        })
    }

    /// Learns that `pure` is a pure number by solving for the first of `bases` that remains in it.
    /// False if none remains and `pure` is not one already.
    pub fn solve_for<'a>(&mut self, pure: &Dimension, bases: impl IntoIterator<Item = &'a str>) -> Result<bool> {
        let rest = self.reduce(pure)?;
        let Some(base) = bases.into_iter().find(|base| *rest.exponent(base).numer() != 0) else {
            return Ok(rest.is_dimensionless());
        };
        self.0.push((base.to_owned(), bounded(rest.pow(rest.exponent(base).recip()))?));
        Ok(true)
    }
}

/// The dimensions that make a formula as coherent as it can be.
#[derive(Debug)]
pub(crate) struct Deduction {
    /// One for each unknown. One that the formula leaves open is a pure number.
    pub dimensions: Vec<Dimension>,
    /// The innermost requirement that no choice meets.
    pub broken: Option<Requirement>,
}

impl Expr {
    /// `known` gives the dimension of every name but the `unknowns`, the target's included.
    pub(crate) fn deduce(
        &self,
        target: &str,
        unknowns: &[&str],
        known: impl Fn(&str) -> Option<Dimension>,
    ) -> Result<Deduction> {
        let own_base = |name: &str| format!("?{name}");
        let of_name =
            |name: &str| if unknowns.contains(&name) { Some(Dimension::base(&own_base(name))) } else { known(name) };
        let mut requirements = Vec::new();
        let found = self.dimension_given(&of_name, &mut requirements)?;
        let needed = Self::name(target).dimension(&known)?;
        requirements.push(Requirement { part: self.clone(), found, needed, role: Role::EqualTo(target.to_owned()) });

        let bases: Vec<String> = unknowns.iter().map(|name| own_base(name)).collect();
        let mut relations = Relations::default();
        let mut broken = None;
        for requirement in requirements {
            let pure = &requirement.found / &requirement.needed;
            if !relations.solve_for(&pure, bases.iter().map(String::as_str))? {
                broken.get_or_insert(requirement);
            }
        }
        let settle = |dimension: &Dimension| -> Result<Dimension> {
            Ok(relations.reduce(dimension)?.exponents().filter(|(base, _)| !base.starts_with('?')).collect())
        };
        if let Some(requirement) = &mut broken {
            (requirement.found, requirement.needed) = (settle(&requirement.found)?, settle(&requirement.needed)?);
        }
        let dimensions = bases.iter().map(|base| settle(&Dimension::base(base))).collect::<Result<_>>()?;
        Ok(Deduction { dimensions, broken })
    }
}
