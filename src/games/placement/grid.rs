//! The geometry of a board, whose squares are numbered from 0, row by row.

use super::{PLACES, Places};
use crate::base::bits::Bits;

/// For each number of columns, the squares of the first column.
static FIRST_COLUMNS: [Places; PLACES as usize + 1] = {
    let mut masks = [Places::EMPTY; PLACES as usize + 1];
    let mut columns = 1;
    while columns < masks.len() {
        let mut square = 0;
        while square < PLACES as usize {
            masks[columns].0[square / 64] |= 1 << (square % 64);
            square += columns;
        }
        columns += 1;
    }
    masks
};

/// A board of some width, with as many rows as are needed. Its sets have room for whole rows, and
/// for more than one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    columns: u32,
}

impl Grid {
    /// There are 1 to 512 columns.
    pub fn new(columns: u32) -> Self {
        Self { columns }
    }

    pub fn columns(self) -> u32 {
        self.columns
    }

    /// The row and the column of a square, from 0.
    pub fn coordinates(self, square: u32) -> (u32, u32) {
        (square / self.columns, square % self.columns)
    }

    /// The number of rows down to the last of these squares, of which there is at least one.
    pub fn height<B: Bits>(self, squares: B) -> u32 {
        squares.last() / self.columns + 1
    }

    pub fn east_of<B: Bits>(self, squares: B) -> B {
        (squares << 1) & !FIRST_COLUMNS[self.columns as usize].resized::<B>()
    }

    pub fn neighbours<B: Bits>(self, squares: B) -> B {
        let inner = !FIRST_COLUMNS[self.columns as usize].resized::<B>();
        let beside = self.east_of(squares) | (squares & inner) >> 1;
        beside | squares << self.columns | squares >> self.columns
    }

    /// The one form of a shape among its shifts, turns and reflections: it fills its bounding box,
    /// has no more columns than rows, and is the least such number.
    pub fn canonical<B: Bits>(self, squares: B) -> (Self, B) {
        let rows = squares.first() / self.columns..self.height(squares);
        let line = |row: u32| squares >> (row * self.columns) & B::first_n(self.columns);
        let used = rows.clone().fold(B::EMPTY, |used, row| used | line(row));
        let (height, width) = (rows.len() as u32, used.last() - used.first() + 1);

        // A half turn reverses the bits, so only a shape and its mirror image are drawn.
        let least = |row_step: u32, column_step: u32| {
            let (mut same, mut mirrored) = (B::EMPTY, B::EMPTY);
            for (row, index) in (0..).zip(rows.clone()) {
                for column in (line(index) >> used.first()).members() {
                    same = same | B::single(row * row_step + column * column_step);
                    mirrored =
                        mirrored | B::single((height - 1 - row) * row_step + column * column_step);
                }
            }
            let turned = |image| half_turn(image, height * width);
            same.min(mirrored).min(turned(same)).min(turned(mirrored))
        };
        let upright = (width <= height).then(|| least(width, 1));
        let transposed = (height <= width).then(|| least(1, height));
        let least = upright.into_iter().chain(transposed).min().unwrap_or(squares);
        (Self::new(width.min(height)), least)
    }

    /// What a half turn does to a shape that fills its bounding box.
    pub fn symmetry<B: Bits>(self, squares: B) -> Symmetry {
        let rows = self.height(squares);
        let area = rows * self.columns;
        let middle = (rows - 1) / 2 * self.columns + (self.columns - 1) / 2;
        if half_turn(squares, area) != squares {
            Symmetry::None
        } else if rows.is_multiple_of(2) && self.columns.is_multiple_of(2)
            || !squares.contains(middle)
        {
            Symmetry::Free
        } else if area % 2 == 1 {
            Symmetry::AboutSquare
        } else {
            Symmetry::AboutDomino
        }
    }
}

/// Whether a shape is its own image under a half turn, and what lies at the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    None,
    /// No square is, or touches, its own image.
    Free,
    AboutSquare,
    AboutDomino,
}

fn half_turn<B: Bits>(squares: B, area: u32) -> B {
    squares.reversed() >> (B::CAPACITY - area)
}
