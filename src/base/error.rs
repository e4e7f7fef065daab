//! The one error type. The command line maps it to exit codes.
//!
//! A message serves the program and the library alike, so it names no flag. It says
//! ``option `to` `` or ``option `to=1000` ``, which the program prints as `--to` and `--to 1000`.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::budget::Stop;

/// The result of anything that can fail in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Bad input, or input past a stated limit.
    #[error("{0}")]
    Input(String),
    /// What was asked for is not known within the limits.
    #[error("{0}")]
    Unknown(String),
    /// The work was stopped before it was done.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// A solver's results are no longer wanted. It never leaves the library.
    #[doc(hidden)]
    #[error("no more results are wanted")]
    Enough,
    /// A build cannot fit in memory or on the disk.
    #[error("{0}")]
    NoRoom(String),
    /// Two databases disagree.
    #[error("{0}")]
    Conflict(String),
    /// A database cannot be used.
    #[error("{}: {fault}", path.display())]
    #[non_exhaustive]
    Database {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        fault: Fault,
    },
    /// Reading or writing failed.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

/// What is wrong with a database file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// There is no such file.
    #[error("no such database")]
    Missing,
    /// The file has no bytes.
    #[error("the file is empty, not a database; remove it or name a new file")]
    Empty,
    /// The file is not SQLite.
    #[error("not an SQLite file, so not a nimbase database")]
    NotSqlite,
    /// The file is some other program's SQLite file.
    #[error("another program's SQLite file, not a nimbase database")]
    Foreign,
    /// The file has this later format version.
    #[error("format version {0} is newer than this nimbase can read; upgrade nimbase")]
    TooNew(u32),
    /// A table or its catalogue row fails its checks.
    #[error("damaged: {0}; `verify` lists all damage and how to repair it")]
    DamagedTable(String),
    /// SQLite's own structure is broken.
    #[error(
        "damaged file: {0}; a `build` with it as the database repairs it and keeps what is undamaged"
    )]
    DamagedFile(String),
    /// Another process replaced a table while it was being read.
    #[error("another process changed the table while it was being read; try again")]
    Changed,
    /// SQLite could not read or write the file.
    #[error("{0}")]
    Access(String),
}

impl Error {
    pub(crate) fn input(cause: impl Into<String>) -> Self {
        Self::Input(cause.into())
    }

    /// Bad input, with an example of the right form.
    pub(crate) fn with_example(cause: impl std::fmt::Display, example: &str) -> Self {
        Self::Input(format!("{cause} (example: {example})"))
    }

    /// Names the file in an I/O error, for `map_err`.
    pub(crate) fn io(path: &(impl AsRef<Path> + ?Sized)) -> impl Fn(io::Error) -> Self {
        |source| Self::Io { path: path.as_ref().to_owned(), source }
    }

    /// Says where bad input was found. Other errors stay as they are.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{place}: {cause}")),
            other => other,
        }
    }

    pub(crate) fn is_damaged_file(&self) -> bool {
        matches!(self, Self::Database { fault: Fault::DamagedFile(_), .. })
    }
}
