//! A sheet of an `.xlsx`, `.xls` or `.ods` workbook into a table, row by row.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use calamine::{Data, DataRef, Reader, SheetVisible, Xls, XlsOptions, Xlsx};
use zip::ZipArchive;

use super::body::Body;
use super::layout::{Head, Layout, Row};
use super::limits::{
    self, MAX_CELLS, MAX_COLUMNS, MAX_HELD_PART_BYTES, MAX_LINE_BYTES, MAX_UNPACKED_BYTES, MAX_XLS_CELLS,
};
use super::number::stored_as_text;
use super::text::tidy;
use super::{Attempt, Context, ods};
use crate::data::Table;
use crate::error::shortened;

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const XLS_MAGIC: &[u8] = b"\xD0\xCF\x11\xE0";

pub(super) fn is_workbook(opening: &[u8]) -> bool {
    opening.starts_with(ZIP_MAGIC) || opening.starts_with(XLS_MAGIC)
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> String {
    format!("it is not a workbook that can be read ({cause}); save it again as .xlsx or CSV")
}

/// One kind of workbook.
pub(super) trait Workbook {
    /// The name of each sheet, and whether it is shown.
    fn sheets(&mut self) -> Attempt<Vec<(String, bool)>>;
    fn read(&mut self, sheet: &str, sink: &mut Sink) -> Attempt<()>;
}

pub(super) fn read(bytes: &[u8], context: &Context) -> Attempt<Table> {
    let mut workbook = open(bytes)?;
    let sheets = workbook.sheets()?;
    let listed =
        sheets.iter().take(20).map(|(name, _)| format!("`{}`", shortened(name))).collect::<Vec<_>>().join(", ");
    let wanted: Vec<_> = match &context.options.sheet {
        None => sheets.iter().filter(|(_, is_shown)| *is_shown).take(20).collect(),
        Some(wanted) => {
            let by_name = sheets.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
            let by_number = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
            vec![by_name.or_else(by_number).ok_or_else(|| format!("it has no sheet `{wanted}`, only {listed}"))?]
        }
    };
    let mut failure = None;
    for (name, _) in wanted {
        let mut sink = Sink::new(context);
        workbook
            .read(name, &mut sink)
            .and_then(|()| sink.end_row())
            .map_err(|cause| format!("sheet `{name}`: {cause}"))?;
        // A cover page comes before the data in many workbooks.
        let body = match sink.body.map_or_else(|| begin(&sink.head, context), Ok) {
            Ok(body) => body.finish()?,
            Err(cause) if cause.starts_with("it has no") => {
                failure.get_or_insert(format!("sheet `{name}`: {cause}"));
                continue;
            }
            Err(cause) => return Err(format!("sheet `{name}`: {cause}")),
        };
        let mut table = body;
        if table.columns.len() + table.faults().count() < 2 && context.options.sheet.is_none() && sheets.len() > 1 {
            failure.get_or_insert(format!("no sheet has two numeric columns; choose one of {listed} with --sheet"));
            continue;
        }
        table.layout.insert(0, format!("sheet `{}`", shortened(name)));
        if sheets.len() > 1 && context.options.sheet.is_none() {
            table.guesses.insert(
                0,
                (None, format!("Read sheet `{}` of {listed}. Choose another with --sheet.", shortened(name))),
            );
        }
        return Ok(table);
    }
    Err(failure.unwrap_or_else(|| "it has no sheets".into()))
}

fn open(bytes: &[u8]) -> Attempt<Box<dyn Workbook + '_>> {
    if bytes.starts_with(XLS_MAGIC) {
        let mut options = XlsOptions::default();
        options.max_cells = MAX_XLS_CELLS;
        return Ok(Box::new(Xls::new_with_options(Cursor::new(bytes), options).map_err(damaged)?));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_expansion(&mut archive)?;
    if archive.index_for_name("content.xml").is_some() {
        return Ok(Box::new(ods::Ods(archive)));
    }
    Ok(Box::new(Xlsx::new(Cursor::new(bytes)).map_err(damaged)?))
}

/// Refuses an archive that unpacks beyond the limits, first by the sizes it states and then by its real ones.
fn check_expansion(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Attempt<()> {
    let too_large =
        |limit: u64| format!("it unpacks to more than {} MB, the limit; save the sheet as CSV", limit >> 20);
    if archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_BYTES.into()) {
        return Err(too_large(MAX_UNPACKED_BYTES));
    }
    let (mut total, mut chunk) = (0, vec![0; 1 << 16]);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        let name = part.name().map_err(damaged)?.to_lowercase();
        let is_streamed = name.contains("worksheets/sheet") || name == "content.xml" || name.ends_with("calcchain.xml");
        let is_xml = name.ends_with(".xml") || name.ends_with(".rels");
        let limit = if is_streamed || !is_xml { MAX_UNPACKED_BYTES } else { MAX_HELD_PART_BYTES };
        let (mut size, mut since_tag) = (0, 0);
        while let read @ 1.. = part.read(&mut chunk).map_err(damaged)? {
            (size, total) = (size + read as u64, total + read as u64);
            since_tag = memchr::memrchr(b'<', &chunk[..read]).map_or(since_tag + read, |tag| read - tag);
            if size > limit || total > MAX_UNPACKED_BYTES {
                return Err(too_large(if size > limit { limit } else { MAX_UNPACKED_BYTES }));
            } else if is_xml && since_tag > MAX_LINE_BYTES {
                return Err(format!("it holds a text of more than {} MB, the limit", MAX_LINE_BYTES >> 20));
            }
        }
    }
    Ok(())
}

