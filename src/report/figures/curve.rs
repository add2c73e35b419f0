//! The main plot: the rows with the law's curve and its bands, on the axes where they collapse.

use super::axis::{Axis, range};
use super::collapse::{Collapse, Monomial, as_formula, sweep, values, varying};
use super::colours::{BLUE, GREY, INK, shade};
use super::fit::{frame, title};
use super::label::Label;
use super::plot::{Canvas, Mark, Panel, Pen, Point};
use super::rows::Rows;
use crate::evidence::Spread;
use crate::formula::Expr;
use crate::report::notation::in_greek;
use crate::result::in_table_units;
use crate::units::{Dimension, Unit};
use crate::verdict::words::{number, with_unit};
use crate::verdict::{Predictor, coverage_factor};

const SIZE: Point = (760.0, 440.0);
const CURVE_POINTS: u32 = 240;
/// A second group with no more values than this gets a curve for each.
const MOST_CURVES: usize = 8;
/// Error bars on more rows than these hide the rows.
const MOST_ERROR_BARS: usize = 150;
/// Values that agree this closely are the same, but for rounding.
const SAME: f64 = 1e-6;

/// A plot, and what it shows.
pub(crate) struct Figure {
    pub svg: String,
    pub caption: String,
}

/// A monomial of the columns, as an axis shows it.
struct Quantity {
    name: String,
    unit: Unit,
}

struct Plot<'a> {
    rows: &'a Rows,
    predictor: Predictor<'a>,
    scale: Monomial,
    /// The scale on each row.
    scales: Vec<f64>,
    y: Quantity,
}

/// The law along one group: for each of its values, `y / scale` and the edges of the bands, all in SI.
struct Curve {
    centre: Vec<f64>,
    of_curve: [Vec<f64>; 2],
    of_new_row: [Vec<f64>; 2],
}

impl Rows {
    /// `None` if the law uses no input that varies.
    pub(crate) fn curve(&self) -> Option<Figure> {
        let Collapse { scale, groups } = Collapse::of(&self.law.formula, &self.sample);
        let plot = self.plot(scale)?;
        if let Some((group, base)) = groups.iter().find_map(|group| Some((group, plot.base_of_one_curve(group)?))) {
            return Some(plot.one_curve(group, base));
        }
        // Two groups of two inputs collapse nothing, and the inputs are easier to read.
        let (plot, groups) = match varying(&self.law.formula, &self.sample) {
            inputs if inputs.len() == 2 => (self.plot(Monomial::none())?, inputs),
            _ => (plot, groups),
        };
        let smoothest = groups.iter().min_by(|a, b| plot.roughness(a).total_cmp(&plot.roughness(b)))?;
        Some(plot.family(smoothest, &groups))
    }

    fn plot(&self, scale: Monomial) -> Option<Plot<'_>> {
        Some(Plot {
            rows: self,
            predictor: Predictor::new(&self.law, &self.sample.input_names()).ok()?,
            scales: self.values(&scale),
            y: self.quantity(&(&Monomial::base(&self.sample.target.name) / &scale)),
            scale,
        })
    }

    fn values(&self, monomial: &Monomial) -> Vec<f64> {
        values(monomial, &self.sample, &self.sample.input_values())
    }

    fn quantity(&self, monomial: &Monomial) -> Quantity {
        let sample = &self.sample;
        let powers: Vec<_> =
            monomial.exponents().filter_map(|(name, power)| Some((sample.column(name)?, power))).collect();
        let unit = match powers[..] {
            [(column, power)] if power == 1.into() => column.unit.clone(),
            _ => {
                let dimension =
                    powers.iter().fold(Dimension::none(), |all, (c, power)| &all * &c.unit.dimension.pow(*power));
                let units = powers.iter().map(|(column, _)| &column.unit).chain([&sample.target.unit]);
                in_table_units(&dimension, units).unwrap_or(Unit::coherent(dimension))
            }
        };
        let target = Expr::name(&sample.target.name).pow(Expr::Exact(monomial.exponent(&sample.target.name)));
        let formula = Expr::product([target, as_formula(monomial, sample)]);
        Quantity { name: formula.substitute(|name| Some(Expr::Name(in_greek(name)))).compact(), unit }
    }
}

