//! Memoised backtracking, straight from the definitions. Every fast solver is tested against it.

use std::ops::Range;

use bytesize::ByteSize;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::GameTree;
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::theory::remoteness::RemotenessTable;
use crate::theory::{Nimber, Outcome, Play};

/// A position's place in the order in which the solver met it.
pub(super) type Id = u32;
/// The components of a sum that still have a move, sorted.
pub(super) type Sum = Box<[Id]>;

/// Rough bytes for a table entry, with the slack of a growing table.
pub(super) const ENTRY_BYTES: usize = 112;

#[derive(Clone, Default)]
struct Facts {
    has_move: bool,
    options: Option<Range<usize>>,
    value: Option<Nimber>,
    being_valued: bool,
}

/// A sum whose moves are being tried.
pub(super) struct Trial {
    pub sum: Sum,
    component: usize,
    pub option: usize,
}

impl Trial {
    pub fn new(sum: Sum) -> Self {
        Self { sum, component: 0, option: 0 }
    }
}

/// Remembers what it finds. It keeps its own stack, so a game may be millions of moves deep.
pub struct TreeSearch<G: GameTree> {
    game: G,
    positions: IndexSet<G::Node, FxBuildHasher>,
    facts: Vec<Facts>,
    options: Vec<Sum>,
    outcomes: [FxHashMap<Sum, Outcome>; 2],
    pub(super) remoteness: [RemotenessTable; 2],
    bytes: usize,
    work: usize,
}

impl<G: GameTree> TreeSearch<G> {
    pub fn new(game: G) -> Self {
        let (positions, facts, options, outcomes, remoteness) = Default::default();
        Self { game, positions, facts, options, outcomes, remoteness, bytes: 0, work: 0 }
    }

    /// What each move leaves. More options than the budget allows are refused.
    pub(super) fn options(
        &mut self,
        position: &G::Node,
        budget: &Budget,
    ) -> Result<Vec<Vec<G::Node>>> {
        let id = self.id(position.clone(), budget)?;
        self.expand(id, budget)?;
        self.game.branches(position, budget).collect()
    }

    /// The value, if an earlier search has found it.
    pub fn known_value(&self, position: &G::Node) -> Option<Nimber> {
        self.facts[self.positions.get_index_of(position)?].value
    }

    pub fn memory(&self) -> ByteSize {
        ByteSize(self.bytes as u64)
    }

    pub fn value(&mut self, position: &G::Node, budget: &Budget) -> Result<Nimber> {
        let root = self.id(position.clone(), budget)?;
        let mut stack = vec![root];
        let valued = self.value_stack(&mut stack, budget);
        stack.iter().for_each(|&id| self.facts[id as usize].being_valued = false);
        valued.map(|()| self.facts[root as usize].value.unwrap_or_default())
    }

    fn value_stack(&mut self, stack: &mut Vec<Id>, budget: &Budget) -> Result<()> {
        while let Some(&id) = stack.last() {
            if self.facts[id as usize].value.is_some() {
                stack.pop();
                continue;
            }
            let options = self.expand(id, budget)?;
            self.spend(options.len(), 0, budget)?;
            let options = &self.options[options];
            self.facts[id as usize].being_valued = true;
            let facts = |id: &Id| &self.facts[*id as usize];
            if options.iter().flatten().any(|part| facts(part).being_valued) {
                return Err(Error::input(
                    "the game has a cycle: a position can be reached from itself",
                ));
            }
            let depth = stack.len();
            stack.extend(options.iter().flatten().filter(|part| facts(part).value.is_none()));
            if stack.len() == depth {
                let total = |option: &Sum| option.iter().filter_map(|part| facts(part).value).sum();
                self.facts[id as usize].value = Some(Nimber::mex(options.iter().map(total)));
                self.facts[id as usize].being_valued = false;
            }
        }
        Ok(())
    }

