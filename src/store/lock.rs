//! One writer at a time. SQLite's locks last a transaction; this one lasts a whole command.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use crate::atomic_file::beside;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::progress::Progress;

/// Held through a side file. The system lets go of it if the process is killed.
pub struct WriteLock {
    database: PathBuf,
    side_file: PathBuf,
    _held: Handle,
}

impl WriteLock {
    /// Waits for any other writer to finish.
    pub fn acquire(database: &Path, budget: &Budget, progress: &mut dyn Progress) -> Result<Self> {
        let side_file = beside(database, "-lock");
        let mut told = false;
        loop {
            let file = File::options()
                .create(true)
                .truncate(false)
                .write(true)
                .open(&side_file)
                .map_err(Error::io(database))?;
            match file.try_lock() {
                Ok(()) => {
                    // The last holder may have removed the file between our opening and locking it.
                    let held = Handle::from_file(file).map_err(Error::io(&side_file))?;
                    if Handle::from_path(&side_file).is_ok_and(|named| named == held) {
                        return Ok(Self { database: database.to_owned(), side_file, _held: held });
                    }
                }
                Err(TryLockError::Error(error)) => return Err(Error::io(&side_file)(error)),
                Err(TryLockError::WouldBlock) => {
                    if !std::mem::replace(&mut told, true) {
                        progress
                            .note(&format!("waiting for another writer of {}", database.display()));
                    }
                    budget.check()?;
                    std::thread::sleep(Duration::from_millis(50));
                }
            }
        }
    }

    pub fn database(&self) -> &Path {
        &self.database
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        // A file that stays behind is harmless.
        let _ = fs::remove_file(&self.side_file);
    }
}
