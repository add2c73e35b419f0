use super::*;

/// Saved by the first release from `PLANETS`, and cut to two laws. It must never be regenerated.
const FORMAT_1: &str = include_str!("../fixtures/planets.format-1.json");

fn cells(csv: &str) -> Vec<Vec<String>> {
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes()).into_records();
    records.map(|record| record.unwrap().iter().map(str::to_owned).collect()).collect()
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

#[test]
fn a_result_of_format_1_predicts_in_other_units() {
    let bodies = "T [year],body,a [km]\n4.60,Ceres,4.137e8\n,\"Pluto, dwarf\",5.906e9\n1.0,lost,\n";
    let desk = Desk::with(&[("law.json", FORMAT_1), ("bodies.csv", bodies)]);
    let rows = cells(&desk.output("predict law.json bodies.csv"));
    let header = ["T_observed [year]", "body", "a [km]", "T [day]", "T_lower [day]", "T_upper [day]", "extrapolated"];
    assert_eq!(rows[0], header);
    assert_eq!([&rows[1][..3], &rows[1][6..]].concat(), ["4.60", "Ceres", "4.137e8", "false"]);
    let [value, lower, upper] = [3, 4, 5].map(|column| number(&rows[1][column]));
    assert!((value - 1679.5).abs() < 0.5 && lower < value && value < upper && upper - lower < 5.0, "{rows:?}");
    assert_eq!([&rows[2][1], &rows[2][6]], ["Pluto, dwarf", "true"]);
    assert_eq!(rows[3][3..6], ["", "", ""]);
}

#[test]
fn a_result_of_format_1_opens_whole() {
    fn is_within(old: &Value, new: &Value) -> bool {
        match (old, new) {
            (Value::Object(old), _) => old.iter().all(|(key, old)| is_within(old, &new[key])),
            (Value::Array(old), Value::Array(new)) => {
                old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_within(old, new))
            }
            _ => old == new,
        }
    }
    let saved_again = similitude::FitResult::from_json(FORMAT_1).unwrap().to_json();
    assert!(is_within(&serde_json::from_str(FORMAT_1).unwrap(), &serde_json::from_str(&saved_again).unwrap()));
}

#[test]
fn one_row_in_another_order_is_enough() {
    let desk = Desk::with(&[("drag.csv", &drag()), ("new.csv", "A [m^2];v [km/h];rho [g/cm^3]\n0,005;18;0,5\n")]);
    desk.write("law.json", &desk.output("fit drag.csv --json"));
    let rows = cells(&desk.output("predict law.json new.csv"));
    assert_eq!(rows[1][..3], ["0.005", "18", "0.5"]);
    assert!((number(&rows[1][3]) / (0.235 * 500.0 * 25.0 * 0.005) - 1.0).abs() < 0.01);

    desk.write("again.csv", &desk.output("predict law.json drag.csv"));
    let twice = cells(&desk.output("predict law.json again.csv"));
    assert!(twice[0].iter().enumerate().all(|(k, header)| !twice[0][..k].contains(header)), "{:?}", twice[0]);
    assert!(twice[1..].iter().all(|row| row[4] == row[8] && row[11] == "false"));
}

#[test]
fn derived_columns_and_known_constants_come_from_the_result() {
    let table = simulated("top [cm],bottom [cm],v [m/s]", 20, |_, uniform| {
        let (top, bottom) = (100.0 + 100.0 * uniform(), 90.0 * uniform());
        vec![top, bottom, (0.1962 * (top - bottom)).sqrt() * (0.995 + 0.01 * uniform())]
    });
    let desk = Desk::with(&[("fall.csv", &table), ("new.csv", "bottom [m],top [m]\n0.5,1.5\n")]);
    desk.write("law.json", &desk.output("fit fall.csv --let h=top-bottom --const g=9.81m/s^2 --use h --json"));
    assert!((number(&cells(&desk.output("predict law.json new.csv"))[1][2]) - 4.43).abs() < 0.02);
}

#[test]
fn text_stays_text_in_a_spreadsheet() {
    let desk = Desk::with(&[("law.json", FORMAT_1), ("new.csv", "=name,a [au],shift [m]\n=1+1,1,-2\n@sum,2,+3\n")]);
    let rows = cells(&desk.output("predict law.json new.csv"));
    assert_eq!([&rows[0][0], &rows[1][0], &rows[2][0], &rows[1][2]], ["'=name", "'=1+1", "'@sum", "-2"]);
}

#[test]
fn refuses_what_it_cannot_apply() {
    let desk = Desk::with(&[
        ("law.json", FORMAT_1),
        ("later.json", &FORMAT_1.replace("\"format\": 1", "\"format\": 2")),
        ("cut.json", &FORMAT_1[..FORMAT_1.find("\"columns\"").unwrap()]),
        ("edited.json", &FORMAT_1.replace("\"name\": \"k1\",", "\"name\": \"k9\",")),
        ("planets.csv", PLANETS),
        ("missing.csv", "b [au]\n1\n"),
        ("mass.csv", "a [kg]\n1\n"),
        ("bare.csv", "a\n1\n"),
    ]);
    desk.refuses("predict law.json missing.csv", "the law needs `a`");
    desk.refuses("predict law.json mass.csv", "`a` is in kg, which does not convert to the au");
    desk.refuses("predict law.json bare.csv", "has no unit");
    desk.refuses("predict law.json planets.csv --law 11", "lists only");
    desk.refuses("predict later.json planets.csv", "later release");
    desk.refuses("predict planets.csv law.json", "planets.csv is not a result");
    desk.refuses("predict cut.json planets.csv", "not a result");
    desk.refuses("predict edited.json planets.csv", "`k1`");
}
