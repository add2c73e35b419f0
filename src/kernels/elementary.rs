//! Loops over whole columns: functions, powers, residuals and dot products.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Function, WIDEST_LANES, lanes};

/// `out[i] = body(out[i], a[i], …)`, a vector at a time.
macro_rules! each {
    ($simd:ident, |$old:ident in $out:ident $(, $name:ident in $input:ident)*| $body:expr) => {{
        let (width, len) = (S::f64s::LEN, $out.len());
        $(let $input = &$input[..len];)*
        let mut at = 0;
        while at + width <= len {
            let $old = S::f64s::from_slice($simd, &$out[at..at + width]);
            $(let $name = S::f64s::from_slice($simd, &$input[at..at + width]);)*
            $body.store_slice(&mut $out[at..at + width]);
            at += width;
        }
        if at < len {
            let $old = S::f64s::from_slice($simd, &padded(&$out[at..])[..width]);
            $(let $name = S::f64s::from_slice($simd, &padded(&$input[at..])[..width]);)*
            $out[at..].copy_from_slice(&$body.as_slice()[..len - at]);
        }
    }};
}

/// The end of a column that does not fill a vector, and zeros.
#[cold]
fn padded(rest: &[f64]) -> [f64; WIDEST_LANES] {
    let mut padded = [0.0; WIDEST_LANES];
    padded[..rest.len()].copy_from_slice(rest);
    padded
}

