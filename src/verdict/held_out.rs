//! Puts fitted laws through the four filters.
//!
//! A law has seen every row, so its held-out residuals are leave-one-out: `r / (1 − h)`, with the leverage `h` from
//! the Jacobian of its constants. That is exact for a law that is linear in them, and needs no refit.

use crate::data::{Sample, evenly_spread};
use crate::error::Result;
use crate::evidence::{Spread, unscaled_covariance};
use crate::formula::{Expr, Program};
use crate::search::{Found, FoundConstant};

use super::filters::{self, Candidate, Coherence, Filters, other_units};
use super::named_references;

/// Enough to know an error to 3 %, and few enough that the resamples take about a millisecond.
const MOST_ROWS: usize = 500;
/// A row that alone fixes a constant has leverage 1, and an unbounded held-out error.
const MOST_LEVERAGE: f64 = 0.99;

/// What wins a bootstrap resample.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contest {
    /// The laws' `log_evidence`, moved by the change in their errors.
    Evidence,
    /// Held-out error alone, for laws whose evidence cannot be compared.
    Error,
}

/// The filters' result for each law. All are measured with the first law's noise model, and without its outliers.
pub(crate) fn four_filters(laws: &[Found], sample: &Sample, contest: Contest, seed: u64) -> Result<Vec<Filters>> {
    let Some(first) = laws.first() else { return Ok(Vec::new()) };
    let mut is_outlier = vec![false; sample.target.values.len()];
    first.outliers.iter().for_each(|&row| is_outlier[row] = true);
    let mut rows = sample.rows_by_value();
    rows.retain(|&row| !is_outlier[row]);
    let picked = evenly_spread(&rows, MOST_ROWS);
    let pick = |values: &[f64]| picked.iter().map(|&row| values[row]).collect();
    let bench = Bench {
        sample,
        inputs: sample.inputs.iter().map(|column| pick(&column.values)).collect(),
        observed: pick(&sample.target.values),
        share: picked.len() as f64 / rows.len() as f64,
        spread: first.noise.spread,
    };
    let candidates = laws.iter().map(|law| bench.candidate(law, contest)).collect::<Result<Vec<_>>>()?;
    Ok(filters::apply(&candidates, rows.len(), seed))
}

/// The rows on which the laws are compared.
struct Bench<'a> {
    sample: &'a Sample,
    inputs: Vec<Vec<f64>>,
    observed: Vec<f64>,
    /// Of all the rows that the laws were fitted on.
    share: f64,
    spread: Spread,
}

