//! `similitude inspect`.

use clap::Args;

use super::input::TableArguments;
use super::{SUCCESS, print};
use crate::error::Result;
use crate::report::Inspection;

#[derive(Debug, Args)]
pub(super) struct InspectArguments {
    /// Print the reading as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    table: TableArguments,
}

pub(super) fn run(arguments: &InspectArguments) -> Result<u8> {
    let table = arguments.table.read()?;
    let inspection = Inspection::of(&table);
    if arguments.json { print(inspection.to_json()) } else { print(&inspection) }?;
    table.check_columns(|_| true).map(|()| SUCCESS)
}