/// Declares a function that picks its instructions at run time. The body sees the token as `$simd`.
macro_rules! kernel {
    ($(#[$doc:meta])* fn $name:ident($simd:ident $(, $argument:ident: $type:ty)*) $(-> $output:ty)? $body:block) => {
        $(#[$doc])*
        pub(crate) fn $name($($argument: $type),*) $(-> $output)? {
            #[inline(always)]
            fn generic<S: Simd>($simd: S $(, $argument: $type)*) $(-> $output)? $body
            dispatch!(Level::new(), simd => generic(simd $(, $argument)*))
        }
    };
}

kernel! {
    /// Replaces each value by the function of it.
    fn apply(simd, function: Function, values: &mut [f64]) {
        let undefined = S::f64s::splat(simd, f64::NAN);
        let mut scalar = |function: fn(f64) -> f64| values.iter_mut().for_each(|x| *x = function(*x));
        match function {
            Function::Asin => scalar(f64::asin),
            Function::Acos => scalar(f64::acos),
            Function::Atan => scalar(f64::atan),
            Function::Log1p => scalar(f64::ln_1p),
            Function::Sign => scalar(|x| if x == 0.0 { 0.0 } else { x.signum() }),
            Function::Abs => each!(simd, |x in values| x.abs()),
            Function::Exp => each!(simd, |x in values| lanes::exp(simd, x)),
            Function::Expm1 => each!(simd, |x in values| lanes::expm1(simd, x)),
            Function::Log => each!(simd, |x in values| x.simd_gt(0.0).select(lanes::log_abs(simd, x), undefined)),
            Function::Sin => each!(simd, |x in values| lanes::sine(simd, x, 0.0)),
            Function::Cos => each!(simd, |x in values| lanes::sine(simd, x, 0.5)),
            Function::Tan => each!(simd, |x in values| lanes::sine(simd, x, 0.0) / lanes::sine(simd, x, 0.5)),
            Function::Sinh => each!(simd, |x in values| lanes::sinh(simd, x)),
            Function::Cosh => each!(simd, |x in values| lanes::cosh(simd, x)),
            Function::Tanh => each!(simd, |x in values| lanes::tanh(simd, x)),
        }
    }
}

kernel! {
    /// Replaces each value by `log |value|`; zero gives about −709.
    fn log_abs(simd, values: &mut [f64]) {
        each!(simd, |x in values| lanes::log_abs(simd, x));
    }
}

kernel! {
    /// `out = above · power · f′(x)/f(x)`, or 0 where that is not finite. No function means `f(x) = x`.
    fn times_log_slope(simd, function: Option<Function>, power: f64, arguments: &[f64], above: &[f64], out: &mut [f64]) {
        let one = S::f64s::splat(simd, 1.0);
        if let Some(inner @ (Function::Asin | Function::Acos | Function::Atan | Function::Log1p)) = function {
            out.copy_from_slice(arguments);
            apply(inner, out);
        }
        each!(simd, |f in out, x in arguments, carried in above| {
            let (over, under) = match function {
                None | Some(Function::Abs) => (one, x),
                Some(Function::Sign) => (one * 0.0, one),
                Some(Function::Exp) => (one, one),
                Some(Function::Expm1) => (-one, lanes::expm1(simd, -x)),
                Some(Function::Log) => (one, x * lanes::log_abs(simd, x)),
                Some(Function::Log1p) => (one, (x + 1.0) * f),
                Some(Function::Sin) => (lanes::sine(simd, x, 0.5), lanes::sine(simd, x, 0.0)),
                Some(Function::Cos) => (-lanes::sine(simd, x, 0.0), lanes::sine(simd, x, 0.5)),
                Some(Function::Tan) => (one * 2.0, lanes::sine(simd, x * 2.0, 0.0)),
                Some(Function::Asin) => (one, (one - x * x).sqrt() * f),
                Some(Function::Acos) => (-one, (one - x * x).sqrt() * f),
                Some(Function::Atan) => (one, x.mul_add(x, one) * f),
                Some(Function::Sinh) => (one, lanes::tanh(simd, x)),
                Some(Function::Cosh) => (lanes::tanh(simd, x), one),
                Some(Function::Tanh) => (one * 2.0, lanes::sinh(simd, x * 2.0)),
            };
            let slope = carried * power * over / under;
            slope.is_finite().select(slope, one * 0.0)
        });
    }
}

kernel! {
    /// `out ·= |base|^power`, with the sign of `base` if `odd`.
    fn multiply_by_power(simd, base: &[f64], power: f64, odd: bool, out: &mut [f64]) {
        const MOST_PRODUCTS: f64 = 16.0;
        let one = S::f64s::splat(simd, 1.0);
        let halves = 2.0 * power.abs();
        if power == 1.0 && odd {
            each!(simd, |old in out, x in base| old * x);
        } else if halves == f64::from(halves as u8) && power.abs() <= MOST_PRODUCTS {
            let halves = halves as u8;
            each!(simd, |old in out, x in base| {
                let mut raised = if halves % 2 == 1 { x.abs().sqrt() } else { one };
                for _ in 0..halves / 2 {
                    raised *= x.abs();
                }
                let raised = if odd { raised.copysign(x) } else { raised };
                if power < 0.0 { old / raised } else { old * raised }
            });
        } else {
            let at_zero = one * if power > 0.0 { 0.0 } else { f64::INFINITY };
            each!(simd, |old in out, x in base| {
                let raised = x.simd_eq(0.0).select(at_zero, lanes::exp(simd, lanes::log_abs(simd, x) * power));
                old * if odd { raised.copysign(x) } else { raised }
            });
        }
    }
}

kernel! {
    /// `residuals = weights · (asinh(predicted/knee) − asinh(observed/knee))`, and in `slopes` their
    /// derivatives by `predicted`. Taking the logarithm of a ratio keeps every digit of a small residual.
    fn asinh_residuals(
        simd, knee: f64, predicted: &[f64], observed: &[f64], weights: &[f64], residuals: &mut [f64], slopes: &mut [f64]
    ) {
        let knee = S::f64s::splat(simd, knee);
        each!(simd, |_old in slopes, f in predicted| lanes::hypot::<S>(f, knee));
        each!(simd, |_old in residuals, f in predicted, y in observed, root in slopes, weight in weights| {
            let (of_f, of_y) = (f.abs() + root, y.abs() + lanes::hypot::<S>(y, knee));
            let same_side = f.simd_lt(0.0) ^ y.simd_ge(0.0);
            let ratio = same_side.select(of_f, of_f * of_y) / same_side.select(of_y, knee * knee);
            let ratio = (ratio.is_infinite() & f.is_finite()).select(S::f64s::splat(simd, f64::MAX), ratio);
            lanes::log_abs(simd, ratio) * f.simd_lt(0.0).select(-weight, weight)
        });
        each!(simd, |root in slopes, weight in weights| weight / root);
    }
}

kernel! {
    /// `out += scale · values`.
    fn add_scaled(simd, scale: f64, values: &[f64], out: &mut [f64]) {
        each!(simd, |old in out, x in values| x.mul_add(scale, old));
    }
}

kernel! {
    /// The dot product.
    fn dot(simd, a: &[f64], b: &[f64]) -> f64 {
        let (width, b) = (S::f64s::LEN, &b[..a.len()]);
        let (mut sum, mut at) = (S::f64s::splat(simd, 0.0), 0);
        while at + width <= a.len() {
            sum = S::f64s::from_slice(simd, &a[at..at + width]).mul_add(S::f64s::from_slice(simd, &b[at..at + width]), sum);
            at += width;
        }
        (at..a.len()).fold(sum.reduce_sum(), |sum, k| sum + a[k] * b[k])
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::run::random;

    type Plain = fn(f64) -> f64;
    const PLAIN: [(Function, Plain); 14] = [
        (Function::Exp, f64::exp),
        (Function::Expm1, f64::exp_m1),
        (Function::Log, f64::ln),
        (Function::Log1p, f64::ln_1p),
        (Function::Abs, f64::abs),
        (Function::Sin, f64::sin),
        (Function::Cos, f64::cos),
        (Function::Tan, f64::tan),
        (Function::Asin, f64::asin),
        (Function::Acos, f64::acos),
        (Function::Atan, f64::atan),
        (Function::Sinh, f64::sinh),
        (Function::Cosh, f64::cosh),
        (Function::Tanh, f64::tanh),
    ];

    /// An odd count of both signs, with magnitudes between two powers of ten.
    fn values(seed: u64, low: f64, high: f64) -> Vec<f64> {
        let mut random = random(seed, 0);
        (0..501).map(|k| 10f64.powf(random.random_range(low..high)) * if k % 3 == 0 { -1.0 } else { 1.0 }).collect()
    }

    #[track_caller]
    fn assert_close(found: f64, expected: f64, tolerance: f64) {
        let agree = (found - expected).abs() <= tolerance * expected.abs() || (found.is_nan() && expected.is_nan());
        assert!(agree, "{found:e} is not {expected:e}");
    }

    #[test]
    fn functions_agree_with_a_plain_loop() {
        for (function, plain) in PLAIN {
            let x = [values(1, -40.0, 0.0), values(2, -1.0, 2.8)].concat();
            let mut found = x.clone();
            apply(function, &mut found);
            x.iter().zip(found).for_each(|(&x, found)| assert_close(found, plain(x), 2e-15));
        }
    }

    #[test]
    fn extreme_arguments_saturate() {
        let at = |function, x: f64| {
            let mut values = [x];
            apply(function, &mut values);
            values[0]
        };
        assert_eq!([at(Function::Exp, -1e9), at(Function::Exp, 1e9)], [0.0, f64::INFINITY]);
        assert_eq!([at(Function::Expm1, -1e9), at(Function::Tanh, -1e9)], [-1.0, -1.0]);
        assert!(PLAIN.iter().all(|&(function, _)| at(function, f64::NAN).is_nan()));
    }

    #[test]
    fn log_slopes_agree_with_finite_differences() {
        let x = values(3, -1.0, -0.1);
        for (function, plain) in PLAIN {
            let mut found = vec![0.0; x.len()];
            times_log_slope(Some(function), 2.0, &x, &vec![0.5; x.len()], &mut found);
            for (&x, found) in x.iter().zip(found).filter(|(x, _)| plain(**x).is_finite()) {
                assert_close(found, (plain(x + 1e-6) - plain(x - 1e-6)) / 2e-6 / plain(x), 1e-7);
            }
        }
    }

    #[test]
    fn logarithms_and_powers_agree_with_a_plain_loop() {
        let x = values(4, -40.0, 40.0);
        let mut logs = x.clone();
        log_abs(&mut logs);
        x.iter().zip(logs).for_each(|(x, found)| assert_close(found, x.abs().ln(), 1e-15));
        for (power, odd) in [(1.0, true), (-3.0, true), (2.0, false), (-1.5, false), (1.0 / 3.0, true), (0.43, false)] {
            let mut found = vec![2.0; x.len()];
            multiply_by_power(&x, power, odd, &mut found);
            for (x, found) in x.iter().zip(found) {
                assert_close(found, 2.0 * x.abs().powf(power) * if odd { x.signum() } else { 1.0 }, 3e-14);
            }
        }
    }

    #[test]
    fn residuals_and_sums_agree_with_a_plain_loop() {
        let (f, mut y, weights) = (values(5, -2.0, 2.0), values(6, -2.0, 2.0), values(7, 0.0, 1.0));
        y.rotate_left(1);
        let (mut residuals, mut slopes, mut sum) = (f.clone(), f.clone(), y.clone());
        asinh_residuals(0.3, &f, &y, &weights, &mut residuals, &mut slopes);
        add_scaled(2.0, &f, &mut sum);
        for k in 0..f.len() {
            assert_close(residuals[k], weights[k] * ((f[k] / 0.3).asinh() - (y[k] / 0.3).asinh()), 1e-11);
            assert_close(slopes[k], weights[k] / f[k].hypot(0.3), 1e-14);
            assert_close(sum[k], y[k] + 2.0 * f[k], 1e-14);
        }
        assert_close(dot(&f, &y), f.iter().zip(&y).map(|(f, y)| f * y).sum(), 1e-12);
    }
}
