//! How a family's positions look on paper and on the screen.

use std::fmt;

use super::Family;
use crate::error::Result;
use crate::picture::{Drawing, game_graph};

/// What `plot` and `play` show of a game. Every method has a default that suits any game.
pub trait Appearance: Family {
    /// Draws a state, with a move marked in it. By default this is the graph of its game.
    ///
    /// The ruleset comes from [`Probe::load`](super::Probe::load). A state that no page could hold
    /// fails with [`too_large`](crate::picture::too_large).
    fn picture(&self, state: &Self::State, marked: Option<&Self::Step>) -> Result<Drawing> {
        let options = |state: &Self::State| {
            let steps = self.moves(state).take(game_graph::MOST_MOVES + 1);
            steps.map(|step| self.after(state, &step)).collect()
        };
        game_graph::draw(state, marked.map(|step| self.after(state, step)).as_deref(), options)
    }

    /// A move as an order, such as "take 2 from 5". It starts with a verb that takes a plain "s"
    /// after "the computer", and it must read back when a player types it.
    fn move_in_words(&self, _state: &Self::State, step: &Self::Step) -> String {
        fmt::from_fn(|f| Self::write_step(step, f)).to_string()
    }

    /// The state as lines of text for `play`. One that is too large for a terminal has no lines.
    /// By default they are those of [`Family::draw`].
    fn lines(&self, state: &Self::State) -> Vec<String> {
        let mut text = Vec::new();
        self.draw(state, None, &mut text).expect("writing to memory does not fail");
        let unindented = |line: &str| line.strip_prefix("  ").unwrap_or(line).to_owned();
        String::from_utf8_lossy(&text).lines().map(unindented).collect()
    }

    /// How a player types a move in this ruleset, in a sentence. `play` adds a legal example.
    fn move_help(&self) -> &'static str {
        Self::MOVE_HELP
    }
}
