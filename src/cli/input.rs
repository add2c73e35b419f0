//! The arguments that name a table and choose from it.

use std::path::PathBuf;

use clap::Args;

use crate::data::Table;
use crate::discover::Selection;
use crate::error::Result;
use crate::read::{Decimal, ReadOptions, read_table};

const READING: &str = "Reading";

/// A file, and how to read it.
#[derive(Debug, Args)]
pub(super) struct TableArguments {
    /// A text table or workbook with units in its headers, such as `L [cm]`; `-` is standard input
    #[arg(value_name = "TABLE")]
    pub path: PathBuf,
    /// A column's unit, whatever the file says, such as `L=cm`
    #[arg(long, value_name = "NAME=UNIT", help_heading = READING)]
    unit: Vec<String>,
    /// A unit of your own: a new base such as `cells`, or a size such as `smoot=1.7018m`
    #[arg(long, value_name = "NAME[=SIZE]", help_heading = READING)]
    define: Vec<String>,
    /// The name or number of a workbook's sheet [default: the first with a table]
    #[arg(long, value_name = "NAME", help_heading = READING)]
    sheet: Option<String>,
    /// `point` or `comma`: settles numbers such as 1,234
    #[arg(long, value_name = "MARK", help_heading = READING)]
    decimal: Option<Decimal>,
    /// The line that holds the names [default: found]
    #[arg(long, value_name = "N", help_heading = READING)]
    header_line: Option<usize>,
}

impl TableArguments {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            sheet: self.sheet.clone(),
            units: self.unit.clone(),
            definitions: self.define.clone(),
            decimal: self.decimal,
            header_line: self.header_line,
            keep_cells: false,
        }
    }

    pub fn read(&self) -> Result<Table> {
        read_table(&self.path, &self.options())
    }
}

/// Which columns and rows to use.
#[derive(Debug, Args)]
#[command(next_help_heading = "Columns and rows")]
pub(super) struct SelectionArguments {
    /// The column to predict [default: the last one]
    #[arg(long, short, value_name = "NAME")]
    target: Option<String>,
    /// The only inputs, such as `L,m`
    #[arg(long = "use", value_name = "NAMES")]
    use_columns: Vec<String>,
    /// Columns to leave out
    #[arg(long, value_name = "NAMES")]
    ignore: Vec<String>,
    /// Keep only these rows, such as 'Re > 4000' or 'L < 50 cm'
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    conditions: Vec<String>,
    /// Add a derived column, such as 'dT = T1 - T2'
    #[arg(long = "let", value_name = "NAME=FORMULA")]
    derived: Vec<String>,
    /// A known constant, such as `g=9.81m/s^2`, or constants of nature, such as `c,h,k_B`
    #[arg(long = "const", value_name = "CONSTANTS")]
    constants: Vec<String>,
    /// Error bars of the target, such as `2%`, `0.1mm` or a column's name; `x=…` for another column
    #[arg(long, value_name = "[NAME=]SIZE")]
    sigma: Vec<String>,
}

impl SelectionArguments {
    pub fn selection(&self) -> Selection {
        Selection {
            target: self.target.clone(),
            use_columns: self.use_columns.clone(),
            ignore: self.ignore.clone(),
            conditions: self.conditions.clone(),
            derived: self.derived.clone(),
            constants: self.constants.clone(),
            sigma: self.sigma.clone(),
        }
    }
}
