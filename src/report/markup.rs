//! Keeps a user's text as text in SVG, MathML and HTML.

/// Safe between tags and inside quotes. XML cannot hold control characters, so they become spaces.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' => escaped += "&#39;",
            _ => escaped.push(if character.is_control() { ' ' } else { character }),
        }
    }
    escaped
}
