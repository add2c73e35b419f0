//! A law as LaTeX, a Python or C function, or a spreadsheet formula.
//!
//! A saved result may have been edited, so no text in it is trusted: names are made afresh, and the rest is filtered.

mod code;
pub(super) mod statement;
pub(super) mod typeset;

use std::str::FromStr;

use crate::data::free_name;
use crate::error::{Error, Result, shortened};
use crate::formula::{Dialect, Expr};
use crate::result::{ColumnSummary, FitResult, Law};
use crate::units::{Reading, Unit};
use crate::verdict::Verdict;
use crate::verdict::words::{number, span, with_unit};
use code::{C, NumPy, Spreadsheet, cell, harmless, name_in_c};
use statement::{Fixed, Statement};
use typeset::Latex;

/// What a law can be exported as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// An `align*` environment with the law and its constants. It needs `amsmath`.
    Latex,
    /// A function of numbers or NumPy arrays.
    Python,
    /// A C99 function.
    C,
    /// A formula for row 2, and under it what each cell holds.
    Spreadsheet,
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_lowercase().as_str() {
            "latex" | "tex" => Ok(Self::Latex),
            "python" | "py" => Ok(Self::Python),
            "c" => Ok(Self::C),
            "spreadsheet" | "excel" => Ok(Self::Spreadsheet),
            _ => Err(Error::new(format!(
                "cannot export to `{}`: choose latex, python, c or spreadsheet",
                shortened(text)
            ))),
        }
    }
}

/// The units of what an exported law takes and gives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ExportUnits {
    /// Those of the table that it was fitted on.
    #[default]
    Table,
    /// Coherent SI.
    Si,
}

impl FitResult {
    /// One of this result's laws in another language, with its units stated.
    pub fn export(&self, law: &Law, language: Language, units: ExportUnits) -> String {
        let export = Export { statement: Statement::new(self, law), units, standing: self.standing(law) };
        match language {
            Language::Latex => export.latex(),
            Language::Python => export.python(),
            Language::C => export.c(),
            Language::Spreadsheet => export.spreadsheet(),
        }
    }

    /// The bare equation of one of this result's laws, such as `T = k_{1} \, a^{3/2}`.
    pub fn latex(&self, law: &Law) -> String {
        format!("{} = {}", Latex.name(&self.target).text, Statement::new(self, law).formula.print(&Latex))
    }

    /// Exported code travels without its verdict, unless it carries it.
    fn standing(&self, law: &Law) -> String {
        let rows = self.rows_used;
        match self.verdict {
            Verdict::None => format!("No law was found in these {rows} rows. Do not rely on this formula."),
            _ if law != self.best() => format!("An alternative to the best formula for {rows} rows."),
            Verdict::Law => format!("A law fitted on {rows} rows."),
            Verdict::Ambiguous => format!("One of several formulas that fit {rows} rows."),
            Verdict::Approximate => format!("An approximation to {rows} rows. Use it only within the fitted range."),
        }
    }
}

struct Export<'a> {
    statement: Statement<'a>,
    units: ExportUnits,
    standing: String,
}

