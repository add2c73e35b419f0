//! Times a law on a million rows beside NumPy on the same formula. Needs `python3` with NumPy.
//!
//! `cargo bench --bench predict`

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use similitude::FitResult;

const ROWS: usize = 1_000_000;
const REPEATS: usize = 30;
const FORMULAS: [&str; 5] = [
    "0.235*x*y**2*z",
    "5.4e-10*x**(3/2)/sqrt(y)",
    "(x - y)/(x + y)*z/sqrt(1 - x**2/100)",
    "3.1*x**3/expm1(y/z)",
    "0.02*x**0.687*exp(-y/2.5)*cos(z)",
];

fn numpy_seconds(formula: &str) -> f64 {
    let script = format!(
        "from numpy import *; import timeit\nx, y, z = (1 + (arange({ROWS}) * k) % 4 for k in (0.618, 0.414, 0.732))\n\
         print(amin(timeit.repeat(lambda: {formula}, number=1, repeat={REPEATS})))"
    );
    let output = Command::new("python3").args(["-c", &script]).output().expect("python3 runs");
    String::from_utf8_lossy(&output.stdout).trim().parse().expect("python3 has NumPy")
}

fn main() {
    let [x, y, z] =
        [0.618, 0.414, 0.732].map(|k| (0..ROWS).map(|row| 1.0 + (row as f64 * k) % 4.0).collect::<Vec<_>>());
    let mut law = FitResult::from_json(include_str!("../tests/fixtures/planets.format-1.json")).unwrap().best().clone();
    for formula in FORMULAS {
        law.structure = formula.parse().unwrap();
        let once = |_| {
            let start = Instant::now();
            black_box(law.evaluate(&[("x", &x), ("y", &y), ("z", &z)]).unwrap());
            start.elapsed().as_secs_f64()
        };
        let (own, numpy) = ((0..REPEATS).map(once).fold(f64::MAX, f64::min), numpy_seconds(formula));
        println!("{formula:40} {:5.1} ms, NumPy {:5.1} ms: {:.1} times as fast", 1e3 * own, 1e3 * numpy, numpy / own);
    }
}
