//! Columns that a user adds: known constants, and formulas in which a number may carry a unit.

use crate::data::{Column, free_name};
use crate::error::{Error, Result, nearest};
use crate::formula::Expr;
use crate::units::{Dimension, Reading, Unit, natural_constant, natural_constants};

/// Splits `9.81m/s^2` into its number and the rest.
pub(crate) fn leading_number(text: &str) -> Option<(f64, &str)> {
    let longest = text.bytes().take(40).take_while(|byte| b"0123456789.eE+-".contains(byte)).count();
    let parsed = |end: usize| text[..end].parse().ok().filter(|value: &f64| value.is_finite());
    (1..=longest).rev().find_map(|end| Some((parsed(end)?, &text[end..])))
}

/// A number and its unit, if it has one.
pub(crate) fn quantity(text: &str, defined: &[Unit]) -> Result<(f64, Option<Unit>)> {
    let (value, unit) = leading_number(text.trim()).ok_or_else(|| Error::new("expected a number and its unit"))?;
    let unit = unit.trim().trim_start_matches('[').trim_end_matches(']');
    let unit = (!unit.is_empty()).then(|| Unit::parse_with(unit, defined)).transpose()?;
    if unit.as_ref().is_some_and(|unit| unit.to_si(value).is_infinite()) {
        return Err(Error::new("the value is too large to hold in SI units"));
    }
    Ok((value, unit))
}

/// Each constant in lists such as `c,h,g=9.81m/s^2`, as a column of `rows` equal values.
pub(crate) fn constants(lists: &[String], rows: usize, defined: &[Unit]) -> Result<Vec<Column>> {
    let constant = |given: &str| {
        let (name, value) = given.split_once('=').map_or((given, given), |(name, value)| (name.trim(), value.trim()));
        let (value, unit) = match natural_constant(value) {
            Some(known) => (known.value, Some(known.unit.clone())),
            None if given.contains('=') => quantity(value, defined)?,
            None => {
                let known = natural_constants().iter().map(|constant| constant.symbols[0]);
                let known = known.collect::<Vec<_>>().join(", ");
                return Err(Error::new(format!("give its value, as in `g=9.81m/s^2`, or choose from {known}")));
            }
        };
        let unit = unit.ok_or_else(|| Error::new(format!("add its unit, or `{name}={value}[1]` for a pure number")))?;
        Ok(Column::new(&free_name(name, |_| false), unit, vec![value; rows]))
    };
    let given = lists.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|given| !given.is_empty());
    given.map(|given| constant(given).map_err(|cause| Error::new(format!("--const {given}: {cause}")))).collect()
}

/// The name and the formula in `name = formula`.
pub(crate) fn definition(text: &str) -> Result<(String, &str)> {
    let parts = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    let (name, formula) = parts.ok_or_else(|| Error::new("write a name and a formula, as in `dT = T1 - T2`"))?;
    Ok((free_name(name.trim(), |_| false), formula))
}

/// A formula over columns, such as `L - 2.5 cm`.
pub(crate) struct Formula {
    pub expr: Expr,
    /// Each number that has a unit stands in `expr` as a name: its text.
    literals: Vec<(String, f64, Unit)>,
}

