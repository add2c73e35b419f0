//! The arguments that name a table and choose from it.

use std::path::PathBuf;

use clap::Args;

use crate::data::Table;
use crate::discover::Selection;
use crate::error::Result;
use crate::read::{ReadOptions, read_table};

/// A file, and how to read it.
#[derive(Debug, Args)]
pub(super) struct TableArguments {
    /// A table with units in its headers, such as `L [cm]`
    #[arg(value_name = "TABLE")]
    pub path: PathBuf,
}

impl TableArguments {
    pub fn options(&self) -> ReadOptions {
        ReadOptions::default()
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
}

impl SelectionArguments {
    pub fn selection(&self) -> Selection {
        Selection { target: self.target.clone(), ..Selection::default() }
    }
}
