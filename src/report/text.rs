//! A result as plain text: the answer first, and all of it on one screen.

use std::fmt::{self, Write};

use crate::evidence::{Noise, Spread};
use crate::result::{ColumnSummary, Constant, FitResult};
use crate::search::Stop;
use crate::verdict::words::{listed, number, percent, span, with_error, with_unit};
use crate::verdict::{Filter, Filters, Verdict};

const WIDTH: usize = 100;
/// The JSON has all the others.
const ALTERNATIVES_SHOWN: usize = 4;
/// A scatter below this share of the value is the rounding of the arithmetic.
const EXACT: f64 = 1e-12;

/// Writes `text` in lines that fit the width: the first after `lead`, and the others under it.
pub(super) fn paragraph(out: &mut impl Write, lead: &str, text: &str) -> fmt::Result {
    let indent = lead.chars().count();
    let mut line = lead.to_owned();
    for (k, word) in text.split(' ').enumerate() {
        if k > 0 && word != "%" && line.chars().count() + 1 + word.chars().count() > WIDTH {
            writeln!(out, "{line}")?;
            line = " ".repeat(indent);
        } else if k > 0 {
            line.push(' ');
        }
        line += word;
    }
    writeln!(out, "{line}")
}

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

/// The scatter that a law leaves: `0.4 %`, `230 km/s` or `2 % plus 0.1 mm`.
pub(crate) fn scatter(Noise { spread, scatter, .. }: Noise, target: &ColumnSummary) -> String {
    let absolute = |size: f64| with_unit(&number(size / target.unit.scale.abs(), 2), &target.unit.text);
    match spread {
        Spread::Absolute if scatter <= EXACT * target.min.abs().max(target.max.abs()) => "none".to_owned(),
        Spread::Absolute => absolute(scatter),
        _ if scatter <= EXACT => "none".to_owned(),
        Spread::Relative => percent(scatter),
        Spread::Mixed { knee } => format!("{} plus {}", percent(scatter), absolute(scatter * knee)),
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
pub(super) fn constants(out: &mut impl Write, constants: &[Constant], name_hidden: bool) -> fmt::Result {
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
pub(super) fn stop(stop: Stop) -> Option<String> {
    match stop {
        Stop::TimeLimit => Some("The time limit cut the search short: this is the best so far.".to_owned()),
        Stop::Interrupted => Some("The search was interrupted: this is the best so far.".to_owned()),
        Stop::Enumerated(count) => Some(format!("Monomials tried: {}.", super::study_text::thousands(count))),
        Stop::Settled | Stop::EffortSpent => None,
    }
}

/// The four filters in one sentence.
fn filters(filters: &Filters) -> String {
    let finding = |filter: &Filter| format!("{} ({})", filter.name().to_lowercase(), filters.finding(*filter));
    match filters.failed.len() {
        0 => format!(
            "It passes the four filters: {}, {}, dimensions and unit covariance.",
            finding(&Filter::Fit),
            finding(&Filter::Stability)
        ),
        failed => format!("It fails {failed} of the four filters: {}.", listed(filters.failed.iter().map(finding))),
    }
}

impl FitResult {
    /// The verdict in a sentence or two.
    pub fn summary(&self) -> String {
        let (law, rows) = (self.best(), self.rows_used);
        let (scatter, probability) = (scatter(law.noise, self.target_column()), probability(law.probability));
        let scatter = if scatter == "none" { "no scatter".to_owned() } else { format!("scatter {scatter}") };
        let names = law.structure.names();
        let varied = self.inputs().iter().filter(|input| input.min < input.max && names.contains(&input.name.as_str()));
        let ranges =
            listed(varied.map(|input| format!("{} {}", input.name, span((input.min, input.max), &input.unit))));
        let rows = if ranges.is_empty() { format!("{rows} rows") } else { format!("{rows} rows, with {ranges}") };
        match self.verdict {
            Verdict::Law => format!("Law: probability {probability}, {scatter}, {rows}."),
            Verdict::Ambiguous => format!(
                "Ambiguous: this formula fits, but the rows cannot single it out. Probability {probability}, {scatter}, {rows}."
            ),
            Verdict::Approximate => format!(
                "Approximate: this formula leaves a pattern in the residuals, so use it only within the measured range. \
                 It has {scatter} on {rows}."
            ),
            Verdict::None => format!(
                "No law: on these {} rows, no formula predicts {} convincingly better than a constant does.",
                self.rows_used, self.target
            ),
        }
    }

    fn alternatives(&self, out: &mut impl Write) -> fmt::Result {
        let others = &self.laws[1..self.laws.len().min(1 + ALTERNATIVES_SHOWN)];
        let scatters: Vec<_> = others.iter().map(|law| scatter(law.noise, self.target_column())).collect();
        let Some(width) = scatters.iter().map(|scatter| scatter.chars().count().max(7)).max() else { return Ok(()) };
        writeln!(out, "\n  probability  {:width$}  other formulas", "scatter")?;
        others.iter().zip(scatters).try_for_each(|(law, scatter)| {
            writeln!(out, "  {:>11}  {scatter:width$}  {}", probability(law.probability), law.text)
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
        stop(self.stop).iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
        if self.verdict != Verdict::None {
            paragraph(out, "", &filters(&law.filters))?;
        }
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
