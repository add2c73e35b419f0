//! An OpenDocument spreadsheet, streamed. A few bytes of it can repeat a cell a billion times, so it is never
//! loaded whole.

use std::io::{BufReader, Cursor};

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::Attempt;
use super::limits::{self, MAX_CELLS, MAX_COLUMNS, MAX_LINE_BYTES};
use super::number::stored_as_text;
use super::workbook::{Sink, Workbook, damaged, percentage};

pub(super) struct Ods<'a>(pub ZipArchive<Cursor<&'a [u8]>>);

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn repeats(tag: &BytesStart, name: &str) -> usize {
    attribute(tag, name).map_or(1, |count| count.parse::<u32>().unwrap_or(u32::MAX) as usize)
}

/// The text of a cell that stores its value in an attribute.
fn stored(cell: &BytesStart) -> Option<String> {
    let value = || attribute(cell, "office:value")?.parse().ok();
    match attribute(cell, "office:value-type")?.as_str() {
        "float" | "currency" => value().map(stored_as_text),
        "percentage" => value().map(percentage),
        "date" => attribute(cell, "office:date-value"),
        _ => None,
    }
}

impl Ods<'_> {
    fn for_each_event(&mut self, mut visit: impl FnMut(Event) -> Attempt<()>) -> Attempt<()> {
        let mut xml = quick_xml::Reader::from_reader(BufReader::new(self.0.by_name("content.xml").map_err(damaged)?));
        xml.config_mut().expand_empty_elements = true;
        let (mut buffer, mut depth) = (Vec::new(), 0);
        loop {
            buffer.clear();
            let event = xml.read_event_into(&mut buffer).map_err(damaged)?;
            depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
            match event {
                Event::Eof => return Ok(()),
                _ if depth > 256 => return Err(damaged("its XML is nested too deeply")),
                event => visit(event)?,
            }
        }
    }
}

impl Workbook for Ods<'_> {
    fn sheets(&mut self) -> Attempt<Vec<(String, bool)>> {
        let mut sheets = Vec::new();
        self.for_each_event(|event| {
            if let Event::Start(tag) = event
                && tag.name().0 == "table:table"
                && sheets.len() < 1000
            {
                sheets.extend(attribute(&tag, "table:name").map(|name| (name, true)));
            }
            Ok(())
        })?;
        Ok(sheets)
    }

    fn read(&mut self, sheet: &str, sink: &mut Sink) -> Attempt<()> {
        let (mut in_sheet, mut in_text, mut in_note) = (false, false, false);
        let (mut row, mut row_repeats, mut column, mut column_repeats, mut row_bytes) = (0, 1, 0, 1, 0);
        let (mut text, mut filled) = (String::new(), Vec::<(usize, String)>::new());
        self.for_each_event(|event| {
            match event {
                Event::Start(tag) => match tag.name().0 {
                    "table:table" => in_sheet = attribute(&tag, "table:name").is_some_and(|name| name == sheet),
                    _ if !in_sheet => {}
                    "table:table-row" => {
                        (row_repeats, column, row_bytes) = (repeats(&tag, "table:number-rows-repeated"), 0, 0)
                    }
                    "table:table-cell" | "table:covered-table-cell" => {
                        column_repeats = repeats(&tag, "table:number-columns-repeated");
                        text = stored(&tag).unwrap_or_default();
                        in_text = text.is_empty();
                    }
                    "office:annotation" => in_note = true,
                    "text:p" | "text:s" | "text:line-break" if in_text && !in_note => text.push(' '),
                    _ => {}
                },
                Event::Text(part) if in_text && !in_note => text += &part,
                Event::GeneralRef(name) if in_text && !in_note => {
                    text += &quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(damaged)?;
                }
                Event::End(tag) if in_sheet => match tag.name().0 {
                    "office:annotation" => in_note = false,
                    "table:table-cell" | "table:covered-table-cell" => {
                        if !text.trim().is_empty() {
                            if column + column_repeats > MAX_COLUMNS {
                                return Err(limits::too_wide(row + 1));
                            }
                            row_bytes += text.len() * column_repeats;
                            if row_bytes <= MAX_LINE_BYTES {
                                filled.extend((column..column + column_repeats).map(|column| (column, text.clone())));
                            }
                        }
                        (column, in_text) = (column + column_repeats, false);
                    }
                    "table:table-row" => {
                        if row_repeats * filled.last().map_or(0, |(column, _)| column + 1) > MAX_CELLS {
                            return Err(limits::too_many_cells());
                        }
                        for row in (row..row + row_repeats).take_while(|_| !filled.is_empty()) {
                            filled.iter().try_for_each(|(column, text)| sink.add(row, *column, text))?;
                        }
                        filled.clear();
                        row += row_repeats;
                    }
                    _ => {}
                },
                _ => {}
            }
            if text.len().max(row_bytes) > MAX_LINE_BYTES { Err(limits::too_long(row + 1)) } else { Ok(()) }
        })
    }
}
