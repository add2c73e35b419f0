//! Results for people: text, HTML, figures and exported code.

mod axis;
mod check_text;
mod files;
mod markup;
mod plot;
mod study_figures;
mod study_files;
mod study_text;
mod text;

pub use files::{check_output, write_file};
