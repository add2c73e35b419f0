//! An axis: its range, whether it is logarithmic, and round ticks.

use super::label::Label;

/// Positive data that spans this factor gets a logarithmic axis.
const LOGARITHMIC_SPAN: f64 = 30.0;
const FAIR_SPAN: f64 = 3.0;
/// The share of the data's range left free at each end.
const MARGIN: f64 = 0.05;
/// A range narrower than this share of its values is rounding, and is drawn as one value.
const NARROWEST_RANGE: f64 = 1e-9;
/// Powers of ten that read well when written out.
const PLAIN_POWERS: std::ops::RangeInclusive<i32> = -3..=4;

#[derive(Debug, Clone)]
pub(super) struct Axis {
    pub title: String,
    /// The ends, as base-ten logs on a logarithmic axis.
    ends: (f64, f64),
    scale: Scale,
}

#[derive(Debug, Clone, PartialEq)]
enum Scale {
    Linear,
    Logarithmic,
    /// The names of the values 0, 1, 2 and so on.
    Named(Vec<String>),
}

#[derive(Debug)]
pub(super) struct Tick {
    pub share: f64,
    pub label: Option<Label>,
}

impl Axis {
    /// Covers the finite values, logarithmically if they span decades.
    pub fn around(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = range(values);
        if low > 0.0 && high >= low * LOGARITHMIC_SPAN {
            Self::logarithmic(title, [low, high])
        } else {
            Self::linear(title, [low, high])
        }
    }

    pub fn linear(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        Self { title: title.to_owned(), ends: padded(range(values)), scale: Scale::Linear }
    }

    /// Covers the positive values.
    pub fn logarithmic(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let ends = padded(range(values.into_iter().map(f64::log10)));
        Self { title: title.to_owned(), ends, scale: Scale::Logarithmic }
    }

    /// One slot for each name, centred on its index.
    pub fn named(names: Vec<String>) -> Self {
        Self { title: String::new(), ends: (-0.5, names.len() as f64 - 0.5), scale: Scale::Named(names) }
    }

    /// Two axes around their values. If one is logarithmic, so is the other when it spans a fair factor, which
    /// keeps a power law straight.
    pub fn pair((x_title, xs): (&str, &[f64]), (y_title, ys): (&str, &[f64])) -> [Self; 2] {
        let axes = [(x_title, xs), (y_title, ys)].map(|(title, values)| (title, range(values.iter().copied())));
        // Against a linear axis a logarithmic one bends a straight line, which takes a better reason.
        let span = LOGARITHMIC_SPAN.powi(if axes.iter().all(|(_, (low, _))| *low > 0.0) { 1 } else { 2 });
        let any = axes.iter().any(|&(_, (low, high))| low > 0.0 && high >= low * span);
        axes.map(|(title, (low, high))| match any && low > 0.0 && high >= low * FAIR_SPAN {
            true => Self::logarithmic(title, [low, high]),
            false => Self::linear(title, [low, high]),
        })
    }

    pub fn titled(&self, title: &str) -> Self {
        Self { title: title.to_owned(), ..self.clone() }
    }

    /// How far along the axis `value` lies: from 0 to 1 if it is on it.
    pub fn share(&self, value: f64) -> f64 {
        let position = if self.scale == Scale::Logarithmic { value.clamp(0.0, f64::INFINITY).log10() } else { value };
        (position - self.ends.0) / (self.ends.1 - self.ends.0)
    }

    /// The inverse of [`share`](Self::share).
    pub fn value(&self, share: f64) -> f64 {
        let position = self.ends.0 + share * (self.ends.1 - self.ends.0);
        if self.scale == Scale::Logarithmic { 10f64.powf(position) } else { position }
    }

    /// Ticks at round values, with roughly `room` labels.
    pub fn ticks(&self, room: f64) -> Vec<Tick> {
        let room = room.max(3.0);
        let ticks = match &self.scale {
            Scale::Named(names) => {
                names.iter().zip(0..).map(|(name, k)| (f64::from(k), Some(Label::new(name)))).collect()
            }
            Scale::Logarithmic if self.ends.1 - self.ends.0 >= 1.0 => self.decade_ticks(room),
            _ => self.even_ticks(room),
        };
        let ticks = ticks.into_iter().map(|(value, label)| Tick { share: self.share(value), label });
        ticks.filter(|tick| (0.0..=1.0).contains(&tick.share)).collect()
    }

