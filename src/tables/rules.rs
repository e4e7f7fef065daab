//! The notation and the rules of a family of games.

use std::fmt::{self, Debug, Display};
use std::hash::Hash;
use std::io;

use serde::Serialize;

use super::search::Search;
use super::{Context, LoneRemoteness, Numbering, Probe, Tables};
use crate::budget::Budget;
use crate::error::Result;
use crate::notation::{Bound, Cursor, TypedMove};
use crate::store::Store;
use crate::theory::Heap;

/// Moves that are listed as they are needed, since a position may have 2^63 of them.
pub type Steps<'a, Step> = Box<dyn Iterator<Item = Step> + 'a>;

/// A family of games. A value of the type is one ruleset, which displays as it is typed.
pub trait Family: Tables + Clone + Eq + Hash + Debug + Send + Sync + 'static {
    /// How one component stands. It displays as it is typed after the ruleset's colon.
    type State: Clone + Eq + Hash + Debug + Display + Send + Sync;
    /// A move in one component.
    type Step: Clone + Eq + Debug;

    /// The rulesets that have a name.
    const NAMED: &'static [Named<Self>] = &[];
    const STYLE: Style = Style::PLAIN;
    /// Whether a component that is played alone needs only its outcome, which costs far less than
    /// its value. Such a component must have few enough winning moves to list them all.
    const HAS_CHEAP_OUTCOME: bool = false;
    /// Whether play may return to a state in some of its rulesets; see [`Probe::has_cycle`].
    const MAY_HAVE_CYCLES: bool = false;
    /// Whether such a component's value is searched for all the same, unless a query declines it.
    const SEEKS_VALUE_ALONE: bool = false;
    /// How a player types a move, in a sentence. It has no example, since `play` adds a legal one.
    const MOVE_HELP: &'static str;
    /// Regular expressions for small components, which the conformance suite checks against the
    /// plain solver. A game that is read from a file gets the nodes n0 to n7.
    #[cfg(test)]
    const SAMPLES: &'static [&'static str];

    /// The ways to write a ruleset that has no name, such as `sub(1,3,4)`.
    fn forms() -> Vec<Form> {
        Vec::new()
    }

    /// Whether one of those forms starts here, with something other than a letter.
    fn starts_ruleset(_cursor: Cursor<'_>) -> bool {
        false
    }

    /// Reads a ruleset in one of those forms. At any other text it leaves the cursor where it is.
    fn read_ruleset(_cursor: &mut Cursor<'_>) -> Result<Option<Self>> {
        Ok(None)
    }

    /// Reads what follows the ruleset in a position: one state, or several that form a sum.
    fn read_states(
        &self,
        cursor: &mut Cursor<'_>,
        push: &mut dyn FnMut(Self::State) -> Result<()>,
    ) -> Result<()>;

    /// A state for messages that show the notation.
    fn example_state(&self) -> &'static str {
        if Self::STYLE.has_named_states { "start" } else { "5,3" }
    }

    /// The move that a player means, legal or not. Every move reads back as it is written.
    fn read_step(&self, state: &Self::State, typed: &TypedMove<'_>) -> Option<Self::Step>;

    fn write_step(step: &Self::Step, f: &mut fmt::Formatter<'_>) -> fmt::Result;

    /// The fields that describe a move in JSON.
    fn step_fields(step: &Self::Step) -> impl Serialize;

    /// The memory that a move holds beyond its own size.
    fn step_bytes(_step: &Self::Step) -> usize {
        0
    }

    /// Draws a state as text, with a move marked in it.
    fn draw(
        &self,
        _state: &Self::State,
        _step: Option<&Self::Step>,
        _out: &mut dyn io::Write,
    ) -> io::Result<()> {
        Ok(())
    }

    /// The rules in a sentence, without a capital or a full stop.
    fn in_words(&self) -> String;

    /// Every legal move, in the order in which answers list them. If the rules are in the
    /// database, the ruleset must come from [`Probe::load`].
    fn moves(&self, state: &Self::State) -> impl Iterator<Item = Self::Step>;

    /// The components that a legal move leaves: at least one.
    fn after(&self, state: &Self::State, step: &Self::Step) -> Vec<Self::State>;

    /// Whether a move is legal, if that can be said without a walk through all moves.
    fn allows(&self, _state: &Self::State, _step: &Self::Step) -> Option<bool> {
        None
    }

    /// A move that gives little away in a lost position, if not simply the first.
    fn stalling_move(&self, _state: &Self::State) -> Option<Self::Step> {
        None
    }

    /// Whether nothing at all is left, so that a sum need not show the component.
    fn is_empty(&self, _state: &Self::State) -> bool {
        false
    }

    /// The least bound of a table that holds the state.
    fn bound(&self, state: &Self::State) -> Bound;

    /// A theorem by which the state is won, though it does not list the winning moves.
    fn known_win(&self, _state: &Self::State) -> Option<KnownWin<Self::Step>> {
        None
    }

    /// The heap, if the ruleset is Nim under any of its names.
    fn nim_heap(&self, _state: &Self::State) -> Option<Heap> {
        None
    }

    /// The remoteness of a component that is played alone in normal play, if the family has a
    /// quicker way to it than a search of the whole game tree.
    fn lone_remoteness(
        &self,
        _state: &Self::State,
        _context: Context<'_>,
    ) -> Result<Option<LoneRemoteness<Self::Step>>> {
        Ok(None)
    }

    /// Refuses misère play where it has no meaning.
    fn check_misere(&self) -> Result<()> {
        Ok(())
    }

    /// The components in order, if the ruleset has a [misère quotient](super::QuotientLayout).
    /// Rules that are in a database are read from the first of the files that has them.
    fn numbering(
        &self,
        _files: &[Store],
        _budget: &Budget,
    ) -> Result<Option<Box<dyn Numbering<Self>>>> {
        Ok(None)
    }

    /// What finds this ruleset's values. By default it is a memoised search.
    fn probe(&self) -> Box<dyn Probe<Self>> {
        Box::new(Search::new(self))
    }
}

/// A ruleset that has a name.
pub struct Named<F> {
    /// In lower case, the usual name first.
    pub names: &'static [&'static str],
    /// A state, for examples.
    pub example: &'static str,
    pub ruleset: fn() -> F,
}

/// A way to write rulesets that have no name.
pub struct Form {
    /// The word that it starts with, if any, and a position that shows its use.
    pub keyword: Option<(&'static str, &'static str)>,
    /// Its entry in the list of rulesets.
    pub help: String,
}

/// How a family's positions and moves read as text.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Neighbouring components of one ruleset are written as a list, as in `nim:3,4,5`.
    pub lists_states: bool,
    /// A state may be any word, so one without a ruleset cannot be told by its first letter.
    pub has_named_states: bool,
    /// A move's text says which component it is made in.
    pub step_shows_state: bool,
    /// A move's text says what it leaves.
    pub step_shows_result: bool,
}

impl Style {
    pub const PLAIN: Self = Self {
        lists_states: false,
        has_named_states: false,
        step_shows_state: false,
        step_shows_result: false,
    };
}

/// A proof that a position is won.
pub struct KnownWin<Step> {
    /// The winning move that the proof names. Others may win too.
    pub step: Option<Step>,
}
