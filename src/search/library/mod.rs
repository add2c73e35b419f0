//! The library: the cheapest factors, with `log |factor|` tabulated on the working rows.
//!
//! A factor is a form around an argument from a dictionary. The arguments may themselves hold a factor,
//! taken from a smaller library built first.

pub(super) mod dictionary;
mod forms;

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::Settings;
use super::shortlist::handicap;
use crate::evidence::{Prior, costs};
use crate::formula::Function;
use crate::groups::{Exponent, HALF, Monomial, ONE, cheapest};
use crate::kernels::{ScanTable, apply};
use crate::law::{Factor, Logs, Rows, Shape};
use dictionary::{Dictionary, Entry, Piece};
use forms::{Constant, Extent, Form};

/// A hidden constant, whether the law's first or not.
pub(super) const HIDDEN: f32 = 0.5 * (costs::FIRST_HIDDEN + costs::LATER_HIDDEN);
/// A dimensionless argument's constant is usually simple, so a grid for it is less likely to be needed.
const GRID_ON_GROUP: f32 = 1.3;
/// A piece is listed as this much cheaper than it is, since the dictionaries have little else; and
/// `(x − x₀)²`, the heart of every peak, as cheaper still.
const PIECE_SAVES: f32 = 1.5;
const CENTRED_SAVES: f32 = 6.5;
/// Exponents for the monomials of a dictionary.
pub(super) const EXPONENTS: [Exponent; 11] =
    [0, ONE, -ONE, 2 * ONE, -2 * ONE, HALF, -HALF, 3 * ONE, -3 * ONE, 4 * ONE, -4 * ONE];

/// One form around one argument, for all values of its constant.
#[derive(Debug, Clone, Copy)]
struct Family {
    form: usize,
    argument: usize,
    cost: f32,
}

#[derive(Debug)]
pub(super) struct Library {
    /// Includes the number 1.
    pub arguments: Dictionary,
    /// The cheapest factors with their powers, for use inside other terms.
    pub pieces: Vec<Arc<Piece>>,
    /// Factors with every constant set, nested ones too, to be added to a law as terms.
    pub shapes: Dictionary,
    pub table: ScanTable,
    forms: Vec<Form>,
    families: Vec<Family>,
    /// The family and the constant of each column of the table.
    members: Vec<(u32, f64)>,
}

impl Library {
    /// About `size` factors.
    pub fn new(size: usize, rows: &Rows, prior: &Prior, settings: &Settings) -> Self {
        let space = &prior.space;
        let arguments = size / 8;
        let mut monomials = vec![(Monomial::EMPTY, 1.0)];
        monomials
            .extend(prior.groups(arguments / 2).into_iter().map(|(group, cost)| (group, cost - prior.group_credit)));
        if settings.hidden_constants {
            let any = cheapest(
                &space.lattice.unconstrained,
                &Monomial::EMPTY,
                &EXPONENTS,
                |_, e| prior.step(e),
                arguments / 2,
            );
            let hidden = any.into_iter().filter(|(monomial, _)| !space.lattice.is_dimensionless(monomial));
            monomials.extend(hidden.map(|(monomial, _)| (monomial, prior.monomial(&monomial) + HIDDEN - 1.0)));
        }
        monomials.sort_by(|a, b| a.1.total_cmp(&b.1));

        let forms = Form::all(|function| settings.allows(function));
        let plain = Dictionary::new(&monomials, &[], 20 + size / 200, rows, space);
        let pieces = Self::of(plain, forms.clone(), 40 + size / 50, true, rows, prior).cheapest_pieces(size / 40, rows);
        let (library, shapes) = rayon::join(
            || {
                let arguments = Dictionary::new(&monomials, &pieces, arguments, rows, space);
                Self::of(arguments, forms.clone(), size, false, rows, prior)
            },
            || Self::shapes(&monomials, &pieces, &forms, size / 12, rows, prior),
        );
        Self { pieces, shapes, ..library }
    }

