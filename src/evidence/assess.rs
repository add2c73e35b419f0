//! The full evidence for a law, with the noise model that suits it best.
//!
//! `log evidence = log likelihood − cost of the structure − cost of the constants − cost of the noise model`

use super::fit::{Fit, Posterior};
use super::measurements::{Account, Growth, Measurements};
use super::neighbours::Trend;
use crate::kernels::dot;
use crate::law::{Space, Term};

/// A formula with more fitted constants can meet smooth rows that closely without being their law.
pub(crate) const SERIES_CONSTANTS: usize = 5;
/// The rounding of all the typed columns leaves up to this many of the target's finest steps, and a short law
/// that leaves less, and less than this share of its value, is exact as far as the table can show.
const TYPED_STEPS: f64 = 30.0;
const TYPED_SHARE: f64 = 1e-4;
const TYPED_LENGTH: f64 = 30.0;
/// Fits stop when a step promises less than this many nats.
pub(super) const NATS: f64 = 0.01;
pub(super) const STEPS: usize = 20;

pub(crate) fn meets_typed_digits(scatter_in_steps: f64, relative_scatter: f64, complexity: f64) -> bool {
    scatter_in_steps <= TYPED_STEPS && relative_scatter <= TYPED_SHARE && complexity <= TYPED_LENGTH
}

/// A law fitted on all rows.
#[derive(Debug, Clone)]
pub(crate) struct Assessed {
    pub law: Term,
    pub structure: f32,
    pub complexity: f32,
    pub log_evidence: f64,
    pub log_likelihood: f64,
    pub growth: Growth,
    /// Of the weighted residuals, spoiled rows aside.
    pub scatter: f64,
    /// The same, as a share of the law's values.
    pub relative_scatter: f64,
    pub has_tails: bool,
    /// The share of rows that hardly count.
    pub discounted: f64,
    pub trend: Trend,
    /// Of the logarithms of the free numbers.
    pub covariance: Vec<f64>,
    pub constants: usize,
}

impl Measurements {
    /// Fits the noise model and the constants in turn, until neither moves.
    fn settle(&self, fit: &mut Fit, mut wary: bool, nats: f64) -> Option<Account> {
        const ROUNDS: usize = 5;
        const SETTLED_NATS: f64 = 0.1;
        fit.tape.forward(None);
        fit.tape.output().iter().all(|f| f.is_finite()).then_some(())?;
        let mut account = self.account(&fit.law(), fit.tape.output(), fit.constants(), wary);
        for _ in 0..ROUNDS {
            fit.descend(&self.lens(&account.growth, &account.weights), STEPS, nats).then_some(())?;
            let next = self.account(&fit.law(), fit.tape.output(), fit.constants(), false);
            let is_plain = !account.has_tails && !next.has_tails && next.growth.knee == account.growth.knee;
            let has_stalled = !wary && next.log_likelihood < account.log_likelihood + SETTLED_NATS;
            (account, wary) = (next, false);
            if has_stalled || is_plain && !self.has_uncertain_inputs() {
                break;
            }
        }
        (fit.make_real() && account.log_likelihood.is_finite()).then_some(account)
    }

    /// Fits an arranged law on all rows. A constant snaps only if that gains `margin(term)` nats.
    pub fn assess(&self, law: Term, structure: f32, space: &Space, margin: impl Fn(usize) -> f64) -> Option<Assessed> {
        self.assess_within(NATS, law, structure, space, margin)
    }

    /// Its fits stop when a step promises less than `nats`.
    pub(super) fn assess_within(
        &self,
        nats: f64,
        law: Term,
        structure: f32,
        space: &Space,
        margin: impl Fn(usize) -> f64,
    ) -> Option<Assessed> {
        let finish = |fit: &mut Fit, wary: bool| -> Option<(Assessed, Posterior)> {
            let account = self.settle(fit, wary, nats)?;
            let lens = self.lens(&account.growth, &account.weights);
            let scatter = account.variance.sqrt();
            let weighted = self.residuals(&account.growth, &account.weights, fit.tape.output());
            let trend =
                if scatter > account.growth.floor { self.neighbours.trend(&weighted) } else { Trend::default() };
            // Correlated rows are worth fewer independent ones.
            let correlation = if trend.gain > 0.0 { trend.correlation } else { 0.0 };
            let inflation = ((1.0 + correlation) / (1.0 - correlation)).min(lens.count() / 4.0).max(1.0);
            let posterior = fit.posterior(&lens, account.variance * inflation)?;
            let assessed = Assessed {
                law: fit.law(),
                structure,
                complexity: structure + fit.typical_cost(),
                log_evidence: account.log_likelihood + trend.gain.max(0.0) - f64::from(structure) - posterior.cost,
                log_likelihood: account.log_likelihood,
                growth: account.growth,
                scatter,
                discounted: account.discounted,
                has_tails: account.has_tails,
                relative_scatter: scatter * (lens.count() / dot(fit.tape.slope(0), fit.tape.slope(0))).sqrt(),
                trend,
                covariance: posterior.covariance.clone(),
                constants: fit.constants(),
            };
            assessed.log_evidence.is_finite().then_some((assessed, posterior))
        };
        let mut fit = Fit::new(law, &self.rows, space);
        let (free, posterior) = finish(&mut fit, true)?;
        let snapped =
            fit.snap(&posterior, margin).then(|| finish(&mut fit, false)).flatten().map(|(snapped, _)| snapped);
        Some(snapped.filter(|snapped| snapped.log_evidence > free.log_evidence).unwrap_or(free))
    }
}