    pub fn outcome(&mut self, sum: &[G::Node], play: Play, budget: &Budget) -> Result<Outcome> {
        let mut stack = vec![Trial::new(self.sum_of(sum.to_vec(), budget)?)];
        let mut after = Vec::new();
        let mut outcome = Outcome::P;
        while let Some(trial) = stack.last_mut() {
            self.spend(trial.sum.len(), 0, budget)?;
            outcome = if self.next_on_trial(trial, &mut after, budget)? {
                match self.outcomes[play as usize].get(&after[..]) {
                    Some(Outcome::P) => Outcome::N,
                    Some(Outcome::N) => {
                        trial.option += 1;
                        continue;
                    }
                    None => {
                        self.spend(0, ENTRY_BYTES + size_of_val(&after[..]), budget)?;
                        stack.push(Trial::new(after[..].into()));
                        continue;
                    }
                }
            } else {
                Outcome::lost_if(play == Play::Normal || !trial.sum.is_empty())
            };
            self.outcomes[play as usize].extend(stack.pop().map(|trial| (trial.sum, outcome)));
        }
        Ok(outcome)
    }

    /// Sets `after` to the sum that the next move leaves, and says whether there is such a move.
    /// Equal components have equal moves, so only the first is tried.
    pub(super) fn next_on_trial(
        &mut self,
        trial: &mut Trial,
        after: &mut Vec<Id>,
        budget: &Budget,
    ) -> Result<bool> {
        while let Some(&id) = trial.sum.get(trial.component) {
            if let Some(option) = self.expand(id, budget)?.nth(trial.option) {
                after.clear();
                after.extend_from_slice(&trial.sum[..trial.component]);
                after.extend_from_slice(&self.options[option]);
                after.extend_from_slice(&trial.sum[trial.component + 1..]);
                after.sort_unstable();
                return Ok(true);
            }
            trial.component = trial.sum.partition_point(|&other| other <= id);
            trial.option = 0;
        }
        Ok(false)
    }

    /// Where the position's options are, listing them on first use.
    fn expand(&mut self, id: Id, budget: &Budget) -> Result<Range<usize>> {
        if let Some(options) = &self.facts[id as usize].options {
            return Ok(options.clone());
        }
        let (mut listed, mut bytes, mut unchecked) = (Vec::new(), self.bytes, 0);
        for option in self.game.branches(&self.positions[id as usize], budget) {
            let option = option?;
            let held: usize = option.iter().map(|part| self.game.node_bytes(part)).sum();
            bytes += 2 * ENTRY_BYTES + size_of_val(&option[..]) + held;
            budget.fits(ByteSize(bytes as u64))?;
            unchecked += 1 + option.len() + held / 64;
            budget.check_if_due(&mut unchecked)?;
            listed.push(option);
        }
        let first = self.options.len();
        for option in listed {
            let (work, sum) = (option.len(), self.sum_of(option, budget)?);
            self.spend(work, ENTRY_BYTES / 2 + size_of_val(&sum[..]), budget)?;
            self.options.push(sum);
        }
        Ok(self.facts[id as usize].options.insert(first..self.options.len()).clone())
    }

    pub(super) fn sum_of(&mut self, components: Vec<G::Node>, budget: &Budget) -> Result<Sum> {
        let ids = components.into_iter().map(|position| self.id(position, budget));
        let mut ids: Vec<Id> = ids.collect::<Result<_>>()?;
        ids.retain(|&id| self.facts[id as usize].has_move);
        ids.sort_unstable();
        Ok(ids.into())
    }

    fn id(&mut self, position: G::Node, budget: &Budget) -> Result<Id> {
        self.work += self.game.node_bytes(&position) / 64;
        if let Some(index) = self.positions.get_index_of(&position) {
            return Ok(index as Id);
        }
        let has_move = self.game.branches(&position, budget).next().transpose()?.is_some();
        self.facts.push(Facts { has_move, ..Facts::default() });
        self.bytes += 2 * (ENTRY_BYTES + size_of::<G::Node>()) + self.game.node_bytes(&position);
        Ok(self.positions.insert_full(position).0 as Id)
    }

    pub(super) fn spend(&mut self, work: usize, bytes: usize, budget: &Budget) -> Result<()> {
        self.bytes += bytes;
        self.work += work + 1;
        if self.work > 4096 {
            self.work = 0;
            budget.check()?;
        }
        if self.facts.len() >= Id::MAX as usize / 2 {
            Err(Stop::Memory.into())
        } else {
            Ok(budget.fits(ByteSize(self.bytes as u64))?)
        }
    }
}
