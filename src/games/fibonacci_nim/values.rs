//! The Grundy values, which sums need.
//!
//! A larger limit only adds options, so for one heap the value never falls as the limit grows. It is
//! enough to keep the few limits at which it rises.

use std::sync::Arc;

use bytesize::ByteSize;

use super::{FibonacciNim, State};
use crate::base::budget::{Budget, Cost, Stop};
use crate::base::error::Result;
use crate::games::traits::{
    Estimate, Question, Ranking, Searcher, SharedKnown, Sink, Stretch, TableSolver, TableValues,
};
use crate::notation::Bound;
use crate::theory::{Fact, Heap, Kind, Nimber, Periodicity};

/// Rough bytes for the rises of one heap.
const ROW_BYTES: u64 = 160;

#[derive(Default)]
pub struct Rises {
    /// For each heap, the least limit at which its value reaches 1, 2, and so on.
    rises: Vec<Box<[u32]>>,
}

impl Rises {
    fn least_cost(last: Heap) -> Cost {
        let heaps = last.0 as f64 + 1.0;
        Cost::new(heaps * ROW_BYTES as f64, heaps * heaps * 5e-10)
    }

    fn get(&self, State { heap, limit }: State) -> Option<Nimber> {
        let rises = self.rises.get(usize::try_from(heap.0).ok()?)?;
        Some(Nimber(rises.partition_point(|&rise| u64::from(rise) <= limit.0) as u64))
    }

    fn extend_to(&mut self, last: Heap, budget: &Budget) -> Result<(), Stop> {
        for heap in self.rises.len() as u64..=last.0 {
            budget.check()?;
            let whole = State::new(heap, heap);
            // Bit v says that a move leaves value v. Values grow with the logarithm of the heap.
            let (mut reached, mut rises) = (0_u128, Vec::new());
            for take in 1..=heap {
                let option = self.get(whole.after(Heap(take))).ok_or(Stop::Memory)?;
                reached |= 1_u128.checked_shl(option.0 as u32).ok_or(Stop::Memory)?;
                rises.resize(reached.trailing_ones() as usize, take as u32);
            }
            self.rises.push(rises.into());
        }
        Ok(())
    }
}

impl Searcher<FibonacciNim> for Rises {
    fn recall(&self, state: &State) -> Result<Fact> {
        Ok(self.get(*state).map(Fact::Is).unwrap_or_default())
    }

    fn search(
        &mut self,
        state: &State,
        _: Question,
        _: &[Arc<dyn TableValues>],
        budget: &Budget,
    ) -> Result<Fact> {
        budget.affords(Self::least_cost(state.heap))?;
        self.extend_to(state.heap, budget)?;
        self.recall(state)
    }

    fn memory(&self) -> ByteSize {
        ByteSize(self.rises.len() as u64 * ROW_BYTES)
    }

    fn cost(&self, state: &State, _: Question, _: f64) -> Option<Cost> {
        let least = Self::least_cost(state.heap);
        Some(Cost { least_seconds: 20.0 * least.least_seconds, ..least })
    }
}

impl TableSolver for FibonacciNim {
    fn estimate(&self, _: Kind, bound: Bound) -> Result<Estimate> {
        let file = ByteSize(self.extent(bound).unwrap_or(u64::MAX) / 4);
        Ok(Estimate { cost: Rises::least_cost(bound.last_heap()?), file })
    }

    /// Computing a value costs no more than reading it, so what is known is not read.
    fn solve(
        &self,
        _: Kind,
        bound: Bound,
        _: SharedKnown,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Option<Periodicity>> {
        let mut rises = Rises::default();
        for heap in 0..=bound.last_heap()?.0 {
            rises.extend_to(Heap(heap), budget)?;
            let row = (0..=heap).filter_map(|limit| rises.get(State::new(heap, limit)));
            let row: Vec<u32> = row.map(|value| value.0 as u32).collect();
            sink.push(Stretch::Values { start: self.rank(&State::new(heap, 0)), values: &row })?;
        }
        Ok(None)
    }
}
