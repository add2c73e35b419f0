use super::Selection;
use super::select::{Selected, select};
use crate::data::Table;
use crate::error::Result;
use crate::read::ReadOptions;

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
