//! How a game's states look on paper and on the screen.

use super::Game;
use crate::base::error::Result;
use crate::picture::Drawing;

/// What `plot` and `play` show of a game. One without a board is drawn as the graph of its moves.
pub trait Board<G: Game> {
    /// Draws a state, with a move marked in it. One that no page could hold fails with
    /// [`too_large`](crate::picture::too_large).
    ///
    /// With a move, it also says where that is [clicked](Drawing::click) in the explorer.
    fn picture(&self, state: &G::State, marked: Option<&G::Move>) -> Result<Drawing>;

    /// The state as lines of text. One that is too large for a terminal has none.
    fn lines(&self, state: &G::State) -> Vec<String>;

    /// The lines that stand below an answer, with its move marked, if the move needs them.
    fn answer_lines(&self, _state: &G::State, _marked: Option<&G::Move>) -> Vec<String> {
        Vec::new()
    }

    /// A move as an order, such as "take 2 from 5", if it is not written as one. It starts with a
    /// verb that takes a plain "s" after "the computer", and it reads back when a player types it.
    fn move_in_words(&self, _state: &G::State, _step: &G::Move) -> Option<String> {
        None
    }
}
