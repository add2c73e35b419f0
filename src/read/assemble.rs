//! From tallied columns to a table: which columns are numeric, in what unit, and why the others are not.

use rayon::prelude::*;

use super::tally::Tally;
use super::{Attempt, Context, Decimal, roles};
use crate::data::{Column, LeftOut, PARALLEL_ROWS, Table};
use crate::units::{Dimension, Unit};

/// Why a column is left out.
enum Unusable {
    /// It was never meant to hold measurements.
    NotNumeric(&'static str),
    /// It may have been, so the user is told.
    Doubtful(String),
    /// It was, so it is an error unless the user leaves it out.
    Faulty(String),
}

pub(super) fn assemble(mut table: Table, tallies: Vec<Tally>, semicolons: bool, context: &Context) -> Attempt<Table> {
    if let Some(name) = context
        .overrides
        .iter()
        .map(|(name, _)| name)
        .find(|name| !tallies.iter().any(|tally| tally.heading.is_called(name)))
    {
        let names: Vec<_> = tallies.iter().take(30).map(|tally| tally.heading.name.as_str()).collect();
        return Err(format!("--unit names `{name}`, but its columns are {}", names.join(", ")));
    }
    let shows = |decimal| tallies.iter().any(|tally| tally.texts == 0 && tally.numbers.proves(decimal));
    let likely = [Decimal::Point, Decimal::Comma].into_iter().find(|&decimal| shows(decimal));
    if likely == Some(Decimal::Comma) {
        table.layout.push("decimal commas".into());
    }
    let mut candidates = Vec::new();
    let named =
        tallies.iter().filter(|tally| !tally.heading.header.is_empty() && tally.numbers.count() > 0).take(2).count();
    for (place, mut tally) in tallies.into_iter().enumerate() {
        let unit = usable_unit(&tally).and_then(|unit| {
            // Beside a table with names, numbers with none are an index or a side calculation.
            if named > 1 && tally.heading.header.is_empty() && tally.heading.unit.is_none() {
                return Err(Unusable::Doubtful(format!(
                    "it has no name; to use it, add --unit {}=UNIT",
                    tally.heading.name
                )));
            }
            tally.numbers.settle_marks(context.options.decimal, likely, semicolons).map_err(Unusable::Faulty)?;
            Ok(unit)
        });
        match unit {
            Ok(unit) => candidates.push(add_column(&mut table, tally, unit, place)),
            Err(why) => leave_out(&mut table, tally, why, place),
        }
    }
    roles::assign(&mut table, &candidates);
    let all_capitals = table.columns.iter().all(|column| !column.header.contains(char::is_lowercase));
    let overflowing = match table.rows() < PARALLEL_ROWS {
        true => table.columns.iter_mut().position(overflows_in_si),
        false => table.columns.par_iter_mut().position_first(overflows_in_si),
    };
    if let Some(index) = overflowing {
        return Err(format!("column `{}` is too large to hold in SI units", table.columns[index].name));
    }
    for (index, column) in table.columns.iter().enumerate() {
        let unit = &column.unit;
        let (read_as, if_it_is, spelling) = match unit.text.as_str() {
            "g" if super::quantity::named_by(&candidates[index].label) == Some("m/s^2") => {
                ("grams", "an acceleration", "g0")
            }
            "ms^-1" => ("inverse milliseconds", "a speed", "m/s"),
            "M" if all_capitals => ("moles per litre", "a length", "m"),
            "G" if all_capitals => ("gauss", "a mass", "g"),
            "S" if all_capitals => ("siemens", "a time", "s"),
            _ => continue,
        };
        let name = &column.name;
        table.guesses.push((
            Some(index),
            format!("`{name}` is read in {read_as}. If it is {if_it_is}, add --unit {name}={spelling}."),
        ));
    }
    table.defined = context.defined.clone();
    Ok(table)
}

/// Converts the values to SI.
fn overflows_in_si(Column { unit, values, .. }: &mut Column) -> bool {
    let convert = |value: &mut f64| {
        *value = unit.to_si(*value);
        value.is_infinite()
    };
    values.iter_mut().map(convert).fold(false, |any, overflows| any | overflows)
}

fn usable_unit(tally: &Tally) -> Result<Unit, Unusable> {
    let (heading, numbers) = (&tally.heading, tally.numbers.count());
    let is_identifier = roles::is_counter_name(&heading.label) && !heading.is_overridden;
    let has_unit = matches!(heading.unit, Some(Ok(_)));
    // A unit on some cells only may be no unit at all: `12A` among the names of pipes.
    let stray_units = !has_unit && tally.with_unit.0 < numbers;
    let (texts, first_text) = match &tally.first_text {
        None if stray_units => (tally.with_unit.0, tally.with_unit.1.as_ref()),
        first => (tally.texts, first.as_ref()),
    };
    if let Some((line, text)) = first_text {
        let is_date = text.matches(['-', '/', '.', ':', ' ']).count() > 1 || text.contains(':');
        let starts_as_number = text.starts_with(|first: char| first.is_ascii_digit());
        let is_measured =
            has_unit || (2 * texts <= numbers && !is_identifier && !is_category(&tally.numbers.values, numbers));
        return Err(match numbers {
            0 if starts_as_number && is_date && text.len() > if has_unit { 12 } else { 4 } => {
                Unusable::NotNumeric("it holds dates or times")
            }
            0 if has_unit && !is_date && (starts_as_number || heading.header.ends_with(']')) => {
                Unusable::Faulty(format!("`{text}` on line {line} is not a number in the column's unit"))
            }
            0 if has_unit || starts_as_number => {
                Unusable::Doubtful(format!("`{text}` on line {line} is not a number with a known unit"))
            }
            0 => Unusable::NotNumeric("it holds text"),
            _ if is_measured => Unusable::Faulty(format!(
                "`{text}` on line {line} is not a number in the column's unit. Correct it, or mark it as missing with NA"
            )),
            _ if is_identifier => Unusable::NotNumeric("it holds labels"),
            _ => Unusable::Doubtful(format!("it mixes numbers with text, such as `{text}` on line {line}")),
        });
    }
    match &heading.unit {
        Some(_) if numbers == 0 => Err(Unusable::Doubtful("it is empty".into())),
        _ if numbers == 0 => Err(Unusable::NotNumeric("it is empty")),
        Some(Ok(unit)) => Ok(unit.clone()),
        Some(Err(_)) if is_identifier => Ok(Unit::unknown(&heading.name)),
        Some(Err(cause)) => Err(Unusable::Faulty(format!(
            "{cause}\n  Correct the header, or add --unit {}=UNIT; --define NAME adds a unit of your own",
            heading.name
        ))),
        None => Ok(tally.cell_unit.clone().unwrap_or_else(|| Unit::unknown(&heading.name))),
    }
}

/// Whether the numbers are a few whole ones, each often repeated.
fn is_category(values: &[f64], numbers: usize) -> bool {
    let mut distinct = rustc_hash::FxHashSet::default();
    let mut present = values.iter().filter(|value| !value.is_nan());
    present.all(|value| {
        value.fract() == 0.0 && (!distinct.insert(value.to_bits()) || distinct.len() <= (numbers / 10).min(100))
    })
}

fn add_column(table: &mut Table, mut tally: Tally, mut unit: Unit, place: usize) -> roles::Candidate {
    let (index, name) = (table.columns.len(), tally.heading.name.clone());
    let mut guesses = Vec::from_iter(tally.heading.guess.take());
    if tally.heading.is_logarithm() && !unit.text.is_empty() && !unit.dimension.is_dimensionless() {
        guesses.push(format!("`{name}` is the logarithm of a value in {}, so it is a pure number.", unit.text));
        unit = Unit::coherent(Dimension::none());
    }
    guesses
        .extend(tally.numbers.remove_fill_value().map(|fill| format!("Took {fill} in `{name}` for a missing value.")));
    table.guesses.extend(guesses.into_iter().map(|guess| (Some(index), guess)));
    let rounding = tally.numbers.rounding(&unit);
    let Tally { heading, numbers, mut error_bars, .. } = tally;
    let mut values = numbers.values;
    values.shrink_to_fit();
    let error_bars = (!error_bars.is_empty()).then(|| {
        error_bars.resize(values.len(), f64::NAN);
        error_bars.into_iter().map(|bar| bar * unit.scale).collect()
    });
    table.columns.push(Column { name, header: heading.header, unit, values, error_bars, rounding });
    roles::Candidate { label: heading.label, place, is_overridden: heading.is_overridden }
}

fn leave_out(table: &mut Table, tally: Tally, why: Unusable, place: usize) {
    let (name, header) = (tally.heading.name.clone(), tally.heading.header.clone());
    let (reason, is_fault) = match why {
        Unusable::NotNumeric(_) if header.is_empty() && tally.texts == 0 => return,
        Unusable::NotNumeric(reason) => (reason.to_owned(), false),
        Unusable::Doubtful(reason) => {
            table.guesses.push((None, format!("Left out column `{name}`: {reason}.")));
            (reason, false)
        }
        Unusable::Faulty(reason) => (reason, true),
    };
    if !is_fault {
        table.labels.extend(tally.into_labels());
    }
    table.left_out.push(LeftOut { name, header, place, reason, is_fault });
}
