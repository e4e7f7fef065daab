//! Reading runs of consecutive blocks.
//!
//! For a single block, locking the file takes longer than reading it. One statement reads a whole
//! run, and gives the blocks that single reads would give.

use std::ops::Range;

use rayon::prelude::*;

use super::blocks::Unchecked;
use super::reports::Unit;
use super::table::{Digest, TableId};
use super::{Block, Store, Stored};
use crate::base::error::Result;
use crate::base::threads;
use crate::theory::Index;

/// A run ends with the block that brings its payloads to this size.
const RUN_BYTES: usize = 1 << 18;
/// A reader that decodes a whole run at once takes this many blocks.
const SHORT_RUN: usize = 24;
const LONG_RUN: usize = 256;

impl Store {
    /// Up to `most` rows that follow each other from the start of a range, and start within it.
    fn rows_of_run(
        &self,
        id: TableId,
        starts: Range<Index>,
        most: usize,
    ) -> Result<Vec<Unchecked>> {
        let select = "SELECT start, stop, checksum, payload FROM blocks
                      WHERE table_id = ? AND start >= ? ORDER BY start";
        self.run(|connection| {
            let mut select = connection.prepare_cached(select)?;
            let mut rows = select.query((id.0, starts.start.cast_signed()))?;
            let (mut run, mut next, mut bytes) = (Vec::new(), starts.start, 0);
            while let Some(row) = rows.next()? {
                let Some(row) = Unchecked::read(row).filter(|row| row.range.start == next) else {
                    // This may be a stray within the block before it, which is then invalid too.
                    run.pop();
                    break;
                };
                if next >= starts.end || run.len() == most || bytes >= RUN_BYTES {
                    break;
                }
                (next, bytes) = (row.range.end, bytes + row.payload.len());
                run.push(row);
            }
            Ok(run)
        })
    }

    /// Some valid blocks from `start` on, each with what `inspect` says of it, on any thread.
    /// There are none only if no valid block starts there.
    pub(super) fn valid_run<T: Send>(
        &self,
        id: TableId,
        label: &Digest,
        start: Index,
        inspect: impl Fn(&Block) -> T + Sync,
    ) -> Result<Vec<(T, Block)>> {
        let inspected = |block: Block| (inspect(&block), block);
        let rows = self.rows_of_run(id, start..Index::MAX, LONG_RUN)?;
        if rows.is_empty() {
            let block = self.valid_block(id, label, start)?;
            return Ok(block
                .filter(|it| it.range.start == start)
                .map(inspected)
                .into_iter()
                .collect());
        }
        let check = |row: Unchecked| row.check(label).map(inspected);
        let blocks: Vec<_> = threads::run(|| rows.into_par_iter().map(check).collect());
        Ok(blocks.into_iter().map_while(|block| block).collect())
    }
}

impl Stored {
    /// The block that holds the first of these indices, and a few of those that hold the next.
    pub fn run_of_blocks(&self, indices: Range<Index>) -> Result<Vec<Block>> {
        let Self { store, table } = self;
        let mut blocks = vec![self.block(indices.start)?];
        let rest = blocks[0].range.end..indices.end.min(table.extent);
        if !rest.is_empty() {
            let rows = store.rows_of_run(table.id, rest, SHORT_RUN)?;
            let valid = rows.into_iter().map_while(|row| row.check(&table.label));
            blocks.extend(valid.take_while(|block| block.range.end <= table.extent));
        }
        // A pass over the table counts as progress, and a lookup does not.
        if indices.end >= table.extent {
            store.watch().count(Unit::Blocks, blocks.len() as u64);
        }
        Ok(blocks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::Bound;
    use crate::store::{Coverage, Key, TableWriter};
    use crate::theory::Kind;

    const BLOCKS: Index = 60;

    /// A table whose blocks have ten indices each.
    fn sample() -> Stored {
        let store = Store::scratch().unwrap();
        let key = Key::new("chomp".into(), Kind::PPositions, "9x9".into());
        let mut writer = TableWriter::new(&store, key).unwrap();
        (1..=BLOCKS).for_each(|block| writer.seal(10 * block, 0, vec![block as u8]));
        let (bound, extent) = (Bound::Box { rows: 9, columns: 9 }, 10 * BLOCKS);
        let coverage = Coverage { bound, extent, period: None, unused: 0 };
        let table = writer.publish(coverage).unwrap();
        Stored { store, table }
    }

    #[test]
    fn a_run_holds_the_blocks_that_single_reads_give() {
        let stored = sample();
        let all: Vec<Block> = stored.blocks().map(Result::unwrap).collect();
        assert_eq!(stored.run_of_blocks(15..16).unwrap(), all[1..2]);
        assert_eq!(stored.run_of_blocks(15..41).unwrap(), all[1..5]);
        assert_eq!(stored.run_of_blocks(0..600).unwrap(), all[..=SHORT_RUN]);
        assert_eq!(stored.run_of_blocks(570..Index::MAX).unwrap(), all[57..]);
    }

    #[test]
    fn runs_end_at_the_damage_at_which_single_reads_end() {
        for damage in [
            "UPDATE blocks SET payload = x'00' WHERE start = 40",
            "UPDATE blocks SET stop = 55 WHERE start = 40",
            "UPDATE blocks SET checksum = x'00' WHERE start = 40",
            "DELETE FROM blocks WHERE start = 40",
            "INSERT INTO blocks SELECT table_id, 45, 50, checksum, payload FROM blocks LIMIT 1",
        ] {
            let stored = sample();
            let Stored { store, table } = &stored;
            store.run(|connection| connection.execute_batch(damage)).unwrap();
            let singly: Vec<Block> = stored.blocks().map_while(Result::ok).collect();
            assert_eq!(singly.len(), 4, "{damage}");
            assert!(singly.starts_with(&stored.run_of_blocks(0..600).unwrap()), "{damage}");

            let mut in_runs = Vec::new();
            loop {
                let start = 10 * in_runs.len() as Index;
                let run = store.valid_run(table.id, &table.label, start, |_| ()).unwrap();
                if run.is_empty() {
                    break;
                }
                in_runs.extend(run.into_iter().map(|((), block)| block));
            }
            assert_eq!(in_runs, singly, "{damage}");
        }
    }
}
