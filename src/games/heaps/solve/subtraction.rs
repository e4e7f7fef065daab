//! Subtraction games whose set is a list of ranges, in linear time.
//!
//! From one heap to the next, each range gains one option and loses one. So we count how many moves
//! reach each value, and a range costs no more than a single number.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bytesize::ByteSize;

use super::{Index, Values, memory};
use crate::base::budget::{Budget, Stop};
use crate::games::heaps::Span;

#[derive(Clone, Copy)]
struct Tally {
    /// How many moves reach the value.
    moves: u64,
    /// Whether the value is in `Window::unreached`.
    is_queued: bool,
}

pub struct Window {
    spans: Vec<Span>,
    /// The tallies are those of the options of this heap.
    heap: Index,
    /// By value.
    tallies: Vec<Tally>,
    /// Holds every tallied value that no move reaches, and some stale ones.
    unreached: BinaryHeap<Reverse<u32>>,
    /// The work since the budget was last checked.
    unchecked: usize,
}

impl Window {
    pub fn new(spans: Vec<Span>) -> Self {
        Self { spans, heap: 0, tallies: Vec::new(), unreached: BinaryHeap::new(), unchecked: 0 }
    }

    pub fn memory(&self) -> ByteSize {
        memory::held(&self.tallies) + (self.unreached.capacity() * size_of::<u32>()) as u64
    }

    /// The value of the first heap past `values`. The `budget` is what is left beside them.
    #[inline]
    pub fn next(&mut self, values: &Values, budget: &Budget) -> Result<u32, Stop> {
        while self.heap < values.len() {
            self.unchecked += self.spans.len();
            budget.check_if_due(&mut self.unchecked)?;
            self.slide(values, budget)?;
        }
        while let Some(&Reverse(value)) = self.unreached.peek() {
            let tally = &mut self.tallies[value as usize];
            if tally.moves == 0 {
                return Ok(value);
            }
            tally.is_queued = false;
            self.unreached.pop();
        }
        u32::try_from(self.tallies.len()).map_err(|_| Stop::Memory)
    }

    fn slide(&mut self, values: &Values, budget: &Budget) -> Result<(), Stop> {
        let newest = values.get(self.heap);
        if newest as usize >= self.tallies.len() {
            self.tally_up_to(newest, budget)?;
        }
        self.heap += 1;
        let heap = self.heap as u64;
        for span in self.spans.iter().take_while(|span| span.first <= heap) {
            self.tallies[values.get((heap - span.first) as Index) as usize].moves += 1;
            if span.last < heap {
                let lost = values.get((heap - span.last - 1) as Index);
                let tally = &mut self.tallies[lost as usize];
                tally.moves -= 1;
                if tally.moves == 0 && !tally.is_queued {
                    tally.is_queued = true;
                    self.unreached.push(Reverse(lost));
                }
            }
        }
        Ok(())
    }

    fn tally_up_to(&mut self, value: u32, budget: &Budget) -> Result<(), Stop> {
        let count = value as usize + 1;
        // The queue can come to hold every value, and takes a quarter of what the tallies take.
        memory::reserve(
            &mut self.tallies,
            count,
            &budget.less_memory(ByteSize(budget.memory().0 / 5)),
        )?;
        let room = self.tallies.capacity() - self.unreached.len();
        self.unreached.try_reserve_exact(room).map_err(|_| Stop::Memory)?;
        self.unreached.extend((self.tallies.len() as u32..=value).map(Reverse));
        self.tallies.resize(count, Tally { moves: 0, is_queued: true });
        Ok(())
    }
}
