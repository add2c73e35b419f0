//! A known power law with its units and ranges, and seeded draws from it.

use std::f64::consts::TAU;

use rand::RngExt;
use serde::Serialize;

use crate::discover::leading_number;
use crate::error::{Error, Result, shortened};
use crate::formula::{Expr, Function, Parsed};
use crate::kernels::apply;
use crate::run::random;
use crate::search::monomial::{Candidates, Grammar};
use crate::units::{Dimension, Rational, Unit, to_float};
use crate::verdict::filters::other_units;

/// Each benchmark's name, law and inputs. Air from sea level to 10 km, gravity from the Moon's to the Earth's,
/// and small solutes in ordinary liquids.
const BUILT_IN: [(&str, &str, &[&str]); 4] = [
    ("drag", "F = ρ*A*v^2/2", &["ρ = 0.4..1.3 kg/m^3", "A = 0.01..0.5 m^2", "v = 5..60 m/s", "g = 1.6..9.8 m/s^2"]),
    ("pendulum", "T = 2*pi*sqrt(L/g)", &["L = 0.2..2 m", "g = 1.6..9.8 m/s^2", "m = 0.05..0.5 kg"]),
    ("diffusion", "x = sqrt(2*D*t)", &["D = 1e-10..2e-9 m^2/s", "t = 60..3600 s", "ρ = 700..1600 kg/m^3"]),
    ("control", "y = a^(1/2)*c^(3/2)/b", &["a = 0.5..5", "b = 0.5..5", "c = 0.5..5"]),
];
/// Natural logs of values beyond this would overflow under a wrong exponent.
const LARGEST_LOG: f64 = 300.0;

pub(super) fn built_in() -> Vec<(&'static str, OwnLaw)> {
    let law =
        |law: &str, inputs: &[&str]| OwnLaw { law: law.into(), inputs: inputs.iter().map(|&i| i.into()).collect() };
    BUILT_IN.iter().map(|&(name, formula, inputs)| (name, law(formula, inputs))).collect()
}

/// A power law to study, as typed on the command line.
#[derive(Debug, Clone, PartialEq)]
pub struct OwnLaw {
    /// Such as `T = 2*pi*sqrt(L/g)`.
    pub law: String,
    /// Each a range, `L = 20..200 cm`, or a fixed value, `g = 9.81 m/s^2`. The law need not use them all.
    pub inputs: Vec<String>,
}

/// An input, which is drawn uniformly in its logarithm.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StudyInput {
    pub name: String,
    /// The unit of `low` and `high`.
    pub unit: String,
    pub low: f64,
    pub high: f64,
    #[serde(skip)]
    pub(crate) dimension: Dimension,
    /// The natural logs of the ends, in SI.
    #[serde(skip)]
    pub(crate) logs: (f64, f64),
}

impl StudyInput {
    fn parse(text: &str) -> Result<Self> {
        let refuse = |cause: &str| {
            Error::new(format!("cannot read the input `{}`: {cause}, as in `L = 20..200 cm`", shortened(text)))
        };
        let (name, rest) = text.split_once('=').ok_or_else(|| refuse("give a name, a range and a unit"))?;
        let Ok(Expr::Name(name)) = name.parse() else { return Err(refuse("put a plain name before `=`")) };
        let (low, rest) = rest.split_once("..").map_or((None, rest), |(low, rest)| (Some(low), rest));
        let (high, unit) = leading_number(rest.trim()).ok_or_else(|| refuse("give a number or a range"))?;
        let low = low.map_or(Ok(high), |low| low.trim().parse()).map_err(|_| refuse("put the unit after the range"))?;
        let unit = Unit::parse(if unit.is_empty() { "1" } else { unit.trim() })?;
        let logs = (unit.to_si(low).ln(), unit.to_si(high).ln());
        if !(logs.0.is_finite() && logs.1.is_finite() && logs.0 <= logs.1) {
            return Err(refuse("the range must be positive, with its low end first"));
        }
        Ok(Self { name, unit: unit.text, low, high, dimension: unit.dimension, logs })
    }
}

