//! Decoding the blocks of values and of P-positions, and finding a saved position.

use super::codec::{PositionBlock, SolvedRecord, VALUES_PER_BLOCK, ValueBlock, decode_solved};
use super::{Block, BlockReader, Decoded, Table};
use crate::base::error::Result;
use crate::theory::{Index, Kind};

impl Block {
    pub fn values(&self, table: &Table) -> Option<ValueBlock> {
        let is_whole = self.len() == VALUES_PER_BLOCK || self.range.end >= table.extent;
        let is_in_place = self.range.start.is_multiple_of(VALUES_PER_BLOCK) && is_whole;
        ValueBlock::decode(&self.payload, self.len()).filter(|_| is_in_place)
    }

    pub(super) fn unordered_ranks(&self, table: &Table) -> Option<PositionBlock> {
        PositionBlock::decode(&self.payload, self.range.clone())
            .filter(|_| self.range.end <= table.extent)
    }

    /// The P-positions, checked to be in order. A single lookup spares itself that walk.
    pub fn ranks(&self, table: &Table) -> Option<Vec<Index>> {
        self.unordered_ranks(table)?.ascending_ranks()
    }
}

/// A block of either kind of table that has an entry for each rank.
pub enum RankedBlock {
    Values(ValueBlock),
    PPositions(PositionBlock),
}

impl Decoded for RankedBlock {
    fn decode(table: &Table, block: &Block) -> Option<Self> {
        if table.key.kind() == Some(Kind::PPositions) {
            block.unordered_ranks(table).map(Self::PPositions)
        } else {
            block.values(table).map(Self::Values)
        }
    }

    fn bytes(&self, block: &Block) -> usize {
        block.payload.len()
            + if let Self::Values(values) = self { values.palette_bytes() } else { 0 }
    }
}

impl Decoded for Vec<SolvedRecord> {
    fn decode(_: &Table, block: &Block) -> Option<Self> {
        decode_solved(&block.payload, block.len())
    }

    fn bytes(&self, _: &Block) -> usize {
        self.iter().map(|record| record.memory().0 as usize).sum()
    }
}

impl BlockReader<Vec<SolvedRecord>> {
    /// The record with this key, in a table of solved positions.
    pub fn find(&self, key: (bool, &str)) -> Result<Option<SolvedRecord>> {
        let (mut lookups, mut indices) = (self.lookups(), 0..self.stored.table.extent);
        while !indices.is_empty() {
            let (start, records) = lookups.block(indices.start.midpoint(indices.end))?;
            match records.binary_search_by(|record| record.key().cmp(&key)) {
                Ok(place) => return Ok(Some(records[place].clone())),
                Err(0) => indices.end = start,
                Err(place) if place == records.len() => indices.start = start + place as Index,
                Err(_) => break,
            }
        }
        Ok(None)
    }
}
