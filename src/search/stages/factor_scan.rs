//! Stages 2 and 3: scan the library for the factor, or the pair of factors, that a site lacks.
//!
//! With the monomials projected out of the target, a candidate's gain is a few dot products. Only the
//! best are rounded, and only the best of those are fitted.

use super::power_laws::Keep;
use super::regression::{Part, Proposal, Regression};
use crate::evidence::{Basis, product};
use crate::kernels::{Query, ScanTable, dot};
use crate::search::library::Library;
use crate::search::round::site::Site;
use crate::search::round::worker::Worker;
use crate::search::shortlist::{Shortlist, best_of, handicap};

/// What a power that is no multiple of ½ costs in the scan, in nats.
const ODD_POWER: f32 = 3.5;
/// A scan needs this many more rows than directions.
const SPARE_ROWS: usize = 2;
/// Candidates that are rounded for each one that is fitted.
const ROUNDED_PER_FIT: usize = 4;

/// How far a scan looks into the library, and how many of its finds are fitted.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reach {
    pub factors: usize,
    pub fits: usize,
    /// Whether the term may need no hidden constant, or may have one.
    pub coherent: bool,
}

struct Scan<'a> {
    regression: Regression<'a>,
    library: &'a Library,
    kept: Vec<Part>,
    basis: Basis,
    residual: Vec<f64>,
    odd_power: f32,
    rows: usize,
}

impl<'a> Scan<'a> {
    fn new(worker: &Worker<'a>, site: &'a Site<'a>, keep: Keep, coherent: bool) -> Option<Self> {
        let (context, rows) = (worker.context, worker.context.lens.rows.count);
        let regression = Regression::new(site, coherent, context)?;
        let kept = keep.parts(&regression)?;
        let (basis, residual) = regression.explained_by(&kept);
        let library = context.library.filter(|_| basis.len() + SPARE_ROWS < rows)?;
        Some(Self { regression, library, kept, basis, residual, rows, odd_power: handicap(ODD_POWER, rows) })
    }

    /// Lists the best partners for `first`, which `basis` holds, among the first `count` of a table.
    fn partners(
        &self,
        table: &ScanTable,
        first: usize,
        basis: &Basis,
        weights: &[f64],
        count: usize,
        pairs: &mut Shortlist<[usize; 2]>,
    ) {
        let residual = basis.rest_of(&self.residual);
        let left = (dot(&residual, &residual) / dot(&self.residual, &self.residual)) as f32;
        let left = left.max(1e-6) * handicap(self.library.cost(first), self.rows);
        let query =
            Query { weights, residual: &residual, basis: &basis.columns, count, odd_coefficient: self.odd_power };
        table.scan(&query, pairs.bar() / left, &mut |second, score| {
            if second > first {
                pairs.offer(
                    score * left,
                    self.library.family(first) << 32 | self.library.family(second),
                    [first, second],
                );
            }
            pairs.bar() / left
        });
    }

    /// Rounds each set of members, and fits the best.
    fn offer<const N: usize>(&self, worker: &mut Worker, finds: impl Iterator<Item = [usize; N]>, fits: usize) {
        let mut proposals: Vec<Proposal> = Vec::new();
        for members in finds {
            worker.spend(self.regression.effort(2));
            let new = members.iter().map(|&member| self.regression.part(&self.library.factor(member), false));
            let Some(parts) = self.kept.iter().cloned().map(Some).chain(new).collect() else { continue };
            let cost: f32 = members.iter().map(|&member| self.library.cost(member)).sum();
            proposals
                .extend(self.regression.propose(parts, 2).into_iter().map(|p| Proposal { score: p.score + cost, ..p }));
        }
        proposals.sort_by(|a, b| a.score.total_cmp(&b.score));
        proposals.into_iter().take(fits).for_each(|proposal| worker.offer_at(self.regression.site, proposal.term));
    }
}

pub(crate) fn scan_factors(worker: &mut Worker, site: &Site, keep: Keep, reach: Reach) {
    let Some(scan) = Scan::new(worker, site, keep, reach.coherent) else { return };
    let (table, count) = (&scan.library.table, reach.factors.min(scan.library.table.len()));
    let query = Query {
        weights: &site.log_weights,
        residual: &scan.residual,
        basis: &scan.basis.columns,
        count,
        odd_coefficient: scan.odd_power,
    };
    worker.spend_on_scan(count, scan.basis.len());
    let finds = best_of(table, &query, ROUNDED_PER_FIT * reach.fits, |member| scan.library.family(member));
    scan.offer(worker, finds.into_iter().map(|member| [member]), reach.fits);
}

/// Finds laws such as `(a − b)/log(a/b)`, where neither factor helps alone. The library is projected
/// once; each factor in turn is then the whole basis for a scan of the cheaper ones.
pub(crate) fn scan_pairs(worker: &mut Worker, site: &Site, keep: Keep, reach: Reach) {
    // A dear factor is paired only with cheap ones: the product of the two ranks is bounded.
    const PAIRS_PER_FACTOR: usize = 150;
    let Some(scan) = Scan::new(worker, site, keep, reach.coherent) else { return };
    let (library, rows) = (scan.library, worker.context.lens.rows);
    let count = reach.factors.min(library.table.len());
    let largest = site.log_weights.iter().fold(0.0, |most, weight| weight.abs().max(most));
    let weights: Vec<f64> = site.log_weights.iter().map(|weight| weight / largest).collect();
    let mut projected = ScanTable::new(rows.len());
    for member in 0..count {
        let column = product(&library.table.column(member).collect::<Vec<f64>>(), &weights);
        let mut rest = scan.basis.rest_of(&column);
        if dot(&rest, &rest) < 1e-10 * dot(&column, &column) {
            // Nothing but rounding is left of it.
            rest.fill(0.0);
        }
        projected.push(&rest, handicap(library.cost(member), rows.count));
    }
    worker.spend(count * (2 * scan.basis.len() + 20));

    let ones = vec![largest; rows.len()];
    let mut pairs = Shortlist::new(ROUNDED_PER_FIT * reach.fits);
    // The cheap one is the basis, so that the scans are few and long.
    let partners = |first: usize| (PAIRS_PER_FACTOR * count / (first + 1)).min(count);
    for first in (0..count).take_while(|&first| partners(first) > first) {
        let mut basis = Basis::new(rows.len());
        if basis.push(&projected.column(first).collect::<Vec<f64>>()) {
            worker.spend_on_scan(partners(first) + 400, 0);
            scan.partners(&projected, first, &basis, &ones, partners(first), &mut pairs);
        }
    }
    scan.offer(worker, pairs.into_items(), reach.fits);
}

/// Pairs each of the `reach.factors` cheapest factors with the whole library.
pub(crate) fn scan_beside_cheap(worker: &mut Worker, site: &Site, reach: Reach) {
    let Some(scan) = Scan::new(worker, site, Keep::None, reach.coherent) else { return };
    let (library, count) = (scan.library, scan.library.table.len());
    let mut pairs = Shortlist::new(ROUNDED_PER_FIT * reach.fits);
    for first in (0..count).filter(|&member| library.is_exact(member)).take(reach.factors) {
        let mut basis = scan.basis.clone();
        if basis.push(&product(&library.table.column(first).collect::<Vec<f64>>(), &site.log_weights)) {
            worker.spend_on_scan(count, basis.len());
            scan.partners(&library.table, first, &basis, &site.log_weights, count, &mut pairs);
        }
    }
    scan.offer(worker, pairs.into_items(), reach.fits);
}
