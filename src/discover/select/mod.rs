//! From a table to a sample: the target, the inputs and the rows that a user asks for.

mod condition;
pub(super) mod derive;
mod error_bars;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use crate::data::{Column, Role, Sample, Table};
use crate::error::{Error, Result, counted};
use crate::result::ColumnSummary;
use crate::units::Reading;
use derive::Formula;

/// Any two points lie on a power law.
const FEWEST_ROWS: usize = 3;

/// Which columns and rows to use, and what the user knows besides. Each entry is as typed on the command line.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// By default, the last column that is no error bar and no counter.
    pub target: Option<String>,
    /// The only inputs, if any are named.
    pub use_columns: Vec<String>,
    pub ignore: Vec<String>,
    /// Conditions that each row must meet, such as `Re > 4000`.
    pub conditions: Vec<String>,
    /// Derived columns, such as `dT = T1 - T2`.
    pub derived: Vec<String>,
    /// Known constants, such as `g=9.81m/s^2` or `c,h,k_B`.
    pub constants: Vec<String>,
    /// Error bars, such as `2%`, `0.1mm` or `x=0.1mm`.
    pub sigma: Vec<String>,
}

/// A sample, and how it came from its table.
#[derive(Debug, Clone)]
pub(crate) struct Selected {
    pub sample: Sample,
    /// For each row of the sample, its line in the file.
    pub lines: Vec<usize>,
    /// Dropped rows and guesses, as sentences for the user.
    pub notes: Vec<String>,
    /// The constants, and the columns that derived ones are computed from. Their readings are fixed.
    pub sources: Vec<ColumnSummary>,
}

fn blame<T>(option: &str, given: &str, outcome: Result<T>) -> Result<T> {
    outcome.map_err(|cause| Error::new(format!("{option} '{}': {cause}", crate::error::shortened(given))))
}

/// The table's columns, then the constants, then the derived columns.
struct Columns<'a> {
    table: &'a Table,
    all: Vec<Cow<'a, Column>>,
    roles: Vec<Role>,
    /// For each column, those that it is computed from, directly or not.
    ancestors: Vec<Vec<usize>>,
    constants: std::ops::Range<usize>,
    notes: Vec<String>,
}

impl<'a> Columns<'a> {
    fn new(table: &'a Table, selection: &Selection) -> Result<Self> {
        let (all, count) = (table.columns.iter().map(Cow::Borrowed).collect(), table.columns.len());
        let (roles, ancestors) = (table.roles.clone(), vec![Vec::new(); count]);
        let mut columns = Self { table, all, roles, ancestors, constants: count..count, notes: Vec::new() };
        for constant in derive::constants(&selection.constants, table.rows(), &table.defined)? {
            blame("--const", &constant.name.clone(), columns.add(constant, Vec::new()))?;
            columns.constants.end += 1;
        }
        Ok(columns)
    }

