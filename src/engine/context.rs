//! What a lookup may use, and what it gives back.

use std::fmt;

use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::theory::Fact;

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

impl Sources {
    /// The words that a user chooses among.
    #[doc(hidden)]
    pub const NAMED: &[(&str, Self)] =
        &[("auto", Self::Auto), ("database", Self::Database), ("search", Self::Search)];
}

/// Where an answer came from: the slowest method that it needed.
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

    /// The source of what a table says.
    pub(super) fn of_table(is_by_period: bool) -> Self {
        if is_by_period { Self::Period } else { Self::Database }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How far a lookup may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Formulas and what is stored.
    Stored,
    /// Also what searches have found. That depends on earlier queries, so it is only for what this
    /// query has searched, or after a limit has stopped it.
    Recall,
    Search,
}

/// What a lookup may use.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub budget: &'a Budget,
    pub effort: Effort,
}

impl<'a> Context<'a> {
    pub fn new(sources: Sources, budget: &'a Budget) -> Self {
        let effort = if sources == Sources::Database { Effort::Stored } else { Effort::Search };
        Self { budget, effort }
    }

    pub fn with(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    pub fn within(self, budget: &'a Budget) -> Self {
        Self { budget, ..self }
    }

    /// The same, except that no new search starts.
    pub fn without_search(self) -> Self {
        self.with(self.effort.min(Effort::Recall))
    }

    pub fn may_search(self) -> bool {
        self.effort == Effort::Search
    }

    /// Every search starts with this.
    pub fn begin_search(self) -> Result<(), Stop> {
        self.budget.begin_long_work()
    }
}

/// What is known of a component's value, which may be nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Finding {
    pub fact: Fact,
    /// `None` if nothing is known.
    pub source: Option<Source>,
    /// Whether a search for this very component gave it.
    pub is_searched: bool,
    /// The limit that kept it from finding more.
    pub stop: Option<Stop>,
}

impl Finding {
    pub fn new(fact: Fact, source: Source) -> Self {
        Self { fact, source: (fact != Fact::NOTHING).then_some(source), ..Self::default() }
    }

    /// Both together; `None` if they contradict each other.
    #[inline]
    pub fn and(self, more: Self) -> Option<Self> {
        let fact = self.fact.and(more.fact)?;
        Some(if fact == self.fact { self } else { Self { fact, ..more } })
    }
}

/// What was looked for, or why it is not known.
#[derive(Clone, Copy, Debug)]
pub enum Lookup<T> {
    Found(T),
    /// With the limit that was met; `None` if search was not allowed.
    Unknown(Option<Stop>),
}

impl<T> Lookup<T> {
    /// A limit makes something unknown. Any other error is a failure.
    pub fn stopped_by(error: Error) -> Result<Self> {
        match error {
            Error::Stopped(stop) => Ok(Self::Unknown(Some(stop))),
            failure => Err(failure),
        }
    }

    pub fn within_limits(result: Result<T>) -> Result<Self> {
        result.map(Self::Found).or_else(Self::stopped_by)
    }

    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(found) => Some(found),
            Self::Unknown(_) => None,
        }
    }
}
