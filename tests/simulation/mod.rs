//! Simulated experiments that test what a result promises: its intervals, and its next measurement.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use similitude::{CheckOptions, Control, FitOptions, FitResult, NoiseChoice, Table, Verdict, check, fit, predict};

/// A known law, and an apparatus that measures it. Everything is in SI.
pub struct Experiment {
    pub name: &'static str,
    /// Each input's name, unit, and least and greatest setting.
    inputs: &'static [(&'static str, &'static str, f64, f64)],
    unit: &'static str,
    law: fn(&[f64]) -> f64,
    /// The standard deviation of the noise: a share of the value, and an amount.
    noise: (f64, f64),
}

pub const EXPERIMENTS: [Experiment; 8] = [
    Experiment {
        name: "pendulum",
        inputs: &[("L", "m", 0.1, 2.0), ("m", "kg", 0.05, 1.0)],
        unit: "s",
        law: |x| 2.006 * x[0].sqrt(),
        noise: (0.02, 0.0),
    },
    Experiment {
        name: "drag",
        inputs: &[("rho", "kg/m^3", 1.0, 1000.0), ("v", "m/s", 0.5, 10.0), ("D", "m", 0.01, 0.2)],
        unit: "N",
        law: |x| 0.183 * x[0] * (x[1] * x[2]).powi(2),
        noise: (0.05, 0.0),
    },
    Experiment {
        name: "enzyme",
        inputs: &[("S", "mol/m^3", 0.1, 10.0)],
        unit: "mol/s",
        law: |x| 3.7e-6 * x[0] / (1.3 + x[0]),
        noise: (0.03, 0.0),
    },
    Experiment {
        name: "discharge",
        inputs: &[("t", "s", 0.2, 12.0)],
        unit: "V",
        law: |x| 4.7 * (-x[0] / 3.3).exp(),
        noise: (0.0, 0.02),
    },
    Experiment {
        name: "spring",
        inputs: &[("m", "kg", 0.05, 1.0)],
        unit: "m",
        law: |x| 0.21 + 0.37 * x[0],
        noise: (0.0, 0.004),
    },
    Experiment {
        name: "lens",
        inputs: &[("u", "m", 0.2, 2.0), ("v", "m", 0.2, 2.0)],
        unit: "m",
        law: |x| x[0] * x[1] / (x[0] + x[1]),
        noise: (0.03, 0.0),
    },
    Experiment {
        name: "arrhenius",
        inputs: &[("T", "K", 280.0, 600.0)],
        unit: "1/s",
        law: |x| 830.0 * (-2400.0 / x[0]).exp(),
        noise: (0.05, 0.0),
    },
    Experiment {
        name: "impedance",
        inputs: &[("R", "ohm", 10.0, 100.0), ("X", "ohm", 10.0, 100.0)],
        unit: "ohm",
        law: |x| x[0].hypot(x[1]),
        noise: (0.02, 0.0),
    },
];

type Row = (Vec<f64>, f64);

impl Experiment {
    /// Log-uniform over the middle `share` of each input's range.
    fn random_settings(&self, share: f64, random: &mut Random) -> Vec<f64> {
        let setting = |&(_, _, low, high): &(_, _, f64, f64)| {
            low * (high / low).powf(0.5 + share * random.random_range(-0.5..0.5))
        };
        self.inputs.iter().map(setting).collect()
    }

    fn measure(&self, settings: Vec<f64>, random: &mut Random) -> Row {
        let (radius, angle) = (1.0 - random.random::<f64>(), std::f64::consts::TAU * random.random::<f64>());
        let value = (self.law)(&settings);
        (settings, value + (self.noise.0 * value).hypot(self.noise.1) * (-2.0 * radius.ln()).sqrt() * angle.cos())
    }

    fn rows(&self, count: usize, share: f64, random: &mut Random) -> Vec<Row> {
        (0..count).map(|_| self.measure(self.random_settings(share, random), random)).collect()
    }

    fn table(&self, rows: &[Row]) -> Table {
        let input = |(k, input): (usize, &(&'static str, &'static str, _, _))| {
            (input.0, input.1, rows.iter().map(|row| row.0[k]).collect())
        };
        let target = ("y", self.unit, rows.iter().map(|row| row.1).collect());
        Table::from_columns(self.inputs.iter().enumerate().map(input).chain([target])).unwrap()
    }

