//! Times the scan beside a plain loop, and beside the most multiply-adds that this core can do.

use std::hint::black_box;
use std::time::Instant;

use fearless_simd::{Level, dispatch, prelude::*};

use super::scan::{Query, ScanTable, plain_scores};

const CANDIDATES: usize = 8_000;
const REPEATS: usize = 200;

fn least_seconds(mut job: impl FnMut()) -> f64 {
    let once = |_| {
        let start = Instant::now();
        job();
        start.elapsed().as_secs_f64()
    };
    (0..REPEATS).map(once).fold(f64::MAX, f64::min)
}

/// Runs independent chains that never leave the registers. Returns how many multiply-adds they took.
#[inline(always)]
fn chains<S: Simd>(simd: S) -> usize {
    const CHAINS: usize = 12;
    const STEPS: usize = 100_000;
    let mut sums = black_box([S::f32s::splat(simd, 1.0); CHAINS]);
    let half = black_box(S::f32s::splat(simd, 0.5));
    for _ in 0..STEPS {
        for sum in &mut sums {
            *sum = sum.mul_add(half, half);
        }
    }
    black_box(sums);
    CHAINS * STEPS * S::f32s::LEN
}

/// Prints one line for each size of scan that a search typically runs.
pub fn time_the_scan() {
    let mut operations = 0;
    let seconds = least_seconds(|| operations = dispatch!(Level::new(), simd => chains(simd)));
    let peak = operations as f64 / seconds;
    println!("peak: {:.0} multiply-adds a nanosecond, in single precision", peak / 1e9);
    for (rows, directions) in [(32, 2), (32, 4), (32, 6), (64, 6), (64, 10)] {
        let wave = |k: usize| (0..rows).map(|row| ((k * rows + row) as f64).powf(1.3).sin()).collect::<Vec<f64>>();
        let mut table = ScanTable::new(rows);
        (0..CANDIDATES).for_each(|k| table.push(&wave(k + 2), 1.0));
        let basis: Vec<f64> = (0..directions * rows).map(|k| f64::from(k / rows == k % rows)).collect();
        let (weights, residual) = (wave(0), wave(1));
        let query =
            Query { weights: &weights, residual: &residual, basis: &basis, count: CANDIDATES, odd_coefficient: 1.3 };
        let columns: Vec<Vec<f32>> = (0..CANDIDATES).map(|k| table.column(k).map(|x| x as f32).collect()).collect();
        let vector = least_seconds(|| table.scan(&query, f32::MAX, &mut |_, score| black_box(score)));
        let plain = least_seconds(|| drop(black_box(plain_scores(&columns, &query))));
        let useful = (CANDIDATES * rows * (directions + 2)) as f64;
        println!(
            "{rows} rows, {directions:2} directions: {:5.1} ns a candidate, plain loop {:5.1} ns: {:4.1} times as fast, \
             {:.0} % of the peak",
            1e9 * vector / CANDIDATES as f64,
            1e9 * plain / CANDIDATES as f64,
            plain / vector,
            100.0 * useful / vector / peak
        );
    }
}
