//! Paragraphs and columns of plain text.

use std::fmt::{self, Write};

const WIDTH: usize = 100;

/// Writes `text` in lines that fit the width: the first after `lead`, and the others under it.
pub(super) fn paragraph(out: &mut impl Write, lead: &str, text: &str) -> fmt::Result {
    let words: Vec<&str> = text.split(' ').collect();
    // A number stays with its unit, and a name with its value.
    let holds =
        |left: &&str, right: &&str| left.ends_with(|last: char| last.is_ascii_digit() || last == '=') || *right == "=";
    let mut line = lead.to_owned();
    for (k, phrase) in words.chunk_by(holds).map(|phrase| phrase.join(" ")).enumerate() {
        if k > 0 && line.chars().count() + 1 + phrase.chars().count() > WIDTH {
            writeln!(out, "{line}")?;
            line = " ".repeat(lead.chars().count());
        } else if k > 0 {
            line.push(' ');
        }
        line += &phrase;
    }
    writeln!(out, "{line}")
}

/// `4,096`.
pub(crate) fn thousands(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", thousands(count / 1000), count % 1000) }
}

/// Left-aligned columns, two spaces apart, under a header whose cells are separated by `|`.
pub(crate) fn columns(out: &mut impl Write, header: &str, rows: impl IntoIterator<Item = Vec<String>>) -> fmt::Result {
    let lines: Vec<Vec<String>> = [header.split('|').map(str::to_owned).collect()].into_iter().chain(rows).collect();
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0).min(WIDTH);
    let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();
    for line in &lines {
        let cells = line.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}"));
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}
