//! A small SVG plotting layer: a canvas of shapes and text, and panels with axes on it.
//!
//! Styles are attributes, so a figure looks the same inline in a page, in a notebook and in a drawing program.

use std::fmt::Write;

use super::axis::Axis;
use super::colours::{FAINT, INK};
use super::label::Label;
use crate::report::markup::escape;

const TICK_LENGTH: f64 = 4.0;
const TICK_SPACING: f64 = 70.0;

/// Pixels from the left and from the top, or a pair of values on a [`Panel`].
pub(super) type Point = (f64, f64);

/// How a point is drawn.
#[derive(Debug, Clone, Copy)]
pub(super) enum Mark {
    Dot {
        radius: f64,
        opacity: f64,
    },
    Ring,
    Cross,
    /// Stands for a line in a key.
    Dash,
    /// Stands for an area in a key.
    Patch {
        opacity: f64,
    },
}

impl Mark {
    pub const DOT: Self = Self::Dot { radius: 3.2, opacity: 1.0 };

    /// Dots that stay distinct when there are `count` of them.
    pub fn among(count: usize) -> Self {
        let crowding = (count as f64 / 40.0).max(1.0);
        Self::Dot { radius: 3.2 * crowding.powf(-0.19), opacity: 0.9 * crowding.powf(-0.16) }
    }
}

/// How a line is drawn.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pen<'a> {
    colour: &'a str,
    width: f64,
    dashed: bool,
}

impl<'a> Pen<'a> {
    pub fn solid(colour: &'a str, width: f64) -> Self {
        Self { colour, width, dashed: false }
    }

    pub fn dashed(colour: &'a str) -> Self {
        Self { colour, width: 1.0, dashed: true }
    }
}

/// One SVG image.
#[derive(Debug)]
pub(super) struct Canvas {
    svg: String,
    width: f64,
}

