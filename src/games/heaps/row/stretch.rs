//! Neighbouring places of a row.

use std::ops::RangeInclusive;

use crate::games::heaps::HeapMove;
use crate::theory::Heap;

/// Neighbouring places of a row, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stretch {
    pub first: u64,
    pub last: u64,
}

impl Stretch {
    pub fn whole(length: Heap) -> Self {
        Self { first: 1, last: length.0 }
    }

    pub fn single(place: u64) -> Self {
        Self { first: place, last: place }
    }

    pub fn length(self) -> Heap {
        Heap(self.last + 1 - self.first)
    }

    pub fn places(self) -> RangeInclusive<u64> {
        self.first..=self.last
    }

    pub fn contains(self, other: Self) -> bool {
        self.first <= other.first && other.first <= other.last && other.last <= self.last
    }

    /// The places that a move takes if it leaves its shorter piece first, and their mirror image.
    pub fn taken_by(self, step: &HeapMove) -> [Self; 2] {
        let shorter = if let [shorter, _] = step.leave() { shorter.0 } else { 0 };
        let longer = step.leave().last().map_or(0, |longer| longer.0);
        [[shorter, longer], [longer, shorter]]
            .map(|[before, after]| Self { first: self.first + before, last: self.last - after })
    }

    /// The pieces before and after some of its places. They may be empty.
    pub fn without(self, taken: Self) -> [Self; 2] {
        [Self { last: taken.first - 1, ..self }, Self { first: taken.last + 1, ..self }]
    }

    /// The move that takes some of its places.
    pub fn step_taking(self, taken: Self) -> HeapMove {
        let mut left = self.without(taken).map(|piece| piece.length().0);
        left.sort_unstable();
        HeapMove::new(taken.length().0, &left)
    }
}
