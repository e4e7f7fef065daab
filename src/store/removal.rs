//! Deleting tables.

use super::table::TableId;
use super::{Key, Store};
use crate::base::error::Result;

impl Store {
    pub(super) fn remove(&self, id: TableId) -> Result<()> {
        for place in ["catalogue WHERE id", "checkpoints WHERE id", "blocks WHERE table_id"] {
            self.run(|connection| connection.execute(&format!("DELETE FROM {place} = ?"), [id.0]))?;
        }
        self.retire_id(id)
    }

    /// The key of every table, even of one that is unfinished or whose row is damaged.
    pub fn keys(&self) -> Result<Vec<Key>> {
        Ok(self.ids_and_keys()?.into_iter().map(|(_, key)| key).collect())
    }

    fn ids_and_keys(&self) -> Result<Vec<(TableId, Key)>> {
        Ok([self.keys_in("catalogue")?, self.checkpoints()?].concat())
    }

    /// Deletes the tables with these keys, atomically.
    pub fn remove_tables(&self, keys: &[Key]) -> Result<()> {
        self.transaction(|| {
            let mut all = self.ids_and_keys()?.into_iter();
            all.try_for_each(|(id, key)| if keys.contains(&key) { self.remove(id) } else { Ok(()) })
        })
    }
}
