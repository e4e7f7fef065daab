//! Opening and creating database files, none of which is trusted.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::{Connection, OpenFlags};

use super::atomic_file::{AtomicFile, beside};
use super::codec::LARGEST_PAYLOAD;
use super::connection::failure;
use super::frame::check_header;
use super::{Store, WriteLock, locking};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};

static STARTER: &[u8] = include_bytes!("../../data/starter.db");

/// What a new database starts as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewFile {
    Empty,
    CopyOfStarter,
}

/// The file that a store stands for, so that it can tell when another has taken its place.
pub(super) enum Origin {
    Fixed,
    /// The stamp is that of the moment before it was opened, or `None` if it did not exist.
    File {
        path: PathBuf,
        stamp: Option<Stamp>,
    },
}

/// It changes when a file is written, or another is moved or copied onto its name.
#[derive(PartialEq, Eq)]
pub(super) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The device, the inode and the time of its last change, which `cp -p` cannot set back.
    #[cfg(unix)]
    inode: (u64, u64, i64, i64),
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let file = fs::metadata(path).ok()?;
        Some(Self {
            length: file.len(),
            modified: file.modified().ok(),
            #[cfg(unix)]
            inode: (file.dev(), file.ino(), file.ctime(), file.ctime_nsec()),
        })
    }
}

impl Origin {
    fn file(path: &Path, stamp: Option<Stamp>) -> Self {
        // A library's caller may change its working folder later.
        Self::File { path: std::path::absolute(path).unwrap_or_else(|_| path.to_owned()), stamp }
    }
}

impl Store {
    /// The database that is compiled into the program.
    pub fn starter() -> Result<Self> {
        Self::starter_from(Origin::Fixed)
    }

    /// The starter database, standing in for a file that does not exist yet.
    pub fn starter_in_place_of(path: &Path) -> Result<Self> {
        Self::starter_from(Origin::file(path, None))
    }

    fn starter_from(origin: Origin) -> Result<Self> {
        let name = Path::new("the starter database");
        let connection = Connection::open_in_memory().and_then(|mut connection| {
            connection.deserialize_bytes("main", STARTER).map(|()| connection)
        });
        let connection = connection.map_err(|error| failure(name, &error))?;
        Self::new(connection, name, origin, &Budget::unlimited())
    }

    /// An empty database that lasts as long as the value.
    pub fn scratch() -> Result<Self> {
        let name = Path::new("memory");
        let connection = Connection::open_in_memory().map_err(|error| failure(name, &error))?;
        let store = Self::new(connection, name, Origin::Fixed, &Budget::unlimited())?;
        store.upgrade().map(|()| store)
    }

    /// Opens a file for reading. That changes it only to undo the write of a killed process.
    pub fn open(path: &Path, budget: &Budget) -> Result<Self> {
        let store = Self::connect(path, path, OpenFlags::SQLITE_OPEN_READ_ONLY, budget)?;
        store.check_frame().map(|()| store)
    }

    /// The file, unless the database is in memory and stands in for none.
    pub fn file(&self) -> Option<&Path> {
        if let Origin::File { path, .. } = self.origin() { Some(path) } else { None }
    }

    /// Whether the file has been written or replaced since this store opened it. SQLite alone would
    /// go on reading a replaced file, or its own cache of an overwritten one.
    pub fn is_outdated(&self) -> bool {
        matches!(self.origin(), Origin::File { path, stamp } if Stamp::of(path) != *stamp)
    }

    /// The file as it is now, on a new connection. A database in memory is shared instead.
    pub fn reopened(&self, budget: &Budget) -> Result<Self> {
        let Origin::File { path, stamp } = self.origin() else { return Ok(self.clone()) };
        if stamp.is_none() && !self.is_outdated() {
            return Self::starter_in_place_of(path);
        }
        let name = if stamp.is_some() { self.path() } else { path };
        let store = Self::connect(path, name, OpenFlags::SQLITE_OPEN_READ_ONLY, budget)?;
        store.check_frame().map(|()| store)
    }

