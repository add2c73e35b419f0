//! A new table's columns as a saved law expects them: cycles or radians, temperatures or their differences.

use std::f64::consts::TAU;

use crate::data::{Column, Table};
use crate::discover::select::derive::{self, Formula};
use crate::error::{Error, Result};
use crate::result::{ColumnSummary, FitResult};
use crate::units::{Reading, Unit, to_float};

/// The unit by which numbers typed in `new`'s unit become the SI values that were fitted as `saved`.
pub(crate) fn unit_as_saved(new: &Column, saved: &ColumnSummary) -> Result<Unit> {
    let (name, mut unit, fitted) = (&saved.name, new.unit.clone(), &saved.unit);
    let refuse = |cause: String| Err(Error::new(format!("column `{name}` {cause}")));
    match (unit.reading, fitted.reading) {
        (Reading::Unknown, Reading::Unknown) => return Ok(fitted.clone()),
        (Reading::Unknown, _) => {
            return refuse(format!(
                "has no unit, but was fitted in {0}; if it is the same, add --unit '{name}={0}'",
                fitted.text
            ));
        }
        (_, Reading::Unknown) => {
            return refuse(format!("is in {}, but had no unit in the fit; fit again with --unit", unit.text));
        }
        _ if unit.dimension != fitted.dimension => {
            return refuse(format!("is in {}, which does not convert to the {} of the fit", unit.text, fitted.text));
        }
        (Reading::Absolute, Reading::Difference) => unit = unit.as_difference(),
        // Kelvins do not say whether they were a temperature or a difference; their range may.
        (Reading::Absolute, Reading::Linear) => {
            let middle = f64::midpoint(new.range().0, new.range().1);
            let distance = |value: f64| (value - value.clamp(saved.min.min(saved.max), saved.max.max(saved.min))).abs();
            if distance(middle - unit.offset) < distance(middle) {
                return refuse(format!(
                    "is in {} and was fitted in {}, where it looks like a difference. If it is one, give its unit as delta_degC or delta_degF; if not, give it in K",
                    unit.text, fitted.text
                ));
            }
        }
        _ => {}
    }
    // A unit that counts neither, such as 1/s, is taken as it stands.
    if unit.cycles + unit.radians == fitted.cycles + fitted.radians {
        unit.scale *= TAU.powf(to_float(unit.cycles - fitted.cycles));
    }
    Ok(unit)
}

/// The values in `table` of the column that `result` calls `name`: converted, or computed as it was for the fit.
pub(crate) fn saved_column(result: &FitResult, table: &Table, name: &str) -> Result<Vec<f64>> {
    compute(result, &result.derived, table, name).map(|column| column.values)
}

/// A definition may use only those before it.
fn compute(result: &FitResult, definitions: &[String], table: &Table, name: &str) -> Result<Column> {
    let known = || result.columns.iter().chain(&result.sources);
    let saved = known().find(|column| column.name == name);
    let saved = saved.ok_or_else(|| Error::new(format!("the result does not describe a column `{name}`")))?;
    let in_si = |values| Column { unit: saved.unit.clone(), ..Column::new(name, Unit::unknown(name), values) };
    let missing = match table.find(name) {
        Ok(index) => {
            let column = &table.columns[index];
            let unit = unit_as_saved(column, saved)?;
            let is_same = (unit.scale, unit.offset) == (column.unit.scale, column.unit.offset);
            let converted = |&value: &f64| if is_same { value } else { unit.to_si(column.unit.to_typed(value)) };
            return Ok(in_si(column.values.iter().map(converted).collect()));
        }
        Err(missing) if table.left_out.iter().any(|column| column.is_called(name)) => return Err(missing),
        Err(missing) => missing,
    };
    if result.is_known_constant(name) {
        return Ok(in_si(vec![saved.min; table.rows()]));
    }
    let defines = |(place, text): (usize, &String)| {
        Some((place, derive::definition(text).ok().filter(|(defined, _)| defined == name)?.1.to_owned()))
    };
    let (place, text) = definitions.iter().enumerate().find_map(defines).ok_or(missing)?;
    let formula = Formula::new(&text, |name| known().any(|column| column.name == name), &table.defined)?;
    let sources = formula.columns().into_iter().map(|source| compute(result, &definitions[..place], table, source));
    let sources = sources.collect::<Result<Vec<_>>>()?;
    formula.into_column(name, &sources.iter().collect::<Vec<_>>(), table.rows())
}
