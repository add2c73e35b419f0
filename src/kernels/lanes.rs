//! Elementary functions of one vector, good to a few units in the last place.
//!
//! Each reduces its argument to a short interval and sums a Taylor series there.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LOG2_E};

use fearless_simd::prelude::*;

/// Adding this to a whole number leaves that number in the low bits of the mantissa.
const TWO_TO_52: f64 = 4_503_599_627_370_496.0;
const EXPONENT_BIAS: f64 = 1023.0;
/// Split so that a small whole number times any part but the last is exact.
const LN_2_PARTS: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
const PI_PARTS: [f64; 3] =
    [f64::from_bits(0x4009_21FB_5440_0000), 1.215_420_101_260_793_2e-10, 4.044_532_497_591_901e-21];
/// Beyond this `exp` leaves the normal range.
const LARGEST_EXPONENT: f64 = 708.0;

/// `sign^k / (first + step·k)!` for `k` from 0.
const fn factorial_series<const N: usize>(first: usize, step: usize, sign: f64) -> [f64; N] {
    let mut terms = [0.0; N];
    let (mut k, mut n, mut value) = (0, 0, 1.0);
    while k < N {
        while n < first + step * k {
            n += 1;
            value /= n as f64;
        }
        terms[k] = value;
        value *= sign;
        k += 1;
    }
    terms
}

const EXPM1_SERIES: [f64; 13] = factorial_series(1, 1, 1.0);
const SINE_SERIES: [f64; 11] = factorial_series(1, 2, -1.0);
const ATANH_SERIES: [f64; 10] =
    [1.0, 1.0 / 3.0, 0.2, 1.0 / 7.0, 1.0 / 9.0, 1.0 / 11.0, 1.0 / 13.0, 1.0 / 15.0, 1.0 / 17.0, 1.0 / 19.0];

#[inline(always)]
fn polynomial<S: Simd, const N: usize>(simd: S, x: S::f64s, terms: &[f64; N]) -> S::f64s {
    let mut sum = S::f64s::splat(simd, terms[N - 1]);
    for k in (0..N - 1).rev() {
        sum = sum.mul_add(x, terms[k]);
    }
    sum
}

/// `(2^k, q)` with `exp(x) = 2^k · (1 + q)`.
#[inline(always)]
fn exp_parts<S: Simd>(simd: S, x: S::f64s) -> (S::f64s, S::f64s) {
    let (below, above) = (x.simd_lt(-LARGEST_EXPONENT), x.simd_gt(LARGEST_EXPONENT));
    let x = (below | above).select(S::f64s::splat(simd, 0.25), x);
    let k = (x * LOG2_E).round_ties_even();
    let r = k.mul_add(-LN_2_PARTS[1], k.mul_add(-LN_2_PARTS[0], x));
    let power = S::f64s::from_bits((k + (TWO_TO_52 + EXPONENT_BIAS)).to_bits() << 52);
    let power = above.select(S::f64s::splat(simd, f64::MAX), below.select(S::f64s::splat(simd, 0.0), power));
    (power, r * polynomial(simd, r, &EXPM1_SERIES))
}

#[inline(always)]
pub(super) fn exp<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    let (power, q) = exp_parts(simd, x);
    power.mul_add(q, power)
}

#[inline(always)]
pub(super) fn expm1<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    let (power, q) = exp_parts(simd, x);
    power.mul_add(q, power - 1.0)
}

/// `log |x|`. Zero gives about −709 and infinity gives NaN, so that a regression can go on or stop.
#[inline(always)]
pub(super) fn log_abs<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    const LOW: u64 = FRAC_1_SQRT_2.to_bits();
    const MANTISSA: u64 = (1 << 52) - 1;
    let bits = x.abs().to_bits() + (1f64.to_bits() - LOW);
    let k = S::f64s::from_bits((bits >> 52) | TWO_TO_52.to_bits()) - (TWO_TO_52 + EXPONENT_BIAS);
    let mantissa = S::f64s::from_bits((bits & MANTISSA) + LOW);
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let small = (s + s).mul_add(polynomial(simd, s * s, &ATANH_SERIES), k.mul_add(LN_2_PARTS[1], x * 0.0));
    k.mul_add(LN_2_PARTS[0], small)
}

/// `sin(x + turn·π)`, for a turn of 0 or ½.
#[inline(always)]
pub(super) fn sine<S: Simd>(simd: S, x: S::f64s, turn: f64) -> S::f64s {
    let whole = x.mul_add(FRAC_1_PI, turn).round_ties_even();
    let k = whole - turn;
    let r = k.mul_add(-PI_PARTS[2], k.mul_add(-PI_PARTS[1], k.mul_add(-PI_PARTS[0], x)));
    let odd = (whole + 1.5 * TWO_TO_52).to_bits() << 63;
    S::f64s::from_bits((r * polynomial(simd, r * r, &SINE_SERIES)).to_bits() ^ odd)
}

#[inline(always)]
pub(super) fn tanh<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    let e = expm1(simd, x.abs() * -2.0);
    (e / (e + 2.0)).copysign(x)
}

#[inline(always)]
pub(super) fn sinh<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    let e = expm1(simd, x.abs());
    ((e + e / (e + 1.0)) * 0.5).copysign(x)
}

#[inline(always)]
pub(super) fn cosh<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    let e = exp(simd, x.abs());
    (e + e.recip()) * 0.5
}

/// `√(x² + small²)`, also where `x²` overflows.
#[inline(always)]
pub(super) fn hypot<S: Simd>(x: S::f64s, small: S::f64s) -> S::f64s {
    let root = x.mul_add(x, small * small).sqrt();
    root.is_infinite().select(x.abs(), root)
}
