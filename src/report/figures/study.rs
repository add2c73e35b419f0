//! The study's three figures: the recovery phase map, the collapse in candidates, and the genealogy.

use crate::study::{BenchmarkResult, ConditionResult, Lineage, MethodSummary, Study, Winner};
use crate::units::Rational;
use crate::verdict::Filter;
use crate::verdict::words::percent;

use super::axis::Axis;
use super::colours::{BLUE, FAINT, GREY, INK, VERMILION, shade};
use super::label::Label;
use super::plot::{Canvas, Mark, Panel, Pen, Point};
use crate::report::text::layout::thousands;

const CELL: Point = (34.0, 24.0);

type Method = (&'static str, fn(&ConditionResult) -> &MethodSummary);
const METHODS: [Method; 2] = [("Raw", |result| &result.raw), ("Dimensional", |result| &result.dimensional)];

/// Rows against noise, raw beside dimensional, for each benchmark.
pub(crate) fn recovery(study: &Study) -> String {
    let maps = study.benchmarks.iter().map(|result| (heading(result), &result.conditions[..]));
    phase_maps(&maps.collect::<Vec<_>>(), study.benchmarks.len().min(2))
}

/// The same for the sweep: one line of maps for each benchmark, with the ranges narrowing to the right.
pub(crate) fn sweep(study: &Study) -> String {
    let mut maps = Vec::new();
    for result in &study.benchmarks {
        for results in result.sweep.chunk_by(|a, b| a.condition.width == b.condition.width) {
            let ranges = match 1.0 / results[0].condition.width {
                1.0 => ", full ranges".to_owned(),
                parts => format!(", 1/{parts} of each log range"),
            };
            maps.push((heading(result) + &ranges, results));
        }
    }
    phase_maps(&maps, maps.len() / study.benchmarks.len())
}

fn phase_maps(maps: &[(String, &[ConditionResult])], across: usize) -> String {
    let levels = maps[0].1.chunk_by(|a, b| a.condition.noise == b.condition.noise).count();
    let map = ((maps[0].1.len() / levels) as f64 * CELL.0, levels as f64 * CELL.1);
    let block = (2.0 * map.0 + 96.0, map.1 + 96.0);
    let height = maps.len().div_ceil(across) as f64 * block.1;
    let mut canvas = Canvas::new(across as f64 * block.0 + 62.0, height, "Exact recovery against rows and noise");
    for (index, (title, results)) in maps.iter().enumerate() {
        let (left, top) = ((index % across) as f64 * block.0 + 66.0, (index / across) as f64 * block.1 + 50.0);
        canvas.text((left, top - 34.0), Label::new(title).size(13.0).bold());
        canvas.upright_text((left - 54.0, top + map.1 / 2.0), Label::new("Noise"));
        canvas.text((left + map.0 + 6.0, top + map.1 + 29.0), Label::new("Fitting rows").centred());
        for (side, (name, method)) in METHODS.into_iter().enumerate() {
            let left = left + side as f64 * (map.0 + 12.0);
            canvas.text((left + map.0 / 2.0, top - 11.0), Label::new(name).centred());
            for (level, line) in results.chunks(results.len() / levels).enumerate() {
                let y = top + map.1 - (level as f64 + 0.5) * CELL.1;
                if side == 0 {
                    canvas
                        .text((left - 6.0, y), Label::new(&percent(line[0].condition.noise)).size(11.0).flush_right());
                }
                for (column, result) in line.iter().enumerate() {
                    let x = left + (column as f64 + 0.5) * CELL.0;
                    cell(&mut canvas, (x, y), method(result).exact.recovery);
                    if level == 0 {
                        let rows = Label::new(&result.condition.rows.to_string());
                        canvas.text((x, top + map.1 + 11.0), rows.size(11.0).centred());
                    }
                }
            }
        }
    }
    colour_scale(&mut canvas, (across as f64 * block.0 + 2.0, 50.0), (height - 96.0).min(2.0 * block.1 - 96.0));
    canvas.finish()
}

fn cell(canvas: &mut Canvas, (x, y): Point, recovery: f64) {
    canvas.rectangle((x - CELL.0 / 2.0 + 0.5, y - CELL.1 / 2.0 + 0.5), (CELL.0 - 1.0, CELL.1 - 1.0), &shade(recovery));
    let label = Label::new(&if recovery == 1.0 { "1".to_owned() } else { format!("{recovery:.2}") });
    canvas.text((x, y), label.size(10.5).centred().colour(if recovery > 0.65 { "#fff" } else { INK }));
}

fn colour_scale(canvas: &mut Canvas, (left, top): Point, height: f64) {
    const STEPS: u32 = 50;
    let step = height / f64::from(STEPS);
    for k in (0..STEPS).map(f64::from) {
        canvas.rectangle((left, top + k * step), (10.0, step + 0.4), &shade(1.0 - (k + 0.5) / f64::from(STEPS)));
    }
    for share in [0.0, 0.5, 1.0] {
        canvas.text((left + 14.0, top + (1.0 - share) * height), Label::new(&share.to_string()).size(11.0));
    }
    canvas.upright_text((left + 44.0, top + height / 2.0), Label::new("Exact recovery"));
}

/// The number of candidates, beside each winner's error before and after a change of units.
pub(crate) fn collapse(study: &Study) -> String {
    let mut canvas = Canvas::new(860.0, 370.0, "The collapse in candidates, and the unit-shift error");
    let names = Axis::named(study.benchmarks.iter().map(|result| result.name.clone()).collect());
    let counts = study.benchmarks.iter().map(|result| 1.5 * result.candidates_raw as f64);
    let y = Axis::logarithmic("Candidates", counts.chain([0.8]));
    let panel = Panel { corner: (66.0, 62.0), size: (290.0, 275.0), x: names.clone(), y };
    canvas.text((12.0, 16.0), Label::new("(a) Dimensions remove candidates").size(13.0).bold());
    let next = canvas.key((66.0, 43.0), Mark::DOT, VERMILION, "raw");
    canvas.key(next, Mark::DOT, BLUE, "dimensional");
    panel.draw_axes(&mut canvas);
    for (result, slot) in study.benchmarks.iter().zip((0..).map(f64::from)) {
        let ends = [(result.candidates_raw, VERMILION, -0.15), (result.candidates_dimensional, BLUE, 0.15)];
        let place = |(count, _, side): (usize, &str, f64)| panel.place((slot + side, count as f64));
        canvas.line(&ends.map(place), Pen::solid(GREY, 1.0));
        for end @ (count, colour, side) in ends {
            let (x, y) = place(end);
            canvas.marks(&[(x, y)], Mark::Dot { radius: 4.5, opacity: 1.0 }, colour);
            let label = Label::new(&thousands(count)).size(11.0).colour(colour);
            if side < 0.0 || count == result.candidates_raw {
                canvas.text((x, y - 13.0), label.centred());
            } else {
                canvas.text((x + 8.0, y), label);
            }
        }
    }

    let winners = |result: &'_ BenchmarkResult| {
        let wrong = result.trials.iter().map(|trial| trial.raw.clone()).filter(|winner| !winner.is_exact).collect();
        [(wrong, VERMILION, -0.22), (result.trials.iter().map(|trial| trial.dimensional.clone()).collect(), BLUE, 0.22)]
    };
    let groups: Vec<[(Vec<Winner>, &str, f64); 2]> = study.benchmarks.iter().map(winners).collect();
    let all = groups.iter().flatten().flat_map(|(winners, ..)| winners);
    let errors = all.flat_map(|winner| [winner.held_out_error, winner.unit_shift_error]);
    let y = Axis::logarithmic("Mean relative error on held-out rows", errors);
    let panel = Panel { corner: (450.0, 62.0), size: (395.0, 275.0), x: names, y };
    canvas.text(
        (390.0, 16.0),
        Label::new("(b) Error in SI (left) and in pounds, feet and minutes (right)").size(13.0).bold(),
    );
    let next = canvas.key((450.0, 43.0), Mark::DOT, VERMILION, "wrong raw winners");
    let next = canvas.key(next, Mark::DOT, BLUE, "dimensional winners");
    canvas.key(next, Mark::Ring, INK, "mean");
    panel.draw_axes(&mut canvas);
    for (group, slot) in groups.iter().zip((0..).map(f64::from)) {
        for (winners, colour, side) in group.iter().filter(|(winners, ..)| !winners.is_empty()) {
            shift_lines(&mut canvas, &panel, slot + side, winners, colour);
        }
    }
    canvas.finish()
}

