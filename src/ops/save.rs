//! Keeping what queries have found.

use super::solved::{SolvedLayout, confirms};
use super::{Database, Job, TableInfo, catalogue};
use crate::engine::Tablebase;
use crate::error::{Error, Result};
use crate::games::saved::Journal;
use crate::games::{Component, Oracle};
use crate::store::codec::SolvedRecord;
use crate::store::{Records, Shelf, Stored};
use crate::tables::{Builder, Context, Sources};

impl Database {
    /// Stores in the main file what the tablebase has found out since it was told to
    /// [`keep_findings`](Tablebase::keep_findings), or since the last save: a table where a search
    /// computed one, and otherwise the solved positions. It lists the tables that it wrote.
    ///
    /// ```
    /// use nimbase::{Database, Job, Query, Source, Sources};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let database = Database::at(folder.path().join("games.db"));
    /// database.create(&mut Job::default())?;
    /// let (mut tablebase, position) = (database.tablebase()?, "0.007:3000".parse()?);
    /// tablebase.keep_findings();
    /// let searched = tablebase.query(&position, &Query::default())?;
    /// database.save(&mut tablebase, &mut Job::default())?;
    ///
    /// let mut query = Query::default();
    /// query.sources = Sources::Database;
    /// let stored = database.tablebase()?.query(&position, &query)?;
    /// assert_eq!((stored.value, stored.source), (searched.value, Some(Source::Database)));
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of writing the file. The findings are then kept for another try.
    pub fn save(&self, tablebase: &mut Tablebase, job: &mut Job<'_>) -> Result<Vec<TableInfo>> {
        let oracle = tablebase.oracle();
        let written = self.write(&job.budget(), &mut *job.progress, |builder| {
            let mut written = oracle.save_tables(builder)?;
            if let Some(journal) = &oracle.journal {
                written.extend(self.save_positions(journal, builder)?);
            }
            let describe = |stored: Stored| {
                TableInfo::of(&catalogue::Listed::new(&stored.store, stored.table)?)
            };
            written.into_iter().map(describe).collect()
        })?;
        oracle.journal = oracle.journal.as_ref().map(|_| Journal::default());
        Ok(written)
    }

    /// Creates the main file if it does not exist, with no table in it or, for the user's default
    /// file, with the starter tables.
    ///
    /// # Errors
    ///
    /// Those of writing the file.
    pub fn create(&self, job: &mut Job<'_>) -> Result<()> {
        if self.path().is_some_and(|path| path.exists()) {
            return Ok(());
        }
        self.write(&job.budget(), &mut *job.progress, |_| Ok(()))
    }

    /// Stores those of the journal's positions that the main file cannot answer by itself.
    fn save_positions(&self, journal: &Journal, builder: &Builder<'_>) -> Result<Vec<Stored>> {
        let (shelf, mut oracle) = (Shelf::new(builder.store.clone()), Oracle::default());
        let context = Context::new(&shelf, Sources::Database, builder.budget);
        let mut written = Vec::new();
        for (ruleset, found) in &journal.sets {
            let (layout, mut new) = (SolvedLayout(ruleset.clone()), Vec::new());
            for record in found.records() {
                builder.budget.check()?;
                let position = layout.position(record)?;
                let is_known = !record.is_misere
                    && knows(&mut oracle, context, &position.components()[0], record)?;
                if !is_known {
                    new.push(record);
                }
            }
            let new = || -> Records<'_> { Box::new(new.iter().map(|&record| Ok(record.clone()))) };
            written.extend(layout.add(new, builder.store, builder.budget)?);
        }
        Ok(written)
    }
}

/// Whether queries would find all that a record of normal play says, without a search.
fn knows(
    oracle: &mut Oracle,
    context: Context<'_>,
    of: &Component,
    record: &SolvedRecord,
) -> Result<bool> {
    // A component that needs only its outcome shows its value only if that is stored.
    let shows_value = of.traits().has_cheap_outcome && !record.is_lost && record.value.is_some();
    if shows_value && oracle.stored_value(context, of)?.is_none() {
        return Ok(false);
    }
    match confirms(oracle, context, of, record) {
        Err(Error::Unknown(_)) => Ok(false),
        known => known,
    }
}
