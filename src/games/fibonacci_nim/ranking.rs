//! The table of Fibonacci Nim: every heap with every limit up to its size.

use super::{FibonacciNim, State};
use crate::games::prelude::*;
use crate::theory::triangle;

impl Ranking<Self> for FibonacciNim {
    fn spec(&self) -> TableSpec {
        TableSpec::new("fibonacci_nim", &["heap", "limit"])
    }

    fn bound(&self, state: &State) -> Bound {
        Bound::Heap(state.heap)
    }

    fn extent(&self, bound: Bound) -> Option<Index> {
        triangle::count_to(bound.last_heap().ok()?)
    }

    fn rank(&self, state: &State) -> Index {
        triangle::rank(state.heap, state.limit)
    }

    fn unrank(&self, rank: Index) -> State {
        let (heap, limit) = triangle::unrank(rank);
        State { heap, limit }
    }

    fn key(&self, state: &State) -> Vec<u64> {
        vec![state.heap.0, state.limit.0]
    }
}
