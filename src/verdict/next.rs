//! The next measurement: the settings, within reach of the measured ones, where the rival laws disagree most.
//!
//! Two laws disagree by the gap between their predictions, in units of the noise and of their own errors,
//! since a gap that a refit would absorb decides nothing. Pairs count by the product of their probabilities.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::Predictor;
use super::words::{listed, number, quantity, round, with_unit};
use crate::data::{Column, Sample};
use crate::error::Result;
use crate::run::random;
use crate::search::Found;

/// A setting may leave its measured range by this share of it on each side,
const REACH: f64 = 0.25;
/// and by at most this factor where the column is positive.
const FARTHEST_FACTOR: f64 = 2.0;
/// The target may exceed its measured magnitudes by this factor, which keeps the settings off any pole.
const TARGET_REACH: f64 = 4.0;
/// Laws with less than this share of the best one's probability are no rivals.
const RIVAL_SHARE: f64 = 0.01;
const MOST_RIVALS: usize = 5;
const DRAWS: usize = 256;
/// After the first, each round of draws changes a part of the best settings so far.
const ROUNDS: usize = 4;
/// A gap of this many standard deviations settles a pair: a wider one is worth little more.
const DECISIVE: f64 = 5.0;

/// One row cannot settle a gap of fewer standard deviations than this.
const SUBTLE: f64 = 2.0;

/// What to measure next.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NextMeasurement {
    /// One for each input that a rival uses and that can be varied.
    pub settings: Vec<Setting>,
    /// What the first few laws predict there, in coherent SI.
    pub predictions: Vec<f64>,
    /// As a sentence, in the table's units.
    pub text: String,
}

/// The value to give a column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setting {
    pub name: String,
    /// In the column's own unit.
    pub value: f64,
    pub unit: String,
}

/// The values that an input can take.
struct Dial<'a> {
    column: &'a Column,
    range: (f64, f64),
    is_whole: bool,
}

impl<'a> Dial<'a> {
    fn new(column: &'a Column) -> Self {
        let is_whole = column.unit.dimension.is_dimensionless()
            && column.unit.scale == 1.0
            && column.values.iter().all(|value| value.fract() == 0.0);
        Self { column, range: column.range(), is_whole }
    }

    /// The setting, in SI, at `share` of the way through the reach. It has few digits in the column's unit.
    fn at(&self, share: f64) -> f64 {
        let ((least, most), unit) = (self.range, &self.column.unit);
        if least == most {
            return least;
        }
        let between = |low: f64, high: f64, reach: f64| low - reach + share * (high - low + 2.0 * reach);
        let value = if least * most > 0.0 {
            let (low, high) = (least.abs().min(most.abs()).ln(), least.abs().max(most.abs()).ln());
            between(low, high, (REACH * (high - low)).min(FARTHEST_FACTOR.ln())).exp().copysign(least)
        } else {
            let value = between(least, most, REACH * (most - least));
            if least == 0.0 { value.max(0.0) } else { value }
        };
        let typed = unit.to_typed(value);
        let step = 10f64.powf((typed.abs().min((most - least) / unit.scale.abs()) / 20.0).log10().floor());
        let step = if self.is_whole { step.max(1.0) } else { step };
        unit.to_si(if step > 0.0 { (typed / step).round() * step } else { typed })
    }
}