    fn even_ticks(&self, room: f64) -> Vec<(f64, Option<Label>)> {
        let (low, high) = (self.value(0.0), self.value(1.0));
        let rough = (high - low) / room;
        if !rough.is_normal() {
            return Vec::new();
        }
        let power = rough.log10().floor() as i32;
        let (digit, power) = match rough / 10f64.powi(power) {
            ..1.4 => (1, power),
            ..3.0 => (2, power),
            ..7.0 => (5, power),
            _ => (1, power + 1),
        };
        let step = digit as f64 * 10f64.powi(power);
        let leading = low.abs().max(high.abs()).log10().floor() as i32;
        let shown_power = if PLAIN_POWERS.contains(&leading) { 0 } else { leading };
        let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
        multiples.map(|k| (k as f64 * step, Some(number(k * digit, power, shown_power)))).collect()
    }

    fn decade_ticks(&self, room: f64) -> Vec<(f64, Option<Label>)> {
        let decades = self.ends.1 - self.ends.0;
        let stride = (decades / (1.5 * room)).ceil() as i32;
        let labelled: &[i64] = if decades < 2.4 { &[1, 2, 5] } else { &[1] };
        let (first, last) = (self.ends.0.floor() as i32, self.ends.1.floor() as i32);
        let plain = PLAIN_POWERS.contains(&(first + 1)) && PLAIN_POWERS.contains(&last);
        let last_digit = if stride == 1 { 9 } else { 1 };
        let tick = |digit: i64, power: i32| {
            let label = (labelled.contains(&digit) && power % stride == 0).then(|| match digit {
                1 if !plain => Label::new(&format!("10^{power}")),
                _ => number(digit, power, if plain { 0 } else { power }),
            });
            (digit as f64 * 10f64.powi(power), label)
        };
        (first..=last).flat_map(|power| (1..=last_digit).map(move |digit| tick(digit, power))).collect()
    }
}

/// `digits · 10^power`, written as a multiple of `10^shown_power`.
fn number(digits: i64, power: i32, shown_power: i32) -> Label {
    let decimals = (shown_power - power).max(0) as usize;
    let mantissa = format!("{:.decimals$}", digits as f64 * 10f64.powi(power - shown_power)).replace('-', "−");
    match (digits, shown_power) {
        (0, _) => Label::new("0"),
        (_, 0) => Label::new(&mantissa),
        _ => Label::new(&format!("{mantissa}×10^{shown_power}")),
    }
}

/// The least and the greatest finite value; 0 and 1 if there is none.
pub(crate) fn range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite()).map(|value| (value, value));
    finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0))
}

fn padded((low, high): (f64, f64)) -> (f64, f64) {
    let size = low.abs().max(high.abs());
    let margin = match high - low {
        _ if size == 0.0 => 1.0,
        width if width <= NARROWEST_RANGE * size => MARGIN * size,
        width => MARGIN * width,
    };
    (low - margin, high + margin)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn data_that_spans_decades_gets_a_logarithmic_axis() {
        assert_eq!(Axis::around("", [0.1, 100.0]).scale, Scale::Logarithmic);
        assert_eq!(Axis::around("", [1.0, 9.0]).scale, Scale::Linear);
        assert_eq!(Axis::around("", [-1.0, 1e6]).scale, Scale::Linear);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_range_gets_a_few_short_labels(
            power in -200..200, start in -9.0..9.0f64, log_width in -4.0..40.0f64, room in 2.0..9.0,
        ) {
            let low = start * 10f64.powi(power);
            let high = low + 10f64.powf(f64::from(power) + log_width);
            let axis = Axis::around("", [low, high]);
            prop_assert!(axis.share(low) > 0.0 && axis.share(high) < 1.0);
            let labels: Vec<Label> = axis.ticks(room).into_iter().filter_map(|tick| tick.label).collect();
            prop_assert!((1..=15).contains(&labels.len()), "{labels:?}");
            prop_assert!(labels.iter().all(|label| label.width() < 110.0), "{labels:?}");
        }
    }
}