impl Export<'_> {
    fn unit(&self, column: &ColumnSummary) -> Unit {
        match (self.units, column.unit.reading) {
            (ExportUnits::Table, _) | (_, Reading::Unknown) => column.unit.clone(),
            _ => Unit::coherent(column.unit.dimension.clone()),
        }
    }

    /// `a in au`.
    fn described(&self, name: &str, column: &ColumnSummary) -> String {
        harmless(&match self.unit(column).text.as_str() {
            "" => format!("{name} as in the table"),
            "1" | "-" => format!("{name} as a pure number"),
            unit => format!("{name} in {unit}"),
        })
    }

    /// `a in au (fitted from 0.389 to 9.51)`.
    fn described_with_range(&self, name: &str, column: &ColumnSummary) -> String {
        let unit = Unit { text: String::new(), ..self.unit(column) };
        let range = match column.min < column.max {
            true => span((column.min, column.max), &unit),
            false => format!("at {}", number(unit.to_typed(column.min), 6)),
        };
        format!("{} (fitted {range})", self.described(name, column))
    }

    /// The law in the target's unit, with `spelled` in place of each name.
    fn value(&self, spelled: impl Fn(&str) -> Option<Expr>) -> Expr {
        self.statement.formula.with_real_roots(|_| true).substitute(spelled).in_unit(&self.unit(self.statement.target))
    }

    /// What Python and C have in common. `respell` steers a name clear of the language's own.
    fn function(&self, dialect: &impl Dialect, respell: impl Fn(&str) -> String) -> Function {
        let Statement { target, arguments, constants, .. } = &self.statement;
        let mut names: Vec<(&str, String)> = Vec::new();
        for name in arguments.iter().map(|(_, column)| &column.name).chain(constants.iter().map(|k| &k.name)) {
            let fresh = free_name(&respell(&free_name(name, |_| false)), |fresh| names.iter().any(|n| n.1 == fresh));
            names.push((name, fresh));
        }
        let fresh = || names.iter().map(|(_, fresh)| fresh);
        let columns = || fresh().zip(arguments.iter().map(|&(_, column)| column));
        let conversions = columns().filter_map(|(name, column)| {
            let si = Some(Expr::name(name).in_si(&self.unit(column))).filter(|si| *si != Expr::name(name))?;
            let remark = format!("{} to {}", column.unit.text, column.unit.dimension);
            Some((format!("{name} = {}", si.print(dialect)), harmless(&remark)))
        });
        let definition = |(name, Fixed { si, .. }): (&String, &Fixed)| {
            (format!("{name} = {:?}", si.value), harmless(&with_unit(&si.amount(), &si.unit)))
        };
        let mut notes = vec![format!("Returns {}.", self.described(&target.name, target)), self.standing.clone()];
        notes.extend(columns().map(|(name, column)| format!("Takes {}.", self.described_with_range(name, column))));
        Function {
            name: format!("predict_{}", free_name(&respell(&target.name), |_| false).trim_matches('_')),
            arguments: fresh().take(arguments.len()).cloned().collect(),
            notes,
            constants: fresh().skip(arguments.len()).zip(constants).map(definition).collect(),
            conversions: conversions.collect(),
            value: self.value(|name| names.iter().find(|n| n.0 == name).map(|n| Expr::name(&n.1))).print(dialect),
        }
    }

    fn python(&self) -> String {
        let respell = |name: &str| if name == "np" { "np_".to_owned() } else { name.to_owned() };
        let Function { name, arguments, notes, constants, conversions, value } = self.function(&NumPy, respell);
        let mut body = vec![format!("\"\"\"{}\n\n    {}\n    \"\"\"", notes[0], notes[1..].join("\n    "))];
        body.extend(constants.iter().map(|(code, remark)| format!("{code}  # {remark}")));
        body.extend(arguments.iter().map(|name| format!("{name} = np.asarray({name}, dtype=np.float64)")));
        body.extend(conversions.iter().map(|(code, remark)| format!("{code}  # {remark}")));
        body.push(format!("return {value}"));
        format!("import numpy as np\n\n\ndef {name}({}):\n    {}\n", arguments.join(", "), body.join("\n    "))
    }

    fn c(&self) -> String {
        let Function { name, arguments, notes, constants, conversions, value } = self.function(&C, name_in_c);
        let arguments: Vec<String> = arguments.iter().map(|name| format!("double {name}")).collect();
        let arguments = if arguments.is_empty() { "void".to_owned() } else { arguments.join(", ") };
        let mut body: Vec<_> =
            constants.iter().map(|(code, remark)| format!("const double {code}; // {remark}")).collect();
        body.extend(conversions.iter().map(|(code, remark)| format!("{code}; // {remark}")));
        body.push(format!("return {value};"));
        let (notes, body) = (notes.join("\n// "), body.join("\n    "));
        format!("#include <math.h>\n\n// {notes}\ndouble {name}({arguments})\n{{\n    {body}\n}}\n")
    }

    fn spreadsheet(&self) -> String {
        let Statement { target, arguments, constants, .. } = &self.statement;
        let value = self.value(|name| match arguments.iter().find(|(_, column)| column.name == name) {
            Some(&(place, column)) => Some(Expr::Name(cell(place)).in_si(&self.unit(column))),
            None => constants.iter().find(|k| k.name == name).map(|k| Expr::Number(k.si.value)),
        });
        let holds = |&(place, column): &(usize, &ColumnSummary)| {
            format!("Cell {} holds {}.\n", cell(place), self.described_with_range(&column.name, column))
        };
        let (gives, cells) = (self.described(&target.name, target), arguments.iter().map(holds).collect::<String>());
        format!("={}\nGives {gives}. {}\n{cells}", value.print(&Spreadsheet), self.standing)
    }

    /// An equation between quantities holds in any units, so only the constants change with them.
    fn latex(&self) -> String {
        let Statement { target, arguments, formula, constants } = &self.statement;
        let mut lines = vec![format!("{} &= {}", Latex.name(&target.name).text, formula.print(&Latex))];
        lines.extend(constants.iter().map(|Fixed { name, si, own }| {
            let shown = own.as_ref().filter(|_| self.units == ExportUnits::Table).unwrap_or(si);
            let (name, amount) = (Latex.name(name).text, Latex::amount(&shown.amount()));
            match shown.unit.as_str() {
                "1" => format!("{name} &= {amount}"),
                unit if amount.contains(r"\pm") && !amount.starts_with('(') => {
                    format!(r"{name} &= ({amount}) \; {}", Latex::unit(unit))
                }
                unit => format!(r"{name} &= {amount} \; {}", Latex::unit(unit)),
            }
        }));
        // No equation between quantities holds for a temperature in °C.
        let columns = [*target].into_iter().chain(arguments.iter().map(|&(_, column)| column));
        let units = columns.map(|column| match column.unit.reading {
            Reading::Absolute => harmless(&format!("{} in K", column.name)),
            _ => self.described(&column.name, column),
        });
        let (units, lines) = (units.collect::<Vec<_>>().join(", "), lines.join(" \\\\\n  "));
        format!("% {} With {units}.\n\\begin{{align*}}\n  {lines}\n\\end{{align*}}\n", self.standing)
    }
}

/// The parts of a function. Each statement comes with a remark.
struct Function {
    name: String,
    arguments: Vec<String>,
    notes: Vec<String>,
    constants: Vec<(String, String)>,
    conversions: Vec<(String, String)>,
    value: String,
}
