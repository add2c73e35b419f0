//! What else the rows say about the answer, and what they cannot say.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::words::{listed, number, quantity};
use super::{Predictor, Verdict, relations};
use crate::data::{Column, Sample, Table};
use crate::error::Result;
use crate::formula::{Expr, Program};
use crate::search::Found;

/// Enough to see how columns are related, so that a million rows cost no more.
const SAMPLED_ROWS: usize = 1000;
/// Outliers that a sentence names. The JSON lists the lines of all.
const NAMED_OUTLIERS: usize = 8;
/// A χ² is called too large or too small when its tail is thinner than this.
const UNLIKELY: f64 = 0.01;
/// No instrument but the finest agrees with a formula to better than this share of the value.
const TOO_GOOD: f64 = 1e-4;

/// A finding, in a sentence or two.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Remark {
    pub kind: RemarkKind,
    pub text: String,
    /// The columns or constants that it is about.
    pub names: Vec<String>,
    /// The lines of the file that it is about.
    pub lines: Vec<usize>,
}

/// What a remark is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RemarkKind {
    Outliers,
    ChiSquare,
    /// The law does without these columns.
    Unneeded,
    NeverVaried,
    MoveTogether,
    /// An input is a formula of other inputs.
    Computed,
    /// The law is too exact for measurements: the target was computed from the inputs, or an input from the target.
    Identity,
    /// About a formula given to `check`.
    Formula,
    /// A kind that a later release added.
    #[serde(other)]
    Other,
}

impl Remark {
    pub(crate) fn new<'a>(kind: RemarkKind, names: impl IntoIterator<Item = &'a str>, text: String) -> Self {
        Self { kind, text, names: names.into_iter().map(str::to_owned).collect(), lines: Vec::new() }
    }
}

/// The agreement of a law with the user's error bars, outliers aside.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ChiSquare {
    pub value: f64,
    pub degrees_of_freedom: usize,
    /// The chance of a larger value, if both the law and the error bars are right.
    pub p_value: f64,
}

/// The remarks on the answer `law`. `lines` holds each row's line in the file.
pub(crate) fn remarks(
    table: &Table,
    sample: &Sample,
    lines: &[usize],
    law: &Found,
    verdict: Verdict,
) -> Result<Vec<Remark>> {
    let thinned = sample.thinned(SAMPLED_ROWS, &law.outliers);
    let names = if verdict == Verdict::None { Vec::new() } else { law.formula.names() };
    let is_used = |column: &Column| names.contains(&column.name.as_str());
    let (fixed, varied): (Vec<_>, Vec<_>) =
        thinned.inputs.iter().partition(|input| sample.column(&input.name).is_some_and(|column| !column.varies()));
    let related = relations::among(&varied, &names);

    let mut remarks = Vec::new();
    if verdict != Verdict::None {
        remarks.extend(outliers(sample, lines, law)?);
        remarks.extend(identity(&thinned, law)?);
        let is_related = |column: &Column| related.iter().any(|remark| remark.names.contains(&column.name));
        let unneeded = varied.iter().filter(|input| !is_used(input) && !is_related(input));
        remarks.extend(about(RemarkKind::Unneeded, unneeded, |names, _| match verdict {
            Verdict::Law => format!("Within the scatter, {} does not depend on {names}.", sample.target.name),
            _ => format!("This formula does without {names}."),
        }));
    }
    // The others are known constants.
    let is_measured = |input: &&Column| table.columns.iter().any(|column| column.name == input.name);
    let (used, idle): (Vec<_>, Vec<_>) = fixed.into_iter().filter(is_measured).partition(|c| is_used(c));
    remarks.extend(about(RemarkKind::NeverVaried, &used, |names, its| {
        format!("{names} never varied, so {its} place in the formula comes from dimensions alone and is untested.")
    }));
    remarks.extend(about(RemarkKind::NeverVaried, &idle, |names, its| {
        format!("{names} never varied, so the rows say nothing of {its} effect.")
    }));
    remarks.extend(related);
    Ok(remarks)
}

/// A remark on some columns, if there are any. `text` takes their names, and "its" or "their".
fn about<'a>(
    kind: RemarkKind,
    columns: impl IntoIterator<Item = &'a &'a Column>,
    text: impl Fn(&str, &str) -> String,
) -> Option<Remark> {
    let names: Vec<&str> = columns.into_iter().map(|column| column.name.as_str()).collect();
    let text = text(&listed(&names), if names.len() == 1 { "its" } else { "their" });
    (!names.is_empty()).then(|| Remark::new(kind, names, text))
}

