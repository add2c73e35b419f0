//! Spells a dimension in the units of a table's own columns, such as `day/au^(3/2)`.

use crate::formula::Relations;
use crate::units::{Dimension, Rational, Reading, Unit, spell, to_float};

/// Every subset of the units is tried, so only the first few take part.
const MOST_UNITS: usize = 7;

/// The product of the fewest and lowest powers of `units` that has this dimension, unless that is just SI.
pub(crate) fn in_table_units<'a>(dimension: &Dimension, units: impl IntoIterator<Item = &'a Unit>) -> Option<Unit> {
    let mut distinct: Vec<Unit> = Vec::new();
    for unit in units.into_iter().filter(|unit| !unit.dimension.is_dimensionless()) {
        // Nothing says whether a constant in °C would be a temperature or a difference.
        let is_ratio_scale = matches!(unit.reading, Reading::Linear | Reading::Logarithm);
        let unit = if is_ratio_scale { unit.clone() } else { Unit::coherent(unit.dimension.clone()) };
        if distinct.len() < MOST_UNITS && distinct.iter().all(|known| known.dimension != unit.dimension) {
            distinct.push(unit);
        }
    }
    if dimension.is_dimensionless() || distinct.iter().all(|unit| unit.scale == 1.0) {
        return None;
    }
    let powers = (1..=distinct.len() as u32).find_map(|size| {
        let subsets = (1..1u32 << distinct.len()).filter(|subset| subset.count_ones() == size);
        let chosen =
            |subset: u32| distinct.iter().enumerate().filter(move |(k, _)| subset >> k & 1 == 1).map(|(_, unit)| unit);
        let height =
            |powers: &Vec<(&Unit, Rational)>| powers.iter().map(|(_, p)| p.numer().abs() + p.denom()).sum::<i64>();
        subsets.filter_map(|subset| powers_of(dimension, chosen(subset).collect())).min_by_key(height)
    })?;
    let scale: f64 = powers.iter().map(|(unit, p)| unit.scale.powf(to_float(*p))).product();
    let unit = Unit { text: spelled(&powers), scale, ..Unit::coherent(dimension.clone()) };
    (scale.is_normal() && (scale - 1.0).abs() > 1e-12).then_some(unit)
}

fn powers_of<'a>(dimension: &Dimension, units: Vec<&'a Unit>) -> Option<Vec<(&'a Unit, Rational)>> {
    let marker = |k: usize| format!("?{k}");
    let mut relations = Relations::default();
    for (k, unit) in units.iter().enumerate() {
        let bases = units.iter().flat_map(|unit| unit.dimension.exponents()).map(|(base, _)| base);
        relations.solve_for(&(&unit.dimension / &Dimension::base(&marker(k))), bases).ok()?;
    }
    let rest = relations.reduce(dimension).ok()?;
    let is_spanned = rest.exponents().all(|(base, _)| base.starts_with('?'));
    is_spanned.then(|| units.into_iter().enumerate().map(|(k, unit)| (unit, rest.exponent(&marker(k)))).collect())
}

fn spelled(powers: &[(&Unit, Rational)]) -> String {
    let is_symbol = |text: &str| text.chars().all(|letter| letter.is_alphabetic() || letter == '_');
    let base = |&(unit, power): &(&Unit, Rational)| match unit.text.strip_prefix("1/") {
        Some(symbol) if is_symbol(symbol) => (symbol.to_owned(), -power),
        _ if is_symbol(&unit.text) || powers.len() == 1 && power == 1.into() => (unit.text.clone(), power),
        _ => (format!("({})", unit.text), power),
    };
    spell(&powers.iter().map(base).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_take_the_columns_units_and_the_spelling_reads_back() {
        let unit = |text: &str| Unit::parse(text).unwrap();
        for (si, columns, expected) in [
            ("s/m^(3/2)", vec!["day", "au"], Some("day/au^(3/2)")),
            ("1/s", vec!["km/s", "Mpc"], Some("(km/s)/Mpc")),
            ("1/s", vec!["mg/L", "day"], Some("1/day")),
            ("kg/m^3", vec!["mg/L", "day"], Some("mg/L")),
            ("m", vec!["MJy/sr", "1/cm"], Some("cm")),
            ("K/s", vec!["degF", "min"], Some("K/min")),
            ("m/s", vec!["m", "s", "g"], None),
            ("kg", vec!["cm", "s"], None),
        ] {
            let columns: Vec<_> = columns.into_iter().map(unit).collect();
            let found = in_table_units(&unit(si).dimension, &columns);
            assert_eq!(found.as_ref().map(|found| found.text.as_str()), expected);
            assert!(found.is_none_or(|found| (found.scale / unit(&found.text).scale - 1.0).abs() < 1e-12));
        }
    }
}
