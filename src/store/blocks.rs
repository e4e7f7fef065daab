//! Reading and writing checksummed blocks. No byte of a payload is used before it is checked.

use std::iter::from_fn;
use std::ops::Range;

use bytesize::ByteSize;
use rusqlite::OptionalExtension;

use super::reports::Unit;
use super::table::{Digest, TableId};
use super::{Key, Store, Table};
use crate::base::error::{Error, Fault, Result};
use crate::notation::Bound;
use crate::theory::{Index, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub range: Range<Index>,
    pub payload: Vec<u8>,
    /// It covers the table and the range too, so a block in the wrong place fails.
    pub hash: Digest,
}

impl Block {
    pub fn new(label: &Digest, range: Range<Index>, payload: Vec<u8>) -> Self {
        let ends = [range.start, range.end].map(u64::to_le_bytes);
        let hash = Digest::of([&label.0, ends.as_flattened(), &payload]);
        Self { range, payload, hash }
    }

    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }
}

/// A row of `blocks` whose checksum has not been tested.
pub(super) struct Unchecked {
    pub range: Range<Index>,
    checksum: [u8; 8],
    pub payload: Vec<u8>,
}

impl Unchecked {
    /// The row starts with the columns `start`, `stop`, `checksum` and `payload`.
    pub fn read(row: &rusqlite::Row<'_>) -> Option<Self> {
        let bound = |column| Index::try_from(row.get::<_, i64>(column).ok()?).ok();
        let range = Some(bound(0)?..bound(1)?).filter(|range| !range.is_empty())?;
        Some(Self { range, checksum: row.get(2).ok()?, payload: row.get(3).ok()? })
    }

    pub fn check(self, label: &Digest) -> Option<Block> {
        let block = Block::new(label, self.range, self.payload);
        (block.hash.checksum() == self.checksum).then_some(block)
    }
}

impl Store {
    /// The block that holds an index, unless it is missing or fails its checksum. One with a stray
    /// block starting within it fails too, or checking and repairing would step over the stray.
    pub(super) fn valid_block(
        &self,
        id: TableId,
        label: &Digest,
        index: Index,
    ) -> Result<Option<Block>> {
        let select = "
            SELECT start, stop, checksum, payload, EXISTS (
                SELECT 1 FROM blocks AS stray
                WHERE table_id = ?1 AND stray.start > own.start AND stray.start < own.stop)
            FROM blocks AS own WHERE table_id = ?1 AND start <= ?2 ORDER BY start DESC LIMIT 1";
        let read = |row: &rusqlite::Row<'_>| {
            let block = Unchecked::read(row)?.check(label)?;
            let is_overlapped: bool = row.get(4).ok()?;
            (!is_overlapped && block.range.contains(&index)).then_some(block)
        };
        let found = self.run(|connection| {
            connection
                .prepare_cached(select)?
                .query_row((id.0, index.cast_signed()), |row| Ok(read(row)))
                .optional()
        });
        Ok(found?.flatten())
    }

    /// Where the first block after an index claims to start.
    pub(super) fn next_start(&self, id: TableId, index: Index) -> Result<Option<Index>> {
        let select = "SELECT min(start) FROM blocks WHERE table_id = ? AND start > ?";
        let next = self.run(|connection| {
            let mut select = connection.prepare_cached(select)?;
            select.query_row((id.0, index.cast_signed()), |row| Ok(row.get::<_, i64>(0).ok()))
        })?;
        Ok(next.and_then(|next| Index::try_from(next).ok()).filter(|&next| next > index))
    }

    /// Where a table's last block claims to start.
    pub(super) fn last_start(&self, id: TableId) -> Result<Option<Index>> {
        let select = "SELECT start FROM blocks
                      WHERE table_id = ? AND start >= 0 AND typeof(start) = 'integer'
                      ORDER BY start DESC LIMIT 1";
        let last = self.run(|connection| {
            connection.query_row(select, [id.0], |row| row.get::<_, i64>(0)).optional()
        })?;
        Ok(last.map(i64::cast_unsigned))
    }

    /// Roughly how much of the file this table's blocks take already.
    pub fn bytes_of(&self, key: &Key) -> Result<ByteSize> {
        let (id, select) =
            (self.id_for(key)?, "SELECT total(length(payload)) FROM blocks WHERE table_id = ?");
        self.run(|connection| connection.query_row(select, [id.0], |row| row.get(0)))
            .map(|bytes: f64| ByteSize(bytes as u64))
    }

    pub(super) fn insert_block(&self, id: TableId, block: &Block) -> Result<()> {
        let Range { start, end } = block.range;
        let row =
            (id.0, start.cast_signed(), end.cast_signed(), block.hash.checksum(), &block.payload);
        let insert =
            "INSERT INTO blocks (table_id, start, stop, checksum, payload) VALUES (?, ?, ?, ?, ?)";
        self.run(|connection| connection.prepare_cached(insert)?.execute(row)).map(drop)
    }

    /// Removes the blocks that start in a range. Damage can make a start negative.
    pub(super) fn remove_blocks(&self, id: TableId, starts: Range<Index>) -> Result<()> {
        let first = if starts.start == 0 { i64::MIN } else { starts.start.cast_signed() };
        let last = i64::try_from(starts.end).map_or(i64::MAX, |end| end - 1);
        let delete = "DELETE FROM blocks WHERE table_id = ? AND start BETWEEN ? AND ?";
        self.run(|connection| connection.execute(delete, (id.0, first, last))).map(drop)
    }
}

