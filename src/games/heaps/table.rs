//! A heap game's table of values. Each save leaves a shorter table that is true and usable.

use std::ops::Range;
use std::time::Duration;

use bytesize::ByteSize;

use super::HeapRules;
use super::solve::cost;
use super::solve::formula::Formula;
use super::solve::period::Theorem;
use super::solve::saltus::SaltusTheorem;
use super::solve::{HeapSolver, Streamer, Values};
use super::streaming::{self, Streamed, Streaming};
use crate::budget::{Budget, Stop};
use crate::error::Result;
use crate::notation::Bound;
use crate::store::{Entry, Index, Kind, Table};
use crate::tables::{Estimate, Known, Ranked, Sink, Stretch};
use crate::theory::{Heap, Periodicity};

/// How long the solver runs between saves.
const STEP: Duration = Duration::from_secs(1);
/// How long a period is sought when only a period could make a bound fit.
const PERIOD_TRIAL: Duration = Duration::from_secs(10);
/// How many values go to the sink at once.
const STRETCH: usize = 1 << 14;

impl Ranked for HeapRules {
    type Ranking = ();

    const UNIT: &'static str = "heap";

    fn extent(&self, bound: Bound) -> Option<Index> {
        bound.last_heap().ok()?.0.checked_add(1)
    }

    fn ranking(&self, _: Bound) -> Result<()> {
        Ok(())
    }

    fn rank(&self, (): &(), heap: &Heap) -> Index {
        heap.0
    }

    fn unrank(&self, (): &(), rank: Index) -> Heap {
        Heap(rank)
    }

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
        mut known: Option<Known>,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Option<Periodicity>> {
        let last = bound.last_heap()?;
        let Some(streaming) = Streaming::plan(self, last, budget) else {
            return solve_in_memory(self, last, known, budget, sink);
        };
        let mut goal = streaming.first_heap();
        loop {
            if let Some(start) =
                known.as_ref().filter(|known| known.end >= streaming.first_heap().0)
            {
                if let Streamed::Done(period) = streaming.run(start, budget, sink)? {
                    return Ok(period.map(Periodicity::Exact));
                }
                // A sparse space may settle late, so it is worth trying again at twice the size.
                goal = goal.max(Heap(2 * start.end));
                known = Some(sink.flush()?);
            }
            let period = solve_in_memory(self, goal.min(last), known, budget, sink)?;
            if period.is_some() || goal >= last {
                return Ok(period);
            }
            (known, goal) = (Some(sink.flush()?), Heap(2 * goal.0));
        }
    }

    fn ranks_are_heaps(&self) -> bool {
        true
    }

    fn bound_to_restore(&self, table: &Table) -> Bound {
        let needed = table.period.and_then(|period| match period {
            Periodicity::Exact(period) => Some(Theorem::of(self)?.values_needed(period)),
            Periodicity::Arithmetic(period) => {
                Some(SaltusTheorem::of(self)?.most_values_needed(period))
            }
        });
        Bound::Heap(Heap(needed.unwrap_or(table.extent) - 1).min(Heap::MAX))
    }

    fn when_too_large(&self, bound: Bound, budget: &Budget) -> Result<Option<&'static str>> {
        if Formula::of(self).is_some() {
            return Ok(Some("it has a formula, so queries need no table"));
        }
        let Some(earliest) = HeapSolver::earliest_proof(self) else {
            return Ok(Some("give a smaller bound"));
        };
        let (last, trial) = (bound.last_heap()?, budget.at_most(PERIOD_TRIAL));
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
}

fn solve_in_memory(
    rules: &HeapRules,
    last: Heap,
    known: Option<Known>,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<Option<Periodicity>> {
    let known = known.map(|known| read_values(&known, last, budget)).transpose()?;
    let mut solver = HeapSolver::new(rules, known.unwrap_or_default());
    let (mut pushed, mut step_time) = (solver.values().len(), STEP);
    loop {
        let before = solver.values().len();
        let step = solver.extend_to(last, &budget.at_most(step_time));
        // A proof that is stopped starts again from nothing, so it must get more time.
        step_time = if solver.values().len() == before { 2 * step_time } else { STEP };
        pushed = push_from(&solver, pushed, sink)?;
        match step {
            Ok(()) => return Ok(solver.periodicity()),
            Err(Stop::Time) => budget.check()?,
            Err(stop) => return Err(stop.into()),
        }
        sink.flush()?;
    }
}

/// The known values up to a heap. An unfinished table may go far beyond it.
fn read_values(known: &Known, last: Heap, budget: &Budget) -> Result<Values> {
    let count = known.end.min(last.0 + 1);
    budget.fits(Values::default().memory_at(count as usize))?;
    let value = |(heap, entry): (Index, Entry)| {
        budget.check_at(heap)?;
        Ok(entry?.1)
    };
    (0..count).zip(known.entries()).map(value).collect()
}

/// Gives the sink the solver's values from `start` on that a table keeps, and says where they end.
pub(super) fn push_from(solver: &HeapSolver, start: usize, sink: &mut dyn Sink) -> Result<usize> {
    let values = solver.values();
    let end =
        solver.periodicity().map(Periodicity::span).map_or(values.len(), |span| span as usize);
    push_values(start..end, |heap| values.get(heap), sink)?;
    Ok(end)
}

pub(super) fn push_values(
    heaps: Range<usize>,
    value: impl Fn(usize) -> u32,
    sink: &mut dyn Sink,
) -> Result<()> {
    for start in heaps.clone().step_by(STRETCH) {
        let stretch: Vec<u32> = (start..heaps.end.min(start + STRETCH)).map(&value).collect();
        sink.push(Stretch::Values { start: start as Index, values: &stretch })?;
    }
    Ok(())
}
