use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::data::Role;
use crate::units::Reading;

fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Table> {
    let table = Table::from_reader(bytes.as_ref(), "t.csv", options)?;
    table.check_columns(|_| true).map(|()| table)
}

fn read(text: &str) -> Table {
    read_with(text, &ReadOptions::default()).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_with(bytes, &ReadOptions::default()).unwrap_err().to_string()
}

fn quantities(table: &Table) -> Vec<&crate::data::Column> {
    table
        .columns
        .iter()
        .zip(&table.roles)
        .filter(|(_, role)| **role == Role::Quantity)
        .map(|(column, _)| column)
        .collect()
}

fn are_close(found: &[f64], expected: &[f64]) -> bool {
    found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-12 * b.abs())
}

fn is_pendulum(table: &Table) -> bool {
    let [.., length, period] = quantities(table)[..] else { return false };
    (length.unit.dimension.to_string(), period.unit.dimension.to_string()) == ("m".into(), "s".into())
        && are_close(&length.values, &[0.125, 0.2, 0.315, 0.45])
        && are_close(&period.values, &[0.708, 0.897, 1.132, 1.348])
}

/// The pendulum's rows in the shape of `row`, where `L`, `T` and `N` stand for the values and the row's number.
fn pendulum(header: &str, row: &str, decimal: &str) -> String {
    let rows = [("12.5", "0.708"), ("20", "0.897"), ("31.5", "1.132"), ("45", "1.348")].into_iter().zip(1..);
    let fill = |((length, period), number): ((&str, &str), i32)| {
        row.replace('L', &length.replace('.', decimal))
            .replace('T', &period.replace('.', decimal))
            .replace('N', &number.to_string())
    };
    header.to_owned() + &rows.map(fill).collect::<String>()
}

#[test]
fn every_layout_gives_the_same_table() {
    let layouts = [
        ("L [cm],T [s]\n", "L,T\n", "."),
        ("\u{feff}L (cm);T (s)\r\n", "L;T\r\n", ","),
        ("L / cm\tT / s\r", "L\tT\r", ","),
        ("L/cm,T/s\n", "\"L\",\"T\"\n", ","),
        ("\"L, cm\", \"T, s\",\n", "  L,  T,\n\n", "."),
        ("Pendulum, bench 3;\n\nLänge in cm;Periode in s\n", "L;T\n", ","),
        ("# simple pendulum\n# steel bob\n#  L(cm)  T(s)\n", "  L   T\n", "."),
        ("% Model: pendulum\n% L (cm) T (s)\n", "L T\n", "."),
        ("# L T\n# cm s\n", "L T\n# checked twice\n", "."),
        ("Pendulum data\nL [cm] T [s]\n", "L T\n", ","),
        ("String length (cm)   Swing period (s)\n------   -----\n", "L   T\n", "."),
        ("String length (cm)\tT (s)\n", "L\t\t\tT\n", "."),
        ("bob      L / cm   T / s\n", "big one  L   T\n", "."),
        ("```\n| L [cm] | T [s] |\n|---|--:|\n", "| L | T |\n", "."),
        ("length_cm,period_s\n", "L,T\n", "."),
        ("L,T\n", "L cm,Ts\n", "."),
        ("L  T\n", "L cm  T s\n", "."),
        ("L [cm],T [s]\n", "L cm,T ± 0.002\n", "."),
        ("Length,Period\ncm,s\n", "L,T\n", "."),
        ("run,Length,Period\n,[cm],[s]\n,ruler,stopwatch\n", "N,L,T\n", "."),
        ("Operator,Kim\nRate,1000\nPoints,4\nL [cm],T [s]\n", "L,T\n", "."),
        ("Rate,Points\n1000,4\n\nL [cm],T [s]\n", "L,T\n", "."),
        ("sep=;\nInput;Output\nL [cm];T [s]\n", "L;T\n;\n", "."),
        (",L [cm],T [s]\n", "N,L,T\n", "."),
        ("#,L [cm],T [s]\n", "N,L,T\n", "."),
        ("Trial no.,date,L [cm],T [s],note\n", "N,2026-03-1N,L,T,\"fine, \"\"ok\"\"\nreally\"\n", "."),
        ("L [cm],T [s],note\n", "L,T\n", "."),
        ("\"L\n[cm]\",\"T\n[s]\"\n", "+Le0,T×10^0\n", "."),
        ("L [cm],L_err [mm],T [s],u(T)\n", "L,1,T,0.01\n", "."),
        (
            "# %ECSV 1.0\n# ---\n# datatype:\n# - name: L\n#   unit: cm\n#   meta: {unit: kg}\n# - {name: T, description: 'a, b',\n#   unit: s}\n# schema: x\nL T\n",
            "L T\n",
            ".",
        ),
    ];
    for (header, row, decimal) in layouts {
        for footer in ["", "End of data\n"] {
            let text = pendulum(header, row, decimal) + footer;
            let table = read(&text);
            assert!(is_pendulum(&table) && quantities(&table).len() == 2, "{text}\n{table:?}");
        }
    }
    assert!(is_pendulum(&read(&(pendulum("L [cm],T [s]\n", "L,T\n", ".") + "Mean,1.02\nL [cm],T [s]\n"))));
}

