//! Cells in eight bytes each, so that a file of millions of rows fits in memory.

use indexmap::IndexSet;

use crate::base::text::quoted;
use crate::notation::Cell;
use crate::notation::spreadsheet::respelled_number;

/// A number, or with its top bit set, the place of a text in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Field(u64);

const TEXT: u64 = 1 << 63;

impl Field {
    pub const ZERO: Self = Self(0);

    pub fn number(self) -> Option<u64> {
        (self.0 < TEXT).then_some(self.0)
    }
}

#[derive(Default)]
pub struct Texts {
    list: IndexSet<String>,
    pub bytes: usize,
}

impl Texts {
    pub fn field(&mut self, cell: Cell<'_>) -> Field {
        match cell {
            Cell::Number(number) if number < TEXT => Field(number),
            Cell::Number(number) => self.field(Cell::Text(&number.to_string())),
            Cell::Empty => self.field(Cell::Text("")),
            Cell::Text(text) => match text.parse::<u64>() {
                Ok(number) if number < TEXT && number.to_string() == text => Field(number),
                // Both sides pass through here, so a node `2.0` equals itself and a value `2.0` is 2.
                _ if let Ok(Some(number)) = respelled_number(text) => {
                    self.field(Cell::Number(number))
                }
                _ => {
                    let (place, is_new) = self.list.insert_full(text.to_owned());
                    self.bytes += if is_new { text.len() + 80 } else { 0 };
                    Field(TEXT + place as u64)
                }
            },
        }
    }

    pub fn show(&self, field: Field) -> String {
        let text = || quoted(&self.list[(field.0 - TEXT) as usize]);
        field.number().map_or_else(text, |number| number.to_string())
    }
}
