//! Exported code is run or compiled, and must agree with `predict`.
//!
//! The ignored tests need other programs: `cargo test --test export -- --include-ignored`.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use similitude::Expr;
use tempfile::TempDir;

const SIMILITUDE: &str = env!("CARGO_BIN_EXE_similitude");
/// Names that each language has a use for, and units with a scale and an offset.
const HEADER: &str = "int [cm],np [degC],ρ [g/cm^3],M_PI [1],y0 [degF]";
const ROWS: [[f64; 4]; 3] = [[12.0, 21.5, 1.2, -0.4], [80.0, -40.0, 0.7, 0.3], [33.0, 150.0, 7.9, -0.9]];
/// Between them: every function, roots of negative numbers, and each trap of precedence.
const FORMULAS: [&str; 5] = [
    "k1*sqrt(int)*np^(3/2)/(2*pi*ρ)",
    "-int^2*k1 + exp(-M_PI^2) - np/(ρ - int)/3 + 2^(-int) + (np^M_PI)^int",
    "k1*M_PI^(1/3) + M_PI^(-2/3) + 9/M_PI^(1/3) + M_PI^(3/5)/sign(M_PI - int) + abs(M_PI)",
    "k1*expm1(M_PI)/log1p(M_PI) + log(np)^2*sin(int)/cos(M_PI) - tan(M_PI)^3",
    "asin(M_PI)*acos(M_PI)/atan(ρ) + k1*sinh(M_PI)*cosh(int)*tanh(int/0.37)^k1",
];

fn run(folder: &Path, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).current_dir(folder).output();
    let output = output.unwrap_or_else(|cause| panic!("cannot run {program}: {cause}"));
    let [printed, complaints] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(output.status.success(), "{program} {arguments:?}: {printed}{complaints}");
    printed
}

/// A saved result whose answer is a given formula, and what `predict` makes of `ROWS`.
struct Case {
    folder: TempDir,
    result: Value,
    is_si: bool,
    /// For each row, the used inputs and the prediction.
    rows: Vec<(Vec<f64>, f64)>,
    /// For each row, all inputs.
    cells: Vec<Vec<f64>>,
}

impl Case {
    fn new(formula: &str, is_si: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let line = |k: u32| format!("{k},{},{},{},{}\n", k * k, 9 - k, k % 3 + 1, 40 + 7 * k);
        fs::write(folder.path().join("old.csv"), format!("{HEADER}\n{}", (1..8).map(line).collect::<String>()))
            .unwrap();
        let saved = run(folder.path(), SIMILITUDE, &["fit", "old.csv", "--json", "--monomial", "--ignore-units"]);
        let mut result: Value = serde_json::from_str(&saved).unwrap();
        let formula: Expr = formula.parse().unwrap();
        result["laws"][0]["structure"] = json!(formula);
        result["laws"][0]["constants"][0]["value"] = json!(1.7);
        fs::write(folder.path().join("law.json"), result.to_string()).unwrap();

        let inputs = HEADER.rsplit_once(',').unwrap().0;
        fs::write(folder.path().join("new.csv"), format!("{inputs}\n{}", ROWS.map(|row| listed(&row) + "\n").concat()))
            .unwrap();
        let predicted = run(folder.path(), SIMILITUDE, &["predict", "law.json", "new.csv"]);
        let predicted = predicted.lines().skip(1).map(|line| line.split(',').nth(4).unwrap().parse::<f64>().unwrap());
        let convert = |column: usize, typed: f64| {
            let [scale, offset] =
                ["scale", "offset"].map(|key| result["columns"][column]["unit"][key].as_f64().unwrap());
            if is_si { typed * scale + offset } else { typed }
        };
        let cells: Vec<Vec<f64>> = ROWS.iter().map(|row| (0..4).map(|k| convert(k, row[k])).collect()).collect();
        let is_used = |k: &usize| formula.names().contains(&result["columns"][k]["name"].as_str().unwrap());
        let row = |(cells, y): (&Vec<f64>, f64)| ((0..4).filter(is_used).map(|k| cells[k]).collect(), convert(4, y));
        Self { rows: cells.iter().zip(predicted).map(row).collect(), cells, folder, result, is_si }
    }

    fn all() -> impl Iterator<Item = Self> {
        FORMULAS.into_iter().zip([false, true].into_iter().cycle()).map(|(formula, is_si)| Self::new(formula, is_si))
    }

    fn export(&self, language: &str) -> String {
        self.run(SIMILITUDE, &["export", "law.json", language, "--si"][..3 + usize::from(self.is_si)])
    }

    fn run(&self, program: &str, arguments: &[&str]) -> String {
        run(self.folder.path(), program, arguments)
    }

    fn write(&self, name: &str, contents: String) {
        fs::write(self.folder.path().join(name), contents).unwrap();
    }

