//! Numbering the states, from which tables follow.

use std::ops::Range;

use bytesize::ByteSize;

use super::{Entries, Game, SharedKnown, Sink, Values, Visit};
use crate::base::budget::{Budget, Cost};
use crate::base::error::Result;
use crate::notation::{Bound, Measure};
use crate::theory::{Index, Kind, Nimber, Periodicity};

/// Ranks from 0 for the states of a game, so that every move lowers the rank. A game with a
/// [`TableSolver`] of its own may have other moves too.
///
/// If its bounds are heaps, a rank must not depend on the bound, and its tables grow. If they are
/// boxes, each box has a table of its own, which is usable once it is complete. The ranks never
/// change once they are released.
pub trait Ranking<G: Game>: Send + Sync {
    fn spec(&self) -> TableSpec;

    /// The least bound of a table that holds the state.
    fn bound(&self, state: &G::State) -> Bound;

    /// How many ranks the bound has; `None` if that is too many to store.
    fn extent(&self, bound: Bound) -> Option<Index>;

    fn rank(&self, state: &G::State) -> Index;

    fn unrank(&self, rank: Index) -> G::State;

    /// The numbers that identify the state in an export, one for each of the spec's columns.
    fn key(&self, state: &G::State) -> Vec<u64>;

    /// The ranking within a bound, if the ranks depend on it.
    fn within(&self, _bound: Bound) -> Result<Option<Box<dyn Ranking<G>>>> {
        Ok(None)
    }

    /// Whether the ranks of one box are the first ranks of another.
    fn is_prefix(&self, _smaller: Bound, _larger: Bound) -> bool {
        false
    }

    /// Of the entries of a table with these ranks, those within a smaller bound, with their ranks
    /// in that bound.
    fn entries_within<'a>(&self, entries: Entries<'a>, part: Bound) -> Result<Entries<'a>> {
        Ok(Box::new(entries.take(self.extent(part).unwrap_or(Index::MAX) as usize)))
    }

    /// Visits, in order, the moves that leave this value, given a table that holds the state. It
    /// says whether it did. If not, the engine tries each move.
    fn moves_to(
        &self,
        _table: &mut dyn Values,
        _state: &G::State,
        _target: Nimber,
        _budget: &Budget,
        _visit: Visit<'_, G::Move>,
    ) -> Result<bool> {
        Ok(false)
    }
}

/// What a game's tables are like.
#[derive(Clone, Copy, Debug)]
pub struct TableSpec {
    /// The game's name in the tables of an SQLite export.
    pub name: &'static str,
    /// The columns that identify a row of an export.
    pub columns: &'static [&'static str],
    /// What a state is called in a count.
    pub unit: &'static str,
    pub measure: Measure,
    /// The kinds of table that the game has. A build makes the first, unless it is asked for values.
    pub kinds: &'static [Kind],
    /// How many ranks, from 0, stand for no state. They are stored with value 0.
    pub unused_ranks: u64,
    /// Whether a rank is a heap, so that the values form a sequence, which can have a period.
    pub ranks_are_heaps: bool,
}

impl TableSpec {
    /// A table of values that grows with the largest number in a state.
    pub const fn new(name: &'static str, columns: &'static [&'static str]) -> Self {
        Self {
            name,
            columns,
            unit: "position",
            measure: Measure::Heap,
            kinds: &[Kind::Values],
            unused_ranks: 0,
            ranks_are_heaps: false,
        }
    }

    /// Whether the tables grow, and so are usable after every save.
    pub fn grows(&self) -> bool {
        self.measure == Measure::Heap
    }
}

/// A ruleset's ranking within one bound.
pub struct Ranks<G: Game> {
    rules: G,
    within: Option<Box<dyn Ranking<G>>>,
}

impl<G: Game> Ranks<G> {
    /// The ruleset has a ranking.
    pub fn new(rules: &G, bound: Bound) -> Result<Self> {
        let any_bound = Self { rules: rules.clone(), within: None };
        Ok(Self { within: any_bound.get().within(bound)?, ..any_bound })
    }

    #[inline]
    pub fn get(&self) -> &dyn Ranking<G> {
        let ranking = self.within.as_deref().or(self.rules.extras().ranking);
        ranking.expect("only a game with a ranking has ranked tables")
    }
}

/// The states within a bound, by rank.
pub struct RankedStates {
    pub ranks: Range<Index>,
    /// The state of a rank, as it is typed after the ruleset's colon.
    pub state: Box<dyn Fn(Index) -> String>,
}

/// What a table would cost.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub cost: Cost,
    /// Its size in the file.
    pub file: ByteSize,
}

/// Computes the tables of a game that has a ranking.
pub trait TableSolver {
    fn estimate(&self, kind: Kind, bound: Bound) -> Result<Estimate>;

    /// Gives the sink every rank within the bound from the end of `known` on, and perhaps earlier
    /// ones too. It may end sooner by proving a period.
    fn solve(
        &self,
        kind: Kind,
        bound: Bound,
        known: SharedKnown,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Option<Periodicity>>;

    /// The name of the theorem that proves such a period, and how many values it needs at most.
    fn period_proof(&self, _period: Periodicity) -> Option<(&'static str, u64)> {
        None
    }

    /// Advice for a build that would not fit; `None` if it will end early and fit after all.
    fn when_too_large(&self, _bound: Bound, _budget: &Budget) -> Result<Option<&'static str>> {
        Ok(Some("give a smaller bound"))
    }
}
