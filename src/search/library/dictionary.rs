//! Lists of cheap terms with their values: monomials, monomials in which a difference stands for a
//! variable, and monomials times one factor.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::groups::{Exponent, Monomial, ONE, is_real_root};
use crate::kernels::{ScanTable, dot};
use crate::law::{Factor, Logs, Rows, Simple, Space, Tape, Term};
use crate::search::shortlist::handicap;

/// What it costs, in nats, to put `x − y` or `x + y` for `x`, beyond the choice of `y`.
const DIFFERENCE: f32 = 2.6;
const TOTAL: f32 = 3.2;
/// What a difference saves where it is squared, as in every distance.
const SQUARED_SAVES: f32 = 2.0;

/// A factor with its values, raised to its power.
#[derive(Debug)]
pub(crate) struct Piece {
    pub factor: Factor,
    pub cost: f32,
    values: Vec<f64>,
}

impl Piece {
    /// `None` if the factor is not real and finite on every row.
    pub fn new(factor: Factor, cost: f32, rows: &Rows) -> Option<Arc<Self>> {
        let mut tape = Tape::new(&Term::new(1.0, Monomial::EMPTY, vec![factor.clone()]), rows);
        tape.forward(None);
        let is_sound = tape.is_real() && tape.output().iter().all(|value| value.is_finite());
        is_sound.then(|| Arc::new(Self { factor, cost, values: tape.output().to_vec() }))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub monomial: Monomial,
    pub pieces: SmallVec<[Arc<Piece>; 2]>,
    pub cost: f32,
}

impl Entry {
    pub fn term(&self, coefficient: f64) -> Term {
        Term::new(coefficient, self.monomial, self.pieces.iter().map(|piece| piece.factor.clone()).collect())
    }

    pub fn values(&self, rows: &Rows) -> Vec<f64> {
        let mut values = rows.values(&self.monomial);
        for piece in &self.pieces {
            values.iter_mut().zip(&piece.values).for_each(|(value, factor)| *value *= factor);
        }
        values
    }
}

/// `x + sign·y` in place of `x`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shift {
    pub variable: usize,
    pub partner: usize,
    pub is_difference: bool,
}

impl Shift {
    /// Every shift of a monomial's variables, with its cost.
    pub fn all(monomial: &Monomial, space: &Space) -> Vec<(Self, f32)> {
        let mut shifts = Vec::new();
        for (variable, exponent) in monomial.powers() {
            let saving = if exponent == 2 * ONE { SQUARED_SAVES } else { 0.0 };
            let choice = (space.partners(variable).count() as f32).ln();
            for partner in space.partners(variable) {
                shifts.push((Self { variable, partner, is_difference: true }, DIFFERENCE + choice - saving));
                shifts.push((Self { variable, partner, is_difference: false }, TOTAL + choice));
            }
        }
        shifts
    }

    pub fn factor(self, power: Exponent, space: &Space) -> Factor {
        let (own, other) = (Monomial::of(self.variable, ONE), Monomial::of(self.partner, ONE));
        let coefficient = space.scale(&(other - own)) * if self.is_difference { -1.0 } else { 1.0 };
        let other = Term { exact: Some(Simple::ONE), ..Term::new(coefficient, other, Vec::new()) };
        Factor::sum(vec![Term::new(1.0, own, Vec::new()), other]).raised_to(power)
    }
}

#[derive(Clone, Copy)]
enum Extra {
    Shifts([Option<Shift>; 2]),
    Piece(usize),
}

/// The cheapest distinct terms, cheapest first.
#[derive(Debug)]
pub(crate) struct Dictionary {
    pub entries: Vec<Entry>,
    /// Each entry's values, over their largest magnitude.
    pub table: ScanTable,
}

impl Dictionary {
    pub fn empty(rows: &Rows) -> Self {
        Self { entries: Vec::new(), table: ScanTable::new(rows.len()) }
    }

