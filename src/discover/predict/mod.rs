//! `predict`: gathers from a new table the columns that a saved law needs, and applies it.

pub(super) mod convention;
pub(super) mod in_place;

use crate::data::Table;
use crate::error::{Error, Result};
use crate::result::{FitResult, Prediction};
use crate::verdict::Verdict;
use convention::saved_column;

/// Applies the result's law at index `law`, from 0, to a table in any units and column order.
///
/// Known constants and derived columns come from the result, unless the table has columns of their names.
pub fn predict(result: &FitResult, law: usize, table: &Table) -> Result<Prediction> {
    let law = result.law(law)?;
    let column = |name: &str| {
        saved_column(result, table, name).map_err(|cause| Error::new(format!("the law needs `{name}`, but {cause}")))
    };
    let columns = result.inputs_of(law).map(|input| column(&input.name));
    let columns = columns.collect::<Result<Vec<_>>>()?;
    let mut prediction =
        result.predict_from(law, &columns.iter().map(AsRef::as_ref).collect::<Vec<_>>(), table.rows())?;

    let rows = table.rows();
    let is_read = |index: usize| {
        result.inputs().iter().chain(&result.sources).any(|input| input.name == table.columns[index].name)
    };
    let guesses = table.guesses.iter().filter(|(about, _)| about.is_none_or(is_read)).map(|(_, guess)| guess.clone());
    let outside = prediction.extrapolated.iter().filter(|&&is_outside| is_outside).count();
    let missing = prediction.values.iter().filter(|value| value.is_nan()).count();
    let doubt = match result.verdict {
        Verdict::Law | Verdict::Approximate => None,
        Verdict::Ambiguous => {
            Some("The fit was ambiguous, and the intervals hold only if this formula is the right one.")
        }
        Verdict::None => Some("The fit found no law, so these predictions are no better than a constant."),
    };
    let counts = [(outside, "Outside the fitted range"), (missing, "No prediction, for a gap or an undefined value")];
    let counts = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{what}: {count} of {rows} rows."));
    prediction.notes = guesses.chain(doubt.map(str::to_owned)).chain(counts).collect();
    Ok(prediction)
}
