//! Leads with the law where the best formula only adds a small correction to it.
//!
//! Real tables carry small systematic errors, and some long formula always fits those. Such a formula
//! is told from a law by having many rivals as good, or by leaving a pattern or wild rows even so. The
//! short law then gets the evidence of "this law, and some small correction".

use super::schedule::board::Board;
use crate::evidence::{Assessed, Measurements, median};
use crate::kernels::dot;
use crate::law::Tape;

/// A correction is small below this share of the law's own variation, and this many times the scatter.
const OF_VARIATION: f64 = 0.03;
const OF_SCATTER: f64 = 3.0;
/// So is one below this share of the scatter, if it gains no more than this many nats.
const LOST_IN_SCATTER: f64 = 0.7;
const FAINT_LEAD: f64 = 10.0;
/// Among short laws, what it costs to need a correction e times as large.
const PER_LOG_SIZE: f64 = 4.0;
/// It must lengthen the law by this many nats.
const LENGTH: f32 = 4.0;
/// A formula stands out if it leads by this many nats.
const CLEAR_LEAD: f64 = 4.0;
/// For Gaussian gaps.
const DEVIATION_PER_MEDIAN: f64 = 1.48;
/// The short law leads its refinement by this many nats.
const CREDIT: f64 = 1.0;

pub(super) fn lead_with_the_law(board: &mut Board, measurements: &Measurements) {
    let [(_, best), (_, second), ..] = &board.laws[..] else { return };
    let stands_out = best.log_evidence > second.log_evidence + CLEAR_LEAD && best.trend.gain <= 0.0 && !best.has_tails;
    let rows = &measurements.rows;
    let predicted = Tape::evaluate(&best.law, rows);
    let account = measurements.account(&best.law, &predicted, best.constants, false);
    let own = measurements.residuals(&account.growth, &account.weights, &predicted);
    // The typical row decides, since the refinement may be there for one spoiled row.
    let gaps = |other: &[f64]| -> Vec<f64> {
        let residuals = measurements.residuals(&account.growth, &account.weights, other);
        residuals.iter().zip(&own).take(rows.count).map(|(a, b)| (a - b).abs()).collect()
    };
    let variation = DEVIATION_PER_MEDIAN * median(gaps(&vec![rows.target[rows.count / 2]; rows.len()]));
    let scatter = (dot(&own, &own) / rows.count as f64).sqrt().max(best.scatter);
    let small = (OF_VARIATION * variation).min(OF_SCATTER * scatter);
    let refined = |(place, (_, law)): (usize, &(u64, Assessed))| {
        (law.law.factors.is_empty() && law.complexity + LENGTH <= best.complexity).then_some(())?;
        let gaps = gaps(&Tape::evaluate(&law.law, rows));
        let (size, correction) = (dot(&gaps, &gaps).sqrt(), DEVIATION_PER_MEDIAN * median(gaps));
        let is_lost = correction <= LOST_IN_SCATTER * scatter && best.log_evidence < law.log_evidence + FAINT_LEAD;
        (correction <= small || is_lost).then(|| (f64::from(law.complexity) + PER_LOG_SIZE * size.ln(), place))
    };
    let evidence = best.log_evidence + CREDIT;
    let shortest = board.laws.iter().enumerate().filter_map(refined).min_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((_, place)) = shortest.filter(|_| !stands_out) {
        board.laws[place].1.log_evidence = evidence;
        board.laws[..=place].rotate_right(1);
    }
}