    /// `monomials` and `pieces` are sorted by cost.
    pub fn new(monomials: &[(Monomial, f32)], pieces: &[Arc<Piece>], size: usize, rows: &Rows, space: &Space) -> Self {
        let mut dictionary = Self::empty(rows);
        let mut shifted: FxHashMap<(Shift, Exponent), Option<Arc<Piece>>> = FxHashMap::default();
        let mut fingerprints = Fingerprints::new(rows.len());
        for (cost, index, extra) in recipes(monomials, pieces, 2 * size, space) {
            let mut monomial = monomials[index].0;
            let pieces: Option<SmallVec<_>> = match extra {
                Extra::Piece(piece) => Some(smallvec::smallvec![pieces[piece].clone()]),
                Extra::Shifts(shifts) => (shifts.into_iter().flatten())
                    .map(|shift| {
                        let power = std::mem::take(&mut monomial[shift.variable]);
                        let piece = || Piece::new(shift.factor(power, space), 0.0, rows);
                        shifted.entry((shift, power)).or_insert_with(piece).clone()
                    })
                    .collect(),
            };
            let Some(pieces) = pieces else { continue };
            let entry = Entry { monomial, pieces, cost };
            let mut values = entry.values(rows);
            let largest = values.iter().fold(0.0, |most, value| value.abs().max(most));
            let is_real = monomial.powers().all(|(variable, e)| is_real_root(e) || !space.has_negatives[variable]);
            if is_real && largest.is_normal() && fingerprints.is_new(&values) {
                values.iter_mut().for_each(|value| *value /= largest);
                dictionary.table.push(&values, handicap(cost, rows.count));
                dictionary.entries.push(entry);
            }
            if dictionary.entries.len() == size {
                break;
            }
        }
        dictionary
    }
}

/// The `count` cheapest ways to extend a monomial, cheapest first.
fn recipes(
    monomials: &[(Monomial, f32)],
    pieces: &[Arc<Piece>],
    count: usize,
    space: &Space,
) -> Vec<(f32, usize, Extra)> {
    let mut recipes = Vec::new();
    let trim = |recipes: &mut Vec<(f32, usize, Extra)>| {
        recipes.sort_by(|a, b| a.0.total_cmp(&b.0));
        recipes.truncate(count);
        recipes.get(count - 1).map_or(f32::MAX, |last| last.0)
    };
    recipes.extend(monomials.iter().enumerate().map(|(index, m)| (m.1, index, Extra::Shifts([None; 2]))));
    let mut bar = trim(&mut recipes);
    for (index, &(monomial, cost)) in monomials.iter().enumerate() {
        if cost + DIFFERENCE - SQUARED_SAVES > bar {
            break;
        }
        let affordable = pieces.iter().enumerate().take_while(|(_, piece)| cost + piece.cost < bar);
        recipes.extend(affordable.map(|(k, piece)| (cost + piece.cost, index, Extra::Piece(k))));
        let shifts = Shift::all(&monomial, space);
        for (k, &(first, first_cost)) in shifts.iter().enumerate().filter(|(_, shift)| cost + shift.1 < bar) {
            recipes.push((cost + first_cost, index, Extra::Shifts([Some(first), None])));
            let seconds = shifts[..k].iter().filter(|second| second.0.variable != first.variable);
            let both = seconds
                .map(|second| (cost + first_cost + second.1, index, Extra::Shifts([Some(first), Some(second.0)])));
            recipes.extend(both.filter(|recipe| recipe.0 < bar));
        }
        if recipes.len() > 3 * count {
            bar = trim(&mut recipes);
        }
    }
    trim(&mut recipes);
    recipes
}

/// Recognises a column that is a multiple of an earlier one.
struct Fingerprints {
    /// Irregular weights that add up to zero.
    probe: Vec<f64>,
    seen: FxHashSet<(i64, bool)>,
}

impl Fingerprints {
    fn new(rows: usize) -> Self {
        let mut probe: Vec<f64> = (0..rows).map(|row| (row as f64 + 2.0).sqrt().fract()).collect();
        let mean = probe.iter().sum::<f64>() / rows as f64;
        probe.iter_mut().for_each(|weight| *weight -= mean);
        Self { probe, seen: FxHashSet::default() }
    }

    fn is_new(&mut self, values: &[f64]) -> bool {
        let print = dot(&Logs::of(values.to_vec()), &self.probe);
        let changes_sign = values.iter().any(|value| value * values[0] < 0.0);
        print.is_finite() && self.seen.insert(((print * 1e8).round() as i64, changes_sign))
    }
}
