//! The table of Wythoff's game, which grows by one larger heap after another.

use bytesize::ByteSize;

use super::solve::Shells;
use super::{Pair, Wythoff};
use crate::budget::Budget;
use crate::error::Result;
use crate::notation::Bound;
use crate::store::{Index, Kind};
use crate::tables::{Estimate, Known, Ranked, Sink, Stretch};
use crate::theory::{Heap, Periodicity, triangle};

impl Ranked for Wythoff {
    type Ranking = ();

    const UNIT: &'static str = "pair";

    fn extent(&self, bound: Bound) -> Option<Index> {
        triangle::count_to(bound.last_heap().ok()?)
    }

    fn ranking(&self, _: Bound) -> Result<()> {
        Ok(())
    }

    fn rank(&self, (): &(), pair: &Pair) -> Index {
        let Pair(small, large) = pair.sorted();
        triangle::rank(large, small)
    }

    fn unrank(&self, (): &(), rank: Index) -> Pair {
        let (large, small) = triangle::unrank(rank);
        Pair(small, large)
    }

    fn estimate(&self, _: Kind, bound: Bound) -> Result<Estimate> {
        let last = bound.last_heap()?;
        let file = ByteSize(((last.0 as f64).powi(2) * 1.3) as u64);
        Ok(Estimate { cost: Shells::cost(Pair(last, last)), file })
    }

    fn solve(
        &self,
        _: Kind,
        bound: Bound,
        known: Option<Known>,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Option<Periodicity>> {
        let last = bound.last_heap()?;
        let mut known = known.iter().flat_map(Known::entries);
        let mut shells = Shells::new(last);
        for larger in (0..=last.0).map(Heap) {
            let given = known.by_ref().take(larger.0 as usize + 1).map(|entry| Ok(entry?.1));
            let shell = shells.next(&given.collect::<Result<Vec<_>>>()?);
            let values: Vec<u32> = shell.iter().map(|value| value.0 as u32).collect();
            sink.push(Stretch::Values { start: triangle::rank(larger, Heap(0)), values: &values })?;
            budget.check()?;
        }
        Ok(None)
    }
}
