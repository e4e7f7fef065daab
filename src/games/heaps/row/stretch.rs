//! Heap games that are played on a row, where a gap splits the row in two.
//!
//! The theory knows only the lengths of the pieces. Players point at places, so here each place
//! keeps its number for the whole game.

use std::ops::RangeInclusive;

use crate::games::heaps::{HeapMove, HeapRules};
use crate::theory::Heap;

/// What stands at each place of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pieces {
    Pins,
    /// Dawson's chess: a column with two pawns that face each other.
    Pawns,
}

impl Pieces {
    /// `None` if the game is played with heaps of counters.
    pub fn of(rules: &HeapRules) -> Option<Self> {
        match rules.to_string().as_str() {
            "dawsons-chess" => Some(Self::Pawns),
            "officers" => None,
            _ => rules.is_row_game().then_some(Self::Pins),
        }
    }
}

/// Neighbouring places of a row, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub first: u64,
    pub last: u64,
}

impl Stretch {
    pub fn whole(length: Heap) -> Self {
        Self { first: 1, last: length.0 }
    }

    pub fn length(self) -> Heap {
        Heap(self.last + 1 - self.first)
    }

    pub fn places(self) -> RangeInclusive<u64> {
        self.first..=self.last
    }

    /// The places that a move takes, if it leaves its shorter piece first.
    pub fn taken_by(self, step: &HeapMove) -> Self {
        let before = if let [shorter, _] = step.leave() { shorter.0 } else { 0 };
        Self { first: self.first + before, last: self.first + before + step.take().0 - 1 }
    }

    /// The pieces before and after some of its places. They may be empty.
    pub fn without(self, taken: Self) -> [Self; 2] {
        [Self { last: taken.first - 1, ..self }, Self { first: taken.last + 1, ..self }]
    }

    /// The move that takes these places, if they are all in this stretch.
    pub fn step_taking(self, taken: Self) -> Option<HeapMove> {
        let is_within =
            self.first <= taken.first && taken.first <= taken.last && taken.last <= self.last;
        is_within.then(|| {
            let mut left = self.without(taken).map(|piece| piece.length().0);
            left.sort_unstable();
            HeapMove::new(taken.length().0, &left)
        })
    }

    /// The columns that are cleared when the pawn in one of them advances: it and its neighbours.
    pub fn cleared_by_pawn(self, column: u64) -> Option<Self> {
        self.places().contains(&column).then(|| Self {
            first: (column - 1).max(self.first),
            last: (column + 1).min(self.last),
        })
    }

    /// The column of a pawn whose advance clears these columns.
    pub fn pawn_clearing(self, cleared: Self) -> u64 {
        let clears = |column: &u64| self.cleared_by_pawn(*column) == Some(cleared);
        cleared.places().find(clears).unwrap_or(cleared.first)
    }

    /// The move that takes some places of this stretch, in the words of the game.
    pub fn move_in_words(self, taken: Self, pieces: Pieces) -> String {
        let Self { first, last } = taken;
        match (pieces, last - first) {
            (Pieces::Pawns, _) => {
                format!("advance the pawn in column {}", self.pawn_clearing(taken))
            }
            (Pieces::Pins, 0) => format!("take pin {first}"),
            (Pieces::Pins, 1) => format!("take pins {first} and {last}"),
            (Pieces::Pins, _) => format!("take pins {first} to {last}"),
        }
    }
}
