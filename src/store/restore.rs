//! Making the lost catalogue row of a table again, where its key has the fingerprint of its blocks.

use super::{Block, Fingerprint, Key, Store, Stored, Table};
use crate::base::budget::Budget;
use crate::base::error::Result;

impl Store {
    /// The row of an unfinished table, if its fingerprint proves that it has all of its blocks.
    /// `count` decodes a block and counts its entries.
    pub fn row_from_blocks(
        &self,
        key: &Key,
        count: impl Fn(&Table, &Block) -> Option<u64>,
        budget: &Budget,
    ) -> Result<Option<Table>> {
        if key.scope.is_empty() || key.scope_box().is_some() {
            return Ok(None);
        }
        let mut table = Table::draft(self.id_for(key)?, key, 0);
        let mut fingerprint = Fingerprint::default();
        while let Some(block) = self.valid_block(table.id, &table.label, table.extent)?
            && block.range.start == table.extent
        {
            budget.check()?;
            fingerprint.add(&block.payload);
            table.extent = block.range.end;
        }
        if !key.scope.ends_with(&fingerprint.finish().to_string()) {
            return Ok(None);
        }
        let (mut hasher, mut entries) = (table.hasher(), 0);
        let stored = Stored { store: self.clone(), table };
        for block in stored.blocks() {
            budget.check()?;
            let block = block?;
            let Some(count) = count(&stored.table, &block) else { return Ok(None) };
            hasher.add(block.hash);
            entries += count;
        }
        Ok(Some(Table { entries, digest: hasher.finish(), ..stored.table }))
    }

    /// Lets queries use a table whose blocks the file has.
    pub fn restore(&self, table: &Table) -> Result<()> {
        self.transaction(|| self.publish(table))
    }
}
