//! Finding damage: in the catalogue and in each table's blocks.

use std::sync::Arc;

use super::blocks::Block;
use super::{Store, Stored, Table};
use crate::base::budget::Budget;
use crate::base::error::{Error, Fault, Result};

/// One thing that is wrong with a file, in words.
pub type Damage = String;

impl Error {
    /// The damage that this error reports, or the error itself if it is of another kind.
    pub(crate) fn into_damage(self) -> Result<Damage> {
        match self {
            Self::Database {
                fault: Fault::DamagedTable(damage) | Fault::DamagedFile(damage),
                ..
            } => Ok(damage),
            other => Err(other),
        }
    }
}

impl Store {
    /// The damage of blocks that belong to no table, and of tables that are also unfinished.
    pub fn check_strays(&self) -> Result<Vec<Damage>> {
        // This jumps from one id to the next in the index, however many blocks each has.
        let select = "
            WITH RECURSIVE used (id) AS (
                SELECT min(table_id) FROM blocks
                UNION SELECT (SELECT min(table_id) FROM blocks WHERE table_id > id) FROM used)
            SELECT id FROM used WHERE id NOT NULL
            EXCEPT SELECT id FROM catalogue EXCEPT SELECT id FROM checkpoints";
        let ids = |select: &str| -> Result<Vec<i64>> {
            self.run(|connection| {
                connection.prepare(select)?.query_map([], |row| row.get(0))?.collect()
            })
        };
        let strays = ids(select)?.into_iter();
        // SQLite accepts a page of the catalogue in place of a page of checkpoints.
        let doubles = ids("SELECT id FROM checkpoints INTERSECT SELECT id FROM catalogue")?;
        Ok(strays
            .map(|id| format!("table {id} has blocks but no catalogue row"))
            .chain(doubles.first().map(|id| format!("table {id} is both finished and unfinished")))
            .collect())
    }

    /// The tables whose rows are valid, and the damage in the other rows, whatever else is broken.
    pub fn check_rows(&self) -> Result<(Vec<Table>, Vec<Damage>)> {
        let (mut tables, mut damage) = (Vec::new(), Vec::new());
        // This order does not depend on how the file came to be.
        for row in self.rows("ORDER BY ruleset, kind, extent, scope", [])? {
            match row {
                Ok(table) => tables.push(self.with_last_block(table)?),
                Err(bad) => damage.push(bad),
            }
        }
        Ok((tables, damage))
    }

    /// A build that extends a table rewrites only its last block. With that block in memory, the
    /// table stays readable as its row describes it.
    fn with_last_block(&self, mut table: Table) -> Result<Table> {
        if table.key.scope.is_empty() && table.period.is_none() {
            match self.valid_block(table.id, &table.label, table.extent.saturating_sub(1)) {
                Ok(block) => table.last_block = block.map(Arc::new),
                // Reading the table will report it.
                Err(error) if error.is_damaged_file() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(table)
    }
}

/// Decodes a block and counts its entries; `None` if it cannot be decoded.
type CountEntries<'a> = &'a dyn Fn(&Block) -> Option<u64>;

impl Stored {
    /// Reads the whole table: every checksum, its coverage and its digest. Given a way to decode
    /// blocks, it checks them and the number of entries too.
    pub fn check(&self, count: Option<CountEntries<'_>>, budget: &Budget) -> Result<Vec<Damage>> {
        let Self { store, table } = self;
        let (mut damage, mut hasher) = (Vec::new(), table.hasher());
        let (mut next, mut entries) = (0, 0);
        while next < table.extent {
            budget.check()?;
            let counted = self.scanned_block(next).and_then(|block| {
                let found = count.map_or(Some(0), |count| count(&block));
                Ok((self.decoded(&block, found)?, block))
            });
            match counted {
                Ok((found, block)) => {
                    hasher.add(block.hash);
                    (next, entries) = (block.range.end, entries + found);
                }
                Err(error) if error.is_damaged_file() => {
                    let problem = error.into_damage()?;
                    damage.push(self.damage(next..table.extent, &problem).into_damage()?);
                    break;
                }
                Err(error) => {
                    damage.push(error.into_damage()?);
                    next = self.next_start(next)?;
                }
            }
        }
        let is_miscounted = count.is_some() && entries != table.entries;
        if damage.is_empty() && (is_miscounted || hasher.finish() != table.digest) {
            if store.has_changed(table)? {
                return Err(store.fault(Fault::Changed));
            }
            let mismatch = self.damage(0..table.extent, "the blocks do not match the digest");
            damage.push(mismatch.into_damage()?);
        }
        Ok(damage)
    }
}
