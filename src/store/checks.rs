//! Finding damage: in SQLite's structure, in the catalogue, and in each table's blocks.

use super::blocks::Block;
use super::{Kind, Store, Subject, Table};
use crate::budget::Budget;
use crate::error::{Error, Fault, Result};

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
    /// SQLite's own check of its pages and indexes.
    pub fn check_structure(&self) -> Result<()> {
        let report: String = self.run(|connection| {
            connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))
        })?;
        match report.lines().last() {
            Some("ok") => Ok(()),
            finding => Err(self.fault(Fault::DamagedFile(format!(
                "SQLite reports: {}",
                finding.unwrap_or_default()
            )))),
        }
    }

    /// The tables whose rows are sound, and the damage in the rest of the catalogue.
    pub fn check_catalogue(&self) -> Result<(Vec<Table>, Vec<Damage>)> {
        let (mut tables, mut damage) = (Vec::new(), Vec::new());
        for row in self.rows("ORDER BY ruleset, kind, extent, scope", [])? {
            match row {
                Ok(table) => tables.push(table),
                Err(bad) => damage.push(bad),
            }
        }
        let select = "SELECT DISTINCT table_id FROM blocks
                      EXCEPT SELECT id FROM catalogue EXCEPT SELECT id FROM checkpoints";
        let strays: Vec<i64> = self.run(|connection| {
            connection.prepare(select)?.query_map([], |row| row.get(0))?.collect()
        })?;
        damage
            .extend(strays.iter().map(|id| format!("table {id} has blocks but no catalogue row")));
        Ok((tables, damage))
    }

    /// Every table, once all but their blocks has passed its checks.
    pub fn listed_tables(&self) -> Result<Vec<Table>> {
        self.check_structure()?;
        let (tables, damage) = self.snapshot(|| self.check_catalogue())?;
        damage
            .into_iter()
            .next()
            .map_or(Ok(tables), |damage| Err(self.fault(Fault::DamagedFile(damage))))
    }

    /// The tables whose rows are sound, whatever else is broken.
    pub fn readable_tables(&self) -> Result<Vec<Table>> {
        Ok(self.rows("", [])?.into_iter().flatten().collect())
    }

    /// Every table, once the whole file has passed every check.
    pub fn sound_tables(&self, budget: &Budget) -> Result<Vec<Table>> {
        let tables = self.listed_tables()?;
        tables.iter().try_for_each(|table| self.require_sound(table, budget)).map(|()| tables)
    }

    /// Reads a whole table: every checksum, its coverage, its count of entries and its digest.
    pub fn check_table(&self, table: &Table, budget: &Budget) -> Result<Vec<Damage>> {
        let (mut damage, mut hashes) = (Vec::new(), Vec::new());
        let (mut next, mut filled) = (0, 0);
        while next < table.extent {
            budget.check()?;
            match self
                .block(table, next)
                .and_then(|block| Ok((self.count_entries(table, &block)?, block)))
            {
                Ok((entries, block)) => {
                    hashes.push(block.hash);
                    (next, filled) = (block.range.end, filled + entries);
                }
                Err(error) if error.is_damaged_file() => {
                    let problem = error.into_damage()?;
                    damage.push(self.damage(table, next..table.extent, &problem).into_damage()?);
                    break;
                }
                Err(error) => {
                    damage.push(error.into_damage()?);
                    next = self.next_start(table, next)?;
                }
            }
        }
        if damage.is_empty()
            && (table.digest_of(&hashes) != table.digest
                || table.subject.entries_among(filled) != table.entries)
        {
            if self.has_changed(table)? {
                return Err(self.fault(Fault::Changed));
            }
            damage.push(
                self.damage(table, 0..table.extent, "the blocks do not match the digest")
                    .into_damage()?,
            );
        }
        Ok(damage)
    }

    /// Like `check_table`, but any damage is an error.
    pub fn require_sound(&self, table: &Table, budget: &Budget) -> Result<()> {
        match self.check_table(table, budget)?.into_iter().next() {
            Some(damage) => Err(self.fault(Fault::DamagedTable(damage))),
            None => Ok(()),
        }
    }

    fn count_entries(&self, table: &Table, block: &Block) -> Result<u64> {
        match table.subject {
            Subject::Graph(..) => self.node_block(table, block).map(|_| block.len()),
            Subject::Chomp(Kind::PPositions, _) => {
                self.ascending_block(table, block).map(|ranks| ranks.count())
            }
            _ => self.value_block(table, block).map(|_| block.len()),
        }
    }
}
