//! The plots of a fit that need no curve: predicted against observed, residuals, and accuracy against complexity.

use super::axis::{Axis, range};
use super::colours::{BLUE, GREY, INK, VERMILION};
use super::label::Label;
use super::plot::{Canvas, Mark, Panel, Pen, Point};
use super::rows::Rows;
use crate::data::Column;
use crate::evidence::Spread;
use crate::report::notation::in_greek;
use crate::result::FitResult;
use crate::units::Unit;
use crate::verdict::coverage_factor;

/// Two fit side by side on a page.
const SIZE: Point = (400.0, 280.0);
/// Outliers may widen a residual plot by this share of its range on each side. Farther ones stand at its edge.
const OUTLIER_ROOM: f64 = 0.5;

/// `a [au]`.
pub(crate) fn title(name: &str, unit: &Unit) -> String {
    let name = in_greek(name);
    if matches!(unit.text.as_str(), "" | "1" | "-") { name } else { format!("{name} [{}]", unit.text) }
}

pub(crate) fn typed(column: &Column) -> Vec<f64> {
    column.values.iter().map(|&value| column.unit.to_typed(value)).collect()
}

/// A canvas with one panel, whose axes are drawn, and room for a key above it.
pub(super) fn frame((width, height): Point, name: &str, x: Axis, y: Axis) -> (Canvas, Panel) {
    let mut canvas = Canvas::new(width, height, name);
    let panel = Panel { corner: (76.0, 26.0), size: (width - 98.0, height - 72.0), x, y };
    panel.draw_axes(&mut canvas);
    (canvas, panel)
}

impl Rows {
    /// Dots for at most `most` ordinary rows, and crosses for the outliers.
    pub(super) fn scatter(&self, canvas: &mut Canvas, panel: &Panel, (x, y): (&[f64], &[f64]), most: usize) {
        let place = |row: usize| panel.place((x[row], y[row]));
        let dots: Vec<Point> = (0..self.ordinary).step_by(self.ordinary.div_ceil(most).max(1)).map(place).collect();
        canvas.marks(&dots, Mark::among(dots.len()), BLUE);
        self.cross_outliers(canvas, place);
    }

    pub(super) fn cross_outliers(&self, canvas: &mut Canvas, place: impl Fn(usize) -> Point) {
        if self.ordinary < self.count() {
            canvas.marks(&(self.ordinary..self.count()).map(place).collect::<Vec<_>>(), Mark::Cross, VERMILION);
            canvas.key((canvas.width() - 76.0, 12.0), Mark::Cross, VERMILION, "outlier");
        }
    }

    pub(crate) fn predicted_against_observed(&self) -> String {
        let target = &self.sample.target;
        let observed = typed(target);
        let predicted: Vec<f64> = self.predicted.iter().map(|&value| target.unit.to_typed(value)).collect();
        let name = title(&target.name, &target.unit);
        let x = Axis::around(&format!("Observed {name}"), observed.iter().chain(&predicted).copied());
        let y = x.titled(&format!("Predicted {name}"));
        let (mut canvas, panel) = frame(SIZE, "Predicted against observed", x, y);
        canvas.line(&[panel.pixel(0.0, 0.0), panel.pixel(1.0, 1.0)], Pen::dashed(INK));
        self.scatter(&mut canvas, &panel, (&observed, &predicted), usize::MAX);
        canvas.finish()
    }

