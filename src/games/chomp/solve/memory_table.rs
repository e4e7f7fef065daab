//! A box's results in memory, at two bytes an entry, for live search to keep.

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use super::expected_p_positions;
use crate::base::error::Result;
use crate::games::chomp::{BoxRanks, Rank};
use crate::games::traits::{Chunk, Known, SharedKnown, Sink, Stretch};
use crate::theory::{Kind, Nimber};

/// The ranks that share all but their low 16 bits form a bucket.
const BUCKET: Rank = 1 << u16::BITS;
/// About how many entries are read at once.
const CHUNK_ENTRIES: usize = 2048;
/// The most ranks that are read at once, since long ranges can be empty.
const CHUNK_RANKS: Rank = 256 * BUCKET;

/// Clones share their contents, so that a solver's threads can read what it has written.
#[derive(Clone)]
pub struct MemoryTable(Arc<RwLock<Contents>>);

pub struct Contents {
    kind: Kind,
    end: Rank,
    /// The value of each shape, or the low 16 bits of each P-position's rank.
    entries: Vec<u16>,
    /// Where each bucket's P-positions start in `entries`. Later buckets have none yet.
    buckets: Vec<usize>,
}

impl MemoryTable {
    pub fn new(ranking: &BoxRanks, kind: Kind) -> Self {
        let (entries, buckets) = lengths(ranking, kind);
        let entries = Vec::with_capacity(entries as usize);
        let buckets = Vec::with_capacity(buckets as usize);
        Self(Arc::new(RwLock::new(Contents { kind, end: 0, entries, buckets })))
    }

    /// The size of a whole box. It is infinite where a value might not fit in an entry.
    pub fn expected_bytes(ranking: &BoxRanks, kind: Kind) -> f64 {
        // No value is above the number of bites.
        if kind == Kind::Values && ranking.rows() * ranking.columns() > u16::MAX.into() {
            return f64::INFINITY;
        }
        let (entries, buckets) = lengths(ranking, kind);
        2.0 * entries + 8.0 * buckets
    }

    pub fn contents(&self) -> RwLockReadGuard<'_, Contents> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How many entries and buckets a whole box is expected to have.
fn lengths(ranking: &BoxRanks, kind: Kind) -> (f64, f64) {
    if kind == Kind::Values {
        return (ranking.total() as f64, 0.0);
    }
    (expected_p_positions(ranking.board()), ranking.total().div_ceil(BUCKET) as f64)
}

impl Contents {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.buckets[..])
    }

    /// The value of a solved rank. `None` is a win in a table of P-positions.
    pub fn value(&self, rank: Rank) -> Option<Nimber> {
        if self.kind == Kind::Values {
            return Some(Nimber(self.entries[rank as usize].into()));
        }
        self.bucket(rank).binary_search(&(rank as u16)).ok().map(|_| Nimber::ZERO)
    }

    fn bucket(&self, rank: Rank) -> &[u16] {
        let start = |bucket: usize| self.buckets.get(bucket).copied().unwrap_or(self.entries.len());
        let bucket = (rank / BUCKET) as usize;
        &self.entries[start(bucket)..start(bucket + 1)]
    }
}

impl Known for MemoryTable {
    fn end(&self) -> Rank {
        self.contents().end
    }

    fn chunks(&self, wanted: Range<Rank>) -> Result<Vec<Chunk>> {
        let (contents, rank) = (self.contents(), wanted.start);
        if contents.kind == Kind::Values {
            let values = contents.entries[rank as usize..].iter().take(CHUNK_ENTRIES);
            let values = values.map(|&value| value.into()).collect();
            return Ok(vec![Chunk::Values { start: rank, values }]);
        }
        let (mut ranks, mut next) = (Vec::new(), rank - rank % BUCKET);
        while next < contents.end.min(rank + CHUNK_RANKS) && ranks.len() < CHUNK_ENTRIES {
            ranks.extend(contents.bucket(next).iter().map(|&low| next + Rank::from(low)));
            next += BUCKET;
        }
        Ok(vec![Chunk::PPositions { ranks, end: next.min(contents.end) }])
    }
}

impl Sink for MemoryTable {
    fn push(&mut self, stretch: Stretch<'_>) -> Result<()> {
        let contents = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        match stretch {
            Stretch::PPositions { mut ranks, .. } => {
                while let Some(first) = ranks.first() {
                    let bucket = first / BUCKET;
                    let count = ranks.partition_point(|rank| rank / BUCKET == bucket);
                    contents.buckets.resize(bucket as usize + 1, contents.entries.len());
                    contents.entries.extend(ranks[..count].iter().map(|&rank| rank as u16));
                    ranks = &ranks[count..];
                }
            }
            Stretch::Values { values, .. } => {
                contents.entries.extend(values.iter().map(|&value| value as u16));
            }
        }
        contents.end = stretch.end();
        Ok(())
    }

    fn flush(&mut self) -> Result<SharedKnown> {
        Ok(Arc::new(self.clone()))
    }
}
