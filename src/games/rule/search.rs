//! Live search in a rule's game.
//!
//! A table is far quicker for each state, but a state may have few descendants. Which way is better
//! cannot be told beforehand, so the two take turns, each twice as long as its last.

use std::ops::Range;
use std::sync::Arc;

use bytesize::ByteSize;

use super::language::Program;
use super::shape::Rank;
use super::solve::Solver;
use super::{DistinctMoves, Rule, RuleMove, State, table};
use crate::base::budget::{Budget, Stop, Work};
use crate::base::error::{Error, Result};
use crate::games::traits::{Chunk, Known, Question, Searcher, SolvedTable, TableValues, Visit};
use crate::notation::Bound;
use crate::theory::{Fact, Heap, Index, Kind, Nimber};

/// The first turns of the depth-first search and of the table. With one number, a search that is
/// the better way is nearly always so by far.
const TURNS_FOR_ONE_NUMBER: [Work; 2] = [Work::millis(1), Work::millis(12)];
const TURNS_FOR_MORE: [Work; 2] = [Work::millis(1), Work::millis(3)];
const CHUNK: usize = 1 << 14;

pub struct RuleSearch {
    program: Arc<Program>,
    solver: Solver,
}

impl RuleSearch {
    pub fn new(program: &Arc<Program>) -> Self {
        Self { program: Arc::clone(program), solver: Solver::new(program) }
    }

    fn known_value(&self, state: &[i64]) -> Option<Nimber> {
        self.solver.known_value(state).map(|value| Nimber(value.into()))
    }

    /// Goes on from the longest stored table.
    fn fill(&mut self, end: Rank, stored: &[Arc<dyn TableValues>], budget: &Budget) -> Result<()> {
        if let Some(longest) = stored.iter().max_by_key(|table| table.end()) {
            table::adopt(&mut self.solver, &**longest, end, budget)?;
        }
        self.solver.extend_to(end, budget, |_| Ok(()))
    }

    /// Ends once the state's value is known, or once only a search can find it.
    fn take_turns(
        &mut self,
        state: &[i64],
        stored: &[Arc<dyn TableValues>],
        budget: &Budget,
    ) -> Result<()> {
        let shape = self.program.shape;
        let fits = |&end: &Rank| budget.fits(ByteSize(4 * u64::from(end))).is_ok();
        let largest = state.iter().copied().fold(0, i64::max).cast_unsigned();
        let Some(end) = shape.extent(largest).filter(fits) else { return Ok(()) };
        let mut turns = if shape.numbers() == 1 { TURNS_FOR_ONE_NUMBER } else { TURNS_FOR_MORE };
        let mut search_fits = true;
        loop {
            if search_fits {
                match self.solver.search(state, &budget.at_most(turns[0])) {
                    Err(Error::Stopped(Stop::Time)) => budget.check()?,
                    Err(Error::Stopped(Stop::Memory)) => {
                        self.solver.forget_searches();
                        search_fits = false;
                    }
                    done => return done.map(drop),
                }
            }
            match self.fill(end, stored, &budget.at_most(turns[1])) {
                Err(Error::Stopped(Stop::Time)) => budget.check()?,
                Err(Error::Stopped(Stop::Memory)) if search_fits => {
                    self.solver = Solver::new(&self.program);
                    return Ok(());
                }
                // The rule may fail only in states that play cannot reach from this one.
                Err(Error::Input(_)) => return Ok(()),
                done => return done,
            }
            turns = turns.map(Work::doubled);
        }
    }

    /// How many numbers, from 0, have all their states in the table.
    fn side(&self) -> u64 {
        self.program.shape.side_within(self.solver.values().len() as u64)
    }
}

impl Searcher<Rule> for RuleSearch {
    fn recall(&self, state: &State) -> Result<Fact> {
        Ok(self.known_value(&state.0).map(Fact::Is).unwrap_or_default())
    }

    fn search(
        &mut self,
        state: &State,
        _: Question,
        stored: &[Arc<dyn TableValues>],
        budget: &Budget,
    ) -> Result<Fact> {
        self.take_turns(&state.0, stored, budget)?;
        Ok(Fact::Is(Nimber(self.solver.search(&state.0, budget)?.into())))
    }

    fn memory(&self) -> ByteSize {
        self.solver.memory()
    }

    fn moves_to(
        &mut self,
        state: &State,
        target: Nimber,
        _: &[Arc<dyn TableValues>],
        budget: &Budget,
        visit: Visit<'_, RuleMove>,
    ) -> Result<bool> {
        let moves = DistinctMoves::new(&self.program, state, budget);
        moves.visit_those_to(target, |left| Ok(self.known_value(left)), visit)
    }

    fn tables(&self) -> Vec<SolvedTable<'_>> {
        let table =
            |last| SolvedTable { kind: Kind::Values, bound: Bound::Heap(Heap(last)), known: self };
        self.side().checked_sub(1).map(table).into_iter().collect()
    }
}

impl Known for RuleSearch {
    fn end(&self) -> Index {
        self.program.shape.count_below(self.side())
    }

    fn chunks(&self, wanted: Range<Index>) -> Result<Vec<Chunk>> {
        let values = &self.solver.values()[wanted.start as usize..self.end() as usize];
        Ok(vec![Chunk::Values {
            start: wanted.start,
            values: values[..values.len().min(CHUNK)].to_vec(),
        }])
    }
}
