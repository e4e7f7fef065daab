//! The words that answers, explanations and games in progress share.

use std::fmt;
use std::fmt::Write;

use crate::base::text::{counted, shortened};
use crate::engine::ListedMove;
use crate::games::{Component, Position, Ruleset};
use crate::theory::Play;
use crate::theory::cycles::SmithValue;

/// Components whose values are listed, and rulesets whose rules are.
pub const SHOWN_PARTS: usize = 12;

pub const LINE: usize = 100;
/// A longer position after a move is left out.
pub const LONGEST_RESULT: usize = 10_000;

pub fn short_position(position: &Position) -> String {
    let whole = position.to_string();
    match shortened(&whole, 2 * LINE) {
        short if short.len() == whole.len() => whole,
        short => format!("{short} ({})", counted(position.components().len() as u64, "component")),
    }
}

pub fn short_component(component: &Component) -> String {
    shortened(&component.to_string(), 40).into_owned()
}

/// A sentence for the rules of each game in the position, and one for who wins at the end.
pub fn rules(position: &Position, play: Play) -> Vec<String> {
    let rulesets: indexmap::IndexSet<_> =
        position.components().iter().map(Component::ruleset).collect();
    let sentence = |ruleset: &Ruleset| {
        let (name, code) = (ruleset.to_string(), ruleset.canonical());
        let code = if code == name || code.starts_with("rule(") {
            String::new()
        } else {
            format!(" ({code})")
        };
        let rules = ruleset.in_words();
        format!("Rules of {}{code}: {}.", shortened(&name, 40), shortened(&rules, 4 * LINE))
    };
    let fate = if play == Play::Misere { "wins (misère play)" } else { "loses" };
    let ending = format!("A player who cannot move {fate}.");
    rulesets.iter().take(SHOWN_PARTS).map(sentence).chain([ending]).collect()
}

pub fn short_value(value: &SmithValue) -> String {
    shortened(&value.to_string(), 60).into_owned()
}

/// Fails at its limit, so that a huge sum is not written out for each of its moves.
struct Capped {
    text: String,
    room: usize,
}

impl fmt::Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.room = self.room.checked_sub(text.chars().count()).ok_or(fmt::Error)?;
        self.text.write_str(text)
    }
}

/// The whole position after a move, unless it is longer than `most` characters.
pub fn result_within(
    position: &Position,
    listed: &ListedMove,
    after: &Position,
    most: usize,
) -> Option<String> {
    within(position.shown_after(listed.component, &listed.step, after), most)
}

/// The text in its alternate form, unless it is longer than `most` characters.
pub fn within(text: impl fmt::Display, most: usize) -> Option<String> {
    let mut capped = Capped { text: String::new(), room: most };
    write!(capped, "{text:#}").ok().map(|()| capped.text)
}
