//! Live search for the values of one ruleset.

use std::any::Any;
use std::sync::Arc;

use bytesize::ByteSize;

use super::{Game, Known, LoneRemoteness, TableValues, Visit};
use crate::base::budget::{Budget, Cost};
use crate::base::error::Result;
use crate::notation::Bound;
use crate::theory::{Fact, GameTree, Kind, Nimber, Periodicity, TreeSearch};

/// What is wanted of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Value,
    /// Whether the value is this one. Some games find that far sooner than the value.
    Equals(Nimber),
}

impl Question {
    pub const OUTCOME: Self = Self::Equals(Nimber::ZERO);

    pub fn is_answered_by(self, fact: Fact) -> bool {
        match self {
            Self::Value => fact.value().is_some(),
            Self::Equals(value) => fact.equals(value).is_some(),
        }
    }

    /// The least kind of table that answers it.
    pub fn kind(self) -> Kind {
        if self == Self::OUTCOME { Kind::PPositions } else { Kind::Values }
    }
}

/// Searches, and remembers what it finds. `stored` are the ruleset's tables, which do not answer
/// the question but may give the search a start.
pub trait Searcher<G: Game>: Any + Send {
    /// What earlier searches have found out about the state.
    fn recall(&self, state: &G::State) -> Result<Fact>;

    /// Finds a fact that answers the question, or stops at a limit.
    fn search(
        &mut self,
        state: &G::State,
        question: Question,
        stored: &[Arc<dyn TableValues>],
        budget: &Budget,
    ) -> Result<Fact>;

    /// The memory that it holds. It is asked often, so it must be quick.
    fn memory(&self) -> ByteSize;

    /// Visits, in order, the moves that leave this value, and says whether it did. If not, the
    /// engine tries each move.
    fn moves_to(
        &mut self,
        _state: &G::State,
        _target: Nimber,
        _stored: &[Arc<dyn TableValues>],
        _budget: &Budget,
        _visit: Visit<'_, G::Move>,
    ) -> Result<bool> {
        Ok(false)
    }

    /// Whether a search for a value always finds the values of the options too.
    fn values_options(&self) -> bool {
        true
    }

    /// The period that gave the state's value, if the search proved one before it got that far.
    fn period_behind(&self, _state: &G::State) -> Option<Periodicity> {
        None
    }

    /// About what is enough to answer the question on one core. Its searches so far have taken
    /// `seconds_spent`.
    fn cost(&self, _state: &G::State, _question: Question, _seconds_spent: f64) -> Option<Cost> {
        None
    }

    /// The remoteness, if it has a quicker way to it than a search of the whole game tree.
    fn remoteness(
        &self,
        _state: &G::State,
        _budget: &Budget,
    ) -> Result<Option<LoneRemoteness<G::Move>>> {
        Ok(None)
    }

    /// The whole tables that its searches have computed, so that they can be saved.
    fn tables(&self) -> Vec<SolvedTable<'_>> {
        Vec::new()
    }
}

/// A table that a search has computed.
pub struct SolvedTable<'a> {
    pub kind: Kind,
    pub bound: Bound,
    /// Every rank within the bound, or up to the end of its period.
    pub known: &'a dyn Known,
}

/// The search that a game gets without writing one: memoised backtracking.
pub fn plain_searcher<G: Game>(rules: &G) -> Box<dyn Searcher<G>> {
    Box::new(TreeSearch::new(Tree(rules.clone())))
}

/// A ruleset as the plain search sees it.
struct Tree<G>(G);

impl<G: Game> GameTree for Tree<G> {
    type Node = G::State;

    fn branches<'a>(
        &'a self,
        state: &'a G::State,
        budget: &'a Budget,
    ) -> impl Iterator<Item = Result<Vec<G::State>>> {
        self.0.moves(state, budget).map(|step| Ok(self.0.after(state, &step?)))
    }

    fn node_bytes(&self, state: &G::State) -> usize {
        G::state_bytes(state)
    }
}

impl<G: Game> Searcher<G> for TreeSearch<Tree<G>> {
    fn recall(&self, state: &G::State) -> Result<Fact> {
        Ok(self.known_value(state).map(Fact::Is).unwrap_or_default())
    }

    fn search(
        &mut self,
        state: &G::State,
        _: Question,
        _: &[Arc<dyn TableValues>],
        budget: &Budget,
    ) -> Result<Fact> {
        self.value(state, budget).map(Fact::Is)
    }

    fn memory(&self) -> ByteSize {
        Self::memory(self)
    }
}
