//! Keeping what queries have found.

use super::{Database, Job, TableInfo};
use crate::base::error::Result;
use crate::engine::Tablebase;
use crate::store::Stored;
use crate::tables::catalogue;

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
        self.write(&job.budget(), &mut *job.progress, |builder| {
            let mut written = Vec::new();
            for session in tablebase.sessions() {
                written.extend(session.save(builder)?);
            }
            let describe = |stored: Stored| {
                TableInfo::of(&catalogue::Listed::new(&stored.store, stored.table)?)
            };
            written.into_iter().map(describe).collect()
        })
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
}
