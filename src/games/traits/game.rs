//! The rules of a game, and the list of what else it has.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use bytesize::ByteSize;

use super::{Board, Exporter, Formula, Misere, RankedStates, Ranking, Searcher, TableSolver};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::notation::{Bound, Measure};
use crate::theory::cycles::Label;
use crate::theory::{Fact, Nimber};

/// Takes a move, and says whether it wants more.
pub type Visit<'a, Move> = &'a mut dyn FnMut(Move) -> bool;

/// A family of games. A value of the type is one ruleset, which displays as it is typed.
pub trait Game: Clone + Eq + Hash + Debug + Display + Send + Sync + 'static {
    /// How one component stands. It displays as it is typed after the ruleset's colon.
    type State: Clone + Eq + Hash + Debug + Display + Send + Sync;
    /// A move in one component.
    type Move: Clone + Eq + Debug + Send + Sync;

    /// Every legal move, in the order in which answers list them. There may be 2^63 of them, so
    /// they are made as they are needed. Only a game that can work for long between two moves
    /// needs to check the budget.
    fn moves(
        &self,
        state: &Self::State,
        budget: &Budget,
    ) -> impl Iterator<Item = Result<Self::Move>>;

    /// The components that a legal move leaves. A position shows none as `nim:0`.
    fn after(&self, state: &Self::State, step: &Self::Move) -> Vec<Self::State>;

    /// Whether a move is legal, if that can be said without a walk through all moves.
    fn allows(&self, _state: &Self::State, _step: &Self::Move) -> Option<bool> {
        None
    }

    /// A move that gives little away in a lost position, if not simply the first.
    fn stalling_move(&self, _state: &Self::State) -> Option<Self::Move> {
        None
    }

    /// Whether nothing at all is left, so that a game in progress need not show the component.
    fn is_empty(&self, _state: &Self::State) -> bool {
        false
    }

    /// The memory that a state holds beyond its own size. A search counts it against its limit.
    fn state_bytes(_state: &Self::State) -> usize {
        0
    }

    /// The memory that a move holds beyond its own size.
    fn move_bytes(_step: &Self::Move) -> usize {
        0
    }

    /// The part of the rules that allows a move, if the user wrote them.
    fn clause(&self, _step: &Self::Move) -> Option<&str> {
        None
    }

    /// The components that a state stands for, which was typed before the stored rules were read.
    fn regroup(&self, typed: &Self::State) -> Result<Vec<Self::State>> {
        Ok(vec![typed.clone()])
    }

    /// What the ruleset has beyond its rules.
    fn extras(&self) -> Extras<'_, Self> {
        Extras::NONE
    }
}

/// What only some games have. A game names its own, and takes the rest from [`Extras::NONE`].
pub struct Extras<'a, G: Game> {
    /// Theorems that answer at any size.
    pub formula: Option<&'a dyn Formula<G>>,
    /// A number for each state, which gives the game tables, exports and plots.
    pub ranking: Option<&'a dyn Ranking<G>>,
    /// A faster way to fill those tables than the mex in rank order.
    pub table_solver: Option<&'a dyn TableSolver>,
    /// A table that is not one value for each rank.
    pub own_table: Option<&'a dyn OwnTable<G>>,
    /// Other rows and plots than those that the ranking gives. A game without tables exports one
    /// sequence, which is numbered as heaps are.
    pub exporter: Option<NewExporter<G>>,
    /// A faster live search than the memoised one.
    pub searcher: Option<NewSearcher<G>>,
    /// A picture other than the graph of the moves.
    pub board: Option<&'a dyn Board<G>>,
    pub misere: Misere<G>,
    pub outcome_cost: OutcomeCost,
    /// Whether the rules themselves are in a database, so that the ruleset is only their name.
    /// The engine reads them before it asks for any move.
    pub has_stored_rules: bool,
}

type NewExporter<G> = fn(&G) -> Box<dyn Exporter>;
type NewSearcher<G> = fn(&G) -> Box<dyn Searcher<G>>;

impl<G: Game> Extras<'_, G> {
    pub const NONE: Self = Self {
        formula: None,
        ranking: None,
        table_solver: None,
        own_table: None,
        exporter: None,
        searcher: None,
        board: None,
        misere: Misere::BySearch,
        outcome_cost: OutcomeCost::SameAsValue,
        has_stored_rules: false,
    };
}

/// What it costs to find who wins a component that is played alone, beside finding its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutcomeCost {
    SameAsValue,
    /// The value is still searched for, unless a query wants only the outcome.
    Lower,
    /// The value is shown only if a table has it.
    MuchLower,
}

/// The table of a game that has a format of its own. The engine attaches it to the ruleset.
pub trait OwnTable<G: Game> {
    fn measure(&self) -> Measure;

    /// The least bound of a table that holds the state.
    fn bound(&self, _state: &G::State) -> Bound {
        Bound::Whole
    }

    /// The states within a bound that a sample is drawn from, if they are not those of an export.
    fn states_within(&self, _bound: Bound) -> Result<Option<RankedStates>> {
        Ok(None)
    }

    /// The state as the stored rules spell it. It fails if they have no such state.
    fn resolve(&self, state: &G::State) -> Result<G::State>;

    /// What the table says of the state.
    fn fact(&self, state: &G::State) -> Result<Fact>;

    /// Visits, in order, the moves that leave this value, and says whether it knew them all.
    fn moves_to(
        &self,
        state: &G::State,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, G::Move>,
    ) -> Result<bool>;

    /// The memory that it holds, apart from blocks of a file.
    fn memory(&self) -> ByteSize {
        ByteSize(0)
    }

    /// Whether play can go on for ever. Some states may then have no finite value.
    fn has_cycle(&self) -> bool {
        false
    }

    /// In a game with a cycle, Smith's value and the counter that shows progress.
    fn label(&self, _state: &G::State) -> Result<Option<Label>> {
        Ok(None)
    }
}
