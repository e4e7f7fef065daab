//! Theorems that answer without a table or a search.

use super::{Game, Visit};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::theory::{Fact, Heap, Nimber, Remoteness};

/// What theorems say of a game.
pub trait Formula<G: Game> {
    /// What they say of the state's value. That may be only who wins, or nothing.
    fn fact(&self, state: &G::State, budget: &Budget) -> Result<Fact>;

    /// Why that is right, if a theorem applies to the state.
    fn reason(&self, state: &G::State) -> Option<Reason>;

    /// Visits, in order, the moves that leave this value, and says whether it knew them. If not,
    /// the engine tries each move.
    fn moves_to(
        &self,
        _state: &G::State,
        _target: Nimber,
        _budget: &Budget,
        _visit: Visit<'_, G::Move>,
    ) -> Result<bool> {
        Ok(false)
    }

    /// A move that leaves a lost position, though earlier ones may too.
    fn some_winning_move(&self, _state: &G::State) -> Option<G::Move> {
        None
    }

    /// The heap, if the ruleset is Nim under any of its names.
    fn nim_heap(&self, _state: &G::State) -> Option<Heap> {
        None
    }

    fn remoteness(&self, _state: &G::State) -> Option<LoneRemoteness<G::Move>> {
        None
    }
}

/// The theorem that an answer rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Completes "For this position, use ...".
    Theorem(&'static str),
    /// Whole sentences about this very component.
    Argument(String),
}

/// The remoteness of a component that is played alone, in normal play.
pub struct LoneRemoteness<Move> {
    pub remoteness: Remoteness,
    /// The first of the fastest wins, or of the longest resistances.
    pub best: Option<Move>,
    /// The remoteness of what a legal move leaves.
    pub after: Box<dyn Fn(&Move) -> Remoteness>,
}

impl<Move> LoneRemoteness<Move> {
    /// `candidates` are moves in their usual order, and the best one is among them.
    pub fn new(
        remoteness: Remoteness,
        candidates: impl IntoIterator<Item = Move>,
        after: impl Fn(&Move) -> Remoteness + 'static,
    ) -> Self {
        let best = candidates.into_iter().find(|step| remoteness.is_kept_by(after(step)));
        Self { remoteness, best, after: Box::new(after) }
    }
}
