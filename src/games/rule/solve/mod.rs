//! Filling a rule's table in rank order.
//!
//! Threads make the moves of the next states ([`batch`]) while one takes the mex for the last ones.
//! Some clauses need no list of moves ([`windows`], [`rays`]). An option that is not known yet, as
//! after a move that raises a number, is found by the depth-first search ([`memo`]).

mod batch;
mod block;
mod column;
mod memo;
mod plan;
mod ranks;
mod rays;
mod sieve;
mod table;
mod windows;

use std::ops::Range;
use std::sync::Arc;

use bytesize::ByteSize;
use rayon::prelude::*;

use self::batch::Batch;
use self::plan::{Match, Plan};
use self::table::Table;
use super::language::{Program, Walk};
use super::shape::Rank;
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::base::threads;

/// So many batches are made side by side, however many threads there are.
const BATCHES: u32 = 8;
/// A batch is meant to take this many rows of work, so that its moves stay in the cache.
const BATCH_WORK: usize = 1 << 16;
const MOST_STATES_IN_A_BATCH: usize = 2048;
const MOST_RANKS_IN_A_BATCH: u64 = 1 << 22;
/// A table of fewer states does not start the threads.
const FEW_STATES: Rank = 256;

pub struct Solver {
    matches: Option<Vec<Match>>,
    table: Table,
}

impl Solver {
    pub fn new(program: &Arc<Program>) -> Self {
        let Plan { matches, windows, rays } = Plan::new(program);
        Self { matches, table: Table::new(program, windows, rays) }
    }

    /// The values of the first ranks.
    pub fn values(&self) -> &[u32] {
        &self.table.memo.ranked[..self.table.solved as usize]
    }

    pub fn known_value(&self, state: &[i64]) -> Option<u32> {
        self.table.memo.value(state)
    }

    pub fn memory(&self) -> ByteSize {
        self.table.memo.memory() + self.table.memory_beside_memo()
    }

    /// Finds one value from the states that play can reach, and from no others.
    pub fn search(&mut self, state: &[i64], budget: &Budget) -> Result<u32> {
        let budget = &budget.less_memory(self.table.memory_beside_memo());
        self.table.memo.search(&mut Walk::new(&self.table.program, state, budget), state)
    }

    /// Frees what searches hold outside the table.
    pub fn forget_searches(&mut self) {
        self.table.memo.forget_unranked();
    }

    /// Takes the values of the next ranks from elsewhere.
    pub fn adopt(&mut self, values: &[u32], budget: &Budget) -> Result<()> {
        self.table.adopt(values, budget)
    }

    /// Solves the ranks below `end`. Now and then it shows `report` all values so far.
    pub fn extend_to(
        &mut self,
        end: Rank,
        budget: &Budget,
        mut report: impl FnMut(&[u32]) -> Result<()>,
    ) -> Result<()> {
        let (matches, table) = (self.matches.as_deref(), &mut self.table);
        let program = &*Arc::clone(&table.program);
        let room = (budget.memory_limit().0 / 512).min(MOST_RANKS_IN_A_BATCH) as usize;
        let make = |(ranks, spent): (Range<Rank>, Option<Batch>)| match matches {
            Some(matches) => Batch::new(program, matches, ranks, spent, room, budget),
            None => Ok(Batch { ranks, lists: None, work: BATCH_WORK }),
        };
        let (mut ready, mut next, mut size) = (Vec::<Batch>::new(), table.solved, 1);
        let mut spent = Vec::new();
        while table.solved < end {
            let wanted = next..end.min(next.saturating_add(BATCHES * size as Rank));
            let starts = wanted.clone().step_by(size);
            let ranges: Vec<_> = starts
                .map(|start| start..wanted.end.min(start.saturating_add(size as Rank)))
                .map(|ranks| (ranks, spent.pop()))
                .collect();
            let mut solve = || ready.iter().try_for_each(|batch| table.solve(batch, budget));
            let (solved, made): (_, Result<Vec<_>, Stop>) = if next < FEW_STATES {
                (solve(), ranges.into_iter().map(make).collect())
            } else {
                threads::join(solve, || ranges.into_par_iter().map(make).collect())
            };
            report(&table.memo.ranked[..table.solved as usize])?;
            solved?;
            (spent, next) = (std::mem::replace(&mut ready, made?), wanted.end);
            let work = ready.iter().map(|batch| batch.work).max().unwrap_or(1);
            size = (size * BATCH_WORK / work).clamp(1, MOST_STATES_IN_A_BATCH.min(2 * size));
        }
        Ok(())
    }
}
