//! What `check` found, as plain text.

use std::fmt;

use super::fit::{constants, scatter};
use super::layout::paragraph;
use crate::result::CheckResult;
use crate::verdict::words::listed;
use crate::verdict::{Coherence, Filter};

impl CheckResult {
    /// Whether the dimensions agree, in a sentence.
    pub fn summary(&self) -> String {
        let hidden = self.constants.iter().filter(|constant| !constant.dimension.is_dimensionless());
        let hidden: Vec<_> =
            hidden.map(|constant| format!("{} takes the unit {}", constant.name, constant.unit)).collect();
        match self.coherence {
            Coherence::Incoherent => {
                "Incoherent: no choice of units for its constants makes the dimensions agree.".into()
            }
            Coherence::Coherent => "Coherent: the dimensions agree, and no constant needs a unit.".into(),
            _ if hidden.is_empty() => {
                "Coherent only because a fitted power is taken of a number in a fixed unit.".into()
            }
            _ => format!(
                "Coherent only because {}. The dimensions do not vouch for this formula: a constant with a unit stands \
                 for a quantity that the table lacks, or makes up for a wrong exponent.",
                listed(hidden)
            ),
        }
    }
}

impl fmt::Display for CheckResult {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{} = {}", self.target, self.text)?;
        constants(out, &self.constants, false)?;
        writeln!(out)?;
        paragraph(out, "", &self.summary())?;
        self.incoherence.iter().try_for_each(|text| writeln!(out, "{text}"))?;
        let scatter = scatter(self.noise, &self.columns[self.columns.len() - 1]);
        writeln!(out, "\nOn {} rows the scatter is {scatter}.", self.rows_used)?;
        for filter in Filter::ALL {
            let mark = if self.filters.passes(filter) { "pass" } else { "FAIL" };
            writeln!(out, "  {mark}  {}: {}", filter.name(), self.filters.finding(filter))?;
        }
        writeln!(out)?;
        self.remarks.iter().try_for_each(|remark| paragraph(out, "- ", &remark.text))?;
        paragraph(out, "- ", &self.comparison)
    }
}