/// Takes a sheet's cells in reading order: holds the first rows to find the layout, then streams.
pub(super) struct Sink<'a> {
    context: &'a Context<'a>,
    head: Vec<Row>,
    extent: Head,
    body: Option<Body<'a>>,
    line: usize,
    cells: Vec<String>,
    row_bytes: usize,
    seen: usize,
}

fn begin<'a>(head: &[Row], context: &'a Context) -> Attempt<Body<'a>> {
    // A sheet has no ragged rows, only empty cells.
    let width = head.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let mut head = head.to_vec();
    head.iter_mut().for_each(|row| row.cells.resize(width, String::new()));
    let layout = Layout::find(&head, None, context)?;
    let first_line = layout.first_data_line;
    let mut body = Body::new(layout, None, context);
    head.iter()
        .filter(|row| row.line >= first_line && !row.is_comment)
        .try_for_each(|row| body.add(row.line, as_bytes(&row.cells)))?;
    Ok(body)
}

fn as_bytes(cells: &[String]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    cells.iter().map(|cell| cell.as_bytes().into())
}

impl<'a> Sink<'a> {
    fn new(context: &'a Context) -> Self {
        Self {
            context,
            head: Vec::new(),
            extent: Head::default(),
            body: None,
            line: 0,
            cells: Vec::new(),
            row_bytes: 0,
            seen: 0,
        }
    }

    /// `row` and `column` count from zero.
    pub fn add(&mut self, row: usize, column: usize, text: &str) -> Attempt<()> {
        let text = tidy(text);
        if text.is_empty() {
            return Ok(());
        }
        if row + 1 != self.line {
            self.end_row()?;
            self.line = row + 1;
        }
        self.row_bytes += text.len();
        if column >= MAX_COLUMNS {
            return Err(limits::too_wide(self.line));
        } else if self.row_bytes > MAX_LINE_BYTES {
            return Err(limits::too_long(self.line));
        }
        self.cells.resize(self.cells.len().max(column + 1), String::new());
        text.clone_into(&mut self.cells[column]);
        Ok(())
    }

    fn end_row(&mut self) -> Attempt<()> {
        self.row_bytes = 0;
        self.seen += self.cells.len();
        if self.seen > MAX_CELLS {
            return Err(limits::too_many_cells());
        }
        let is_comment = self.cells.first().is_some_and(|first| first.starts_with("# ") && self.cells.len() == 1);
        if let Some(body) = &mut self.body {
            let added = body.add(self.line, as_bytes(&self.cells));
            self.cells.clear();
            return added;
        }
        self.extent.add(self.cells.join(",").as_bytes());
        self.head.push(Row {
            line: self.line,
            cells: std::mem::take(&mut self.cells),
            is_comment,
            regrouped: Vec::new(),
        });
        if self.extent.is_complete() {
            self.body = Some(begin(&std::mem::take(&mut self.head), self.context)?);
        }
        Ok(())
    }
}

/// A cell shown as 25 % stores 0.25, which under a header `[%]` would be scaled twice.
pub(super) fn percentage(fraction: f64) -> String {
    let shifted = format!("{fraction:e}")
        .split_once('e')
        .and_then(|(digits, power)| Some(format!("{digits}e{}%", power.parse::<i32>().ok()? + 2)));
    shifted.unwrap_or_default()
}

fn as_text(cell: Data) -> String {
    match cell {
        Data::Float(value) => stored_as_text(value),
        Data::DateTime(moment) if moment.is_duration() => format!("{} s", stored_as_text(moment.as_f64() * 86_400.0)),
        Data::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        Data::Error(_) => "NA".into(),
        other => other.to_string(),
    }
}

fn listed_sheets(sheets: &[calamine::Sheet]) -> Attempt<Vec<(String, bool)>> {
    let worksheets = sheets.iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    Ok(worksheets.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect())
}

impl Workbook for Xlsx<Cursor<&[u8]>> {
    fn sheets(&mut self) -> Attempt<Vec<(String, bool)>> {
        listed_sheets(self.sheets_metadata())
    }

    fn read(&mut self, sheet: &str, sink: &mut Sink) -> Attempt<()> {
        let mut cells = self.worksheet_cells_reader(sheet).map_err(damaged)?;
        let scales = |code: &str| code.split('"').step_by(2).any(|unquoted| unquoted.replace("\\%", "").contains('%'));
        let is_percent =
            |style: &calamine::Style| style.number_format.as_ref().is_some_and(|format| scales(&format.format_code));
        let is_percent: Vec<_> = cells.styles().iter().map(is_percent).collect();
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let (row, column) = cell.get_position();
            let text = match cell.get_value() {
                DataRef::Float(value) if is_percent.get(style) == Some(&true) => percentage(*value),
                value => as_text(value.clone().into()),
            };
            sink.add(row as usize, column as usize, &text)?;
        }
        Ok(())
    }
}

impl Workbook for Xls<Cursor<&[u8]>> {
    fn sheets(&mut self) -> Attempt<Vec<(String, bool)>> {
        listed_sheets(self.sheets_metadata())
    }

    fn read(&mut self, sheet: &str, sink: &mut Sink) -> Attempt<()> {
        let range = self.worksheet_range(sheet).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let mut cells = range.used_cells();
        cells.try_for_each(|(row, column, cell)| {
            sink.add(top as usize + row, left as usize + column, &as_text(cell.clone()))
        })
    }
}
