//! Reading the part of a term that says which game it is, and listing what may stand there.

use crate::base::error::{Error, Result};
use crate::base::text::{quoted, shell_word};
use crate::games::any::Member;
use crate::games::traits::{Form, Named, Notation};
use crate::games::{Ruleset, each_family};
use crate::notation::{Cursor, nearest, read_word};

/// A named ruleset of any family.
pub struct Listing {
    pub names: &'static [&'static str],
    pub example: &'static str,
    pub ruleset: Ruleset,
}

pub fn named_rulesets() -> Vec<Listing> {
    let listings = each_family!(|G| {
        let listing = |named: &Named<G>| Listing {
            names: named.names,
            example: named.example,
            ruleset: (named.ruleset)().into_ruleset(),
        };
        G::FAMILY.named.iter().map(listing).collect::<Vec<_>>()
    });
    listings.into_iter().flatten().collect()
}

/// The ways to write a ruleset that has no name.
pub fn forms() -> impl Iterator<Item = &'static Form> {
    each_family!(|G| G::FAMILY.forms).into_iter().flatten()
}

pub fn starts(mut cursor: Cursor<'_>) -> bool {
    cursor.peek().is_some_and(|c| c.is_alphabetic() || c == '*')
        || each_family!(|G| G::starts_ruleset(cursor)).contains(&true)
}

pub fn read(cursor: &mut Cursor<'_>) -> Result<Ruleset> {
    type Reader = fn(&mut Cursor<'_>) -> Result<Option<Ruleset>>;
    cursor.rest();
    let start = *cursor;
    for read_form in each_family!(|G| read_form::<G> as Reader) {
        if let Some(ruleset) = read_form(cursor)? {
            return Ok(ruleset);
        }
    }
    let word = read_word(cursor);
    if word.is_empty() {
        let cause = format!("{} is not a ruleset; name the game first", quoted(start.word()));
        return Err(Error::with_example(cause, "nim:3,4,5"));
    }
    let found = each_family!(|G| find_named::<G>(&word));
    found.into_iter().flatten().next().ok_or_else(|| unknown(&word))
}

fn read_form<G: Member>(cursor: &mut Cursor<'_>) -> Result<Option<Ruleset>> {
    Ok(G::read_ruleset(cursor)?.map(G::into_ruleset))
}

fn find_named<G: Member>(word: &str) -> Option<Ruleset> {
    let named = G::FAMILY.named.iter().find(|named| named.names.contains(&word))?;
    Some((named.ruleset)().into_ruleset())
}

/// The error for a word that names no ruleset, with the name that is most like it.
fn unknown(word: &str) -> Error {
    let mut known: Vec<(&str, String)> = Vec::new();
    for Listing { names, example, .. } in named_rulesets() {
        known.extend(names.iter().map(|&name| (name, format!("{name}:{example}"))));
    }
    known.extend(forms().filter_map(|form| Some((form.keyword?, shell_word(form.examples[0])))));
    let cause = format!("unknown ruleset {}", quoted(word));
    let likest = nearest(word, known.iter().map(|(name, _)| *name));
    match known.iter().find(|(name, _)| Some(*name) == likest) {
        Some((name, example)) => {
            Error::with_example(format!("{cause}; did you mean `{name}`?"), example)
        }
        None => {
            let cause = cause + "; the command `nimbase rulesets` lists them";
            Error::with_example(cause, "kayles:1,11")
        }
    }
}
