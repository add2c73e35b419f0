//! Quick samples of the simulations in `benches/promises.rs`, and the merging of searches.

mod simulation;

use similitude::{Control, FitOptions, Function, Table, fit, merge};
use simulation::{EXPERIMENTS, Plan, Tally, cover, extra_rows};

/// Enough for these short laws.
const EFFORT: f64 = 0.02;

#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    let mut tallies = [Tally::default(); 2];
    for (seed, experiment) in EXPERIMENTS.iter().cycle().take(96).enumerate() {
        cover(experiment, 30, seed as u64, EFFORT, &mut tallies);
    }
    let [constants, predictions] = tallies;
    assert!(constants.1 >= 80 && (0.88..1.0).contains(&constants.share()), "{constants:?}");
    assert!((0.92..0.98).contains(&predictions.share()), "{predictions:?}");
}

#[test]
fn the_next_measurement_settles_a_law_sooner_than_random_ones() {
    let total = |plan| -> usize {
        let chosen = EXPERIMENTS.iter().filter(|experiment| ["enzyme", "spring"].contains(&experiment.name));
        let rows = |(seed, experiment)| extra_rows(experiment, plan, seed as u64, EFFORT, 12);
        chosen.cycle().take(6).enumerate().filter_map(rows).sum()
    };
    let [advised, within, wider] = [Plan::Advised, Plan::RandomWithin, Plan::RandomWider].map(total);
    assert!(0 < advised && advised < within.min(wider), "{advised} against {within} and {wider}");
}

/// Simulated: a saturation curve, off by up to 3 %.
fn saturation(scale: f64) -> Table {
    let x: Vec<f64> = (1..=14).map(|k| 0.3 * f64::from(k)).collect();
    let y = x.iter().map(|x| scale * x / (1.3 + x) * (1.0 + 0.03 * (40.0 * x * x).sin())).collect();
    Table::from_columns([("x", "mol/L", x), ("y", "mol/s", y)]).unwrap()
}

#[test]
fn searches_merge_in_any_order() {
    let (table, options) = (saturation(3.7), FitOptions { effort: EFFORT, ..FitOptions::default() });
    let search = |table: &Table, seed| {
        // Each search has its own functions, so that each meets laws that the others do not.
        let functions = Some(vec![[Function::Exp, Function::Log, Function::Tanh][seed as usize % 3]]);
        fit(table, &FitOptions { seed, functions, ..options.clone() }, &Control::default()).unwrap()
    };
    let saved = |seed| similitude::FitResult::from_json(&search(&table, seed).to_json()).unwrap();
    let [a, b, c] = [1, 2, 3].map(saved);
    let merged = merge(&table, &options, &[a.clone(), b.clone(), c.clone()]).unwrap();
    assert!([&a, &b, &c].iter().all(|part| merged.laws != part.laws));
    assert_eq!(merged.seeds, [1, 2, 3]);
    assert!([&a, &b, &c].iter().all(|part| merged.best().log_evidence >= part.best().log_evidence));
    assert_eq!(merge(&table, &options, &[c.clone(), a.clone(), b.clone(), a.clone()]).unwrap(), merged);
    assert_eq!(merge(&table, &options, &[b, a.clone(), c]).unwrap(), merged);
    assert_eq!(merge(&table, &options, std::slice::from_ref(&a)).unwrap(), a);

    let refusal = merge(&table, &options, &[a, search(&saturation(3.8), 1)]).unwrap_err();
    assert!(refusal.to_string().contains("different data"));
    assert!(merge(&table, &options, &[]).is_err());
}