    /// Peaks and steps are a function of a bare factor, such as `exp(−c·(x − x₀)²)`.
    fn shapes(
        monomials: &[(Monomial, f32)],
        pieces: &[Arc<Piece>],
        forms: &[Form],
        count: usize,
        rows: &Rows,
        prior: &Prior,
    ) -> Dictionary {
        const ARGUMENTS: usize = 8;
        let one = [(Monomial::EMPTY, 0.0)];
        let is_gentle =
            |shape: Shape| matches!(shape, Shape::Sum | Shape::Call(Function::Exp | Function::Log | Function::Tanh));
        let bends = |form: &&Form| matches!(form.constant, Constant::Bend(_)) && is_gentle(form.shape);
        let bare: Vec<Arc<Piece>> =
            pieces.iter().filter(|piece| is_gentle(piece.factor.shape) && piece.factor.power > 0).cloned().collect();
        let mut arguments = Dictionary::new(&one, &bare, count / ARGUMENTS, rows, &prior.space);
        arguments.entries.extend(Dictionary::new(monomials, &[], ARGUMENTS, rows, &prior.space).entries);
        arguments.entries.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let outer = Self::of(arguments, forms.iter().filter(bends).copied().collect(), count, true, rows, prior);
        Dictionary::new(&one, &outer.cheapest_pieces(count, rows), count, rows, &prior.space)
    }

    /// A piece's `exp` needs a definite constant; the scan's does not.
    fn of(arguments: Dictionary, forms: Vec<Form>, size: usize, for_pieces: bool, rows: &Rows, prior: &Prior) -> Self {
        let space = &prior.space;
        let leads: Vec<Monomial> = arguments.entries.iter().map(|entry| entry.term(1.0).lead()).collect();
        let is_group: Vec<bool> = leads.iter().map(|lead| space.lattice.is_dimensionless(lead)).collect();
        let mut families = Vec::new();
        for (rank, form) in forms.iter().enumerate() {
            if form.shape == Shape::Call(Function::Exp) && (form.constant == Constant::Regressed) == for_pieces {
                continue;
            }
            let is_exact = matches!(form.constant, Constant::Exact(..));
            let suited = arguments.entries.iter().enumerate().filter(|(k, entry)| {
                (is_group[*k] || !is_exact) && (for_pieces && form.shape == Shape::Sum || !is_redundant(form, entry))
            });
            families.extend(suited.take(2 * size / (form.points() * (rank / 2 + 1))).map(|(argument, entry)| {
                let grid = if is_group[argument] && !is_exact { GRID_ON_GROUP } else { 0.0 };
                Family { form: rank, argument, cost: form.cost + entry.cost + grid }
            }));
        }
        families.par_sort_by(|a, b| a.cost.total_cmp(&b.cost));

        let (mut table, mut members) = (ScanTable::new(rows.len()), Vec::with_capacity(size));
        table.reserve(size);
        let tabulated: Vec<OnceLock<(Vec<f64>, Option<Extent>)>> = leads.iter().map(|_| OnceLock::new()).collect();
        // A family's constants, and their columns one after another.
        let members_of = |family: &Family| -> (Vec<f64>, Vec<f64>) {
            let (values, extent) = tabulated[family.argument].get_or_init(|| {
                let values = arguments.entries[family.argument].values(rows);
                let extent = Extent::new(&values);
                (values, extent)
            });
            let (form, Some(extent)) = (&forms[family.form], extent) else { return Default::default() };
            let mut constants = form.constants(extent, space.scale(&leads[family.argument]));
            let (mut columns, mut filled) = (vec![0.0; constants.len() * rows.len()], 0);
            constants.retain(|&constant| {
                let is_finite = tabulate(form.shape, constant, values, &mut columns[filled..][..rows.len()]);
                filled += if is_finite { rows.len() } else { 0 };
                is_finite
            });
            (constants, columns)
        };
        // One batch is stored while the next is worked out.
        let mut batches = families.chunks((size / 100).clamp(8, 512));
        let mut ready: Vec<(Vec<f64>, Vec<f64>)> = Vec::new();
        let mut stored = families.iter().zip(0..);
        while members.len() < size {
            let (batch, last) = (batches.next(), std::mem::take(&mut ready));
            let store = || {
                for ((constants, columns), (family, index)) in last.into_iter().zip(&mut stored) {
                    let handicap = handicap(family.cost, rows.count);
                    columns
                        .chunks_exact(rows.len())
                        .take(constants.len())
                        .for_each(|column| table.push(column, handicap));
                    members.extend(constants.into_iter().map(|constant| (index, constant)));
                    if members.len() >= size {
                        break;
                    }
                }
            };
            ready = rayon::join(store, || batch.unwrap_or_default().par_iter().map(members_of).collect()).1;
            if batch.is_none() {
                break;
            }
        }
        Self { arguments, pieces: Vec::new(), shapes: Dictionary::empty(rows), table, forms, families, members }
    }

