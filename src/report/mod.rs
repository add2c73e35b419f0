//! Results for people: text, HTML, figures and exported code.

// Each module uses only those above it.
mod files;

mod markup;

mod notation;

mod text;

mod figures;

mod export;

mod html;

mod predicted;

mod study_files;

pub use export::{ExportUnits, Language};
pub use files::{check_output, write_file};
pub use html::Report;
pub use text::inspection::Inspection;
