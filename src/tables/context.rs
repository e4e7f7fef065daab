//! What a lookup may use, and where its result came from.

use std::fmt;

use super::Layout;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::store::{Shelf, Stored};

/// Where an answer may come from. Formulas are always allowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sources {
    /// What is stored, then live search.
    #[default]
    Auto,
    /// Never search.
    Database,
    /// Ignore stored values.
    Search,
}

/// Where an answer came from: the last of these that any part of it needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Source {
    /// A theorem that holds at any size.
    Formula,
    /// A proved period.
    Period,
    /// A stored table.
    Database,
    /// Live search.
    Search,
}

impl Source {
    /// The name in JSON and CSV.
    pub fn name(self) -> &'static str {
        match self {
            Self::Formula => "formula",
            Self::Period => "period",
            Self::Database => "database",
            Self::Search => "search",
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a lookup may use.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub shelf: &'a Shelf,
    pub sources: Sources,
    pub budget: &'a Budget,
    may_search: bool,
}

impl<'a> Context<'a> {
    pub fn new(shelf: &'a Shelf, sources: Sources, budget: &'a Budget) -> Self {
        Self { shelf, sources, budget, may_search: sources != Sources::Database }
    }

    /// The same context, in which no new search may start. What earlier ones found still serves.
    pub fn without_search(self) -> Self {
        Self { may_search: false, ..self }
    }

    pub fn with_budget(self, budget: &'a Budget) -> Self {
        Self { budget, ..self }
    }

    pub fn may_read(self) -> bool {
        self.sources != Sources::Search
    }

    pub fn may_search(self) -> bool {
        self.may_search
    }

    /// Fails with the error that stands for "unknown without a search", unless one may start.
    pub fn allow_search(self) -> Result<()> {
        if self.may_search { Ok(()) } else { Err(Error::Unknown(String::new())) }
    }
}

/// The tables of one ruleset and kind, each in a reader `T`. A file's catalogue is read only when
/// the files before it have nothing that serves.
pub struct TableCache<T> {
    layout: Box<dyn Layout>,
    open: fn(Stored) -> T,
    readers: Vec<T>,
    files_read: usize,
}

impl<T> TableCache<T> {
    pub fn new(layout: Box<dyn Layout>, open: fn(Stored) -> T) -> Self {
        Self { layout, open, readers: Vec::new(), files_read: 0 }
    }

    /// The first table that serves, if the context allows stored values.
    #[inline]
    pub fn find(
        &mut self,
        context: Context<'_>,
        serves: impl Fn(&T) -> bool,
    ) -> Result<Option<&mut T>> {
        Ok(self.position(context, serves)?.map(|place| &mut self.readers[place]))
    }

    /// Like `find`, but it gives the table's place in [`readers`](Self::readers).
    #[inline]
    pub fn position(
        &mut self,
        context: Context<'_>,
        serves: impl Fn(&T) -> bool,
    ) -> Result<Option<usize>> {
        if !context.may_read() {
            return Ok(None);
        }
        loop {
            if let Some(place) = self.readers.iter().position(&serves) {
                return Ok(Some(place));
            }
            let wants_starter = context.sources == Sources::Auto;
            let Some(store) = context.shelf.get(self.files_read, wants_starter)? else {
                return Ok(None);
            };
            self.readers.extend(self.layout.tables_in(store)?.into_iter().map(self.open));
            self.files_read += 1;
        }
    }

    /// The tables that have been met. After a `find` that failed, those are all.
    pub fn readers(&mut self) -> &mut [T] {
        &mut self.readers
    }
}
