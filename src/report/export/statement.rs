//! A law with all that a reader needs to use it: its arguments, and a name and a unit for every fixed quantity.

use crate::data::{Column, Sample, free_name};
use crate::formula::Expr;
use crate::result::{ColumnSummary, FitResult, Law, Measured, in_table_units};
use crate::units::{Dimension, Unit};
use crate::verdict::named_references;
use crate::verdict::words::{number, with_error};

/// Of a constant that has no error bar.
const DIGITS: usize = 6;

pub(crate) struct Statement<'a> {
    pub target: &'a ColumnSummary,
    /// The columns that the law uses, each with its place among the inputs.
    pub arguments: Vec<(usize, &'a ColumnSummary)>,
    /// In coherent SI, over the names of the arguments and the constants.
    pub formula: Expr,
    /// Fitted constants, then reference values, then known constants.
    pub constants: Vec<Fixed>,
}

pub(crate) struct Fixed {
    pub name: String,
    pub si: Measured,
    /// In the table's own units, where those differ.
    pub own: Option<Measured>,
}

impl Measured {
    /// `9.81 ± 0.04`, or the bare value if it is exact.
    pub(crate) fn amount(&self) -> String {
        if self.std_error == 0.0 { number(self.value, DIGITS) } else { with_error(self.value, self.std_error) }
    }
}

impl<'a> Statement<'a> {
    pub fn new(result: &'a FitResult, law: &Law) -> Self {
        let (target, used) = (result.target_column(), law.structure.names());
        let inputs = result.inputs().iter().enumerate().filter(|(_, input)| used.contains(&input.name.as_str()));
        let (known, arguments): (Vec<_>, Vec<_>) = inputs.partition(|(_, input)| result.is_known_constant(&input.name));
        let exact = |name: String, value: f64, dimension: &Dimension| {
            let units = arguments.iter().map(|(_, input)| &input.unit).chain([&target.unit]);
            let measured = |unit: Unit| Measured { value: value / unit.scale, std_error: 0.0, unit: unit.text };
            let own = in_table_units(dimension, units).map(measured);
            Fixed { name, si: measured(Unit::coherent(dimension.clone())), own }
        };
        let fitted = law.constants.iter().map(|constant| Fixed {
            name: constant.name.clone(),
            si: Measured { value: constant.value, std_error: constant.std_error, unit: constant.unit.clone() },
            own: constant.in_table_units.clone(),
        });
        let mut constants: Vec<Fixed> = fitted.collect();

        let empty = |column: &ColumnSummary| Column::new(&column.name, column.unit.clone(), Vec::new());
        let columns = Sample { inputs: result.inputs().iter().map(empty).collect(), target: empty(target) };
        let (mut formula, references) = named_references(&law.found(), &columns);
        for reference in references {
            let like = arguments.iter().find(|(_, input)| input.unit.dimension == reference.dimension);
            let is_taken = |name: &str| columns.column(name).is_some() || constants.iter().any(|k| k.name == name);
            let name = free_name(&format!("{}_ref", like.map_or("x", |(_, input)| &input.name)), is_taken);
            formula = formula.substitute(|marker| (marker == reference.name).then(|| Expr::name(&name)));
            constants.push(exact(name, reference.value, &reference.dimension));
        }
        constants.extend(known.iter().map(|(_, k)| exact(k.name.clone(), k.min, &k.unit.dimension)));
        Self { target, arguments, formula, constants }
    }
}
