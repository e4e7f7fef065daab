//! The tables that an export reads: stored ones, or else ones that are built in memory.

use std::sync::Arc;

use super::ranked::RankedTable;
use super::{Builder, FindTables, Layout, TableList, attach, check_room, layout_of, own_format};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::games::Ruleset;
use crate::games::traits::{ExportHost, TableValues};
use crate::notation::Bound;
use crate::store::{DatabaseList, Store, Stored};
use crate::theory::Kind;

pub struct TableHost<'a> {
    pub ruleset: &'a Ruleset,
    pub files: &'a DatabaseList,
}

impl TableHost<'_> {
    fn layout(&self, kind: Kind) -> Result<Box<dyn Layout>> {
        let missing = || Error::input(format!("{} has no table of {}", self.ruleset, kind.name()));
        layout_of(self.ruleset, kind).ok_or_else(missing)
    }

    fn holder(
        &self,
        kind: Kind,
        bound: Bound,
        budget: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Stored> {
        let layout = &*self.layout(kind)?;
        if let Some(stored) = layout.first_holder(self.files.files(), bound)? {
            return Ok(stored);
        }
        check_room(None, None, layout, bound, budget)?;
        let estimate = layout.estimate(bound)?;
        budget.affords(estimate.cost)?;
        let (store, budget) = (&Store::scratch()?, &budget.less_memory(estimate.file));
        Ok(Builder { store, budget, progress, replace: false }.build(layout, bound)?.stored)
    }

    /// The ruleset with its stored rules, and with any table of its own format up to the bound.
    pub fn attached(
        &self,
        bound: Bound,
        budget: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Ruleset> {
        if own_format(self.ruleset).is_none() || bound == Bound::Whole {
            return attach(self.ruleset, self.files, true, budget);
        }
        let mut files =
            DatabaseList::new(self.holder(Kind::Values, bound, budget, progress)?.store);
        files.cache = Arc::clone(&self.files.cache);
        attach(self.ruleset, &files, true, budget)
    }
}

impl ExportHost for TableHost<'_> {
    fn stored(&self, kind: Kind) -> Result<Vec<Arc<dyn TableValues>>> {
        let mut tables = TableList::new(self.layout(kind)?, self.files, RankedTable::shared);
        Ok(tables.all()?.iter().map(|table| Arc::clone(table) as _).collect())
    }

    fn table(
        &self,
        kind: Kind,
        bound: Bound,
        budget: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Arc<dyn TableValues>> {
        Ok(RankedTable::shared(self.holder(kind, bound, budget, progress)?, &self.files.cache))
    }
}
