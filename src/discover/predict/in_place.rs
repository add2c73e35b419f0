//! A law's values on borrowed columns, with no copy of them: the changes of unit become part of the formula.

use rayon::prelude::*;

use super::convention::unit_as_saved;
use super::predict;
use crate::data::Table;
use crate::error::{Error, Result};
use crate::formula::{Expr, Program};
use crate::kernels::vectorized;
use crate::read::{ReadOptions, Values};
use crate::result::FitResult;

/// Enough values of a column to settle how it is read.
const SKETCH_ROWS: usize = 16;
/// Rows whose values are still in cache when they are checked.
const TASK: usize = 16_384;

/// Fills `out` with the values that [`predict`] gives for a table of these columns, each a header, a unit (empty
/// leaves it to the header) and its numbers. Only NaN is a gap. Returns what had to be guessed about the columns.
pub fn predict_into(
    result: &FitResult,
    index: usize,
    columns: &[(&str, &str, &[f64])],
    options: &ReadOptions,
    out: &mut [f64],
) -> Result<Vec<String>> {
    let law = result.law(index)?;
    if let Some((header, _, values)) = columns.iter().find(|(.., values)| values.len() != out.len()) {
        return Err(Error::new(format!(
            "`{header}` has {} values, but the table has {} rows",
            values.len(),
            out.len()
        )));
    }
    let table_of = |pick: fn(&[f64]) -> Vec<f64>| {
        let picked = columns.iter().map(|&(header, unit, values)| (header, unit, Values::Numbers(pick(values))));
        Table::from_values(picked, options)
    };
    let sketch = table_of(sketch_of)?;
    let is_kept = |place: &usize| sketch.left_out.iter().all(|column| column.place != *place);
    let places: Vec<usize> = (0..columns.len()).filter(is_kept).collect();

    let (mut names, mut slices, mut in_si, mut notes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for input in result.inputs_of(law) {
        let name = input.name.as_str();
        match sketch.find(name) {
            Ok(found) => {
                let unit = unit_as_saved(&sketch.columns[found], input)?;
                in_si.push((name, Expr::name(name).in_si(&unit)));
                names.push(name);
                slices.push(columns[places[found]].2);
                let guesses = sketch.guesses.iter().filter(|(about, _)| *about == Some(found));
                notes.extend(guesses.map(|(_, guess)| guess.clone()));
            }
            Err(_) if sketch.left_out.is_empty() && result.is_known_constant(name) => {
                in_si.push((name, Expr::Number(input.min)));
            }
            // A derived column has to be computed, and a missing one explained.
            _ => {
                let prediction = predict(result, index, &table_of(<[f64]>::to_vec)?)?;
                out.copy_from_slice(&prediction.values);
                return Ok(prediction.notes);
            }
        }
    }
    in_si.extend(law.constants.iter().map(|constant| (constant.name.as_str(), Expr::Number(constant.value))));
    let formula = law.structure.substitute(|name| Some(in_si.iter().find(|(known, _)| *known == name)?.1.clone()));
    let program = Program::compile(&[formula.in_unit(&result.target_column().unit)], &names, &[])?;
    out.par_chunks_mut(TASK).enumerate().for_each(|(task, out)| {
        let slices: Vec<&[f64]> = slices.iter().map(|values| &values[task * TASK..]).collect();
        program.evaluate_into(&slices, &[], vec![&mut *out]);
        // Looking is faster than writing every value again.
        vectorized(
            #[inline(always)]
            || {
                if out.iter().fold(false, |any, value| any | value.is_infinite()) {
                    out.iter_mut().filter(|value| value.is_infinite()).for_each(|value| *value = f64::NAN);
                }
            },
        );
    });
    Ok(notes)
}

/// Values from all over a column, and always one, so that no column is left out as empty.
fn sketch_of(values: &[f64]) -> Vec<f64> {
    let first = values.iter().find(|value| value.is_finite()).or(Some(&1.0));
    let spread = values.iter().step_by(values.len() / SKETCH_ROWS + 1);
    first.into_iter().chain(spread).copied().chain(std::iter::repeat(f64::NAN)).take(SKETCH_ROWS + 1).collect()
}
