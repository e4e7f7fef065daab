//! Reading the set of a subtraction game: `(1,3,4)`, `-1..3`, `(3..)`, `({2,3})`, `(squares)`.

use crate::base::error::{Error, Result};
use crate::base::limits::SET_TERMS;
use crate::base::text::quoted;
use crate::games::heaps::{Span, SubtractionSet};
use crate::notation::{Cursor, nearest, number, open_bracket, refuse_thousands};

pub const SUBTRACTION: SetWording = SetWording {
    noun: "subtraction set",
    example: "'sub(1,3,4):10', sub-1..3:9 or sub-squares:100",
};
const ALL_BUT_EXAMPLE: &str = "'allbut(2,3,5):40'";

/// How messages speak of a set.
#[derive(Clone, Copy)]
pub struct SetWording {
    pub noun: &'static str,
    pub example: &'static str,
}

impl SetWording {
    fn refuse<T>(self, cause: impl std::fmt::Display) -> Result<T> {
        Err(Error::with_example(cause, self.example))
    }
}

/// Reads what follows `allbut`.
pub fn read_all_but(cursor: &mut Cursor<'_>) -> Result<SubtractionSet> {
    match read(cursor, SUBTRACTION)? {
        SubtractionSet::Finite(excluded) => Ok(SubtractionSet::all_but(excluded)),
        _ => Err(Error::with_example(
            "`allbut` takes a finite list of numbers and ranges",
            ALL_BUT_EXAMPLE,
        )),
    }
}

/// Reads what follows `sub`, or another keyword that takes a set.
pub fn read(cursor: &mut Cursor<'_>, wording: SetWording) -> Result<SubtractionSet> {
    let noun = wording.noun;
    let Some(outer) = open_bracket(cursor) else {
        return wording.refuse(format!(
            "a {noun} needs brackets; the shell removes {{ }} unless the position is in quotes"
        ));
    };
    // Books write S({2,3}), and CGSuite has a list within the parentheses.
    let is_nested = outer == Some(')') && matches!(cursor.peek(), Some('{' | '['));
    let inner = if is_nested { open_bracket(cursor).flatten() } else { None };
    let set = match cursor.peek() {
        Some(first) if first.is_alphabetic() => read_name(cursor, wording)?,
        next if next == inner.or(outer) => return wording.refuse(format!("the {noun} is empty")),
        _ => read_terms(cursor, outer.is_some(), wording)?,
    };
    // The catalogue spells `1..2` as `1,2`, and that must be readable too.
    if set.to_string().matches(',').count() >= SET_TERMS {
        return too_many_terms(wording);
    }
    if cursor.peek() == Some('-') {
        return wording.refuse("a range is written with two points");
    }
    for close in inner.into_iter().chain(outer) {
        if !cursor.eat(close) {
            return match cursor.rest() {
                "" => wording.refuse(format!("the {noun} lacks its `{close}`")),
                rest => wording
                    .refuse(format!("the {noun} needs its `{close}` before {}", quoted(rest))),
            };
        }
    }
    Ok(set)
}

fn too_many_terms<T>(wording: SetWording) -> Result<T> {
    let noun = wording.noun;
    wording.refuse(format!("the {noun} has more than the limit of {SET_TERMS} terms"))
}

fn read_name(cursor: &mut Cursor<'_>, wording: SetWording) -> Result<SubtractionSet> {
    let word = cursor.take_while(|c| c.is_alphanumeric() || "-_".contains(c));
    let word = word.to_lowercase().replace('_', "-");
    if let Some((_, set, _)) = SubtractionSet::NAMED.into_iter().find(|(name, ..)| *name == word) {
        return Ok(set);
    }
    let known = SubtractionSet::NAMED.map(|(name, ..)| name);
    let hint = match nearest(&word, known.into_iter()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the named sets are {}", known.join(", ")),
    };
    wording.refuse(format!("unknown set {}; {hint}", quoted(&word)))
}

fn read_terms(
    cursor: &mut Cursor<'_>,
    bracketed: bool,
    wording: SetWording,
) -> Result<SubtractionSet> {
    let noun = wording.noun;
    let mut spans = Vec::new();
    let mut open_from: Option<u64> = None;
    for term in 0..SET_TERMS {
        refuse_ellipsis(*cursor)?;
        if term > 0 {
            refuse_thousands(*cursor)?;
        }
        let first = number::read(cursor)?;
        if first == 0 {
            return wording
                .refuse(format!("a {noun} cannot hold 0, since the game would never end"));
        }
        match read_end_of_range(cursor, first)? {
            Some(last) if last < first => {
                return wording.refuse(format!("the range {first}..{last} runs backwards"));
            }
            Some(last) => spans.push(Span { first, last }),
            None => open_from = Some(open_from.map_or(first, |from| from.min(first))),
        }
        if cursor.eat_any(&[',', ';']).is_none() && !(bracketed && number::starts(*cursor)) {
            return Ok(match open_from {
                Some(first) => SubtractionSet::open_ended(spans, first),
                None => SubtractionSet::finite(spans),
            });
        }
    }
    too_many_terms(wording)
}

/// The last number of the term that starts with `first`; `None` if it has no end.
fn read_end_of_range(cursor: &mut Cursor<'_>, first: u64) -> Result<Option<u64>> {
    refuse_ellipsis(*cursor)?;
    let mut ahead = *cursor;
    ahead.rest();
    if !ahead.eat_touching("..") {
        return Ok(Some(first));
    }
    *cursor = ahead;
    if cursor.peek().is_none_or(|next| ")}],;:".contains(next)) {
        return Ok(None);
    }
    number::read(cursor).map(Some)
}

fn refuse_ellipsis(mut cursor: Cursor<'_>) -> Result<()> {
    if ["...", "…"].iter().any(|dots| cursor.rest().starts_with(dots)) {
        let known = SubtractionSet::NAMED.map(|(name, ..)| name).join(", ");
        return Err(Error::with_example(
            format!(
                "a pattern with `...` is not guessed; write a range with two points, or one of {known}"
            ),
            "'sub(1..9):20', 'sub(3..):20' or 'sub(powers-of-2):20'",
        ));
    }
    Ok(())
}
