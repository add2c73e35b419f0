//! Finds the axes on which a law is one curve: `y / scale` against `group`, each a monomial of the inputs.
//!
//! Give every input a base dimension of its own. The law's dimension is then its outer monomial, and whatever
//! would have to be a pure number is one of its groups.

use num_integer::Integer;

use crate::data::{Column, Sample};
use crate::formula::Expr;
use crate::groups::{Named, named_groups};
use crate::units::{Dimension, Rational, to_float};

/// A product of powers of the inputs, as a dimension whose bases are their names.
pub(super) type Monomial = Dimension;

/// A law as `scale · f(groups)`.
#[derive(Debug, PartialEq)]
pub(super) struct Collapse {
    pub scale: Monomial,
    /// Those that vary. A power law is a line against its own monomial, and a law of one input a curve against that.
    pub groups: Vec<Monomial>,
}

impl Collapse {
    pub fn of(formula: &Expr, sample: &Sample) -> Self {
        let varying = varying(formula, sample);
        let own_base = |name: &str| Some(sample.column(name).map_or(Monomial::none(), |_| Monomial::base(name)));
        let mut requirements = Vec::new();
        let scale = formula.dimension_given(&own_base, &mut requirements).ok().filter(|_| varying.len() > 1);
        let Some(scale) = scale else {
            return Self { scale: Monomial::none(), groups: varying };
        };
        let columns: Vec<&Column> = sample.columns().collect();
        let powers =
            |named: Named| sample.input_names().into_iter().zip(named.exponents.into_iter().map(Into::into)).collect();
        let named: Vec<Monomial> = named_groups(&columns, false).into_iter().map(powers).collect();
        let mut groups: Vec<Monomial> = Vec::new();
        for group in requirements.iter().map(|requirement| &requirement.found / &requirement.needed) {
            let group = with_whole_powers(&group);
            // A reader expects the Reynolds number, not its inverse.
            let group = named.iter().find(|named| named.pow(-Rational::ONE) == group).cloned().unwrap_or(group);
            let is_new = !groups.contains(&group) && !groups.contains(&group.pow(-Rational::ONE));
            if is_new && group.exponents().any(|(name, _)| varying.contains(&Monomial::base(name))) {
                groups.push(group);
            }
        }
        if groups.is_empty() { Self { scale: Monomial::none(), groups: vec![scale] } } else { Self { scale, groups } }
    }
}

/// The inputs in `formula` that vary.
pub(super) fn varying(formula: &Expr, sample: &Sample) -> Vec<Monomial> {
    let varies = |name: &&str| sample.column(name).is_some_and(|column| column.varies());
    formula.names().into_iter().filter(varies).map(Monomial::base).collect()
}

/// The power of `group` with the smallest whole exponents, not all of them negative.
fn with_whole_powers(group: &Monomial) -> Monomial {
    /// Beyond this, whole exponents read worse than fractions.
    const LARGEST_MULTIPLE: i64 = 12;
    let exponents = || group.exponents().map(|(_, exponent)| exponent);
    let multiple =
        exponents().fold(1, |multiple: i64, exponent| multiple.lcm(exponent.denom()).min(LARGEST_MULTIPLE + 1));
    let divisor = exponents().fold(0, |divisor: i64, exponent| divisor.gcd(exponent.numer()));
    if divisor == 0 || multiple > LARGEST_MULTIPLE {
        return group.clone();
    }
    let sign = if exponents().all(|exponent| exponent < Rational::ZERO) { -1 } else { 1 };
    group.pow(Rational::new(sign * multiple, divisor))
}

/// In the order of the table's columns.
pub(super) fn as_formula(monomial: &Monomial, sample: &Sample) -> Expr {
    let exponents: Vec<Rational> = sample.inputs.iter().map(|input| monomial.exponent(&input.name)).collect();
    Expr::monomial(sample.input_names(), &exponents)
}

/// On each row of `columns`, which stand in the order of the sample's inputs.
pub(crate) fn values(monomial: &Monomial, sample: &Sample, columns: &[&[f64]]) -> Vec<f64> {
    let column = |name: &str| Some(columns[sample.inputs.iter().position(|input| input.name == name)?]);
    as_formula(monomial, sample).evaluate(columns[0].len(), column).expect("a monomial holds only inputs")
}

/// Rows like row `base`, but for one input, which is set so that `group` takes each of the `wanted` values.
/// That input is in none of the `fixed` groups.
pub(crate) fn sweep(
    sample: &Sample,
    base: usize,
    group: &Monomial,
    fixed: &[&Monomial],
    wanted: &[f64],
) -> Option<Vec<Vec<f64>>> {
    let free = group.exponents().filter(|(name, _)| fixed.iter().all(|other| other.exponent(name) == Rational::ZERO));
    // An odd power reaches both signs.
    let (name, power) = free.min_by_key(|(_, power)| power.numer().is_even())?;
    let mut columns: Vec<Vec<f64>> = sample.inputs.iter().map(|input| vec![input.values[base]; wanted.len()]).collect();
    let swept = sample.inputs.iter().position(|input| input.name == name)?;
    let sign = if power.numer().is_even() { columns[swept][0].signum() } else { 1.0 };
    columns[swept].fill(sign);
    let at_one = values(group, sample, &columns.iter().map(Vec::as_slice).collect::<Vec<_>>());
    let root = |(wanted, at_one): (&f64, f64)| {
        (sign * (wanted / at_one).abs().powf(to_float(power.recip()))).copysign(sign * wanted / at_one)
    };
    columns[swept] = wanted.iter().zip(at_one).map(root).collect();
    Some(columns)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::Unit;

    #[test]
    fn a_law_gives_its_scale_and_its_groups() {
        let column = |name, values: [f64; 2]| Column::new(name, Unit::unknown(name), values.to_vec());
        let inputs = ["a", "b", "c"].map(|name| column(name, [2.0, 3.0])).into_iter().chain([column("g", [9.8; 2])]);
        let sample = Sample { inputs: inputs.collect(), target: column("y", [1.0, 2.0]) };
        for (formula, expected) in [
            ("k*a*exp(-a/g)", "1: a"),
            ("k*a^(3/2)/sqrt(b)", "1: a**(3/2)/sqrt(b)"),
            ("k*a^2*(a*b/c)^m", "a**2: a*b/c"),
            ("a*(1 + sqrt(b/c) + k*c/b)", "a: b/c"),
            ("a*sin(b)/(1 + c/a)", "a: b, c/a"),
        ] {
            let Collapse { scale, groups } = Collapse::of(&formula.parse().unwrap(), &sample);
            let text = |monomial| as_formula(monomial, &sample).print(&crate::formula::Python);
            assert_eq!(
                format!("{}: {}", text(&scale), groups.iter().map(text).collect::<Vec<_>>().join(", ")),
                expected
            );

            let swept = sweep(&sample, 1, &groups[0], &[], &[0.5, 7.0]).unwrap();
            let reached = values(&groups[0], &sample, &swept.iter().map(Vec::as_slice).collect::<Vec<_>>());
            assert!((reached[0] - 0.5).abs() < 1e-12 && (reached[1] - 7.0).abs() < 1e-12);
        }
    }
}
