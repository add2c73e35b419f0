//! Recognises a hidden constant as a simple product of constants of nature, by its dimension and its value.
//!
//! Some product always comes close. So a match counts only if few products that are as simple lie
//! anywhere near, and an arbitrary value would rarely have come as close to one of them.

use serde::{Deserialize, Serialize};

use super::words::{listed, percent};
use crate::evidence::{cholesky, solve};
use crate::formula::Expr;
use crate::kernels::dot;
use crate::units::{Dimension, NaturalConstant, Rational, natural_constants, to_float};

const BASES: [&str; 6] = ["kg", "m", "s", "A", "K", "mol"];
/// Constants that explain a value alone, but never in a product with others.
const ALONE: [&str; 13] =
    ["g", "atm", "R", "F", "sigma", "a0", "R_inf", "mu_B", "b_Wien", "k_e", "R_sun", "L_sun", "R_earth"];
/// The masses of bodies come only with `G`, and `G` only with them and `c`.
const GRAVITY: [&str; 3] = ["G", "M_sun", "M_earth"];
/// Numerator, denominator, power of π, and cost in nats.
const NUMBERS: [(i64, i64, i64, f64); 17] = [
    (1, 1, 0, 0.0),
    (2, 1, 0, 1.0),
    (1, 2, 0, 1.0),
    (2, 1, 1, 1.2),
    (1, 2, -1, 1.2),
    (4, 1, 1, 1.5),
    (1, 4, -1, 1.5),
    (1, 1, 1, 2.0),
    (1, 1, -1, 2.0),
    (4, 1, 2, 2.0),
    (1, 4, -2, 2.0),
    (3, 1, 0, 2.2),
    (3, 2, 0, 2.2),
    (4, 1, 0, 2.2),
    (1, 4, 0, 2.2),
    (8, 1, 1, 2.5),
    (1, 8, 0, 2.5),
];
/// In nats: one more constant in a product, and one more in an exponent's numerator.
const COST_OF_CONSTANT: f64 = 2.0;
const COST_OF_POWER: f64 = 0.4;
/// Apparatus constants of one dimension spread over some three decades, whose half-width this is in nats.
const NEIGHBOURHOOD: f64 = 3.5;
/// The most that an arbitrary value's chance of so close a match may be.
const BY_CHANCE: f64 = 0.01;
const STANDARD_ERRORS: f64 = 3.0;
/// Local gravity, reduced masses and the air's refraction move a constant by up to this share.
const SYSTEMATIC: f64 = 0.005;

/// A product of constants of nature that has a hidden constant's dimension and value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recognition {
    /// Such as `2π/√(G·M_sun)`.
    pub formula: String,
    /// Its value in coherent SI.
    pub value: f64,
    /// As a sentence.
    pub text: String,
}

type Powers = Vec<(&'static NaturalConstant, Rational)>;

struct Candidate<'a> {
    powers: &'a Powers,
    number: (i64, i64, i64),
    /// Whether the number stands under the square root with the constants.
    is_rooted: bool,
    log: f64,
    cost: f64,
}

pub(crate) fn recognize(value: f64, std_error: f64, dimension: &Dimension) -> Option<Recognition> {
    let (log, error) = (value.abs().ln(), std_error / value.abs());
    let products = products(dimension);
    let mut near: Vec<Candidate> = products.iter().flat_map(candidates).collect();
    near.retain(|candidate| (candidate.log - log).abs() < NEIGHBOURHOOD);
    near.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let found = near.iter().find(|candidate| {
        let gap = (candidate.log - log).abs();
        let as_simple = near.partition_point(|other| other.cost <= candidate.cost + 1e-9);
        gap <= (STANDARD_ERRORS * error).max(SYSTEMATIC)
            && as_simple as f64 * gap.max(error) / NEIGHBOURHOOD <= BY_CHANCE
    })?;

    let formula = Expr::product([Expr::integer(value.signum() as i64), found.expr()]).compact();
    let gap = (found.log - log).abs();
    let how = match gap <= (STANDARD_ERRORS * error).max(1e-8) {
        true => format!("It agrees with {formula}"),
        false => format!("It is {} from {formula}", percent(gap)),
    };
    let names = listed(found.powers.iter().map(|(constant, _)| constant.name));
    Some(Recognition { formula, value: found.log.exp().copysign(value), text: format!("{how} ({names}).") })
}

