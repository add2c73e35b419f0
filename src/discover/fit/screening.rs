//! Searches a wide table among the few columns that matter.
//!
//! Every idle column multiplies the cheap terms, and so crowds the true ones out of the library. A glance
//! at the whole table shows which columns its best laws use. The others stay out unless the residuals
//! follow them, or no good law is found without them.

use std::collections::BTreeSet;
use std::time::Instant;

use crate::data::{Column, Sample};
use crate::error::Result;
use crate::evidence::standardized;
use crate::kernels::{dot, log_abs};
use crate::run::Control;
use crate::search::{Found, Outcome, Settings, Stop, search};
use crate::verdict::Predictor;

/// Tables with fewer varying inputs are searched whole, and so are those with fewer to leave out.
const WIDE: usize = 6;
const LEAST_LEFT_OUT: usize = 3;
/// Shares of the work: for the glance, for each search of some columns, and for a last one of all.
const GLANCE: f64 = 0.015;
const NARROW: [f64; 3] = [0.5, 0.3, 0.1];
const WHOLE: f64 = 0.3;
/// So many of the glance's laws name the columns to keep.
const VOTERS: usize = 3;
/// Standard deviations by which residuals must follow a column: after the glance, and to search again.
const HINT: f64 = 2.7;
const PROOF: f64 = 3.6;
/// A law that beats a constant by fewer nats a row leaves a quarter of the spread, and may lack a column.
const GOOD_LAW: f64 = 1.4;

pub(super) fn search_screened(sample: &Sample, settings: &Settings, control: &Control) -> Result<Outcome> {
    let varying: Vec<&Column> = sample.inputs.iter().filter(|column| column.varies()).collect();
    if varying.len() < WIDE {
        return search(sample, settings, control);
    }
    let start = Instant::now();
    let search = |sample: &Sample, share: f64| {
        let time_limit = settings.time_limit.map(|limit| limit.saturating_sub(start.elapsed()));
        search(sample, &Settings { share, time_limit, ..settings.clone() }, control)
    };
    let mut best = search(sample, GLANCE)?;
    if best.stop != Stop::EffortSpent {
        return Ok(best);
    }
    let names = |law: &Found| used(law, &varying).map(|column| column.name.clone()).collect::<Vec<_>>();
    let mut kept: BTreeSet<String> = best.laws.iter().take(VOTERS).flat_map(names).collect();
    kept.extend(followed(sample, &best.laws[0], &varying, HINT)?);
    let mut share = 1.0;
    for narrow_share in NARROW {
        if kept.is_empty() || kept.len() + LEAST_LEFT_OUT > varying.len() {
            break;
        }
        let inputs = sample.inputs.iter().filter(|column| kept.contains(&column.name) || !column.varies());
        let narrow = Sample { inputs: inputs.cloned().collect(), target: sample.target.clone() };
        let mut outcome = search(&narrow, narrow_share)?;
        for law in &mut outcome.laws {
            // The prior must still pay for picking the law's columns out of all of them.
            let choices =
                (0..used(law, &varying).count()).map(|k| (varying.len() - k) as f64 / (kept.len() - k) as f64);
            law.log_evidence -= choices.product::<f64>().ln();
        }
        outcome.laws.sort_by(|a, b| b.log_evidence.total_cmp(&a.log_evidence));
        (best, share) = (better(best, outcome), WHOLE);
        let before = kept.len();
        kept.extend(followed(sample, &best.laws[0], &varying, PROOF)?);
        let lead = best.laws[0].log_evidence + best.laws[0].complexity - best.null_log_evidence;
        let is_good = kept.len() == before && lead >= GOOD_LAW * sample.target.values.len() as f64;
        if is_good || best.stop.is_cut_short() {
            return Ok(best);
        } else if kept.len() == before {
            break;
        }
    }
    Ok(better(best, search(sample, share)?))
}

/// The outcome with the better law, and the later one's reason for stopping.
fn better(earlier: Outcome, later: Outcome) -> Outcome {
    // The same law is priced a little differently among fewer columns.
    const SLACK: f64 = 2.0;
    let is_lost = earlier.laws[0].log_evidence > later.laws[0].log_evidence + SLACK;
    // The earlier search was at least a glance.
    let (stop, share_searched) = (later.stop, later.share_searched.max(GLANCE));
    Outcome { stop, share_searched, ..if is_lost { earlier } else { later } }
}

fn used<'a>(law: &'a Found, columns: &'a [&Column]) -> impl Iterator<Item = &'a &'a Column> {
    let names = law.formula.names();
    columns.iter().filter(move |column| names.contains(&column.name.as_str()))
}

/// The columns with which the law's residuals rise or bend by more than `deviations`.
fn followed(sample: &Sample, law: &Found, columns: &[&Column], deviations: f64) -> Result<Vec<String>> {
    const FARTHEST: f64 = 3.0;
    let observed = &sample.target.values;
    let predicted = Predictor::new(law, &sample.input_names())?.values(&sample.input_values(), observed.len());
    let residual = |(&y, &f): (&f64, &f64)| law.noise.spread.residual(y, f) / law.noise.scatter;
    let bounded = |residual: f64| if residual.is_nan() { 0.0 } else { residual.clamp(-FARTHEST, FARTHEST) };
    let (residuals, _) = standardized(observed.iter().zip(&predicted).map(residual).map(bounded).collect());
    let is_followed = |column: &&&Column| {
        let mut values = column.values.clone();
        if values.iter().all(|&value| value > 0.0) {
            log_abs(&mut values);
        }
        let (line, _) = standardized(values);
        let (bend, _) = standardized(line.iter().map(|value| value * value).collect());
        [line, bend].iter().any(|shape| dot(shape, &residuals).abs() * (observed.len() as f64).sqrt() > deviations)
    };
    Ok(columns.iter().filter(is_followed).map(|column| column.name.clone()).collect())
}
