//! Results for people: text, HTML, figures and exported code.

mod axis;
mod check_text;
mod code;
mod collapse;
mod curve;
mod export;
mod files;
mod fit_figures;
mod groups_text;
mod html;
mod inspection;
mod markup;
mod notation;
mod plot;
mod predicted;
mod rows;
mod statement;
mod study_figures;
mod study_files;
mod study_text;
mod text;
mod typeset;

pub use export::{ExportUnits, Language};
pub use files::{check_output, write_file};
pub use html::Report;
pub use inspection::Inspection;
