//! A text file into a table: find its separator from the first lines, then stream the rest.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::body::Body;
use super::layout::{Head, Layout, Row};
use super::limits::MAX_COLUMNS;
use super::text::{LineReader, Separator, tidy};
use super::{Attempt, Context, ecsv, number};
use crate::data::Table;

/// The text handed to the fast path at once.
const BLOCK_BYTES: RangeInclusive<usize> = 1 << 16..=1 << 22;
/// Fewer regular rows than this do not repay starting the fast path.
const SHORT_RUN: usize = 16;
/// Later rows may be a little shorter than the first.
const HEADROOM: f64 = 1.03;

/// `file_bytes` is 0 if it is not known.
pub(super) fn read(mut lines: LineReader, mut file_bytes: u64, context: &Context) -> Attempt<Table> {
    let (mut head, mut extent) = (Vec::new(), Head::default());
    while !extent.is_complete()
        && let Some((number, line)) = lines.next()?
    {
        extent.add(line);
        head.push((number, String::from_utf8_lossy(line).into_owned()));
    }
    let Some(first) = head.iter().map(|(_, line)| tidy(line)).find(|line| !line.is_empty()) else {
        return Err("it is empty".into());
    };
    let bytes = || head.iter().flat_map(|(_, line)| line.bytes());
    if bytes().filter(|&byte| byte < b'\t').count() * 50 > bytes().count() {
        return Err("it is neither text nor a workbook; save it as CSV or .xlsx".into());
    }
    // A per cent sign is also a unit, so it marks comments only in a file that opens with one.
    let markers: &[&str] = if first.starts_with("% ") || first.starts_with("%%") { &["#", "%"] } else { &["#", "//"] };
    let (separator, mut layout) = best_layout(&head, markers, context)?;
    if first.starts_with("# %ECSV") {
        ecsv::apply(head.iter().map(|(_, line)| line.as_str()), &mut layout)?;
    }
    layout.description.insert(0, format!("cells are separated by {}", separator.name()));
    let first_line = layout.first_data_line;
    let mut body = Body::new(layout, Some(separator), context);
    let add = |body: &mut Body, number: usize, line: &[u8]| match is_data(line, markers) {
        true => body.add(number, separator.split(line)),
        false => Ok(()),
    };
    for (number, line) in head.iter().filter(|(number, _)| *number >= first_line) {
        add(&mut body, *number, line.as_bytes())?;
    }
    // Blocks grow while the rows are regular. While they are not, the stretches read line by line grow.
    let (mut size, mut stretch) = (*BLOCK_BYTES.start(), 1);
    loop {
        let (block, first_line) = lines.peek(size)?;
        let (bytes, rows) = body.add_regular(block, first_line)?;
        lines.skip(bytes, rows);
        if rows > SHORT_RUN && file_bytes > 0 {
            body.expect((HEADROOM * std::mem::take(&mut file_bytes) as f64 * rows as f64 / bytes as f64) as usize);
        }
        size = (2 * bytes).clamp(*BLOCK_BYTES.start(), *BLOCK_BYTES.end());
        stretch = if rows > SHORT_RUN { 1 } else { 2 * stretch.min(1 << 12) };
        for _ in 0..stretch {
            let Some((number, line)) = lines.next()? else { return body.finish() };
            add(&mut body, number, line)?;
        }
    }
}

#[inline]
fn is_data(line: &[u8], markers: &[&str]) -> bool {
    line.first().is_some_and(u8::is_ascii_digit) || !(is_rule(line) || comment(line, markers).is_some())
}

/// A drawn line, or a code fence.
fn is_rule(line: &[u8]) -> bool {
    let drawn = || line.windows(3).any(|run| run == b"---" || run == b"===");
    line.starts_with(b"```") || (line.iter().all(|byte| b"-=+|: \t".contains(byte)) && drawn())
}

/// What follows the marker, if `line` is a comment.
fn comment<'a>(line: &'a [u8], markers: &[&str]) -> Option<&'a [u8]> {
    let line = line.trim_ascii_start();
    let marker = markers.iter().find(|marker| line.starts_with(marker.as_bytes()))?;
    let first_cell = line.split(|byte| b",;| \t".contains(byte)).next()?;
    let is_gap = str::from_utf8(first_cell).is_ok_and(|cell| cell.starts_with('#') && number::is_gap(cell));
    (!is_gap).then(|| &line[line.iter().take_while(|byte| marker.as_bytes().contains(byte)).count()..])
}

fn best_layout(head: &[(usize, String)], markers: &[&str], context: &Context) -> Attempt<(Separator, Layout)> {
    let mut best: Option<(Separator, Layout)> = None;
    let mut failure = None;
    for separator in Separator::ALL {
        let absent =
            matches!(separator, Separator::Byte(byte) if !head.iter().any(|(_, line)| line.as_bytes().contains(&byte)));
        if absent {
            continue;
        }
        let rows: Vec<_> = head.iter().filter_map(|(number, line)| row(*number, line, separator, markers)).collect();
        match Layout::find(&rows, Some(separator), context) {
            Ok(layout) if layout.fit.is_perfect() => return Ok((separator, layout)),
            Ok(layout) if best.as_ref().is_none_or(|(_, best)| layout.fit > best.fit) => {
                best = Some((separator, layout))
            }
            Ok(_) => {}
            Err(cause) => failure = failure.or(Some(cause)),
        }
    }
    best.ok_or_else(|| failure.unwrap_or_default())
}

fn row(number: usize, line: &str, separator: Separator, markers: &[&str]) -> Option<Row> {
    if is_rule(line.as_bytes()) {
        return None;
    }
    let comment = comment(line.as_bytes(), markers);
    let text = comment.unwrap_or(line.as_bytes());
    let cells = |separator: Separator| -> Vec<String> {
        let tidied = |cell: Cow<[u8]>| tidy(&String::from_utf8_lossy(&cell)).to_owned();
        separator.split(text).take(MAX_COLUMNS + 1).map(tidied).collect()
    };
    let mut row = Row { line: number, cells: cells(separator), is_comment: comment.is_some(), regrouped: Vec::new() };
    if separator == Separator::Space && !row.cells.iter().all(|cell| number::plain(cell.as_bytes()).is_some()) {
        row.regrouped =
            vec![with_units_attached(&row.cells), cells(Separator::WideSpace), cells(Separator::Byte(b','))];
    }
    Some(row)
}

/// Rejoins the words of `L [m s]`, `L / cm` and `L in cm`.
fn with_units_attached(words: &[String]) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for word in words {
        let continues = |cell: &String| {
            let is_open = cell.matches(['[', '(']).count() > cell.matches([']', ')']).count();
            let unit_follows = word.starts_with(['[', '(', '/']) && !cell.starts_with(['[', '(']);
            is_open || unit_follows || word == "in" || cell.ends_with(" /") || cell.ends_with(" in")
        };
        match cells.last_mut() {
            Some(cell) if continues(cell) => *cell += &format!(" {word}"),
            _ => cells.push(word.clone()),
        }
    }
    cells
}
