//! Finds an oscillation with its phase, by a least-squares periodogram. The factor scan works in
//! logarithms, which a wave's zeros spoil unless its phase is already right.

use crate::data::range;
use crate::evidence::{LinearFit, product};
use crate::formula::Function;
use crate::groups::{Monomial, ONE};
use crate::kernels::apply;
use crate::law::{Factor, Term};
use crate::search::round::site::Site;
use crate::search::round::worker::Worker;
use crate::search::shortlist::Shortlist;

/// The cheapest arguments that are tried.
const ARGUMENTS: usize = 8;
/// In radians over the argument's range: the step, and the most for each working row.
const PHASE_STEP: f64 = 0.8;
const PHASE_PER_ROW: f64 = 3.0;
/// The e-folds by which the envelope falls over the range.
const DECAYS: [f64; 3] = [0.0, 1.5, 4.0];
const PEAKS: usize = 6;

/// Offers `monomial · exp(−k·A) · cos(ω·A + φ)` at the site, with and without the site's term beside it.
pub(crate) fn find_waves(worker: &mut Worker, site: &Site) -> Option<()> {
    let (context, rows) = (worker.context, worker.context.lens.rows);
    context.settings.allows(Function::Cos).then_some(())?;
    let is_product =
        |monomial: &Monomial| !monomial.is_empty() && monomial.powers().all(|(_, exponent)| exponent == ONE);
    let arguments = context
        .library?
        .arguments
        .entries
        .iter()
        .filter(|entry| entry.pieces.is_empty() && is_product(&entry.monomial));
    // Relative weights would let the rows near a node decide everything.
    let weights = rows.unit_weights();
    let (goal, level) = (product(&site.wanted, &weights), product(&site.current, &weights));
    let mut peaks = Shortlist::new(PEAKS);
    for (place, argument) in arguments.take(ARGUMENTS).enumerate() {
        let values = argument.values(rows);
        let (low, high) = range(&values);
        let carrier = site.term.monomial.zip(&argument.monomial, |own, taken| if taken == 0 { own } else { 0 });
        let amplitude = product(&rows.values(&carrier), &weights);
        let envelopes =
            DECAYS.map(|decay| product(&amplitude, &function_of(Function::Exp, -decay / (high - low), &values, low)));
        for step in 3..(PHASE_PER_ROW * rows.count as f64 / PHASE_STEP) as usize {
            let frequency = step as f64 * PHASE_STEP / (high - low);
            let [cosine, sine] = [Function::Cos, Function::Sin].map(|wave| function_of(wave, frequency, &values, 0.0));
            for (decay, envelope) in DECAYS.into_iter().zip(&envelopes) {
                let columns = [product(envelope, &cosine), product(envelope, &sine), level.clone()].concat();
                let Some(fit) = LinearFit::new(&columns, &goal) else { continue };
                let rate = decay / (high - low);
                let peak = (place << 16 | (step / 8)) as u64;
                peaks.offer(
                    fit.squares as f32,
                    peak,
                    (argument, carrier, frequency, rate, (rate * low).exp(), fit.solution),
                );
            }
            worker.spend(120);
        }
    }
    for (argument, carrier, frequency, rate, growth, solution) in peaks.into_items() {
        let (amplitude, phase) = (solution[0].hypot(solution[1]) * growth, (-solution[1]).atan2(solution[0]));
        let mut factors =
            vec![Factor::call(Function::Cos, Term::sum(vec![argument.term(frequency), Term::constant(phase)]))];
        factors.extend((rate > 0.0).then(|| Factor::call(Function::Exp, argument.term(-rate))));
        let wave = Term::new(amplitude, carrier, factors);
        let level = site.term.clone().with_coefficient(site.term.coefficient * solution[2]);
        worker.offer(site.replaced_by(Term::sum(vec![level, wave.clone()])));
        worker.offer(site.replaced_by(wave));
    }
    Some(())
}

/// `function(rate · (value − origin))`.
fn function_of(function: Function, rate: f64, values: &[f64], origin: f64) -> Vec<f64> {
    let mut column: Vec<f64> = values.iter().map(|value| rate * (value - origin)).collect();
    apply(function, &mut column);
    column
}
