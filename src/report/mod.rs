//! Results for people: text, HTML, figures and exported code.

mod text;
