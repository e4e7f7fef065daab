//! The table of Wythoff's game, which grows by one larger heap after another.

use bytesize::ByteSize;

use super::solve::Shells;
use super::{Pair, Wythoff};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::common::SortedPairs;
use crate::games::traits::{Estimate, Ranking, SharedKnown, Sink, Stretch, TableSolver};
use crate::notation::Bound;
use crate::theory::{Heap, Kind, Periodicity, triangle};

pub const RANKING: &dyn Ranking<Wythoff> = &SortedPairs { name: "wythoff", least: 0 };

impl TableSolver for Wythoff {
    fn estimate(&self, _: Kind, bound: Bound) -> Result<Estimate> {
        let last = bound.last_heap()?;
        let file = ByteSize(((last.0 as f64).powi(2) * 1.3) as u64);
        Ok(Estimate { cost: Shells::cost(Pair(last, last)), file })
    }

    fn solve(
        &self,
        _: Kind,
        bound: Bound,
        known: SharedKnown,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Option<Periodicity>> {
        let last = bound.last_heap()?;
        let mut known = known.entries();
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
