//! `similitude groups`.

use clap::Args;

use super::input::{SelectionArguments, TableArguments};
use super::{SUCCESS, print, tell};
use crate::discover::groups;
use crate::error::Result;

#[derive(Debug, Args)]
pub(super) struct GroupsArguments {
    /// Print the groups as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    table: TableArguments,
    #[command(flatten)]
    selection: SelectionArguments,
}

pub(super) fn run(arguments: &GroupsArguments) -> Result<u8> {
    let groups = groups(&arguments.table.read()?, &arguments.selection.selection())?;
    groups.notes.iter().for_each(|note| tell("note", note));
    if arguments.json { print(groups.to_json()) } else { print(&groups) }?;
    Ok(SUCCESS)
}
