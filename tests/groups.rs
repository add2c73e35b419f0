//! Dimensionless groups, on simulated rows.

use proptest::prelude::*;
use similitude::{Dependence, Dimension, Groups, Selection, Table, Unit, groups};

const ROWS: usize = 60;

/// Each input spans a factor of about 7. The target is `law` of them, off by up to 2 %.
fn simulated(inputs: &[(&str, &str)], target: (&str, &str), law: impl Fn(&[f64]) -> f64) -> Table {
    let wave = |column: usize, row: usize| (((row * 37 + column * 101) as f64).powi(2) * 0.618).sin();
    let row = |row: usize| (0..inputs.len()).map(|column| wave(column, row).exp()).collect::<Vec<f64>>();
    let columns =
        inputs.iter().enumerate().map(|(k, &(name, unit))| (name, unit, (0..ROWS).map(|r| row(r)[k]).collect()));
    let values = (0..ROWS).map(|r| law(&row(r)) * (1.0 + 0.02 * wave(99, r))).collect();
    Table::from_columns(columns.chain([(target.0, target.1, values)])).unwrap()
}

fn of(table: &Table) -> Groups {
    groups(table, &Selection::default()).unwrap()
}

fn named(groups: &Groups) -> Vec<(&str, &str)> {
    groups.groups.iter().map(|group| (&*group.formula, group.name.as_deref().unwrap_or(""))).collect()
}

const PIPE: [(&str, &str); 6] =
    [("rho", "kg/m^3"), ("v", "m/s"), ("L", "m"), ("D", "m"), ("mu", "Pa s"), ("g", "m/s^2")];

fn blasius(x: &[f64]) -> f64 {
    0.158 * x[0] * x[1] * x[1] * x[2] / x[3] * (x[0] * x[1] * x[3] / x[4]).powf(-0.25)
}

#[test]
fn pipe_flow_has_its_reynolds_number_and_needs_no_gravity() {
    let mut table = simulated(&PIPE, ("dp", "Pa"), blasius);
    table.columns[6].values[7] *= 30.0;
    let groups = of(&table);
    let expected = [
        ("dp/(rho*v**2)", "Euler number"),
        ("rho*v*D/mu", "Reynolds number"),
        ("v**2/(D*g)", "Froude number, squared"),
        ("L/D", ""),
    ];
    assert_eq!(named(&groups), expected);
    let found: Vec<Dependence> = groups.groups.iter().map(|group| group.dependence).collect();
    assert_eq!(found, [Dependence::Target, Dependence::Matters, Dependence::NoEffectSeen, Dependence::Matters]);
    assert!((0.01..0.02).contains(&groups.scatter.unwrap()), "the blunder is left out");
}

#[test]
fn structure_names_a_group_whatever_the_columns_are_called() {
    let inputs = [("x1", "kg/m^3"), ("x2", "m/s"), ("x3", "m"), ("x4", "Pa s"), ("x5", "J/(kg K)"), ("x6", "W/(m K)")];
    let expected = [
        ("y*x3/x6", "Nusselt number or Biot number"),
        ("x1*x2*x3/x4", "Reynolds number"),
        ("x4*x5/x6", "Prandtl number"),
    ];
    assert_eq!(named(&of(&simulated(&inputs, ("y", "W/(m^2 K)"), |x| x[0]))), expected);

    let flow = |diffusivity| of(&simulated(&[("v", "m/s"), ("L", "m"), (diffusivity, "m^2/s")], ("y", "1"), |x| x[0]));
    for (diffusivity, name) in
        [("nu", "Reynolds number"), ("alpha", "Péclet number"), ("z", "Reynolds number or Péclet number")]
    {
        assert_eq!(named(&flow(diffusivity))[1].1, name);
    }
    // Any two speeds make a ratio, and few of those are a Mach number.
    assert_eq!(named(&of(&simulated(&[("v1", "m/s"), ("v2", "m/s")], ("y", "1"), |x| x[0])))[1].1, "");
}

#[test]
fn what_the_rows_cannot_show_is_said() {
    let mut table = simulated(&[("a", "1"), ("b", "1"), ("c", "1"), ("m", "kg")], ("y", "1"), |x| x[0]);
    table.columns[1].values = table.columns[0].values.iter().map(|a| a * a).collect();
    table.columns[2].values.fill(3.0);
    let groups = of(&table);
    let found: Vec<Dependence> = groups.groups[1..].iter().map(|group| group.dependence).collect();
    assert_eq!(found, [Dependence::MovesWithOthers, Dependence::MovesWithOthers, Dependence::NeverVaries]);
    assert_eq!(groups.left_out, ["m"]);
    assert!(of(&simulated(&[("L", "m")], ("T", "s"), |x| x[0])).summary().starts_with("No group holds T"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_groups_are_complete_and_ignore_the_order_of_the_columns(
        units in proptest::collection::vec(proptest::sample::select(
            &["m", "m/s", "Pa", "kg/m^3", "Pa s", "m^2/s", "N/m", "1", "1/s", "m^(1/2)", "J"][..]), 0..6),
    ) {
        let names = ["a", "b", "c", "d", "e"];
        let mut inputs = vec![("M", "kg"), ("R", "m"), ("t", "s")];
        inputs.extend(names.into_iter().zip(units.iter().copied()));
        let table = simulated(&inputs, ("F", "N"), |x| x[0]);
        let groups = of(&table).groups;
        prop_assert_eq!(groups.len(), units.len() + 1);
        prop_assert_eq!(groups.iter().filter(|group| group.exponents.contains_key("F")).count(), 1);
        for group in &groups {
            let unit = |name: &str| -> &Unit { &table.columns.iter().find(|c| c.name == name).unwrap().unit };
            let powers = group.exponents.iter().map(|(name, &power)| unit(name).dimension.pow(power.into()));
            prop_assert!(powers.fold(Dimension::none(), |all, power| &all * &power).is_dimensionless());
        }
        inputs.reverse();
        let reversed = of(&simulated(&inputs, ("F", "N"), |x| x[0])).groups;
        prop_assert!(groups.iter().map(|group| &group.exponents).eq(reversed.iter().map(|group| &group.exponents)));
    }
}
