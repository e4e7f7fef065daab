//! A rule's moves as users see them: each result once, with the clause that gave it first.

use bytesize::ByteSize;
use rustc_hash::FxHashSet;

use super::State;
use super::language::{Program, Walk};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::Visit;
use crate::theory::Nimber;

#[derive(Clone, Debug, Eq)]
pub struct RuleMove {
    pub(super) from: State,
    /// Ascending, since the order of a sum does not count.
    pub(super) to: Box<[State]>,
    pub(super) clause: usize,
}

impl PartialEq for RuleMove {
    fn eq(&self, other: &Self) -> bool {
        (&self.from, &self.to) == (&other.from, &other.to)
    }
}

impl RuleMove {
    /// `left` has the numbers of each state that is left, one state after another.
    pub(super) fn new(from: &State, left: &[i64], clause: usize) -> Self {
        let mut to: Box<[State]> = left.chunks(from.0.len()).map(|it| State(it.into())).collect();
        to.sort_unstable();
        Self { from: from.clone(), to, clause }
    }

    pub(super) fn bytes(&self) -> usize {
        (self.to.len() + 1) * (size_of::<State>() + size_of_val(&self.from.0[..]))
    }
}

pub struct DistinctMoves<'a> {
    walk: Walk<'a>,
    from: State,
    listed: FxHashSet<Box<[State]>>,
    bytes: usize,
}

impl<'a> DistinctMoves<'a> {
    pub fn new(program: &'a Program, from: &State, budget: &Budget) -> Self {
        let walk = Walk::new(program, &from.0, budget);
        Self { walk, from: from.clone(), listed: FxHashSet::default(), bytes: 0 }
    }

    /// The next move whose result passes a test. Only such moves take memory.
    pub fn next_if(
        &mut self,
        mut is_wanted: impl FnMut(&[i64]) -> Result<bool>,
    ) -> Result<Option<RuleMove>> {
        while let Some(left) = self.walk.next()? {
            if !is_wanted(left)? {
                continue;
            }
            let step = RuleMove::new(&self.from, left, 0);
            if self.listed.insert(step.to.clone()) {
                self.bytes += 2 * step.bytes();
                self.walk.budget.fits(ByteSize(self.bytes as u64))?;
                return Ok(Some(RuleMove { clause: self.walk.clause(), ..step }));
            }
        }
        Ok(None)
    }

    /// Visits the moves that leave this value, and says whether it knew every option on the way.
    pub fn visit_those_to(
        mut self,
        target: Nimber,
        mut value_of: impl FnMut(&[i64]) -> Result<Option<Nimber>>,
        visit: Visit<'_, RuleMove>,
    ) -> Result<bool> {
        let size = self.from.0.len();
        loop {
            let mut option = None;
            let found = self.next_if(|left| {
                option = left.chunks(size).map(&mut value_of).sum::<Result<Option<Nimber>>>()?;
                Ok(option.is_none_or(|value| value == target))
            })?;
            let Some(step) = found else { return Ok(true) };
            if option.is_none() || !visit(step) {
                return Ok(option.is_some());
            }
        }
    }
}
