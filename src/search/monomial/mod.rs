//! The plain monomial search: ŷ = c·Π xⱼ^αⱼ for every α of a finite grammar, with no prior.
//!
//! `log c` is the mean log residual of the fitting rows. With every log taken from its mean over those rows, a QR
//! factorisation turns the held-out sum of squares into `rest + Σₖ (zₖ − Σⱼ≤ₖ Rₖⱼ·αⱼ)²`. Each exponent chosen adds
//! one square, so a branch is left as soon as it has lost, and the winner is still that of scoring every candidate.

pub(super) mod laws;

use std::collections::BTreeSet;

use smallvec::{SmallVec, smallvec};

use crate::error::{Error, Result};
use crate::kernels::dot;
use crate::units::{Dimension, Rational, to_float};

/// Nine inputs under the default grammar, which take about a second when no branch can be left.
const MOST_CANDIDATES: f64 = 2e8;
/// Keeps exact arithmetic on dimensions far from overflow.
const LARGEST_TERM: i64 = 100;
/// Far below the gap between two sums of small fractions, and far above their rounding.
const SAME_EXPONENT: f64 = 1e-9;
/// A column with less than this share of its length left is a combination of the others.
const DEPENDENT: f64 = 1e-12;

/// The exponents that each input may take.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Grammar {
    /// Smallest magnitude first, so that an exact tie, as on a column that never varies, goes to the simpler law.
    exponents: Vec<Rational>,
}

impl Grammar {
    /// The given exponents, or by default −3/2 to 2 in steps of 1/2.
    pub fn new(exponents: Option<&[Rational]>) -> Result<Self> {
        let mut exponents = exponents.map_or_else(|| (-3..=4).map(|n| Rational::new(n, 2)).collect(), <[_]>::to_vec);
        let is_large = |e: &&Rational| !(-LARGEST_TERM..=LARGEST_TERM).contains(e.numer()) || *e.denom() > LARGEST_TERM;
        if let Some(exponent) = exponents.iter().find(is_large) {
            return Err(Error::new(format!(
                "the exponent {exponent} is not a simple fraction: keep its numerator and denominator within \
                 {LARGEST_TERM}, as in 1/3"
            )));
        }
        if exponents.is_empty() {
            return Err(Error::new("the grammar has no exponents: list some, as in -1,0,1/2,1"));
        }
        exponents.sort_by_key(|&exponent| (exponent.max(-exponent), -exponent));
        exponents.dedup();
        Ok(Self { exponents })
    }

    pub fn exponents(&self) -> &[Rational] {
        &self.exponents
    }
}

/// The candidates of one method.
#[derive(Debug, Clone)]
pub(crate) struct Candidates {
    grammar: Grammar,
    values: Vec<f64>,
    inputs: usize,
    /// Empty for the raw method.
    bases: Vec<Balance>,
}

/// The equation `Σ αⱼ · inputs[j] = target` of one base dimension.
#[derive(Debug, Clone)]
struct Balance {
    inputs: Vec<f64>,
    target: f64,
    /// The least and the most that the inputs after each one can still add.
    reach: Vec<(f64, f64)>,
}

/// A candidate and its held-out sum of squared log residuals.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Scored {
    pub exponents: Vec<Rational>,
    pub squares: f64,
}

impl Candidates {
    /// Every combination of exponents.
    pub fn raw(grammar: &Grammar, inputs: usize) -> Result<Self> {
        let choices = grammar.exponents.len();
        let size = (choices as f64).powi(inputs as i32);
        if size > MOST_CANDIDATES {
            return Err(Error::new(format!(
                "{choices} exponents on {inputs} inputs make {choices}^{inputs} = {size:.1e} monomials, and at most \
                 {MOST_CANDIDATES:.0e} can be enumerated: use fewer inputs or fewer exponents"
            )));
        }
        if inputs == 0 {
            return Err(Error::new("a monomial needs at least one input"));
        }
        let values = grammar.exponents.iter().copied().map(to_float).collect();
        Ok(Self { grammar: grammar.clone(), values, inputs, bases: Vec::new() })
    }

    /// Only the combinations with `[target] = Π [inputⱼ]^αⱼ`.
    pub fn dimensional(grammar: &Grammar, inputs: &[&Dimension], target: &Dimension) -> Result<Self> {
        let raw = Self::raw(grammar, inputs.len())?;
        let lowest = raw.values.iter().copied().fold(f64::INFINITY, f64::min);
        let highest = raw.values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let balance = |base: &str| {
            let inputs: Vec<f64> = inputs.iter().map(|input| to_float(input.exponent(base))).collect();
            let widen = |(least, most): (f64, f64), &power: &f64| {
                let (a, b) = (power * lowest, power * highest);
                (least + a.min(b), most + a.max(b))
            };
            let reach = (1..=inputs.len()).map(|next| inputs[next..].iter().fold((0.0, 0.0), widen)).collect();
            Balance { inputs, target: to_float(target.exponent(base)), reach }
        };
        let names = inputs.iter().chain([&target]).flat_map(|dimension| dimension.exponents().map(|(base, _)| base));
        Ok(Self { bases: names.collect::<BTreeSet<_>>().into_iter().map(balance).collect(), ..raw })
    }

