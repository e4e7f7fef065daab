//! How the squares of a piece lie in the sets of a search.

use crate::base::bits::Bits;
use crate::games::placement::rules::Region;
use crate::games::placement::{PLACES, Places};

/// A longer row would make the shifts of wide sets slow.
const LONGEST_ROW: u32 = 62;

#[derive(Clone, Copy)]
pub struct Frame {
    pub rows: u32,
    pub columns: u32,
    /// The bits from one row to the next.
    pub stride: u32,
}

fn sides(piece: Region) -> (u32, u32) {
    (piece.grid().height(piece.places), piece.grid().columns())
}

impl Frame {
    /// A frame of at most so many bits, with an empty column between its rows, if one holds the
    /// piece. On its side, a long piece needs fewer such gaps.
    pub fn with_gaps(piece: Region, bits: u32) -> Option<Self> {
        let (_, width) = sides(piece);
        let upright = Self { rows: (bits + 1) / (width + 1), columns: width, stride: width + 1 };
        let stride = ((bits + 1) / width).min(LONGEST_ROW + 1);
        let on_its_side = Self { rows: width, columns: stride - 1, stride };
        [upright, on_its_side].into_iter().find(|frame| frame.holds(piece))
    }

    /// The frame cut down to the length of a piece that it holds.
    pub fn cut_to(self, piece: Region) -> Self {
        let (height, _) = sides(piece);
        if self.rows < self.columns {
            Self {
                columns: height.max(self.rows + 1),
                stride: height.max(self.rows + 1) + 1,
                ..self
            }
        } else {
            Self { rows: height.max(self.columns), ..self }
        }
    }

    pub fn without_gaps(piece: Region) -> Self {
        let (_, width) = sides(piece);
        Self { rows: PLACES / width, columns: width, stride: width }
    }

    /// A piece has no more columns than rows, so it lies along the frame's longer side.
    pub fn holds(self, piece: Region) -> bool {
        let (height, width) = sides(piece);
        width <= self.rows.min(self.columns) && height <= self.rows.max(self.columns)
    }

    pub fn embed(self, piece: Region) -> Places {
        let squares = piece.places.members().map(|square| piece.grid().coordinates(square));
        let (down, across) =
            if self.rows < self.columns { (1, self.stride) } else { (self.stride, 1) };
        Places::of(squares.map(|(row, column)| row * down + column * across))
    }
}
