//! The forms that the library's factors take, `1 + c·A` and `function(c·A)`, and the values of `c` to try.

use crate::evidence::costs;
use crate::formula::Function;
use crate::law::{Factor, Shape, Simple, Term};

/// What a constant from a grid costs, beyond the logarithm of the grid's size.
const FROM_GRID: f32 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Constant {
    /// For a dimensionless argument: a sign and a simple number.
    Exact(f64, Simple),
    /// Inside `exp`, where the regression finds the constant itself.
    Regressed,
    /// This sign, and sizes that put the bend of the function among the rows.
    Bend(f64),
    /// Negative, so that `1 + c·A` comes close to zero just outside the rows; positive for `log`.
    Edge,
    /// Likewise, but passes through zero between the rows.
    Crossing,
    /// The phase of the largest argument runs over this many steps, from the given one.
    Phase(u16, u16),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Form {
    pub shape: Shape,
    pub constant: Constant,
    /// With the constant, but without the argument and the power.
    pub cost: f32,
}

/// The magnitudes of an argument over the rows.
pub(super) struct Extent {
    low: f64,
    middle: f64,
    high: f64,
    /// The sign of most rows.
    sign: f64,
    changes_sign: bool,
    /// Without the zeros.
    sorted: Vec<f64>,
}

impl Extent {
    pub fn new(values: &[f64]) -> Option<Self> {
        let mut sorted: Vec<f64> = values.iter().copied().filter(|&value| value != 0.0).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let (first, last, middle) = (*sorted.first()?, *sorted.last()?, sorted[sorted.len() / 2]);
        let low = sorted.iter().fold(f64::MAX, |least, value| value.abs().min(least));
        let high = first.abs().max(last.abs());
        let changes_sign = first < 0.0 && last > 0.0;
        let (sign, middle) = (middle.signum(), if changes_sign { 0.3 * high } else { middle.abs() });
        (first < last).then_some(Self { low, middle, high, sign, changes_sign, sorted })
    }
}

const BENDS: usize = 6;
const EDGES: [f64; 4] = [0.25, 0.6, 0.85, 0.97];
const LOG_EDGES: [f64; 4] = [0.01, 0.2, 0.6, 0.9];
const CROSSINGS: usize = 10;
/// In radians: a coarser step would miss the valley of the fit.
const PHASE_STEP: f64 = 0.3;

fn geometric(from: f64, to: f64, count: usize) -> impl Iterator<Item = f64> {
    let step = (to / from).powf(1.0 / count as f64);
    std::iter::successors(Some(from * step.sqrt()), move |last| Some(last * step)).take(count)
}

impl Form {
    /// Cheapest first.
    pub fn all(allows: impl Fn(Function) -> bool) -> Vec<Self> {
        use Constant::{Bend, Crossing, Edge, Exact, Phase, Regressed};
        use Function::*;
        let number = |numerator, denominator, pi| Simple { numerator, denominator, pi, root: false };
        let (one, two, half) = (Simple::ONE, number(2, 1, 0), number(1, 2, 0));
        let positive = |numbers: &[Simple]| numbers.iter().map(|&number| Exact(1.0, number)).collect::<Vec<_>>();
        let signed =
            |numbers: &[Simple]| numbers.iter().flat_map(|&n| [Exact(1.0, n), Exact(-1.0, n)]).collect::<Vec<_>>();
        let small = [one, two, half, number(3, 1, 0), number(1, 3, 0), number(4, 1, 0), number(1, 4, 0)];
        let turns = [one, two, half, number(1, 1, 1), number(2, 1, 1)];
        let waves = || [positive(&turns), vec![Phase(2, 20), Phase(22, 50), Phase(72, 140)]].concat();
        let saturating = || [positive(&small[..3]), vec![Bend(1.0)]].concat();
        let table: [(Shape, Vec<Constant>); 13] = [
            (Shape::Sum, [signed(&small), vec![Bend(1.0), Edge, Crossing]].concat()),
            (Shape::Call(Exp), [signed(&small[..3]), vec![Regressed, Bend(1.0), Bend(-1.0)]].concat()),
            (Shape::Call(Expm1), [signed(&small[..3]), vec![Bend(1.0), Bend(-1.0)]].concat()),
            (Shape::Call(Log), [positive(&small[..3]), vec![Edge, Crossing]].concat()),
            (Shape::Call(Sin), waves()),
            (Shape::Call(Cos), waves()),
            (Shape::Call(Tan), [positive(&small[..3]), vec![Phase(1, 5)]].concat()),
            (Shape::Call(Tanh), saturating()),
            (Shape::Call(Cosh), saturating()),
            (Shape::Call(Sinh), saturating()),
            (Shape::Call(Atan), saturating()),
            (Shape::Call(Asin), [positive(&[one]), vec![Phase(1, 3)]].concat()),
            (Shape::Call(Acos), [positive(&[one]), vec![Phase(1, 3)]].concat()),
        ];
        let mut forms = Vec::new();
        for (shape, constants) in table.into_iter().filter(|(shape, _)| !matches!(shape, Shape::Call(f) if !allows(*f)))
        {
            forms.extend(constants.into_iter().map(|constant| Self::new(shape, constant)));
        }
        forms.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        forms
    }

    fn new(shape: Shape, constant: Constant) -> Self {
        let mut form = Self { shape, constant, cost: costs::FACTOR + costs::shape(shape) };
        form.cost += if shape == Shape::Sum { costs::SECOND_TERM + 1.0 } else { 0.0 };
        form.cost += match constant {
            Constant::Exact(_, number) => costs::simple(number) as f32,
            Constant::Regressed => FROM_GRID,
            _ => FROM_GRID + (form.points() as f32).ln(),
        };
        form
    }

    pub fn points(&self) -> usize {
        match self.constant {
            Constant::Exact(..) | Constant::Regressed => 1,
            Constant::Bend(_) => BENDS,
            Constant::Edge => 2 * EDGES.len(),
            Constant::Crossing => CROSSINGS,
            Constant::Phase(_, steps) => steps.into(),
        }
    }

    /// The values of `c`. `unit` is the one that is 1 in SI.
    pub fn constants(&self, extent: &Extent, unit: f64) -> Vec<f64> {
        let Extent { low, middle, high, sign, changes_sign, ref sorted } = *extent;
        let is_log = self.shape == Shape::Call(Function::Log);
        let to_zero = if is_log { sign } else { -sign };
        match self.constant {
            Constant::Exact(direction, number) => vec![direction * number.value() * unit],
            // So small that whatever coefficient the scan finds counts as a round one.
            Constant::Regressed => vec![1e-4 / high],
            Constant::Bend(direction) => {
                let explodes = matches!(self.shape, Shape::Call(Function::Cosh | Function::Sinh))
                    || direction > 0.0 && matches!(self.shape, Shape::Call(Function::Exp | Function::Expm1));
                let largest = if explodes { 40.0 / high } else { 5.0 / low.max(middle / 30.0) };
                geometric(0.25 / high, largest, BENDS).map(|size| direction * sign * size).collect()
            }
            Constant::Edge => {
                let edges = if is_log { LOG_EDGES } else { EDGES };
                let beyond = |edge: f64| if changes_sign { -edge / high } else { 1.0 / (edge * low) };
                edges.iter().flat_map(|&edge| [to_zero * edge / high, to_zero * beyond(edge)]).collect()
            }
            Constant::Crossing => {
                let between = |k: usize| (2 * k + 1) * (sorted.len() - 1) / (2 * CROSSINGS);
                (0..CROSSINGS).map(between).map(|row| to_zero * sign * 2.0 / (sorted[row] + sorted[row + 1])).collect()
            }
            Constant::Phase(first, steps) => {
                (first..first + steps).map(|step| f64::from(step) * PHASE_STEP / high).collect()
            }
        }
    }

    pub fn factor(&self, mut argument: Term) -> Factor {
        if let Constant::Exact(_, number) = self.constant {
            argument.exact = Some(number);
        }
        match self.shape {
            Shape::Call(function) => Factor::call(function, argument),
            _ => Factor::sum(vec![Term::constant(1.0), argument]),
        }
    }
}
