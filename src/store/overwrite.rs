//! Putting new contents into a database through SQLite, in one transaction.
//!
//! It stays the same file, so its owner, its links and other people's connections stay too.

use std::path::Path;

use rusqlite::OpenFlags;
use rusqlite::backup::{Backup, StepResult};
use rusqlite::config::DbConfig;

use super::Store;
use super::atomic_file::AtomicFile;
use super::connection::failure;
use super::open::{Origin, defensive_connection, unlocked_uri};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::progress::Progress;

const PAGES_PER_STEP: i32 = 256;
/// Fewer free pages are not worth a copy of the file.
const LEAST_PAGES_TO_FREE: u64 = 16;

impl Store {
    /// Whether a quarter of the file is unused. Shrinking it then costs a small multiple of what
    /// it took to write that part.
    pub fn is_sparse(&self) -> Result<bool> {
        let free = self.number("PRAGMA freelist_count")?;
        Ok(free >= LEAST_PAGES_TO_FREE.max(self.number("PRAGMA page_count")? / 4))
    }

    /// Shrinks the file to what it holds. If it cannot, nothing is lost, and a note says why.
    pub fn shrink(self, progress: &mut dyn Progress) {
        if let Err(error) = self.compact(progress) {
            progress.note(&format!("the file keeps its size, for later builds to use: {error}"));
        }
        progress.end();
    }

    fn compact(self, progress: &mut dyn Progress) -> Result<()> {
        self.keep_writers_out()?;
        // A plain VACUUM would renumber the user's rows, and its second half cannot be stopped.
        let copy = AtomicFile::create(self.path())?;
        self.without_grace(|| {
            self.run(|connection| connection.execute("VACUUM INTO ?", [unlocked_uri(&copy)]))
        })?;
        self.overwrite_with(&Self::unpublished(&copy, &self.budget())?, progress)
    }

    /// Opens a file that SQLite may be unable to read, only to overwrite it.
    pub(super) fn open_to_overwrite(path: &Path, budget: &Budget) -> Result<Self> {
        let connect = || {
            let connection = defensive_connection(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, false)?;
            // SQLite then takes the file for an empty one.
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
            Ok(connection)
        };
        let connection = connect().map_err(|error| failure(path, &error))?;
        let store = Self::new(connection, path, Origin::Fixed, budget)?;
        store.keep_writers_out().map(|()| store)
    }

    /// SQLite counts the versions of a file that it took for empty from 0 again. Other connections
    /// would keep their copy of the old schema if they met its version.
    pub(super) fn follow_schema_version(&self, old: u32) -> Result<()> {
        self.run(|connection| {
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, false)?;
            connection.pragma_update(None, "schema_version", old.wrapping_add(1).cast_signed())
        })
    }

    /// Holds the right to write until the store is dropped. Others can still read.
    fn keep_writers_out(&self) -> Result<()> {
        let sql = "BEGIN IMMEDIATE; PRAGMA main.locking_mode = EXCLUSIVE; ROLLBACK";
        self.run(|connection| connection.execute_batch(sql))
    }

    /// Call it once writers are kept out. If it fails or is killed, the old contents stay.
    pub(super) fn overwrite_with(&self, source: &Self, progress: &mut dyn Progress) -> Result<()> {
        // This waits for the readers, and the lock then stays.
        self.run(|connection| connection.execute_batch("BEGIN EXCLUSIVE; ROLLBACK"))?;
        let (budget, total) = (self.budget(), source.number("PRAGMA page_count")?);
        let (source, mut target) = (source.connection(), self.connection());
        let failed = |error| failure(self.path(), &error);
        let backup = Backup::new(&source, &mut target).map_err(failed)?;
        progress.begin("writing the file", 0, total);
        loop {
            budget.check()?;
            if backup.step(PAGES_PER_STEP).map_err(failed)? == StepResult::Done {
                return Ok(());
            }
            progress.advance(total.saturating_sub(backup.progress().remaining as u64));
        }
    }
}
