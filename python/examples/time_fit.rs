//! The Rust side of `bench/python_overhead.py`: for each path on stdin, prints the seconds taken to read and fit it.

use std::time::Instant;

use similitude::{Control, FitOptions, ReadOptions, fit, read_table};

/// As in the package.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::io::stdin().lines() {
        let start = Instant::now();
        fit(&read_table(path?, &ReadOptions::default())?, &FitOptions::default(), &Control::default())?;
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
