//! `similitude fit`.

use std::time::Duration;

use clap::Args;

use super::export::OutputArguments;
use super::input::{SelectionArguments, TableArguments};
use super::watch::watched;
use super::{INTERRUPTED, SUCCESS, print, tell};
use crate::discover::{FitOptions, fit};
use crate::error::Result;
use crate::formula::Function;

#[derive(Debug, Args)]
pub(super) struct FitArguments {
    /// Print the whole result as JSON, which `predict` reads
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputArguments,
    #[command(flatten)]
    table: TableArguments,
    #[command(flatten)]
    selection: SelectionArguments,
    #[command(flatten)]
    search: SearchArguments,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchArguments {
    /// Search this many times as long
    #[arg(long, default_value_t = FitOptions::default().effort, value_name = "FACTOR")]
    effort: f64,
    /// Stop after this many seconds, with the best law so far
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// The only functions that a law may call, such as `exp,log`, or `none`
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    functions: Option<Vec<String>>,
    /// Allow no constant to carry a unit
    #[arg(long)]
    no_hidden_constants: bool,
    /// Search as if every column, in SI, were a pure number
    #[arg(long)]
    ignore_units: bool,
    /// Try every power law with the target's dimension, and take the lowest held-out error
    #[arg(long)]
    monomial: bool,
    /// The exponents for --monomial, such as -1,0,1/3,1 [default: -3/2 to 2 in steps of 1/2]
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    #[arg(requires = "monomial", value_parser = super::study::exponent)]
    exponents: Option<Vec<crate::units::Rational>>,
    /// Seeds the random parts of the search
    #[arg(long, default_value_t = FitOptions::default().seed, value_name = "N")]
    seed: u64,
    /// The result is the same on any number of threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("expected seconds, such as 2.5")
}

impl SearchArguments {
    pub fn options(&self, selection: &SelectionArguments) -> Result<FitOptions> {
        Ok(FitOptions {
            selection: selection.selection(),
            threads: self.threads,
            seed: self.seed,
            effort: self.effort,
            time_limit: self.time_limit,
            functions: self.functions.as_deref().map(Function::list).transpose()?,
            hidden_constants: !self.no_hidden_constants,
            ignore_units: self.ignore_units,
            monomial: self.monomial,
            exponents: self.exponents.clone(),
        })
    }
}

pub(super) fn run(arguments: &FitArguments) -> Result<u8> {
    let options = arguments.search.options(&arguments.selection)?;
    arguments.output.check(&arguments.table.path)?;
    let table = arguments.table.read()?;
    let (result, interrupted) = watched(|control| fit(&table, &options, control));
    let result = result?;
    result.notes.iter().for_each(|note| tell("note", note));
    match arguments.output.exported(&result) {
        Some(code) => print(code),
        None if arguments.json => print(result.to_json()),
        None => print(&result),
    }?;
    arguments.output.write(&result, &table, &options.selection, &arguments.table.path)?;
    Ok(if interrupted { INTERRUPTED } else { SUCCESS })
}