pub(crate) fn outliers(sample: &Sample, lines: &[usize], law: &Found) -> Result<Option<Remark>> {
    let target = &sample.target;
    let mut lines: Vec<usize> = law.outliers.iter().map(|&row| lines[row]).collect();
    lines.sort_unstable();
    let text = match *law.outliers.as_slice() {
        [] => return Ok(None),
        [row] => {
            let inputs: Vec<_> = sample.inputs.iter().map(|input| &input.values[row..]).collect();
            let predicted = Predictor::new(law, &sample.input_names())?.values(&inputs, 1)[0];
            let [observed, predicted] = [target.values[row], predicted].map(|value| quantity(value, &target.unit));
            format!(
                "Line {} is an outlier, and the fit discounts it: {} is {observed} where the formula gives {predicted}.",
                lines[0], target.name
            )
        }
        _ => {
            let unnamed = lines.len().saturating_sub(NAMED_OUTLIERS);
            let named = lines.iter().take(NAMED_OUTLIERS).map(usize::to_string);
            let named = listed(named.chain((unnamed > 0).then(|| format!("{unnamed} more"))));
            format!("{} rows are outliers, and the fit discounts them: lines {named}.", lines.len())
        }
    };
    Ok(Some(Remark { lines, ..Remark::new(RemarkKind::Outliers, [], text) }))
}

/// The law's residuals, and on each row the variance that independent errors of the columns would give it.
fn propagate(sample: &Sample, law: &Found, error: impl Fn(&Column, usize) -> f64) -> Result<Vec<(f64, f64)>> {
    let (symbols, constants): (Vec<_>, Vec<_>) = law.constants.iter().map(|k| (k.name.as_str(), k.value)).unzip();
    let names = sample.input_names();
    let outputs: Vec<Expr> =
        [law.formula.clone()].into_iter().chain(names.iter().map(|x| law.formula.derivative(x))).collect();
    let rows = sample.target.values.len();
    let outputs = Program::compile(&outputs, &names, &symbols)?.evaluate(&sample.input_values(), &constants, rows);
    let on_row = |row: usize| {
        let errors = sample.inputs.iter().map(|input| error(input, row)).zip(&outputs[1..]);
        let from_inputs: f64 = errors.filter(|(e, _)| *e > 0.0).map(|(e, slopes)| (e * slopes[row]).powi(2)).sum();
        (sample.target.values[row] - outputs[0][row], from_inputs + error(&sample.target, row).powi(2))
    };
    Ok((0..rows).map(on_row).collect())
}

fn identity(sample: &Sample, law: &Found) -> Result<Option<Remark>> {
    // Round values, such as counts and settings, are exact however few digits they show.
    let step = |column: &Column, row: usize| {
        let size = column.values[row].abs();
        let step = column.rounding.step(size).max(1e-12 * size);
        if step > 100.0 * TOO_GOOD * size && column.name != sample.target.name { 0.0 } else { step }
    };
    let rows = propagate(sample, law, step)?;
    let is_precise = |((residual, _), value): &(&(f64, f64), &f64)| residual.abs() <= TOO_GOOD * value.abs();
    let is_mostly_precise = 2 * rows.iter().zip(&sample.target.values).filter(is_precise).count() > rows.len();
    let is_within_rounding = rows.iter().all(|(residual, variance)| residual * residual <= *variance);
    let target = sample.target.name.as_str();
    let text = format!(
        "The formula holds to the last digit. If this table is meant to be measured, {target} was probably computed \
         from the inputs, or one of them from {target}: leave such a column out with --ignore."
    );
    Ok((is_mostly_precise && is_within_rounding).then(|| Remark::new(RemarkKind::Identity, [target], text)))
}

/// `None` without error bars. Those of the inputs count through the law's slope.
pub(crate) fn chi_square(sample: &Sample, law: &Found) -> Result<Option<ChiSquare>> {
    if sample.columns().all(|column| column.error_bars.is_none()) {
        return Ok(None);
    }
    let mut rows = propagate(sample, law, |column, row| column.error_bars.as_ref().map_or(0.0, |bars| bars[row]))?;
    law.outliers.iter().for_each(|&row| rows[row].1 = 0.0);
    rows.retain(|&(_, variance)| variance > 0.0);
    let value = rows.iter().map(|(residual, variance)| residual * residual / variance).sum::<f64>();
    let degrees_of_freedom = rows.len().saturating_sub(law.constants.len());
    let distribution = ChiSquared::new(degrees_of_freedom as f64).ok().filter(|_| value.is_finite());
    Ok(distribution.map(|distribution| ChiSquare { value, degrees_of_freedom, p_value: distribution.sf(value) }))
}

impl ChiSquare {
    pub(crate) fn remark(&self) -> Remark {
        let ratio = number((self.value / self.degrees_of_freedom as f64).sqrt(), 2);
        let meaning = match self.p_value {
            ..UNLIKELY => format!(
                "the scatter is {ratio} times the error bars, so they are too small or the formula misses something"
            ),
            p if p > 1.0 - UNLIKELY => {
                format!("the scatter is only {ratio} times the error bars, so they look too large")
            }
            _ => "the scatter agrees with the error bars".to_owned(),
        };
        let text =
            format!("χ² = {} for {} degrees of freedom: {meaning}.", number(self.value, 3), self.degrees_of_freedom);
        Remark::new(RemarkKind::ChiSquare, [], text)
    }
}