impl Formula {
    pub fn new(text: &str, is_column: impl Fn(&str) -> bool, defined: &[Unit]) -> Result<Self> {
        let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (mut plain, mut rest, mut literals) = (String::new(), text, Vec::new());
        let stand_in = |index: usize| format!("quantity__{index}");
        while let Some(first) = rest.chars().next() {
            let starts_number = first.is_ascii_digit() || first == '.';
            let Some((value, after)) = leading_number(rest).filter(|_| starts_number) else {
                let word = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()).max(first.len_utf8());
                // `lambda` is a column like any other, though Python calls it `lambda_`.
                let renamed = format!("{}_", &rest[..word]);
                plain += if is_column(&renamed) && !is_column(&rest[..word]) && !rest[word..].starts_with('(') {
                    &renamed
                } else {
                    &rest[..word]
                };
                rest = &rest[word..];
                continue;
            };
            let length = unit_length(after.trim_start(), &is_column);
            if length == 0 {
                plain += &rest[..rest.len() - after.len()];
                rest = after;
                continue;
            }
            let (typed, after) = rest.split_at(rest.len() - after.trim_start().len() + length);
            let unit = quantity(typed, defined)?.1.unwrap_or_else(|| Unit::coherent(Dimension::none()));
            // The sign of −5 °C belongs to the reading, not to the kelvins.
            let before = plain.trim_end().strip_suffix('-').map(str::trim_end);
            let sign_at =
                before.filter(|before| !before.ends_with(|last| is_in_word(last) || last == ')')).map(str::len);
            plain.truncate(sign_at.unwrap_or(plain.len()));
            plain += &stand_in(literals.len());
            literals.push(if sign_at.is_some() {
                (format!("-{typed}"), -value, unit)
            } else {
                (typed.to_owned(), value, unit)
            });
            rest = after;
        }
        let as_typed = |name: &str| {
            (0..literals.len()).find(|&index| stand_in(index) == name).map(|index| Expr::name(&literals[index].0))
        };
        Ok(Self { expr: plain.parse::<Expr>()?.substitute(as_typed), literals })
    }

    fn literal(&self, name: &str) -> Option<&(String, f64, Unit)> {
        self.literals.iter().find(|(text, ..)| text == name)
    }

    pub fn columns(&self) -> Vec<&str> {
        self.expr.names().into_iter().filter(|name| self.literal(name).is_none()).collect()
    }

    /// The columns that the formula uses, from among `all`.
    pub fn sources<'a>(&self, all: &[&'a Column]) -> Result<Vec<&'a Column>> {
        let find = |name: &str| {
            all.iter().copied().find(|column| column.name == name).ok_or_else(|| {
                let hint = match nearest(name, all.iter().map(|column| &column.name)) {
                    _ if natural_constant(name).is_some() => {
                        format!("; for the constant of nature, add --const {name}")
                    }
                    Some(near) => format!("; did you mean `{near}`?"),
                    None => String::new(),
                };
                Error::new(format!("no numeric column is called `{name}`{hint}"))
            })
        };
        self.columns().into_iter().map(find).collect()
    }

    pub fn dimension(&self, sources: &[&Column]) -> Result<Dimension> {
        self.expr.dimension(|name| self.unit(name, sources).map(|unit| unit.dimension.clone()))
    }

    fn unit<'a>(&'a self, name: &str, sources: &[&'a Column]) -> Option<&'a Unit> {
        let of_column = || sources.iter().find(|column| column.name == name).map(|column| &column.unit);
        self.literal(name).map(|(.., unit)| unit).or_else(of_column)
    }

    /// How far the formula moves when every temperature rises by 1 K, if it is linear in them: 1 for a
    /// temperature, 0 for a difference.
    pub fn temperature_weight(&self, sources: &[&Column]) -> Option<f64> {
        let moves = |name: &&str| match self.unit(name, sources) {
            Some(unit) if self.literal(name).is_some() => unit.reading == Reading::Absolute,
            unit => {
                unit.is_some_and(|unit| unit.dimension == Dimension::base("K") && unit.reading != Reading::Difference)
            }
        };
        let slope = |name: &str| Some(self.expr.derivative(name).evaluate(1, |_| None).ok()?[0]);
        self.expr.names().into_iter().filter(moves).map(slope).sum()
    }

    /// Reads the formula's own °C and °F as differences.
    pub fn take_differences(&mut self) {
        self.literals.iter_mut().for_each(|(.., unit)| *unit = unit.as_difference());
    }

    fn evaluate(&self, expr: &Expr, sources: &[&Column], rows: usize) -> Result<Vec<f64>> {
        let in_si = expr.substitute(|name| self.literal(name).map(|(_, value, unit)| Expr::Number(unit.to_si(*value))));
        let values = |name: &str| sources.iter().find(|column| column.name == name).map(|column| &column.values[..]);
        let mut values = in_si.evaluate(rows, values)?;
        values.iter_mut().filter(|value| value.is_infinite()).for_each(|value| *value = f64::NAN);
        Ok(values)
    }

    pub fn values(&self, sources: &[&Column], rows: usize) -> Result<Vec<f64>> {
        self.evaluate(&self.expr, sources, rows)
    }

    /// The formula as a column in coherent SI, with its sources' error bars carried through to first order.
    pub fn into_column(mut self, name: &str, sources: &[&Column], rows: usize) -> Result<Column> {
        // `T - 20 °C` is a difference of two temperatures, but `T + 5 °C` is no sum of two.
        if self.temperature_weight(sources).is_some_and(|weight| weight > 1.5) {
            self.take_differences();
        }
        let mut column = Column::new(name, Unit::coherent(self.dimension(sources)?), self.values(sources, rows)?);
        for (source, bars) in sources.iter().filter_map(|source| Some((source, source.error_bars.as_ref()?))) {
            let slopes = self.evaluate(&self.expr.derivative(&source.name), sources, rows)?;
            let total = column.error_bars.get_or_insert_with(|| vec![0.0; rows]);
            total
                .iter_mut()
                .zip(slopes.iter().zip(bars))
                .for_each(|(total, (slope, bar))| *total = total.hypot(slope * bar));
        }
        Ok(column)
    }
}

/// The length of the unit at the start of `text`: all of `[m/s]`, or `m/s^2` up to a space or a column's name.
fn unit_length(text: &str, is_column: impl Fn(&str) -> bool) -> usize {
    if text.starts_with('[') {
        return text.find(']').map_or(text.len(), |close| close + 1);
    }
    let is_in_symbol = |letter: char| letter.is_alphanumeric() || "_°%℃℉⁻".contains(letter);
    let symbol = |text: &str| {
        let starts =
            text.starts_with(|first: char| is_in_symbol(first) && !first.is_numeric() && first != '⁻' && first != 'π');
        if starts { text.find(|letter| !is_in_symbol(letter)).unwrap_or(text.len()) } else { 0 }
    };
    let mut end = symbol(text);
    while end > 0 {
        let rest = &text[end..];
        let power = rest.strip_prefix('^').and_then(leading_number).map(|(_, after)| rest.len() - after.len());
        let next = rest.strip_prefix(['/', '*']).map(|after| &after[..symbol(after)]);
        let next = next.filter(|next| !next.is_empty() && !is_column(next) && Unit::parse(next).is_ok());
        let Some(more) = power.or(next.map(|next| next.len() + 1)) else { break };
        end += more;
    }
    end
}
