//! A heap game's table of values. Each save leaves a shorter table that is true and usable.

use std::ops::Range;
use std::time::Duration;

use bytesize::ByteSize;

use super::sequence::Sequence;
use super::solve::formula::HeapFormula;
use super::solve::period::Theorem;
use super::solve::saltus::SaltusTheorem;
use super::solve::{HeapSolver, Streamer, Values, cost};
use super::streaming::{self, Streamed, Streaming};
use super::{HeapMove, HeapRules};
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::games::traits;
use crate::games::traits::{
    Chunk, Entry, Estimate, Known, Ranking, SharedKnown, Sink, TableSolver, TableSpec, Visit,
};
use crate::notation::Bound;
use crate::theory::{Heap, Index, Kind, Nimber, Periodicity};

/// How long a period is sought when only a period could make a bound fit.
const PERIOD_TRIAL: Duration = Duration::from_secs(10);
/// How many values go to the sink at once.
pub(super) const STRETCH: usize = 1 << 14;

impl Ranking<Self> for HeapRules {
    fn spec(&self) -> TableSpec {
        TableSpec { unit: "heap", ranks_are_heaps: true, ..TableSpec::new("heap", &["heap"]) }
    }

    fn bound(&self, heap: &Heap) -> Bound {
        Bound::Heap(*heap)
    }

    fn extent(&self, bound: Bound) -> Option<Index> {
        bound.last_heap().ok()?.0.checked_add(1)
    }

    fn rank(&self, heap: &Heap) -> Index {
        heap.0
    }

    fn unrank(&self, rank: Index) -> Heap {
        Heap(rank)
    }

    fn key(&self, heap: &Heap) -> Vec<u64> {
        vec![heap.0]
    }

    fn moves_to(
        &self,
        table: &mut dyn traits::Values,
        heap: &Heap,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, HeapMove>,
    ) -> Result<bool> {
        Sequence::Stored(table).moves_to(self, *heap, target, budget, visit).map(|()| true)
    }
}

impl TableSolver for HeapRules {
    fn estimate(&self, _: Kind, bound: Bound) -> Result<Estimate> {
        let mut cost = cost::least(self, 0, bound.last_heap()?);
        let file = ByteSize(cost.memory.0 / 2);
        if Streamer::suits(self) {
            cost.memory = cost.memory.min(streaming::LEAST_MEMORY);
        }
        Ok(Estimate { cost, file })
    }

    fn solve(
        &self,
        _: Kind,
        bound: Bound,
        mut known: SharedKnown,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Option<Periodicity>> {
        let last = bound.last_heap()?;
        let Some(streaming) = Streaming::plan(self, last, budget) else {
            return solve_in_memory(self, last, &*known, budget, sink);
        };
        let mut goal = streaming.first_heap();
        loop {
            if known.end() >= streaming.first_heap().0 {
                if let Streamed::Done(period) = streaming.run(&known, budget, sink)? {
                    return Ok(period.map(Periodicity::Exact));
                }
                // A sparse space may settle late, so it is worth trying again at twice the size.
                goal = goal.max(Heap(2 * known.end()));
                known = sink.flush()?;
            }
            let period = solve_in_memory(self, goal.min(last), &*known, budget, sink)?;
            if period.is_some() || goal >= last {
                return Ok(period);
            }
            (known, goal) = (sink.flush()?, Heap(2 * goal.0));
        }
    }

    fn when_too_large(&self, bound: Bound, budget: &Budget) -> Result<Option<&'static str>> {
        if HeapFormula::of(self).is_some() {
            return Ok(Some("it has a formula, so queries need no table"));
        }
        let Some(earliest) = HeapSolver::earliest_proof(self) else {
            return Ok(Some("give a smaller bound"));
        };
        let (last, trial) = (bound.last_heap()?, budget.for_at_most(PERIOD_TRIAL));
        let mut solver = HeapSolver::new(self, Values::default());
        let tried = trial
            .affords(cost::least(self, 0, earliest))
            .and_then(|()| solver.extend_to(last, &trial));
        if tried == Err(Stop::Interrupted) {
            return Err(Stop::Interrupted.into());
        }
        let advice = "no period showed in a first trial, so give a bound that fits";
        Ok(solver.proof().is_none().then_some(advice))
    }

    fn period_proof(&self, period: Periodicity) -> Option<(&'static str, u64)> {
        match period {
            Periodicity::Exact(period) => {
                Theorem::of(self).map(|it| (it.name(), it.values_needed(period)))
            }
            Periodicity::Arithmetic(period) => {
                SaltusTheorem::of(self).map(|it| (it.name(), it.most_values_needed(period)))
            }
        }
    }
}

fn solve_in_memory(
    rules: &HeapRules,
    last: Heap,
    known: &dyn Known,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<Option<Periodicity>> {
    let mut solver = HeapSolver::new(rules, read_values(known, last, budget)?);
    let (mut pushed, mut idle_turns) = (solver.values().len() as Index, 0);
    loop {
        let before = solver.values().len();
        let step = solver.extend_to(last, &sink.until_flush(budget, idle_turns));
        // A proof that is stopped starts again from nothing, so it must get more time.
        idle_turns = if solver.values().len() == before { idle_turns + 1 } else { 0 };
        (&solver as &dyn Known).read(pushed..solver.end(), |stretch| sink.push(stretch))?;
        pushed = solver.end();
        match step {
            Ok(()) => return Ok(solver.periodicity()),
            Err(Stop::Time) => budget.check()?,
            Err(stop) => return Err(stop.into()),
        }
        sink.flush()?;
    }
}

/// The known values up to a heap. An unfinished table may go far beyond it.
pub(super) fn read_values(known: &dyn Known, last: Heap, budget: &Budget) -> Result<Values> {
    let count = known.end().min(last.0 + 1);
    budget.fits(Values::default().memory_at(count as usize))?;
    let value = |(heap, entry): (Index, Entry)| {
        budget.check_at(heap)?;
        Ok(entry?.1)
    };
    (0..count).zip(known.entries()).map(value).collect()
}

/// The values that a table keeps: all of them, or the preperiod and one period.
impl Known for HeapSolver {
    fn end(&self) -> Index {
        self.periodicity().map_or(self.values().len() as Index, Periodicity::span)
    }

    fn chunks(&self, wanted: Range<Index>) -> Result<Vec<Chunk>> {
        let heaps = (wanted.start..self.end()).take(STRETCH);
        let values = heaps.map(|heap| self.values().get(heap as usize)).collect();
        Ok(vec![Chunk::Values { start: wanted.start, values }])
    }

    fn period(&self) -> Option<Periodicity> {
        self.periodicity()
    }
}
