//! How one kind of table of one ruleset is made and checked.

use super::Builder;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::text::shell_word;
use crate::games::traits::Estimate;
use crate::notation::Bound;
use crate::store::{Block, Damage, Key, Store, Stored, Table};
use crate::theory::Kind;

/// How one kind of table of one ruleset is made.
pub trait Buildable: Send + Sync {
    /// The ruleset as the user wrote it.
    fn name(&self) -> String {
        self.ruleset()
    }

    /// The ruleset's canonical spelling.
    fn ruleset(&self) -> String;

    fn kind(&self) -> Kind;

    fn estimate(&self, bound: Bound) -> Result<Estimate>;

    /// Advice for a build that would not fit; `None` if it will end early and fit after all.
    fn when_too_large(&self, _bound: Bound, _budget: &Budget) -> Result<Option<&'static str>> {
        Ok(Some("give a smaller bound"))
    }

    /// Builds the table, resuming from what the file has of it.
    fn build(&self, bound: Bound, builder: &mut Builder<'_>) -> Result<Table>;

    /// How far a build must go to make this table again.
    fn bound_to_restore(&self, table: &Table) -> Bound {
        table.bound
    }

    /// The arguments of the `build` command that makes the table.
    fn build_arguments(&self, bound: Bound) -> String {
        format!("{} --to {bound}", shell_word(&self.name()))
    }
}

/// How such a table is described, checked and merged. The commands need nothing else.
pub trait Layout: Buildable {
    /// Whether the row's numbers fit the game. A row with a right checksum may still be forged.
    fn is_consistent(&self, table: &Table) -> bool;

    /// Decodes a block and counts its entries; `None` if it is not valid for this table.
    fn count_entries(&self, table: &Table, block: &Block) -> Option<u64>;

    /// What the table covers, in words that follow its title.
    fn describe(&self, table: &Table) -> String;

    /// Further numbers that describe the table, with their names in JSON.
    fn details(&self, _stored: &Stored) -> Result<Vec<(&'static str, u64)>> {
        Ok(Vec::new())
    }

    /// Checks the contents of an undamaged table against the game. A wrong table is damage.
    fn check_contents(&self, stored: &Stored, budget: &Budget) -> Result<()>;

    /// Where two undamaged tables with different digests contradict each other, if they do.
    fn conflict(&self, one: &Stored, other: &Stored, budget: &Budget) -> Result<Option<String>>;

    /// Writes the part of a table that lies within a smaller bound. By default all of it is kept.
    fn copy_part(
        &self,
        source: &Stored,
        _part: Bound,
        copy: &Store,
        budget: &Budget,
    ) -> Result<()> {
        self.copy(source, copy, budget)
    }

    /// Adds a table to another file, in place of what it makes redundant there.
    fn copy(&self, source: &Stored, target: &Store, budget: &Budget) -> Result<()> {
        target.copy_table(source, budget)
    }

    /// Whether one table says all that another does, given that they do not conflict.
    fn includes(&self, one: &Stored, other: &Stored, _budget: &Budget) -> Result<bool> {
        Ok(one.table.supersedes(&other.table))
    }

    /// Reads the whole table, and lists its damage.
    fn damage(&self, stored: &Stored, budget: &Budget) -> Result<Vec<Damage>> {
        stored.check(Some(&|block| self.count_entries(&stored.table, block)), budget)
    }
}

/// Finding the tables of a layout in a file.
pub trait FindTables: Layout {
    /// The key of the table that a build to this bound writes.
    fn key(&self, bound: Bound) -> Key {
        let scope = match bound.normalised() {
            sides @ Bound::Box { .. } => sides.to_string(),
            Bound::Heap(_) | Bound::Whole => String::new(),
        };
        Key::new(self.ruleset(), self.kind(), scope)
    }

    /// The file's tables of this ruleset and kind, the smallest first.
    fn tables_in(&self, store: &Store) -> Result<Vec<Stored>> {
        let mut tables = Vec::new();
        for table in store.tables_of(&self.ruleset())? {
            if table.is_readable() && table.key.kind() == Some(self.kind()) {
                if !self.is_consistent(&table) {
                    return Err(store.invalid_row(&table));
                }
                tables.push(Stored { store: store.clone(), table });
            }
        }
        Ok(tables)
    }

    /// The file's smallest table that holds the bound.
    fn holder(&self, store: &Store, bound: Bound) -> Result<Option<Stored>> {
        Ok(self.tables_in(store)?.into_iter().find(|stored| stored.table.holds(bound)))
    }

    /// The table that holds the bound in the first of the files that has one.
    fn first_holder(&self, files: &[Store], bound: Bound) -> Result<Option<Stored>> {
        files.iter().find_map(|store| self.holder(store, bound).transpose()).transpose()
    }
}

impl<L: Layout + ?Sized> FindTables for L {}
