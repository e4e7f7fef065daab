//! The parts of a table that the next heaps need, joined end to end.
//!
//! They are the first heaps, the last heaps, and for each rare heap the run of heaps that it will
//! be paired with. The kernels see the result as a shorter table. Only the sizes of the rare heaps
//! are changed, so that each still points to its own run.

use std::ops::Range;

use super::{ValueSource, memory_of};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::heaps::solve::octal::{Index, Part, Small, Space};

pub struct Excerpt {
    pub space: Space,
    pub values: Vec<Small>,
    /// The excerpt serves until it has grown to this length.
    pub end: Index,
}

impl Excerpt {
    /// An excerpt for some of the heaps from the end of the table to `count`.
    pub fn read(
        space: &Space,
        table: &mut dyn ValueSource,
        horizon: Index,
        count: Index,
        budget: &Budget,
    ) -> Result<Self> {
        let start = table.count();
        // Each rare heap past the horizon needs a run of its own, and they share the room.
        let distant = space.rare.iter().filter(|part| part.heap > horizon).count();
        let run = (6 * horizon / (distant + 3)).max(horizon / 64).min(count - start);
        let pieces = pieces(space, start, horizon, run);
        let length: Index = pieces.iter().map(Range::len).sum();
        budget.fits(memory_of(length + 2 * run))?;

        // The kernels may work a little past the end.
        let mut values = Vec::with_capacity(length + run + horizon);
        let mut places = Vec::new();
        for piece in &pieces {
            budget.check()?;
            places.push(values.len());
            table.read(piece.clone(), &mut values)?;
        }
        let place = |heap: Index| {
            let piece = pieces.partition_point(|piece| piece.end <= heap);
            places[piece] + heap - pieces[piece].start
        };
        let resized = |part: &Part| Part { heap: length - place(start - part.heap), ..*part };
        let space = Space {
            splits: space.splits.with_horizon(horizon),
            rare: space.rare.iter().map(resized).collect(),
            ..*space
        };
        Ok(Self { space, values, end: length + run })
    }

    /// The least common value that the next heap cannot reach, or else the ceiling.
    pub fn guess(&self) -> usize {
        let (space, heap) = (&self.space, self.values.len());
        let mut seen = vec![false; space.ceiling];
        let splits = space.rare.iter().flat_map(|&part| space.splits.probes(part));
        for probe in splits.chain(space.splits.unsplit.iter().copied()) {
            if probe.offset < heap {
                seen[usize::from(probe.option(&self.values, heap))] = true;
            }
        }
        let is_open = |&value: &usize| !seen[value] && space.mask.is_common(heap, value as Small);
        (0..space.ceiling).find(is_open).unwrap_or(space.ceiling)
    }
}

/// The stored heaps that the `run` heaps from `start` on may read, in order and without overlap.
fn pieces(space: &Space, start: Index, horizon: Index, run: Index) -> Vec<Range<Index>> {
    let most_taken = space.splits.most_taken();
    let partners = space.rare.iter().map(|part| start - part.heap).map(|heap| heap..heap + run);
    let mut wanted: Vec<_> = partners.chain([0..horizon, start - horizon..start]).collect();
    wanted.sort_unstable_by_key(|heaps| heaps.start);
    let mut pieces: Vec<Range<Index>> = Vec::new();
    for heaps in wanted {
        // Gaps are multiples of 8, so that heaps keep their parity and their place in a byte.
        let first = heaps.start.saturating_sub(most_taken) / 8 * 8;
        let end = heaps.end.next_multiple_of(8).min(start);
        match pieces.last_mut() {
            Some(last) if first <= last.end => last.end = last.end.max(end),
            _ => pieces.push(first..end),
        }
    }
    pieces
}
