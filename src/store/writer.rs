//! Writing a table. Where its blocks end depends on its contents alone, and so does its digest.

use std::time::{Duration, Instant};

use super::atomic_file::folder_of;
use super::blocks::Block;
use super::codec::{PositionBlock, VALUES_PER_BLOCK, ValueBlock};
use super::hashes::BlockHashes;
use super::table::{Digest, TableId};
use super::{Key, Store, Stored, Table};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::notation::Bound;
use crate::theory::{Index, Kind, Periodicity};

const SAVE_AFTER: Duration = Duration::from_secs(1);
const SAVE_AFTER_BYTES: u64 = 16 << 20;
/// Reading entries back is taken to be at least this much faster than computing them.
const RESUMING_SPEED_UP: Index = 16;

/// What a finished table covers.
#[derive(Clone, Copy, Debug)]
pub struct Coverage {
    pub bound: Bound,
    pub extent: Index,
    pub period: Option<Periodicity>,
    /// How many of the stored indices stand for no position, and so are not counted as entries.
    pub unused: u64,
}

pub struct TableWriter<'a> {
    store: &'a Store,
    id: TableId,
    key: Key,
    label: Digest,
    /// Of the sealed blocks, which no later entry can change.
    hashes: BlockHashes,
    sealed_end: Index,
    sealed_entries: u64,
    /// The last sealed blocks, which are not in the file yet.
    unsaved: Vec<Block>,
    unsaved_bytes: usize,
    most_unsaved_bytes: usize,
    saved_at: Instant,
    /// What follows the sealed blocks: values, or the ranks of P-positions.
    values: Vec<u32>,
    ranks: Vec<Index>,
    /// Whether the valid blocks that the file has under this key may be used.
    is_resumed: bool,
}

impl<'a> TableWriter<'a> {
    /// Starts from nothing. What the file has under this key stays until it is overwritten.
    pub fn new(store: &'a Store, key: Key) -> Result<Self> {
        if store.table(&key)?.is_some_and(|held| !held.is_readable()) {
            return Err(Error::Conflict(format!(
                "{} has {key} from a later release; upgrade nimbase to change it",
                store.path().display()
            )));
        }
        Ok(Self {
            store,
            id: store.id_for(&key)?,
            label: key.label(),
            key,
            hashes: BlockHashes::default(),
            sealed_end: 0,
            sealed_entries: 0,
            unsaved: Vec::new(),
            unsaved_bytes: 0,
            most_unsaved_bytes: SAVE_AFTER_BYTES.min(store.budget().memory().0 / 16) as usize,
            saved_at: Instant::now(),
            values: Vec::new(),
            ranks: Vec::new(),
            is_resumed: false,
        })
    }

