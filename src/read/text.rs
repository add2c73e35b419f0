//! A stream of bytes as numbered lines, and a line as cells.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Attempt;
use super::limits::{self, MAX_LINE_BYTES};

const CHUNK_BYTES: usize = 1 << 16;

/// Lines in UTF-8, with any of the three line ends. A line break inside quotes ends no line.
pub(super) struct LineReader<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    start: usize,
    ended: bool,
    lines_read: usize,
}

impl<'a> LineReader<'a> {
    /// The text is `opening` and then `rest`.
    pub fn new(opening: Vec<u8>, rest: impl Read + 'a) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&opening, false);
        // A lone `µ` or `°` fits many encodings, so a tie goes to Western Europe's.
        let guess = detector.guess(Some(b"de"), Utf8Detection::Allow);
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding((guess != encoding_rs::UTF_8).then_some(guess)).bom_override(true).strip_bom(true);
        let source = Box::new(decoder.build(Cursor::new(opening).chain(rest)));
        Self { source, buffer: Vec::new(), start: 0, ended: false, lines_read: 0 }
    }

    /// The next line and its number.
    pub fn next(&mut self) -> Attempt<Option<(usize, &[u8])>> {
        let (number, mut length, mut quoted) = (self.lines_read + 1, 0, false);
        loop {
            let rest = &self.buffer[self.start..];
            let found = memchr::memchr3(b'\n', b'\r', b'"', &rest[length..]).map(|found| length + found);
            if found.unwrap_or(rest.len()) > MAX_LINE_BYTES {
                return Err(limits::too_long(number));
            }
            // Deciding on a quote or a carriage return takes the byte after it.
            let Some(at) = found.filter(|at| at + 1 < rest.len() || self.ended) else {
                if !self.ended {
                    length = found.unwrap_or(rest.len());
                    self.refill(CHUNK_BYTES)?;
                    continue;
                } else if quoted {
                    return Err(format!("a quote opens on line {number} and is never closed"));
                }
                let start = std::mem::replace(&mut self.start, self.buffer.len());
                return Ok((start < self.start).then(|| (number, &self.buffer[start..])));
            };
            let doubled = matches!(rest[at..], [b'\r', b'\n', ..]) || (quoted && rest[at..].starts_with(b"\"\""));
            length = at + 1 + usize::from(doubled);
            if rest[at] == b'"' {
                let opens = (at == 0 || b",;|\t ".contains(&rest[at - 1])) && rest[0] != b'#';
                quoted = if quoted { doubled } else { opens };
                continue;
            }
            self.lines_read += 1;
            if !quoted {
                self.start += length;
                return Ok(Some((number, &self.buffer[self.start - length..][..at])));
            }
        }
    }

    /// About `size` bytes of the text to come, and the number of its first line.
    pub fn peek(&mut self, size: usize) -> Attempt<(&[u8], usize)> {
        if !self.ended && self.buffer.len() - self.start < size {
            self.refill(size)?;
        }
        let rest = &self.buffer[self.start..];
        Ok((&rest[..rest.len().min(size)], self.lines_read + 1))
    }

    /// Steps over whole lines that were peeked at.
    pub fn skip(&mut self, bytes: usize, lines: usize) {
        (self.start, self.lines_read) = (self.start + bytes, self.lines_read + lines);
    }

    fn refill(&mut self, size: usize) -> Attempt<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let mut chunk = self.source.by_ref().take(size as u64);
        self.ended = chunk.read_to_end(&mut self.buffer).map_err(|cause| cause.to_string())? == 0;
        Ok(())
    }
}

/// What stands between two cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    Byte(u8),
    /// Any run of tabs, or two spaces or more.
    WideSpace,
    Space,
}

impl Separator {
    /// Among separators that fit equally well, the first wins: a comma may also be a decimal mark.
    pub const ALL: [Self; 6] =
        [Self::Byte(b'\t'), Self::Byte(b';'), Self::Byte(b'|'), Self::Byte(b','), Self::Space, Self::WideSpace];

    pub fn name(self) -> &'static str {
        match self {
            Self::Byte(b'\t') => "tabs",
            Self::Byte(b';') => "semicolons",
            Self::Byte(b'|') => "vertical bars",
            Self::Byte(_) => "commas",
            Self::WideSpace | Self::Space => "spaces",
        }
    }

    #[inline]
    fn find(self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Byte(byte) => memchr::memchr(byte, text),
            Self::Space => memchr::memchr2(b' ', b'\t', text),
            Self::WideSpace => (0..text.len()).find(|&at| matches!(text[at..], [b'\t', ..] | [b' ', b' ' | b'\t', ..])),
        }
    }

    /// The cells of `line`, without their padding and quotes.
    pub fn split(self, line: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let mut text = rest?;
            while let [first @ (b' ' | b'\t'), tail @ ..] = text
                && self != Self::Byte(*first)
            {
                text = tail;
            }
            if text.is_empty() && !matches!(self, Self::Byte(_)) {
                return None;
            }
            let closing = closing_quote(text).unwrap_or(0);
            let end = self.find(&text[closing..]).map(|end| closing + end);
            rest = end.map(|end| &text[end + 1..]);
            let cell = text[..end.unwrap_or(text.len())].trim_ascii_end();
            Some(if closing > 0 && cell.len() == closing + 1 { unquoted(&cell[1..closing]) } else { cell.into() })
        })
    }
}

#[inline]
fn closing_quote(text: &[u8]) -> Option<usize> {
    let mut quotes = memchr::memchr_iter(b'"', text.strip_prefix(b"\"")?);
    loop {
        let at = quotes.next()? + 1;
        if text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        quotes.next();
    }
}

fn unquoted(inside: &[u8]) -> Cow<'_, [u8]> {
    let inside = inside.trim_ascii();
    if inside.contains(&b'"') {
        String::from_utf8_lossy(inside).replace("\"\"", "\"").into_bytes().into()
    } else {
        inside.into()
    }
}

/// A cell without the invisible characters that editors leave around it.
pub(super) fn tidy(cell: &str) -> &str {
    cell.trim_matches(|letter: char| {
        letter.is_whitespace() || "\0\u{1a}\u{feff}\u{200b}\u{200e}\u{200f}".contains(letter)
    })
}
