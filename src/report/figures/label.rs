//! A line of text in a figure.

use super::colours::INK;
use crate::report::markup::escape;
use crate::report::notation::raised_parts;

const FONT_SIZE: f64 = 12.0;
/// The mean advance of Helvetica's characters, in font sizes.
const CHARACTER_WIDTH: f64 = 0.54;

/// A line of text and its style.
#[derive(Debug, Clone)]
pub(super) struct Label {
    pub content: String,
    characters: usize,
    pub size: f64,
    pub colour: String,
    pub attributes: String,
}

impl Label {
    /// What follows a `^` is raised.
    pub fn new(text: &str) -> Self {
        let (mut content, mut characters, mut is_raised) = (String::new(), 0, false);
        for (text, exponent) in raised_parts(text).into_iter().filter(|part| *part != ("", "")) {
            characters += text.chars().chain(exponent.chars()).count();
            content += &match (exponent, std::mem::replace(&mut is_raised, !exponent.is_empty())) {
                ("", false) => escape(text),
                ("", true) => format!(r#"<tspan dy="0.396em">{}</tspan>"#, escape(text)),
                _ => format!(r#"<tspan dy="-0.55em" font-size="72%">{}</tspan>"#, escape(&exponent.replace('-', "−"))),
            };
        }
        Self { content, characters, size: FONT_SIZE, colour: INK.to_owned(), attributes: String::new() }
    }

    pub fn size(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub fn colour(self, colour: &str) -> Self {
        Self { colour: colour.to_owned(), ..self }
    }

    pub fn bold(self) -> Self {
        self.with(r#" font-weight="bold""#)
    }

    pub fn centred(self) -> Self {
        self.with(r#" text-anchor="middle""#)
    }

    pub fn flush_right(self) -> Self {
        self.with(r#" text-anchor="end""#)
    }

    /// Shrinks the text until it is no wider than `room`.
    pub fn within(self, room: f64) -> Self {
        let size = self.size * (room / self.width()).min(1.0);
        self.size(size)
    }

    /// An estimate: the viewer chooses the font.
    pub fn width(&self) -> f64 {
        self.characters as f64 * self.size * CHARACTER_WIDTH
    }

    pub fn with(mut self, attribute: &str) -> Self {
        self.attributes += attribute;
        self
    }
}