    fn cheapest_pieces(&self, count: usize, rows: &Rows) -> Vec<Arc<Piece>> {
        const POWERS: [Exponent; 6] = [ONE, -ONE, 2 * ONE, HALF, -HALF, -2 * ONE];
        let mut recipes: Vec<(f32, usize, Exponent)> = Vec::new();
        for member in 0..self.members.len() {
            let family = self.family_of(member);
            let (Form { shape, constant, .. }, argument) =
                (self.forms[family.form], &self.arguments.entries[family.argument]);
            let is_column = argument.pieces.is_empty() && argument.monomial.powers().map(|(_, e)| e).eq([ONE]);
            let powers = if shape == Shape::Call(Function::Exp) { &POWERS[..1] } else { &POWERS };
            recipes.extend(powers.iter().map(|&power| {
                let is_centred = shape == Shape::Sum && constant == Constant::Crossing && is_column && power == 2 * ONE;
                let saving = if is_centred { CENTRED_SAVES } else { PIECE_SAVES };
                (family.cost + costs::power(shape, power) - saving, member, power)
            }));
        }
        recipes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let piece = |(cost, member, power)| Piece::new(self.factor(member).raised_to(power), cost, rows);
        recipes.into_iter().filter_map(piece).take(count).collect()
    }

    fn family_of(&self, member: usize) -> &Family {
        &self.families[self.members[member].0 as usize]
    }

    pub fn family(&self, member: usize) -> u64 {
        self.members[member].0.into()
    }

    pub fn is_exact(&self, member: usize) -> bool {
        matches!(self.forms[self.family_of(member).form].constant, Constant::Exact(..))
    }

    pub fn cost(&self, member: usize) -> f32 {
        self.family_of(member).cost
    }

    pub fn factor(&self, member: usize) -> Factor {
        let family = self.family_of(member);
        self.forms[family.form].factor(self.arguments.entries[family.argument].term(self.members[member].1))
    }
}

/// Whether the form gives, up to a monomial, what it gives for a power of the same argument.
fn is_redundant(form: &Form, argument: &Entry) -> bool {
    argument.pieces.is_empty()
        && match form.shape {
            Shape::Sum => argument.monomial.powers().next().is_some_and(|(_, first)| first < 0),
            Shape::Call(Function::Log) => argument.monomial.primitive().1 != ONE,
            _ => false,
        }
}

/// Writes `log |factor|` less its mean, which keeps digits in single precision. False if it is not finite.
fn tabulate(shape: Shape, constant: f64, argument: &[f64], column: &mut [f64]) -> bool {
    let offset = if shape == Shape::Sum { 1.0 } else { 0.0 };
    column.iter_mut().zip(argument).for_each(|(out, value)| *out = offset + constant * value);
    if shape != Shape::Call(Function::Exp) {
        if let Shape::Call(function) = shape {
            apply(function, column);
        }
        Logs::take(column);
    }
    let mean =
        column.chunks_exact(4).map(|four| (four[0] + four[1]) + (four[2] + four[3])).sum::<f64>() / column.len() as f64;
    column.iter_mut().for_each(|log| *log -= mean);
    mean.is_finite()
}