    /// The dashed lines should hold 95 % of the rows.
    pub(crate) fn residuals_against(&self, input: &Column, most: usize) -> String {
        let (noise, target) = (self.law.noise, &self.sample.target);
        let (name, scale) = match noise.spread {
            Spread::Absolute => (title("Residual", &target.unit), 1.0 / target.unit.scale),
            Spread::Relative => ("Residual [%]".to_owned(), 100.0),
            Spread::Mixed { .. } => ("Residual / scatter".to_owned(), 1.0 / noise.scatter.max(f64::EPSILON)),
        };
        let pairs = target.values.iter().zip(&self.predicted);
        let residuals: Vec<f64> = pairs.map(|(&y, &predicted)| scale * noise.spread.residual(y, predicted)).collect();
        let edge = scale * noise.scatter * coverage_factor(noise.degrees_of_freedom);
        let values = typed(input);
        let x = Axis::around(&title(&input.name, &input.unit), values.iter().copied());
        let (low, high) = range(residuals[..self.ordinary].iter().copied().chain([-edge, edge]));
        let room = OUTLIER_ROOM * (high - low);
        // A prediction of the wrong sign has no relative residual, and goes to the lower edge.
        let residuals: Vec<f64> = residuals.iter().map(|residual| residual.max(low - room).min(high + room)).collect();
        let y = Axis::linear(&name, residuals.iter().copied().chain([low, high]));
        let (mut canvas, panel) = frame(SIZE, &format!("Residuals against {}", input.name), x, y);
        panel.level(&mut canvas, 0.0, Pen::solid(INK, 0.8));
        [-edge, edge].into_iter().for_each(|edge| panel.level(&mut canvas, edge, Pen::dashed(GREY)));
        self.scatter(&mut canvas, &panel, (&values, &residuals), most);
        canvas.finish()
    }

    /// For a table with no law.
    pub(crate) fn target_against(&self, input: &Column, most: usize) -> String {
        let target = &self.sample.target;
        let [x, y] = [input, target].map(|column| Axis::around(&title(&column.name, &column.unit), typed(column)));
        let (mut canvas, panel) = frame(SIZE, &format!("{} against {}", target.name, input.name), x, y);
        self.scatter(&mut canvas, &panel, (&typed(input), &typed(target)), most);
        canvas.finish()
    }
}

/// Each law, numbered as in the table, and the steps of those that no simpler law beats.
pub(crate) fn accuracy_against_complexity(result: &FitResult) -> String {
    let points: Vec<Point> =
        result.laws.iter().map(|law| (law.complexity, 100.0 * law.filters.held_out_error)).collect();
    let x = Axis::linear("Complexity [nats]", points.iter().map(|point| point.0));
    // Errors that differ by a trifle should look alike.
    let errors = points.iter().flat_map(|point| [point.1 / 1.1, point.1 * 1.1]);
    let y = Axis::around("Held-out error [%]", errors);
    let (mut canvas, panel) = frame(SIZE, "Accuracy against complexity", x, y);

    let mut front = panel.place_all(points.iter().copied());
    front.retain(|point| point.1.is_finite());
    front.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)));
    front.dedup_by(|later, kept| later.1 <= kept.1);
    let steps = front.windows(2).flat_map(|pair| [pair[0], (pair[1].0, pair[0].1), pair[1]]);
    canvas.line(&steps.collect::<Vec<_>>(), Pen::dashed(GREY));

    let places = panel.place_all(points);
    canvas.marks(&places[1..], Mark::Ring, BLUE);
    canvas.marks(&places[..1], Mark::Dot { radius: 5.0, opacity: 1.0 }, BLUE);
    let mut labelled: Vec<Point> = Vec::new();
    for (rank, &(x, y)) in places.iter().enumerate().filter(|(_, place)| place.1.is_finite()) {
        let is_free = |at: &Point| !labelled.iter().chain(&places).any(|o| (o.0 - at.0).hypot(o.1 - at.1) < 10.5);
        let nearby = (1..=10).flat_map(|step| [-11.0, 11.0].map(|side| (x, y + side * f64::from(step))));
        let at = nearby.into_iter().find(is_free).unwrap_or((x, y));
        canvas.text(at, Label::new(&(rank + 1).to_string()).size(10.5).centred());
        labelled.push(at);
    }
    let next = canvas.key((76.0, 12.0), Mark::DOT, BLUE, "the answer");
    canvas.key(next, Mark::Ring, BLUE, "other formulas");
    canvas.finish()
}
