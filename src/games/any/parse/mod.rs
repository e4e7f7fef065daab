//! Reading positions and rulesets as people type them. Each family reads its own parts.

mod rulesets;
#[cfg(test)]
mod tests;

use std::str::FromStr;

#[cfg(feature = "cli")]
pub use self::rulesets::{forms, named_rulesets};
use super::dispatch::Member;
use super::{Part, Position, Ruleset};
use crate::base::error::{Error, Result};
use crate::base::limits::LINE_BYTES;
use crate::base::text::{quoted, shell_word, shortened};
use crate::games::heaps::row::Row;
use crate::games::traits::Notation;
use crate::games::{Rules, with_rules};
use crate::notation::{Cursor, number, whole};

const SUM_EXAMPLE: &str = "grundy:5,8 + nim:3";

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_position(text, None)
    }
}

impl FromStr for Ruleset {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        whole(text, "kayles", rulesets::read)
    }
}

/// Reads a sum. With a `game`, the first term may be a bare state of it.
pub fn parse_position(text: &str, game: Option<&Ruleset>) -> Result<Position> {
    if text.len() > LINE_BYTES {
        let cause = format!("the position is longer than the limit of {LINE_BYTES} bytes");
        return Err(Error::input(cause));
    }
    let mut cursor = Cursor::new(text);
    let mut position = Position::new(Vec::new());
    if cursor.at_end() {
        return Err(Error::with_example("no position was given", SUM_EXAMPLE));
    }
    match game.filter(|game| !names_its_ruleset(cursor, game)) {
        Some(game) => read_states(&mut cursor, game, &mut position)?,
        None => read_term(&mut cursor, &mut position)?,
    }
    while cursor.eat('+') {
        // A bare code after a plus could be a sum of decimals, so with a game it needs its colon.
        let is_unnamed = game.is_some_and(|game| !names_its_ruleset(cursor, game));
        if is_unnamed || !rulesets::starts(cursor) {
            return Err(Error::with_example(
                "a `+` must come before a ruleset or `*`",
                SUM_EXAMPLE,
            ));
        }
        read_term(&mut cursor, &mut position)?;
    }
    if cursor.at_end() { Ok(position) } else { Err(leftover(cursor)) }
}

/// Whether a line that may be a bare state of `game` begins with a ruleset instead.
fn names_its_ruleset(mut cursor: Cursor<'_>, game: &Ruleset) -> bool {
    let has_named_states = with_rules!(game, |rules| rules.style()).has_named_states;
    match cursor.peek() {
        Some('*') => true,
        // A line such as `x` is more likely the header of a column than a row.
        Some('I' | 'X') if Row::starts(cursor) => false,
        Some(first) if first.is_alphabetic() && !has_named_states => true,
        Some('"') | None => false,
        Some(_) => first_term(cursor.rest()).contains(':'),
    }
}

/// The text before the first `+` that joins two terms. One within braces is part of a ruleset.
fn first_term(text: &str) -> &str {
    let mut is_in_braces = false;
    let ends_term = |c| {
        is_in_braces = c == '{' || is_in_braces && c != '}';
        c == '+' && !is_in_braces
    };
    text.split(ends_term).next().unwrap_or(text)
}

fn read_term(cursor: &mut Cursor<'_>, position: &mut Position) -> Result<()> {
    if cursor.eat('*') {
        // A lone star is the nimber 1, as in the books.
        let is_bare = matches!(cursor.peek(), None | Some('+'));
        let heap = if is_bare { 1 } else { number::read(cursor)? };
        return read_term(&mut Cursor::new(&format!("nim:{heap}")), position);
    }
    let ruleset = rulesets::read(cursor)?;
    cursor.eat(':');
    read_states(cursor, &ruleset, position)
}

fn read_states(cursor: &mut Cursor<'_>, ruleset: &Ruleset, position: &mut Position) -> Result<()> {
    if let Rules::HeapRules(rules) = &ruleset.0
        && let Some(row) = Row::read(rules, cursor)?
    {
        return push(position, Part::Row(row));
    }
    with_rules!(ruleset, |rules| {
        if matches!(cursor.peek(), None | Some('+')) {
            let name = shortened(&ruleset.to_string(), 60).into_owned();
            let example = shell_word(&format!("{name}:{}", rules.example_state()));
            return Err(Error::with_example(format!("`{name}` needs a state"), &example));
        }
        rules.read_states(cursor, &mut |state| {
            push(position, Part::Single(Clone::clone(rules).into_component(state)))
        })
    })
}

fn push(position: &mut Position, part: Part) -> Result<()> {
    let added = if let Part::Row(row) = &part { row.heaps().len() } else { 1 };
    position.check_size(added)?;
    position.push(part);
    Ok(())
}

/// The error for text that follows a whole position.
fn leftover(mut cursor: Cursor<'_>) -> Error {
    let rest = quoted(cursor.rest());
    if cursor.rest().starts_with("**") {
        let cause = format!("cannot read {rest}: `*` starts a Nim heap");
        return Error::with_example(cause, "nim:2^10 or nim:2 + *10");
    }
    let cause = if cursor.peek() == Some('*') || rulesets::read(&mut cursor).is_ok() {
        format!("a second ruleset needs a `+` before {rest}")
    } else {
        format!("cannot read {rest}")
    };
    Error::with_example(cause, SUM_EXAMPLE)
}
