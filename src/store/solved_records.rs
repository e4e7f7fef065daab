//! Reading, uniting and writing whole tables of solved positions, in constant memory.

use std::cmp::Ordering;
use std::iter::from_fn;

use super::codec::{SolvedRecord, decode_solved, encode_solved};
use super::solved::add_record;
use super::{Block, Coverage, Fingerprint, Key, Store, Stored, TableWriter};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::notation::Bound;
use crate::theory::{Index, Kind};

/// A block ends with the record that brings its rough size to this.
const BLOCK_BYTES: usize = 4000;

/// Records by ascending key.
pub type Records<'a> = Box<dyn Iterator<Item = Result<SolvedRecord>> + 'a>;

/// A record of the union of an old table and a new one.
pub enum United {
    /// The old table says all of it.
    Kept(SolvedRecord),
    Gained(SolvedRecord),
    Contradicted(SolvedRecord),
}

pub fn union<'a>(old: Records<'a>, new: Records<'a>) -> impl Iterator<Item = Result<United>> + 'a {
    let (mut old, mut new) = (old.peekable(), new.peekable());
    from_fn(move || {
        let order = match (old.peek(), new.peek()) {
            (Some(Ok(old)), Some(Ok(new))) => old.key().cmp(&new.key()),
            (Some(Err(_)), _) | (_, None) => Ordering::Less,
            (None, _) | (_, Some(Err(_))) => Ordering::Greater,
        };
        Some(match order {
            Ordering::Less => old.next()?.map(United::Kept),
            Ordering::Greater => new.next()?.map(United::Gained),
            Ordering::Equal => Ok(United::of(old.next()?.ok()?, new.next()?.ok()?)),
        })
    })
}

impl United {
    /// Unites two records of one position.
    pub fn of(old: SolvedRecord, new: SolvedRecord) -> Self {
        let mut united = old.clone();
        if !add_record(&mut united, new) {
            Self::Contradicted(old)
        } else if united == old {
            Self::Kept(old)
        } else {
            Self::Gained(united)
        }
    }
}

impl Stored {
    pub fn solved_records<'a>(&'a self, budget: &'a Budget) -> Records<'a> {
        self.records_in(self.blocks(), budget)
    }

    /// The records of some of the table's blocks, which are given in order.
    pub fn records_in<'a>(
        &'a self,
        blocks: impl Iterator<Item = Result<Block>> + 'a,
        budget: &'a Budget,
    ) -> Records<'a> {
        let mut last: Option<SolvedRecord> = None;
        let mut decode = move |block: Block| {
            budget.check()?;
            let follows = |records: &Vec<SolvedRecord>| {
                let ends = last.as_ref().zip(records.first());
                ends.is_none_or(|(last, first)| last.key() < first.key())
            };
            let records = decode_solved(&block.payload, block.len()).filter(follows);
            let records = self.decoded(&block, records)?;
            last = records.last().cloned();
            Ok(records)
        };
        Box::new(blocks.flat_map(move |block| match block.and_then(&mut decode) {
            Ok(records) => records.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        }))
    }
}

impl Store {
    /// Stores records, of which there is at least one, in place of some of the ruleset's tables.
    /// They are read twice, since the key that every block depends on has their fingerprint.
    pub fn write_solved<'a>(
        &self,
        ruleset: String,
        records: impl Fn() -> Records<'a>,
        replaced: &[Stored],
    ) -> Result<Stored> {
        // With the fingerprint in the key, no block of an earlier table can pass for one of this.
        let mut fingerprint = Fingerprint::default();
        for_each_block(records(), |_, payload| {
            fingerprint.add(&payload);
            Ok(())
        })?;
        let key = Key::new(ruleset, Kind::Positions, fingerprint.finish().to_string());
        self.transaction(|| {
            let mut writer = TableWriter::new(self, key)?;
            for_each_block(records(), |count, payload| {
                writer.seal(writer.end() + count, count, payload);
                if writer.is_due() { writer.checkpoint(Index::MAX) } else { Ok(()) }
            })?;
            let (bound, extent) = (Bound::Whole, writer.end());
            let coverage = Coverage { bound, extent, period: None, unused: 0 };
            let table = writer.publish(coverage)?;
            // What a repair could not make whole is of no use, since no build resumes it.
            let mut obsolete = self.unfinished()?;
            obsolete.extend(replaced.iter().map(|stored| stored.table.key.clone()));
            obsolete.retain(|key| key.same_game_and_kind(&table.key) && *key != table.key);
            self.remove_tables(&obsolete)?;
            Ok(Stored { store: self.clone(), table })
        })
    }
}

/// Visits the number of records and the payload of each block that these records make.
fn for_each_block(
    records: Records<'_>,
    mut visit: impl FnMut(u64, Vec<u8>) -> Result<()>,
) -> Result<()> {
    let mut records = records.peekable();
    while records.peek().is_some() {
        let (mut block, mut bytes) = (Vec::new(), 0);
        while let Some(record) = records.next_if(|_| bytes < BLOCK_BYTES).transpose()? {
            bytes += record.weight();
            block.push(record);
        }
        visit(block.len() as u64, encode_solved(&block))?;
    }
    Ok(())
}