/// `None` if there is no rival, or no setting on which the rivals differ.
pub(crate) fn next_measurement(
    sample: &Sample,
    laws: &[Found],
    probabilities: &[f64],
) -> Result<Option<NextMeasurement>> {
    let rivals = probabilities.iter().take(MOST_RIVALS).take_while(|&&p| p >= RIVAL_SHARE * probabilities[0]).count();
    let laws = &laws[..rivals.max(2).min(laws.len())];
    let names = sample.input_names();
    let predictors = laws.iter().map(|law| Predictor::new(law, &names)).collect::<Result<Vec<_>>>()?;
    let dials: Vec<Dial> = sample.inputs.iter().map(Dial::new).collect();
    let (least, most) = sample.target.range();
    let largest = TARGET_REACH * least.abs().max(most.abs());
    let smallest = if least * most > 0.0 { least.abs().min(most.abs()) / TARGET_REACH } else { 0.0 };

    let mut best: Option<(f64, Vec<f64>, Vec<f64>)> = None;
    for round in 0..ROUNDS {
        let draws = |(k, dial): (usize, &Dial)| {
            // A stream for each name, so that the order of the columns does not matter.
            let stream = dial.column.name.bytes().fold(0, |hash: u64, byte| hash.wrapping_mul(257) ^ u64::from(byte));
            let mut random = random(stream, round as u64);
            let mut draw = || match &best {
                Some((_, settings, _)) if random.random_bool(0.5) => settings[k],
                // The ends of a range are where laws most often part.
                _ => dial.at(random.random_range(-0.25..1.25f64).clamp(0.0, 1.0)),
            };
            (0..DRAWS).map(|_| draw()).collect()
        };
        let columns: Vec<Vec<f64>> = dials.iter().enumerate().map(draws).collect();
        let slices: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
        let predicted: Vec<_> = predictors.iter().map(|predictor| predictor.with_errors(&slices, DRAWS)).collect();
        for draw in 0..DRAWS {
            let at: Vec<(f64, f64)> = predicted.iter().map(|(values, errors)| (values[draw], errors[draw])).collect();
            let is_in_reach =
                (smallest..=largest).contains(&at[0].0.abs()) && (smallest == 0.0 || at[0].0 * least > 0.0);
            let score = disagreement(&predictors, probabilities, &at);
            if is_in_reach && score > best.as_ref().map_or(0.0, |best| best.0) {
                best = Some((
                    score,
                    columns.iter().map(|column| column[draw]).collect(),
                    at.iter().map(|at| at.0).collect(),
                ));
            }
        }
    }
    let Some((_, settings, predictions)) = best else { return Ok(None) };

    let matters = |dial: &Dial| {
        dial.range.0 < dial.range.1 && laws.iter().any(|law| law.formula.names().contains(&dial.column.name.as_str()))
    };
    let setting = |(Dial { column, .. }, si): (&Dial, f64)| Setting {
        name: column.name.clone(),
        value: round(column.unit.to_typed(si), 12),
        unit: column.unit.text.clone(),
    };
    let settings: Vec<Setting> = dials.iter().zip(settings).filter(|(dial, _)| matters(dial)).map(setting).collect();
    let spelled = settings.iter().map(|s| format!("{} = {}", s.name, with_unit(&number(s.value, 12), &s.unit)));
    let target = &sample.target;
    let noise = laws[0].noise;
    let is_subtle =
        predictions.iter().all(|&value| noise.spread.residual(value, predictions[0]).abs() < SUBTLE * noise.scatter);
    let text = format!(
        "Measure next at {}. There this formula gives {} = {}, and the next {} {}.{}",
        listed(spelled),
        target.name,
        quantity(predictions[0], &target.unit),
        if predictions.len() == 2 { "gives" } else { "ones give" },
        listed(predictions[1..].iter().map(|&value| quantity(value, &target.unit))),
        if is_subtle {
            " That is a small gap beside the scatter: take several rows there, or go further out."
        } else {
            ""
        },
    );
    Ok((!settings.is_empty()).then_some(NextMeasurement { settings, predictions, text }))
}

/// `at` holds each law's value and standard error. NaN if a law is undefined there.
fn disagreement(predictors: &[Predictor], probabilities: &[f64], at: &[(f64, f64)]) -> f64 {
    let noise = predictors[0].law.noise;
    let noise_variance = (noise.scatter * noise.spread.width(at[0].0)).powi(2);
    let pair = |(a, b): (usize, usize)| {
        let gap = (at[a].0 - at[b].0).powi(2) / (noise_variance + at[a].1.powi(2) + at[b].1.powi(2));
        probabilities[a] * probabilities[b].max(f64::MIN_POSITIVE.sqrt()) * gap / (gap + DECISIVE * DECISIVE)
    };
    (0..at.len()).flat_map(|b| (0..b).map(move |a| (a, b))).map(pair).sum()
}