    /// Continues after the valid blocks that the file has under this key, finished or not.
    /// `count` decodes a block and counts its entries.
    pub fn resume(
        store: &'a Store,
        key: Key,
        count: impl Fn(&Table, &Block) -> Option<u64> + Sync,
        budget: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Self> {
        let mut writer = Self::new(store, key)?;
        let held = store.table(&writer.key)?;
        let last_hash = if held.is_none() && writer.key.kind() == Some(Kind::PPositions) {
            // Only forgery puts ranks out of order, and testing for it would double the time to
            // resume. It is found when they are read, and a repair of the finished table does test.
            let count = |table: &Table, block: &Block| Some(block.unordered_ranks(table)?.count());
            writer.take_up_blocks(count, budget, progress)?
        } else {
            writer.take_up_blocks(count, budget, progress)?
        };
        // Blocks that pass their checksums but not the digest are another version of the table.
        if let Some(held) = held
            && held.extent == writer.end()
            && held.digest != writer.digest_of(&held, last_hash)?
        {
            return Self::new(store, writer.key);
        }
        Ok(Self { is_resumed: true, ..writer })
    }

    /// Seals the file's valid blocks. A last, short block of values is not sealed, since more values
    /// may join it, and its hash is returned.
    fn take_up_blocks(
        &mut self,
        count: impl Fn(&Table, &Block) -> Option<u64> + Sync,
        budget: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Option<Digest>> {
        let Some(last_start) = self.store.last_start(self.id)? else { return Ok(None) };
        progress.begin("checking saved blocks", 0, last_start + 1);
        let (empty, holds_values) = (self.draft(0), self.key.kind() == Some(Kind::Values));
        let ending_with = |block: &Block| Table { extent: block.range.end, ..empty.clone() };
        loop {
            budget.check()?;
            progress.advance(self.sealed_end.min(last_start));
            let count = |block: &Block| count(&ending_with(block), block);
            let run = self.store.valid_run(self.id, &self.label, self.sealed_end, count)?;
            if run.is_empty() {
                return Ok(None);
            }
            for (entries, block) in run {
                let Some(entries) = entries else { return Ok(None) };
                if holds_values
                    && block.len() < VALUES_PER_BLOCK
                    && let Some(values) = block.values(&ending_with(&block))
                {
                    self.values.extend((0..block.len()).map(|at| values.get(at).0 as u32));
                    return Ok(Some(block.hash));
                }
                self.hashes.push(block.hash);
                self.sealed_end = block.range.end;
                // Unused indices of a table of values are taken off when it is published.
                self.sealed_entries += if holds_values { block.len() } else { entries };
            }
            self.spill_hashes()?;
        }
    }

    /// The end of the gap at which `resume` stopped, if enough valid blocks follow it that
    /// resuming again from there is cheaper than computing them.
    pub fn end_of_gap(&self, budget: &Budget) -> Result<Option<Index>> {
        let mut position = self.sealed_end;
        while self.is_resumed
            && let Some(start) = self.store.next_start(self.id, position)?
        {
            position = start;
            while let Some(block) = self.store.valid_block(self.id, &self.label, position)? {
                budget.check()?;
                position = block.range.end;
                if position - start > start / RESUMING_SPEED_UP {
                    return Ok(Some(start));
                }
            }
        }
        Ok(None)
    }

    /// The index after the last sealed block.
    pub fn sealed_end(&self) -> Index {
        self.sealed_end
    }

    /// The index after the last that has been given for certain.
    pub fn end(&self) -> Index {
        self.sealed_end + self.values.len() as Index
    }

    /// What `resume` found, as a table that can be read until the next save.
    pub fn resumed(&self) -> Stored {
        Stored { store: self.store.clone(), table: self.draft(self.end()) }
    }

    /// The sealed blocks that are in the file, as a table that can be read.
    pub fn saved(&self) -> Stored {
        let end = self.unsaved.first().map_or(self.sealed_end, |block| block.range.start);
        Stored { store: self.store.clone(), table: self.draft(end) }
    }

    /// Adds a block that covers the indices up to `end`.
    pub fn seal(&mut self, end: Index, entries: u64, payload: Vec<u8>) {
        let block = Block::new(&self.label, self.sealed_end..end, payload);
        self.hashes.push(block.hash);
        self.sealed_end = end;
        self.sealed_entries += entries;
        self.unsaved_bytes += block.payload.len();
        self.unsaved.push(block);
    }

    /// Adds values from `start` on, which is not past `end()`. Those that it has are skipped.
    pub fn push_values(&mut self, start: Index, values: impl IntoIterator<Item = u32>) {
        for value in values.into_iter().skip((self.end() - start) as usize) {
            self.values.push(value);
            if self.values.len() as u64 == VALUES_PER_BLOCK {
                self.seal(self.end(), VALUES_PER_BLOCK, ValueBlock::encode(&self.values));
                self.values.clear();
            }
        }
    }

    /// Keeps only the values before `end`.
    pub fn truncate(&mut self, end: Index) -> Result<()> {
        if end < self.sealed_end {
            let (start, saved) = (end - end % VALUES_PER_BLOCK, self.saved());
            let block = match self.unsaved.iter().position(|block| block.range.start == start) {
                Some(place) => self.unsaved.remove(place),
                None => saved.block(start)?,
            };
            let values = saved.decoded(&block, block.values(&saved.table))?;
            self.values = (0..block.len()).map(|at| values.get(at).0 as u32).collect();
            self.hashes.truncate((start / VALUES_PER_BLOCK) as usize);
            self.unsaved.retain(|block| block.range.end <= start);
            (self.sealed_end, self.sealed_entries) = (start, start);
        }
        self.values.truncate((end - self.sealed_end) as usize);
        Ok(())
    }

    /// Adds ascending P-positions. Those in sealed blocks are skipped.
    pub fn push_ranks(&mut self, ranks: &[Index]) {
        self.ranks
            .extend_from_slice(&ranks[ranks.partition_point(|&rank| rank < self.sealed_end)..]);
        if self.ranks.len() > 4 * PositionBlock::MOST_RANKS {
            self.seal_ranks();
        }
    }

    /// Seals each full block. It ends at the first P-position that does not fit in it.
    fn seal_ranks(&mut self) {
        let mut ranks = std::mem::take(&mut self.ranks);
        let mut rest = &ranks[..];
        while let (full, later @ [next, ..]) =
            rest.split_at(PositionBlock::capacity(self.sealed_end, rest))
        {
            self.seal(*next, full.len() as u64, PositionBlock::encode(self.sealed_end, full));
            rest = later;
        }
        ranks.drain(..ranks.len() - rest.len());
        self.ranks = ranks;
    }

    /// Whether enough time or data has gone by that it should be saved.
    pub fn is_due(&self) -> bool {
        self.unsaved_bytes > self.most_unsaved_bytes || self.saved_at.elapsed() > SAVE_AFTER
    }

    /// Saves the sealed blocks that end by `limit`, and leaves the catalogue row and any later
    /// blocks as they are. The same entries make the same blocks, so within the extent of a table
    /// that is in use, this can only repair it.
    pub fn checkpoint(&mut self, limit: Index) -> Result<()> {
        let count = self.unsaved.partition_point(|block| block.range.end <= limit);
        let end = self.unsaved.get(count).map_or(self.sealed_end, |block| block.range.start);
        self.save(count, end, |writer| writer.store.mark_unfinished(writer.id, &writer.key))
    }

    /// Saves everything and lets queries use it. A table of values can grow afterwards.
    pub fn publish(&mut self, coverage: Coverage) -> Result<Table> {
        self.seal_ranks();
        let rest = self.sealed_end..coverage.extent;
        let tail = (!rest.is_empty()).then(|| {
            let payload = if self.key.kind() == Some(Kind::PPositions) {
                PositionBlock::encode(self.sealed_end, &self.ranks)
            } else {
                ValueBlock::encode(&self.values)
            };
            Block::new(&self.label, rest, payload)
        });
        let filled = self.sealed_entries + (self.values.len() + self.ranks.len()) as u64;
        let mut table = Table {
            reach: coverage.bound.to_string(),
            bound: coverage.bound,
            entries: filled - coverage.unused,
            period: coverage.period,
            ..self.draft(coverage.extent)
        };
        table.digest = self.digest_of(&table, tail.as_ref().map(|tail| tail.hash))?;
        // A repair may have kept blocks past this end, which a longer build can use.
        let keeps_later_blocks = self.is_resumed && coverage.period.is_none();
        let end = if keeps_later_blocks { coverage.extent } else { Index::MAX };
        self.save(self.unsaved.len(), end, |writer| {
            tail.iter().try_for_each(|tail| writer.store.insert_block(writer.id, tail))?;
            writer.store.publish(&table)
        })?;
        Ok(table)
    }

    /// The digest that the sealed blocks, and perhaps a last one, give to a table.
    fn digest_of(&mut self, table: &Table, last_block: Option<Digest>) -> Result<Digest> {
        let mut hasher = table.hasher();
        self.hashes.add_to(&mut hasher).map_err(Error::io(self.store.path()))?;
        last_block.into_iter().for_each(|hash| hasher.add(hash));
        Ok(hasher.finish())
    }

    fn draft(&self, extent: Index) -> Table {
        Table::draft(self.id, &self.key, extent)
    }

    /// Puts the first `count` unsaved blocks in place of those that the file has from there to `end`.
    fn save(
        &mut self,
        count: usize,
        end: Index,
        describe: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        self.store.transaction(|| {
            let kept = self.unsaved.first().map_or(self.sealed_end, |block| block.range.start);
            self.store.remove_blocks(self.id, kept..end)?;
            for block in &self.unsaved[..count] {
                self.store.insert_block(self.id, block)?;
            }
            describe(self)
        })?;
        self.unsaved.drain(..count);
        (self.unsaved_bytes, self.saved_at) = (0, Instant::now());
        self.spill_hashes()
    }

    fn spill_hashes(&mut self) -> Result<()> {
        let path = self.store.path();
        self.hashes.spill(&folder_of(path)).map_err(Error::io(path))
    }
}
