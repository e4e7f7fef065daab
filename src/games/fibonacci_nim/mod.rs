//! Fibonacci Nim: take from one heap at most twice what was just taken.

mod board;
mod notation;
mod ranking;
mod values;
mod zeckendorf;

use self::values::Rises;
use super::prelude::*;

lone_ruleset!(FibonacciNim);

/// A heap, and the most that may be taken from it now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    heap: Heap,
    /// Never more than the heap.
    limit: Heap,
}

impl State {
    fn new(heap: u64, limit: u64) -> Self {
        Self { heap: Heap(heap), limit: Heap(limit.min(heap)) }
    }

    /// The start of a game, whose first move may not take the whole heap.
    fn opening(heap: u64) -> Self {
        Self::new(heap, heap.saturating_sub(1))
    }

    fn after(self, Heap(take): Heap) -> Self {
        Self::new(self.heap.0 - take, 2 * take)
    }
}

impl Game for FibonacciNim {
    type State = State;
    /// How many counters are taken.
    type Move = Heap;

    fn moves(&self, state: &State, _: &Budget) -> impl Iterator<Item = Result<Heap>> {
        (1..=state.limit.0).map(Heap).map(Ok)
    }

    fn after(&self, state: &State, take: &Heap) -> Vec<State> {
        vec![state.after(*take)]
    }

    fn allows(&self, state: &State, take: &Heap) -> Option<bool> {
        Some((Heap(1)..=state.limit).contains(take))
    }

    fn is_empty(&self, state: &State) -> bool {
        state.heap == Heap(0)
    }

    fn extras(&self) -> Extras<'_, Self> {
        Extras {
            ranking: Some(self),
            formula: Some(self),
            outcome_cost: OutcomeCost::MuchLower,
            table_solver: Some(self),
            searcher: Some(|_| Box::<Rises>::default()),
            board: Some(self),
            ..Extras::NONE
        }
    }
}