/// A table, with the file that holds it.
#[derive(Clone)]
pub struct Stored {
    pub store: Store,
    pub table: Table,
}

impl Stored {
    /// The block that holds an index within the table's extent.
    pub fn block(&self, index: Index) -> Result<Block> {
        let Self { store, table } = self;
        if let Some(last) = table.last_block.as_deref().filter(|last| last.range.contains(&index)) {
            return Ok(last.clone());
        }
        match store.valid_block(table.id, &table.label, index)? {
            Some(block) => Ok(block),
            None if store.has_changed(table)? => Err(store.fault(Fault::Changed)),
            None => Err(self.damage(
                index..self.next_start(index)?,
                "a block is missing or fails its checksum",
            )),
        }
    }

    /// The next block of a pass over the table. Unlike a lookup, it counts as progress.
    pub(super) fn scanned_block(&self, index: Index) -> Result<Block> {
        self.store.watch().count(Unit::Blocks, 1);
        self.block(index)
    }

    /// Where the table's next block claims to start, or else the table's end.
    pub(super) fn next_start(&self, index: Index) -> Result<Index> {
        let next = self.store.next_start(self.table.id, index)?;
        Ok(next.unwrap_or(Index::MAX).min(self.table.extent))
    }

    /// The error for a problem with these indices.
    pub fn damage(&self, range: Range<Index>, problem: &str) -> Error {
        let Self { store, table } = self;
        let unit = match table.bound {
            _ if table.key.kind() == Some(Kind::MisereQuotient) => "indices",
            Bound::Heap(last) if last.0 + 1 == table.extent => "heaps",
            Bound::Heap(_) | Bound::Box { .. } => "ranks",
            Bound::Whole => "nodes",
        };
        let (first, last) = (range.start, range.end.saturating_sub(1).max(range.start));
        let place = format!("{}, {unit} {first} to {last}", table.key);
        store.fault(Fault::DamagedTable(format!("{place}: {problem}")))
    }

    /// The block's contents. With a right checksum, only a forged or a newer block has none.
    pub fn decoded<T>(&self, block: &Block, contents: Option<T>) -> Result<T> {
        match contents {
            Some(contents) => Ok(contents),
            None if self.store.has_changed(&self.table)? => Err(self.store.fault(Fault::Changed)),
            None => Err(self.damage(block.range.clone(), "a block cannot be decoded")),
        }
    }

    /// The blocks of a damaged table that are still valid.
    pub fn valid_blocks(&self) -> impl Iterator<Item = Result<Block>> + '_ {
        let mut next = 0;
        let mut next_block = move || {
            while next < self.table.extent {
                if let Some(block) =
                    self.store.valid_block(self.table.id, &self.table.label, next)?
                {
                    next = block.range.end;
                    return Ok(Some(block));
                }
                next = self.next_start(next)?;
            }
            Ok(None)
        };
        from_fn(move || next_block().transpose())
    }

    /// The table's blocks in order. It ends after an error, and holds no lock between blocks.
    pub fn blocks(&self) -> impl Iterator<Item = Result<Block>> + '_ {
        let mut next = 0;
        from_fn(move || {
            let block =
                (next < self.table.extent).then(|| self.scanned_block(next))?.and_then(|block| {
                    if block.range.start == next {
                        Ok(block)
                    } else {
                        Err(self.damage(block.range, "blocks overlap"))
                    }
                });
            next = block.as_ref().map_or(Index::MAX, |block| block.range.end);
            Some(block)
        })
    }
}
