//! Carries the tables that a user added to a database over into its repaired copy.
//!
//! Their B-trees are copied page by page. SQL could not do it: a table may use a function, a
//! collation or a module that this SQLite lacks, or a generated column that takes for ever.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use rusqlite::types::Value;
use rusqlite::{Connection, ErrorCode, params_from_iter};
use rustc_hash::FxHashSet;

use super::Store;
use super::atomic_file::AtomicFile;
use super::connection::failure;
use super::open::connect_unpublished;
use super::pages::{INDEX_LEAF, LOCK_OFFSET, PageNumber, RawFile, pointer_at};
use super::record::columns;
use super::schema::{OWN_TABLES, first_change, is_as_created};
use super::watch::Watch;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::text::joined;

/// SQLite itself refuses a deeper tree.
const MAX_DEPTH: usize = 20;

/// A row of `sqlite_schema`: a table, an index, a view or a trigger.
struct Object {
    kind: String,
    name: String,
    table: String,
    root: PageNumber,
    sql: Option<String>,
}

/// What could not be carried over.
#[derive(Debug, Default)]
pub struct Losses {
    /// Such as "table `notes`".
    pub objects: Vec<String>,
    /// Whether part of the list of tables was unreadable, so that some may have gone unnamed.
    pub is_list_damaged: bool,
}

/// What became of the user's objects.
pub struct Copied {
    pub losses: Losses,
    /// The pages of the old file that are known to hold the user's rows, and so none of ours.
    pub pages: FxHashSet<PageNumber>,
}

/// Adds the user's objects to a new database that has the same page size and is not open.
pub fn copy_user_tables(damaged: &RawFile, new: &AtomicFile, budget: &Budget) -> Result<Copied> {
    let (mut losses, mut user_pages) = (Losses::default(), FxHashSet::default());
    let mut by_table: BTreeMap<String, Vec<Object>> = BTreeMap::new();
    let mut own_roots = FxHashSet::default();
    for object in read_schema(damaged, &mut losses)? {
        if !OWN_TABLES.contains(&object.table.as_str()) {
            by_table.entry(object.table.to_ascii_lowercase()).or_default().push(object);
            continue;
        }
        own_roots.extend((object.kind == "table").then_some(object.root));
        if !object.sql.as_deref().is_some_and(is_as_created) && !object.add_to_own_tables(new)? {
            losses.objects.push(match object.kind.as_str() {
                "table" => format!("any change to the table `{}`", object.name),
                kind => format!("{kind} `{}`", object.name),
            });
        }
    }
    for objects in by_table.values() {
        let length = new.file().metadata().map_err(Error::io(new.target()))?.len();
        let pages = (length / damaged.page_size as u64) as PageNumber;
        // A tree that leads into one of ours is damaged.
        let mut copier = Copier { damaged, new, budget, pages, seen: own_roots.clone() };
        if !copier.copy_objects(objects)? {
            copier.set_page_count(pages)?;
            losses.objects.push(format!("{} `{}`", objects[0].kind, objects[0].name));
        } else if own_roots.len() == OWN_TABLES.len() {
            // Otherwise this may be one of our tables under another name.
            user_pages.extend(copier.seen.difference(&own_roots));
        }
    }
    Ok(Copied { losses, pages: user_pages })
}

fn read_schema(damaged: &RawFile, losses: &mut Losses) -> Result<Vec<Object>> {
    let (mut objects, mut pending, mut seen) = (BTreeMap::new(), vec![1], FxHashSet::default());
    while let Some(page) = pending.pop() {
        let Some(node) = damaged.node(page)?.filter(|node| node.is_table() && seen.insert(page))
        else {
            losses.is_list_damaged = true;
            continue;
        };
        pending.extend(node.last_child_pointer().map(|at| pointer_at(&node.bytes, at)));
        for cell in node.cells() {
            let Some(cell) = cell else {
                losses.is_list_damaged = true;
                continue;
            };
            if let Some(at) = cell.child_pointer {
                pending.push(pointer_at(&node.bytes, at));
            } else if let Some(object) = damaged.record(&node, &cell)?.and_then(Object::parse) {
                objects.insert(cell.rowid, object);
            } else {
                losses.is_list_damaged = true;
            }
        }
    }
    Ok(objects.into_values().collect())
}

