//! How a table was read, as text and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::layout::columns;
use crate::data::{Column, Role, Table};
use crate::error::{counted, shortened};
use crate::units::{Rational, Reading, to_float};
use crate::verdict::words::number;

/// What `inspect` shows.
#[derive(Debug, Clone, Serialize)]
pub struct Inspection {
    #[serde(skip)]
    source: String,
    /// Those with a value in every one of `columns`.
    rows: usize,
    rows_with_gaps: usize,
    /// The target by default.
    target: Option<String>,
    columns: Vec<Quantity>,
    /// Columns of error bars, which are no inputs.
    error_bars: Vec<Quantity>,
    left_out: Vec<Unused>,
    layout: Vec<String>,
    notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
struct Quantity {
    name: String,
    header: String,
    unit: Option<String>,
    dimension: Option<BTreeMap<String, serde_json::Value>>,
    /// In coherent SI.
    min: f64,
    max: f64,
    gaps: usize,
    reading: Reading,
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_bar_of: Option<String>,
    #[serde(skip)]
    typed_range: [f64; 2],
    #[serde(skip)]
    si_unit: String,
    #[serde(skip)]
    has_own_bars: bool,
}

#[derive(Debug, Clone, Serialize)]
struct Unused {
    name: String,
    header: String,
    reason: String,
}

impl Quantity {
    fn of(column: &Column, error_bar_of: Option<String>) -> Self {
        let (unit, (min, max)) = (&column.unit, column.range());
        let is_known = unit.reading != Reading::Unknown;
        let as_number = |exponent: Rational| match exponent.is_integer() {
            true => exponent.to_integer().into(),
            false => to_float(exponent).into(),
        };
        let exponents = unit.dimension.exponents().map(|(base, exponent)| (base.to_owned(), as_number(exponent)));
        let counted = [(unit.cycles, "cycles"), (unit.radians, "radians")];
        Self {
            name: column.name.clone(),
            header: column.header.clone(),
            unit: is_known.then(|| unit.text.clone()),
            dimension: is_known.then(|| exponents.collect()),
            min,
            max,
            gaps: column.values.iter().filter(|value| value.is_nan()).count(),
            reading: unit.reading,
            counts: counted.iter().find(|(power, _)| *power != 0.into()).map(|&(_, what)| what),
            error_bar_of,
            typed_range: [unit.to_typed(min), unit.to_typed(max)],
            si_unit: unit.dimension.to_string(),
            has_own_bars: column.error_bars.is_some(),
        }
    }

    fn cells(&self, is_target: bool) -> Vec<String> {
        let remarks = [
            is_target.then(|| "target".to_owned()),
            self.error_bar_of.as_ref().map(|owner| format!("error bars of {owner}")),
            self.has_own_bars.then(|| "with error bars".to_owned()),
            (self.reading == Reading::Absolute).then(|| "absolute temperature".to_owned()),
            (self.reading == Reading::Logarithm).then(|| "logarithm".to_owned()),
            self.counts.map(|what| format!("counts {what}")),
            (self.gaps > 0).then(|| counted(self.gaps, "gap")),
        ];
        let span = |[least, most]: [f64; 2]| format!("{} to {}", number(least, 5), number(most, 5));
        let in_si = match self.si_unit.as_str() {
            _ if self.unit.is_none() => String::new(),
            "1" => span([self.min, self.max]),
            unit => format!("{} {unit}", span([self.min, self.max])),
        };
        let unit = self.unit.clone().unwrap_or_else(|| "unknown".into());
        let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join(", ");
        vec![self.name.clone(), shortened(&self.header), unit, span(self.typed_range), in_si, remarks]
    }
}

impl Inspection {
    pub fn of(table: &Table) -> Self {
        let (mut columns, mut error_bars, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        let mut leave_out = |name: &str, header: &str, reason: &str| {
            left_out.push(Unused { name: name.into(), header: header.into(), reason: reason.into() });
        };
        for (column, role) in table.columns.iter().zip(&table.roles) {
            match *role {
                Role::Quantity => columns.push(Quantity::of(column, None)),
                Role::ErrorBarOf(owner) => {
                    error_bars.push(Quantity::of(column, Some(table.columns[owner].name.clone())))
                }
                Role::Counter => leave_out(&column.name, &column.header, "it counts or names the rows"),
            }
        }
        table.left_out.iter().for_each(|column| leave_out(&column.name, &column.header, &column.reason));
        let mut is_complete = vec![true; table.rows()];
        let has_gaps =
            |column: &&Column| columns.iter().any(|shown: &Quantity| shown.gaps > 0 && shown.name == column.name);
        for column in table.columns.iter().filter(has_gaps) {
            is_complete.iter_mut().zip(&column.values).for_each(|(is_complete, value)| *is_complete &= !value.is_nan());
        }
        let rows = is_complete.iter().filter(|&&is_complete| is_complete).count();
        let target = columns.last().map(|column| column.name.clone());
        let notes = table.guesses.iter().map(|(_, guess)| guess.clone()).collect();
        Self {
            source: table.source.clone(),
            rows,
            rows_with_gaps: table.rows() - rows,
            target,
            columns,
            error_bars,
            left_out,
            layout: table.layout.clone(),
            notes,
        }
    }

    pub fn to_json(&self) -> String {
        crate::result::to_json(self)
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let gaps = if self.rows_with_gaps > 0 {
            format!(", and {} more with gaps", self.rows_with_gaps)
        } else {
            String::new()
        };
        let size = format!("{}: {}{gaps}", self.source, counted(self.rows, "row"));
        writeln!(out, "{}\n", [vec![size], self.layout.clone()].concat().join("; "))?;
        let quantities = self.columns.iter().chain(&self.error_bars);
        let rows = quantities.map(|column| column.cells(self.target.as_ref() == Some(&column.name)));
        columns(out, "Name|Header|Unit|Range|In SI|", rows)?;
        // A column left out on a guess stands among the notes too.
        let left_out = self.left_out.iter().map(|column| {
            format!(
                "Left out column `{}`: {}.",
                column.name,
                column.reason.lines().next().unwrap_or_default().trim_end_matches(['.', '?'])
            )
        });
        let mut remarks: Vec<_> =
            left_out.filter(|remark| !self.notes.contains(remark)).chain(self.notes.iter().cloned()).collect();
        if let Some(bare) = self.columns.iter().find(|column| column.unit.is_none()) {
            remarks.push(format!(
                "To give a unit, write `{0} [cm]` in the header or add --unit {0}=cm. The unit of a pure number is 1.",
                bare.name
            ));
        }
        if remarks.is_empty() { Ok(()) } else { writeln!(out, "\n{}", remarks.join("\n")) }
    }
}
