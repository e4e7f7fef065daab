//! How a game's rulesets, states and moves are written and read.

use std::fmt;

use serde::Serialize;

use super::Game;
use crate::base::budget::{Budget, Work};
use crate::base::error::Result;
use crate::base::text::JsonNumber;
use crate::notation::{Cursor, TypedMove};
use crate::theory::Heap;

/// The default reader of moves tries this many.
const MOST_MOVES_TO_READ: usize = 100_000;

/// Takes a state that has been read.
pub type Push<'a, State> = &'a mut dyn FnMut(State) -> Result<()>;

/// The text of a game.
pub trait Notation: Game {
    const FAMILY: Family<Self>;

    /// The rules in a sentence, without a capital or a full stop.
    fn in_words(&self) -> String;

    fn style(&self) -> Style {
        Self::FAMILY.style
    }

    /// Reads what follows the ruleset in a position: one state, or several that form a sum.
    fn read_states(&self, cursor: &mut Cursor<'_>, push: Push<'_, Self::State>) -> Result<()>;

    /// Writes a move. Without a [`Board`](super::Board), it is an order such as "take 2".
    fn write_move(step: &Self::Move, f: &mut fmt::Formatter<'_>) -> fmt::Result;

    /// The fields that describe a move in JSON and in Python.
    fn move_fields(step: &Self::Move) -> Fields;

    /// The move that a player means, legal or not. Every move reads back as it is written.
    ///
    /// By default it is the first legal move that is written so, or else with the same numbers.
    fn read_move(&self, state: &Self::State, typed: &TypedMove<'_>) -> Option<Self::Move> {
        let (budget, mut same_numbers) = (Budget::unlimited().at_most(Work::SECOND), None);
        for step in self.moves(state, &budget).map_while(Result::ok).take(MOST_MOVES_TO_READ) {
            let text = fmt::from_fn(|f| Self::write_move(&step, f)).to_string();
            if text.eq_ignore_ascii_case(typed.text.trim()) {
                return Some(step);
            }
            if !typed.numbers.is_empty() && TypedMove::new(&text).numbers == typed.numbers {
                same_numbers.get_or_insert(step);
            }
        }
        same_numbers
    }

    /// How a player types a move, in a sentence. It has no example, since play adds a legal one.
    fn move_help(&self) -> &'static str {
        "Write a move as `moves` lists it, or only its numbers."
    }

    /// Reads a ruleset in one of the family's [forms](Family::forms). At any other text it leaves
    /// the cursor where it is.
    fn read_ruleset(_cursor: &mut Cursor<'_>) -> Result<Option<Self>> {
        Ok(None)
    }

    /// Whether one of those forms starts here, with something other than a letter.
    fn starts_ruleset(_cursor: Cursor<'_>) -> bool {
        false
    }

    /// The one spelling that all names of the ruleset share. It is the key of its tables, so it
    /// never changes once it is released.
    fn canonical(&self) -> String {
        self.to_string()
    }

    /// A state for messages that show the notation.
    fn example_state(&self) -> &'static str {
        let named = Self::FAMILY.named.iter().find(|named| (named.ruleset)() == *self);
        named.map_or("5,3", |named| named.example)
    }
}

/// What holds for all rulesets of a family. A game takes what it lacks from [`Family::PLAIN`].
pub struct Family<G: 'static> {
    /// The rulesets that have a name.
    pub named: &'static [Named<G>],
    /// The ways to write a ruleset that has no name, such as `sub(1,3,4)`.
    pub forms: &'static [Form],
    pub style: Style,
    /// Regular expressions for small components, which the conformance suite checks against the
    /// plain solver. A game that is read from a file gets the graph g, with the nodes n0 to n7.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the tests read it"))]
    pub samples: &'static [&'static str],
}

impl<G> Family<G> {
    pub const PLAIN: Self = Self { named: &[], forms: &[], style: Style::PLAIN, samples: &[] };
}

/// A ruleset that has a name.
pub struct Named<G> {
    /// In lower case, the usual name first.
    pub names: &'static [&'static str],
    /// A state, for examples.
    pub example: &'static str,
    pub ruleset: fn() -> G,
}

/// A way to write rulesets that have no name.
pub struct Form {
    /// The word that it starts with, if any.
    pub keyword: Option<&'static str>,
    /// Positions that show its use.
    pub examples: &'static [&'static str],
    /// What it means, in lines that fit a terminal.
    pub help: &'static str,
}

/// How a family's positions and moves read as text.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Neighbouring components of one ruleset are written as a list, as in `nim:3,4,5`.
    pub lists_states: bool,
    /// A state may be any word, so one without a ruleset cannot be told by its first letter.
    pub has_named_states: bool,
    /// A move's text says which component it is made in.
    pub move_shows_state: bool,
    /// A move's text says what it leaves.
    pub move_shows_result: bool,
}

impl Style {
    pub const PLAIN: Self = Self {
        lists_states: false,
        has_named_states: false,
        move_shows_state: false,
        move_shows_result: false,
    };
}

/// The fields of a move, by name.
pub type Fields = Vec<(&'static str, Field)>;

/// What a field of a move holds.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Field {
    Number(JsonNumber),
    Text(String),
    List(Vec<Field>),
}

impl From<u64> for Field {
    fn from(number: u64) -> Self {
        Self::Number(JsonNumber(number))
    }
}

impl From<Heap> for Field {
    fn from(heap: Heap) -> Self {
        heap.0.into()
    }
}

impl From<&str> for Field {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl Field {
    pub fn list(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
