//! The values of finite octal games and of Grundy's game.
//!
//! There are two kernels. `batched` suits any game, and `strided` is faster once a sparse space has
//! settled. [`Octal`] runs them on a table in memory, and [`Streamer`] on one in a file.

mod batched;
mod kernels;
mod marks;
mod mask;
mod stream;
mod strided;
#[cfg(test)]
mod tests;

use bytesize::ByteSize;

use self::kernels::Kernels;
pub use self::mask::Census;
use self::mask::Mask;
pub use self::stream::{Streamer, ValueSource};
use super::splits::{Part, Probe, Splits};
use super::{Index, Small, memory};
use crate::base::budget::{Budget, Stop};

/// The vector kernels use the top bit of a value as a marker.
const LARGEST_CEILING: usize = 1 << 14;

/// A game's moves, and its sparse space as far as it is known.
#[derive(Clone)]
struct Space {
    splits: Splits,
    mask: Mask,
    /// Every rare heap so far, in ascending order.
    rare: Vec<Part>,
    /// A power of two above every value.
    ceiling: usize,
}

impl Space {
    fn new(splits: Splits) -> Self {
        Self { splits, mask: Mask::default(), rare: Vec::new(), ceiling: 1 }
    }

    /// Takes in the values from heap `first` on.
    fn record(&mut self, first: Index, values: &[Small]) {
        let parts = (first..).zip(values).map(|(heap, &value)| Part { heap, value });
        self.rare.extend(parts.filter(|part| !self.mask.is_common(part.heap, part.value)));
        let largest = values.iter().copied().fold(0, Small::max);
        self.ceiling = self.ceiling.max((usize::from(largest) + 1).next_power_of_two());
    }
}

/// Extends a table that is wholly in memory.
pub struct Octal {
    space: Space,
    kernels: Kernels,
    census: Census,
    /// The census and the space take in the heaps before this one.
    counted: Index,
    /// The mask is chosen again at this heap.
    next_review: Index,
}

impl Octal {
    pub fn new(splits: Splits) -> Self {
        Self {
            space: Space::new(splits),
            kernels: Kernels::new(),
            census: Census::default(),
            counted: 1,
            next_review: 0,
        }
    }

    /// Without a sparse space, about every other heap is listed as rare.
    pub fn memory(&self) -> ByteSize {
        memory::held(&self.space.rare)
    }

    /// Brings `values` to `count` entries, or stops short where they outgrow these kernels.
    pub fn extend(
        &mut self,
        values: &mut Vec<Small>,
        count: Index,
        budget: &Budget,
    ) -> Result<(), Stop> {
        while values.len() < count {
            self.take_in(values);
            if self.space.ceiling > LARGEST_CEILING {
                break;
            }
            self.kernels.step(&self.space, values, count, budget);
            budget.check()?;
        }
        Ok(())
    }

    fn take_in(&mut self, values: &[Small]) {
        self.census.record(self.counted, values.get(self.counted..).unwrap_or_default());
        // Before the first review, every heap of a resumed table would be listed as rare.
        if values.len() >= self.next_review {
            self.review_mask(values.len());
        }
        let new = values.get(self.counted..).unwrap_or_default();
        let rare_before = self.space.rare.len();
        self.space.record(self.counted, new);
        self.counted += new.len();
        if self.space.rare.len() > rare_before {
            // A new value may be common under a mask that is just as good for the old ones.
            self.next_review = self.next_review.min(values.len() + 512);
        }
    }

    /// Under a new mask, the space must take in every heap again.
    fn review_mask(&mut self, count: Index) {
        self.next_review = count + count / 16 + 64;
        let mask = self.census.best_mask(&self.space.splits.takes, self.space.mask);
        if mask != self.space.mask {
            (self.space.mask, self.space.rare, self.counted) = (mask, Vec::new(), 1);
        }
    }
}