    /// How many candidates the enumeration meets when it leaves no branch.
    pub fn count(&self) -> usize {
        Walk::new(self, &[], 0).count(0)
    }

    /// The `keep` candidates with the lowest held-out error, best first.
    pub fn best(&self, rows: &LogRows, keep: usize) -> Vec<Scored> {
        let mut walk = Walk::new(self, &rows.triangle, keep);
        walk.choose(0, rows.rest);
        walk.trim();
        walk.best
    }
}

/// A depth-first enumeration, one input at a time.
struct Walk<'a> {
    candidates: &'a Candidates,
    triangle: &'a [f64],
    choice: SmallVec<[usize; 8]>,
    /// Before each input, what each base still lacks.
    missing: SmallVec<[f64; 16]>,
    keep: usize,
    to_beat: f64,
    best: Vec<Scored>,
}

impl<'a> Walk<'a> {
    fn new(candidates: &'a Candidates, triangle: &'a [f64], keep: usize) -> Self {
        let Candidates { inputs, bases, .. } = candidates;
        let mut missing: SmallVec<_> = bases.iter().map(|base| base.target).collect();
        missing.resize((inputs + 1) * bases.len(), 0.0);
        let choice = smallvec![0; *inputs];
        Self { candidates, triangle, choice, missing, keep, to_beat: f64::INFINITY, best: Vec::new() }
    }

    fn count(&mut self, input: usize) -> usize {
        let Candidates { values, inputs, .. } = self.candidates;
        if input == *inputs {
            return 1;
        }
        values.iter().map(|&exponent| if self.can_balance(input, exponent) { self.count(input + 1) } else { 0 }).sum()
    }

    fn choose(&mut self, input: usize, squares: f64) {
        let Candidates { values, inputs, .. } = self.candidates;
        if input == *inputs {
            return self.record(squares);
        }
        let line = &self.triangle[input * (inputs + 1)..][..=*inputs];
        let chosen: f64 = self.choice[..input].iter().zip(line).map(|(&choice, factor)| values[choice] * factor).sum();
        let (wanted, factor) = (line[*inputs] - chosen, line[input]);
        let with = |choice: usize| squares + (wanted - factor * values[choice]).powi(2);
        // Trying the nearest exponent first sets a tight bound early.
        let nearest = (1..values.len()).fold(0, |best, choice| if with(choice) < with(best) { choice } else { best });
        let mut descend = |choice: usize| {
            if with(choice) < self.to_beat && self.can_balance(input, values[choice]) {
                self.choice[input] = choice;
                self.choose(input + 1, with(choice));
            }
        };
        descend(nearest);
        (0..values.len()).filter(|&choice| choice != nearest).for_each(descend);
    }

    /// Whether the later inputs can still supply the dimension that this choice leaves.
    fn can_balance(&mut self, input: usize, exponent: f64) -> bool {
        let bases = &self.candidates.bases;
        bases.iter().enumerate().all(|(k, base)| {
            let missing = self.missing[input * bases.len() + k] - exponent * base.inputs[input];
            self.missing[(input + 1) * bases.len() + k] = missing;
            let (least, most) = base.reach[input];
            least - SAME_EXPONENT < missing && missing < most + SAME_EXPONENT
        })
    }

    fn record(&mut self, squares: f64) {
        let exponents = self.choice.iter().map(|&choice| self.candidates.grammar.exponents[choice]).collect();
        self.best.push(Scored { exponents, squares });
        if self.best.len() >= self.keep + self.keep / 2 {
            self.trim();
            self.to_beat = self.best[self.keep - 1].squares;
        }
    }

    /// Among equals, the first that was met stays ahead.
    fn trim(&mut self) {
        self.best.sort_by(|a, b| a.squares.total_cmp(&b.squares));
        self.best.truncate(self.keep);
    }
}

/// The logs of a table whose first rows fit the coefficient and whose other rows are held out.
#[derive(Debug, Clone)]
pub(crate) struct LogRows {
    /// Of each input and then the target, over the fitting rows.
    means: Vec<f64>,
    /// The held-out rows of the same columns, less those means, one column after another.
    held_out: Vec<f64>,
    /// For each input `k`, the line `Rₖⱼ` and then `zₖ`.
    triangle: Vec<f64>,
    /// The sum of squares that no exponents remove.
    rest: f64,
}

