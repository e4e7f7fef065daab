//! How solved ranks leave a solver, and how it reads them back.

use std::ops::Range;
use std::sync::Arc;

use crate::error::Result;
use crate::games::chomp::Rank;
use crate::tables::Stretch;

/// The part of a stretch within a range that overlaps it.
pub fn part_of(stretch: Stretch<'_>, range: Range<Rank>) -> Stretch<'_> {
    let end = stretch.end().min(range.end);
    match stretch {
        Stretch::PPositions { ranks, .. } => {
            let count_below = |bound| ranks.partition_point(|&rank| rank < bound);
            Stretch::PPositions { ranks: &ranks[count_below(range.start)..count_below(end)], end }
        }
        Stretch::Values { start: first, values } => {
            let start = first.max(range.start);
            let values = &values[(start - first) as usize..(end - first) as usize];
            Stretch::Values { start, values }
        }
    }
}

/// A stretch that owns its entries.
pub enum Chunk {
    PPositions { ranks: Vec<Rank>, end: Rank },
    Values { start: Rank, values: Vec<u32> },
}

impl Chunk {
    pub fn stretch(&self) -> Stretch<'_> {
        match self {
            Self::PPositions { ranks, end } => Stretch::PPositions { ranks, end: *end },
            Self::Values { start, values } => Stretch::Values { start: *start, values },
        }
    }
}

/// The first ranks of a box, which are solved and can be read by any thread.
pub trait Prefix: Send + Sync {
    fn end(&self) -> Rank;

    /// One or more consecutive chunks of a few thousand entries. The first holds the first rank
    /// that is wanted, which is below `end`, and no other starts past those that are wanted.
    fn chunks(&self, wanted: Range<Rank>) -> Result<Vec<Chunk>>;
}

pub type SharedPrefix = Arc<dyn Prefix>;

pub fn nothing_known() -> SharedPrefix {
    struct Nothing;

    impl Prefix for Nothing {
        fn end(&self) -> Rank {
            0
        }

        fn chunks(&self, _: Range<Rank>) -> Result<Vec<Chunk>> {
            unreachable!("no rank is below 0")
        }
    }
    Arc::new(Nothing)
}

/// Takes a solver's results: a table in a file, or one in memory.
pub trait Output {
    /// The first rank that the output does not have.
    fn end(&self) -> Rank;

    fn push(&mut self, stretch: Stretch<'_>) -> Result<()>;

    /// Makes nearly all that was pushed readable, so that the solver can drop its own copy.
    fn flush(&mut self) -> Result<SharedPrefix>;
}

/// Reads a prefix in order.
pub struct Cursor<'a> {
    prefix: &'a dyn Prefix,
    next: Rank,
    chunk: Chunk,
    later: std::vec::IntoIter<Chunk>,
}

impl<'a> Cursor<'a> {
    pub fn new(prefix: &'a dyn Prefix, start: Rank) -> Self {
        let chunk = Chunk::PPositions { ranks: Vec::new(), end: start };
        Self { prefix, next: start, chunk, later: Vec::new().into_iter() }
    }

    /// Visits the ranks from where the last call ended up to `end`.
    pub fn read_to(
        &mut self,
        end: Rank,
        mut visit: impl FnMut(Stretch<'_>) -> Result<()>,
    ) -> Result<()> {
        while self.next < end {
            while self.next == self.chunk.stretch().end() {
                match self.later.next() {
                    Some(chunk) => self.chunk = chunk,
                    None => self.later = self.prefix.chunks(self.next..end)?.into_iter(),
                }
            }
            let stretch = part_of(self.chunk.stretch(), self.next..end);
            self.next = stretch.end();
            visit(stretch)?;
        }
        Ok(())
    }
}
