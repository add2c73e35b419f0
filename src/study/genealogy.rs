//! Follows every candidate of one draw through the four filters.

use serde::Serialize;

use crate::search::monomial::Scored;
use crate::units::Rational;
use crate::verdict::filters::{self, Candidate, Coherence, Filter, Filters};

use super::benchmark::{Benchmark, Condition};
use super::trial::predict;

/// How many equations are named, before the true law and its coherent rivals are added.
const NAMED: usize = 5;
const NAMED_COHERENT: usize = 2;

/// Which equations survive each filter, and where the others fall.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Genealogy {
    /// The first replicate of this condition is followed.
    pub condition: Condition,
    /// How many candidates are left after each filter.
    pub survivors: [usize; 4],
    /// The candidates with the lowest held-out error, the best coherent ones and the true law.
    pub equations: Vec<Lineage>,
}

/// One candidate's way through the filters.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Lineage {
    pub formula: String,
    pub is_true_law: bool,
    pub filters: Filters,
    #[serde(skip)]
    pub(crate) exponents: Vec<Rational>,
}

impl Genealogy {
    pub(super) fn of(benchmark: &Benchmark, condition: Condition) -> Self {
        let draw = benchmark.draw(condition, 0);
        let (rows, held_out) = (draw.log_rows(), draw.held_out_values());
        // Whatever lies beyond the first candidate that fails to fit fails too, and needs no further look.
        let mut keep = 4 * NAMED;
        let best = loop {
            let best = benchmark.raw.best(&rows, keep);
            if best.len() < keep || !filters::fits(best[keep - 1].squares.sqrt(), best[0].squares.sqrt()) {
                break best;
            }
            keep *= 4;
        };
        let fitting = best.partition_point(|scored| filters::fits(scored.squares.sqrt(), best[0].squares.sqrt()));
        // Of the rest that fit, the incoherent ones fall at the next filter, and are only counted.
        let is_followed = |(rank, scored): &(usize, Scored)| {
            *rank < NAMED || (*rank < fitting && benchmark.is_coherent(&scored.exponents))
        };
        let exponents = |scored: Scored| scored.exponents;
        let mut followed: Vec<_> =
            best.into_iter().enumerate().filter(is_followed).map(|(_, it)| it.exponents).collect();
        let mut named: Vec<_> = benchmark.dimensional.best(&rows, NAMED_COHERENT).into_iter().map(exponents).collect();
        named.push(benchmark.exponents.clone());
        for exponents in &named {
            if !followed.contains(exponents) {
                followed.push(exponents.clone());
            }
        }

        let candidate = |exponents: &Vec<Rational>| {
            let predicted = predict(&rows, &held_out, exponents, None);
            Candidate {
                residuals: rows.residuals(exponents),
                coherence: if benchmark.is_coherent(exponents) { Coherence::Coherent } else { Coherence::Incoherent },
                unit_drift: filters::drift(
                    &predicted,
                    &predict(&rows, &held_out, exponents, Some(&benchmark.other_units)),
                ),
                log_evidence: None,
            }
        };
        let judged =
            filters::apply(&followed.iter().map(candidate).collect::<Vec<_>>(), condition.rows, benchmark.seed);
        let mut survivors = Filter::ALL.map(|filter| {
            judged.iter().filter(|judged| judged.failed.first().is_none_or(|&failed| failed > filter)).count()
        });
        survivors[Filter::Fit as usize] = fitting;
        let lineages = followed.into_iter().zip(judged).enumerate();
        let equations = lineages.filter(|(rank, (exponents, _))| *rank < NAMED || named.contains(exponents));
        let equations = equations.map(|(_, (exponents, filters))| Lineage {
            formula: benchmark.formula(&exponents),
            is_true_law: exponents == benchmark.exponents,
            filters,
            exponents,
        });
        Self { condition, survivors, equations: equations.collect() }
    }
}
