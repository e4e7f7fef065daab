//! How a board or a graph stands, and how that is written.

use std::fmt::{self, Write};
use std::sync::Arc;

use super::grid::Grid;
use super::rules::Region;
use super::vertices::Name;
use super::{PLACES, Places};
use crate::base::bits::Bits;
use crate::base::error::{Error, Result};
use crate::base::text::{joined, quoted};
use crate::notation::{Bound, Cursor, TIMES, number, read_name};

pub const BOARD_EXAMPLE: &str = "cram:5x7 or 'cram:..#/...'";
const VERTEX_EXAMPLE: &str = "'node-kayles(g):all' or 'node-kayles(g):a,b,\"c d\"'";

/// The size of a board, which has 1 to 512 squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sides {
    pub rows: u16,
    pub columns: u16,
}

impl Sides {
    pub fn new(rows: u64, columns: u64) -> Result<Self> {
        match rows.saturating_mul(columns) {
            0 => Err(Error::with_example("a board has at least one row and column", BOARD_EXAMPLE)),
            squares if squares <= PLACES.into() => {
                Ok(Self { rows: rows as u16, columns: columns as u16 })
            }
            _ => Err(Error::input(format!(
                "a board of {rows}x{columns} has more than the limit of {PLACES} squares"
            ))),
        }
    }

    pub fn of_bound(bound: Bound) -> Result<Self> {
        match bound {
            Bound::Box { rows, columns } => Self::new(rows, columns),
            _ => Err(Error::with_example(format!("{bound} is not a board"), "5x7")),
        }
    }

    /// The same board turned so that rows ≤ columns.
    pub fn normalised(self) -> Self {
        Self { rows: self.rows.min(self.columns), columns: self.rows.max(self.columns) }
    }

    pub fn holds(self, other: Self) -> bool {
        Bound::from(self).holds(other.into())
    }

    pub fn grid(self) -> Grid {
        Grid::new(self.columns.into())
    }

    pub fn squares(self) -> Places {
        Places::first_n(u32::from(self.rows) * u32::from(self.columns))
    }

    pub fn full_board(self) -> Region {
        Region::on_grid(self.grid(), self.squares())
    }
}

impl From<Sides> for Bound {
    fn from(sides: Sides) -> Self {
        Self::Box { rows: sides.rows.into(), columns: sides.columns.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub sides: Sides,
    pub free: Places,
}

impl Board {
    pub fn region(self) -> Region {
        Region::on_grid(self.sides.grid(), self.free)
    }

    pub fn read(cursor: &mut Cursor<'_>) -> Result<Self> {
        if !number::starts(*cursor) {
            return Self::read_rows(cursor);
        }
        let rows = number::read(cursor)?;
        if cursor.eat_any(&TIMES).is_none() || !number::starts(*cursor) {
            return Err(Error::with_example("a full board is ROWSxCOLUMNS", BOARD_EXAMPLE));
        }
        let sides = Sides::new(rows, number::read(cursor)?)?;
        Ok(Self { sides, free: sides.squares() })
    }

    fn read_rows(cursor: &mut Cursor<'_>) -> Result<Self> {
        let mut rows: Vec<String> = Vec::new();
        while rows.is_empty() || cursor.eat('/') {
            cursor.rest();
            let start = *cursor;
            // Word processors and spreadsheets turn three dots into an ellipsis.
            let row = cursor.take_while(|c| ".#…".contains(c)).replace('…', "...");
            let cause = if cursor.touching().is_some_and(char::is_alphanumeric) {
                format!("{} is not a row of `.` for free and `#` for covered", quoted(start.word()))
            } else if row.is_empty() {
                format!("row {} has no `.` for free or `#` for covered", rows.len() + 1)
            } else if rows.first().is_some_and(|first| first.len() != row.len()) {
                let (number, length, first) = (rows.len() + 1, row.len(), rows[0].len());
                format!("row {number} has length {length}, but row 1 has length {first}")
            } else {
                rows.push(row);
                continue;
            };
            return Err(Error::with_example(cause, BOARD_EXAMPLE));
        }
        let sides = Sides::new(rows.len() as u64, rows[0].len() as u64)?;
        let squares = (0..).zip(rows.iter().flat_map(|row| row.chars()));
        let free = squares.filter_map(|(square, mark)| (mark == '.').then_some(square));
        Ok(Self { sides, free: Places::of(free) })
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.free == self.sides.squares() {
            return Bound::from(self.sides).fmt(f);
        }
        for square in self.sides.squares().members() {
            if square > 0 && square % u32::from(self.sides.columns) == 0 {
                f.write_char('/')?;
            }
            f.write_char(if self.free.contains(square) { '.' } else { '#' })?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum State {
    /// It is boxed, since each component of a sum takes as much room as the largest state.
    Board(Box<Board>),
    AllVertices,
    /// The vertices that are left.
    Vertices(Arc<[Name]>),
}

impl State {
    pub fn read_vertices(cursor: &mut Cursor<'_>) -> Result<Self> {
        let mut names = Vec::new();
        while names.is_empty() || cursor.eat_any(&[',', ';']).is_some() {
            let is_quoted = cursor.peek() == Some('"');
            let name = read_name(cursor, |c| "+,;".contains(c))?;
            let is_alone = names.is_empty() && !matches!(cursor.peek(), Some(',' | ';'));
            if is_alone && !is_quoted && name.eq_ignore_ascii_case("all") {
                return Ok(Self::AllVertices);
            }
            if is_alone && !is_quoted && name.eq_ignore_ascii_case("none") {
                break;
            }
            if names.len() == PLACES as usize {
                return Err(Error::input(format!("the limit is {PLACES} vertices")));
            }
            names.push(Name::new(&name)?);
        }
        if !matches!(cursor.peek(), None | Some('+')) {
            let rest = quoted(cursor.rest());
            let cause = format!("{rest} follows a vertex; write commas between them");
            return Err(Error::with_example(cause, VERTEX_EXAMPLE));
        }
        Ok(Self::Vertices(names.into()))
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Board(board) => board.fmt(f),
            Self::AllVertices => f.write_str("all"),
            Self::Vertices(names) if names.is_empty() => f.write_str("none"),
            Self::Vertices(names) => joined(names.iter(), ",").fmt(f),
        }
    }
}