#[test]
fn encodings_keep_their_units() {
    for unit in ["µm", "°C", "m²", "Å", "°", "µA", "kg·m", "m³", "°F", "µs", "‰"] {
        let text = format!("x [{unit}],y [s]\n1,2\n3,4\n");
        let utf16 = [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        for bytes in [encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(), utf16] {
            assert_eq!(read_with(bytes, &ReadOptions::default()).unwrap().columns[0].unit.text, unit);
        }
    }
}

#[test]
fn workbooks_give_the_same_table() {
    let xlsx: &[u8] = include_bytes!("fixtures/pendulum.xlsx");
    for bytes in [xlsx, include_bytes!("fixtures/pendulum.xls"), include_bytes!("fixtures/pendulum.ods")] {
        let table = read_with(bytes, &ReadOptions::default()).unwrap();
        assert!(is_pendulum(&table), "{table:?}");
        assert!(refusal(&bytes[..bytes.len() / 2]).contains("not a workbook"));
    }
    let sheet = |name: &str| read_with(xlsx, &ReadOptions { sheet: Some(name.into()), ..ReadOptions::default() });
    assert!(are_close(&sheet("2").unwrap().columns[0].values, &[0.25, 0.07, 0.5, 1.0]));
    assert!(sheet("Results").unwrap_err().to_string().contains("`About`, `Data`"));
}

#[test]
fn headers_give_their_units() {
    let cases = "v [m/s] = m/s; k (W/(m K)) = W/(m K); v / m s^-1 = m s^-1; v/(m/s) = m/s; 1/T [1/K] = 1/K; T (C) = degC; \
        Q (C) = C; Time (S) = s; MASS (G) = g; Force (N) (avg) = N; [S] (mM) = mM; speed_m_s = m/s; rho_kg_m3 = kg/m3; v_m_per_s = m/s; \
        torque_N_m = N m; temp_C = degC; T_in_degC = degC; mass_g = g; time_min = min; Absorbance (AU) = a.u.; \
        log L [L_sun] = 1; Speed (in km/h) = km/h; \
        p [in Hg] = in Hg; D (m) ×10^-3 = (m) ×10^-3; L / cm ± 0.1 = cm; L (±0.1 cm) = cm; L (cm, ±0.1) = cm; \
        Length (L) (cm) = cm; Weight (g) = g; L [MM] = MM; PM10 [ppm] = ppm; x10 [m] = m; \
        Period (T) = ; Mass (m) = ; Temp (min) = ; 1 / T = ; x / y = ; x(t) = ; T_c = ; x_min = ; F_g = ; k_N_m = ; L/D = ; 1/T = ; x[0] = ; sin(a) = ; v (raw) = ; N = ; speed_ms = ; \
        C_d = ; x_bar = ; dV/dt = ; Period (measured) = ";
    for (header, unit) in cases.split("; ").map(|case| case.split_once(" = ").unwrap()) {
        let table = read(&format!("{header};y [s]\n1.5;2\n3.5;4\n"));
        assert_eq!(table.columns[0].unit.text, unit, "{header}");
    }
}

#[test]
fn a_unit_that_may_be_meant_otherwise_gets_a_hint() {
    for (header, hint) in [("t [s],a [g]", "--unit a=g0"), ("X [M],Y [KG]", "--unit X=m"), ("t [s],T [C]", "degC")] {
        assert!(read(&format!("{header}\n1,2\n")).guesses[0].1.contains(hint), "{header}");
    }
}

#[test]
fn names_are_free_and_distinct() {
    let table = read("lambda,pi,E,a b,a_b,x,x,2θ,µ\n1.5,2,3,4,5,6,7,8,9\n");
    let names: Vec<_> = table.columns.iter().map(|column| column.name.as_str()).collect();
    assert_eq!(names, ["lambda_", "pi_", "E", "a_b_2", "a_b", "x", "x_2", "x2θ", "μ"]);
    assert_eq!((table.find("lambda"), table.find("2θ")), (Ok(0), Ok(7)));
    assert_ne!(table.columns[0].unit.dimension, table.columns[1].unit.dimension);
}

#[test]
fn marks_are_settled_by_evidence_or_by_the_user() {
    let first = |cells: &str, other: &str, decimal| {
        let text = cells.split('|').fold("x [1];y [1]\n".to_owned(), |text, cell| format!("{text}{cell};{other}\n"));
        read_with(text, &ReadOptions { decimal, ..ReadOptions::default() }).map(|table| table.columns[0].values[0])
    };
    for (cells, other, expected) in [
        ("1,234|0,5", "1", 1.234),
        ("1,234|2,345", "0,5", 1.234),
        ("1,234|2,345.5", "1", 1234.0),
        ("1.234|1.234.567", "1", 1234.0),
        ("1.234|2.345", "1", 1.234),
        ("−1 234,5|2", "1", -1234.5),
        ("1'234.5|2", "1", 1234.5),
        ("1.5D+02|2", "1", 150.0),
        ("1,5·10⁻³|2", "1", 0.0015),
    ] {
        assert_eq!(first(cells, other, None), Ok(expected), "{cells}");
    }
    for (cells, other) in
        [("1,234|2,345", "1"), ("1,234|980", "0.5"), ("1.234|980", "1"), ("1.234|2.345", "0,5"), ("1,234|0.9", "1")]
    {
        assert!(first(cells, other, None).unwrap_err().to_string().contains("--decimal"), "{cells}");
    }
    assert_eq!(first("1,234|980", "1", Some(Decimal::Point)), Ok(1234.0));
    assert_eq!(first("1,234|980", "1", Some(Decimal::Comma)), Ok(1.234));
}

#[test]
fn cells_may_differ_in_unit_and_show_their_rounding() {
    let table = read("L,p [kPa],x [1]\n12.5 cm,101.325,-9999\n1.2 m,1.5,1\n8 mm,0.25,2\nNA,-,3\n");
    assert!(are_close(&table.columns[0].values[..3], &[0.125, 1.2, 0.008]));
    assert!(are_close(&[table.columns[1].rounding.absolute, table.columns[1].rounding.relative], &[1.0, 1e-6]));
    assert!(table.columns[1].values[3].is_nan() && table.columns[2].values[0].is_nan());
    let stored = Table::from_columns([("p", "kPa", vec![101.325, 1.5, 0.25])]).unwrap();
    assert_eq!(stored.columns[0].rounding, table.columns[1].rounding);
}

#[test]
fn error_bars_and_counters_are_told_from_quantities() {
    let role = |header: &str, cells: [f64; 4]| {
        let rows = cells.iter().zip(1..).map(|(cell, row)| format!("{},{},{cell}\n", row * row, 100 * row));
        read(&format!("m [kg],T [K],{header}\n{}", rows.collect::<String>())).roles[2]
    };
    let (estimated, measured) = ([0.5; 4], [1.25, 2.75, 4.5, 7.25]);
    for header in
        ["T_err", "err_T [°C]", "T error (%)", "sigma_T [K]", "u(T)", "e_T", "Terr", "± [K]", "uncertainty", "σT"]
    {
        assert_eq!(role(header, measured), Role::ErrorBarOf(1), "{header}");
    }
    assert_eq!(role("dT [K]", estimated), Role::ErrorBarOf(1));
    for header in ["dT [K]", "ΔT [K]", "sigma_T [Pa]", "sigma [K]", "u [K]", "e [K]"] {
        assert_eq!(role(header, measured), Role::Quantity, "{header}");
    }
    let first = |name: &str| read(&format!("{name},h,v\n0,1.5,2\n1,2.5,3\n2,3.1,4\n")).roles[0];
    assert_eq!(["shot", "i", "t", "day"].map(first), [Role::Counter, Role::Counter, Role::Quantity, Role::Quantity]);
    // The number of a harmonic is the only input, not a counter.
    assert_eq!(read("n,f [Hz]\n1,110\n2,220\n3,330\n").roles[0], Role::Quantity);
}

#[test]
fn options_override_the_file() {
    let (units, definitions) =
        (vec!["L=smoot".into(), "n=cells/mL".into()], vec!["smoot=1.7018m".into(), "cells".into()]);
    let options = ReadOptions { units, definitions, header_line: Some(2), ..ReadOptions::default() };
    let table = read_with("left,right,other\nL [what],n,T\n1,2,3\n", &options).unwrap();
    assert_eq!((table.columns[0].values[0], table.columns[1].unit.dimension.to_string()), (1.7018, "cells/m^3".into()));
    assert_eq!(table.columns[2].unit.reading, Reading::Unknown);
    assert!(read_with("t,u\na,b\n1,2\n", &options).unwrap_err().to_string().contains("--unit names `L`"));
}

#[test]
fn bad_files_get_a_message_that_names_the_place() {
    for (text, expected) in [
        ("", "t.csv: it is empty"),
        ("L [m],T [s]\n", "no rows of numbers"),
        (
            "L [m],m [kgg]\n1,2\n",
            "column 2 (`m [kgg]`) of t.csv cannot be used: unknown unit `kgg`: did you mean `kg`?",
        ),
        ("L (m),m (kgg)\n1,2\n", "did you mean `kg`?"),
        ("L,m\ncm,kgg\n1,2\n", "did you mean `kg`?"),
        ("D×10^9 [m],T [s]\n1,2\n", "multiply or divide"),
        ("Temp (deg),T [s]\n1,2\n", "is an angle"),
        ("L [m],T [s]\ncm,s\n1,2\n", "gives it another, `cm`"),
        ("L [m],T [s]\n1,2\n3;4\n6,7\n", "line 3 has 1 cell"),
        ("L [m],T [s]\n1,a\n2,3\n", "`a` on line 2"),
        ("L,T\n1,abc\n2,3\n3,4\n", "`abc` on line 2"),
        ("L [m],T [s]\n1,2\n\nL [cm],T [s]\n5,6\n7,8\n", "line 4 holds text"),
        ("L [m],m [ton]\n1,2\n", "`short_ton`"),
        ("L [m],T [s]\n1,2\n3,4,5\n6,7\n", "line 3 has 3 cells"),
        ("L [m],T [s]\n1,2\n3\n6,7\n", "line 3 has 1 cell"),
        ("L [m],T [s]\n12,5,0,7\n20,5,0,9\n", "decimal marks"),
        ("L [m] v [m/s] T [s]\n1 2 3\n4   6\n7 8 9\n", "line 3 has 2 cells"),
        ("L [m],T [s]\nabout 1,2\n3,4\n5,6\n", "`about 1` on line 2"),
        ("L [m],T [s]\n1,2\n3,<4\n5,6\n", "`<4` on line 3"),
        ("L [m],T [s]\n1,2\n3,4 kg\n5,6\n", "`4 kg` on line 3"),
        ("L [m],T [s]\n1,2\n3,4\nL [cm],T [s]\n5,6\n", "line 4 holds text"),
        ("L [m],T [s]\n1,2\n3,\"4\n5,6\n", "quote opens on line 3"),
        ("\0\u{1}\u{2}1,2\n", "neither text nor a workbook"),
    ] {
        assert!(refusal(text).contains(expected), "{text}\n{}", refusal(text));
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    assert!(refusal("1".repeat(limits::MAX_LINE_BYTES + 1)).contains("longer than 1 MB"));
    assert!(refusal("1,".repeat(limits::MAX_COLUMNS + 1)).contains("more than 4096 columns"));
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("content.xml", zip::write::SimpleFileOptions::default()).unwrap();
    let billions = r#"<table:table table:name="a"><table:table-row table:number-rows-repeated="1000000">
        <table:table-cell table:number-columns-repeated="4000" office:value-type="float" office:value="1"/>
        </table:table-row></table:table>"#;
    archive.write_all(billions.as_bytes()).unwrap();
    assert!(refusal(archive.finish().unwrap().into_inner()).contains("million cells"));
}

#[test]
fn one_column_of_one_row_is_a_table() {
    for text in ["a [cm]\n1.5\n", "a (cm)\n1,5", "a\n1.5 cm\n", "Semi-major axis in cm\n1.5\n", "a\ncm\n1.5\n"] {
        assert_eq!(read(text).columns.iter().map(|column| &column.values[..]).collect::<Vec<_>>(), [[0.015]], "{text}");
    }
}

#[test]
fn a_large_file_keeps_its_rows_in_order() {
    let rows = (0..150_000).map(|row| format!("{}.{:03};{row}\n", 1 + row % 999, row % 7));
    let table = read(&format!("x [1];y [1]\n{}1.000.000;150000", rows.collect::<String>()));
    let expected = |row: u32| [f64::from(1000 * (1 + row % 999) + row % 7), f64::from(row)];
    assert!((0..150_000).all(|row| [0, 1].map(|column| table.columns[column].values[row as usize]) == expected(row)));
    assert_eq!(table.lines.of(150_000), 150_002);
}

#[test]
fn rows_keep_their_lines_across_chunks() {
    let table = read(&format!("# title\nx [m],y [s]\r\n{}", "1.5,\"2\"\r\n\r\n".repeat(20_000)));
    assert_eq!((table.rows(), table.lines.of(0), table.lines.of(19_999)), (20_000, 3, 40_001));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// Keeping the cells turns the fast path off.
    #[test]
    fn the_fast_path_agrees_with_the_plain_one(
        separator in prop::sample::select(&[",", ";", "\t", " "][..]),
        rows in prop::collection::vec(
            (r#"ab|"a, b"|12|Mean|#c||ä|a"b"#, r#"[1-9]\.[0-9]{3}|-?[0-9]{1,4}| 2.5 |"7"|NA||1e400|1\.234\.567"#, "[0-9]|1,5|3 cm", "\n|\n|\r\n|\n\n|\r"),
            0..12,
        ),
    ) {
        let rows = rows.iter().map(|(word, x, y, end)| [word.as_str(), x, y].join(separator) + end);
        let text = ("id,x[m],y[m]\n".to_owned() + &"a,1,2\n".repeat(70)).replace(',', separator) + &rows.collect::<String>();
        let read = |keep_cells| Table::from_reader(text.as_bytes(), "t.csv", &ReadOptions { keep_cells, ..ReadOptions::default() });
        prop_assert_eq!(format!("{:?}", read(false)), format!("{:?}", read(true).map(|table| Table { cells: None, ..table })));
    }

    #[test]
    fn numbers_read_as_the_standard_library_reads_them(text in r"[-+]?[0-9]{1,22}(\.[0-9]{0,22})?([eE][-+]?[0-9]{1,3})?") {
        let digits = text.split(['e', 'E']).next().unwrap().replace(['+', '-', '.'], "");
        for padded in [text.clone(), format!("{text};12345678")] {
            let number = number::leading_plain(padded.as_bytes(), &mut 0, true).unwrap();
            prop_assert_eq!((Ok(number.value), number.mantissa), (text.parse(), digits.parse().unwrap_or(u64::MAX)));
        }
    }

    #[test]
    fn any_header_gives_a_name_that_a_formula_can_use(
        header in r"(T|L|log|err| in |cm|°C|1|[_/ ,\[\](){}±²]|\PC){0,12}",
    ) {
        let table = Table::from_headers([(header, vec![1.5, 2.5])], &ReadOptions::default());
        for column in table.map(|table| table.columns).unwrap_or_default() {
            prop_assert_eq!(column.name.parse(), Ok(crate::formula::Expr::Name(column.name.clone())));
        }
    }

    #[test]
    fn no_file_makes_the_reader_panic(
        text in r#"(1|25|0.5|1,234|e9|x|T \[s\]|cm|TOA5|# %ECSV|NA|---|±|[,,;\t \n\n\n\r"\#|]|\PC){0,50}"#,
    ) {
        if let Ok(table) = Table::from_reader(text.as_bytes(), "t.csv", &ReadOptions::default()) {
            prop_assert!(table.columns.iter().all(|column| column.values.len() == table.rows()));
        }
    }
}