/// One line for each winner, from its error in SI to its error in other units.
fn shift_lines(canvas: &mut Canvas, panel: &Panel, centre: f64, winners: &[Winner], colour: &str) {
    const MOST_LINES: usize = 150;
    let ends = |before: f64, after: f64| [panel.place((centre - 0.15, before)), panel.place((centre + 0.15, after))];
    for winner in winners.iter().step_by(winners.len().div_ceil(MOST_LINES)) {
        let ends = ends(winner.held_out_error, winner.unit_shift_error);
        canvas.line(&ends, Pen::solid(colour, 0.25));
        canvas.marks(&ends, Mark::Dot { radius: 1.6, opacity: 0.5 }, colour);
    }
    let mean = |error: fn(&Winner) -> f64| winners.iter().map(error).sum::<f64>() / winners.len() as f64;
    let ends = ends(mean(|winner| winner.held_out_error), mean(|winner| winner.unit_shift_error));
    canvas.line(&ends, Pen::solid(INK, 1.5));
    canvas.marks(&ends, Mark::Ring, INK);
}

const LINE: f64 = 17.0;
const FIRST_GATE: f64 = 260.0;
const GATE_SPACING: f64 = 170.0;

fn gate(filter: Filter) -> f64 {
    FIRST_GATE + f64::from(filter as u8) * GATE_SPACING
}

