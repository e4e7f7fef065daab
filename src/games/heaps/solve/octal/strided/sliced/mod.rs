//! Guesses a stride by bit slicing, which is the faster way when few values are frequent.
//!
//! A split with a rare part of value x reaches t if its other part has the value t ^ x. For
//! neighbouring heaps those answers are neighbouring bits of one plane, so one vector load answers
//! for hundreds of heaps. The distant probes run one stride ahead, beside the near ones.

mod far;
mod near;
mod sweep;

use self::far::Far;
use self::near::Near;
use super::planes::{Load, Planes, View, unite};
use super::{
    BLOCK, BLOCKS, Index, LARGEST_CEILING, Lanes, MOST_TAKEN, Mask, Part, Probe, STRIDE, Small,
    Space, WINDOW, among,
};
use crate::base::threads;

/// A probe from here on reads nothing of the stride being guessed, or of the next.
const FAR: Index = 2 * STRIDE;

pub struct SlicedGuesser {
    far: Far,
    /// For each value, the heaps of the next stride that reach it by a far probe.
    reached: Vec<Lanes>,
    near: Near,
}

impl SlicedGuesser {
    /// The most loads that it lists: one for each common value and split with a rare part.
    pub fn loads(space: &Space) -> usize {
        space.ceiling * space.rare.len() * space.splits.takes.len()
    }

    /// With more loads than this, marking is sure to be faster.
    pub fn suits(space: &Space) -> bool {
        Self::loads(space) <= 1 << 23
    }

    pub fn new(space: &Space, values: &[Small], planes: &Planes) -> Self {
        let mut far = Far::plan(space);
        let reached = far.reach(space, values, planes, values.len(), usual_top(space, values));
        Self { far, reached, near: Near::new(space, values) }
    }

    /// The stride after `values`, or a heap of it that has no common value below the ceiling.
    pub fn guess(
        &mut self,
        space: &Space,
        values: &[Small],
        planes: &Planes,
    ) -> Result<&[Small], Index> {
        let next = values.len() + STRIDE;
        let (stride, reached) = threads::join(
            || self.near.guess(space, values, &self.reached),
            || self.far.reach(space, values, planes, next, usual_top(space, values)),
        );
        self.reached = reached;
        stride
    }
}

/// The bound below which values are worth slicing. A heap with a larger one is guessed alone.
fn usual_top(space: &Space, values: &[Small]) -> usize {
    let mut counts = vec![0; space.ceiling];
    values[values.len() - STRIDE..].iter().for_each(|&value| counts[usize::from(value)] += 1);
    let (mut cost, mut best) = (0, (0, 1));
    for (value, count) in counts.into_iter().enumerate() {
        // Slicing one value costs about as much as guessing two heaps alone.
        cost += if space.mask.common_lanes(value as Small) == 0 { 0 } else { 2 };
        cost -= (count * space.splits.takes.len()) as isize;
        best = best.min((cost, value + 1));
    }
    best.1
}
