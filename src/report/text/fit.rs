//! A result as plain text: the answer first, and all of it on one screen.

use std::fmt::{self, Write};

use super::layout::{paragraph, thousands};
use crate::evidence::{Noise, Spread};
use crate::result::{ColumnSummary, Constant, FitResult};
use crate::search::Stop;
use crate::verdict::words::{listed, number, percent, span, with_error, with_unit};
use crate::verdict::{Filter, Filters, Verdict};

/// The JSON has all the others.
const ALTERNATIVES_SHOWN: usize = 4;
const NEAREST_RIVALS: usize = 2;
/// A scatter below this share of the value is the rounding of the arithmetic.
const EXACT: f64 = 1e-12;

impl fmt::Display for Constant {
    /// `(5.447 ± 0.009)e-10 s/m^(3/2)  =  364.8 ± 0.6 day/au^(3/2)`.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", with_unit(&with_error(self.value, self.std_error), &self.unit))?;
        match &self.in_table_units {
            Some(own) => write!(out, "  =  {}", with_unit(&with_error(own.value, own.std_error), &own.unit)),
            None => Ok(()),
        }
    }
}

/// The scatter that a law leaves: `0.4 %`, `230 km/s` or `2 % (floor 0.1 mm)`.
pub(crate) fn scatter(Noise { spread, scatter, .. }: Noise, target: &ColumnSummary) -> String {
    let absolute = |size: f64| with_unit(&number(size / target.unit.scale.abs(), 2), &target.unit.text);
    match spread {
        Spread::Absolute if scatter <= EXACT * target.min.abs().max(target.max.abs()) => "none".to_owned(),
        Spread::Absolute => absolute(scatter),
        _ if scatter <= EXACT => "none".to_owned(),
        Spread::Relative => percent(scatter),
        Spread::Mixed { knee } => format!("{} (floor {})", percent(scatter), absolute(scatter * knee)),
    }
}

pub(crate) fn probability(probability: f64) -> String {
    match probability {
        ..0.005 => "< 0.01".to_owned(),
        0.995.. => "> 0.99".to_owned(),
        _ => format!("{probability:.2}"),
    }
}

/// Each constant on a line, and under it what it may stand for.
pub(crate) fn constants(out: &mut impl Write, constants: &[Constant], name_hidden: bool) -> fmt::Result {
    let Some(width) = constants.iter().map(|constant| constant.name.chars().count()).max() else { return Ok(()) };
    let indent = " ".repeat(width + 5);
    writeln!(out)?;
    for constant in constants {
        writeln!(out, "  {:width$} = {constant}", constant.name)?;
        constant.recognized.iter().try_for_each(|recognized| paragraph(out, &indent, &recognized.text))?;
    }
    let hidden = constants.iter().filter(|constant| name_hidden && !constant.dimension.is_dimensionless());
    match hidden.map(|constant| constant.name.as_str()).collect::<Vec<_>>().as_slice() {
        [] => Ok(()),
        [name] => writeln!(out, "  {name} has a unit, so it stands for a quantity that the table lacks."),
        names => writeln!(out, "  {} have units, so they stand for quantities that the table lacks.", listed(names)),
    }
}

/// How the search ended, where that is worth saying.
pub(crate) fn stop(stop: Stop) -> Option<String> {
    match stop {
        Stop::TimeLimit => Some("The time limit cut the search short: this is the best so far.".to_owned()),
        Stop::Interrupted => Some("The search was interrupted: this is the best so far.".to_owned()),
        Stop::Enumerated(count) => Some(format!("Monomials tried: {}.", thousands(count))),
        Stop::Settled | Stop::EffortSpent => None,
    }
}

