//! What it would take to find what an answer lacks.

use std::fmt;
use std::path::Path;

use bytesize::ByteSize;

use crate::base::budget::{Budget, Cost, Work};
use crate::base::text::counted;
use crate::engine::Gap;
use crate::notation::Bound;
use crate::tables::{layout_of, shortage};

/// A build that takes longer than this many seconds is not advised.
const LONGEST_BUILD: f64 = 1e6;
/// How much a period is sought that would let a build of any size end early.
const PERIOD_TRIAL: Work = Work::millis(20);

/// A gap, with the ways to close it. It displays as a sentence that names no file and no command.
#[derive(Clone, Debug)]
pub struct Advice {
    pub gap: Gap,
    pub needs: Needs,
    /// The arguments of a `build` that would close the gap, if one fits on this machine.
    pub build: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub enum Needs {
    /// Nothing can be said, except that a higher limit may help.
    Unknown,
    /// A build will end early, with a period.
    Little,
    Search(Cost),
    /// The table takes at least this.
    Table(Cost),
}

impl Advice {
    /// `file` is the database that a build would write.
    pub fn on(gap: &Gap, file: Option<&Path>) -> Self {
        let table = gap.remedy.as_ref().filter(|remedy| remedy.to != Bound::Whole);
        let table = table.and_then(|it| Some((layout_of(&it.ruleset, it.kind)?, it.to)));
        let Some((layout, to)) = table else {
            let needs = gap.search.map_or(Needs::Unknown, Needs::Search);
            return Self { gap: gap.clone(), needs, build: None };
        };
        // A table that cannot even be estimated has more positions than a file can number.
        let table = layout.estimate(to).map_or(Cost::new(f64::MAX, f64::MAX), |table| table.cost);
        let is_slow =
            gap.search.iter().chain([&table]).any(|cost| cost.least_seconds > LONGEST_BUILD);
        let machine = Budget::of_the_machine();
        let has_room =
            file.is_some() && matches!(shortage(None, file, &*layout, to, &machine), Ok(None));
        let ends_early = !has_room
            && matches!(layout.when_too_large(to, &machine.at_most(PERIOD_TRIAL)), Ok(None));
        let can_build = ends_early || has_room && !is_slow;
        let needs = match gap.search {
            _ if ends_early => Needs::Little,
            Some(cost) if cost.is_conceivable() || !can_build => Needs::Search(cost),
            // The table's estimate is a lower bound, which says little of one that fits.
            _ if can_build => Needs::Unknown,
            _ => Needs::Table(table),
        };
        Self { gap: gap.clone(), needs, build: can_build.then(|| layout.build_arguments(to)) }
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.gap.fmt(f)?;
        match self.needs {
            Needs::Unknown | Needs::Little => Ok(()),
            Needs::Search(cost) | Needs::Table(cost) if !cost.is_conceivable() => {
                f.write_str("; with these methods, computing that far is beyond any machine")
            }
            Needs::Search(cost) => write!(f, "; a search would need roughly {}", in_words(cost)),
            Needs::Table(cost) => write!(f, "; its table would need at least {}", in_words(cost)),
        }
    }
}

fn in_words(cost: Cost) -> String {
    const UNITS: [(&str, f64); 4] =
        [("year", 31_557_600.0), ("day", 86_400.0), ("hour", 3600.0), ("minute", 60.0)];
    let fitting = UNITS.into_iter().find(|(_, seconds)| cost.least_seconds >= 2.0 * seconds);
    let (unit, seconds) = fitting.unwrap_or(("second", 1.0));
    let count = (cost.least_seconds / seconds).ceil().max(1.0) as u64;
    format!("{} and {} of memory", counted(count, unit), cost.memory.max(ByteSize::mib(1)))
}
