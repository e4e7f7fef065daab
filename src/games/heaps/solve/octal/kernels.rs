//! Chooses the kernel for the next heaps, from the values so far and from measured speed.

use bytesize::ByteSize;

use super::batched::{self, Mode};
use super::strided::{GuessMethod, Strided};
use super::{Index, Mask, Small, Space};
use crate::base::budget::Budget;
use crate::base::race::{Race, Stopwatch};

/// The kernels, with what they have learnt about a game.
pub struct Kernels {
    modes: Race<Mode>,
    methods: Race<GuessMethod>,
    /// With the mask and the ceiling that it was made for.
    strided: Option<(Mask, usize, Strided)>,
    /// A heap that the strided kernel could not do.
    obstacle: Option<Index>,
}

impl Kernels {
    pub fn new() -> Self {
        Self {
            modes: Race::new(Mode::Sparse, Mode::Dense),
            methods: Race::new(GuessMethod::Sliced, GuessMethod::Marked),
            strided: None,
            obstacle: None,
        }
    }

    /// Forgets all that refers to the table, so that the next step can be given another.
    pub fn restart(&mut self) {
        (self.strided, self.obstacle) = (None, None);
    }

    /// Appends some values, up to `count`. The space must take them in before the next step.
    pub fn step(&mut self, space: &Space, values: &mut Vec<Small>, count: Index, budget: &Budget) {
        let heap = values.len();
        self.strided.take_if(|(mask, ceiling, _)| (*mask, *ceiling) != (space.mask, space.ceiling));
        self.obstacle.take_if(|obstacle| *obstacle < heap);
        let can_resume = self.strided.as_ref().is_some_and(|(.., kernel)| kernel.can_resume(heap));
        let memory = Strided::memory(space) + ByteSize(count as u64 * size_of::<Small>() as u64);
        let can_start = Strided::can_start(space, heap, count) && budget.fits(memory).is_ok();
        if self.obstacle.is_none() && (can_resume || can_start) {
            let start = || (space.mask, space.ceiling, Strided::new(space, values));
            let (.., kernel) = self.strided.get_or_insert_with(start);
            self.obstacle = kernel.extend(space, &mut self.methods, values, count, budget);
        } else if space.splits.horizon < heap || space.rare.len() < heap / 32 {
            // Only the sparse space can show that a value is absent without seeing every split.
            batched::extend(space, Mode::Sparse, values, count);
        } else if space.rare.len() > heap / 4 {
            batched::extend(space, Mode::Dense, values, count);
        } else {
            let clock = Stopwatch::start();
            batched::extend(space, self.modes.runner(), values, count);
            self.modes.record(clock.elapsed());
        }
    }
}
