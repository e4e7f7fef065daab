//! Answers as text for people, and as JSON and CSV for programs.

pub mod csv;
mod cycles;
mod explain;
pub mod json;
pub mod letter;
mod misere;
pub mod text;

use std::fmt::{self, Write};

use crate::engine::{Answer, Explanation, ListedMove, MoveChoice};
use crate::games::Position;
use crate::theory::Play;

/// A longer position after a move is left out.
const LONGEST_RESULT: usize = 10_000;

pub struct Reply {
    pub position: Position,
    pub play: Play,
    pub choice: MoveChoice,
    /// Whether the remoteness was asked for.
    pub has_remoteness: bool,
    pub answer: Answer,
    pub explanation: Option<Explanation>,
}

/// Fails at its limit, so that a huge sum is not written out for each of its moves.
struct Capped {
    text: String,
    room: usize,
}

impl Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.room = self.room.checked_sub(text.chars().count()).ok_or(fmt::Error)?;
        self.text.write_str(text)
    }
}

/// The whole position after a move, unless it is longer than `most` characters.
fn result_within(
    position: &Position,
    listed: &ListedMove,
    after: &Position,
    most: usize,
) -> Option<String> {
    within(position.shown_after(listed.component, &listed.step, after), most)
}

/// The text in its alternate form, unless it is longer than `most` characters.
fn within(text: impl fmt::Display, most: usize) -> Option<String> {
    let mut capped = Capped { text: String::new(), room: most };
    write!(capped, "{text:#}").ok().map(|()| capped.text)
}
