//! A study as plain tables.

use std::fmt::{self, Write};

use super::layout::{columns, paragraph, thousands};
use crate::study::{BenchmarkResult, ConditionResult, MethodSummary, Recovery, Rival, Study};
use crate::verdict::words::{listed, number, percent, with_unit};

/// A method fails below this recovery. Between two candidates, a coin reaches a half.
const RELIABLE: f64 = 0.8;

fn with_interval(exact: &Recovery) -> String {
    format!("{:.3} ({:.3}–{:.3})", exact.recovery, exact.interval[0], exact.interval[1])
}

impl Study {
    /// A table with a line for each benchmark that `cells` has one for.
    fn section(
        &self,
        out: &mut impl Write,
        title: &str,
        header: &str,
        cells: impl Fn(&BenchmarkResult) -> Vec<Vec<String>>,
    ) -> fmt::Result {
        let named = |result: &BenchmarkResult| {
            let name = |line: usize| if line == 0 { result.name.clone() } else { String::new() };
            cells(result)
                .into_iter()
                .enumerate()
                .map(|(line, cells)| [vec![name(line)], cells].concat())
                .collect::<Vec<_>>()
        };
        let rows: Vec<Vec<String>> = self.benchmarks.iter().flat_map(named).collect();
        if rows.is_empty() {
            return Ok(());
        }
        writeln!(out)?;
        paragraph(out, "", title)?;
        columns(out, header, rows)
    }
}

impl fmt::Display for Study {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let first = &self.benchmarks[0];
        let rows = first.conditions.iter().take(first.conditions.len() / first.rows_needed.len());
        let design = format!(
            "Simulated data: {} fitting rows and as many held out, at {} noise, with {} replicates of each. The raw \
             method tries every monomial; the dimensional method only the coherent ones.",
            listed(rows.map(|result| result.condition.rows)),
            listed(first.rows_needed.iter().map(|needed| percent(needed.noise))),
            self.replicates
        );
        paragraph(out, "", &design)?;
        let header = "|law|target's unit|candidates|raw|dimensional";
        self.section(out, "Exact recovery of the exponents, with its 95 % interval:", header, |result| {
            vec![vec![
                result.law.clone(),
                result.benchmark.dimension.to_string(),
                format!("{} → {}", thousands(result.candidates_raw), thousands(result.candidates_dimensional)),
                with_interval(&result.raw.exact),
                with_interval(&result.dimensional.exact),
            ]]
        })?;

        let title =
            "Mean relative error on held-out rows, in SI and then in pounds, feet and minutes without refitting:";
        self.section(out, title, "|winners|count|SI|other units|the true law, on the same draws", error_lines)?;

        let title = "Rows needed in all for 95 % recovery, raw → dimensional:";
        let header: String =
            first.rows_needed.iter().map(|needed| format!("|{} noise", percent(needed.noise))).collect();
        let most = 2 * first.conditions[first.conditions.len() - 1].condition.rows;
        let fewest = 2 * first.conditions[0].condition.rows;
        let rows = |rows: Option<usize>| match rows {
            None => format!(">{most}"),
            Some(rows) if rows == fewest => format!("≤{rows}"),
            Some(rows) => rows.to_string(),
        };
        self.section(out, title, &header, |result| {
            vec![result.rows_needed.iter().map(|n| format!("{} → {}", rows(n.raw), rows(n.dimensional))).collect()]
        })?;

        let title = "Recovery with fewer rows, more noise and narrower ranges, and the conditions where dimensions pay \
                     (only they recover 80 %) or both fail:";
        self.section(out, title, "|log ranges|raw|dimensional|dimensions pay|both fail", sweep_lines)?;

        let title = "Exact recovery by the default `fit`, beside the monomial methods on the same draws:";
        self.section(out, title, "|tables|fit|fit --ignore-units|dimensional|raw", |result| {
            let line = |fit: &crate::study::DefaultFit| {
                let [dimensional, raw] = [fit.dimensional, fit.raw].map(|exact| format!("{:.3}", exact.recovery));
                let tables = format!("{} of {} rows", fit.raw.trials, fit.rows);
                vec![tables, with_interval(&fit.with_units), with_interval(&fit.ignoring_units), dimensional, raw]
            };
            result.default_fit.iter().map(line).collect()
        })?;

        for result in self.benchmarks.iter().filter(|result| !result.rivals.is_empty()) {
            writeln!(out, "\nDimensions cannot tell {} from:", result.law)?;
            result.rivals.iter().try_for_each(|rival| paragraph(out, "  ", &rival_sentence(result, rival)))?;
        }
        Ok(())
    }
}

fn error_lines(result: &BenchmarkResult) -> Vec<Vec<String>> {
    let all = |name: &str, method: &MethodSummary| {
        let errors = [method.held_out_error, method.unit_shift_error].map(|error| number(error, 3));
        [vec![name.to_owned(), method.exact.trials.to_string()], errors.to_vec(), vec![String::new()]].concat()
    };
    let wrong = result.raw.wrong.iter().map(|wrong| {
        vec![
            "wrong raw".to_owned(),
            wrong.count.to_string(),
            number(wrong.held_out_error, 3),
            number(wrong.unit_shift_error, 3),
            format!("{}, and beaten in {}", number(wrong.true_law_error, 3), wrong.beat_true_law),
        ]
    });
    [all("dimensional", &result.dimensional), all("raw", &result.raw)].into_iter().chain(wrong).collect()
}

fn sweep_lines(result: &BenchmarkResult) -> Vec<Vec<String>> {
    let line = |results: &[ConditionResult]| {
        let recoveries = || results.iter().map(|result| (result.raw.exact.recovery, result.dimensional.exact.recovery));
        let mean = |total: f64| format!("{:.2}", total / results.len() as f64);
        let count = |works: bool| {
            let count =
                recoveries().filter(|&(raw, dimensional)| raw < RELIABLE && (dimensional >= RELIABLE) == works).count();
            format!("{count} of {}", results.len())
        };
        let (raw, dimensional) = recoveries().fold((0.0, 0.0), |total, next| (total.0 + next.0, total.1 + next.1));
        vec![format!("× {}", results[0].condition.width), mean(raw), mean(dimensional), count(true), count(false)]
    };
    result.sweep.chunk_by(|a, b| a.condition.width == b.condition.width).map(line).collect()
}

fn rival_sentence(result: &BenchmarkResult, rival: &Rival) -> String {
    let Rival { formula, group, span, settings } = rival;
    if *span == 1.0 {
        return format!(
            "{formula}. They differ by the group {group}, which never varies: no rows can tell them apart."
        );
    }
    let [least, most] = settings.each_ref().map(|setting| {
        let values = result.inputs.iter().zip(setting).filter_map(|(input, value)| Some((input, (*value)?)));
        listed(values.map(|(input, value)| format!("{} = {}", input.name, with_unit(&number(value, 4), &input.unit))))
    });
    format!(
        "{formula}. They differ by the group {group}, which changes by a factor of {} between a row with {least} and \
         one with {most}.",
        number(*span, 3)
    )
}