impl LogRows {
    /// `logs` holds each input and then the target, and at least one row is held out.
    pub fn new(logs: &[Vec<f64>], fitting: usize) -> Self {
        let (inputs, rows) = (logs.len() - 1, logs[0].len() - fitting);
        // Summing differences keeps a column that never varies at exactly zero.
        let mean =
            |logs: &Vec<f64>| logs[0] + logs[..fitting].iter().map(|x| x - logs[0]).sum::<f64>() / fitting as f64;
        let means: Vec<f64> = logs.iter().map(mean).collect();
        let mut held_out = Vec::with_capacity(logs.len() * rows);
        for (logs, mean) in logs.iter().zip(&means) {
            held_out.extend(logs[fitting..].iter().map(|x| x - mean));
        }

        // Modified Gram–Schmidt, from the last input to the first.
        let (mut left, mut triangle) = (held_out.clone(), vec![0.0; inputs * (inputs + 1)]);
        let (columns, target) = left.split_at_mut(inputs * rows);
        for (k, line) in triangle.chunks_exact_mut(inputs + 1).enumerate().rev() {
            let (earlier, column) = columns[..(k + 1) * rows].split_at_mut(k * rows);
            let (length, whole) = (dot(column, column).sqrt(), &held_out[k * rows..][..rows]);
            if length <= DEPENDENT * whole.iter().map(|x| x.abs()).sum::<f64>() {
                continue;
            }
            line[k] = length;
            for (j, other) in earlier.chunks_exact_mut(rows).enumerate().chain([(inputs, &mut *target)]) {
                line[j] = dot(column, other) / length;
                let along = line[j] / length;
                other.iter_mut().zip(&*column).for_each(|(other, x)| *other -= along * x);
            }
        }
        Self { means, rest: dot(target, target), held_out, triangle }
    }

    pub fn log_coefficient(&self, exponents: &[Rational]) -> f64 {
        let monomial: f64 = exponents.iter().zip(&self.means).map(|(&exponent, mean)| to_float(exponent) * mean).sum();
        self.means[exponents.len()] - monomial
    }

    /// `log(observed / predicted)` on each held-out row.
    pub fn residuals(&self, exponents: &[Rational]) -> Vec<f64> {
        let rows = self.held_out.len() / self.means.len();
        let mut residuals = self.held_out[exponents.len() * rows..].to_vec();
        for (exponent, logs) in exponents.iter().copied().map(to_float).zip(self.held_out.chunks_exact(rows)) {
            residuals.iter_mut().zip(logs).for_each(|(residual, log)| *residual -= exponent * log);
        }
        residuals
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_grammar_too_large_is_refused_with_its_size() {
        let refusal = Candidates::raw(&Grammar::new(None).unwrap(), 30).unwrap_err().to_string();
        assert!(refusal.contains("8^30 = 1.2e27"), "{refusal}");
        assert!(Grammar::new(Some(&[])).is_err());
        assert!(Grammar::new(Some(&[Rational::from_integer(i64::MIN)])).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default()
        })]

        #[test]
        fn the_enumeration_agrees_with_a_plain_loop(
            logs in vec(vec(-3.0..3.0f64, 10), 4), powers in vec((-1..=1i64, -2..=2i64), 4), fitting in 1..9usize,
        ) {
            let dimension = |&(m, s): &(i64, i64)| Dimension::from_iter([("m", m.into()), ("s", s.into())]);
            let dimensions: Vec<Dimension> = powers.iter().map(dimension).collect();
            let (grammar, rows) = (Grammar::new(None).unwrap(), LogRows::new(&logs, fitting));
            let mut all: Vec<Scored> = (0..512).map(|code| {
                let exponents = [code % 8, code / 8 % 8, code / 64].map(|digit| grammar.exponents[digit]).to_vec();
                let gap = |row: usize| logs[3][row] - (0..3).map(|j| to_float(exponents[j]) * logs[j][row]).sum::<f64>();
                let log_c = (0..fitting).map(gap).sum::<f64>() / fitting as f64;
                Scored { squares: (fitting..10).map(|row| (gap(row) - log_c).powi(2)).sum(), exponents }
            }).collect();
            all.sort_by(|a, b| a.squares.total_cmp(&b.squares));
            let coherent: Vec<Scored> = all.iter().filter(|scored| {
                let powers = dimensions.iter().zip(&scored.exponents).map(|(input, &exponent)| input.pow(exponent));
                powers.fold(Dimension::none(), |total, power| &total * &power) == dimensions[3]
            }).cloned().collect();

            let inputs: Vec<&Dimension> = dimensions[..3].iter().collect();
            let dimensional = Candidates::dimensional(&grammar, &inputs, &dimensions[3]).unwrap();
            for (method, expected) in [(Candidates::raw(&grammar, 3).unwrap(), all), (dimensional, coherent)] {
                let best = method.best(&rows, 3);
                prop_assert_eq!((method.count(), best.len()), (expected.len(), expected.len().min(3)));
                for (found, expected) in best.iter().zip(&expected) {
                    prop_assert_eq!(&found.exponents, &expected.exponents);
                    prop_assert!((found.squares - expected.squares).abs() < 1e-9);
                }
            }
        }
    }
}
