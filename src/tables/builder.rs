//! Running solvers into the store, in steps that survive an interruption.

use super::{FindTables, Layout};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::notation::Bound;
use crate::store::{Key, Store, Stored, TableWriter};

/// What a build may use.
pub struct Builder<'a> {
    pub store: &'a Store,
    pub budget: &'a Budget,
    pub progress: &'a mut dyn Progress,
    /// Whether to compute again what the file already has.
    pub replace: bool,
}

/// What became of one table that was asked for.
pub struct Built {
    pub stored: Stored,
    /// Whether the file had it already.
    pub was_held: bool,
}

/// A game that has been read from a file and solved, and that only remains to be stored.
pub type Prepared = Box<dyn FnOnce(&mut Builder<'_>) -> Result<Built>>;

impl<'a> Builder<'a> {
    /// Makes the store hold a table to this bound, repairing it if it is damaged.
    pub fn build(&mut self, layout: &dyn Layout, mut bound: Bound) -> Result<Built> {
        if let Some(stored) = layout.holder(self.store, bound)? {
            if !self.replace && self.is_undamaged(layout, &stored)? {
                return Ok(Built { stored, was_held: true });
            }
            // Repairing a table must not shrink it.
            let whole = layout.bound_to_restore(&stored.table);
            if whole.holds(bound) {
                bound = whole;
            }
        }
        let table = layout.build(bound.normalised(), self)?;
        Ok(Built { stored: Stored { store: self.store.clone(), table }, was_held: false })
    }

    /// Checks a table that the file has, and tells the user if it must be repaired.
    pub fn is_undamaged(&mut self, layout: &dyn Layout, stored: &Stored) -> Result<bool> {
        let damage = layout.damage(stored, self.budget)?;
        if let Some(first) = damage.first() {
            self.progress.note(&format!("repairing {first}"));
        }
        Ok(damage.is_empty())
    }

    /// The refusal of a game from a file, when the store has another one under its name.
    pub fn name_is_taken(&self, layout: &dyn Layout) -> Error {
        Error::Conflict(format!(
            "{} has a different {}; add option `replace`, or choose another name",
            self.store.path().display(),
            layout.name(),
        ))
    }

    /// A writer that resumes from the file, unless the table is to be replaced.
    pub fn writer(&mut self, layout: &dyn Layout, key: Key) -> Result<TableWriter<'a>> {
        if self.replace {
            return TableWriter::new(self.store, key);
        }
        let count = |table: &_, block: &_| layout.count_entries(table, block);
        TableWriter::resume(self.store, key, count, self.budget, self.progress)
    }
}