    fn add(&mut self, column: Column, ancestors: Vec<usize>) -> Result<()> {
        if self.position(&column.name).is_some() {
            return Err(Error::new(format!("the name `{0}` is taken; choose another, as in `{0}_2=…`", column.name)));
        }
        self.all.push(Cow::Owned(column));
        self.roles.push(Role::Quantity);
        self.ancestors.push(ancestors);
        Ok(())
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|column| column.name == name)
    }

    fn find(&self, name: &str) -> Result<usize> {
        self.position(name.trim()).map_or_else(|| self.table.find(name), Ok)
    }

    fn borrowed(&self) -> Vec<&Column> {
        self.all.iter().map(|column| &**column).collect()
    }

    /// The entries of lists such as `a,b`. A header that holds a comma stays whole.
    fn entries<'n>(&self, lists: &'n [String]) -> Vec<&'n str> {
        let entries =
            |list: &'n String| if self.find(list).is_ok() { vec![list.as_str()] } else { list.split(',').collect() };
        lists.iter().flat_map(entries).map(str::trim).filter(|name| !name.is_empty()).collect()
    }

    fn derive(&mut self, definition: &str) -> Result<()> {
        let (name, text) = derive::definition(definition)?;
        let formula = Formula::new(text, |name| self.position(name).is_some(), &self.table.defined)?;
        self.table.check_columns(|column| formula.columns().contains(&column.name.as_str()))?;
        let sources = formula.sources(&self.borrowed())?;
        let parents = sources.iter().filter_map(|source| self.position(&source.name));
        let mut ancestors: Vec<_> =
            parents.flat_map(|parent| self.ancestors[parent].iter().copied().chain([parent])).collect();
        ancestors.sort_unstable();
        ancestors.dedup();
        let absolute = sources.iter().filter(|source| source.unit.reading == Reading::Absolute);
        let notes: Vec<_> = (absolute.filter(|_| formula.temperature_weight(&sources).is_none()))
            .map(|Column { name: source, .. }| {
                format!("`{name}` takes `{source}` in kelvins above absolute zero. If it is a difference, add --unit {source}=delta_degC or delta_degF.")
            })
            .collect();
        let column = formula.into_column(&name, &sources, self.table.rows())?;
        self.notes.extend(notes);
        self.add(column, ancestors)
    }

    fn default_target(&self, ignored: &[&str]) -> Result<usize> {
        let is_ignored = |index: usize| ignored.iter().any(|name| self.find(name) == Ok(index));
        let last = (0..self.constants.start).rfind(|&index| self.roles[index] == Role::Quantity && !is_ignored(index));
        last.ok_or_else(|| {
            Error::new(format!(
                "{} has no numeric column to predict; `inspect` shows how it was read",
                self.table.source
            ))
        })
    }

    fn set_error_bars(&mut self, owner: usize, tied: &[usize]) -> Result<()> {
        let bars = error_bars::from_columns(
            &tied.iter().map(|&index| &*self.all[index]).collect::<Vec<_>>(),
            &self.all[owner],
        )?;
        self.all[owner].to_mut().error_bars = Some(bars);
        tied.iter().for_each(|&index| self.roles[index] = Role::ErrorBarOf(owner));
        Ok(())
    }

    /// `given` is a figure or a column's name.
    fn apply_sigma(&mut self, owner: usize, given: &str) -> Result<()> {
        if derive::leading_number(given.trim()).is_none() {
            return self.set_error_bars(owner, &[self.find(given)?]);
        }
        let bars = error_bars::from_figure(given, &self.all[owner], &self.table.defined)?;
        self.all[owner].to_mut().error_bars = Some(bars);
        Ok(())
    }

    /// Adds the error bars and the derived columns, each as soon as the columns that it needs exist.
    fn complete(&mut self, selection: &Selection, target: &str, named: &[&str]) -> Result<()> {
        // What a user names is a quantity, whatever it looked like.
        for index in named.iter().filter_map(|name| self.find(name).ok()).collect::<Vec<_>>() {
            self.roles[index] = Role::Quantity;
        }
        for owner in 0..self.constants.start {
            let tied: Vec<_> =
                (0..self.roles.len()).filter(|&index| self.roles[index] == Role::ErrorBarOf(owner)).collect();
            if !tied.is_empty() {
                self.set_error_bars(owner, &tied)?;
            }
        }
        let sigmas = selection.sigma.iter().map(|sigma| (sigma, sigma.split_once('=').unwrap_or((target, sigma))));
        let is_ready = |(_, (owner, given)): &(_, (&str, &str))| {
            self.find(owner).is_ok() && (derive::leading_number(given.trim()).is_some() || self.find(given).is_ok())
        };
        let (early, late): (Vec<_>, Vec<_>) = sigmas.partition(is_ready);
        let apply = |columns: &mut Self, sigmas: Vec<(&String, (&str, &str))>| {
            sigmas.into_iter().try_for_each(|(sigma, (owner, given))| {
                blame("--sigma", sigma, columns.find(owner).and_then(|owner| columns.apply_sigma(owner, given)))
            })
        };
        apply(self, early)?;
        selection.derived.iter().try_for_each(|definition| blame("--let", definition, self.derive(definition)))?;
        apply(self, late)
    }

    fn inputs(&mut self, target: usize, used: &[&str], ignored: &[&str]) -> Result<Vec<usize>> {
        let is_text = |name: &str| self.table.left_out.iter().any(|column| column.is_called(name));
        let find = |names: &[&str]| names.iter().map(|name| self.find(name)).collect::<Result<Vec<_>>>();
        let (used, ignored) =
            (find(used)?, find(&ignored.iter().copied().filter(|name| !is_text(name)).collect::<Vec<_>>())?);
        if ignored.contains(&target) {
            return Err(Error::new(format!("`{}` is the target, so it cannot be ignored", self.all[target].name)));
        }
        let mut inputs = Vec::new();
        for index in (0..self.all.len()).filter(|index| *index != target && !ignored.contains(index)) {
            let is_default = used.is_empty() && self.roles[index] == Role::Quantity;
            let gives_target_away = self.ancestors[target].contains(&index) || self.ancestors[index].contains(&target);
            if used.contains(&index) || self.constants.contains(&index) || (is_default && !gives_target_away) {
                inputs.push(index);
            } else if is_default {
                let name = &self.all[index].name;
                self.notes
                    .push(format!("Left out `{name}`, which --let ties to the target. Name it in --use to keep it."));
            }
        }
        if inputs.iter().all(|index| self.constants.contains(index)) {
            let (source, target) = (&self.table.source, &self.all[target].name);
            return Err(Error::new(format!(
                "{source} has no column to predict `{target}` from; `inspect` shows how it was read"
            )));
        }
        Ok(inputs)
    }

    /// The rows that meet the conditions and have no gap in the `needed` columns.
    fn rows(&mut self, conditions: &[String], needed: &[usize]) -> Result<Vec<usize>> {
        let (mut rows, mut notes): (Vec<_>, _) = ((0..self.table.rows()).collect(), Vec::new());
        for condition in conditions {
            let met = blame(
                "--where",
                condition,
                condition::rows_meeting(condition, self.table, &self.borrowed(), &mut notes),
            )?;
            let before = rows.len();
            rows.retain(|&row| met[row]);
            notes.push(format!("Kept {} of {} where {}.", rows.len(), counted(before, "row"), condition.trim()));
        }
        let (before, mut gaps) = (rows.len(), Vec::new());
        let gappy: Vec<_> = needed
            .iter()
            .map(|&index| &self.all[index])
            .filter(|column| {
                let count = rows.iter().filter(|&&row| column.values[row].is_nan()).count();
                gaps.extend((count > 0).then(|| format!("{count} in `{}`", column.name)));
                count > 0
            })
            .collect();
        if !gappy.is_empty() {
            rows.retain(|&row| gappy.iter().all(|column| !column.values[row].is_nan()));
            notes.push(format!("Left out {} with gaps: {}.", counted(before - rows.len(), "row"), gaps.join(", ")));
        }
        if rows.len() < FEWEST_ROWS {
            let (source, usable) = (&self.table.source, counted(rows.len(), "row"));
            let cure = if gappy.is_empty() { "" } else { "Leave out a column with gaps by --ignore." };
            let message = format!(
                "{source} has {usable} to use, and a law needs at least {FEWEST_ROWS}. {} {cure}",
                notes.join(" ")
            );
            return Err(Error::new(message.trim_end()));
        }
        self.notes.extend(notes);
        Ok(rows)
    }

    fn on_rows(&mut self, index: usize, rows: &[usize]) -> Column {
        let mut column = self.all[index].picked(rows);
        self.notes.extend(error_bars::fill_gaps(&mut column));
        column
    }

    /// The reader's guesses that bear on the `needed` columns, and which of those have no unit.
    fn guesses(&self, needed: &[usize]) -> Vec<String> {
        let matters = |index: usize| {
            needed.contains(&index) || needed.iter().any(|&other| self.ancestors[other].contains(&index))
        };
        let stands = |index: usize| match self.table.roles[index] {
            Role::Quantity => matters(index),
            role => role == self.roles[index],
        };
        let guesses = self.table.guesses.iter().filter(|(about, _)| about.is_none_or(stands));
        let mut guesses: Vec<_> = guesses.map(|(_, guess)| guess.clone()).collect();
        let bare =
            (0..self.all.len()).filter(|&index| matters(index) && self.all[index].unit.reading == Reading::Unknown);
        let bare: Vec<_> = bare.map(|index| self.all[index].name.as_str()).collect();
        if let Some(first) = bare.first() {
            guesses.push(format!(
                "No unit is given for `{}`, so each has a dimension of its own. Write `{first} [cm]` in the header or add --unit {first}=cm; the unit of a pure number is 1.",
                bare.join("`, `")
            ));
        }
        guesses
    }
}

