//! SQL on the stored tables. `docs/sql.md` describes what a statement sees.

mod games;
mod ranked;
mod streamed;

use std::fmt;
use std::time::Duration;

use indexmap::IndexSet;

use self::games::StoredGames;
use super::{Database, Job};
use crate::base::budget::{Budget, Limits, Stop};
use crate::base::error::{Error, Result};
use crate::store::sql::{SqlValue, Statement};
use crate::tables::catalogue::retry_if_changed;

/// An SQL statement that is ready to run. If it reads one of the file's own SQL tables, nobody can
/// write to the file until it is dropped.
pub struct SqlRows(Statement);

impl fmt::Debug for SqlRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SqlRows").field(&self.columns()).finish()
    }
}

impl SqlRows {
    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.0.columns
    }

    /// Those names, made distinct as in SQLite's own subqueries: a second `a` is `a:1`.
    pub fn keys(&self) -> Vec<String> {
        let mut keys = IndexSet::<String>::new();
        for name in self.columns() {
            let numbered = (1_u32..).map(|number| format!("{name}:{number}"));
            let free = [name.clone()].into_iter().chain(numbered).find(|key| !keys.contains(key));
            keys.extend(free);
        }
        keys.into_iter().collect()
    }

    /// The statement's parameters in order, each with its name, such as `:heap`, if it has one.
    pub fn parameters(&self) -> &[Option<String>] {
        &self.0.parameters
    }

    /// Runs the statement with these values for its parameters, and visits its rows.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] for a wrong argument, [`Error::Unknown`] at a limit, [`Error::Database`] if
    /// a block that it reads is damaged, and those of `visit`. The rows so far are then not all.
    pub fn for_each(
        self,
        parameters: &[SqlValue<'_>],
        mut visit: impl FnMut(&[SqlValue<'_>]) -> Result<()>,
    ) -> Result<()> {
        self.0.for_each(parameters, &mut visit).map_err(in_words)
    }
}

impl Database {
    /// Prepares one statement that reads. It sees the SQL tables of the main file, and the games'
    /// tables of all the files as `heap_values`, `position_values` and `p_positions`. It can call
    /// `outcome`, `grundy`, `best_move` and `xor`, none of which searches.
    ///
    /// The job's time limit runs from now. Without a memory limit, it has that of a search.
    ///
    /// ```
    /// use nimbase::{Build, Database, Job, SqlValue};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let database = Database::at(folder.path().join("games.db"));
    /// database.build(&[Build::new("grundy", "1e4")?], &mut Job::default())?;
    ///
    /// let select = "SELECT max(heap) FROM heap_values(?) WHERE value = 0";
    /// database.sql(select, &mut Job::default())?.for_each(&[SqlValue::Text("grundy")], |row| {
    ///     assert_eq!(row, [SqlValue::Integer(1222)]);
    ///     Ok(())
    /// })?;
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Input`], with SQLite's message, if the statement is wrong or would do more than
    /// read; and [`Error::Database`] if a file cannot be opened.
    pub fn sql(&self, statement: &str, job: &mut Job<'_>) -> Result<SqlRows> {
        let limits = Limits { time: job.time_limit.unwrap_or(Duration::MAX), ..job.live_limits() };
        let budget = Budget::start(limits).cancelled_by(&job.cancel);
        let prepared = retry_if_changed(|| {
            let files = self.files()?;
            files.limit_by(&budget);
            let games = Box::new(StoredGames::new(&files, limits, &job.cancel, &budget));
            Statement::new(files.main(), statement, games, &budget)
        });
        prepared.map(SqlRows).map_err(in_words)
    }
}

fn in_words(error: Error) -> Error {
    match error {
        Error::Stopped(stop) if stop != Stop::Interrupted => {
            Error::Unknown(format!("the statement was stopped, since {stop}"))
        }
        other => other,
    }
}
