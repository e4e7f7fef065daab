//! The names of nodes: what they may be, how they are spelled, and a compact list of them.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::limits::NAME_BYTES;
use crate::notation::is_space;
use crate::notation::spreadsheet::respelled_number;
use crate::text::{is_control, quoted};
use crate::theory::NodeId;

pub fn check_name(name: &str) -> Result<()> {
    let fault = if name.is_empty() {
        "is empty".into()
    } else if name.len() > NAME_BYTES {
        format!("is longer than the limit of {NAME_BYTES} bytes")
    } else if name.chars().any(is_control) {
        "holds a control character".into()
    } else {
        return Ok(());
    };
    Err(Error::with_example(format!("the name {} {fault}", quoted(name)), "graph(fib):start"))
}

/// Undoes what editors do to a name unasked: non-breaking spaces, and accents that are encoded
/// apart from their letters.
pub(super) fn composed(written: &str) -> Cow<'_, str> {
    let plain_space = |c: char| if is_space(c) && !c.is_control() { ' ' } else { c };
    if written.is_ascii() { written.into() } else { written.nfc().map(plain_space).collect() }
}

/// Refuses a word without quotes that programs and people write where they have no value.
pub(super) fn refuse_missing_value(word: &str) -> Result<()> {
    let is_mark = matches!(word, "NA" | "N/A" | "n/a" | "#N/A" | "<NA>" | "NaN" | "nan" | "\\N");
    if is_mark || matches!(word, "NULL" | "null" | "None" | "-" | "#") || word.starts_with("# ") {
        let cause = "a node, or does it stand for none? Put a name in double quotes, or delete it";
        return Err(Error::input(format!("is {} {cause}", quoted(word))));
    }
    Ok(())
}

/// The whole number that a table wrote as `12.0`, `-1.0` or `1E+06`.
pub(super) fn whole_number(written: &str) -> Result<Option<String>> {
    let (sign, digits) = written.split_at(written.starts_with('-').into());
    Ok(respelled_number(digits)?.map(|number| format!("{sign}{number}")))
}

/// The names under which to look for a typed node, in this order: as typed, then as the reader of
/// a table would have stored it.
pub fn spellings(typed: &str) -> impl Iterator<Item = Result<Cow<'_, str>>> {
    let stored = std::iter::once_with(move || {
        Ok(whole_number(typed)?.map_or_else(|| composed(typed), Cow::from))
    });
    std::iter::once(Ok(typed.into())).chain(stored)
}

/// Names by their ids, in one allocation of less than 4 GiB.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    text: String,
    ends: Vec<u32>,
}

impl Names {
    /// `None` if the names no longer fit.
    pub fn push(&mut self, name: &str) -> Option<NodeId> {
        self.ends.push(u32::try_from(self.text.len() + name.len()).ok()?);
        self.text.push_str(name);
        Some(NodeId(self.ends.len() as u32 - 1))
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, id: NodeId) -> &str {
        let start = id.index().checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start as usize..self.ends[id.index()] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as u32).map(|id| self.get(NodeId(id)))
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }
}