    fn assert_agrees<'a>(&self, printed: impl IntoIterator<Item = &'a str>) {
        let values: Vec<f64> = printed.into_iter().map(|text| text.parse().expect(text)).collect();
        assert_eq!(values.len(), ROWS.len());
        for (value, (_, expected)) in values.iter().zip(&self.rows) {
            assert!((value / expected - 1.0).abs() < 1e-9, "{value} for {expected}: {}", self.export("python"));
        }
    }

    #[cfg(unix)]
    fn assert_c_agrees(&self) {
        let code = self.export("c");
        let name = code.split("double ").nth(1).unwrap().split('(').next().unwrap();
        let call = |(inputs, _): &(Vec<f64>, f64)| format!("printf(\"%.17g\\n\", {name}({}));", listed(inputs));
        let calls: String = self.rows.iter().map(call).collect();
        self.write("law.c", format!("{code}#include <stdio.h>\nint main(void) {{ {calls} }}\n"));
        self.run("cc", &["-Wall", "-Wextra", "-pedantic", "-Werror", "law.c", "-o", "law", "-lm"]);
        self.assert_agrees(self.run(self.folder.path().join("law").to_str().unwrap(), &[]).lines());
    }

    fn assert_python_agrees(&self) {
        let code = self.export("python");
        let name = code.split("def ").nth(1).unwrap().split('(').next().unwrap();
        let rows: String = self.rows.iter().map(|(inputs, _)| format!("[{}],", listed(inputs))).collect();
        self.write("law.py", format!("{code}\nprint(*{name}(*zip({rows})))\n"));
        self.assert_agrees(self.run("python3", &["-W", "error", "law.py"]).split_whitespace());
    }

    /// Puts text that would be code wherever an edited result can hold text.
    fn with_code_for_text(mut self) -> Self {
        let code = "\"\"\" */ \\\n#error\nraise SystemExit(1)\r\t=1+1,\\input{none}} $ ??/";
        let renamed = |name: &str| (format!("\"{name}\""), json!(format!("{name}{code}")).to_string());
        for column in self.result["columns"].as_array_mut().unwrap() {
            (column["header"], column["unit"]["text"]) = (json!(code), json!(code));
        }
        self.result["laws"][0]["constants"][0]["unit"] = json!(code);
        let names = ["int", "y0", "k1"].map(renamed);
        self.write("law.json", names.iter().fold(self.result.to_string(), |text, (old, new)| text.replace(old, new)));
        self
    }
}

fn listed(values: &[f64]) -> String {
    values.iter().map(|value| format!("{value:?}")).collect::<Vec<_>>().join(",")
}

#[test]
#[cfg(unix)]
fn c_agrees_with_predict() {
    Case::all().chain([Case::new(FORMULAS[0], false).with_code_for_text()]).for_each(|case| case.assert_c_agrees());
}

#[test]
#[ignore = "needs python3 with NumPy"]
fn python_agrees_with_predict() {
    Case::all()
        .chain([Case::new(FORMULAS[0], false).with_code_for_text()])
        .for_each(|case| case.assert_python_agrees());
}

#[test]
#[ignore = "needs Gnumeric's ssconvert"]
fn a_spreadsheet_agrees_with_predict() {
    for case in Case::all() {
        let formula = case.export("spreadsheet").lines().next().unwrap().to_owned();
        let line = |(row, cells): (u32, &Vec<f64>)| {
            let moved =
                "ABCD".chars().fold(formula.clone(), |text, c| text.replace(&format!("{c}2"), &format!("{c}{row}")));
            format!("{},\"{moved}\"\n", listed(cells))
        };
        case.write("sheet.csv", format!("a,b,c,d,y\n{}", (2..).zip(&case.cells).map(line).collect::<String>()));
        case.run("ssconvert", &["--recalc", "sheet.csv", "values.csv"]);
        let values = fs::read_to_string(case.folder.path().join("values.csv")).unwrap();
        case.assert_agrees(values.lines().skip(1).map(|line| line.rsplit(',').next().unwrap()));
    }
}

#[test]
fn only_the_first_line_of_a_spreadsheet_export_is_a_formula() {
    let exported = Case::new(FORMULAS[0], false).with_code_for_text().export("spreadsheet");
    assert_eq!(exported.lines().count(), 5);
    assert!(exported.lines().skip(1).all(|line| line.starts_with(['G', 'C'])));
    assert!(!exported[1..].contains(['=', '\t', '\r', ',', ';', '"']));
}

#[test]
fn latex_reads_back_as_the_same_law() {
    let spellings = [
        (r"\frac{", "("),
        ("}{", ")/("),
        (r"\sqrt[3]", "cbrt"),
        (r"\left\lvert ", "abs("),
        (r"\right\rvert", ")"),
        (r"\left", ""),
        (r"\right", ""),
        (r"\,", "*"),
        (r"\cdot", "*"),
        (r"\operatorname{sgn}", "sign"),
        (r"\arc", "a"),
        (r"\rho", "ρ"),
        (r"\mathrm", ""),
        ("\\", ""),
        ("{", "("),
        ("}", ")"),
    ];
    for formula in FORMULAS {
        let case = Case::new(formula, true);
        let latex = case.export("latex").replace(r"M_{\mathrm{PI}}", "M_PI").replace("k_{1}", "k1");
        let law = latex.lines().nth(2).unwrap().split_once("&=").unwrap().1.trim_end_matches('\\');
        let read_back =
            Case::new(&spellings.iter().fold(law.to_owned(), |text, (old, new)| text.replace(old, new)), true);
        let values: Vec<String> = read_back.rows.iter().map(|(_, value)| value.to_string()).collect();
        case.assert_agrees(values.iter().map(String::as_str));
    }
}

#[test]
#[ignore = "needs pdflatex"]
fn latex_compiles() {
    let cases: Vec<Case> = Case::all().chain([Case::new(FORMULAS[0], false).with_code_for_text()]).collect();
    let laws: String = cases.iter().map(|case| case.export("latex")).collect();
    cases[0].write(
        "law.tex",
        format!("\\documentclass{{article}}\\usepackage{{amsmath}}\\begin{{document}}\n{laws}\\end{{document}}\n"),
    );
    assert!(
        cases[0].run("pdflatex", &["-halt-on-error", "-interaction=nonstopmode", "law.tex"]).contains("Output written")
    );
}
