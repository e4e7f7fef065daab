//! The ways to split the rest of a heap into two or more heaps, in lexicographic order.
//!
//! This is a depth-first walk over ascending lists of parts. A part is placed only if the list can
//! still be completed, so the time between two splits does not grow with the size of the heap.
//! Splits into equal heaps come from the divisors instead, and are slotted in.

use smallvec::SmallVec;

use super::{HeapMove, Removal};
use crate::theory::divisors::divisors;

/// What the walk has come to.
pub enum Visit {
    /// It has placed one more part, and will now go through the splits that start so.
    Prefix,
    Split(HeapMove),
}

/// What the walk tries next after the parts that are placed.
#[derive(Clone, Copy)]
enum Next {
    /// A part of this size, with more to follow.
    Part(u64),
    /// All that is left, as the last part.
    LastPart,
    Backtrack,
}

pub struct Partitions {
    removal: Removal,
    parts: SmallVec<[u64; 3]>,
    /// The counters that are in no part yet.
    left: u64,
    /// How many parts equal the one before them.
    repeats: usize,
    next: Next,
    /// The numbers of equal heaps that are still to come, ascending.
    equal_counts: SmallVec<[u64; 2]>,
}

impl Partitions {
    pub fn new(removal: Removal) -> Self {
        let (rest, equal) = (removal.rest, removal.digit.equal);
        let fits = |&count: &u64| {
            (2..=rest).contains(&count) && equal.contains(count) && rest.is_multiple_of(count)
        };
        let equal_counts = if equal.is_endless() {
            divisors(rest).filter(fits).collect()
        } else {
            (2..equal.settled_from()).filter(fits).collect()
        };
        let parts = SmallVec::new();
        Self { removal, parts, left: rest, repeats: 0, next: Next::Part(1), equal_counts }
    }

    /// The parts that are placed, ascending.
    pub fn parts(&self) -> &[u64] {
        &self.parts
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    /// After [`Visit::Prefix`], passes over the uneven splits that start with that prefix.
    pub fn skip(&mut self) {
        self.next = Next::Backtrack;
    }

    /// Like [`skip`](Self::skip), and also for every larger part in the place of its last one.
    pub fn skip_larger(&mut self) {
        self.take_back();
        self.next = Next::LastPart;
    }

    pub fn advance(&mut self) -> Option<Visit> {
        loop {
            match self.next {
                Next::Part(size) => {
                    if self.parts.is_empty()
                        && let Some(step) = self.equal_split_up_to(size)
                    {
                        return Some(Visit::Split(step));
                    }
                    let is_repeat = self.parts.last() == Some(&size);
                    if self.can_place(size, is_repeat) {
                        self.parts.push(size);
                        self.left -= size;
                        self.repeats += usize::from(is_repeat);
                        return Some(Visit::Prefix);
                    }
                    // Unless the repeat was at fault, a larger part fits even less.
                    self.next = if is_repeat { Next::Part(size + 1) } else { Next::LastPart };
                }
                Next::LastPart if self.parts.is_empty() => {
                    return self.equal_split_up_to(u64::MAX).map(Visit::Split);
                }
                Next::LastPart => {
                    self.next = Next::Backtrack;
                    if let Some(step) = self.completed() {
                        return Some(Visit::Split(step));
                    }
                }
                Next::Backtrack => self.next = Next::Part(self.take_back()? + 1),
            }
        }
    }

    fn take_back(&mut self) -> Option<u64> {
        let size = self.parts.pop()?;
        self.left += size;
        self.repeats -= usize::from(self.parts.last() == Some(&size));
        Some(size)
    }

    fn equal_split_up_to(&mut self, largest: u64) -> Option<HeapMove> {
        let count = *self.equal_counts.last()?;
        let size = Some(self.removal.rest / count).filter(|&size| size <= largest)?;
        self.equal_counts.pop();
        let parts: SmallVec<[u64; 3]> = SmallVec::from_elem(size, count as usize);
        Some(HeapMove::new(self.removal.take, &parts))
    }

    /// Whether some uneven split goes on with a part of this size, and at least one more.
    fn can_place(&self, size: u64, is_repeat: bool) -> bool {
        let (digit, placed) = (self.removal.digit, self.parts.len() as u64 + 1);
        let fits = |more: u64, extra: u64| {
            size.saturating_mul(more + 1).saturating_add(extra) <= self.left
        };
        let all_equal = self.parts.first().is_none_or(|&first| first == size);
        let all_distinct = self.repeats == 0 && !is_repeat;
        let more_varied = digit.varied.least_above(placed).map(|count| count - placed);
        let more_distinct = digit.distinct.least_above(placed).map(|count| count - placed);
        more_varied.is_some_and(|more| fits(more, all_equal.into()))
            || all_distinct && more_distinct.is_some_and(|more| fits(more, more * (more + 1) / 2))
    }

    /// The uneven split that ends with all that is left, if it is allowed.
    fn completed(&mut self) -> Option<HeapMove> {
        let digit = self.removal.digit;
        let all_distinct = self.repeats == 0 && self.parts.last() != Some(&self.left);
        let counts = if all_distinct { digit.distinct } else { digit.varied };
        if self.parts[0] == self.left || !counts.contains(self.parts.len() as u64 + 1) {
            return None;
        }
        self.parts.push(self.left);
        let step = HeapMove::new(self.removal.take, &self.parts);
        self.parts.pop();
        Some(step)
    }
}

impl Iterator for Partitions {
    type Item = HeapMove;

    fn next(&mut self) -> Option<HeapMove> {
        loop {
            if let Visit::Split(step) = self.advance()? {
                return Some(step);
            }
        }
    }
}
