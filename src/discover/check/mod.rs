//! `check`: fits a user's own formula, tests its dimensions, and compares it with the best law found.

pub(super) mod regression;
mod starts;

use std::cell::RefCell;

use super::fit::{FitOptions, conclude};
use super::select::{Selected, Selection, select};
use crate::data::{Column, Sample, Table};
use crate::error::{Error, Result, nearest};
use crate::formula::{Expr, Parsed, Requirement, Role};
use crate::result::{CheckResult, ColumnSummary, Law, in_table_units};
use crate::run::{Control, with_threads};
use crate::search::{Found, FoundConstant};
use crate::units::{Reading, Unit};
use crate::verdict::filters::other_units;
use crate::verdict::words::{listed, number, quantity, round};
use crate::verdict::{
    Coherence, Contest, Filter, Filters, Predictor, Remark, RemarkKind, Verdict, chi_square, four_filters, outliers,
};
use regression::{NoiseChoice, regress};

/// Starting values for more constants than these cannot be found by guessing.
const MOST_CONSTANTS: usize = 12;
/// Two formulas predict the same if they differ by less than this share of the scatter.
const SAME_PREDICTIONS: f64 = 0.25;
const COMPARED_ROWS: usize = 1000;

/// What a user may ask of [`check`].
#[derive(Debug, Clone, Default)]
pub struct CheckOptions {
    /// The columns and rows, and the search for the law to compare with.
    pub fit: FitOptions,
    /// By default the noise model is chosen by likelihood, error bars weigh the rows, and outliers are set aside.
    pub noise: Option<NoiseChoice>,
}

/// Tests a formula such as `F = c*rho*v^2*A`. Each name that is no column is a constant, and is fitted.
pub fn check(table: &Table, formula: &str, options: &CheckOptions, control: &Control) -> Result<CheckResult> {
    options.fit.validate()?;
    let parsed = Parsed::new(formula)?;
    let given = options.fit.selection.target.clone();
    if let (Some(left), Some(given)) = (&parsed.left, &given)
        && left != given
        && table.find(left)? != table.find(given)?
    {
        return Err(Error::new(format!("the formula is for `{left}`, but the target is `{given}`")));
    }
    let selection = Selection { target: parsed.left.clone().or(given), ..options.fit.selection.clone() };
    with_threads(options.fit.threads, || judge(table, &select(table, &selection)?, &parsed, options, control))?
}

fn judge(
    table: &Table,
    selected: &Selected,
    parsed: &Parsed,
    options: &CheckOptions,
    control: &Control,
) -> Result<CheckResult> {
    let Selected { sample, lines, notes, .. } = selected;
    let target = &sample.target.name;
    let formula = resolve(parsed, table, sample)?;
    let unknowns: Vec<&str> = formula.names().into_iter().filter(|name| sample.column(name).is_none()).collect();
    let (rows, count) = (lines.len(), unknowns.len());
    if count > MOST_CONSTANTS || count >= rows {
        return Err(Error::new(format!(
            "the formula has {count} constants to fit, and at most {} can be fitted on {rows} rows: give some a value \
             with --const",
            MOST_CONSTANTS.min(rows.saturating_sub(1))
        )));
    }
    let mut remarks: Vec<Remark> = misspellings(&formula, &unknowns, sample).collect();
    remarks.extend(
        formula.names().into_iter().chain([target.as_str()]).filter_map(|name| in_kelvins(sample.column(name)?)),
    );
    let (referred, bases) = with_references(&formula, sample);
    let known = |name: &str| match bases.iter().find(|base| base.name == name) {
        Some(base) => Some(base.unit.dimension.clone()),
        None => sample.column(name).map(|column| column.unit.dimension.clone()),
    };
    let deduction = referred.deduce(target, &unknowns, known)?;
    let constant = |(name, dimension): (&&str, _)| FoundConstant { name: (*name).to_owned(), value: 1.0, dimension };
    let constants = unknowns.iter().zip(deduction.dimensions).map(constant).collect();
    let referred = referred.substitute(|name| Some(Expr::Number(bases.iter().find(|b| b.name == name)?.unit.scale)));
    let incoherence = deduction.broken.map(|broken| explain(parsed, &broken));
    let found = regress(&referred, constants, sample, options.noise)?.ok_or_else(|| {
        let also = incoherence.as_ref().map_or(String::new(), |text| format!("\nIt is also incoherent:\n{text}"));
        Error::new(format!(
            "the formula cannot be fitted: whatever its constants, some row makes it undefined or infinite, or gives \
             it the wrong sign for relative noise. Leave such rows out with --where{also}"
        ))
    })?;

    let outcome = options.fit.search(sample, control);
    let search = outcome.and_then(|outcome| conclude(table, selected, &outcome, &options.fit, vec![options.fit.seed]));
    let best = search.as_ref().ok().map(|search| search.best().found());
    let is_same = best.as_ref().map_or(Ok(false), |best| predict_alike(&found, best, sample))?;
    let contenders: Vec<Found> = [found.clone()].into_iter().chain(best.filter(|_| !is_same)).collect();
    let mut judged = four_filters(&contenders, sample, Contest::Error, options.fit.seed)?;
    let comparison = match &search {
        Err(refusal) => format!("There is no law to compare with: {refusal}"),
        Ok(search) if search.verdict == Verdict::None => {
            format!("The search finds no formula that predicts {target} convincingly better than a constant does.")
        }
        Ok(search) => compare(&format!("{target} = {}", search.best().text), &judged),
    };
    let filters = judged.swap_remove(0);
    let coherence = if incoherence.is_some() { Coherence::Incoherent } else { filters.coherence };

    let mut law = Law::new(&found, 0.0, filters, sample)?;
    if coherence != Coherence::Incoherent && bases.is_empty() {
        law.recognize_constants();
    }
    remarks.extend(change_of_units(&found, coherence, selected)?);
    remarks.extend(bases.iter().map(Base::remark));
    if law.relative_covariance.iter().flatten().any(|&entry| entry == f64::MAX) {
        let text = "The rows cannot tell the constants apart, so their values are one choice among many. Drop one, or \
                    give it a value with --const.";
        remarks.push(Remark::new(RemarkKind::Formula, unknowns, text.to_owned()));
    }
    remarks.extend(outliers(sample, lines, &found)?);
    let chi_square = chi_square(sample, &found)?;
    remarks.extend(chi_square.map(|chi_square| chi_square.remark()));
    Ok(CheckResult {
        target: target.clone(),
        coherence,
        incoherence,
        rows_used: rows,
        formula: law.formula,
        si: law.si,
        text: law.text,
        constants: law.constants,
        relative_covariance: law.relative_covariance,
        noise: law.noise,
        chi_square,
        filters: law.filters,
        remarks,
        comparison,
        notes: notes.clone(),
        columns: sample.columns().map(ColumnSummary::of).collect(),
        search: search.ok(),
    })
}

