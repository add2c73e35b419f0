//! A table's dimensionless groups as plain text.

use std::fmt;

use super::layout::{columns, paragraph};
use crate::discover::{Dependence, Group, Groups};
use crate::verdict::words::{listed, number, percent};

impl fmt::Display for Groups {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = |group: &Group| {
            let [min, max] = [group.min, group.max].map(|end| number(end, 3));
            let finding = match group.dependence {
                Dependence::Target => "holds the target",
                Dependence::Matters => "matters",
                Dependence::NoEffectSeen => "no effect seen",
                Dependence::NeverVaries => "never varies",
                Dependence::MovesWithOthers => "moves with the others",
                Dependence::Untested => "untested",
            };
            let range = if min == max { min } else { format!("{min} to {max}") };
            vec![group.text.clone(), range, finding.to_owned(), group.name.clone().unwrap_or_default()]
        };
        if !self.groups.is_empty() {
            let header = if self.groups.iter().any(|group| group.name.is_some()) { "name" } else { "" };
            columns(out, &format!("group|range|in these rows|{header}"), self.groups.iter().map(line))?;
            writeln!(out)?;
        }
        paragraph(out, "", &self.summary())
    }
}

impl Groups {
    /// What the groups say about the target, in a few sentences.
    pub fn summary(&self) -> String {
        let with = |dependence| listed(self.groups.iter().filter(|g| g.dependence == dependence).map(|g| &g.text));
        let (target, matter, tied) =
            (with(Dependence::Target), with(Dependence::Matters), with(Dependence::MovesWithOthers));
        let rows = self.rows_used;
        let within = |scatter: f64| {
            if scatter < 1e-8 { "exactly".to_owned() } else { format!("to within {}", percent(scatter)) }
        };
        let mut sentences = vec![match self.scatter {
            _ if target.is_empty() => format!(
                "No group holds {}: the other columns cannot make its dimension. The table lacks a quantity or a unit. \
                 Add it as a column or with --const, or let `fit` find it as a hidden constant.",
                self.target
            ),
            None => format!("Too few rows to test what {target} depends on."),
            Some(scatter) if matter.is_empty() && tied.is_empty() => {
                format!("In these {rows} rows, {target} is constant {}.", within(scatter))
            }
            Some(scatter) => {
                let inputs = if tied.is_empty() { &matter } else { "the other groups" };
                format!("In these {rows} rows, {target} is a smooth function of {inputs} {}.", within(scatter))
            }
        }];
        if !tied.is_empty() {
            sentences.push(format!("Vary {tied} independently, to see the effect of each."));
        }
        let idle: Vec<&String> = self.left_out.iter().filter(|name| **name != self.target).collect();
        if !idle.is_empty() && !target.is_empty() {
            let idle = listed(idle);
            sentences.push(format!(
                "No group holds {idle}, which can matter only together with a quantity that the table lacks."
            ));
        }
        sentences.join(" ")
    }
}
