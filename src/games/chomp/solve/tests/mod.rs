mod boxes;
mod live;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::subshapes::Subshapes;
use super::*;
use crate::games::chomp::Shape;
use crate::games::traits::{Chunk, Known, nothing_known};
use crate::theory::Nimber;

/// Ascending: the P-positions with value 0, or every shape with its value.
type Entries = Vec<(Rank, Nimber)>;

/// A plain table that, like a file, can read back only its whole blocks.
#[derive(Clone)]
struct PlainTable {
    kind: Kind,
    entries: Entries,
    end: Rank,
    reads: Arc<AtomicU64>,
}

const BLOCK: Rank = 1000;

impl PlainTable {
    fn new(kind: Kind) -> Self {
        Self { kind, entries: Vec::new(), end: 0, reads: Arc::default() }
    }

    fn cut_to(&self, end: Rank) -> Self {
        let entries = self.entries.iter().copied().take_while(|(rank, _)| *rank < end).collect();
        Self { kind: self.kind, entries, end, reads: self.reads.clone() }
    }

    fn reads(&self) -> u64 {
        self.reads.load(Ordering::Relaxed)
    }
}

impl Known for PlainTable {
    fn end(&self) -> Rank {
        self.end
    }

    fn chunks(&self, wanted: std::ops::Range<Rank>) -> Result<Vec<Chunk>> {
        let rank = wanted.start;
        assert!(rank < self.end);
        self.reads.fetch_add(1, Ordering::Relaxed);
        let start = rank - rank % BLOCK;
        let end = self.end.min(start + BLOCK);
        let count_below = |bound| self.entries.partition_point(|(rank, _)| *rank < bound);
        let entries = self.entries[count_below(start)..count_below(end)].iter();
        if self.kind == Kind::Values {
            let values = entries.map(|(_, value)| value.0 as u32).collect();
            return Ok(vec![Chunk::Values { start, values }]);
        }
        Ok(vec![Chunk::PPositions { ranks: entries.map(|(rank, _)| *rank).collect(), end }])
    }
}

impl Sink for PlainTable {
    fn push(&mut self, stretch: Stretch<'_>) -> Result<()> {
        match stretch {
            Stretch::PPositions { ranks, end } => {
                assert!(ranks.iter().all(|rank| (self.end..end).contains(rank)));
                self.entries.extend(ranks.iter().map(|&rank| (rank, Nimber::ZERO)));
            }
            Stretch::Values { start, values } => {
                assert_eq!(start, self.end);
                let values = values.iter().map(|&value| Nimber(value.into()));
                self.entries.extend((start..).zip(values));
            }
        }
        self.end = stretch.end();
        Ok(())
    }

    fn flush(&mut self) -> Result<SharedKnown> {
        Ok(Arc::new(self.cut_to(self.end - self.end % BLOCK)))
    }
}

fn ranking(rows: u64, columns: u64) -> BoxRanks {
    BoxRanks::new(crate::games::chomp::Board::new(rows, columns)).unwrap()
}

/// A box, solved as a build would solve it.
fn solved(ranking: &BoxRanks, kind: Kind) -> PlainTable {
    let mut table = PlainTable::new(kind);
    solve_box(ranking, kind, nothing_known(), &Budget::unlimited(), &mut table).unwrap();
    assert_eq!(table.end, ranking.total());
    table
}
