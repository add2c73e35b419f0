//! The last fit of a law that is to be reported: free of bias, converged, and with an honest covariance.

use super::assess::{Assessed, NATS, STEPS};
use super::fit::Fit;
use super::measurements::{Account, Measurements};
use crate::law::{Space, Tape, Term};

impl Measurements {
    /// A fit to logarithms finds the geometric mean, which lies `σ²/2` below the law if the noise is
    /// symmetric in the values themselves. Where that exceeds the error of the fit, the skew of the
    /// logarithms tells which it is, and the target is raised to make up for it.
    pub fn remove_log_bias(&mut self, best: &Assessed) {
        const FARTHEST: f64 = 4.0;
        const LEAST_NATS: f64 = 0.1;
        let (count, scatter) = (self.rows.count, best.scatter);
        if !best.growth.is_relative || count as f64 * scatter * scatter / 8.0 < LEAST_NATS {
            return;
        }
        let predicted = Tape::evaluate(&best.law, &self.rows);
        let ratios: Vec<f64> = (self.rows.target.iter().zip(predicted).take(count).map(|(y, f)| y / f))
            .filter(|ratio| ratio.ln().abs() < FARTHEST * scatter)
            .collect();
        let logs: Vec<f64> = ratios.iter().map(|ratio| ratio.ln()).collect();
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let skew = |values: &[f64]| {
            let centre = mean(values);
            values.iter().map(|value| (value - centre).powi(3)).sum::<f64>().abs()
        };
        if skew(&ratios) < skew(&logs) {
            let rise = mean(&ratios) / mean(&logs).exp();
            self.rows.target.iter_mut().for_each(|y| *y *= rise);
        }
    }

    /// A law's values when fitted to the last digit under one noise model: with its simple numbers fixed,
    /// and with them free. Two spellings of one law agree in either.
    pub fn converged(&self, law: &Term, account: &Account, space: &Space) -> [Vec<f64>; 2] {
        const FINE_NATS: f64 = 1e-8;
        [Fit::resume(law, &self.rows, space), Fit::new(law.clone(), &self.rows, space)].map(|mut fit| {
            fit.descend(&self.lens(&account.growth, &account.weights), STEPS, FINE_NATS);
            fit.tape.output().to_vec()
        })
    }

    /// The covariance about the present constants, averaged over the noise models by their evidence.
    /// A few rows cannot tell those apart, and the one that wins is often the one that flatters the fit.
    fn hedged_covariance(&self, fit: &mut Fit, chosen: &Assessed) -> Vec<f64> {
        /// Student's t holds this much less information than its weights suggest.
        const HEAVY_TAILS: f64 = 1.4;
        let centre = fit.logs();
        let own = chosen.covariance.iter().map(|entry| entry * if chosen.has_tails { HEAVY_TAILS } else { 1.0 });
        let (mut sum, mut total): (Vec<f64>, f64) = (own.collect(), 1.0);
        for growth in self.growths.iter().filter(|growth| chosen.has_tails || growth.knee != chosen.growth.knee) {
            let lens = self.lens(growth, &self.unit_weights);
            let is_finite = fit.descend(&lens, STEPS, NATS);
            let residuals = self.residuals(growth, &self.unit_weights, fit.tape.output());
            let tails = growth.scatter(&residuals[..self.rows.count], centre.len()).gaussian();
            let Some(posterior) = fit.posterior(&lens, tails.variance).filter(|_| is_finite) else { break };
            let evidence = tails.log_likelihood + growth.log_jacobian - f64::from(chosen.structure) - posterior.cost;
            let weight = (evidence - chosen.log_evidence).min(0.0).exp();
            let shifts: Vec<f64> = fit.logs().iter().zip(&centre).map(|(moved, centre)| moved - centre).collect();
            let products = shifts.iter().flat_map(|a| shifts.iter().map(move |b| a * b));
            for ((sum, entry), product) in sum.iter_mut().zip(&posterior.covariance).zip(products) {
                *sum += weight * (entry + product);
            }
            total += weight;
        }
        sum.iter().map(|entry| entry / total).collect()
    }

    /// As [`assess`](Self::assess), converged, and with the covariance that is to be reported.
    pub fn polish(&self, law: &Assessed, space: &Space, margin: impl Fn(usize) -> f64) -> Option<Assessed> {
        const FEW_ROWS: usize = 100;
        /// So fine that the constants no longer depend on the path of the search, which a change of units can alter.
        const NATS_PER_ROW: f64 = 1e-11;
        let nats = NATS_PER_ROW * self.rows.count as f64;
        let polished = self.assess_within(nats, law.law.clone(), law.structure, space, margin)?;
        if self.rows.count > FEW_ROWS || self.is_weighted() {
            return Some(polished);
        }
        let mut fit = Fit::resume(&polished.law, &self.rows, space);
        fit.snap_cost = f64::from(polished.complexity - polished.structure - fit.typical_cost());
        Some(Assessed { covariance: self.hedged_covariance(&mut fit, &polished), ..polished })
    }
}