/// How the answer did on the four filters.
fn filters(filters: &Filters) -> String {
    let name = |filter: &Filter| filter.name().to_lowercase();
    let failure = |filter: &Filter| {
        let is_outdone = *filter == Filter::Fit && filters.held_out_error < f64::MAX;
        let rival = if is_outdone { ", which is a less probable formula's" } else { "" };
        format!(" It fails {}: {}{rival}.", name(filter), filters.finding(*filter))
    };
    let failures: String = filters.failed.iter().map(failure).collect();
    match filters.failed.len() {
        0 => format!("It passes all four filters: {}.", listed(Filter::ALL.iter().map(name))),
        failed => {
            format!("It passes {} of the four filters.{failures}", ["three", "two", "one", "none"][failed.min(4) - 1])
        }
    }
}

impl FitResult {
    /// The verdict in a sentence or two.
    pub fn summary(&self) -> String {
        let (law, rows) = (self.best(), self.rows_used);
        let (scatter, probability) = (scatter(law.noise, self.target_column()), probability(law.probability));
        let scatter = if scatter == "none" { "no scatter".to_owned() } else { format!("scatter {scatter}") };
        let varied = self.inputs_of(law).filter(|input| input.min < input.max);
        let ranges: Vec<_> =
            varied.map(|input| format!("{} {}", input.name, span((input.min, input.max), &input.unit))).collect();
        let rows = match ranges.as_slice() {
            [] => format!("{rows} rows"),
            [range] => format!("{rows} rows, {range}"),
            ranges => format!("{rows} rows. They cover {}", listed(ranges)),
        };
        match self.verdict {
            Verdict::Law => format!("Law: probability {probability}, {scatter}, {rows}."),
            Verdict::Ambiguous => format!(
                "Ambiguous: this formula fits, but the rows cannot single it out. Probability {probability}, {scatter}, {rows}."
            ),
            Verdict::Approximate => format!(
                "Approximate: this formula follows the rows but is hardly their law, so use it only within the measured range. \
                 It leaves {scatter} on {rows}."
            ),
            Verdict::None => format!(
                "No law: on these {} rows, no formula predicts {} convincingly better than a constant does.",
                self.rows_used, self.target
            ),
        }
    }

    /// The answer and the laws after it, by one measure of error.
    fn alternatives(&self, out: &mut impl Write) -> fmt::Result {
        if self.laws.len() == 1 {
            return Ok(());
        }
        writeln!(out, "\n  probability  held-out error  formula")?;
        // Where no law stands out, a formula with fewer constants says more than one more rival.
        let constants = |k: usize| self.laws[k].constants.len();
        let is_simpler = |k: usize| self.verdict != Verdict::Law && (0..k).all(|j| constants(k) < constants(j));
        let mut shown: Vec<usize> = (0..self.laws.len()).collect();
        shown.sort_by_key(|&k| k > NEAREST_RIVALS && !is_simpler(k));
        shown.truncate(1 + ALTERNATIVES_SHOWN);
        shown.sort_unstable();
        shown.into_iter().map(|k| (k, &self.laws[k])).try_for_each(|(k, law)| {
            let error = law.filters.error_in_words();
            let text = if k == 0 { "the one above" } else { &law.text };
            writeln!(out, "  {:>11}  {error:>14}  {text}", probability(law.probability))
        })
    }
}

impl fmt::Display for FitResult {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let law = self.best();
        if self.verdict != Verdict::None {
            writeln!(out, "{} = {}", self.target, law.text)?;
            constants(out, &law.constants, true)?;
            law.in_table_units.iter().try_for_each(|text| paragraph(out, "  ", &format!("That is {text}.")))?;
            writeln!(out)?;
        }
        paragraph(out, "", &self.summary())?;
        if self.verdict != Verdict::None {
            paragraph(out, "", &filters(&law.filters))?;
        }
        stop(self.stop).iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
        if !self.remarks.is_empty() {
            writeln!(out)?;
        }
        self.remarks.iter().try_for_each(|remark| paragraph(out, "- ", &remark.text))?;
        if self.verdict != Verdict::None {
            self.alternatives(out)?;
        }
        self.next_measurement.iter().try_for_each(|next| writeln!(out).and(paragraph(out, "", &next.text)))
    }
}