/// The circumstances of one simulated experiment.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Condition {
    /// Fitting rows. As many again are held out.
    pub rows: usize,
    /// The standard deviation of the target's natural log.
    pub noise: f64,
    /// The share of each input's log range that is used, about its centre.
    pub width: f64,
}

/// Simulated rows.
#[derive(Debug)]
pub(crate) struct Draw {
    /// The natural logs of each input and then the target, in SI.
    pub logs: Vec<Vec<f64>>,
    /// The rows after these are held out.
    pub fitting: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Benchmark {
    pub name: String,
    pub target: String,
    pub dimension: Dimension,
    pub inputs: Vec<StudyInput>,
    pub exponents: Vec<Rational>,
    pub raw: Candidates,
    pub dimensional: Candidates,
    /// What converts each input and then the target from SI.
    pub other_units: Vec<f64>,
    pub seed: u64,
    log_coefficient: f64,
}

impl Benchmark {
    pub(super) fn new(name: &str, law: &OwnLaw, grammar: Option<&[Rational]>, seed: u64) -> Result<Self> {
        let inputs = law.inputs.iter().map(|text| StudyInput::parse(text)).collect::<Result<Vec<_>>>()?;
        let Parsed { left, expr, .. } = Parsed::new(&law.law)?;
        let target = left.ok_or_else(|| Error::new("name the law's target, as in `T = 2*pi*sqrt(L/g)`"))?;
        let names: Vec<&str> = inputs.iter().map(|input| input.name.as_str()).collect();
        if let Some(k) = (0..names.len()).find(|&k| names[k] == target || names[..k].contains(&names[k])) {
            return Err(Error::new(format!("`{}` names two quantities: give each its own name", names[k])));
        }
        if let Some(unknown) = expr.names().into_iter().find(|name| !names.contains(name)) {
            return Err(Error::new(format!(
                "the law uses `{unknown}`, which has no range: add an input such as `{unknown} = 1..10 m`, \
                 or a fixed value such as `{unknown} = 9.81 m/s^2`"
            )));
        }
        let log_coefficient = expr.evaluate(1, |_| Some(&[1.0]))?[0].abs().ln();
        let exponents = exponents_of(&expr, &names).filter(|_| log_coefficient.is_finite()).ok_or_else(|| {
            Error::new(format!(
                "the study needs a power law, a number times powers of the inputs, and `{expr}` is none"
            ))
        })?;

        let grammar = match grammar {
            Some(_) => Grammar::new(grammar)?,
            None => widened_grammar(&exponents)?,
        };
        if let Some(missing) = exponents.iter().find(|exponent| !grammar.exponents().contains(exponent)) {
            return Err(Error::new(format!(
                "the {name} law needs the exponent {missing}, which the grammar lacks: add it"
            )));
        }
        let sizes = inputs.iter().map(|input| input.logs.0.abs().max(input.logs.1.abs()));
        let sizes = sizes.zip(&exponents).map(|(size, &exponent)| size * to_float(exponent).abs().max(1.0));
        if sizes.sum::<f64>() + log_coefficient.abs() > LARGEST_LOG {
            return Err(Error::new("the law's values are too extreme to simulate: bring its ranges nearer to 1 in SI"));
        }

        let dimension =
            expr.dimension(|name| Some(inputs.iter().find(|input| input.name == name)?.dimension.clone()))?;
        let dimensions: Vec<&Dimension> = inputs.iter().map(|input| &input.dimension).collect();
        Ok(Self {
            name: name.to_owned(),
            raw: Candidates::raw(&grammar, inputs.len())?,
            dimensional: Candidates::dimensional(&grammar, &dimensions, &dimension)?,
            other_units: dimensions.into_iter().chain([&dimension]).map(other_units).collect(),
            target,
            dimension,
            inputs,
            exponents,
            seed,
            log_coefficient,
        })
    }