impl Object {
    fn parse(record: Vec<u8>) -> Option<Self> {
        use Value::{Integer, Text};
        let [Text(kind), Text(name), Text(table), Integer(root), sql] =
            <[Value; 5]>::try_from(columns(&record)).ok()?
        else {
            return None;
        };
        let sql = if let Text(sql) = sql { Some(sql) } else { None };
        Some(Self { kind, name, table, root: root.try_into().ok()?, sql })
    }

    /// Repeats a change to one of our tables, which are still empty, if the file may have it.
    fn add_to_own_tables(&self, new: &AtomicFile) -> Result<bool> {
        let (connection, sql) = (connect_unpublished(new)?, self.sql.as_deref().unwrap_or(""));
        let add = || {
            connection.execute_batch("PRAGMA journal_mode = MEMORY; BEGIN")?;
            if sql.starts_with("CREATE INDEX ") {
                connection.execute(sql, [])?;
            } else {
                // This is all that `ALTER TABLE ADD COLUMN` does.
                let update = "UPDATE sqlite_schema SET sql = ? WHERE name = ?";
                connection.execute_batch("PRAGMA writable_schema = ON")?;
                if connection.execute(update, (sql, &self.name))? == 0 {
                    return Ok(false);
                }
                connection.execute_batch("PRAGMA writable_schema = RESET")?;
            }
            if first_change(&connection)?.is_some() {
                return Ok(false);
            }
            connection.execute_batch("COMMIT").map(|()| true)
        };
        add().or_else(|error| failure(new.target(), &error).into_damage().map(|_| false))
    }

    fn register(&self, connection: &Connection, root: PageNumber) -> rusqlite::Result<()> {
        let row = (&self.kind, &self.name, &self.table, root, &self.sql);
        connection.execute("INSERT INTO sqlite_schema VALUES (?, ?, ?, ?, ?)", row).map(drop)
    }
}

impl Store {
    /// Fills the columns that the user added after the first `own` of one of our tables.
    pub(super) fn fill_added_columns(
        &self,
        table: &str,
        own: usize,
        rowid: i64,
        values: &[Value],
    ) -> Result<()> {
        if values.is_empty() {
            return Ok(());
        }
        self.run(|connection| {
            let mut select = connection.prepare_cached("SELECT name FROM pragma_table_info(?)")?;
            let names = select.query_map([table], |row| row.get(0))?.skip(own).take(values.len());
            let names: Vec<String> = names.collect::<rusqlite::Result<_>>()?;
            if names.is_empty() {
                return Ok(());
            }
            let places = names.iter().map(|name| format!("\"{}\" = ?", name.replace('"', "\"\"")));
            let update =
                format!("UPDATE {table} SET {} WHERE _rowid_ = {rowid}", joined(places, ", "));
            match connection.execute(&update, params_from_iter(&values[..names.len()])) {
                // Damage can give a value another type than its column has.
                Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => {
                    Ok(())
                }
                updated => updated.map(drop),
            }
        })
    }
}

/// Appends pages to the new file. Its methods give `None` or `false` where they meet damage.
struct Copier<'a> {
    damaged: &'a RawFile,
    new: &'a AtomicFile,
    budget: &'a Budget,
    pages: PageNumber,
    seen: FxHashSet<PageNumber>,
}

