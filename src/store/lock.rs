//! One writer at a time. SQLite's locks last a transaction; this one lasts a whole command.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use super::atomic_file::beside;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;

/// Held through a side file. The system lets go of it if the process is killed.
pub struct WriteLock {
    database: PathBuf,
    side_file: PathBuf,
    _held: Handle,
}

fn open_side_file(path: &Path) -> io::Result<File> {
    let create = || File::options().create(true).truncate(false).write(true).open(path);
    match create() {
        // It is another user's. A lock needs only the right to read, except over NFS.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            File::open(path).or_else(|_| create())
        }
        created => created.inspect(let_everyone_read),
    }
}

/// The file is empty, and a strict umask must not shut out the next writer.
fn let_everyone_read(_file: &File) {
    #[cfg(unix)]
    if let Ok(metadata) = _file.metadata()
        && metadata.len() == 0
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = metadata.permissions().mode() | 0o444;
        let _ = _file.set_permissions(fs::Permissions::from_mode(mode));
    }
}

impl WriteLock {
    /// Waits for any other writer to finish.
    pub fn acquire(database: &Path, budget: &Budget, progress: &mut dyn Progress) -> Result<Self> {
        let side_file = beside(database, "-lock");
        let mut told = false;
        loop {
            let file = open_side_file(&side_file).map_err(|error| {
                // If there is no side file, the fault lies with the database's folder.
                Error::io(if side_file.exists() { side_file.as_path() } else { database })(error)
            })?;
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
