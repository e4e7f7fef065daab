//! The table of Fibonacci Nim: the value of every heap with every limit up to its size.

use bytesize::ByteSize;

use super::values::Values;
use super::{FibonacciNim, State, appearance};
use crate::budget::Budget;
use crate::error::Result;
use crate::notation::Bound;
use crate::picture::Picture;
use crate::store::{Index, Kind};
use crate::tables::{
    Estimate, ExportContext, Known, Layout, Ranked, RankedLayout, Rows, Selection, Sink, Stretch,
    Tables, export_by_rank,
};
use crate::theory::{Heap, Periodicity, triangle};

impl Ranked for FibonacciNim {
    type Ranking = ();

    fn extent(&self, bound: Bound) -> Option<Index> {
        triangle::count_to(bound.last_heap().ok()?)
    }

    fn ranking(&self, _: Bound) -> Result<()> {
        Ok(())
    }

    fn rank(&self, (): &(), state: &State) -> Index {
        triangle::rank(state.heap, state.limit)
    }

    fn unrank(&self, (): &(), rank: Index) -> State {
        let (heap, limit) = triangle::unrank(rank);
        State { heap, limit }
    }

    fn estimate(&self, _: Kind, bound: Bound) -> Result<Estimate> {
        let file = ByteSize(self.extent(bound).unwrap_or(u64::MAX) / 4);
        Ok(Estimate { cost: Values::cost(bound.last_heap()?), file })
    }

    /// Computing a value costs no more than reading it, so what is known is not read.
    fn solve(
        &self,
        _: Kind,
        bound: Bound,
        _: Option<Known>,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Option<Periodicity>> {
        let mut values = Values::default();
        for heap in 0..=bound.last_heap()?.0 {
            values.extend_to(Heap(heap), budget)?;
            let row = (0..=heap).filter_map(|limit| values.get(State::new(heap, limit)));
            let row: Vec<u32> = row.map(|value| value.0 as u32).collect();
            sink.push(Stretch::Values {
                start: triangle::rank(Heap(heap), Heap(0)),
                values: &row,
            })?;
        }
        Ok(None)
    }
}

impl Tables for FibonacciNim {
    fn family_name(&self) -> &'static str {
        "fibonacci_nim"
    }

    fn layout(&self, kind: Kind) -> Option<Box<dyn Layout>> {
        (kind == Kind::Values).then(|| RankedLayout::boxed(self, kind))
    }

    fn key_columns(&self, _: &Selection) -> Result<Vec<String>> {
        Ok(vec!["heap".into(), "limit".into()])
    }

    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        appearance::plot(selection, context)
    }

    fn export(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        export_by_rank(self, selection, context, rows, |state| [state.heap.0, state.limit.0])
    }
}
