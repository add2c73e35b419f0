//! `groups`: a complete set of short dimensionless groups, with the target in only one.
//!
//! Any basis of the dimension matrix's null space is complete. This one takes groups of one or two columns first, then
//! the groups that have a name, then the shortest others.

pub(super) mod dependence;

use serde::Serialize;

use super::select::{Selection, select};
use crate::data::{Column, Sample, Table, range};
use crate::error::{Error, Result};
use crate::formula::{Expr, Python, Relations};
use crate::groups::{Named, named_groups};
use crate::result::{finite, to_json};
use crate::units::{Dimension, Rational};
use dependence::{Dependence, dependence, keep_rows, varies};

/// Enough to see any effect that matters, so that a million rows cost no more.
const TESTED_ROWS: usize = 2000;
/// The [`length`] of a group such as `L/D`, which no name improves on.
const PAIR: i64 = 4;
/// No group that needs a larger power is worth listing.
const LARGEST_POWER: i64 = 10_000;

/// The result of [`groups`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Groups {
    pub target: String,
    pub rows_used: usize,
    /// The one that holds the target, if there is one, and then the others.
    pub groups: Vec<Group>,
    /// The columns that are in no group: no others can cancel their dimension.
    pub left_out: Vec<String>,
    /// The relative scatter of the target's group about a smooth function of the others.
    pub scatter: Option<f64>,
    /// How the table was read: rows left out, and guesses.
    pub notes: Vec<String>,
}

/// A product of whole powers of the columns that has no dimension.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// Python, over the columns in coherent SI.
    pub formula: String,
    /// As a person would write it.
    pub text: String,
    /// Of each column in it.
    pub exponents: std::collections::BTreeMap<String, i64>,
    /// Such as `Reynolds number`.
    pub name: Option<String>,
    pub min: f64,
    pub max: f64,
    pub dependence: Dependence,
}

impl Groups {
    /// The same bytes for the same table.
    pub fn to_json(&self) -> String {
        to_json(self)
    }
}

/// Lists the dimensionless groups of a table, and tests which of them the target depends on.
pub fn groups(table: &Table, selection: &Selection) -> Result<Groups> {
    let selected = select(table, selection)?;
    let sample = &selected.sample;
    // In order of name, so that the order of the table's columns decides nothing.
    let mut columns: Vec<&Column> = sample.inputs.iter().collect();
    columns.sort_by_key(|column| &column.name);
    columns.push(&sample.target);

    let named = named_groups(&columns, false);
    let of_inputs = input_groups(&columns, &named)?;
    let named_with_target = named_groups(&columns, true);
    let best_named = named_with_target.iter().rev().max_by_key(|named| (named.customary, -length(&named.exponents)));
    let of_target = target_group(&columns, &of_inputs)?.map(|shortest| match best_named {
        Some(named) if length(&shortest) > PAIR => named.exponents.clone(),
        _ => shortest,
    });
    let has_target = of_target.is_some();
    let chosen: Vec<Vec<i64>> = of_target.into_iter().chain(of_inputs).collect();

    let (mut groups, mut tested) = (Vec::new(), Vec::new());
    let rows = tested_rows(sample);
    for exponents in &chosen {
        let used = columns.iter().zip(exponents).filter(|(_, power)| **power != 0);
        let by_name: std::collections::BTreeMap<_, _> = used.map(|(c, &power)| (c.name.clone(), power)).collect();
        let in_order: Vec<&str> = [sample.target.name.as_str()].into_iter().chain(sample.input_names()).collect();
        let powers: Vec<Rational> =
            in_order.iter().map(|name| by_name.get(*name).copied().unwrap_or(0).into()).collect();
        let formula = Expr::monomial(in_order, &powers);
        let values = formula.evaluate(sample.target.values.len(), |name| Some(&sample.column(name)?.values))?;
        let (min, max) = range(&values.iter().copied().filter(|value| value.is_finite()).collect::<Vec<_>>());
        tested.push(rows.iter().map(|&row| values[row]).collect::<Vec<f64>>());
        groups.push(Group {
            formula: formula.print(&Python),
            text: formula.compact(),
            exponents: by_name,
            name: named
                .iter()
                .chain(&named_with_target)
                .find(|it| it.exponents == *exponents)
                .map(|it| it.name.clone()),
            min: finite(min),
            max: finite(max),
            dependence: Dependence::Target,
        });
    }

    let is_defined: Vec<bool> = (0..rows.len()).map(|k| tested.iter().all(|values| values[k].is_finite())).collect();
    keep_rows(&mut tested, &is_defined);
    let untested = |values: &Vec<f64>| match values.len() < 2 || varies(values) {
        true => Dependence::Untested,
        false => Dependence::NeverVaries,
    };
    let (standings, scatter) = match has_target && tested[0].len() > 1 {
        true => dependence(tested),
        false => (tested[usize::from(has_target)..].iter().map(untested).collect(), None),
    };
    groups[usize::from(has_target)..].iter_mut().zip(standings).for_each(|(group, it)| group.dependence = it);

    let names = sample.columns().map(|column| column.name.clone());
    Ok(Groups {
        target: sample.target.name.clone(),
        rows_used: sample.target.values.len(),
        left_out: names.filter(|name| groups.iter().all(|group| !group.exponents.contains_key(name))).collect(),
        groups,
        scatter,
        notes: selected.notes.clone(),
    })
}

fn tested_rows(sample: &Sample) -> Vec<usize> {
    let order = sample.rows_by_value();
    order.iter().copied().step_by(order.len().div_ceil(TESTED_ROWS).max(1)).collect()
}

/// How much there is to read in a group.
fn length(exponents: &[i64]) -> i64 {
    exponents.iter().filter(|&&power| power != 0).map(|power| 1 + power.abs()).sum()
}