    /// The same arguments give the same rows, and any others give independent ones.
    pub fn draw(&self, condition: Condition, replicate: usize) -> Draw {
        let Condition { rows, noise, width } = condition;
        let parts = [rows as u64, noise.to_bits(), width.to_bits(), replicate as u64];
        let task = parts.into_iter().fold(0, |task, part| random(task, part).random());
        let mut generator = random(self.seed, task);
        // Box and Muller's pairs of normal deviates, on the vector kernels.
        let mut memory = vec![0.0; 3 * rows];
        let (radii, angles) = memory.split_at_mut(rows);
        let (sines, cosines) = angles.split_at_mut(rows);
        for (radius, angle) in radii.iter_mut().zip(&mut *sines) {
            (*radius, *angle) = (1.0 - generator.random::<f64>(), TAU * generator.random::<f64>());
        }
        cosines.copy_from_slice(sines);
        apply(Function::Log, radii);
        apply(Function::Sin, sines);
        apply(Function::Cos, cosines);
        let mut target = Vec::with_capacity(2 * rows);
        for (log, directions) in radii.iter().zip(sines.iter().zip(&*cosines)) {
            let radius = noise * (2.0 * log.abs()).sqrt();
            target.extend(<[_; 2]>::from(directions).map(|direction| self.log_coefficient + radius * direction));
        }
        let mut logs = Vec::with_capacity(self.inputs.len() + 1);
        for (input, exponent) in self.inputs.iter().zip(self.exponents.iter().copied().map(to_float)) {
            let (centre, span) = (input.logs.0.midpoint(input.logs.1), width * (input.logs.1 - input.logs.0));
            let column: Vec<f64> = (0..2 * rows).map(|_| centre + span * (generator.random::<f64>() - 0.5)).collect();
            target.iter_mut().zip(&column).for_each(|(target, log)| *target += exponent * log);
            logs.push(column);
        }
        logs.push(target);
        Draw { logs, fitting: rows }
    }

    pub fn names(&self) -> Vec<&str> {
        self.inputs.iter().map(|input| input.name.as_str()).collect()
    }

    pub fn formula(&self, exponents: &[Rational]) -> String {
        Expr::monomial(self.names(), exponents).compact()
    }

    pub fn is_coherent(&self, exponents: &[Rational]) -> bool {
        let powers = self.inputs.iter().zip(exponents).map(|(input, &exponent)| input.dimension.pow(exponent));
        powers.fold(Dimension::none(), |total, power| &total * &power) == self.dimension
    }
}

/// The default grammar and these exponents. One beyond its ends brings the half steps up to it and one more,
/// since a law without near rivals would seem to need fewer rows than it does.
fn widened_grammar(exponents: &[Rational]) -> Result<Grammar> {
    let default = Grammar::new(None)?;
    let mut all = Grammar::new(Some(&[default.exponents(), exponents].concat()))?.exponents().to_vec();
    for &exponent in exponents {
        if default.exponents().iter().all(|&known| known < exponent) {
            all.extend((0..=(exponent * 2).to_integer() + 1).map(|halves| Rational::new(halves, 2)));
        } else if default.exponents().iter().all(|&known| known > exponent) {
            all.extend(((exponent * 2).to_integer() - 1..0).map(|halves| Rational::new(halves, 2)));
        }
    }
    Grammar::new(Some(&all))
}

/// The exponents of `formula`, if it is a power law in `inputs`: its dimension, were each input a base of its own.
pub(super) fn exponents_of(formula: &Expr, inputs: &[&str]) -> Option<Vec<Rational>> {
    let own_base = |name: &str| Some(if inputs.contains(&name) { Dimension::base(name) } else { Dimension::none() });
    let powers = formula.dimension(own_base).ok()?;
    Some(inputs.iter().map(|input| powers.exponent(input)).collect())
}