/// The formula over the sample's names. A header such as `lambda` has another name there.
fn resolve(parsed: &Parsed, table: &Table, sample: &Sample) -> Result<Expr> {
    let column = |name: &str| match sample.column(name) {
        Some(column) => Some(column),
        None => table.find(name).ok().map(|index| &table.columns[index]),
    };
    for name in parsed.expr.names() {
        let complaint = match column(name) {
            Some(column) if column.name == sample.target.name => "this is the target, so it cannot also be an input",
            Some(column) if sample.column(&column.name).is_none() => "this column is not an input: name it with --use",
            None if table.left_out.iter().any(|out| out.name == name) => "this column holds no numbers",
            _ => continue,
        };
        return Err(Error::new(format!("cannot check the formula\n{}", parsed.point_at(&Expr::name(name), complaint))));
    }
    Ok(parsed.expr.substitute(|name| column(name).map(|column| Expr::name(&column.name))))
}

/// A slip in a column's name would otherwise pass for a constant.
fn misspellings<'a>(formula: &'a Expr, unknowns: &'a [&str], sample: &'a Sample) -> impl Iterator<Item = Remark> {
    unknowns.iter().filter_map(|&name| {
        let unused = sample.input_names().into_iter().filter(|input| !formula.names().contains(input));
        let meant = nearest(name, unused)?;
        let text = format!("`{name}` is no column, so it was fitted as a constant. Did you mean `{meant}`?");
        Some(Remark::new(RemarkKind::Formula, [name], text))
    })
}

fn in_kelvins(Column { name, unit, .. }: &Column) -> Option<Remark> {
    let text = format!(
        "{name} enters in kelvins above absolute zero. For the number of degrees above 0 {}, give its unit as \
         delta_degC or delta_degF with --unit.",
        unit.text
    );
    (unit.reading == Reading::Absolute).then(|| Remark::new(RemarkKind::Formula, [name.as_str()], text))
}

/// A quantity with a unit that is raised to a fitted power.
struct Base {
    /// Stands for one `unit`.
    name: String,
    expr: Expr,
    unit: Unit,
}

impl Base {
    fn remark(&self) -> Remark {
        let Self { expr, unit: Unit { text: unit, .. }, .. } = self;
        let text = format!(
            "{expr} has a unit and a fitted exponent, so it enters as a number of {unit}. In another unit the exponent \
             stays, but the coefficient changes."
        );
        Remark::new(RemarkKind::Formula, expr.names(), text)
    }
}