impl Copier<'_> {
    /// Copies a table with its indexes and triggers. A damaged index is computed again.
    fn copy_objects(&mut self, objects: &[Object]) -> Result<bool> {
        let (mut roots, mut emptied) = (Vec::new(), Vec::new());
        for object in objects {
            let pages_before = self.pages;
            let root = match object.root {
                0 => Some(0),
                root => self.copy_tree(root, 0, &mut None)?,
            };
            roots.push(match root {
                Some(root) => root,
                None if object.kind == "index" => {
                    self.pages = pages_before;
                    emptied.push(object.name.replace('"', "\"\""));
                    self.append_empty_index()?
                }
                None => return Ok(false),
            });
        }
        self.set_page_count(self.pages)?;

        let mut connection = connect_unpublished(self.new)?;
        let registered = (|| {
            Watch::install(&mut connection, self.budget)?;
            connection.execute_batch(
                "PRAGMA journal_mode = MEMORY; PRAGMA writable_schema = ON; BEGIN",
            )?;
            objects
                .iter()
                .zip(roots)
                .try_for_each(|(new, root)| new.register(&connection, root))?;
            // This loads the schema again, and so refuses one that is damaged.
            connection.execute_batch("PRAGMA writable_schema = RESET")?;
            connection.prepare("SELECT name FROM sqlite_schema")?;
            for index in emptied {
                connection.execute_batch(&format!("REINDEX \"{index}\""))?;
            }
            connection.execute_batch("COMMIT")
        })();
        self.budget.check()?;
        match registered.map_err(|error| failure(self.new.target(), &error)) {
            Ok(()) => Ok(true),
            Err(error) if error.is_damaged_file() => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Copies a B-tree, and gives its new root. Rowids must go on ascending from `last_rowid`.
    fn copy_tree(
        &mut self,
        page: PageNumber,
        depth: usize,
        last_rowid: &mut Option<i64>,
    ) -> Result<Option<PageNumber>> {
        self.budget.check()?;
        let Some(node) = self.damaged.node(page)? else { return Ok(None) };
        if page == 1 || depth > MAX_DEPTH || !self.is_new_and_whole(page, &node.bytes) {
            return Ok(None);
        }
        let mut copy = node.bytes.clone();
        let mut relink = |at: usize, page: Option<PageNumber>| {
            page.map(|page| copy[at..at + 4].copy_from_slice(&page.to_be_bytes())).is_some()
        };
        let target = |at| pointer_at(&node.bytes, at);
        for cell in node.cells() {
            let Some(cell) = cell else { return Ok(None) };
            if let Some(at) = cell.child_pointer
                && !relink(at, self.copy_tree(target(at), depth + 1, last_rowid)?)
            {
                return Ok(None);
            }
            let at = cell.local.end;
            if cell.overflow_bytes > 0
                && !relink(at, self.copy_overflow(target(at), cell.overflow_bytes)?)
            {
                return Ok(None);
            }
            let previous = std::mem::replace(last_rowid, cell.rowid);
            if previous > cell.rowid || (previous == cell.rowid && node.is_table_leaf()) {
                return Ok(None);
            }
        }
        if let Some(at) = node.last_child_pointer()
            && !relink(at, self.copy_tree(target(at), depth + 1, last_rowid)?)
        {
            return Ok(None);
        }
        self.append(&copy).map(Some)
    }

    fn copy_overflow(&mut self, mut page: PageNumber, bytes: usize) -> Result<Option<PageNumber>> {
        let first = self.page_after(self.pages);
        for pages_left in (0..bytes.div_ceil(self.damaged.page_size - 4)).rev() {
            let mut copy = self.damaged.page(page)?;
            if !self.is_new_and_whole(page, &copy) {
                return Ok(None);
            }
            page = pointer_at(&copy, 0);
            let own = self.page_after(self.pages);
            let next = if pages_left == 0 { 0 } else { self.page_after(own) };
            copy[..4].copy_from_slice(&next.to_be_bytes());
            self.append(&copy)?;
        }
        Ok(Some(first))
    }

    /// Pages with reserved bytes have another layout than those of the new file.
    fn is_new_and_whole(&mut self, page: PageNumber, bytes: &[u8]) -> bool {
        let RawFile { page_size, usable_size, .. } = *self.damaged;
        self.seen.insert(page) && bytes.len() == page_size && usable_size == page_size
    }

    fn append_empty_index(&mut self) -> Result<PageNumber> {
        let mut page = vec![0; self.damaged.page_size];
        page[0] = INDEX_LEAF;
        // This is where the cells begin. SQLite reads 0 as 65,536.
        page[5..7].copy_from_slice(&(self.damaged.page_size as u16).to_be_bytes());
        self.append(&page)
    }

    fn page_after(&self, page: PageNumber) -> PageNumber {
        if self.end_of(page) == LOCK_OFFSET { page + 2 } else { page + 1 }
    }

    fn end_of(&self, page: PageNumber) -> u64 {
        u64::from(page) * self.damaged.page_size as u64
    }

    fn append(&mut self, page: &[u8]) -> Result<PageNumber> {
        self.pages = self.page_after(self.pages);
        self.write_at(self.end_of(self.pages - 1), page).map(|()| self.pages)
    }

    fn set_page_count(&self, pages: PageNumber) -> Result<()> {
        self.new.file().set_len(self.end_of(pages)).map_err(Error::io(self.new.target()))?;
        self.write_at(28, &pages.to_be_bytes())
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        let mut file: &File = self.new.file();
        file.seek(SeekFrom::Start(offset))
            .and_then(|_| file.write_all(bytes))
            .map_err(Error::io(self.new.target()))
    }
}
