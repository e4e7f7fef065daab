//! Rewrites a database from its pages, with every row and block whose checksum holds.
//!
//! Each page is read on its own, so losing the schema, an index or the top of a B-tree loses no
//! block. The old file stays as it is until the new one is complete.

use std::collections::BTreeMap;
use std::path::Path;

use rusqlite::OptionalExtension;
use rusqlite::types::Value;
use rustc_hash::FxHashSet;

use super::atomic_file::AtomicFile;
use super::blocks::Block;
use super::catalogue::{CATALOGUE_COLUMNS, from_row};
use super::pages::{PageNumber, RawFile};
use super::record::columns;
use super::table::{Digest, TableId};
use super::user_tables::{Copied, Losses, copy_user_tables};
use super::{Key, Store};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::theory::Index;

/// A damaged table of the user's may have any number of rows that look like checkpoints.
const MAX_NAMES: usize = 100_000;
const BLOCK_COLUMNS: usize = 5;

/// The pages of the old file that may hold our rows.
struct Pages<'a> {
    file: &'a RawFile,
    /// Free pages may hold deleted rows, and the user's tables may hold outdated copies of ours.
    skipped: FxHashSet<PageNumber>,
    budget: &'a Budget,
}

/// What is known of the table that has some id.
struct Owner {
    key: Key,
    label: Digest,
    /// `None` if the table is unfinished, or its catalogue row is damaged.
    extent: Option<Index>,
}

/// A row that has the form of a block.
struct FoundBlock {
    id: TableId,
    checksum: Vec<u8>,
    /// Its hash is that of the label that was tried last.
    block: Block,
    /// The values of the columns that the user added.
    added: Vec<Value>,
}

impl Store {
    /// Replaces the file's contents, and keeps the old bytes at `kept`. `review` first sees the
    /// new database, and what it lacks of the user's own tables.
    pub fn rewrite(
        path: &Path,
        kept: &Path,
        budget: &Budget,
        progress: &mut dyn Progress,
        review: impl FnOnce(&Self, Losses, &mut dyn Progress) -> Result<()>,
    ) -> Result<()> {
        let target = Self::open_to_overwrite(path, budget)?;
        let (old, file) = (RawFile::open(path)?, AtomicFile::create(path)?);
        let (new, Copied { losses, pages: mut skipped }) =
            Self::with_user_tables_of(&old, &file, budget)?;
        skipped.extend(old.free_pages()?);
        new.recover(&Pages { file: &old, skipped, budget }, progress)?;
        review(&new, losses, progress)?;
        old.copy_to(kept, budget, progress)?;
        // After a failure the file is as it was, so each further attempt would add the same copy.
        target.overwrite_with(&new, progress).inspect_err(|_| _ = std::fs::remove_file(kept))?;
        progress.end();
        target.follow_schema_version(old.schema_version)
    }

    /// A new database with the user's tables of an old file in it, but no row of ours.
    fn with_user_tables_of(
        old: &RawFile,
        file: &AtomicFile,
        budget: &Budget,
    ) -> Result<(Self, Copied)> {
        let new = Self::unpublished(file, budget)?;
        new.run(|connection| connection.pragma_update(None, "page_size", old.page_size as u32))?;
        new.upgrade()?;
        drop(new);
        let copied = copy_user_tables(old, file, budget)?;
        Ok((Self::unpublished(file, budget)?, copied))
    }

    fn recover(&self, pages: &Pages<'_>, progress: &mut dyn Progress) -> Result<()> {
        self.transaction(|| {
            progress.begin("reading the catalogue", 0, pages.file.page_count.into());
            let owners = self.recover_catalogue(pages, progress)?;
            progress.begin("copying blocks", 0, pages.file.page_count.into());
            self.recover_blocks(pages, &owners, progress)?;
            progress.end();
            owners.iter().try_for_each(|(id, _)| self.retire_id(*id))
        })
    }

    /// Copies the valid rows. Any other row that names a table may still identify its blocks.
    fn recover_catalogue(
        &self,
        pages: &Pages<'_>,
        progress: &mut dyn Progress,
    ) -> Result<Vec<(TableId, Owner)>> {
        let (mut listed, mut named) = (BTreeMap::new(), Vec::new());
        // The id is stored as the rowid, with NULL in its column.
        let may_name_table = |start: &[Value]| matches!(start, [Value::Null, ..]);
        pages.for_each_row(progress, may_name_table, |rowid, mut row| {
            let [_, Value::Text(ruleset), Value::Text(kind), Value::Text(scope), ..] = &row[..]
            else {
                return Ok(());
            };
            let key = Key { ruleset: ruleset.clone(), kind: kind.clone(), scope: scope.clone() };
            let (id, mut owner) = (TableId(rowid), Owner { label: key.label(), key, extent: None });
            row[0] = rowid.into();
            row.resize(row.len().max(CATALOGUE_COLUMNS), Value::Null);
            let added = row.split_off(CATALOGUE_COLUMNS);
            // Of two versions of a row, the later is the longer.
            let known_extent = listed.get(&rowid).and_then(|known: &Owner| known.extent);
            match from_row(&row) {
                Some(table) if known_extent < Some(table.extent) => {
                    self.write_row(&row)?;
                    self.fill_added_columns("catalogue", CATALOGUE_COLUMNS, rowid, &added)?;
                    owner.extent = Some(table.extent);
                    listed.insert(rowid, owner);
                }
                _ if named.len() < MAX_NAMES && owner.key != Key::lost() => named.push((id, owner)),
                _ => {}
            }
            Ok(())
        })?;
        Ok(listed.into_iter().map(|(id, owner)| (TableId(id), owner)).chain(named).collect())
    }

