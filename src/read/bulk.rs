//! The fast path of reading: runs of regular rows, parsed in one pass and on several threads.
//!
//! It stops at the first row that needs a decision, and leaves that to [`Body::add`](super::body::Body::add).

use rayon::prelude::*;

use super::number::{self, is_summary};
use super::numbers::Numbers;
use super::text::Separator;

/// The text of one task: its numbers stay in the second-level cache.
const SHARE_BYTES: usize = 1 << 17;
/// A longer cell is left to the path that knows the limit on a line.
const LONGEST_TEXT: usize = 200;

/// Consecutive rows, one to a line.
pub(super) struct Run<'a> {
    pub bytes: usize,
    pub rows: usize,
    /// For each column, its numbers, with lines counted from 0, or else its cells.
    pub columns: Vec<(Numbers, Vec<&'a [u8]>)>,
}

/// The regular rows at the start of `block`.
pub(super) fn runs<'a>(block: &'a [u8], separator: Separator, numeric: &[bool]) -> Vec<Run<'a>> {
    let block = &block[..memchr::memrchr(b'\n', block).map_or(0, |last| last + 1)];
    let shares = (block.len() / SHARE_BYTES).max(1);
    let line_end = |at: usize| memchr::memchr(b'\n', &block[at..]).map_or(block.len(), |end| at + end + 1);
    let bounds: Vec<_> =
        [0].into_iter().chain((1..=shares).map(|share| line_end(block.len() * share / shares))).collect();
    let parse = |share: &[usize]| Run::parse(&block[share[0]..share[1]], separator, numeric);
    let mut runs: Vec<_> = if shares == 1 { vec![parse(&bounds)] } else { bounds.par_windows(2).map(parse).collect() };
    // A share that follows an irregular row may have begun inside a quote.
    let complete =
        runs.iter().zip(bounds.windows(2)).take_while(|(run, share)| run.bytes == share[1] - share[0]).count();
    runs.truncate(complete + 1);
    runs
}

impl<'a> Run<'a> {
    fn parse(text: &'a [u8], separator: Separator, numeric: &[bool]) -> Self {
        let lines = memchr::memchr_iter(b'\n', text).count().min(text.len() / numeric.len());
        let column = |&is_numeric: &bool| (Numbers::with_capacity(if is_numeric { lines } else { 0 }), Vec::new());
        let mut run = Self { bytes: 0, rows: 0, columns: numeric.iter().map(column).collect() };
        while run.bytes < text.len() {
            // Starting again without the irregular row is cheaper than holding every row back until it is whole.
            let Some(end) = scan_row(text, &mut run, separator, numeric) else {
                return Self::parse(&text[..run.bytes], separator, numeric);
            };
            (run.bytes, run.rows) = (end, run.rows + 1);
        }
        run
    }
}

/// Adds the cells of the next line to `run` and returns where it ends, if the line is regular.
#[inline(always)]
fn scan_row<'a>(text: &'a [u8], run: &mut Run<'a>, separator: Separator, numeric: &[bool]) -> Option<usize> {
    let (between, is_aligned) = match separator {
        Separator::Byte(byte) => (byte, false),
        Separator::Space => (b' ', true),
        Separator::WideSpace => return None,
    };
    let skip_padding = |at: &mut usize| {
        while text.get(*at).is_some_and(|&byte| byte == b' ' || (is_aligned && byte == b'\t')) {
            *at += 1;
        }
    };
    let (mut at, mut has_numbers) = (run.bytes, false);
    for (column, ((numbers, cells), &is_numeric)) in run.columns.iter_mut().zip(numeric).enumerate() {
        if column > 0 {
            if *text.get(at)? != between && !is_aligned {
                skip_padding(&mut at);
            }
            let next = *text.get(at)?;
            (next == between || (is_aligned && next == b'\t')).then(|| at += 1)?;
        }
        // One test rules out both padding and a quote.
        let mut is_quoted = false;
        if *text.get(at)? <= b'"' {
            skip_padding(&mut at);
            is_quoted = *text.get(at)? == b'"';
            at += usize::from(is_quoted);
        }
        if is_numeric && let Some(number) = number::leading_plain(text, &mut at, is_quoted || between != b',') {
            numbers.add(number, run.rows);
            has_numbers = true;
        } else {
            let ends = |&byte: &u8| {
                b"\n\r\"".contains(&byte) || (!is_quoted && (byte == between || (is_aligned && byte == b'\t')))
            };
            let cell = &text[at..at + text[at..].iter().take(LONGEST_TEXT).position(ends)?];
            at += cell.len();
            let is_regular = match is_numeric {
                true => matches!(cell, b"" | b"NA" | b"NaN" | b"nan"),
                // These may open a comment, or hide a summary behind invisible characters.
                false => {
                    has_numbers
                        || (cell.first().is_none_or(u8::is_ascii_alphanumeric) && !is_summary(cell.trim_ascii()))
                }
            };
            if !is_regular || (is_aligned && cell.is_empty() && !is_quoted) {
                return None;
            }
            if is_numeric { numbers.add_gap() } else { cells.push(cell) }
        }
        if is_quoted {
            (*text.get(at)? == b'"').then(|| at += 1)?;
        }
    }
    skip_padding(&mut at);
    at += usize::from(*text.get(at)? == between);
    at += usize::from(*text.get(at)? == b'\r');
    (*text.get(at)? == b'\n' && has_numbers && at - run.bytes <= super::limits::MAX_LINE_BYTES).then_some(at + 1)
}