    /// Opens a damaged file for reading whatever SQLite can still read.
    pub fn open_damaged(path: &Path, budget: &Budget) -> Result<Self> {
        let store = Self::connect(path, path, OpenFlags::SQLITE_OPEN_READ_ONLY, budget)?;
        // This is also SQLite's switch for reading a file that is shorter than its header says.
        store.run(|connection| {
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, false)?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)
        })?;
        Ok(store)
    }

    /// Opens the locked file for writing, creating it if need be.
    pub fn open_for_writing(lock: &WriteLock, new_file: NewFile, budget: &Budget) -> Result<Self> {
        let path = lock.database();
        if !path.try_exists().map_err(Error::io(path))? {
            Self::create(path, new_file, budget, |_| Ok(()))?;
        }
        let store = Self::connect(path, path, OpenFlags::SQLITE_OPEN_READ_WRITE, budget)?;
        store.check_frame().map(|()| store)
    }

    /// Makes a database that appears, in place of any old file, only once `fill` has succeeded.
    pub fn create<T>(
        path: &Path,
        new_file: NewFile,
        budget: &Budget,
        fill: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let file = AtomicFile::create(path)?;
        if new_file == NewFile::CopyOfStarter {
            file.file().write_all(STARTER).map_err(Error::io(path))?;
        }
        let store = Self::unpublished(&file, budget)?;
        store.upgrade()?;
        let filled = fill(&store)?;
        drop(store);
        publish(file).map(|()| filled)
    }

    pub(super) fn unpublished(file: &AtomicFile, budget: &Budget) -> Result<Self> {
        Self::new(connect_unpublished(file)?, file.target(), Origin::Fixed, budget)
    }

    /// `name` is the path as messages give it.
    fn connect(path: &Path, name: &Path, access: OpenFlags, budget: &Budget) -> Result<Self> {
        let origin = Origin::file(path, Stamp::of(path));
        check_header(path)?;
        let connection =
            defensive_connection(path, access).map_err(|error| failure(name, &error))?;
        Self::new(connection, name, origin, budget)
    }
}

/// No trigger, view, constraint or foreign key of the file takes effect on this connection.
fn make_inert(connection: &Connection) -> rusqlite::Result<()> {
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    // With foreign keys on, rewriting a catalogue row would delete the user's rows that refer to it.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, false)?;
    // Otherwise SQLite parses and plans a look-up again for every block.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    connection.execute_batch("PRAGMA ignore_check_constraints = ON")
}

pub(super) fn defensive_connection(path: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    // With a folder before it, no name is taken for `:memory:` or a URI.
    let path = Path::new(".").join(path);
    let connection = locking::connect(&path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    make_inert(&connection)?;
    connection.busy_timeout(Duration::from_millis(100))?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, LARGEST_PAYLOAD as i32 + 1024)?;
    connection.set_limit(Limit::SQLITE_LIMIT_SQL_LENGTH, 1_000_000)?;
    connection.execute_batch("PRAGMA cell_size_check = ON; PRAGMA mmap_size = 0")?;
    Ok(connection)
}

/// Undoes the write of a killed process, which only a connection that may write can do.
pub(super) fn roll_back_journal(path: &Path) -> rusqlite::Result<()> {
    defensive_connection(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?
        .execute_batch("PRAGMA schema_version")
}

/// SQLite must not lock an unpublished file. On some systems that file's own lock is in the way.
pub(super) fn unlocked_uri(file: &AtomicFile) -> String {
    let bytes = file.path().as_os_str().as_encoded_bytes().iter();
    format!("file:{}?nolock=1", bytes.map(|byte| format!("%{byte:02x}")).collect::<String>())
}

/// Nobody else sees the file yet, and it is thrown away on failure, so it needs no journal.
pub(super) fn connect_unpublished(file: &AtomicFile) -> Result<Connection> {
    let connect = || {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(
            unlocked_uri(file),
            flags | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )?;
        make_inert(&connection)?;
        connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
        Ok(connection)
    };
    connect().map_err(|error| failure(file.target(), &error))
}

/// SQLite would play a journal left by an older file of that name into the new one.
pub(super) fn publish(file: AtomicFile) -> Result<()> {
    for side_file in ["-journal", "-wal"].map(|suffix| beside(file.target(), suffix)) {
        match fs::remove_file(&side_file) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(Error::io(&side_file)(error));
            }
            _ => {}
        }
    }
    file.commit()
}