fn exponents(dimension: &Dimension) -> [f64; BASES.len()] {
    BASES.map(|base| to_float(dimension.exponent(base)))
}

/// The products of up to three constants, in whole or half powers, that have this dimension.
fn products(dimension: &Dimension) -> Vec<Powers> {
    if dimension.is_dimensionless() || dimension.exponents().any(|(base, _)| !BASES.contains(&base)) {
        return Vec::new();
    }
    let (all, wanted) = (natural_constants(), exponents(dimension));
    let vectors: Vec<_> = all.iter().map(|constant| exponents(&constant.unit.dimension)).collect();
    let is_among = |k: &usize, symbols: &[&str]| symbols.contains(&all[*k].symbols[0]);
    let social: Vec<usize> = (0..all.len()).filter(|k| !is_among(k, &ALONE)).collect();
    let mut sets: Vec<Vec<usize>> = (0..all.len()).map(|k| vec![k]).collect();
    for (i, &a) in social.iter().enumerate() {
        for (j, &b) in social.iter().enumerate().skip(i + 1) {
            sets.push(vec![a, b]);
            sets.extend(social[j + 1..].iter().map(|&c| vec![a, b, c]));
        }
    }
    let is_sensible = |set: &&Vec<usize>| {
        let is_gravity = set.iter().all(|k| is_among(k, &GRAVITY) || is_among(k, &["c"]));
        let has = |symbols| set.iter().any(|k| is_among(k, symbols));
        set.len() == 1 || !has(&GRAVITY) || is_gravity && has(&["G"])
    };
    let solved = |set: &Vec<usize>| {
        let mut normal: Vec<f64> = set
            .iter()
            .flat_map(|&a| set.iter().map(move |&b| (a, b)))
            .map(|(a, b)| dot(&vectors[a], &vectors[b]))
            .collect();
        let mut powers: Vec<f64> = set.iter().map(|&k| dot(&vectors[k], &wanted)).collect();
        // The determinant of whole numbers is at least 1 unless the dimensions are dependent.
        let is_independent =
            cholesky(&mut normal, set.len()) && normal.iter().step_by(set.len() + 1).product::<f64>() > 0.5;
        is_independent.then(|| solve(&normal, &mut powers))?;
        let halves: Vec<f64> = powers.iter().map(|power| (2.0 * power).round()).collect();
        let reaches = |base: usize| {
            set.iter().zip(&halves).map(|(&k, h)| h * vectors[k][base]).sum::<f64>() == 2.0 * wanted[base]
        };
        let is_exact = (0..BASES.len()).all(reaches) && halves.iter().all(|half| (1.0..=8.0).contains(&half.abs()));
        is_exact.then(|| set.iter().zip(halves).map(|(&k, half)| (&all[k], Rational::new(half as i64, 2))).collect())
    };
    sets.iter().filter(is_sensible).filter_map(solved).collect()
}

fn candidates(powers: &Powers) -> impl Iterator<Item = Candidate<'_>> {
    let log: f64 = powers.iter().map(|&(constant, power)| to_float(power) * constant.value.ln()).sum();
    let cost: f64 = powers.iter().map(|(_, power)| COST_OF_CONSTANT + COST_OF_POWER * power.numer().abs() as f64).sum();
    let has_root = powers.iter().any(|(_, power)| !power.is_integer());
    let placed = NUMBERS.into_iter().flat_map(|number| [(number, false), (number, true)]);
    // The root of 1, of 4 or of 4π² is among the numbers already.
    let is_new = |above: i64, below: i64, pi: i64| !matches!(above * below, 1 | 4) || pi % 2 != 0;
    let placed =
        placed.filter(move |&((above, below, pi, _), is_rooted)| !is_rooted || has_root && is_new(above, below, pi));
    placed.map(move |((above, below, pi, extra), is_rooted)| {
        let number = (above as f64 / below as f64).ln() + pi as f64 * std::f64::consts::PI.ln();
        let (share, cost) = if is_rooted { (0.5, cost + extra + COST_OF_POWER) } else { (1.0, cost + extra) };
        Candidate { powers, number: (above, below, pi), is_rooted, log: log + share * number, cost }
    })
}

