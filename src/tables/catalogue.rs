//! The tables of a file, each with the game that it belongs to.

use super::layout_of;
use crate::base::budget::Budget;
use crate::base::error::{Error, Fault, Result};
use crate::games::Ruleset;
use crate::store::{Damage, Key, Store, Stored, Table};
use crate::tables::Layout;
use crate::theory::Kind;

/// One table of a file.
pub struct Listed {
    pub stored: Stored,
    /// `None` for a table from a later release, which is kept but not read.
    pub layout: Option<Box<dyn Layout>>,
}

/// The layout of the table with this key, if this release knows its game and kind.
pub fn layout_for(key: &Key) -> Option<Box<dyn Layout>> {
    let ruleset = key.ruleset.parse::<Ruleset>().ok();
    layout_of(&ruleset.filter(|ruleset| ruleset.canonical() == key.ruleset)?, key.kind()?)
}

impl Listed {
    /// Fails with the damage of a row that cannot be true.
    pub fn new(store: &Store, table: Table) -> Result<Self> {
        let layout = layout_for(&table.key).filter(|_| table.is_readable());
        if layout.as_ref().is_some_and(|layout| !layout.is_consistent(&table)) {
            return Err(store.invalid_row(&table));
        }
        Ok(Self { stored: Stored { store: store.clone(), table }, layout })
    }

    pub fn table(&self) -> &Table {
        &self.stored.table
    }

    /// Reads the whole table, and lists its damage.
    pub fn damage(&self, budget: &Budget) -> Result<Vec<Damage>> {
        match &self.layout {
            Some(layout) => layout.damage(&self.stored, budget),
            None => self.stored.check(None, budget),
        }
    }

    /// Like `damage`, but any damage is an error.
    pub fn require_undamaged(&self, budget: &Budget) -> Result<()> {
        let first = self.damage(budget)?.into_iter().next();
        first.map_or(Ok(()), |damage| Err(self.stored.store.fault(Fault::DamagedTable(damage))))
    }

    pub fn copy_to(&self, target: &Store, budget: &Budget) -> Result<()> {
        match &self.layout {
            Some(layout) => layout.copy(&self.stored, target, budget),
            None => target.copy_table(&self.stored, budget),
        }
    }

    /// Whether this table says all that another does, given that they do not conflict.
    pub fn includes(&self, other: &Self, budget: &Budget) -> Result<bool> {
        match self.layout.as_ref().filter(|_| other.layout.is_some()) {
            _ if !self.table().key.same_game_and_kind(&other.table().key) => Ok(false),
            _ if self.table().digest == other.table().digest => Ok(true),
            Some(layout) => layout.includes(&self.stored, &other.stored, budget),
            None => Ok(false),
        }
    }

    /// The arguments of the `build` that makes the table, if a build can.
    pub fn build_arguments(&self) -> Option<String> {
        let (layout, table) = (self.layout.as_ref()?, self.table());
        let measure = table.key.ruleset.parse::<Ruleset>().ok()?.measure().ok();
        let is_saved_search =
            layout.kind() == Kind::Positions || Some(table.bound.measure()) != measure;
        (layout.kind() == Kind::Definition || !is_saved_search)
            .then(|| layout.build_arguments(table.bound))
    }
}

/// The games' tables whose rows are valid, and the damage in the other rows.
pub fn readable(store: &Store) -> Result<(Vec<Listed>, Vec<Damage>)> {
    let (tables, mut damage) = store.check_rows()?;
    let mut listed = Vec::new();
    for table in tables.into_iter().filter(|table| !table.key.is_credit()) {
        match Listed::new(store, table) {
            Ok(table) => listed.push(table),
            Err(error) => damage.push(error.into_damage()?),
        }
    }
    Ok((listed, damage))
}

/// Every table. A damaged or missing row is an error.
pub fn all(store: &Store) -> Result<Vec<Listed>> {
    let (listed, damage) = check(store)?;
    damage
        .into_iter()
        .next()
        .map_or(Ok(listed), |damage| Err(store.fault(Fault::DamagedTable(damage))))
}

/// Like `readable`, with the damage of the credit and of blocks that belong to no table.
pub fn check(store: &Store) -> Result<(Vec<Listed>, Vec<Damage>)> {
    store.snapshot(|| {
        let (listed, mut damage) = readable(store)?;
        damage.extend(store.check_strays()?);
        if let Err(error) = store.credit() {
            damage.push(error.into_damage()?);
        }
        Ok((listed, damage))
    })
}

/// Every table, once all of the file but the tables' blocks has passed its checks.
pub fn checked(store: &Store) -> Result<Vec<Listed>> {
    store.check_structure()?;
    let (listed, damage) = check(store)?;
    damage
        .into_iter()
        .next()
        .map_or(Ok(listed), |damage| Err(store.fault(Fault::DamagedFile(damage))))
}

/// Starts some reading again if another process replaces a table under it.
pub fn retry_if_changed<T>(mut read: impl FnMut() -> Result<T>) -> Result<T> {
    for _ in 0..10 {
        match read() {
            Err(Error::Database { fault: Fault::Changed, .. }) => {}
            done => return done,
        }
    }
    read()
}
