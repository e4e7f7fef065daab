//! A rule's table: the value of each state that has no number above a bound.

use std::sync::Arc;

use bytesize::ByteSize;

use super::language::Program;
use super::shape::{Rank, Shape};
use super::solve::Solver;
use super::{DistinctMoves, Rule, RuleMove, State};
use crate::base::budget::{Budget, Cost};
use crate::base::error::{Error, Result};
use crate::games::traits::{
    Estimate, Known, Ranking, SharedKnown, Sink, Stretch, TableSolver, TableSpec, Values, Visit,
};
use crate::notation::Bound;
use crate::theory::{Heap, Index, Kind, Nimber, Periodicity};

/// By the count of numbers, since tables with other columns need other names.
const NAMES: [&str; 8] = ["heap", "rule2", "rule3", "rule4", "rule5", "rule6", "rule7", "rule8"];
const COLUMNS: &[&str] = &["x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8"];

fn largest(numbers: &[i64]) -> Heap {
    Heap(numbers.iter().copied().fold(0, i64::max).cast_unsigned())
}

impl Ranking<Rule> for Program {
    fn spec(&self) -> TableSpec {
        match self.shape.numbers() {
            1 => TableSpec {
                unit: "heap",
                ranks_are_heaps: true,
                ..TableSpec::new(NAMES[0], &["heap"])
            },
            count => TableSpec::new(NAMES[count - 1], &COLUMNS[..count]),
        }
    }

    fn bound(&self, state: &State) -> Bound {
        Bound::Heap(largest(&state.0))
    }

    fn extent(&self, bound: Bound) -> Option<Index> {
        self.shape.extent(bound.last_heap().ok()?.0).map(Index::from)
    }

    fn rank(&self, state: &State) -> Index {
        self.shape.rank(&state.0).into()
    }

    fn unrank(&self, rank: Index) -> State {
        // A formula is asked about heaps past every table.
        match self.shape.numbers() {
            1 => State([rank.cast_signed()][..].into()),
            _ => State(self.shape.unrank(rank as Rank)[..].into()),
        }
    }

    fn key(&self, state: &State) -> Vec<u64> {
        state.0.iter().copied().map(i64::cast_unsigned).collect()
    }

    fn moves_to(
        &self,
        table: &mut dyn Values,
        state: &State,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, RuleMove>,
    ) -> Result<bool> {
        let bound = largest(&state.0);
        let value_of = |left: &[i64]| {
            (largest(left) <= bound).then(|| table.value(self.shape.rank(left).into())).transpose()
        };
        DistinctMoves::new(self, state, budget).visit_those_to(target, value_of, visit)
    }
}

fn extent(shape: Shape, bound: Bound) -> Result<Rank> {
    let too_many = || {
        Error::NoRoom(format!(
            "a table of this rule to {bound} would pass the limit of 2^32 states; give a smaller bound"
        ))
    };
    shape.extent(bound.last_heap()?.0).ok_or_else(too_many)
}

/// Gives the solver the values that it lacks below `end`, as far as they are known.
pub fn adopt(solver: &mut Solver, known: &dyn Known, end: Rank, budget: &Budget) -> Result<()> {
    known.read(solver.values().len() as Index..known.end().min(end.into()), |stretch| match stretch
    {
        Stretch::Values { values, .. } => solver.adopt(values, budget),
        Stretch::PPositions { .. } => unreachable!("a rule has only tables of values"),
    })
}

impl TableSolver for Arc<Program> {
    fn estimate(&self, _: Kind, bound: Bound) -> Result<Estimate> {
        let states = extent(self.shape, bound)?;
        let cost = Cost::new(4.0 * f64::from(states), 2e-9 * f64::from(states));
        Ok(Estimate { cost, file: ByteSize(states.into()) })
    }

    fn solve(
        &self,
        _: Kind,
        bound: Bound,
        known: SharedKnown,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Option<Periodicity>> {
        let (shape, end, mut solver) = (self.shape, extent(self.shape, bound)?, Solver::new(self));
        adopt(&mut solver, &*known, end, budget)?;
        let mut pushed = solver.values().len();
        // The table is usable whenever it ends with a whole bound.
        let push_whole_bounds = |values: &[u32]| {
            let whole = shape.count_below(shape.side_within(values.len() as u64)) as usize;
            if whole <= pushed {
                return Ok(());
            }
            let start = std::mem::replace(&mut pushed, whole);
            sink.push(Stretch::Values { start: start as Index, values: &values[start..whole] })
        };
        solver.extend_to(end, budget, push_whole_bounds).map(|()| None)
    }
}
