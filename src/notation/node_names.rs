//! The names of nodes: what they may be, how they are spelled, and a compact list of them.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::base::error::Result;
use crate::notation::is_space;
use crate::notation::spreadsheet::respelled_number;
use crate::theory::NodeId;

/// Undoes what editors do to a name unasked: non-breaking spaces, and accents that are encoded
/// apart from their letters.
pub fn composed(written: &str) -> Cow<'_, str> {
    let plain_space = |c: char| if is_space(c) && !c.is_control() { ' ' } else { c };
    if written.is_ascii() { written.into() } else { written.nfc().map(plain_space).collect() }
}

/// The whole number that a table wrote as `12.0`, `-1.0` or `1E+06`.
pub fn whole_number(written: &str) -> Result<Option<String>> {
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
