//! Moves on one heap, and their order.

use std::fmt;

use smallvec::SmallVec;

use super::{GeneralDigit, Partitions};
use crate::base::text::joined;
use crate::theory::Heap;

/// A move that takes counters from a heap and leaves the rest in any number of heaps.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HeapMove {
    take: Heap,
    leave: SmallVec<[Heap; 3]>,
}

impl HeapMove {
    /// `leave` is ascending; its empty heaps are dropped.
    pub(crate) fn new(take: u64, leave: &[u64]) -> Self {
        let leave = leave.iter().filter(|&&heap| heap > 0).map(|&heap| Heap(heap)).collect();
        Self { take: Heap(take), leave }
    }

    /// How many counters are taken away.
    pub fn take(&self) -> Heap {
        self.take
    }

    /// The non-empty heaps that are left, ascending.
    pub fn leave(&self) -> &[Heap] {
        &self.leave
    }

    /// The heap that the move is made in.
    pub fn heap(&self) -> Heap {
        Heap(self.take.0 + self.leave.iter().map(|heap| heap.0).sum::<u64>())
    }

    pub(super) fn spilled_bytes(&self) -> usize {
        if self.leave.spilled() { self.leave.capacity() * size_of::<Heap>() } else { 0 }
    }
}

impl fmt::Display for HeapMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.leave() {
            [] => write!(f, "{} -> 0", self.heap()),
            leave => write!(f, "{} -> {}", self.heap(), joined(leave, "+")),
        }
    }
}

/// Counters taken from a heap, before it is chosen how to split the rest.
#[derive(Clone, Copy, Debug)]
pub struct Removal {
    pub take: u64,
    pub rest: u64,
    pub digit: GeneralDigit,
}

impl Removal {
    pub fn new(heap: Heap, take: u64, digit: impl Into<GeneralDigit>) -> Self {
        Self { take, rest: heap.0 - take, digit: digit.into() }
    }

    /// The move that leaves the rest in one piece, if it is allowed.
    pub fn unsplit(self) -> Option<HeapMove> {
        let allowed = self.digit.leaves(usize::from(self.rest > 0));
        allowed.then(|| HeapMove::new(self.take, &[self.rest]))
    }

    /// No split has a smallest heap above this; 0 if there is no split.
    pub fn largest_first_part(self) -> u64 {
        match self.digit.counts().least_above(1) {
            Some(2) if !self.digit.equal.contains(2) => self.rest.saturating_sub(1) / 2,
            Some(fewest) => self.rest / fewest,
            None => 0,
        }
    }

    /// The sizes that the middle one of three heaps of any sizes can have, after the first.
    pub fn middle_parts(self, first: u64) -> std::ops::Range<u64> {
        let end = if self.digit.leaves(3) { (self.rest - first) / 2 + 1 } else { 0 };
        first..end
    }

    pub fn in_two(self, first: u64) -> Option<HeapMove> {
        let step = HeapMove::new(self.take, &[first, self.rest - first]);
        self.digit.allows(step.leave()).then_some(step)
    }

    pub fn in_three(self, first: u64, middle: u64) -> HeapMove {
        HeapMove::new(self.take, &[first, middle, self.rest - first - middle])
    }

    /// Every way to leave the rest, in lexicographic order of the heaps left.
    pub fn moves(self) -> impl Iterator<Item = HeapMove> {
        Partitions::new(self).chain(self.unsplit())
    }
}
