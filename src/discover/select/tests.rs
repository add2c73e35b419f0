use std::f64::consts::TAU;

use super::{Selected, select};
use crate::data::Table;
use crate::discover::predict::convention::saved_column;
use crate::discover::{FitOptions, Selection, fit};
use crate::error::Result;
use crate::read::ReadOptions;
use crate::result::FitResult;
use crate::run::Control;
use crate::units::Reading;

const LAB: &str = "run,fluid,L [cm],m [kg],T1 [°C],T2 [°C],F [N],F_err [%]
1,water,10,1,20,-5,2,1
2,water,20,2,35,15,4,2
3,oil,30,,50,20,6,
4,oil,40,4,60,55,8,2
5,oil,50,5,90,30,10,2
";

fn table(text: &str) -> Table {
    Table::from_reader(text.as_bytes(), "t.csv", &ReadOptions::default()).unwrap()
}

/// Options as `use L; where L > 1`.
fn selection(options: &str) -> Selection {
    let given = |option: &str| -> Vec<String> {
        options.split("; ").filter_map(|given| Some(given.strip_prefix(option)?.trim().to_owned())).collect()
    };
    Selection {
        target: given("target").pop(),
        use_columns: given("use"),
        ignore: given("ignore"),
        conditions: given("where"),
        derived: given("let"),
        constants: given("const"),
        sigma: given("sigma"),
    }
}

fn lab(options: &str) -> Result<Selected> {
    select(&table(LAB), &selection(options))
}

fn inputs(options: &str) -> String {
    lab(options).unwrap().sample.inputs.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(" ")
}

