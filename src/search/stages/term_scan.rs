//! Scans for a term to add beside a site: a body that the site suggests, times a cheap argument.

use crate::evidence::product;
use crate::groups::{Monomial, ONE};
use crate::kernels::{Query, dot};
use crate::law::{Shape, Tape, Term};
use crate::search::library::dictionary::Dictionary;
use crate::search::round::site::Site;
use crate::search::round::worker::Worker;
use crate::search::shortlist::best_of;

pub(crate) fn scan_terms(worker: &mut Worker, site: &Site, arguments: &Dictionary, reach: usize, fits: usize) {
    let rows = worker.context.lens.rows;
    let mut basis = site.outside.clone();
    let own = product(&site.gain, &site.current);
    let others = basis.clone();
    basis.push(&own);
    let missing: Vec<f64> = site.log_gain.iter().zip(&own).map(|(wanted, current)| wanted - current).collect();
    let residual = basis.rest_of(&missing);
    let count = reach.min(arguments.entries.len());
    for body in bodies(site) {
        let weights = product(&site.gain, &Tape::evaluate(&body, rows));
        if !dot(&weights, &weights).is_normal() {
            continue;
        }
        worker.spend_on_scan(count, basis.len());
        let query =
            Query { weights: &weights, residual: &residual, basis: &basis.columns, count, odd_coefficient: 1.0 };
        for entry in best_of(&arguments.table, &query, fits, |k| k as u64).into_iter().map(|k| &arguments.entries[k]) {
            let column = product(&weights, &entry.values(rows));
            let rest = basis.rest_of(&column);
            let coefficient = dot(&rest, &residual) / dot(&rest, &rest);
            // The old term makes room for the new one.
            let (own, column) = (others.rest_of(&own), others.rest_of(&column));
            let growth = (dot(&own, &missing) - coefficient * dot(&own, &column)) / dot(&own, &own);
            let growth = if growth.is_finite() && dot(&own, &own) > 1e-12 * dot(&column, &column) * coefficient.powi(2)
            {
                growth
            } else {
                0.0
            };
            let mut new = body.clone();
            if new.absorb(entry.term(coefficient), ONE).is_some() {
                let old = site.term.clone().with_coefficient(site.term.coefficient * (1.0 + growth));
                worker.offer(site.replaced_by(Term::sum(vec![old, new])));
            }
        }
    }
}

/// The term itself, its monomial alone, the term without each of its functions, and the number 1.
fn bodies(site: &Site) -> Vec<Term> {
    let whole = site.term.clone().with_coefficient(1.0);
    let mut bodies = vec![whole.clone(), Term::new(1.0, whole.lead(), Vec::new())];
    for place in (0..whole.factors.len()).filter(|&k| whole.factors[k].shape != Shape::Sum) {
        bodies.push(whole.edited(0, |term| drop(term.factors.remove(place))));
    }
    bodies.push(Term::new(1.0, Monomial::EMPTY, Vec::new()));
    let mut keys = Vec::new();
    bodies.retain(|body| {
        let is_new = !keys.contains(&body.key());
        keys.push(body.key());
        is_new
    });
    bodies
}
