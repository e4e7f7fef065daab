//! The columns of a table: finding them in its header, and holding each row to them.

use super::cells::{BadRow, Cell, DELIMITERS, before_comment, cells, split, trimmed};
use crate::base::error::{Error, Result};
use crate::base::limits::COLUMNS;
use crate::base::text::{counted, quoted};
use crate::notation::is_space;

/// Where the wanted columns are.
#[derive(Clone, Copy, Debug)]
pub struct Columns<const N: usize> {
    pub delimiter: char,
    pub count: usize,
    pub places: [usize; N],
}

impl<const N: usize> Columns<N> {
    /// The columns, if this line is a header that has each of the names.
    pub fn of_header(line: &str, names: [&str; N]) -> Result<Option<Self>> {
        for delimiter in DELIMITERS {
            let (mut count, mut places, mut repeated) = (0, [None; N], None);
            let is_header = cells(before_comment(line), delimiter).all(|cell| {
                let Ok(Cell { text, .. }) = cell else { return false };
                if let Some(name) = names.iter().position(|name| text.eq_ignore_ascii_case(name))
                    && places[name].replace(count).is_some()
                {
                    repeated = Some(names[name]);
                }
                count += 1;
                // `#` alone is a usual name for a first column, and starts no comment.
                count > 1 || !text.starts_with('#') || text == "#"
            });
            if !is_header || places.contains(&None) {
                continue;
            }
            if count > COLUMNS {
                return Err(BadRow::TooManyCells.into());
            }
            if let Some(name) = repeated {
                return Err(Error::input(format!("the header has two columns named `{name}`")));
            }
            return Ok(Some(Self { delimiter, count, places: places.map(|at| at.unwrap_or(0)) }));
        }
        Ok(None)
    }

    /// The wanted cells, if the line has all the cells of a row.
    pub fn wanted_cells(&self, line: &str) -> Option<[String; N]> {
        let cells = self.split(line).ok().filter(|cells| cells.len() == self.count)?;
        Some(self.places.map(|place| cells[place].text.to_string()))
    }

    /// Refuses a line like `#1,a,b`, which could be a comment or a row whose first cell is a label.
    /// With a space after the `#`, it could be a row only if `is_data` accepts its wanted cells.
    pub fn check_comment(&self, line: &str, is_data: impl Fn(&str) -> bool) -> Result<()> {
        let label = trimmed(line).trim_start_matches('#');
        let is_spaced = label.starts_with(|c| c != self.delimiter && is_space(c));
        let could_be_row = match self.wanted_cells(line) {
            Some(cells) => !is_spaced || cells.iter().all(|cell| is_data(cell)),
            None => !is_spaced && matches!(self.split(line), Err(BadRow::OpenQuote)),
        };
        if could_be_row && !self.places.contains(&0) {
            return Err(Error::input(
                "is this a comment, or a row? Delete a comment, or put the first cell of a row in \
                double quotes",
            ));
        }
        Ok(())
    }

    /// The cells of a row. A `#` starts a comment only once the row has all of them.
    pub fn split<'a>(&self, row: &'a str) -> Result<Vec<Cell<'a>>, BadRow> {
        let uncommented = before_comment(row);
        let cells = split(uncommented, self.delimiter)?;
        if cells.len() < self.count && uncommented.len() < row.len() {
            return split(row, self.delimiter);
        }
        Ok(cells)
    }

    pub(super) fn checked<'a>(&self, cells: Vec<Cell<'a>>) -> Result<Vec<Cell<'a>>> {
        if cells.len() != self.count {
            return Err(Error::input(format!(
                "the row has {}, not {}; a cell with a {:?} in it needs double quotes",
                counted(cells.len() as u64, "cell"),
                self.count,
                self.delimiter
            )));
        }
        let is_doubtful = |cell: &&Cell<'_>| {
            !cell.was_quoted && before_comment(&cell.text).len() < cell.text.len()
        };
        match self.places.iter().map(|&place| &cells[place]).find(is_doubtful) {
            Some(cell) => Err(Error::input(format!(
                "does the # in {} start a comment? If not, put the cell in double quotes",
                quoted(&cell.text)
            ))),
            None => Ok(cells),
        }
    }
}
