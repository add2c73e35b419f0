//! `fit`, `check` and `predict`, run as a user runs them.

mod check;
mod fit;
mod predict;

use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// The planets' semi-major axes and periods.
const PLANETS: &str = "planet,a [au],T [day]
Mercury,0.3871,87.969
Venus,0.7233,224.70
Earth,1.0000,365.26
Mars,1.5237,686.98
Jupiter,5.2029,4332.6
Saturn,9.5367,10759
Uranus,19.189,30687
Neptune,30.070,60190
";

/// A folder of files, in which the command runs.
struct Desk(TempDir);

struct Run {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    /// The arguments are separated by spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_similitude"));
        command.args(arguments.split(' ')).current_dir(&self.0).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code(), out, err }
    }

    fn output(&self, arguments: &str) -> String {
        let Run { code, out, err } = self.run(arguments);
        assert_eq!(code, Some(0), "{arguments}: {err}");
        out
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"))).unwrap()
    }

    fn refuses(&self, arguments: &str, message: &str) {
        let Run { code, out, err } = self.run(arguments);
        assert!(code == Some(2) && out.is_empty() && err.contains(message), "{arguments} gave {code:?}: {err}");
    }
}

/// Asserts that `text` says each of the `phrases`, wherever its lines break.
#[track_caller]
fn says(text: &str, phrases: &[&str]) {
    let joined = text.split_whitespace().collect::<Vec<_>>().join(" ");
    phrases.iter().for_each(|phrase| assert!(joined.contains(phrase), "`{phrase}` is not in:\n{text}"));
}

/// A simulated table. `row` takes the row's number and a source of numbers that are uniform between 0 and 1.
fn simulated(header: &str, rows: usize, row: impl Fn(usize, &mut dyn FnMut() -> f64) -> Vec<f64>) -> String {
    use rand::{RngExt, SeedableRng};
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let line =
        |k| row(k, &mut || random.random()).iter().map(|value| format!("{value:e}")).collect::<Vec<_>>().join(",");
    format!("{header}\n{}\n", (0..rows).map(line).collect::<Vec<_>>().join("\n"))
}

/// Simulated: `F = 0.235·ρ·v²·A`, off by up to 2 %.
fn drag() -> String {
    simulated("rho [kg/m^3],v [m/s],A [cm^2],F [N]", 30, |_, uniform| {
        let (rho, v, area) = (1.0 + 999.0 * uniform(), 1.0 + 9.0 * uniform(), 5.0 + 95.0 * uniform());
        vec![rho, v, area, 0.235e-4 * rho * v * v * area * (0.98 + 0.04 * uniform())]
    })
}