/// Reads `x^b` as `(x / one unit of x)^b`, as whoever writes it means it.
fn with_references(formula: &Expr, sample: &Sample) -> (Expr, Vec<Base>) {
    let bases = RefCell::new(Vec::<Base>::new());
    let referred = formula.rewrite(&|node| {
        let Expr::Power(base, exponent) = &node else { return node };
        let dimension = base.dimension(|name| Some(sample.column(name)?.unit.dimension.clone())).unwrap_or_default();
        if dimension.is_dimensionless() || exponent.names().iter().all(|name| sample.column(name).is_some()) {
            return node;
        }
        let units = base.names().into_iter().filter_map(|name| Some(&sample.column(name)?.unit));
        let unit = in_table_units(&dimension, units).unwrap_or_else(|| Unit::coherent(dimension));
        let mut bases = bases.borrow_mut();
        let known = bases.iter().position(|known| known.expr == **base).unwrap_or(bases.len());
        let name = format!("(1 {})", unit.text);
        if known == bases.len() {
            bases.push(Base { name: name.clone(), expr: (**base).clone(), unit });
        }
        Expr::product([(**base).clone(), Expr::Name(name).reciprocal()]).pow((**exponent).clone())
    });
    (referred, bases.into_inner())
}

fn explain(parsed: &Parsed, broken: &Requirement) -> String {
    let cure = match broken.role {
        Role::AddedTo(_) | Role::EqualTo(_) => {
            "Look for a missing factor, or multiply it by a constant that can take a unit."
        }
        _ => "Divide it by a column of the same dimension, or by a constant that can take a unit.",
    };
    format!("{}\n{cure}", parsed.point_at(&broken.part, &broken.complaint()))
}

/// Shows on one row what other units do to a formula whose constants are taken as bare numbers.
fn change_of_units(law: &Found, coherence: Coherence, selected: &Selected) -> Result<Option<Remark>> {
    let Selected { sample, lines, .. } = selected;
    let hidden: Vec<_> = law.constants.iter().filter(|constant| !constant.dimension.is_dimensionless()).collect();
    if coherence == Coherence::Coherent || hidden.is_empty() && coherence != Coherence::Incoherent {
        return Ok(None);
    }
    let mut converted = law.clone();
    if coherence == Coherence::Incoherent {
        converted.constants.iter_mut().for_each(|constant| constant.value *= other_units(&constant.dimension));
    }
    let names = sample.input_names();
    let on_row = |law: &Found, row: usize, factor: &dyn Fn(&Unit) -> f64| -> Result<f64> {
        let inputs: Vec<[f64; 1]> =
            sample.inputs.iter().map(|input| [input.values[row] * factor(&input.unit)]).collect();
        let inputs: Vec<&[f64]> = inputs.iter().map(|value| value.as_slice()).collect();
        Ok(Predictor::new(law, &names)?.values(&inputs, 1)[0] / factor(&sample.target.unit))
    };
    // The first row on which the change shows.
    for (row, line) in lines.iter().enumerate().take(20) {
        let (in_si, in_others) =
            (on_row(law, row, &|_| 1.0)?, on_row(&converted, row, &|unit| other_units(&unit.dimension))?);
        if round(in_si, 2) == round(in_others, 2) {
            continue;
        }
        let show =
            |value: f64| if value.is_finite() { quantity(value, &sample.target.unit) } else { "nothing finite".into() };
        let effect = format!(
            "on line {line} the formula gives {} = {} when worked in SI, but {} when the same measurements are worked \
             in other units (pounds, feet, minutes and so on).",
            sample.target.name,
            show(in_si),
            show(in_others)
        );
        let text = if coherence == Coherence::Incoherent {
            format!("Its predictions depend on the units: {effect}")
        } else {
            let values =
                listed(hidden.iter().map(|constant| format!("{} = {}", constant.name, number(constant.value, 3))));
            format!("Keep the units with the values. With a bare {values}, {effect}")
        };
        return Ok(Some(Remark::new(RemarkKind::Formula, hidden.iter().map(|constant| constant.name.as_str()), text)));
    }
    Ok(None)
}

fn predict_alike(own: &Found, best: &Found, sample: &Sample) -> Result<bool> {
    let thinned = sample.thinned(COMPARED_ROWS, &best.outliers);
    let rows = thinned.target.values.len();
    let values = |law| Ok(Predictor::new(law, &thinned.input_names())?.values(&thinned.input_values(), rows));
    let (own_values, best_values): (Result<Vec<f64>>, Result<Vec<f64>>) = (values(own), values(best));
    let squares: f64 =
        own_values?.iter().zip(best_values?).map(|(&a, b)| best.noise.spread.residual(a, b).powi(2)).sum();
    Ok((squares / rows as f64).sqrt() <= SAME_PREDICTIONS * best.noise.scatter)
}

/// `judged` holds the filters of the user's formula, then those of `best` unless it predicts the same.
fn compare(best: &str, judged: &[Filters]) -> String {
    let [own, other] = judged else { return format!("The search agrees: its best law, {best}, predicts the same.") };
    let errors = format!("held-out error {} against this formula's {}", other.error_in_words(), own.error_in_words());
    // An incoherent formula is no rival, so the other is stable whatever its error.
    if other.passes(Filter::Stability) && other.held_out_error < own.held_out_error {
        format!("The search finds a better law: {best}, with {errors}.")
    } else if own.passes(Filter::Stability) {
        format!("This formula predicts better than the search's best law, {best}, with {errors}.")
    } else {
        format!("These rows cannot separate it from the search's best law, {best}, with {errors}.")
    }
}
