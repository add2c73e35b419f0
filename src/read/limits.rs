//! What a file may hold. Each limit lies far above a lab's needs, and keeps reading within 2 GB of memory.

pub(super) const MAX_CELLS: usize = 120_000_000;
pub(super) const MAX_COLUMNS: usize = 4096;
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;

/// The data must begin within so many lines, and so many bytes.
pub(super) const MAX_HEAD_LINES: usize = 5000;
pub(super) const MAX_HEAD_BYTES: usize = 2 << 20;

/// A workbook as saved, and unpacked.
pub(super) const MAX_WORKBOOK_BYTES: u64 = 256 << 20;
pub(super) const MAX_UNPACKED_BYTES: u64 = 1 << 30;
/// Shared strings and styles are held in memory, at many times their size as XML.
pub(super) const MAX_HELD_PART_BYTES: u64 = 32 << 20;
/// An `.xls` sheet cannot be streamed, and has at most 65,536 × 256 cells.
pub(super) const MAX_XLS_CELLS: usize = 65_536 * 256;

pub(super) fn too_many_cells() -> String {
    format!(
        "it has more than {} million cells, the limit; keep only the rows and columns you need",
        MAX_CELLS / 1_000_000
    )
}

pub(super) fn too_wide(line: usize) -> String {
    format!("line {line} has more than {MAX_COLUMNS} columns, the limit; each quantity must run down a column")
}

pub(super) fn too_long(line: usize) -> String {
    format!(
        "line {line} is longer than {} MB, the limit; is this a table, and is every quote closed?",
        MAX_LINE_BYTES >> 20
    )
}