    fn recover_blocks(
        &self,
        pages: &Pages<'_>,
        owners: &[(TableId, Owner)],
        progress: &mut dyn Progress,
    ) -> Result<()> {
        let mut by_id: BTreeMap<i64, Vec<&Owner>> = BTreeMap::new();
        owners.iter().for_each(|(id, owner)| by_id.entry(id.0).or_default().push(owner));
        let may_be_block = |start: &[Value]| matches!(start, [Value::Integer(_), ..]);
        pages.for_each_row(progress, may_be_block, |_, row| {
            let Some(mut found) = FoundBlock::parse(row) else { return Ok(()) };
            let candidates = by_id.get(&found.id.0).map_or(&[][..], Vec::as_slice);
            if let Some(owner) = candidates.iter().find(|owner| found.belongs_to(owner)) {
                // This would be an outdated version of the table's last block.
                let range = &found.block.range;
                if !owner.extent.is_some_and(|extent| range.start < extent && extent < range.end) {
                    self.mark_unfinished(found.id, &owner.key)?;
                    self.keep(&found)?;
                }
            } else if candidates.iter().all(|owner| owner.extent.is_none()) {
                // Its checksum cannot be tested without the name of its table. A later build of
                // that table will recognise it.
                self.mark_unfinished(found.id, &Key::lost())?;
                self.keep(&found)?;
            }
            Ok(())
        })
    }

    /// Of two blocks with one start, the longer is the later.
    fn keep(&self, found: &FoundBlock) -> Result<()> {
        let insert = "INSERT INTO blocks (table_id, start, stop, checksum, payload)
                      VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
                      SET (stop, checksum, payload) = (?3, ?4, ?5) WHERE ?3 > stop RETURNING rowid";
        let Block { range, payload, .. } = &found.block;
        let (start, stop) = (range.start.cast_signed(), range.end.cast_signed());
        let row = (found.id.0, start, stop, &found.checksum, payload);
        let rowid = self.run(|connection| {
            connection.prepare_cached(insert)?.query_row(row, |row| row.get(0)).optional()
        })?;
        rowid.map_or(Ok(()), |rowid| {
            self.fill_added_columns("blocks", BLOCK_COLUMNS, rowid, &found.added)
        })
    }
}

impl FoundBlock {
    fn parse(mut row: Vec<Value>) -> Option<Self> {
        use Value::{Blob, Integer};
        let added = row.split_off(row.len().min(BLOCK_COLUMNS));
        let [Integer(id), Integer(start), Integer(stop), Blob(checksum), Blob(payload)] =
            <[Value; BLOCK_COLUMNS]>::try_from(row).ok()?
        else {
            return None;
        };
        let range = start.try_into().ok()?..stop.try_into().ok()?;
        let is_plausible = TableId(id).is_plausible() && !range.is_empty() && checksum.len() == 8;
        let block = Block { range, payload, hash: Digest([0; 32]) };
        is_plausible.then_some(Self { id: TableId(id), checksum, block, added })
    }

    fn belongs_to(&mut self, owner: &Owner) -> bool {
        let payload = std::mem::take(&mut self.block.payload);
        self.block = Block::new(&owner.label, self.block.range.clone(), payload);
        self.block.hash.checksum() == self.checksum
    }
}

impl Pages<'_> {
    /// Visits each row that is whole and whose first columns are wanted.
    fn for_each_row(
        &self,
        progress: &mut dyn Progress,
        is_wanted: impl Fn(&[Value]) -> bool,
        mut visit: impl FnMut(i64, Vec<Value>) -> Result<()>,
    ) -> Result<()> {
        let Self { file, skipped, budget } = self;
        for page in (2..=file.page_count).filter(|page| !skipped.contains(page)) {
            budget.check()?;
            progress.advance(page.into());
            let Some(leaf) = file.node(page)?.filter(|node| node.is_table_leaf()) else { continue };
            for cell in leaf.cells().flatten() {
                budget.check()?;
                if is_wanted(&columns(&leaf.bytes[cell.local.clone()]))
                    && let Some((rowid, record)) = cell.rowid.zip(file.record(&leaf, &cell)?)
                {
                    visit(rowid, columns(&record))?;
                }
            }
        }
        Ok(())
    }
}
