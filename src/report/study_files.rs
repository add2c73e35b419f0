//! A study as files: its data as CSV, and its figures.
//!
//! Cells hold numbers, names that the formula parser accepted, and formulas over them. None starts a spreadsheet
//! formula or needs quotes.

use std::path::Path;

use super::figures;
use super::files::write_file;
use crate::error::{Error, Result};
use crate::result::to_json;
use crate::study::{BenchmarkResult, Study};
use crate::units::to_float;

impl Study {
    /// The same bytes for the same options.
    pub fn to_json(&self) -> String {
        to_json(self)
    }

    /// Each figure's file name and SVG.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let mut figures = vec![
            ("recovery.svg", figures::study::recovery(self)),
            ("collapse.svg", figures::study::collapse(self)),
            ("genealogy.svg", figures::study::genealogy(self)),
        ];
        if !self.benchmarks[0].sweep.is_empty() {
            figures.push(("sweep.svg", figures::study::sweep(self)));
        }
        figures
    }

    /// Writes the figures, and the data as CSV, into `folder`, which is made if need be.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        let refuse = |cause| Error::new(format!("cannot make the folder {}: {cause}", folder.display()));
        std::fs::create_dir_all(folder).map_err(refuse)?;
        let write = |name: &str, contents: String| write_file(&folder.join(name), contents.as_bytes(), &[]);
        self.figures().into_iter().try_for_each(|(name, svg)| write(name, svg))?;
        write("conditions.csv", self.conditions())?;
        self.benchmarks.iter().try_for_each(|result| {
            write(&format!("{}-winners.csv", result.name), winners(result))?;
            write(&format!("{}-draws.csv", result.name), draws(result))
        })
    }

    fn conditions(&self) -> String {
        let mut csv = "benchmark,grid,rows,noise,width,method,trials,recovery,recovery_low,recovery_high,\
                       held_out_error,unit_shift_error\n"
            .to_owned();
        for result in &self.benchmarks {
            let main = result.conditions.iter().map(|cell| ("main", cell));
            for (grid, cell) in main.chain(result.sweep.iter().map(|cell| ("sweep", cell))) {
                let at = cell.condition;
                for (name, method) in [("raw", &cell.raw), ("dimensional", &cell.dimensional)] {
                    let (exact, errors) = (method.exact, [method.held_out_error, method.unit_shift_error]);
                    let figures = [exact.recovery].into_iter().chain(exact.interval).chain(errors);
                    let start = format!("{},{grid},{},{},{},{name}", result.name, at.rows, at.noise, at.width);
                    csv += &line(&format!("{start},{}", exact.trials), figures);
                }
            }
        }
        csv
    }
}

fn line(start: &str, numbers: impl IntoIterator<Item = f64>) -> String {
    numbers.into_iter().fold(start.to_owned(), |line, number| line + &format!(",{number:?}")) + "\n"
}

fn winners(result: &BenchmarkResult) -> String {
    let exponents: String = result.inputs.iter().map(|input| format!(",exponent_{}", input.name)).collect();
    let mut csv =
        format!("rows,noise,replicate,method,exact,held_out_error,unit_shift_error,true_law_error{exponents}\n");
    for trial in &result.trials {
        for (method, winner) in [("raw", &trial.raw), ("dimensional", &trial.dimensional)] {
            let (at, exact) = (trial.condition, u8::from(winner.is_exact));
            let errors = [winner.held_out_error, winner.unit_shift_error, trial.true_law_error];
            let figures = errors.into_iter().chain(winner.exponents.iter().copied().map(to_float));
            csv += &line(&format!("{},{},{},{method},{exact}", at.rows, at.noise, trial.replicate), figures);
        }
    }
    csv
}

fn draws(result: &BenchmarkResult) -> String {
    let benchmark = &result.benchmark;
    let inputs = result.inputs.iter().map(|input| (&input.name, &input.dimension));
    let columns = inputs.chain([(&benchmark.target, &benchmark.dimension)]);
    let headers: String = columns.map(|(name, dimension)| format!(",{name} [{dimension}]")).collect();
    let mut csv = format!("rows,noise,replicate,held_out{headers}\n");
    for trial in &result.trials {
        let (at, draw) = (trial.condition, benchmark.draw(trial.condition, trial.replicate));
        for row in 0..2 * at.rows {
            let start = format!("{},{},{},{}", at.rows, at.noise, trial.replicate, u8::from(row >= draw.fitting));
            csv += &line(&start, draw.logs.iter().map(|logs| logs[row].exp()));
        }
    }
    csv
}
