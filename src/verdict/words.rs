//! Numbers and lists, as a sentence holds them.

use crate::units::Unit;

/// Numbers are written out in full between these powers of ten.
const PLAIN_POWERS: std::ops::RangeInclusive<i32> = -3..=5;
/// More digits than these show only the rounding of the arithmetic.
const MOST_DIGITS: i32 = 12;

/// The power of ten of the first digit, once `value` is rounded to `digits` digits.
fn leading_power(value: f64, digits: usize) -> i32 {
    let text = format!("{value:.*e}", digits - 1);
    text.split_once('e').and_then(|(_, power)| power.parse().ok()).unwrap_or(0)
}

/// The nearest number with `digits` significant digits.
pub(crate) fn round(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// At most `digits` significant digits: `0.389`, `9810`, `5.45e-10`.
pub(crate) fn number(value: f64, digits: usize) -> String {
    let rounded = round(value, digits);
    if PLAIN_POWERS.contains(&leading_power(value, digits)) { format!("{rounded}") } else { format!("{rounded:e}") }
}

/// `9.81 ± 0.04` or `(5.447 ± 0.009)e-10`. The error keeps a second digit when its first is 1 or 2.
pub(crate) fn with_error(value: f64, error: f64) -> String {
    if error <= value.abs() * 10f64.powi(-MOST_DIGITS) {
        return number(value, MOST_DIGITS as usize);
    }
    if error.is_nan() || error == f64::MAX || error > 100.0 * value.abs() {
        return format!("{} (undetermined)", number(value, 2));
    }
    let error_power = leading_power(error, 2);
    let last_power = error_power - i32::from(error < 2.95 * 10f64.powi(error_power));
    let power = leading_power(value, 3).max(error_power);
    let is_plain = PLAIN_POWERS.contains(&power) && last_power <= 1 && (power >= -1 || last_power >= -5);
    let shift = if is_plain { 0 } else { power };
    let digits = |x: f64| match shift - last_power {
        ..0 => format!("{:.0}", (x / 10.0).round() * 10.0),
        decimals => format!("{:.*}", decimals as usize, x / 10f64.powi(shift)),
    };
    let pair = format!("{} ± {}", digits(value), digits(error));
    if shift == 0 { pair } else { format!("({pair})e{shift}") }
}

/// `0.4 %`, or `5 ppm` where that would be all zeros.
pub(crate) fn percent(share: f64) -> String {
    match share {
        1e-8..1e-4 => format!("{} ppm", number(1e6 * share, 2)),
        _ => format!("{} %", number(100.0 * share, 2)),
    }
}

/// `amount`, followed by the unit if it is worth naming.
pub(crate) fn with_unit(amount: &str, unit: &str) -> String {
    match unit {
        "" | "1" | "-" => amount.to_owned(),
        _ if unit.starts_with(|first: char| first.is_ascii_digit()) && !unit.starts_with("1/") => {
            format!("{amount} × {unit}")
        }
        _ => format!("{amount} {unit}"),
    }
}

/// A value in SI, to three digits in `unit`.
pub(crate) fn quantity(si: f64, unit: &Unit) -> String {
    with_unit(&number(unit.to_typed(si), 3), &unit.text)
}

/// `from 0.389 to 9.51 au`, with enough digits to tell the ends apart.
pub(crate) fn span((least, most): (f64, f64), unit: &Unit) -> String {
    let (least, most) = (unit.to_typed(least), unit.to_typed(most));
    let digits = (3..MOST_DIGITS as usize).find(|&digits| round(least, digits - 1) != round(most, digits - 1));
    let digits = digits.unwrap_or(MOST_DIGITS as usize);
    with_unit(&format!("from {} to {}", number(least, digits), number(most, digits)), &unit.text)
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_bar_sets_the_digits() {
        for (value, error, expected) in [
            (5.44712e-10, 9.1e-13, "(5.447 ± 0.009)e-10"),
            (9.8123, 0.0123, "9.812 ± 0.012"),
            (-364.84, 0.62, "-364.8 ± 0.6"),
            (4543.0, 72.0, "4540 ± 70"),
            (45430.0, 720.0, "(4.54 ± 0.07)e4"),
            (0.9996, 0.0999, "1.00 ± 0.10"),
            (0.3, 4.0, "0 ± 4"),
            (6.6743e-11, 1e-27, "6.6743e-11"),
            (1.234, f64::MAX, "1.2 (undetermined)"),
        ] {
            assert_eq!(with_error(value, error), expected);
        }
    }
}