    fn fit(&self, rows: &[Row], effort: f64) -> FitResult {
        fit(&self.table(rows), &FitOptions { effort, ..FitOptions::default() }, &Control::default()).unwrap()
    }

    /// The true values of the answer's constants, if it is the law: those that reproduce rows without noise.
    fn true_constants(&self, result: &FitResult) -> Option<Vec<f64>> {
        let mut rows = self.rows(30, 1.0, &mut Random::seed_from_u64(0));
        rows.iter_mut().for_each(|row| row.1 = (self.law)(&row.0));
        // The search that `check` compares with is of no use here, so it is the quickest one.
        let fit = FitOptions { monomial: true, ..FitOptions::default() };
        let options = CheckOptions { fit, noise: Some(NoiseChoice::Relative) };
        let exact = check(&self.table(&rows), &result.best().formula, &options, &Control::default()).ok()?;
        let value = |name: &str| exact.constants.iter().find(|constant| constant.name == name).map(|k| k.value);
        (exact.noise.scatter < 1e-9).then(|| result.best().constants.iter().map(|k| value(&k.name)).collect())?
    }
}

/// How many of how many intervals held the truth.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally(pub usize, pub usize);

impl Tally {
    fn count(&mut self, [lower, upper]: [f64; 2], truth: f64) {
        *self = Self(self.0 + usize::from(lower <= truth && truth <= upper), self.1 + 1);
    }

    pub fn share(self) -> f64 {
        self.0 as f64 / self.1 as f64
    }
}

/// Counts the 95 % intervals of one fit: of its constants if it found the law, and of new rows in any case.
pub fn cover(experiment: &Experiment, rows: usize, seed: u64, effort: f64, [constants, predictions]: &mut [Tally; 2]) {
    const NEW_ROWS: usize = 50;
    let mut random = Random::seed_from_u64(seed);
    let result = experiment.fit(&experiment.rows(rows, 1.0, &mut random), effort);
    for (constant, truth) in result.best().constants.iter().zip(experiment.true_constants(&result).unwrap_or_default())
    {
        constants.count(constant.interval, truth);
    }
    let fresh = experiment.rows(NEW_ROWS, 1.0, &mut random);
    let predicted = predict(&result, 0, &experiment.table(&fresh)).unwrap();
    for (k, row) in fresh.iter().enumerate() {
        predictions.count([predicted.lower[k], predicted.upper[k]], row.1);
    }
}

/// Where the further rows of an experiment are taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Plan {
    /// At the result's next measurement, and at random when it has none.
    Advised,
    /// At random, within the ranges of the first rows.
    RandomWithin,
    /// At random, within the ranges of the first rows widened by a quarter on each side, as far as advice may go.
    RandomWider,
}

/// The rows that must be added until the right law has the verdict `law`, counted up to `most`.
/// `None` if the first rows are not ambiguous.
pub fn extra_rows(experiment: &Experiment, plan: Plan, seed: u64, effort: f64, most: usize) -> Option<usize> {
    const FIRST_ROWS: usize = 8;
    const FIRST_SHARE: f64 = 0.4;
    let mut random = Random::seed_from_u64(seed);
    let mut rows = experiment.rows(FIRST_ROWS, FIRST_SHARE, &mut random);
    let mut result = Some(experiment.fit(&rows, effort)).filter(|result| result.verdict == Verdict::Ambiguous)?;
    for added in 1..most {
        let share = if plan == Plan::RandomWider { 1.5 * FIRST_SHARE } else { FIRST_SHARE };
        let mut settings = experiment.random_settings(share, &mut random);
        let advice = result.next_measurement.iter().flat_map(|next| &next.settings).filter(|_| plan == Plan::Advised);
        for advised in advice {
            let k = experiment.inputs.iter().position(|input| input.0 == advised.name)?;
            settings[k] = advised.value.clamp(experiment.inputs[k].2, experiment.inputs[k].3);
        }
        rows.push(experiment.measure(settings, &mut random));
        result = experiment.fit(&rows, effort);
        if result.verdict == Verdict::Law && experiment.true_constants(&result).is_some() {
            return Some(added);
        }
    }
    Some(most)
}
