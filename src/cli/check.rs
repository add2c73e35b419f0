//! `similitude check`.

use clap::Args;

use super::fit::SearchArguments;
use super::input::{SelectionArguments, TableArguments};
use super::watch::watched;
use super::{INCOHERENT, INTERRUPTED, SUCCESS, print, tell};
use crate::discover::{CheckOptions, NoiseChoice, check};
use crate::error::Result;
use crate::verdict::Coherence;

#[derive(Debug, Args)]
pub(super) struct CheckArguments {
    /// Print the whole result as JSON
    #[arg(long)]
    json: bool,
    /// Plain least squares on all rows: `absolute`, or `relative` for logarithms [default: chosen from the data]
    #[arg(long, value_name = "KIND")]
    noise: Option<NoiseChoice>,
    #[command(flatten)]
    table: TableArguments,
    /// Such as "F = c*rho*v^2*A". Each name that is no column is a constant to fit
    #[arg(help_heading = None)]
    formula: String,
    #[command(flatten)]
    selection: SelectionArguments,
    #[command(flatten)]
    search: SearchArguments,
}

pub(super) fn run(arguments: &CheckArguments) -> Result<u8> {
    let options = CheckOptions { fit: arguments.search.options(&arguments.selection)?, noise: arguments.noise };
    let table = arguments.table.read()?;
    let (result, interrupted) = watched(|control| check(&table, &arguments.formula, &options, control));
    let result = result?;
    result.notes.iter().for_each(|note| tell("note", note));
    if arguments.json { print(result.to_json()) } else { print(&result) }?;
    Ok(match result.coherence {
        _ if interrupted => INTERRUPTED,
        Coherence::Incoherent => INCOHERENT,
        Coherence::Coherent | Coherence::HiddenConstant => SUCCESS,
    })
}