impl Candidate<'_> {
    fn expr(&self) -> Expr {
        let (above, below, pi) = self.number;
        let number = Expr::product([Expr::ratio(above, below), Expr::Pi.pow(Expr::integer(pi))]);
        let (mut outside, mut inside) =
            if self.is_rooted { (vec![], vec![(number, 1)]) } else { (vec![number], vec![]) };
        for (constant, power) in self.powers {
            let name = Expr::name(constant.symbols[0]);
            match power.is_integer() {
                true => outside.push(name.pow(Expr::Exact(*power))),
                false => inside.push((name, *power.numer())),
            }
        }
        let sign = if inside.iter().all(|&(_, power)| power < 0) { -1 } else { 1 };
        if !inside.is_empty() {
            let radicand = Expr::product(inside.into_iter().map(|(base, power)| base.pow(Expr::integer(sign * power))));
            outside.push(radicand.pow(Expr::ratio(sign, 2)));
        }
        Expr::product(outside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::Unit;

    fn recognized(value: f64, relative_error: f64, unit: &str) -> Option<String> {
        let dimension = Unit::parse(unit).unwrap().dimension;
        recognize(value, relative_error * value.abs(), &dimension).map(|found| found.formula)
    }

    #[test]
    fn knows_the_usual_constants() {
        for (value, error, unit, expected) in [
            (9.75, 0.01, "m/s^2", "g"),
            (-4.91, 0.003, "m/s^2", "−g/2"),
            (2.004, 0.002, "s/m^0.5", "2π/√g"),
            (4.43, 0.002, "m^0.5/s", "√(2·g)"),
            (5.447e-10, 0.002, "s/m^1.5", "2π/√(G·M_sun)"),
            (7.13e-7, 0.001, "W/(m^2 K^4)", "4π·sigma"),
            (4.14e-15, 0.005, "V s", "h/e"),
            (8.33, 0.004, "J/(mol K)", "R"),
            (9.1151e-8, 1e-6, "m", "1/R_inf"),
            (1.439e-2, 0.001, "m K", "c·h/k_B"),
        ] {
            assert_eq!(recognized(value, error, unit).as_deref(), Some(expected));
        }
    }

    #[test]
    fn needs_the_dimension_the_value_and_the_precision() {
        assert_eq!(recognized(5.0, 0.004, "N/m"), None);
        assert_eq!(recognized(9.81, 0.004, "m/s"), None);
        assert_eq!(recognized(9.0, 0.004, "m/s^2"), None);
        assert_eq!(recognized(9.81, 0.2, "m/s^2"), None);
    }

    /// Simulated apparatus constants: 1e-6 to 1e6 in SI, known to between 0.01 % and 3 %.
    #[test]
    fn arbitrary_values_are_rarely_recognised() {
        use rand::RngExt;
        let units = [
            "m",
            "s",
            "kg",
            "K",
            "1/s",
            "m/s",
            "m/s^2",
            "N/m",
            "Pa",
            "Pa s",
            "J",
            "W",
            "V",
            "ohm",
            "F",
            "T",
            "J/K",
            "J/mol",
            "kg/m^3",
            "m^2/s",
            "W/(m K)",
            "J/(kg K)",
            "J/(mol K)",
            "s/m^0.5",
            "1/m",
        ];
        let mut random = crate::run::random(1, 0);
        let trials = 200 * units.len();
        let is_matched = |trial: &usize| {
            let [value, error] = [-6.0..6.0, -4.0..-1.5].map(|powers| 10f64.powf(random.random_range(powers)));
            recognized(value, error, units[trial % units.len()]).is_some()
        };
        let matched = (0..trials).filter(is_matched).count();
        println!("{matched} false matches in {trials}");
        assert!(matched * 200 < trials);
    }
}
