//! A dimension as the SI unit that a person would write, such as `J/(kg K)`. It parses back.

use std::fmt;

use super::{Dimension, Rational, to_float};

const SI_BASES: [&str; 7] = ["kg", "m", "s", "A", "mol", "K", "cd"];

/// Derived units, by their exponents of kg, m, s and A. Among equally short spellings the first wins.
const DERIVED: [(&str, [i64; 4]); 12] = [
    ("W", [1, 2, -3, 0]),
    ("J", [1, 2, -2, 0]),
    ("N", [1, 1, -2, 0]),
    ("Pa", [1, -1, -2, 0]),
    ("V", [1, 2, -3, -1]),
    ("C", [0, 0, 1, 1]),
    ("ohm", [1, 2, -3, -2]),
    ("F", [-1, -2, 4, 2]),
    ("H", [1, 2, -2, -2]),
    ("T", [1, 0, -2, -1]),
    ("S", [-1, -2, 3, 2]),
    ("Wb", [1, 2, -2, -1]),
];

type Powers<'a> = Vec<(&'a str, Rational)>;

fn magnitude(exponent: Rational) -> f64 {
    to_float(exponent).abs()
}

impl Dimension {
    /// The shortest spelling with at most one derived unit.
    fn spelling(&self) -> Powers<'_> {
        let own = self.exponents().filter(|(base, _)| !SI_BASES.contains(base));
        let plain: Powers = SI_BASES.iter().map(|&base| (base, self.exponent(base))).chain(own).collect();
        // A specific heat is J/(kg K), but an acceleration is not N/kg.
        let thermal = self.exponent("K") < 0.into();
        let derived =
            DERIVED.iter().flat_map(|unit| [(unit, 1), (unit, -1)]).filter_map(|((name, exponents), power)| {
                let mut powers = plain.clone();
                powers.iter_mut().zip(exponents).for_each(|((_, left), exponent)| *left -= exponent * power);
                let adds = |base: usize| magnitude(powers[base].1) > magnitude(plain[base].1);
                let natural = !adds(3) && (!adds(0) || (thermal && *name == "J")) && (power == 1 || exponents[3] == 0);
                natural.then(|| [vec![(*name, power.into())], powers].concat())
            });
        let length = |powers: &Powers| {
            powers.iter().map(|&(_, exponent)| magnitude(exponent)).sum::<f64>() + 0.5 * powers.len() as f64
        };
        derived.fold(plain.clone(), |best, other| if length(&other) < length(&best) { other } else { best })
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&spell(&self.spelling()))
    }
}

/// Symbols with their powers, as in `kg m^2/(s^3 K)`.
pub(crate) fn spell(powers: &[(impl fmt::Display, Rational)]) -> String {
    let side = |sign: i64| -> Vec<String> {
        let raised = powers.iter().map(|(base, exponent)| (base, exponent * sign));
        let written = raised.filter(|(_, exponent)| *exponent > 0.into()).map(|(base, exponent)| match exponent {
            _ if exponent == 1.into() => base.to_string(),
            _ if exponent.is_integer() => format!("{base}^{exponent}"),
            _ => format!("{base}^({exponent})"),
        });
        written.collect()
    };
    let (above, below) = (side(1), side(-1));
    let above = if above.is_empty() { "1".to_owned() } else { above.join(" ") };
    match below.as_slice() {
        [] => above,
        [one] => format!("{above}/{one}"),
        _ => format!("{above}/({})", below.join(" ")),
    }
}
