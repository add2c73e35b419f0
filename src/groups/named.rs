//! Recognises the dimensionless groups that have a name, by the dimensions and exponents of their factors.

use crate::data::Column;
use crate::units::{Dimension, Unit};

const TABLE: &str = include_str!("named.txt");

/// A named group among a table's columns.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Named {
    /// Such as `Reynolds number`, or `Nusselt number or Biot number` where nothing tells them apart.
    pub name: String,
    /// One for each column.
    pub exponents: Vec<i64>,
    /// How many of its columns have a customary symbol.
    pub customary: usize,
}

struct Factor {
    dimension: Dimension,
    symbols: &'static str,
    exponent: i64,
    needs_symbol: bool,
}

impl Factor {
    /// Where the column's name, less any subscript, stands among the customary symbols.
    fn custom(&self, column: &Column) -> Option<usize> {
        let stem = column.name.split('_').next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit());
        self.symbols.split(' ').position(|symbol| symbol == stem)
    }

    fn accepts(&self, column: &Column) -> bool {
        column.unit.dimension == self.dimension && (!self.needs_symbol || self.custom(column).is_some())
    }
}

fn definitions() -> Vec<(&'static str, Vec<Factor>)> {
    let lines = || TABLE.lines().filter(|line| !line.starts_with('#'));
    let factor = |text: &'static str| {
        let (quantity, exponent) =
            text.trim_start_matches('!').split_once('^').unwrap_or((text.trim_start_matches('!'), "1"));
        let (unit, symbols) =
            lines().find_map(|line| line.strip_prefix(quantity)?.strip_prefix(": "))?.split_once(": ")?;
        let dimension = Unit::parse(unit).ok()?.dimension;
        Some(Factor { dimension, symbols, exponent: exponent.parse().ok()?, needs_symbol: text.starts_with('!') })
    };
    let factors =
        |text: &'static str| text.split(' ').map(|text| factor(text).expect("a test reads every line")).collect();
    lines().filter_map(|line| line.split_once(" = ")).map(|(name, text)| (name, factors(text))).collect()
}

/// The named groups that the inputs make, and those that hold the target, which is the last column.
/// The better known come first, and each name comes once.
pub(crate) fn named_groups(columns: &[&Column], with_target: bool) -> Vec<Named> {
    let mut all = Vec::new();
    for (name, factors) in definitions() {
        let places: Vec<Option<usize>> = if with_target { (0..factors.len()).map(Some).collect() } else { vec![None] };
        let matches = places.into_iter().rev().filter_map(|place| matched(name, &factors, columns, place));
        all.extend(matches.max_by_key(|named| named.customary));
    }
    let mut kept: Vec<Named> = Vec::new();
    for named in &all {
        let is_outdone =
            all.iter().any(|other| other.exponents == named.exponents && other.customary > named.customary);
        if is_outdone || kept.iter().any(|earlier| earlier.name.split(" or ").any(|name| name == named.name)) {
            continue;
        }
        match kept.iter_mut().find(|earlier| earlier.exponents == named.exponents) {
            Some(earlier) => earlier.name += &format!(" or {}", named.name),
            None => kept.push(named.clone()),
        }
    }
    kept
}

/// Gives each factor a column of its own. The target takes the factor at `place`, or none.
fn matched(name: &str, factors: &[Factor], columns: &[&Column], place: Option<usize>) -> Option<Named> {
    let target = columns.len() - 1;
    let options = factors.iter().enumerate().flat_map(|(k, factor)| {
        let fits = move |&column: &usize| (column == target) == (Some(k) == place) && factor.accepts(columns[column]);
        (0..columns.len()).filter(fits).map(move |column| (k, column, factor.custom(columns[column])))
    });
    let mut options: Vec<_> = options.collect();
    // The name settles what is left, so that the order of the columns does not matter.
    options.sort_by_key(|&(k, column, custom)| (custom.unwrap_or(usize::MAX), k, &columns[column].name));
    let mut named = Named { name: name.to_owned(), exponents: vec![0; columns.len()], customary: 0 };
    let mut is_filled = vec![false; factors.len()];
    for (k, column, custom) in options {
        if !is_filled[k] && named.exponents[column] == 0 {
            (is_filled[k], named.exponents[column]) = (true, factors[k].exponent);
            named.customary += usize::from(custom.is_some());
        }
    }
    (!is_filled.contains(&false)).then_some(named)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_named_group_is_dimensionless() {
        let definitions = definitions();
        assert!(definitions.len() > 30);
        for (name, factors) in definitions {
            let powers = factors.iter().map(|factor| factor.dimension.pow(factor.exponent.into()));
            assert!(powers.fold(Dimension::none(), |total, power| &total * &power).is_dimensionless(), "{name}");
        }
    }
}