impl Plot<'_> {
    /// The law's `y / scale` on each row.
    fn predicted(&self) -> Vec<f64> {
        self.rows.predicted.iter().zip(&self.scales).map(|(y, scale)| y / scale).collect()
    }

    /// A row from which a sweep of `group` passes through the prediction of every row.
    fn base_of_one_curve(&self, group: &Monomial) -> Option<usize> {
        let (along, predicted) = (self.rows.values(group), self.predicted());
        let base = (0..along.len()).find(|&row| along[row].is_normal() && predicted[row].is_finite())?;
        let swept = self.curve(base, group, &[], &along)?.centre;
        let size = predicted.iter().filter(|y| y.is_finite()).fold(0.0, |size: f64, y| size.max(y.abs()));
        let agrees = |(a, b): (&f64, &f64)| !a.is_finite() || (a - b).abs() <= SAME * (a.abs() + SAME * size);
        predicted.iter().zip(&swept).all(agrees).then_some(base)
    }

    /// How far the predictions' rank jumps, in all, when the rows are put in order of `group`.
    fn roughness(&self, group: &Monomial) -> f64 {
        let (along, predicted) = (self.rows.values(group), self.predicted());
        let mut ranked: Vec<(f64, f64)> = predicted.into_iter().zip(along).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut ranks: Vec<usize> = (0..ranked.len()).collect();
        ranks.sort_by(|&a, &b| ranked[a].1.total_cmp(&ranked[b].1));
        // A group with few values would win, and leave the rows in a few stacks.
        let distinct = ranks.chunk_by(|&a, &b| is_same(ranked[a].1, ranked[b].1)).count();
        ranks.windows(2).map(|pair| pair[0].abs_diff(pair[1])).sum::<usize>() as f64 / (distinct * distinct) as f64
    }

    fn curve(&self, base: usize, group: &Monomial, fixed: &[&Monomial], along: &[f64]) -> Option<Curve> {
        let columns = sweep(&self.rows.sample, base, group, fixed, along)?;
        let columns: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
        let (centre, errors) = self.predictor.with_errors(&columns, along.len());
        let scales = values(&self.scale, &self.rows.sample, &columns);
        let noise = self.rows.law.noise;
        let coverage = coverage_factor(noise.degrees_of_freedom);
        let band = |deviation: &dyn Fn(f64, f64) -> f64| {
            let edge = |k: usize, side: f64| noise.spread.shift(centre[k], side * deviation(centre[k], errors[k]));
            [-coverage, coverage].map(|side| (0..along.len()).map(|k| edge(k, side) / scales[k]).collect())
        };
        Some(Curve {
            of_curve: band(&|value, error| error / noise.spread.width(value)),
            of_new_row: band(&|value, error| self.predictor.deviation(value, error)),
            centre: centre.iter().zip(&scales).map(|(y, scale)| y / scale).collect(),
        })
    }

    /// The axes, and where each row lies on them.
    fn begin(&self, group: &Monomial, x: &Quantity) -> (Canvas, Panel, Vec<Point>) {
        let target = &self.rows.sample.target;
        let xs: Vec<f64> = self.rows.values(group).into_iter().map(|value| x.unit.to_typed(value)).collect();
        let ys: Vec<f64> =
            target.values.iter().zip(&self.scales).map(|(y, scale)| self.y.unit.to_typed(y / scale)).collect();
        let [x_axis, y_axis] = Axis::pair((&title(&x.name, &x.unit), &xs), (&title(&self.y.name, &self.y.unit), &ys));
        let (canvas, panel) = frame(SIZE, &format!("{} against {}", self.y.name, x.name), x_axis, y_axis);
        (canvas, panel, xs.into_iter().zip(ys).collect())
    }

    /// Evenly spaced values of the x axis between the outermost rows: as shown, and in SI.
    fn steps(panel: &Panel, x: &Quantity, shown: impl IntoIterator<Item = f64>) -> (Vec<f64>, Vec<f64>) {
        let (first, last) = range(shown.into_iter().map(|x| panel.x.share(x)));
        let step = |k: u32| panel.x.value(first + (last - first) * f64::from(k) / f64::from(CURVE_POINTS));
        (0..=CURVE_POINTS).map(|k| (step(k), x.unit.to_si(step(k)))).unzip()
    }

    fn pairs<'a>(&'a self, shown: &'a [f64], si: &'a [f64]) -> impl DoubleEndedIterator<Item = Point> + 'a {
        shown.iter().zip(si).map(|(&x, &y)| (x, self.y.unit.to_typed(y)))
    }

    fn one_curve(&self, group: &Monomial, base: usize) -> Figure {
        let (rows, x) = (self.rows, self.rows.quantity(group));
        let (mut canvas, panel, points) = self.begin(group, &x);
        let (shown, along) = Self::steps(&panel, &x, points.iter().map(|point| point.0));
        // Under a scale that varies, only relative noise is the same for all rows at one value of the group.
        let has_outer_band = self.scale.is_dimensionless() || rows.law.noise.spread == Spread::Relative;
        let mut key = canvas.key((76.0, 12.0), Mark::DOT, BLUE, "rows");
        key = canvas.key(key, Mark::Dash, INK, "formula");
        if let Some(Curve { centre, of_curve, of_new_row }) = self.curve(base, group, &[], &along) {
            let outer = has_outer_band.then_some((of_new_row, 0.13, "95 % for a new row"));
            for ([low, high], opacity, name) in [(of_curve, 0.3, "95 % for the curve")].into_iter().chain(outer) {
                let outline = self.pairs(&shown, &low).chain(self.pairs(&shown, &high).rev());
                let outline = outline.map(|pair| panel.place_clamped(pair)).filter(|point| point.1.is_finite());
                canvas.area(&outline.collect::<Vec<_>>(), GREY, opacity);
                key = canvas.key(key, Mark::Patch { opacity }, GREY, name);
            }
            canvas.line(&panel.place_all(self.pairs(&shown, &centre)), Pen::solid(INK, 1.4));
        }
        let bars = rows.sample.target.error_bars.iter().flatten().filter(|_| points.len() <= MOST_ERROR_BARS);
        for ((bar, scale), &(x, y)) in bars.zip(&self.scales).zip(&points) {
            let half = bar / (scale * self.y.unit.scale);
            canvas.line(&[y - half, y + half].map(|end| panel.place_clamped((x, end))), Pen::solid(BLUE, 1.0));
        }
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
        rows.scatter(&mut canvas, &panel, (&xs, &ys), usize::MAX);
        let caption = match group.exponents().count() + self.scale.exponents().count() {
            1 => "The rows and the formula.".to_owned(),
            _ => format!(
                "The formula makes {} a function of {} alone, so the rows fall on one curve.",
                self.y.name, x.name
            ),
        };
        Figure { svg: canvas.finish(), caption }
    }

    /// Several groups: `group` is the x axis, and another sets the colour.
    fn family(&self, group: &Monomial, groups: &[Monomial]) -> Figure {
        let (rows, x) = (self.rows, self.rows.quantity(group));
        let (mut canvas, panel, points) = self.begin(group, &x);
        let others: Vec<&Monomial> = groups.iter().filter(|other| *other != group).collect();
        let tinted = others.first().copied().unwrap_or(group);
        let (tint, tints) = (rows.quantity(tinted), rows.values(tinted));
        let mut order: Vec<usize> = (0..rows.ordinary).collect();
        order.sort_by(|&a, &b| tints[a].total_cmp(&tints[b]));
        let mut levels: Vec<&[usize]> = order.chunk_by(|&a, &b| is_same(tints[a], tints[b])).collect();
        let has_curves = others.len() == 1 && levels.len() <= MOST_CURVES;
        if levels.len() > MOST_CURVES {
            levels = order.chunks(order.len().div_ceil(MOST_CURVES / 2)).collect();
        }

        let heading = Label::new(&format!("{}:", tint.name)).size(11.0);
        let mut key = (84.0 + heading.width(), 12.0);
        canvas.text((76.0, 12.0), heading);
        let predicted = self.predicted();
        for (k, level) in levels.iter().enumerate() {
            let colour = shade(0.35 + 0.65 * (k + 1) as f64 / levels.len() as f64);
            let [least, most] = [level[0], level[level.len() - 1]].map(|row| number(tint.unit.to_typed(tints[row]), 3));
            let name = if least == most { least } else { format!("{least} to {most}") };
            key = canvas.key(
                key,
                Mark::DOT,
                &colour,
                &if k + 1 == levels.len() { with_unit(&name, &tint.unit.text) } else { name },
            );
            let (shown, along) = Self::steps(&panel, &x, level.iter().map(|&row| points[row].0));
            let places = panel.place_all(level.iter().map(|&row| points[row]));
            match self.curve(level[0], group, &others, &along).filter(|_| has_curves) {
                Some(curve) => canvas.line(&panel.place_all(self.pairs(&shown, &curve.centre)), Pen::solid(INK, 1.0)),
                None => level.iter().zip(&places).for_each(|(&row, &place)| {
                    let end = panel.place_clamped((points[row].0, self.y.unit.to_typed(predicted[row])));
                    canvas.line(&[place, end], Pen::solid(GREY, 0.7));
                }),
            }
            canvas.marks(&places, Mark::among(rows.ordinary), &colour);
        }
        rows.cross_outliers(&mut canvas, |row| panel.place(points[row]));
        let names = crate::verdict::words::listed(groups.iter().map(|group| rows.quantity(group).name));
        let caption = format!("The formula makes {} a function of {names}. Lines show what it predicts.", self.y.name);
        Figure { svg: canvas.finish(), caption }
    }
}

fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() <= SAME * a.abs()
}
