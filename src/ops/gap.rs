//! What is missing from an answer, and what it would take to find it.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use bytesize::ByteSize;

use super::{Database, Job, catalogue};
use crate::advice;
use crate::budget::{Cost, Stop};
use crate::error::{Error, Result};
use crate::games::Ruleset;
use crate::notation::Bound;
use crate::store::Kind;
use crate::tables::shortage;
use crate::text::{counted, shortened};

/// More memory than this, or more seconds, is beyond any machine.
const CONCEIVABLE: (ByteSize, f64) = (ByteSize::tib(64), 3e9);
/// A build that takes longer than this many seconds is not advised.
const LONGEST_BUILD: f64 = 1e6;
/// How long a period is sought that would let a build of any size end early.
const PERIOD_TRIAL: Duration = Duration::from_millis(20);

/// Why part of an answer is missing. It displays as a sentence.
#[derive(Clone, Debug)]
pub struct Gap {
    missing: String,
    stop: Option<Stop>,
    remedy: Option<Remedy>,
    /// What a search would need, if its game can say.
    search: Option<Cost>,
}

/// The table that would close a gap.
#[derive(Clone, Debug)]
pub struct Remedy {
    pub ruleset: Ruleset,
    pub kind: Kind,
    pub to: Bound,
}

/// The limit at which a lookup gave up; `None` if it was not allowed to search. A real failure
/// stays an error.
pub fn limit_behind(error: Error) -> Result<Option<Stop>> {
    match error {
        Error::Stopped(stop) => Ok(Some(stop)),
        Error::Unknown(_) => Ok(None),
        failure => Err(failure),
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

    /// The gap that an error leaves, or the error itself if it is a real failure.
    pub(crate) fn left_by(error: Error, what: &str, of: &dyn fmt::Display) -> Result<Self> {
        Ok(Self::about(what, of, limit_behind(error)?))
    }

    pub(crate) fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub(crate) fn with_search(self, search: Option<Cost>) -> Self {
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

impl Database {
    /// Says why something is unknown, and roughly what it would take to find it.
    pub fn advise(&self, gap: &Gap) -> String {
        let table =
            gap.remedy.as_ref().filter(|remedy| remedy.to != Bound::Whole).and_then(|remedy| {
                Some((catalogue::layout_of(&remedy.ruleset, remedy.kind)?, remedy.to))
            });
        let Some((layout, to)) = table else {
            return format!("{gap}{}", gap.search.map_or_else(|| limit_flag(gap), search_needs));
        };
        // A table that cannot even be estimated has more positions than a file can number.
        let table_cost =
            layout.estimate(to).map_or(Cost::new(f64::MAX, f64::MAX), |table| table.cost);
        let fits = |path: &Path| shortage(None, Some(path), &*layout, to, &Job::default().budget());
        let is_slow =
            gap.search.iter().chain([&table_cost]).any(|cost| cost.least_seconds > LONGEST_BUILD);
        let has_room = self.path().is_some_and(|path| matches!(fits(&path), Ok(None)));
        let trial = Job::default().budget().at_most(PERIOD_TRIAL);
        let ends_early = !has_room && matches!(layout.when_too_large(to, &trial), Ok(None));
        let can_build = ends_early || has_room && !is_slow;
        let needs = match gap.search {
            _ if ends_early => String::new(),
            Some(cost) if is_conceivable(cost) || !can_build => search_needs(cost),
            _ if !is_conceivable(table_cost) => search_needs(table_cost),
            // The table's estimate is a lower bound, which says little of one that fits.
            _ if can_build => limit_flag(gap),
            _ => format!("; its table would need at least {}", in_words(table_cost)),
        };
        let build =
            format!("; `{}` would find it", self.build_command(&layout.build_arguments(to)));
        format!("{gap}{needs}{}", if can_build { advice::only(&build) } else { "" })
    }
}

fn is_conceivable(cost: Cost) -> bool {
    cost.memory <= CONCEIVABLE.0 && cost.least_seconds <= CONCEIVABLE.1
}

fn search_needs(cost: Cost) -> String {
    if !is_conceivable(cost) {
        return "; with these methods, computing that far is beyond any machine".into();
    }
    format!(
        "; a search would need roughly {}{}",
        in_words(cost),
        advice::only(" (--time-limit, --memory-limit)")
    )
}

fn limit_flag(gap: &Gap) -> String {
    let flag = match gap.stop {
        Some(Stop::Time) => " (--time-limit)",
        Some(Stop::Memory) => " (--memory-limit)",
        Some(Stop::Interrupted) | None => "",
    };
    advice::only(flag).into()
}

fn in_words(cost: Cost) -> String {
    const UNITS: [(&str, f64); 4] =
        [("year", 31_557_600.0), ("day", 86_400.0), ("hour", 3600.0), ("minute", 60.0)];
    let fitting = UNITS.into_iter().find(|(_, seconds)| cost.least_seconds >= 2.0 * seconds);
    let (unit, seconds) = fitting.unwrap_or(("second", 1.0));
    let count = (cost.least_seconds / seconds).ceil().max(1.0) as u64;
    format!("{} and {} of memory", counted(count, unit), cost.memory.max(ByteSize::mib(1)))
}
