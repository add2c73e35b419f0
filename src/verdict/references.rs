//! The reference values in a law such as `k1·(x/x_ref)^b`: decimal literals that carry a unit.

use std::cell::RefCell;

use crate::data::Sample;
use crate::formula::Expr;
use crate::search::{Found, FoundConstant};

/// The law's formula with a name in place of each literal that needs a unit, and those literals.
pub(crate) fn named_references(law: &Found, sample: &Sample) -> (Expr, Vec<FoundConstant>) {
    let dimension = |name: &str| match law.constants.iter().find(|constant| constant.name == name) {
        Some(constant) => Some(constant.dimension.clone()),
        None => sample.column(name).map(|column| column.unit.dimension.clone()),
    };
    let references = RefCell::new(Vec::<FoundConstant>::new());
    let formula = law.formula.rewrite(&|node| {
        let Expr::Power(base, exponent) = &node else { return node };
        let Expr::Product(factors) = &**base else { return node };
        let (literals, rest): (Vec<_>, Vec<_>) = factors.iter().cloned().partition(|factor| factor.names().is_empty());
        let (literals, rest) = (Expr::product(literals), Expr::product(rest));
        match (rest.dimension(dimension), literals.evaluate(1, |_| None)) {
            (Ok(dimension), Ok(scale))
                if !exponent.names().is_empty() && literals.exact().is_none() && !dimension.is_dimensionless() =>
            {
                let mut references = references.borrow_mut();
                let name = format!("?{}", references.len());
                references.push(FoundConstant { name: name.clone(), value: scale[0].recip(), dimension });
                Expr::product([rest, Expr::Name(name).reciprocal()]).pow((**exponent).clone())
            }
            _ => node,
        }
    });
    (formula, references.into_inner())
}