pub(crate) fn select(table: &Table, selection: &Selection) -> Result<Selected> {
    let mut columns = Columns::new(table, selection)?;
    let (used, ignored) = (columns.entries(&selection.use_columns), columns.entries(&selection.ignore));
    // A column that could not be read may be an input, or the target itself.
    let may_be_needed = used.is_empty() || selection.target.is_none();
    let checked = table.check_columns(|column| may_be_needed && !ignored.iter().any(|name| column.is_called(name)));
    checked.map_err(|cause| Error::new(format!("{cause}\n  To do without this column, name it in --ignore")))?;
    let target = match &selection.target {
        Some(name) => name.clone(),
        None => columns.all[columns.default_target(&ignored)?].name.clone(),
    };
    columns.complete(selection, &target, &[&used[..], &ignored, &[&target]].concat())?;
    let target = columns.find(&target)?;
    let inputs = columns.inputs(target, &used, &ignored)?;
    let needed = [&inputs[..], &[target]].concat();
    let rows = columns.rows(&selection.conditions, &needed)?;
    let inputs = inputs.iter().map(|&index| columns.on_rows(index, &rows)).collect();
    let sample = Sample { inputs, target: columns.on_rows(target, &rows) };
    if let (least, most) = sample.target.range()
        && least == most
    {
        let (name, source) = (&sample.target.name, &table.source);
        return Err(Error::new(format!(
            "`{name}` is constant in {source}, so there is no law to find; choose another column with --target"
        )));
    }
    let is_source = |index: &usize| {
        columns.constants.contains(index) || columns.ancestors.iter().any(|ancestors| ancestors.contains(index))
    };
    let sources =
        (0..columns.all.len()).filter(is_source).map(|index| ColumnSummary::of(&columns.all[index])).collect();
    let notes = [columns.guesses(&needed), columns.notes].concat();
    Ok(Selected { sample, lines: rows.into_iter().map(|row| table.lines.of(row)).collect(), notes, sources })
}
