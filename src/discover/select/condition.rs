//! Which rows meet a condition such as `Re > 4000`, `10 cm <= L < 1 m` or `fluid == water and T > 20 °C`.

use super::derive::Formula;
use crate::data::{Column, Labels, Table, free_name};
use crate::error::{Error, Result};
use crate::units::Reading;

/// Longer spellings come first, so that `<=` is not taken for `<`.
const COMPARISONS: [&str; 10] = ["<=", ">=", "==", "!=", "≤", "≥", "≠", "<", ">", "="];

/// Values this close are equal, so that `L >= 20 cm` keeps 200 mm whatever the conversion rounds to.
const SAME: f64 = 1e-12;

/// Whether each row meets `condition`. A row with a gap in a compared column does not.
pub(super) fn rows_meeting(
    condition: &str,
    table: &Table,
    columns: &[&Column],
    notes: &mut Vec<String>,
) -> Result<Vec<bool>> {
    let condition = condition.replace("&&", " and ").replace("||", " or ");
    let mut any = vec![false; table.rows()];
    for alternative in condition.split(" or ") {
        let mut all = vec![true; table.rows()];
        for chain in alternative.split(" and ") {
            let (mut left, mut next) = split(chain);
            if next.is_none() {
                return Err(Error::new("expected a comparison, as in `Re > 4000`"));
            }
            while let Some((comparison, rest)) = next {
                let right;
                (right, next) = split(rest);
                let met = match table.labels.iter().find(|labels| labels.name == free_name(left, |_| false)) {
                    Some(labels) => compare_words(labels, comparison, right)?,
                    None => compare([left, right], comparison, table, columns, notes)?,
                };
                all.iter_mut().zip(met).for_each(|(all, met)| *all &= met);
                left = right;
            }
        }
        any.iter_mut().zip(all).for_each(|(any, all)| *any |= all);
    }
    Ok(any)
}

/// The text before the first comparison, that comparison, and the text after it.
fn split(text: &str) -> (&str, Option<(&'static str, &str)>) {
    let at =
        |(at, _): (usize, char)| COMPARISONS.iter().find_map(|&sign| Some((at, sign, text[at..].strip_prefix(sign)?)));
    text.char_indices()
        .find_map(at)
        .map_or((text.trim(), None), |(at, sign, rest)| (text[..at].trim(), Some((sign, rest))))
}

fn compare_words(labels: &Labels, comparison: &str, word: &str) -> Result<Vec<bool>> {
    let (word, name) = (word.trim_matches(['"', '\'']), &labels.name);
    let wanted = match comparison {
        "==" | "=" => true,
        "!=" | "≠" => false,
        _ => return Err(Error::new(format!("`{name}` holds text, which can be compared only by == and !="))),
    };
    let is_word: Vec<_> = labels.words.iter().map(|known| known.to_lowercase() == word.to_lowercase()).collect();
    if !is_word.contains(&true) {
        let known: Vec<_> = labels.words.iter().skip(1).take(20).map(String::as_str).collect();
        return Err(Error::new(format!("`{name}` is never `{word}`; it holds {}", known.join(", "))));
    }
    Ok(labels.codes.iter().map(|&code| is_word[usize::from(code)] == wanted).collect())
}

fn compare(
    texts: [&str; 2],
    comparison: &str,
    table: &Table,
    columns: &[&Column],
    notes: &mut Vec<String>,
) -> Result<Vec<bool>> {
    let formula = |text| Formula::new(text, |name| columns.iter().any(|column| column.name == name), &table.defined);
    let mut sides = [formula(texts[0])?, formula(texts[1])?];
    let sources = [sides[0].sources(columns)?, sides[1].sources(columns)?];
    let dimensions = [sides[0].dimension(&sources[0])?, sides[1].dimension(&sources[1])?];
    let (mut values, mut is_coherent) = (Vec::new(), dimensions[0] == dimensions[1]);
    for (this, other) in [(0, 1), (1, 0)] {
        // In `T1 - T2 > 10 °C`, the 10 °C are a difference.
        if sources[this].is_empty() && sides[other].temperature_weight(&sources[other]) == Some(0.0) {
            sides[this].take_differences();
        }
        let mut side = sides[this].values(&sources[this], table.rows())?;
        if sides[this].expr.names().is_empty() {
            // Beside a single column, a bare number is in that column's unit, as in a spreadsheet's filter.
            if let (crate::formula::Expr::Name(_), [Column { unit, name, .. }]) =
                (&sides[other].expr, &sources[other][..])
            {
                side.iter_mut().for_each(|value| *value = unit.to_si(*value));
                if unit.reading != Reading::Unknown && unit.text != "1" {
                    notes.push(format!("Compared `{name}` with {} {}.", texts[this], unit.text));
                }
                is_coherent = true;
            }
            is_coherent |= side.first() == Some(&0.0);
        }
        values.push(side);
    }
    if !is_coherent {
        let ([left, right], [left_unit, right_unit]) = (texts, dimensions);
        return Err(Error::new(format!("`{left}` is in {left_unit}, but `{right}` is in {right_unit}")));
    }
    let holds = |(&left, &right): (&f64, &f64)| {
        let same = (left - right).abs() <= SAME * left.abs();
        match comparison {
            "<" => left < right && !same,
            ">" => left > right && !same,
            "<=" | "≤" => left < right || same,
            ">=" | "≥" => left > right || same,
            "==" | "=" => same,
            _ => !same && !(left - right).is_nan(),
        }
    };
    Ok(values[0].iter().zip(&values[1]).map(holds).collect())
}