impl Canvas {
    /// `title` is what a screen reader says.
    pub fn new(width: f64, height: f64, title: &str) -> Self {
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\">\n\
             <title>{}</title>\n",
            escape(title)
        );
        let mut canvas = Self { svg, width };
        canvas.rectangle((0.0, 0.0), (width, height), "#fff");
        canvas
    }

    pub fn width(&self) -> f64 {
        self.width
    }

    pub fn finish(self) -> String {
        self.svg + "</svg>\n"
    }

    pub fn rectangle(&mut self, (x, y): Point, (width, height): Point, fill: &str) {
        self.svg += &format!(r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#);
        self.svg.push('\n');
    }

    /// `at` is level with the middle of a digit.
    pub fn text(&mut self, (x, y): Point, label: Label) {
        let Label { content, size, colour, attributes, .. } = label;
        let y = y + 0.35 * size;
        self.svg += &format!(
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="{colour}"{attributes}>{content}</text>"#
        );
        self.svg.push('\n');
    }

    /// Centred text that reads upwards.
    pub fn upright_text(&mut self, (x, y): Point, label: Label) {
        self.text((x, y), label.centred().with(&format!(r#" transform="rotate(-90 {x:.1} {y:.1})""#)));
    }

    /// The line breaks at any point that is not finite.
    pub fn line(&mut self, points: &[Point], pen: Pen) {
        let Pen { colour, width, dashed } = pen;
        let dashes = if dashed { r#" stroke-dasharray="4 3""# } else { "" };
        self.path(&outline(points), &format!(r#"fill="none" stroke="{colour}" stroke-width="{width}"{dashes}"#));
    }

    pub fn area(&mut self, points: &[Point], colour: &str, opacity: f64) {
        self.path(&outline(points), &format!(r#"fill="{colour}" fill-opacity="{opacity}""#));
    }

    pub fn marks(&mut self, points: &[Point], mark: Mark, colour: &str) {
        let (style, radius) = match mark {
            Mark::Dot { radius, opacity } => (format!(r#"fill="{colour}" fill-opacity="{opacity:.2}""#), radius),
            Mark::Patch { opacity } => (format!(r#"fill="{colour}" fill-opacity="{opacity:.2}""#), 0.0),
            Mark::Ring | Mark::Cross | Mark::Dash => {
                (format!(r##"fill="#fff" stroke="{colour}" stroke-width="1.5""##), 3.2)
            }
        };
        self.svg += &format!("<g {style}>");
        for (x, y) in points.iter().filter(|point| is_finite(point)) {
            self.svg += &match mark {
                Mark::Cross => format!(r#"<path d="M{:.1} {:.1}l7 7m0-7l-7 7"/>"#, x - 3.5, y - 3.5),
                Mark::Dash => format!(r#"<path d="M{:.1} {y:.1}h12"/>"#, x - 6.0),
                Mark::Patch { .. } => format!(r#"<path d="M{:.1} {:.1}h12v10h-12z"/>"#, x - 6.0, y - 5.0),
                _ => format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"/>"#),
            };
        }
        self.svg += "</g>\n";
    }

    /// A mark and what it means. Returns where the next entry of the same line starts.
    pub fn key(&mut self, (x, y): Point, mark: Mark, colour: &str, text: &str) -> Point {
        let label = Label::new(text).size(11.0);
        let next = (x + label.width() + 26.0, y);
        self.marks(&[(x + 4.0, y)], mark, colour);
        self.text((x + 13.0, y), label);
        next
    }

    fn path(&mut self, outline: &str, style: &str) {
        self.svg += &format!("<path d=\"{outline}\" {style}/>\n");
    }
}

fn is_finite(point: &Point) -> bool {
    point.0.is_finite() && point.1.is_finite()
}

fn outline(points: &[Point]) -> String {
    let mut outline = String::new();
    for stretch in points.split(|point| !is_finite(point)) {
        for (index, (x, y)) in stretch.iter().enumerate() {
            let _ = write!(outline, "{}{x:.1} {y:.1}", if index == 0 { 'M' } else { 'L' });
        }
    }
    outline
}

/// A rectangle of a canvas with two axes.
#[derive(Debug)]
pub(super) struct Panel {
    pub corner: Point,
    pub size: Point,
    pub x: Axis,
    pub y: Axis,
}

impl Panel {
    /// Where a pair of values lies, or NaN if that is off the panel.
    pub fn place(&self, (x, y): Point) -> Point {
        let inside = |share: f64| if (0.0..=1.0).contains(&share) { share } else { f64::NAN };
        self.pixel(inside(self.x.share(x)), inside(self.y.share(y)))
    }

    pub fn place_all(&self, values: impl IntoIterator<Item = Point>) -> Vec<Point> {
        values.into_iter().map(|pair| self.place(pair)).collect()
    }

    /// Where a pair of values lies, or the nearest point of the edge.
    pub fn place_clamped(&self, (x, y): Point) -> Point {
        self.pixel(self.x.share(x).clamp(0.0, 1.0), self.y.share(y).clamp(0.0, 1.0))
    }

    /// The pixel at these shares of the width and the height, from the lower left.
    pub fn pixel(&self, across: f64, up: f64) -> Point {
        (self.corner.0 + across * self.size.0, self.corner.1 + (1.0 - up) * self.size.1)
    }

    /// A line across the panel at the value `y`.
    pub fn level(&self, canvas: &mut Canvas, y: f64, pen: Pen) {
        canvas.line(&[self.pixel(0.0, self.y.share(y)), self.pixel(1.0, self.y.share(y))], pen);
    }

    /// The grid, the frame, the ticks and the axes' titles. Draw this first.
    pub fn draw_axes(&self, canvas: &mut Canvas) {
        let (grid, frame) = (Pen::solid(FAINT, 0.7), Pen::solid(INK, 0.8));
        let labels = self.x.ticks(self.size.0 / TICK_SPACING).into_iter().filter_map(|tick| tick.label);
        let spacing = labels.map(|label| 1.5 * label.width() + 20.0).fold(TICK_SPACING, f64::max);
        for tick in self.x.ticks(self.size.0 / spacing) {
            let (x, y) = self.pixel(tick.share, 0.0);
            canvas.line(&[(x, y), (x, y + tick_length(tick.label.is_some()))], frame);
            if let Some(label) = tick.label {
                canvas.line(&[(x, y), (x, self.corner.1)], grid);
                canvas.text((x, y + 14.0), label.size(11.0).centred());
            }
        }
        let mut widest: f64 = 0.0;
        for tick in self.y.ticks(self.size.1 / 42.0) {
            let (x, y) = self.pixel(0.0, tick.share);
            canvas.line(&[(x, y), (x - tick_length(tick.label.is_some()), y)], frame);
            if let Some(label) = tick.label {
                widest = widest.max(label.width());
                canvas.line(&[(x, y), (x + self.size.0, y)], grid);
                canvas.text((x - TICK_LENGTH - 3.0, y), label.size(11.0).flush_right());
            }
        }
        canvas.line(&[self.pixel(0.0, 1.0), self.pixel(0.0, 0.0), self.pixel(1.0, 0.0)], frame);
        let (below, beside) = (self.pixel(0.5, 0.0), self.pixel(0.0, 0.5));
        canvas.text((below.0, below.1 + 33.0), Label::new(&self.x.title).within(self.size.0).centred());
        let beside = ((beside.0 - widest - 18.0).max(9.0), beside.1);
        canvas.upright_text(beside, Label::new(&self.y.title).within(self.size.1 + 20.0));
    }
}

fn tick_length(labelled: bool) -> f64 {
    if labelled { TICK_LENGTH } else { TICK_LENGTH / 2.0 }
}
