//! Tables of games whose positions can be numbered so that every move lowers the number.

mod build;
mod layout;
mod lookup;
mod recompute;
mod sample;

pub use self::build::store_solved;
pub use self::layout::RankedLayout;
pub use self::lookup::StoredValues;
use super::{Estimate, Family};
use crate::budget::Budget;
use crate::error::Result;
use crate::notation::{Bound, Measure};
use crate::store::{Entries, Index, Kind, Stored, Table};
use crate::theory::{Nimber, Periodicity};

/// A family whose positions have ranks, from 0, so that every move lowers the rank.
///
/// If its bounds are heaps, a rank must not depend on the bound, and its tables grow. If they are
/// boxes, each box has a table of its own, which is usable once it is complete.
pub trait Ranked: Family {
    /// What is worked out once for a bound to number its positions quickly.
    type Ranking;

    /// What a position is called in a count.
    const UNIT: &'static str = "position";
    /// How many ranks, from 0, stand for no position. They are stored with value 0.
    const UNUSED_RANKS: u64 = 0;

    /// How many ranks the bound has; `None` if that is too many to store.
    fn extent(&self, bound: Bound) -> Option<Index>;

    fn ranking(&self, bound: Bound) -> Result<Self::Ranking>;

    /// The rank of a state within the bound.
    fn rank(&self, ranking: &Self::Ranking, state: &Self::State) -> Index;

    fn unrank(&self, ranking: &Self::Ranking, rank: Index) -> Self::State;

    fn estimate(&self, kind: Kind, bound: Bound) -> Result<Estimate>;

    /// Gives the sink every rank within the bound from the end of `known` on, and perhaps earlier
    /// ones too. It may end sooner by proving a period. By default it takes the mex in rank order.
    fn solve(
        &self,
        kind: Kind,
        bound: Bound,
        known: Option<Known>,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Option<Periodicity>> {
        build::solve_by_mex(self, kind, bound, known, budget, sink).map(|()| None)
    }

    /// Whether a rank is a heap, so that a table can have a period.
    fn ranks_are_heaps(&self) -> bool {
        false
    }

    /// How far the solver must go to make this table again, with the proof of its period.
    fn bound_to_restore(&self, table: &Table) -> Bound {
        table.bound
    }

    /// Whether the ranks of one box are the first ranks of another.
    fn is_prefix(&self, _smaller: Bound, _larger: Bound) -> bool {
        false
    }

    /// The entries of a table that lie within a smaller bound, with their ranks in that bound.
    fn entries_within<'a>(&self, stored: &'a Stored, part: Bound) -> Result<Entries<'a>> {
        let extent = self.extent(part).unwrap_or(Index::MAX);
        Ok(Box::new(stored.entries().take(extent as usize)))
    }

    /// See [`Layout::when_too_large`](super::Layout::when_too_large).
    fn when_too_large(&self, _bound: Bound, _budget: &Budget) -> Result<Option<&'static str>> {
        Ok(Some("give a smaller bound"))
    }

    /// Whether its tables grow, and so are usable after every save.
    fn grows(&self) -> bool {
        self.measure() == Measure::Heap
    }
}

/// The start of a table, which is already solved and can be read from the file.
#[derive(Clone)]
pub struct Known {
    pub stored: Stored,
    /// The ranks below this one are known. The table may have more.
    pub end: Index,
}

impl Known {
    pub fn entries(&self) -> Entries<'_> {
        let is_known = |entry: &Result<_>| !matches!(entry, Ok((rank, _)) if *rank >= self.end);
        Box::new(self.stored.entries().take_while(is_known))
    }
}

/// A stretch of ranks that has been solved. Stretches come in order, without gaps.
#[derive(Clone, Copy, Debug)]
pub enum Stretch<'a> {
    /// The P-positions, ascending, of the ranks up to `end`.
    PPositions { ranks: &'a [Index], end: Index },
    /// The values from rank `start` on.
    Values { start: Index, values: &'a [u32] },
}

impl Stretch<'_> {
    pub fn end(&self) -> Index {
        match *self {
            Self::PPositions { end, .. } => end,
            Self::Values { start, values } => start + values.len() as Index,
        }
    }

    /// The value of a rank in the stretch, if the stretch gives it.
    pub fn value(&self, rank: Index) -> Option<Nimber> {
        match *self {
            Self::PPositions { ranks, .. } => ranks.binary_search(&rank).ok().map(|_| Nimber::ZERO),
            Self::Values { start, values } => Some(Nimber(values[(rank - start) as usize].into())),
        }
    }
}

/// Takes a solver's results: to store them, or to compare them with what is stored.
pub trait Sink {
    fn push(&mut self, stretch: Stretch<'_>) -> Result<()>;

    /// Saves what it can, and gives back the part of it that can now be read from the file.
    fn flush(&mut self) -> Result<Known>;
}
