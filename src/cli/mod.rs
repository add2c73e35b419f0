//! The command: arguments in, library calls, output out.
//!
//! Results go to stdout; progress, notes and errors go to stderr.

mod check;
mod export;
mod fit;
mod groups;
mod input;
mod inspect;
mod predict;
mod study;
mod watch;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, Result};

const SUCCESS: u8 = 0;
/// `check` found the formula dimensionally incoherent.
const INCOHERENT: u8 = 1;
/// Bad input, bad usage, or a request that no law can meet.
const REFUSED: u8 = 2;
const INTERRUPTED: u8 = 130;

/// Finds the compact, dimensionally coherent law behind a table of measurements.
#[derive(Debug, Parser)]
#[command(name = "similitude", bin_name = "similitude", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Find the law in a table
    Fit(fit::FitArguments),
    /// Show how a table is read: its columns, their units, and what is left out
    Inspect(inspect::InspectArguments),
    /// Test your own formula: its dimensions, its fit, and how it compares with the best law
    Check(check::CheckArguments),
    /// Apply a saved law to a table, and print it as CSV with the predictions
    Predict(predict::PredictArguments),
    /// List the dimensionless groups, and say which of them matter
    Groups(groups::GroupsArguments),
    /// Write a saved law as LaTeX, a Python or C function, or a spreadsheet formula
    Export(export::ExportArguments),
    /// Measure what dimensional constraints buy, on simulated rows of known laws
    Study(study::StudyArguments),
    /// Print a script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command line and returns its exit code. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let outcome = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => dispatch(arguments.command),
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { REFUSED } else { SUCCESS };
        }
    };
    outcome.unwrap_or_else(|error| {
        tell("error", &error);
        REFUSED
    })
}

fn dispatch(command: Command) -> Result<u8> {
    match command {
        Command::Fit(arguments) => fit::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
        Command::Predict(arguments) => predict::run(&arguments),
        Command::Groups(arguments) => groups::run(&arguments),
        Command::Study(arguments) => study::run(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "similitude", &mut script);
            print(String::from_utf8_lossy(&script)).map(|()| SUCCESS)
        }
    }
}

/// Writes to stdout. A reader that has left, as `head` does, is no error.
fn write_out(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

fn print(text: impl Display) -> Result<()> {
    write_out(|out| write!(out, "{text}"))
}

/// Writes a note or an error to stderr. If that fails, there is nowhere left to say so.
fn tell(kind: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{kind}: {message}");
}
