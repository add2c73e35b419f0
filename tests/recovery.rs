//! What the search finds in simulated tables, and what must not change its answer.

use std::time::Duration;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use similitude::{Control, FitOptions, FitResult, Function, Table, Verdict, fit};

type Columns = Vec<(String, &'static str, Vec<f64>)>;
/// A name, a unit and a range.
type Input = (&'static str, &'static str, f64, f64);

/// The target `y` comes last. `noise` is the most by which it is off, as a share.
fn simulate(inputs: &[Input], unit: &'static str, rows: usize, noise: f64, law: impl Fn(&[f64]) -> f64) -> Columns {
    let mut random = Random::seed_from_u64(7);
    let mut row = |_| {
        let mut row: Vec<f64> = inputs.iter().map(|input| random.random_range(input.2..input.3)).collect();
        row.push(law(&row) * (1.0 + noise * random.random_range(-1.0..1.0)));
        row
    };
    let rows: Vec<Vec<f64>> = (0..rows).map(&mut row).collect();
    let headers = inputs.iter().map(|input| (input.0, input.1)).chain([("y", unit)]);
    headers.zip(0..).map(|((name, unit), k)| (name.into(), unit, rows.iter().map(|row| row[k]).collect())).collect()
}

fn fitted_with(columns: &Columns, mut options: FitOptions) -> FitResult {
    let table = Table::from_columns(columns.iter().map(|(name, unit, values)| (&name[..], *unit, values.clone())));
    options.selection.target = Some("y".into());
    fit(&table.unwrap(), &FitOptions { effort: 0.2, ..options }, &Control::default()).unwrap()
}

fn fitted(columns: &Columns) -> FitResult {
    fitted_with(columns, FitOptions::default())
}

fn first_constant(result: &FitResult) -> f64 {
    result.best().constants[0].value
}

#[test]
fn units_and_the_order_of_rows_and_columns_leave_the_answer_alone() {
    let inputs = [("u", "m", 0.2, 2.0), ("v", "m", 0.2, 2.0), ("t", "s", 1.0, 9.0)];
    let columns = simulate(&inputs, "m/s", 30, 0.03, |x| 0.73 * x[0] * x[1] / (x[0] + x[1]) / x[2]);
    let expected = fitted(&columns);
    assert_eq!(expected.best().formula, "k1*u*v/(t*(u + v))");
    for seed in 0..4 {
        let (mut random, mut columns) = (Random::seed_from_u64(seed), columns.clone());
        let units = [("ft", 0.3048), ("km", 1e3), ("min", 60.0), ("mm/ms", 1.0)];
        for ((_, unit, values), (other, size)) in columns.iter_mut().zip(units).skip(seed as usize) {
            *unit = other;
            values.iter_mut().for_each(|value| *value /= size);
        }
        columns.iter_mut().for_each(|column| column.2.shuffle(&mut Random::seed_from_u64(seed)));
        columns.shuffle(&mut random);
        let result = fitted(&columns);
        assert_eq!((&result.best().formula, result.verdict), (&expected.best().formula, expected.verdict));
        assert!((first_constant(&result) / first_constant(&expected) - 1.0).abs() < 1e-9);
    }
}

#[test]
fn tiny_and_huge_values_are_ordinary() {
    for (mass, length) in [(1e-40, 1e40), (1e40, 1e-40), (1e-40, 1e-40)] {
        let inputs = [("m", "kg", mass, 9.0 * mass), ("r", "m", length, 9.0 * length)];
        let result = fitted(&simulate(&inputs, "N", 20, 0.0, |x| 3.7 * x[0] / (x[1] * x[1])));
        assert_eq!(result.best().formula, "k1*m/r**2");
        assert!((first_constant(&result) / 3.7 - 1.0).abs() < 1e-9);
    }
}

#[test]
fn negative_values_have_odd_roots() {
    let result = fitted(&simulate(&[("V", "m^3", -8.0, 8.0)], "m", 20, 0.0, |x| x[0].cbrt()));
    assert_eq!(result.best().evaluate(&[("V", &[-8.0])]).unwrap(), [-2.0]);
}

#[test]
fn a_row_of_zeros_is_ordinary() {
    let mut columns = simulate(&[("t", "s", 0.0, 3.0)], "m", 20, 0.01, |x| 4.9 * x[0] * x[0]);
    columns.iter_mut().for_each(|column| column.2[0] = 0.0);
    assert_eq!(fitted(&columns).best().formula, "k1*t**2");
}

#[test]
fn the_root_of_a_sum_inside_a_sum_keeps_its_numbers() {
    let law = |x: &[f64]| x[0] / 2.0 * (1.0 - x[1] / x[1].hypot(x[2]));
    let inputs = [("s", "V", 1.0, 9.0), ("z", "m", 0.02, 0.3), ("R", "m", 0.1, 0.6)];
    let result = fitted(&simulate(&inputs, "V", 40, 0.0, law));
    let value = result.best().evaluate(&[("s", &[2.0]), ("z", &[3.0]), ("R", &[4.0])]).unwrap()[0];
    assert!((value - 0.4).abs() < 1e-9, "{}", result.best().formula);
}

#[test]
fn idle_columns_do_not_hide_a_law() {
    let mut inputs = vec![("a", "m", 1.0, 5.0), ("b", "m", 1.0, 5.0), ("c", "m", 1.0, 5.0)];
    inputs.extend(["d", "f", "g", "h", "j", "k", "l", "n", "o", "p", "q", "r"].map(|name| (name, "m", 1.0, 5.0)));
    let result = fitted(&simulate(&inputs, "m", 100, 0.02, |x| x[0] * (-x[1] / x[2]).exp()));
    assert_eq!(result.best().formula, "a*exp(-b/c)");
}

#[test]
fn spoiled_rows_are_named_and_do_not_move_the_law() {
    let mut columns = simulate(&[("t", "s", 0.2, 9.0)], "V", 30, 0.02, |x| 4.7 * (-x[0] / 3.3).exp());
    [(3, 5.0), (11, 0.2), (20, 3.0)].into_iter().for_each(|(row, factor)| columns[1].2[row] *= factor);
    let result = fitted(&columns);
    assert_eq!((&result.best().formula[..], &result.best().outliers[..]), ("k1*exp(-t/k2)", &[3, 11, 20][..]));
}

#[test]
fn many_rows_of_unbiased_noise_do_not_bias_a_constant() {
    let result = fitted(&simulate(&[("x", "m", 1.0, 9.0)], "s", 40_000, 0.2, |x| 3.7 * x[0]));
    let constant = &result.best().constants[0];
    assert!((constant.value - 3.7).abs() < 3.0 * constant.std_error, "{constant:?}");
}

#[test]
fn a_charging_curve_reads_as_in_a_textbook() {
    let result = fitted(&simulate(&[("t", "s", 0.2, 12.0)], "V", 30, 0.002, |x| 4.7 * (1.0 - (-x[0] / 3.3).exp())));
    assert_eq!(result.best().text, "k1 · (1 − exp(−t/k2))");
}

#[test]
fn a_column_that_is_only_spread_like_the_target_is_no_law() {
    let mut columns = simulate(&[("x", "m", 0.0, 6.0)], "m", 30, 0.0, |x| x[0]);
    columns.iter_mut().for_each(|column| column.2.iter_mut().for_each(|value| *value = value.exp()));
    columns[1].2.shuffle(&mut Random::seed_from_u64(1));
    assert_eq!(fitted(&columns).verdict, Verdict::None);
}

#[test]
fn the_grammar_can_be_narrowed() {
    let columns =
        simulate(&[("t", "s", 0.2, 9.0), ("U", "V", 1.0, 2.0)], "V", 30, 0.01, |x| x[1] * (-x[0] / 3.3).exp());
    let only_sines = fitted_with(&columns, FitOptions { functions: Some(vec![Function::Sin]), ..Default::default() });
    assert!(only_sines.laws.iter().all(|law| ["exp", "log", "cos", "tan"].iter().all(|f| !law.formula.contains(f))));
    let unhidden = fitted_with(&columns, FitOptions { hidden_constants: false, ..Default::default() });
    assert!(unhidden.laws.iter().flat_map(|law| &law.constants).all(|constant| constant.dimension.is_dimensionless()));
    assert_ne!(unhidden.verdict, Verdict::Law);
}

#[test]
fn no_law_is_listed_twice() {
    let columns = simulate(&[("t", "s", 0.1, 5.0)], "K", 30, 0.03, |x| 2.0 + 5.0 / (1.0 + x[0] * x[0]));
    let result = fitted(&columns);
    let curves: Vec<_> = result.laws.iter().map(|law| law.evaluate(&[("t", &[0.0, 9.0, 99.0])]).unwrap()).collect();
    for (k, curve) in curves.iter().enumerate() {
        assert!(
            curves[..k].iter().all(|other| curve.iter().zip(other).any(|(a, b)| (a / b - 1.0).abs() > 1e-4)),
            "{k} in {:#?}",
            result.laws.iter().map(|law| &law.si).collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_search_that_is_cut_short_at_once_does_not_call_a_near_power_law_the_law() {
    let inputs = [("a", "m", 1.0, 3.0), ("b", "m", 1.0, 3.0), ("t", "s", 1.0, 9.0)];
    let columns = simulate(&inputs, "m/s", 30, 0.03, |x| (x[0] + x[1]) / x[2]);
    let hasty = fitted_with(&columns, FitOptions { time_limit: Some(Duration::ZERO), ..FitOptions::default() });
    assert_eq!(hasty.best().formula, "k1*sqrt(a*b)/t");
    assert!(hasty.verdict != Verdict::Law, "{hasty}");
    assert!(hasty.share_searched.is_some_and(|share| share < 0.02));
    assert_eq!(FitResult::from_json(&hasty.to_json()).unwrap(), hasty);

    let whole = fitted(&columns);
    assert_eq!((whole.best().formula.as_str(), whole.share_searched), ("(a + b)/t", None));
}

#[test]
fn the_constants_are_those_of_the_exact_least_squares_fit() {
    let columns = simulate(&[("x", "1", 1.0, 900.0)], "1", 30, 0.03, |x| 0.37 * x[0].powf(0.437));
    let [x, y] = [0, 1].map(|k| columns[k].2.iter().map(|value| value.ln()).collect::<Vec<f64>>());
    let mean = x.iter().sum::<f64>() / 30.0;
    let along = |values: &[f64]| values.iter().zip(&x).map(|(value, x)| value * (x - mean)).sum::<f64>();
    let result = fitted(&columns);
    assert_eq!(result.best().formula, "k1*x**k2");
    assert!((result.best().constants[1].value - along(&y) / along(&x)).abs() < 1e-7);
}