fn assert_close(found: &[f64], expected: &[f64]) {
    let are_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-6 * b.abs());
    assert!(are_close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

#[test]
fn gaps_drop_a_row_only_where_their_column_is_used() {
    assert_eq!((inputs(""), lab("").unwrap().lines), ("L m T1 T2".into(), vec![2, 3, 5, 6]));
    assert_eq!(lab("").unwrap().notes, ["Left out 1 row with gaps: 1 in `m`."]);
    assert_eq!((inputs("ignore m,fluid"), lab("ignore m").unwrap().lines.len()), ("L T1 T2".into(), 5));
    assert_eq!(inputs("use run,L; const c,g=32.2ft/s^2"), "run L c g");
    assert_eq!(inputs("let p = F/L^2; target p"), "m T1 T2");
}

#[test]
fn conditions_know_units() {
    for (condition, lines) in [
        ("L >= 300 mm", [4, 5, 6]),
        ("L > 20", [4, 5, 6]),
        ("0.1 m < L <= 40cm", [3, 4, 5]),
        ("fluid == 'Oil'", [4, 5, 6]),
        ("T1 - T2 > 22 °C", [2, 4, 6]),
        ("T2 > -4 °C and T1 < 160°F", [3, 4, 5]),
        ("F/m > 1.5 m/s^2 and run != 1", [3, 5, 6]),
        ("run < 3 or T1 - 2*T2 + 273.15 K > 20 K", [2, 3, 6]),
    ] {
        assert_eq!(lab(&format!("use L; where {condition}")).unwrap().lines, lines, "{condition}");
    }
}

#[test]
fn derived_columns_know_units_and_carry_error_bars() {
    let derived = |formula: &str| {
        lab(&format!("let x = {formula}; use x; const g; sigma L=1mm")).unwrap().sample.inputs.remove(1)
    };
    assert_close(&derived("T1 - T2").values, &[25.0, 20.0, 30.0, 5.0, 60.0]);
    assert_close(&derived("T1 - 10°C").values[..1], &[10.0]);
    assert_close(&derived("T1 + 10°C").values[..1], &[303.15]);
    assert_close(&derived("m*g").values[..1], &[9.80665]);
    let area = derived("(L - 2cm)^2");
    assert_close(&[area.values[0], area.error_bars.unwrap()[0]], &[0.0064, 0.00016]);
    assert_eq!(area.unit.text, "m^2");
}

#[test]
fn error_bars_come_from_a_column_or_a_figure() {
    let bars = |options: &str| lab(&format!("use L; {options}")).unwrap().sample.target.error_bars;
    assert_close(&bars("").unwrap(), &[0.02, 0.08, 0.16, 0.16, 0.2]);
    assert_close(&bars("sigma 5%").unwrap()[..2], &[0.1, 0.2]);
    assert_close(&bars("sigma 20mN").unwrap(), &[0.02; 5]);
    assert_close(&bars("target T1; sigma 0.9°F").unwrap(), &[0.5; 5]);
    assert_close(&bars("target T1; sigma T2").unwrap()[..2], &[5.0, 15.0]);
    assert_eq!(bars("ignore F_err"), None);
}

#[test]
fn bad_requests_name_their_cause() {
    for (options, expected) in [
        ("target Ff", "has no column `Ff`"),
        ("target fluid", "it holds text"),
        ("where L > 45", "has 1 row to use"),
        ("where L > 3 kg", "`L` is in m, but `3 kg` is in kg"),
        ("where fluid == milk", "it holds water, oil"),
        ("let x = L + m", "is added to"),
        ("let x = h*L", "add --const h"),
        ("let L = 2*m", "is taken"),
        ("const k=3", "add its unit"),
        ("const kk", "choose from g, c"),
        ("sigma 1mm", "cannot be in mm"),
        ("const c; target c", "`c` is constant"),
        ("use F", "no column to predict `F` from"),
    ] {
        let message = lab(options).unwrap_err().to_string();
        assert!(message.contains(expected), "{options}: {message}");
    }
    let spoiled = table("x [m],y [kgg],z [s]\n1,1,1\n2,2,2\n3,3,3\n");
    assert!(select(&spoiled, &selection("")).is_err() && select(&spoiled, &selection("ignore y")).is_ok());
}

/// A fit of exact rows of `law`, whose inputs run through unrelated values.
fn fitted(header: &str, options: &str, law: impl Fn(&[f64]) -> f64) -> FitResult {
    let row = |row: usize| {
        let inputs: Vec<_> = (1..header.split(',').count())
            .map(|column| (1 + (row * row * column + row * 7) % (23 + 6 * column)) as f64)
            .collect();
        inputs.iter().map(|value| format!("{value:.6},")).collect::<String>() + &format!("{:.16e}\n", law(&inputs))
    };
    let table = table(&format!("{header}\n{}", (0..20).map(row).collect::<String>()));
    fit(&table, &FitOptions { selection: selection(options), ..FitOptions::default() }, &Control::default()).unwrap()
}

fn predicted(result: &FitResult, text: &str) -> Result<Vec<f64>> {
    let formula: crate::formula::Expr = result.best().si.parse()?;
    let names = formula.names();
    let columns = names.iter().map(|name| saved_column(result, &table(text), name)).collect::<Result<Vec<_>>>()?;
    formula.evaluate(1, |name| Some(&columns[names.iter().position(|known| *known == name)?][..]))
}

#[test]
fn celsius_is_absolute_in_a_gas_and_a_difference_in_a_kettle() {
    let gas = fitted("n [mol],T [°C],V [L],p [kPa]", "", |x| x[0] * 8.314462618 * (x[1] + 273.15) / x[2]);
    assert_eq!(gas.columns[1].unit.reading, Reading::Absolute);
    assert_close(&predicted(&gas, "n [mol],T [°F],V [L]\n1,77,25\n").unwrap(), &[99158.28]);
    let water = fitted("m [kg],dT [°C],Q [kJ]", "", |x| 4.186 * x[0] * x[1]);
    assert_eq!((water.columns[1].unit.reading, water.best().constants.len()), (Reading::Difference, 1));
    for new in ["m [kg],dT [°C]\n2,10\n", "m [kg],dT [°F]\n2,18\n", "m [g],dT [K]\n2000,10\n"] {
        assert_close(&predicted(&water, new).unwrap(), &[83720.0]);
    }
    let warming = fitted("m [kg],Q [kJ],dT [°F]", "", |x| 1.8 * x[1] / (4.186 * x[0]));
    assert_close(&predicted(&warming, "m [kg],Q [J]\n2,83720\n").unwrap(), &[10.0]);
    let in_kelvins = fitted("m [kg],dT [K],Q [kJ]", "", |x| 4.186 * x[0] * x[1]);
    assert!(predicted(&in_kelvins, "m [kg],dT [°C]\n2,10\n").unwrap_err().to_string().contains("delta_degC"));
}

#[test]
fn cycles_and_radians_convert() {
    for options in ["", "let u = r*n; use u"] {
        let rim = fitted("r [m],n [rpm],v [m/s]", options, |x| TAU * x[0] * x[1] / 60.0);
        for new in ["n [Hz]\n1,1", "n [rad/s]\n1,6.283185307", "n [deg/s]\n1,360", "n [1/min]\n1,60"] {
            assert_close(&predicted(&rim, &format!("r [m],{new}\n")).unwrap(), &[TAU]);
        }
        assert!(predicted(&rim, "r [m],n [kg]\n1,1\n").unwrap_err().to_string().contains("`n` is in kg"));
        assert!(predicted(&rim, "r [m],n\n1,1\n").unwrap_err().to_string().contains("`n` has no unit"));
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn no_option_makes_the_selection_panic(
        option in "where |where L > |let x = |let |const |const k=|sigma |use ",
        text in r"(L|T1|fluid|m|cm|°C|2|0|1e308|\.5| and |<=|exp|[-+*/^()\[\]=,% ²π]|\PC){0,8}",
    ) {
        if let Ok(Selected { sample, .. }) = lab(&(option + &text)) {
            proptest::prop_assert!(sample.inputs.iter().flat_map(|input| &input.values).all(|value| value.is_finite()));
        }
    }
}
