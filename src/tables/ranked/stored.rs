//! A ranked table in a file, as games read it.

use std::ops::Range;
use std::sync::Arc;

use crate::base::error::Result;
use crate::games::traits::{Chunk, Known, TableValues, Values};
use crate::notation::Bound;
use crate::store::codec::VALUES_PER_BLOCK;
use crate::store::{Block, BlockCache, BlockReader, Lookups, RankedBlock, Stored};
use crate::theory::{Fact, Heap, Index, Kind, Outcome, Periodicity};

/// The ranks of a table below some end. It may be unfinished, or have more.
pub struct StoredRanks {
    pub stored: Stored,
    pub end: Index,
}

impl StoredRanks {
    pub fn whole(stored: Stored) -> Self {
        Self { end: stored.table.extent, stored }
    }
}

impl Known for StoredRanks {
    fn end(&self) -> Index {
        self.end
    }

    fn chunks(&self, wanted: Range<Index>) -> Result<Vec<Chunk>> {
        chunks(&self.stored, wanted)
    }

    fn period(&self) -> Option<Periodicity> {
        self.stored.table.period
    }
}

fn chunks(stored: &Stored, wanted: Range<Index>) -> Result<Vec<Chunk>> {
    let table = &stored.table;
    let decode = |block: &Block| {
        if table.key.kind() == Some(Kind::Values) {
            let decoded = stored.decoded(block, block.values(table))?;
            let mut values =
                vec![0; (block.range.end.min(table.extent) - block.range.start) as usize];
            decoded.fill(0, &mut values);
            return Ok(Chunk::Values { start: block.range.start, values });
        }
        let ranks = stored.decoded(block, block.ranks(table))?;
        Ok(Chunk::PPositions { ranks, end: block.range.end })
    };
    stored.run_of_blocks(wanted)?.iter().map(decode).collect()
}

/// A finished table, with the blocks that have been read of it.
pub struct RankedTable(BlockReader<RankedBlock>);

impl RankedTable {
    pub fn shared(stored: Stored, cache: &Arc<BlockCache>) -> Arc<Self> {
        Arc::new(Self(BlockReader::new(stored, cache)))
    }

    pub fn stored(&self) -> &Stored {
        &self.0.stored
    }

    #[inline]
    pub fn lookups(&self) -> impl Values {
        self.0.lookups()
    }
}

impl Known for RankedTable {
    fn end(&self) -> Index {
        self.stored().table.extent
    }

    fn chunks(&self, wanted: Range<Index>) -> Result<Vec<Chunk>> {
        chunks(self.stored(), wanted)
    }

    fn period(&self) -> Option<Periodicity> {
        self.stored().table.period
    }
}

impl TableValues for RankedTable {
    fn kind(&self) -> Kind {
        self.stored().table.key.kind().unwrap_or(Kind::Values)
    }

    fn bound(&self) -> Bound {
        self.stored().table.bound
    }

    fn values(&self) -> Box<dyn Values + '_> {
        Box::new(self.lookups())
    }
}

#[inline]
fn stored_fact(lookups: &mut Lookups<'_, RankedBlock>, rank: Index) -> Result<Fact> {
    Ok(match lookups.block(rank)? {
        (start, RankedBlock::Values(values)) => Fact::Is(values.get(rank - start)),
        (_, RankedBlock::PPositions(lost)) => Outcome::lost_if(lost.contains(rank)).into(),
    })
}

impl Values for Lookups<'_, RankedBlock> {
    #[inline]
    fn fact(&mut self, rank: Index) -> Result<Fact> {
        let Some(period) = self.period() else { return stored_fact(self, rank) };
        let stored = |early: Heap| Ok(stored_fact(self, early.0)?.value().unwrap_or_default());
        period.value(Heap(rank), stored).map(Fact::Is)
    }

    #[inline]
    fn period(&self) -> Option<Periodicity> {
        self.table().period
    }

    fn fill(&mut self, mut rank: Index, mut values: &mut [u32]) -> Result<()> {
        while !values.is_empty() {
            let (start, RankedBlock::Values(block)) = self.block(rank)? else {
                unreachable!("only a table of values is asked for them");
            };
            let room = (start + VALUES_PER_BLOCK - rank) as usize;
            let (run, later) = values.split_at_mut(values.len().min(room));
            block.fill(rank - start, run);
            (rank, values) = (rank + run.len() as Index, later);
        }
        Ok(())
    }
}
