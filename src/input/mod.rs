//! Reading users' files as people save them: lines, rows of tables, and graphs.

pub mod cells;
pub mod columns;
pub mod edges;
pub mod lines;
pub mod rows;
mod source;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

pub use lines::{LineNumber, Lines};

use crate::base::text::joined;

/// The note on the lines that were passed over as a title, since one may be mistyped data.
pub fn title_note(lines: &[LineNumber]) -> Option<String> {
    (!lines.is_empty())
        .then(|| format!("read as a title above the header: line {}", joined(lines, ", ")))
}
