//! What is missing from an answer, and why.

use std::fmt;

use crate::base::budget::{Cost, Stop};
use crate::base::text::shortened;
use crate::games::{Component, Ruleset};
use crate::notation::Bound;
use crate::theory::Kind;

/// Why part of an answer is missing. It displays as a sentence.
#[derive(Clone, Debug)]
pub struct Gap {
    missing: String,
    stop: Option<Stop>,
    pub(crate) remedy: Option<Box<Remedy>>,
    /// What a search would need, if its game can say.
    pub(crate) search: Option<Cost>,
}

/// The table that would close a gap.
#[derive(Clone, Debug)]
pub struct Remedy {
    pub ruleset: Ruleset,
    pub kind: Kind,
    pub to: Bound,
}

impl Remedy {
    /// The least table of this kind, or else of values, that holds the component.
    pub(super) fn for_component(component: &Component, kind: Kind) -> Option<Self> {
        let (ruleset, to) =
            (component.ruleset(), component.bound().filter(|&to| to != Bound::Whole)?);
        let has_kind = ruleset.table_spec().is_some_and(|spec| spec.kinds.contains(&kind));
        Some(Self { ruleset, kind: if has_kind { kind } else { Kind::Values }, to })
    }
}

impl Gap {
    pub(crate) fn new(missing: String, stop: Option<Stop>) -> Self {
        Self { missing, stop, remedy: None, search: None }
    }

    /// The gap in `what` is known `of` a position, such as "the value of" a component.
    pub(crate) fn about(what: &str, of: &dyn fmt::Display, stop: Option<Stop>) -> Self {
        Self::new(format!("{what} {}", shortened(&of.to_string(), 100)), stop)
    }

    pub(crate) fn with_remedy(self, remedy: Option<Remedy>) -> Self {
        Self { remedy: remedy.map(Box::new), ..self }
    }

    pub(super) fn with_search(self, search: Option<Cost>) -> Self {
        Self { search, ..self }
    }

    /// The limit that was met; `None` if search was not allowed.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.stop {
            Some(stop) => write!(f, "{} is not known: {stop}", self.missing),
            None => write!(f, "{} is not in the database, and search is off", self.missing),
        }
    }
}
