//! Measures, on simulated experiments, the coverage of the 95 % intervals and the worth of the next measurement.
//!
//! `cargo bench --bench promises -- [coverage|next] [SEEDS] [EFFORT]`

#[path = "../tests/simulation/mod.rs"]
mod simulation;

use simulation::{EXPERIMENTS, Plan, Tally, cover, extra_rows};

const MOST_EXTRA_ROWS: usize = 40;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let numbers: Vec<f64> = arguments.iter().filter_map(|argument| argument.parse().ok()).collect();
    let (seeds, effort) = (numbers.first().map(|&seeds| seeds as u64), numbers.get(1).copied().unwrap_or(1.0));
    let leaves_out = |part: &str| arguments.iter().any(|argument| argument == part);
    if !leaves_out("next") {
        coverage(seeds.unwrap_or(50), effort);
    }
    if !leaves_out("coverage") {
        next_measurement(seeds.unwrap_or(5), effort);
    }
}

/// Different for each experiment, so that they do not share their noise.
fn seeds_of(experiment: usize, count: u64) -> impl Iterator<Item = u64> {
    (0..count).map(move |seed| seed * EXPERIMENTS.len() as u64 + experiment as u64)
}

fn coverage(seeds: u64, effort: f64) {
    let show = |name: &str, rows: usize, tallies: [Tally; 2]| {
        let [constants, predictions] =
            tallies.map(|tally| format!("{:5.1} % of {:<5}", 100.0 * tally.share(), tally.1));
        println!("{name:10} {rows:3} rows   constants {constants}   predictions {predictions}");
    };
    for rows in [12, 30] {
        let mut total = [Tally::default(); 2];
        for (k, experiment) in EXPERIMENTS.iter().enumerate() {
            let mut tallies = [Tally::default(); 2];
            seeds_of(k, seeds).for_each(|seed| cover(experiment, rows, seed, effort, &mut tallies));
            show(experiment.name, rows, tallies);
            total = [0, 1].map(|k| Tally(total[k].0 + tallies[k].0, total[k].1 + tallies[k].1));
        }
        show("all", rows, total);
    }
}

fn next_measurement(seeds: u64, effort: f64) {
    println!("mean rows added until the right law stands out, counted up to {MOST_EXTRA_ROWS}");
    let show = |name: &str, runs: &[[usize; 3]]| {
        let mean = |plan: usize| runs.iter().map(|run| run[plan]).sum::<usize>() as f64 / runs.len().max(1) as f64;
        let [advised, within, wider] = [0, 1, 2].map(mean);
        println!(
            "{name:10} {:3} ambiguous   advised {advised:4.1}   random {within:4.1}   random, wider {wider:4.1}",
            runs.len()
        );
    };
    let mut all = Vec::new();
    for (k, experiment) in EXPERIMENTS.iter().enumerate() {
        let run = |seed| {
            let rows = |plan| extra_rows(experiment, plan, seed, effort, MOST_EXTRA_ROWS);
            Some([rows(Plan::Advised)?, rows(Plan::RandomWithin)?, rows(Plan::RandomWider)?])
        };
        let runs: Vec<_> = seeds_of(k, seeds).filter_map(run).collect();
        show(experiment.name, &runs);
        all.extend(runs);
    }
    show("all", &all);
}
