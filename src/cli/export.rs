//! `similitude export`, and the files that `fit` writes beside its answer.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;

use super::{SUCCESS, print};
use crate::data::Table;
use crate::discover::Selection;
use crate::error::{Error, Result};
use crate::report::{ExportUnits, Language, Report, check_output, write_file};
use crate::result::FitResult;

#[derive(Debug, Args)]
pub(super) struct ExportArguments {
    /// A result saved by `fit --json`
    #[arg(value_name = "RESULT")]
    result: PathBuf,
    /// latex, python, c or spreadsheet
    language: Language,
    /// Take and give values in coherent SI, not in the table's own units
    #[arg(long)]
    si: bool,
    /// Which of the result's laws, counted from 1
    #[arg(long, default_value = "1", value_name = "N")]
    law: NonZeroUsize,
    /// Write to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

fn units(si: bool) -> ExportUnits {
    if si { ExportUnits::Si } else { ExportUnits::Table }
}

pub(super) fn run(arguments: &ExportArguments) -> Result<u8> {
    let result = FitResult::load(&arguments.result)?;
    let law = result.law(arguments.law.get() - 1)?;
    let code = result.export(law, arguments.language, units(arguments.si));
    match &arguments.out {
        Some(path) => write_file(path, code.as_bytes(), &[&arguments.result]),
        None => print(code),
    }?;
    Ok(SUCCESS)
}

#[derive(Debug, Args)]
pub(super) struct OutputArguments {
    /// Also write a page with the law, its plots and its rivals
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write the main plot
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Print the answer as latex, python, c or spreadsheet
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "json")]
    export: Option<Language>,
    /// Export in coherent SI, not in the table's own units
    #[arg(long, requires = "export")]
    si: bool,
}

impl OutputArguments {
    /// Fails before the search if a file could not be written after it.
    pub fn check(&self, input: &Path) -> Result<()> {
        // `fit --report a.csv b.csv` is a slip that would cost a table.
        for (path, endings) in [(&self.report, &["html", "htm"][..]), (&self.plot, &["svg"])] {
            let Some(path) = path else { continue };
            check_output(path, &[input])?;
            let is_named_right =
                path.extension().is_some_and(|it| endings.iter().any(|end| it.eq_ignore_ascii_case(end)));
            if path.is_file() && !is_named_right {
                let (path, ending) = (path.display(), endings[0]);
                return Err(Error::new(format!(
                    "will not replace {path}, which is no .{ending} file: choose another name"
                )));
            }
        }
        Ok(())
    }

    pub fn exported(&self, result: &FitResult) -> Option<String> {
        self.export.map(|language| result.export(result.best(), language, units(self.si)))
    }

    pub fn write(&self, result: &FitResult, table: &Table, selection: &Selection, input: &Path) -> Result<()> {
        if self.report.is_none() && self.plot.is_none() {
            return Ok(());
        }
        let report = Report::new(result, table, selection)?;
        self.report.iter().try_for_each(|path| write_file(path, report.page().as_bytes(), &[input]))?;
        self.plot.iter().try_for_each(|path| write_file(path, report.plot().as_bytes(), &[input]))
    }
}
