//! A file's cells as they were typed, for writing the table out again.

/// Row after row, in one buffer.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Cells {
    /// The name and the header of each of the file's columns, numeric or not.
    pub columns: Vec<(String, String)>,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Cells {
    pub fn new(columns: Vec<(String, String)>) -> Self {
        Self { columns, ..Self::default() }
    }

    /// A short row ends in empty cells.
    pub fn add_row(&mut self, cells: &[impl AsRef<[u8]>]) {
        for place in 0..self.columns.len() {
            self.bytes.extend_from_slice(cells.get(place).map_or(&[], AsRef::as_ref));
            self.ends.push(self.bytes.len());
        }
    }

    pub fn get(&self, row: usize, place: usize) -> &[u8] {
        let index = row * self.columns.len() + place;
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }
}