impl Bench<'_> {
    fn candidate(&self, law: &Found, contest: Contest) -> Result<Candidate> {
        let rows = self.observed.len();
        let (formula, references) = named_references(law, self.sample);
        let constants: Vec<&FoundConstant> = law.constants.iter().chain(&references).collect();
        let names: Vec<&str> = constants.iter().map(|constant| constant.name.as_str()).collect();
        let slopes = law.constants.iter().map(|constant| formula.derivative(&constant.name));
        let outputs: Vec<Expr> = [formula.clone()].into_iter().chain(slopes).collect();
        let program = Program::compile(&outputs, &self.sample.input_names(), &names)?;
        let evaluate = |inputs: &[Vec<f64>], constants: Vec<f64>| {
            program.evaluate(&inputs.iter().map(Vec::as_slice).collect::<Vec<_>>(), &constants, rows)
        };

        let mut jacobian = evaluate(&self.inputs, constants.iter().map(|constant| constant.value).collect());
        let predicted = jacobian.remove(0);
        let size = self.observed.iter().fold(0.0, |size: f64, &y| size.hypot(y / self.spread.width(y)));
        let size = (size / (rows as f64).sqrt()).max(f64::MIN_POSITIVE);
        let residual = |(row, leverage): (usize, f64)| {
            self.spread.residual(self.observed[row], predicted[row]) / (size * (1.0 - leverage))
        };
        let residuals = self.leverages(jacobian, &predicted).into_iter().enumerate().map(residual).collect();

        let scaled = |values: &[f64], factor: f64| values.iter().map(|value| value * factor).collect::<Vec<f64>>();
        let inputs = self.inputs.iter().zip(&self.sample.inputs);
        let inputs: Vec<_> =
            inputs.map(|(values, column)| scaled(values, other_units(&column.unit.dimension))).collect();
        let values = constants.iter().map(|constant| constant.value * other_units(&constant.dimension));
        let back = 1.0 / other_units(&self.sample.target.unit.dimension);
        let converted = scaled(&evaluate(&inputs, values.collect())[0], back);

        Ok(Candidate {
            residuals,
            coherence: self.coherence(&formula, &constants),
            unit_drift: filters::drift(&predicted, &converted),
            log_evidence: (contest == Contest::Evidence).then_some(law.log_evidence),
        })
    }

    fn leverages(&self, mut jacobian: Vec<Vec<f64>>, predicted: &[f64]) -> Vec<f64> {
        for slopes in &mut jacobian {
            slopes.iter_mut().zip(predicted).for_each(|(slope, &value)| *slope /= self.spread.width(value));
            let largest = slopes.iter().fold(0.0, |largest: f64, slope| largest.max(slope.abs()));
            slopes.iter_mut().for_each(|slope| *slope /= largest);
        }
        let rows = predicted.len();
        let inverse = if jacobian.is_empty() { None } else { unscaled_covariance(&jacobian.concat(), rows) };
        let leverage = |row: usize| match &inverse {
            Some(inverse) => {
                let along = |line: &[f64]| line.iter().zip(&jacobian).map(|(a, slopes)| a * slopes[row]).sum::<f64>();
                inverse.iter().zip(&jacobian).map(|(line, slopes)| slopes[row] * along(line)).sum()
            }
            // Constants that the rows cannot tell apart: each row takes the mean.
            None => jacobian.len() as f64 / rows as f64,
        };
        (0..rows).map(|row| (self.share * leverage(row)).clamp(0.0, MOST_LEVERAGE)).collect()
    }

    fn coherence(&self, formula: &Expr, constants: &[&FoundConstant]) -> Coherence {
        let columns = self.sample.inputs.iter().map(|column| (&column.name, &column.unit.dimension));
        let known = columns.chain(constants.iter().map(|constant| (&constant.name, &constant.dimension)));
        let found = formula.dimension(|name| Some(known.clone().find(|known| known.0 == name)?.1.clone()));
        if found.as_ref() != Ok(&self.sample.target.unit.dimension) {
            Coherence::Incoherent
        } else if constants.iter().all(|constant| constant.dimension.is_dimensionless()) {
            Coherence::Coherent
        } else {
            Coherence::HiddenConstant
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::filters::Filter;
    use super::*;
    use crate::data::Column;
    use crate::evidence::Noise;
    use crate::units::Unit;

    /// Simulated: `s = v·t`, off by up to 2 %.
    fn journeys(rows: usize) -> Sample {
        let wave = |rate: f64| (0..rows).map(move |row| (rate * (row + 1) as f64).sin());
        let (v, t): (Vec<f64>, Vec<f64>) = (wave(1.0).map(f64::exp).collect(), wave(2.3).map(f64::exp).collect());
        let s = wave(7.9).enumerate().map(|(row, noise)| v[row] * t[row] * (1.0 + 0.02 * noise)).collect();
        let column = |name, unit, values| Column::new(name, Unit::parse(unit).unwrap(), values);
        Sample { inputs: vec![column("v", "m/s", v), column("t", "s", t)], target: column("s", "m", s) }
    }

    fn law(formula: &str, value: f64, unit: &str, log_evidence: f64) -> Found {
        Found {
            formula: formula.parse().unwrap(),
            constants: vec![FoundConstant { name: "k".into(), value, dimension: Unit::parse(unit).unwrap().dimension }],
            relative_covariance: Vec::new(),
            noise: Noise { spread: Spread::Relative, scatter: 0.014, degrees_of_freedom: 29.0 },
            log_evidence,
            complexity: 0.0,
            outliers: Vec::new(),
        }
    }

    #[test]
    fn each_filter_stops_its_own_kind_of_formula() {
        let laws = [
            law("k*v*t", 1.0, "1", 0.0),
            law("k*v^2*t", 1.0, "s/m", -90.0),
            law("k*v*t^(1001/1000)", 1.0, "1", -1.0),
            law("v*t*exp(t/k)", 1e3, "s", -8.0),
            law("k*log(-t)", 1.0, "1", -900.0),
            law("v*t*(t/1.5)^k", 0.001, "1", -9.0),
        ];
        for rows in [30, 5000] {
            let judged = four_filters(&laws, &journeys(rows), Contest::Evidence, 0).unwrap();
            assert_eq!(judged[0].failed, []);
            assert!((judged[0].held_out_error - 0.02 / 2f64.sqrt()).abs() < 0.002);
            assert_eq!(judged[1].failed, [Filter::Fit, Filter::Stability]);
            assert_eq!(judged[1].coherence, Coherence::HiddenConstant);
            assert_eq!(judged[2].failed.first(), Some(&Filter::Dimensions));
            assert!((judged[2].unit_drift - (1.0 - 60f64.powf(-0.001))).abs() < 1e-12);
            assert_eq!(judged[3].failed, [Filter::Stability]);
            assert_eq!(judged[4].held_out_error, f64::MAX);
            assert_eq!(judged[5].failed, [Filter::Stability]);
            assert!(!judged[4].passes(Filter::Fit));
        }
    }

    #[test]
    fn held_out_error_is_that_of_refitting_without_each_row() {
        let sample = journeys(8);
        let [v, t] = [0, 1].map(|input| &sample.inputs[input].values);
        let logs: Vec<f64> = (0..8).map(|row| (sample.target.values[row] / (v[row] * t[row])).ln()).collect();
        let total: f64 = logs.iter().sum();
        let refitted = (logs.iter().map(|log| (log - (total - log) / 7.0).powi(2)).sum::<f64>() / 8.0).sqrt();
        let judged = four_filters(&[law("k*v*t", (total / 8.0).exp(), "1", 0.0)], &sample, Contest::Error, 0).unwrap();
        assert!((judged[0].held_out_error / refitted - 1.0).abs() < 1e-9);
    }

    #[test]
    fn a_law_does_not_compete_with_itself_and_row_order_does_not_matter() {
        let laws = [law("k*v*t", 1.0, "1", 0.0), law("t*v/k", 1.0, "1", 0.0), law("v*t*exp(t/k)", 1e3, "s", 0.0)];
        let mut sample = journeys(30);
        assert_eq!(four_filters(&laws[..2], &sample, Contest::Error, 0).unwrap()[0].stability, 1.0);
        let judged = four_filters(&laws, &sample, Contest::Error, 0).unwrap();
        sample.columns_mut().for_each(|column| column.values.reverse());
        assert_eq!(four_filters(&laws, &sample, Contest::Error, 0).unwrap(), judged);
    }
}