fn combined(a: &[i64], b: &[i64], sign: i64) -> Vec<i64> {
    let sum: Vec<i64> = a.iter().zip(b).map(|(a, b)| a + sign * b).collect();
    let divisor = sum.iter().fold(0, |divisor, &power| num_integer::gcd(divisor, power)).max(1);
    sum.iter().map(|power| power / divisor).collect()
}

/// One group for each column whose dimension the earlier columns can make.
fn null_space(columns: &[&Column]) -> Result<Vec<Vec<i64>>> {
    let markers: Vec<String> = (0..columns.len()).map(|k| format!("?{k}")).collect();
    let bases = || columns.iter().flat_map(|column| column.unit.dimension.exponents()).map(|(base, _)| base);
    let (mut relations, mut basis) = (Relations::default(), Vec::new());
    for (column, marker) in columns.iter().zip(&markers) {
        let rest = relations.reduce(&(&Dimension::base(marker) / &column.unit.dimension))?;
        if !relations.solve_for(&rest, bases())? {
            let powers = || markers.iter().map(|marker| rest.exponent(marker));
            let multiple = powers().fold(1, |all, power| num_integer::lcm(all, *power.denom()).min(LARGEST_POWER + 1));
            let group: Vec<i64> = powers().map(|power| (power * multiple).to_integer()).collect();
            if group.iter().any(|power| power.abs() > LARGEST_POWER) {
                let name = &column.name;
                return Err(Error::new(format!(
                    "the unit of `{name}` makes no group with small whole powers: leave it out"
                )));
            }
            basis.push(group);
        }
    }
    Ok(basis)
}

/// The basis, and the sum and the difference of each pair in it.
fn short_groups(columns: &[&Column]) -> Result<(usize, Vec<Vec<i64>>)> {
    let basis = null_space(columns)?;
    let pairs = basis.iter().enumerate().flat_map(|(k, a)| basis[..k].iter().map(move |b| (a, b)));
    let combinations = pairs.flat_map(|(a, b)| [combined(a, b, 1), combined(a, b, -1)]);
    Ok((basis.len(), basis.iter().cloned().chain(combinations).collect()))
}

fn input_groups(columns: &[&Column], named: &[Named]) -> Result<Vec<Vec<i64>>> {
    let inputs = &columns[..columns.len() - 1];
    let (wanted, short) = short_groups(inputs)?;
    let unit_vector = |k: usize| (0..columns.len()).map(|j| i64::from(j == k)).collect::<Vec<i64>>();
    // Among columns of one dimension, the others are measured by the one that the best known group takes.
    let rank = |k: usize| named.iter().position(|named| named.exponents[k] != 0).unwrap_or(usize::MAX);
    let measure = |k: usize| {
        let like = (0..inputs.len()).filter(|&j| inputs[j].unit.dimension == inputs[k].unit.dimension);
        like.min_by_key(|&j| rank(j)).unwrap_or(k)
    };
    let ratios = (0..inputs.len()).filter_map(|k| match inputs[k].unit.dimension.is_dimensionless() {
        true => Some(unit_vector(k)),
        false => (measure(k) != k).then(|| combined(&unit_vector(k), &unit_vector(measure(k)), -1)),
    });
    let (named_ratios, named_others): (Vec<_>, Vec<_>) =
        named.iter().map(|named| named.exponents.clone()).partition(|exponents| length(exponents) <= PAIR);
    let mut short: Vec<Vec<i64>> = short.into_iter().map(|group| upright([group, vec![0]].concat())).collect();
    short.sort_by_key(|group| (length(group), (0..inputs.len()).filter(|&k| group[k] != 0 && measure(k) != k).count()));

    let longer = short.split_off(short.partition_point(|group| length(group) <= PAIR));

    let (mut chosen, mut span) = (Vec::new(), Relations::default());
    for group in named_ratios.into_iter().chain(ratios).chain(short).chain(named_others).chain(longer) {
        let names = || columns.iter().map(|column| column.name.as_str());
        let powers: Dimension = names().zip(group.iter().map(|&power| power.into())).collect();
        if chosen.len() < wanted && !span.reduce(&powers)?.is_dimensionless() {
            span.solve_for(&powers, names())?;
            chosen.push(group);
        }
    }
    chosen.sort_by_key(|group| named.iter().position(|named| named.exponents == *group).unwrap_or(usize::MAX));
    Ok(chosen)
}

/// Of a group and its inverse, the one with more above the fraction bar.
fn upright(group: Vec<i64>) -> Vec<i64> {
    let weight =
        (group.iter().map(|power| power.signum()).sum::<i64>(), group.iter().copied().find(|&power| power != 0));
    if weight < (0, Some(0)) { group.iter().map(|power| -power).collect() } else { group }
}

/// The shortest group with a low, positive power of the target.
fn target_group(columns: &[&Column], of_inputs: &[Vec<i64>]) -> Result<Option<Vec<i64>>> {
    let target = columns.len() - 1;
    let cost = |group: &Vec<i64>| length(group) + 2 * group[target].abs();
    let candidates = short_groups(columns)?.1.into_iter().filter(|group| group[target] != 0);
    let Some(mut best) = candidates.min_by_key(cost) else { return Ok(None) };
    let neighbours = |group: &[i64]| -> Vec<Vec<i64>> {
        of_inputs.iter().flat_map(|other| [combined(group, other, 1), combined(group, other, -1)]).collect()
    };
    while let Some(shorter) = neighbours(&best).into_iter().min_by_key(cost).filter(|next| cost(next) < cost(&best)) {
        best = shorter;
    }
    Ok(Some(best.iter().map(|power| power * best[target].signum()).collect()))
}
