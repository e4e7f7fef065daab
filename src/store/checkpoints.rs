//! Unfinished tables, and the ids under which tables keep their blocks.

use rusqlite::OptionalExtension;

use super::table::TableId;
use super::{Key, Store, Table};
use crate::base::error::Result;
use crate::theory::Index;

/// How many blocks of a nameless table are tried before it is taken for some other table's.
const BLOCKS_TO_RECOGNISE: u32 = 8;

impl Store {
    /// Records a new table as unfinished. One that is being repaired stays in use.
    pub(super) fn mark_unfinished(&self, id: TableId, key: &Key) -> Result<()> {
        let [ruleset, kind, scope] = key.columns();
        let insert = "INSERT INTO checkpoints (id, ruleset, kind, scope) SELECT ?1, ?2, ?3, ?4
                      WHERE ?1 NOT IN (SELECT id FROM catalogue)
                      ON CONFLICT DO UPDATE SET (ruleset, kind, scope) = (?2, ?3, ?4)
                      WHERE ruleset = ''";
        let row = (id.0, &ruleset, &kind, &scope);
        self.run(|connection| connection.prepare_cached(insert)?.execute(row)).map(drop)
    }

    /// Takes a table out of use, and keeps its blocks for a later build.
    pub fn make_unfinished(&self, table: &Table) -> Result<()> {
        self.transaction(|| {
            let delete = "DELETE FROM catalogue WHERE id = ?";
            self.run(|connection| connection.execute(delete, [table.id.0]))?;
            self.mark_unfinished(table.id, &table.key)
        })
    }

    pub(super) fn checkpoints(&self) -> Result<Vec<(TableId, Key)>> {
        let mut checkpoints = self.keys_in("checkpoints")?;
        checkpoints.retain(|(_, key)| *key != Key::retired());
        Ok(checkpoints)
    }

    /// The keys in the catalogue or the checkpoints, whether or not their rows are valid.
    pub(super) fn keys_in(&self, sql_table: &str) -> Result<Vec<(TableId, Key)>> {
        self.run(|connection| {
            let select = format!("SELECT id, ruleset, kind, scope FROM {sql_table}");
            let mut select = connection.prepare_cached(&select)?;
            let rows = select.query_map([], |row| {
                let [ruleset, kind, scope] =
                    [1, 2, 3].map(|column| row.get(column).unwrap_or_default());
                Ok((TableId(row.get(0)?), Key { ruleset, kind, scope }))
            })?;
            rows.collect()
        })
    }

    /// The tables that an interrupted build or a repair left.
    pub fn unfinished(&self) -> Result<Vec<Key>> {
        Ok(self.checkpoints()?.into_iter().map(|(_, key)| key).collect())
    }

    /// The id that this table's blocks have, or else one that nothing has.
    pub(super) fn id_for(&self, key: &Key) -> Result<TableId> {
        let find = "SELECT id FROM catalogue WHERE (ruleset, kind, scope) = (?1, ?2, ?3)
                    UNION ALL SELECT id FROM checkpoints WHERE (ruleset, kind, scope) = (?1, ?2, ?3)";
        let found = self.run(|connection| {
            connection.query_row(find, key.columns(), |row| row.get(0)).optional()
        })?;
        if let Some(id) = found {
            return Ok(TableId(id));
        }
        for (id, _) in self.checkpoints()?.into_iter().filter(|(_, key)| key.is_lost()) {
            if self.has_blocks_of(id, key)? {
                return Ok(id);
            }
        }
        self.new_id()
    }

    /// A block's checksum covers the key of its table, so it tells whose block it is.
    fn has_blocks_of(&self, id: TableId, key: &Key) -> Result<bool> {
        let select = "SELECT start FROM blocks WHERE table_id = ? ORDER BY start LIMIT ?";
        let starts: Vec<i64> = self.run(|connection| {
            let mut select = connection.prepare_cached(select)?;
            select.query_map((id.0, BLOCKS_TO_RECOGNISE), |row| row.get(0))?.collect()
        })?;
        for start in starts {
            if self.valid_block(id, &key.label(), start as Index)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An id that no table has ever had in this file, since the user's rows may refer to one.
    pub(super) fn new_id(&self) -> Result<TableId> {
        Ok(TableId(self.reserve_id(self.least_new_id()?)))
    }

    fn least_new_id(&self) -> Result<i64> {
        let next = "SELECT 1 + max(0,
            ifnull((SELECT max(id) FROM catalogue), 0),
            ifnull((SELECT max(id) FROM checkpoints), 0),
            ifnull((SELECT max(table_id) FROM blocks), 0))";
        self.run(|connection| connection.query_row(next, [], |row| row.get(0)))
    }

    /// Keeps an id from being given again. Only the highest needs a row for that.
    pub(super) fn retire_id(&self, id: TableId) -> Result<()> {
        if !id.is_plausible() || id.0 < self.least_new_id()? {
            return Ok(());
        }
        let (key, delete) =
            (Key::retired(), "DELETE FROM checkpoints WHERE (ruleset, kind, scope) = (?, ?, ?)");
        self.run(|connection| connection.execute(delete, key.columns()))?;
        self.mark_unfinished(id, &key)
    }
}
