//! The constants of nature in `constants.txt`.

use std::sync::LazyLock;

use super::Unit;

/// A constant of nature.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct NaturalConstant {
    /// Its spellings, the usual one first.
    pub symbols: Vec<&'static str>,
    pub name: &'static str,
    /// In coherent SI.
    pub value: f64,
    pub unit: Unit,
}

static CONSTANTS: LazyLock<Vec<NaturalConstant>> = LazyLock::new(|| {
    let read = |line: &'static str| {
        let (symbols, rest) = line.split_once(" = ")?;
        let (quantity, name) = rest.split_once(" = ")?;
        let (value, unit) = quantity.split_once(' ')?;
        let (value, unit) = (value.parse().ok()?, Unit::parse(unit).ok()?);
        Some(NaturalConstant { symbols: symbols.split(", ").collect(), name, value, unit })
    };
    let lines = include_str!("constants.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| read(line).expect("each line of the built-in table is well formed")).collect()
});

pub(crate) fn natural_constants() -> &'static [NaturalConstant] {
    &CONSTANTS
}

pub(crate) fn natural_constant(symbol: &str) -> Option<&'static NaturalConstant> {
    CONSTANTS.iter().find(|constant| constant.symbols.contains(&symbol))
}
