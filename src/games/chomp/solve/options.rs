//! Picking one shape's options out of what a sieve finds.

use rustc_hash::FxHashMap;

use super::subshapes::Subshapes;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::chomp::{Bite, BoxRanks, Length, Rank, Shape};
use crate::games::traits::{SharedKnown, Sink, Stretch, nothing_known};
use crate::theory::{Kind, Nimber};

/// Each bite that leads to a P-position, or for values every bite, with the value that it leaves.
pub type Options = Vec<(Bite, Nimber)>;

pub fn sieve_within(
    shape: &Shape,
    within: &Subshapes,
    kind: Kind,
    budget: &Budget,
) -> Result<Options> {
    let wanted: FxHashMap<_, _> =
        option_ranks(shape, |row, length| within.weight(row, length)).into_iter().collect();
    let mut options = Vec::new();
    within.sieve(kind, budget, |rank, value| {
        options.extend(wanted.get(&rank).map(|&bite| (bite, value)));
    })?;
    Ok(options)
}

pub fn ranks_in_box(shape: &Shape, ranking: &BoxRanks) -> Vec<(Rank, Bite)> {
    option_ranks(shape, |row, length| ranking.weight(row, length))
}

/// The rank that each bite leaves, where a rank is a sum of one weight for each row.
pub fn option_ranks(shape: &Shape, weight: impl Fn(usize, Length) -> Rank) -> Vec<(Rank, Bite)> {
    let lengths = shape.lengths();
    let whole: Rank = lengths.iter().enumerate().map(|(row, &length)| weight(row, length)).sum();
    let mut options = Vec::with_capacity(lengths.iter().sum());
    for cut in 0..lengths[0] {
        let mut rank = whole;
        for row in (0..lengths.partition_point(|&length| length > cut)).rev() {
            rank -= weight(row, lengths[row]) - weight(row, cut);
            options.extend((rank > 0).then_some((rank, Bite::new(row as u64 + 1, cut as u64 + 1))));
        }
    }
    options
}

/// Picks a shape's winning bites out of the P-positions of its box, and keeps nothing else.
pub struct WinningBites {
    /// The options that are still to come, the lowest rank last.
    wanted: Vec<(Rank, Bite)>,
    pub found: Options,
}

impl WinningBites {
    pub fn new(shape: &Shape, ranking: &BoxRanks) -> Self {
        let mut wanted = ranks_in_box(shape, ranking);
        wanted.sort_unstable_by(|a, b| b.cmp(a));
        Self { wanted, found: Vec::new() }
    }
}

impl Sink for WinningBites {
    fn push(&mut self, stretch: Stretch<'_>) -> Result<()> {
        while let Some((rank, bite)) = self.wanted.pop_if(|(rank, _)| *rank < stretch.end()) {
            self.found.extend(stretch.value(rank).map(|value| (bite, value)));
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<SharedKnown> {
        Ok(nothing_known())
    }
}