/// A line for each equation, which ends at the filter that it fails.
pub(crate) fn genealogy(study: &Study) -> String {
    let block = |result: &BenchmarkResult| (result.genealogy.equations.len() + 1) as f64 * LINE + 44.0;
    let (width, height) = (900.0, study.benchmarks.iter().map(block).sum::<f64>() + 52.0);
    let mut canvas = Canvas::new(width, height, "Which equations survive each filter");
    for filter in Filter::ALL {
        canvas.text(
            (gate(filter), 16.0),
            Label::new(&format!("{}. {}", filter as u8 + 1, filter.name()))
                .within(0.85 * GATE_SPACING)
                .bold()
                .centred(),
        );
    }
    let mut top = 32.0;
    for result in &study.benchmarks {
        let genealogy = &result.genealogy;
        canvas.rectangle((8.0, top), (width - 16.0, 22.0), "#f2f2f2");
        let title = format!("{}: {} candidates", result.name, thousands(result.candidates_raw));
        canvas.text((14.0, top + 11.0), Label::new(&title).bold());
        for (filter, left) in Filter::ALL.into_iter().zip(genealogy.survivors) {
            canvas.text((gate(filter), top + 11.0), Label::new(&format!("{} left", thousands(left))).centred());
            canvas.line(
                &[(gate(filter), top + 22.0), (gate(filter), top + block(result) - 10.0)],
                Pen::solid(FAINT, 1.5),
            );
        }
        let mut y = top + 37.0;
        for lineage in &genealogy.equations {
            lifeline(&mut canvas, y, Label::new(&powers(result, &lineage.exponents)), lineage);
            y += LINE;
        }
        others(&mut canvas, y, result);
        top += block(result);
    }
    let condition = study.benchmarks[0].genealogy.condition;
    let caption = format!(
        "One simulated draw each: {0} fitting rows, {0} held out, {1} noise. Equations stand in order of held-out \
         error; the true law is bold.",
        condition.rows,
        percent(condition.noise)
    );
    canvas.text((14.0, top + 6.0), Label::new(&caption).size(11.0).colour(GREY));
    canvas.finish()
}

const LIFELINE_START: f64 = 170.0;

fn lifeline(canvas: &mut Canvas, y: f64, label: Label, lineage: &Lineage) {
    let Lineage { is_true_law, filters, .. } = lineage;
    let label = label.within(LIFELINE_START - 20.0).flush_right();
    canvas.text((LIFELINE_START - 8.0, y), if *is_true_law { label.bold() } else { label });
    let failed = filters.failed.first().copied();
    let end = failed.map_or(gate(Filter::Covariance) + 40.0, gate);
    let pen = if failed.is_none() { Pen::solid(BLUE, 2.2) } else { Pen::solid(GREY, 1.0) };
    canvas.line(&[(LIFELINE_START, y), (end, y)], pen);
    let (mark, colour, note) = match failed {
        None => (Mark::DOT, BLUE, "passes all four".to_owned()),
        Some(Filter::Fit) => (Mark::Cross, VERMILION, format!("{:.1} × the lowest error", filters.error_ratio)),
        Some(Filter::Dimensions) => {
            (Mark::Cross, VERMILION, format!("{} off in other units", percent(filters.unit_drift)))
        }
        Some(filter) => (Mark::Cross, VERMILION, filters.finding(filter)),
    };
    canvas.marks(&[(end, y)], mark, colour);
    canvas.text((end + 9.0, y), Label::new(&note).size(10.5).colour(if failed.is_none() { BLUE } else { GREY }));
}

/// The line of all the candidates that are not named.
fn others(canvas: &mut Canvas, y: f64, result: &BenchmarkResult) {
    let genealogy = &result.genealogy;
    let mut entering = result.candidates_raw;
    let label = Label::new(&format!("{} others", thousands(entering - genealogy.equations.len())));
    canvas.text((LIFELINE_START - 8.0, y), label.colour(GREY).flush_right());
    let mut start = LIFELINE_START;
    for (filter, left) in Filter::ALL.into_iter().zip(genealogy.survivors) {
        let named = genealogy.equations.iter().filter(|lineage| lineage.filters.failed.first() == Some(&filter));
        let fallen = entering - left - named.count();
        entering = left;
        if fallen > 0 {
            let note = Label::new(&thousands(fallen)).size(10.5).colour(GREY);
            canvas.line(&[(start, y), (gate(filter), y)], Pen::dashed(GREY));
            canvas.marks(&[(gate(filter), y)], Mark::Cross, VERMILION);
            start = gate(filter) + note.width() + 14.0;
            canvas.text((gate(filter) + 9.0, y), note);
        }
    }
}

fn heading(result: &BenchmarkResult) -> String {
    format!("{}: {} ∝ {}", result.name, result.benchmark.target, powers(result, &result.benchmark.exponents))
}

/// Every exponent is shown as one, so that two candidates are easy to compare.
fn powers(result: &BenchmarkResult, exponents: &[Rational]) -> String {
    let factors = result.inputs.iter().zip(exponents).filter(|(_, power)| **power != Rational::ZERO);
    let factors = factors.map(|(input, power)| format!("{}^({power})", input.name).replace("^(1)", ""));
    factors.reduce(|left, factor| left + "\u{2009}" + &factor).unwrap_or("1".to_owned())
}
