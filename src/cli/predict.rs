//! `similitude predict`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::input::TableArguments;
use super::{SUCCESS, tell, write_out};
use crate::discover::predict;
use crate::error::Result;
use crate::read::{ReadOptions, read_table};
use crate::result::FitResult;

#[derive(Debug, Args)]
pub(super) struct PredictArguments {
    /// What `fit --json` printed
    #[arg(value_name = "RESULT.json")]
    result: PathBuf,
    /// Which of the result's laws to apply
    #[arg(long, value_name = "N", default_value = "1")]
    law: NonZeroUsize,
    #[command(flatten)]
    table: TableArguments,
}

pub(super) fn run(arguments: &PredictArguments) -> Result<u8> {
    let result = FitResult::load(&arguments.result)?;
    let table = read_table(&arguments.table.path, &ReadOptions { keep_cells: true, ..arguments.table.options() })?;
    let prediction = predict(&result, arguments.law.get() - 1, &table)?;
    prediction.notes.iter().for_each(|note| tell("note", note));
    write_out(|out| prediction.write_csv(&table, out)).map(|()| SUCCESS)
}
