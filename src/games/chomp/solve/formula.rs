//! The shapes that are solved at any size.

use crate::games::chomp::{Bite, Run, Shape};
use crate::theory::Nimber;

/// A family of shapes whose winning bites are all known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolvedShape {
    /// Only the first row and the first column: two Nim heaps.
    Hook {
        right: u64,
        below: u64,
    },
    TwoRows {
        top: u64,
        bottom: u64,
    },
    TwoColumns {
        left: u64,
        right: u64,
    },
    Square,
}

impl SolvedShape {
    pub fn of(shape: &Shape) -> Option<Self> {
        let board = shape.bounding_box();
        Some(match (board.rows, board.columns) {
            (rows, columns) if shape.length_of(2) <= 1 => {
                Self::Hook { right: columns - 1, below: rows - 1 }
            }
            (2, top) => Self::TwoRows { top, bottom: shape.length_of(2) },
            (left, 2) => Self::TwoColumns { left, right: shape.transposed().length_of(2) },
            _ if matches!(shape.runs(), [Run { rows, length }] if rows == length) => Self::Square,
            _ => return None,
        })
    }

    /// The one winning bite; `None` in a P-position.
    pub fn winning_bite(self) -> Option<Bite> {
        match self {
            Self::Hook { .. } => self.bites_to(Nimber::ZERO).next(),
            Self::TwoRows { top, bottom } if top == bottom => Some(Bite::new(2, bottom)),
            Self::TwoRows { top, bottom } => (top > bottom + 1).then(|| Bite::new(1, bottom + 2)),
            Self::TwoColumns { left, right } => {
                Self::TwoRows { top: left, bottom: right }.winning_bite().map(Bite::transposed)
            }
            Self::Square => Some(Bite::new(2, 2)),
        }
    }

    /// Only hooks have a formula for their value.
    pub fn value(self) -> Option<Nimber> {
        match self {
            Self::Hook { right, below } => Some(Nimber(right) + Nimber(below)),
            _ => None,
        }
    }

    /// The bites that leave a hook with this value.
    pub fn bites_to(self, Nimber(target): Nimber) -> impl Iterator<Item = Bite> {
        let (right, below) =
            if let Self::Hook { right, below } = self { (right, below) } else { (0, 0) };
        let in_row = (below ^ target < right).then(|| Bite::new(1, (below ^ target) + 2));
        let in_column = (right ^ target < below).then(|| Bite::new((right ^ target) + 2, 1));
        in_row.into_iter().chain(in_column)
    }

    pub fn theorem(self) -> &'static str {
        match self {
            Self::Hook { .. } => "the hook rule: the two arms are Nim heaps, so equal arms lose",
            Self::TwoRows { .. } => {
                "Gale's two-row rule: it is lost exactly when the top row is one longer"
            }
            Self::TwoColumns { .. } => {
                "Gale's two-row rule, turned: it is lost exactly when the left column is one longer"
            }
            Self::Square => "Gale's square rule: bite row 2, column 2, then mirror the opponent",
        }
    }
}

/// The bite that leaves two equal arms. It wins, though others may too.
pub fn bite_to_equal_arms(shape: &Shape) -> Option<Bite> {
    let board = shape.bounding_box();
    Some(Bite::new(2, 2)).filter(|&bite| board.rows == board.columns && shape.allows(bite))
}

/// The theorem by which this shape is a win, though it does not list the winning bites.
pub fn known_win(shape: &Shape) -> Option<&'static str> {
    if shape.is_full_board() && shape.last_bite().is_some() {
        Some(
            "Gale's strategy stealing: every full board but 1x1 is a win, though the proof names \
             no move",
        )
    } else if bite_to_equal_arms(shape).is_some() {
        Some("the hook rule: biting row 2, column 2 leaves two equal arms")
    } else {
        None
    }
}
