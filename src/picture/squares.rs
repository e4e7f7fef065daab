//! A board of squares with numbered rows and columns, as a picture and as text.

use super::{Drawing, Figure, Pixels, Point, Spot, Text, too_large};
use crate::base::error::Result;

const MOST_SIDE: u64 = 100;
/// A board as text must fit an ordinary terminal.
const MOST_TEXT_ROWS: u64 = 32;
const MOST_TEXT_WIDTH: u64 = 78;
/// The room for the numbers, at the left and at the top or bottom.
const EDGE: Pixels = 22.0;

/// How the rows and columns of a board are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    /// From 1 at the top left, as in a table.
    FromTopLeft,
    /// From 0 at the bottom left, as in a graph.
    FromBottomLeft,
}

/// The size of a board. Its methods take a row and a column as the board numbers them.
#[derive(Clone, Copy, Debug)]
pub struct Squares {
    rows: u64,
    columns: u64,
    numbering: Numbering,
}

impl Squares {
    /// Fails if the board is too large to draw.
    pub fn new(rows: u64, columns: u64, numbering: Numbering) -> Result<Self> {
        if rows.max(columns) > MOST_SIDE {
            return Err(too_large(format_args!("{MOST_SIDE} rows and {MOST_SIDE} columns")));
        }
        Ok(Self { rows, columns, numbering })
    }

    fn first(self) -> u64 {
        (self.numbering == Numbering::FromTopLeft).into()
    }

    fn row_numbers(self) -> impl DoubleEndedIterator<Item = u64> {
        self.first()..self.first() + self.rows
    }

    fn column_numbers(self) -> impl Iterator<Item = u64> {
        self.first()..self.first() + self.columns
    }

    /// The row and column of each square.
    pub fn all(self) -> impl Iterator<Item = (u64, u64)> {
        self.row_numbers()
            .flat_map(move |row| self.column_numbers().map(move |column| (row, column)))
    }

    /// The side of one square.
    pub fn side(self) -> Pixels {
        (800 / self.rows.max(self.columns).max(1)).clamp(12, 32) as Pixels
    }

    pub fn centre(self, row: u64, column: u64) -> Point {
        let (above, top) = match self.numbering {
            Numbering::FromTopLeft => (row - 1, EDGE),
            Numbering::FromBottomLeft => (self.rows - 1 - row, 1.0),
        };
        let middle = |before: u64| (before as Pixels + 0.5) * self.side();
        Point::new(EDGE + middle(column - self.first()), top + middle(above))
    }

    pub fn square(self, row: u64, column: u64) -> Figure {
        Figure::square(self.centre(row, column), self.side())
    }

    pub fn spot(self, row: u64, column: u64) -> Spot {
        Spot::square(self.centre(row, column), self.side())
    }

    /// A drawing of the right size, with only the numbers along its edges.
    pub fn numbered(self) -> Drawing {
        let length = |squares: u64| EDGE + squares as Pixels * self.side() + 1.0;
        let mut drawing = Drawing::new(length(self.columns), length(self.rows));
        let is_shown = |number: &u64| {
            self.side() >= 18.0 || *number == self.first() || number.is_multiple_of(5)
        };
        let edge = match self.numbering {
            Numbering::FromTopLeft => EDGE / 2.0,
            Numbering::FromBottomLeft => drawing.height - EDGE / 2.0,
        };
        if self.rows > 0 && self.columns > 0 {
            for row in self.row_numbers().filter(is_shown) {
                let at = Point::new(EDGE - 5.0, self.centre(row, self.first()).y);
                drawing.write(at, Text::label(row).right_aligned());
            }
            for column in self.column_numbers().filter(is_shown) {
                drawing.write(
                    Point::new(self.centre(self.first(), column).x, edge),
                    Text::label(column),
                );
            }
        }
        drawing
    }

    /// The board as lines of text, with a symbol for each square; `None` if it would not fit.
    pub fn lines(self, symbol: impl Fn(u64, u64) -> char) -> Option<Vec<String>> {
        let width = (self.first() + self.columns).saturating_sub(1).to_string().len();
        if self.rows > MOST_TEXT_ROWS || 2 + self.columns * (width as u64 + 1) > MOST_TEXT_WIDTH {
            return None;
        }
        let line = |label: String, cell: &dyn Fn(u64) -> String| {
            let cells = self.column_numbers().map(|column| format!(" {:>width$}", cell(column)));
            format!("{label:>2}{}", cells.collect::<String>()).trim_end().to_owned()
        };
        let numbers = line(String::new(), &|column| column.to_string());
        let rows = self
            .row_numbers()
            .map(|row| line(row.to_string(), &|column| symbol(row, column).into()));
        let mut lines: Vec<String> = [numbers].into_iter().chain(rows).collect();
        if self.numbering == Numbering::FromBottomLeft {
            lines.reverse();
        }
        Some(lines)
    }
}
