//! How a solver reads what is solved, and hands over what it solves. It never sees a file.

use std::iter::from_fn;
use std::ops::Range;
use std::sync::Arc;

use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::notation::Bound;
use crate::theory::{Fact, Heap, Index, Kind, Nimber, Periodicity};

/// A rank with its value. In a list of P-positions, the value is always 0.
pub type Entry = Result<(Index, Nimber)>;
/// Entries by ascending rank.
pub type Entries<'a> = Box<dyn Iterator<Item = Entry> + 'a>;

/// A flush makes values readable in runs of this many. A last, shorter run may be written again.
pub const SAVED_AT_ONCE: u64 = 4096;

/// Some neighbouring ranks that are solved. Stretches come in order, without gaps.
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

    /// The part within a range that overlaps it.
    pub fn part(self, range: Range<Index>) -> Self {
        let end = self.end().min(range.end);
        match self {
            Self::PPositions { ranks, .. } => {
                let count_below = |bound| ranks.partition_point(|&rank| rank < bound);
                Self::PPositions { ranks: &ranks[count_below(range.start)..count_below(end)], end }
            }
            Self::Values { start: first, values } => {
                let start = first.max(range.start);
                let values = &values[(start - first) as usize..(end - first) as usize];
                Self::Values { start, values }
            }
        }
    }
}

/// A stretch that owns its entries.
pub enum Chunk {
    PPositions { ranks: Vec<Index>, end: Index },
    Values { start: Index, values: Vec<u32> },
}

impl Chunk {
    pub fn stretch(&self) -> Stretch<'_> {
        match self {
            Self::PPositions { ranks, end } => Stretch::PPositions { ranks, end: *end },
            Self::Values { start, values } => Stretch::Values { start: *start, values },
        }
    }
}

/// Takes a solver's results: to store them, to keep them in memory, or to compare them.
pub trait Sink {
    /// It fails with [`Error::Enough`] once it wants no more.
    fn push(&mut self, stretch: Stretch<'_>) -> Result<()>;

    /// Makes nearly all that was pushed readable, so that the solver can drop its own copy.
    fn flush(&mut self) -> Result<SharedKnown>;

    /// The budget, ending when the next flush is due. A solver that has got nowhere in the last
    /// `idle_turns` of these gets longer.
    fn until_flush(&self, budget: &Budget, _idle_turns: u32) -> Budget {
        budget.clone()
    }
}

/// The first ranks of a table, which are solved and can be read by any thread.
pub trait Known: Send + Sync {
    /// The ranks below this one are known.
    fn end(&self) -> Index;

    /// One or more consecutive chunks of a few thousand entries. The first holds the first rank
    /// that is wanted, which is below `end`, and no other starts past those that are wanted.
    fn chunks(&self, wanted: Range<Index>) -> Result<Vec<Chunk>>;

    /// The proved period by which they go on for ever.
    fn period(&self) -> Option<Periodicity> {
        None
    }
}

pub type SharedKnown = Arc<dyn Known>;

pub fn nothing_known() -> SharedKnown {
    struct Nothing;

    impl Known for Nothing {
        fn end(&self) -> Index {
            0
        }

        fn chunks(&self, _: Range<Index>) -> Result<Vec<Chunk>> {
            unreachable!("no rank is below 0")
        }
    }

    Arc::new(Nothing)
}

impl<'a> dyn Known + 'a {
    /// Visits a range of known ranks, in order.
    pub fn read(
        &self,
        mut ranks: Range<Index>,
        mut visit: impl FnMut(Stretch<'_>) -> Result<()>,
    ) -> Result<()> {
        while !ranks.is_empty() {
            for chunk in self.chunks(ranks.clone())? {
                let stretch = chunk.stretch().part(ranks.clone());
                ranks.start = stretch.end();
                visit(stretch)?;
            }
        }
        Ok(())
    }

    /// All the entries. They end after an error.
    pub fn entries(&self) -> Entries<'_> {
        let (mut next, end) = (0, self.end());
        let runs = from_fn(move || {
            let run = (next < end).then(|| self.chunks(next..end))?;
            let last = run.as_ref().ok().and_then(|chunks| chunks.last());
            next = last.map_or(end, |chunk| chunk.stretch().end());
            Some(run)
        });
        let chunks = runs.flat_map(|run| match run {
            Ok(chunks) => chunks.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        });
        Box::new(chunks.flat_map(move |chunk| {
            let (entries, error): (Vec<_>, _) = match chunk {
                Ok(Chunk::PPositions { ranks, .. }) => {
                    let ranks = ranks.into_iter().take_while(|&rank| rank < end);
                    (ranks.map(|rank| (rank, Nimber::ZERO)).collect(), None)
                }
                Ok(Chunk::Values { start, values }) => {
                    let values = values.into_iter().map(|value| Nimber(value.into()));
                    ((start..end).zip(values).collect(), None)
                }
                Err(error) => (Vec::new(), Some(Err(error))),
            };
            entries.into_iter().map(Ok).chain(error)
        }))
    }
}

/// A finished table, which can also be read in any order.
pub trait TableValues: Known {
    fn kind(&self) -> Kind;

    fn bound(&self) -> Bound;

    /// A reader that keeps the blocks that it has read, within the memory limit.
    fn values(&self) -> Box<dyn Values + '_>;
}

/// Looks ranks up in a table that holds them, or whose period reaches them.
pub trait Values {
    fn fact(&mut self, rank: Index) -> Result<Fact>;

    fn period(&self) -> Option<Periodicity>;

    /// The value of a rank, in a table of values.
    #[inline]
    fn value(&mut self, rank: Index) -> Result<Nimber> {
        Ok(self.fact(rank)?.value().expect("a table of values has the value of each rank"))
    }

    /// The values from `start` on, in a table of values that has no period.
    fn fill(&mut self, start: Index, values: &mut [u32]) -> Result<()> {
        (start..)
            .zip(values)
            .try_for_each(|(rank, value)| self.value(rank).map(|it| *value = it.0 as u32))
    }
}

/// Reads ranks that mostly ascend, in constant memory.
pub struct InOrder<'a> {
    known: &'a dyn Known,
    period: Option<Periodicity>,
    /// The chunk that was read last, and the ranks that it is known to hold.
    chunk: Chunk,
    held: Range<Index>,
}

impl<'a> InOrder<'a> {
    pub fn new(known: &'a dyn Known) -> Self {
        let chunk = Chunk::Values { start: 0, values: Vec::new() };
        Self { known, period: known.period(), chunk, held: 0..0 }
    }

    #[inline]
    fn stored(&mut self, rank: Index) -> Result<Option<Nimber>> {
        if !self.held.contains(&rank) {
            self.chunk = self.known.chunks(rank..rank + 1)?.swap_remove(0);
            let start = if let Chunk::Values { start, .. } = self.chunk { start } else { rank };
            self.held = start..self.chunk.stretch().end();
        }
        Ok(self.chunk.stretch().value(rank))
    }
}

impl Values for InOrder<'_> {
    #[inline]
    fn fact(&mut self, rank: Index) -> Result<Fact> {
        let Some(period) = self.period else {
            return Ok(self.stored(rank)?.map_or(Fact::WON, Fact::Is));
        };
        let stored = |early: Heap| Ok(self.stored(early.0)?.unwrap_or_default());
        period.value(Heap(rank), stored).map(Fact::Is)
    }

    fn period(&self) -> Option<Periodicity> {
        self.period
    }
}
