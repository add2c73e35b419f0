//! Inputs that are not independent: one is a power law or a sum of others, exactly or nearly.
//!
//! Each column is regressed on the independent ones before it, first in logarithms and then as it is.

use super::words::{listed, percent};
use super::{Remark, RemarkKind};
use crate::data::Column;
use crate::evidence::{cholesky, gram, solve, standardized};
use crate::formula::Expr;
use crate::units::Rational;

/// Columns move together when the others leave this share of one's spread: its exponent's error grows tenfold.
const TOGETHER: f64 = 0.1;
/// A column was computed when the others leave this share of its spread, as rounding to four digits might.
const COMPUTED: f64 = 1e-3;
/// The chance that unrelated columns are called related, by their number and that of the rows.
const BY_CHANCE: f64 = 1e-4;
/// The search for the fewest columns in a relation grows with the fifth power of their number.
const MOST_COLUMNS: usize = 24;

/// Remarks on the `varied` inputs. Those that merely move together matter only if one is among `used`.
pub(super) fn among(varied: &[&Column], used: &[&str]) -> Vec<Remark> {
    let varied = &varied[..varied.len().min(MOST_COLUMNS)];
    let positive: Vec<&Column> =
        varied.iter().copied().filter(|column| column.values.iter().all(|&x| x > 0.0)).collect();
    let powers = Standardized::new(&positive, f64::ln).relations();
    let sums = Standardized::new(varied, |x| x).relations();

    let mut remarks: Vec<Remark> = Vec::new();
    let computed = powers.iter().map(|relation| (relation, true)).chain(sums.iter().map(|relation| (relation, false)));
    let computed = computed.filter_map(|(relation, is_power)| relation.computed(is_power));
    let matters = |relation: &&Relation| relation.names().any(|name| used.contains(&name));
    for remark in computed.chain(powers.iter().filter(matters).map(Relation::together)) {
        if remarks.iter().all(|earlier| earlier.names[0] != remark.names[0]) {
            remarks.push(remark);
        }
    }
    remarks
}

struct Relation<'a> {
    column: &'a Column,
    /// The other columns, each with its exponent or coefficient.
    parts: Vec<(&'a Column, f64)>,
    /// The share of the column's spread that they leave.
    left: f64,
}

impl Relation<'_> {
    fn names(&self) -> impl Iterator<Item = &str> {
        [self.column].into_iter().chain(self.parts.iter().map(|part| part.0)).map(|column| column.name.as_str())
    }

    /// If the relation is exact, and its numbers are simple.
    fn computed(&self, is_power: bool) -> Option<Remark> {
        let part = |&(column, slope): &(&Column, f64)| {
            let (name, sixths) = (Expr::name(&column.name), (6.0 * slope).round());
            let is_simple = (6.0 * slope - sixths).abs() < 0.02 && (1.0..=36.0).contains(&sixths.abs());
            let number = is_simple.then(|| Expr::Exact(Rational::new(sixths as i64, 6)))?;
            Some(if is_power { name.pow(number) } else { Expr::product([number, name]) })
        };
        let parts: Vec<Expr> = self.parts.iter().map(part).collect::<Option<_>>().filter(|_| self.left < COMPUTED)?;
        let how = match is_power {
            true => format!("is proportional to {}", Expr::product(parts)),
            false => format!("is {}, but for a constant,", Expr::sum(parts)),
        };
        let name = &self.column.name;
        let text = format!("{name} {how} on every row, as if computed, so a formula may be written with either.");
        Some(Remark::new(RemarkKind::Computed, self.names(), text))
    }

    fn together(&self) -> Remark {
        let own = if self.left < COMPUTED { "none".to_owned() } else { format!("only {}", percent(self.left)) };
        let text = format!(
            "{} moves with {} ({own} of its spread is its own), so the rows can hardly separate their exponents.",
            self.column.name,
            listed(self.names().skip(1))
        );
        Remark::new(RemarkKind::MoveTogether, self.names(), text)
    }
}

/// Transformed columns with mean 0 and length 1.
struct Standardized<'a> {
    columns: Vec<&'a Column>,
    lengths: Vec<f64>,
    /// The lower triangle, row after row.
    correlations: Vec<f64>,
    rows: usize,
}

impl<'a> Standardized<'a> {
    fn new(all: &[&'a Column], transform: fn(f64) -> f64) -> Self {
        let rows = all.first().map_or(0, |column| column.values.len());
        let (mut columns, mut lengths, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for &column in all {
            let (standard, length) = standardized(column.values.iter().map(|&value| transform(value)).collect());
            if length.is_normal() && column.varies() {
                values.extend(standard);
                columns.push(column);
                lengths.push(length);
            }
        }
        let mut correlations = vec![0.0; columns.len().pow(2)];
        gram(&values, rows.max(1), &mut correlations);
        Self { columns, lengths, correlations, rows }
    }

    /// The slopes of `column` on `others`, and the share of its spread that they leave.
    fn regress(&self, column: usize, others: &[usize]) -> (Vec<f64>, f64) {
        let between = |a: usize, b: usize| self.correlations[a.max(b) * self.columns.len() + a.min(b)];
        let mut factor: Vec<f64> = others.iter().flat_map(|&a| others.iter().map(move |&b| between(a, b))).collect();
        let mut slopes: Vec<f64> = others.iter().map(|&other| between(column, other)).collect();
        if !cholesky(&mut factor, others.len()) {
            return (slopes, 1.0);
        }
        solve(&factor, &mut slopes);
        let explained: f64 = others.iter().zip(&slopes).map(|(&other, slope)| slope * between(column, other)).sum();
        (slopes, (1.0 - explained).max(0.0).sqrt())
    }

    fn relations(&self) -> Vec<Relation<'a>> {
        let (mut independent, mut relations) = (Vec::new(), Vec::new());
        for column in 0..self.columns.len() {
            let left = self.regress(column, &independent).1;
            let spare_rows = self.rows.saturating_sub(independent.len() + 2);
            let chance = left.powi(spare_rows as i32) * 2f64.powi(independent.len() as i32);
            if left > TOGETHER || chance > BY_CHANCE {
                independent.push(column);
                continue;
            }
            let allowed = if left < COMPUTED { COMPUTED } else { TOGETHER };
            let mut others = independent.clone();
            loop {
                let without = |k: usize| [&others[..k], &others[k + 1..]].concat();
                let trials = (0..others.len()).map(|k| (self.regress(column, &without(k)).1, k));
                match trials.min_by(|a, b| a.0.total_cmp(&b.0)) {
                    Some((left, idle)) if left < allowed => others.remove(idle),
                    _ => break,
                };
            }
            let (slopes, left) = self.regress(column, &others);
            let part = |(&k, slope): (&usize, f64)| (self.columns[k], slope * self.lengths[column] / self.lengths[k]);
            relations.push(Relation {
                column: self.columns[column],
                parts: others.iter().zip(slopes).map(part).collect(),
                left,
            });
        }
        relations
    }
}
