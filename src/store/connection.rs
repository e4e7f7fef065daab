//! An open database: running SQL on it within a budget, and waiting for other processes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, ffi};

use super::migrate::migrate;
use super::open::{Origin, roll_back_journal};
use super::watch::Watch;
use crate::base::budget::Budget;
use crate::base::error::{Error, Fault, Result};
use crate::base::threads::locked;

/// How long to wait for another process's transaction. Only a large `merge` holds one for long.
const MAX_WAIT: Duration = Duration::from_secs(600);
/// A shorter wait is not worth a message.
const QUIET_WAIT: Duration = Duration::from_millis(500);

static WAIT_REPORTER: OnceLock<fn(&str)> = OnceLock::new();

/// Sets where the process says that it is waiting for a locked database. By default it is silent.
#[cfg(feature = "cli")]
pub fn report_waits_to(reporter: fn(&str)) {
    WAIT_REPORTER.get_or_init(|| reporter);
}

/// An open database. Its clones share one connection.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    connection: Mutex<Connection>,
    path: PathBuf,
    origin: Origin,
    watch: Watch,
    /// Held for the length of a transaction, since the threads share one connection.
    turn: Mutex<()>,
    /// The thread that holds the turn.
    in_transaction: Mutex<Option<ThreadId>>,
    last_new_id: Mutex<i64>,
}

impl Store {
    pub(super) fn new(
        mut connection: Connection,
        path: &Path,
        origin: Origin,
        budget: &Budget,
    ) -> Result<Self> {
        let watch =
            Watch::install(&mut connection, budget).map_err(|error| failure(path, &error))?;
        let (connection, path) = (connection.into(), path.to_owned());
        let (turn, in_transaction, last_new_id) = Default::default();
        Ok(Self(Arc::new(Shared {
            connection,
            path,
            origin,
            watch,
            turn,
            in_transaction,
            last_new_id,
        })))
    }

    pub(super) fn connection(&self) -> MutexGuard<'_, Connection> {
        locked(&self.0.connection)
    }

    /// Makes later statements, and waits for another process, end with this budget.
    pub fn limit_by(&self, budget: &Budget) {
        self.watch().limit_by(budget);
    }

    pub(super) fn budget(&self) -> Budget {
        self.watch().budget()
    }

    pub(super) fn watch(&self) -> &Watch {
        &self.0.watch
    }

    /// For work that has nothing to save: its statements stop as soon as the budget ends.
    pub fn without_grace<T>(&self, work: impl FnOnce() -> T) -> T {
        let grace = self.watch().replace_grace(Duration::ZERO);
        let done = work();
        self.watch().replace_grace(grace);
        done
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }

    pub(super) fn origin(&self) -> &Origin {
        &self.0.origin
    }

    /// An id from `least` on that no other thread's unsaved table has been given.
    pub(super) fn reserve_id(&self, least: i64) -> i64 {
        let mut last = locked(&self.0.last_new_id);
        *last = least.max(last.saturating_add(1));
        *last
    }

    pub fn fault(&self, fault: Fault) -> Error {
        Error::Database { path: self.0.path.clone(), fault }
    }

    /// Runs some SQL, naming the file in any error.
    pub(super) fn run<T>(&self, sql: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let (started, mut has_reported) = (Instant::now(), false);
        self.watch().start_statement(started);
        loop {
            let error = match self.run_once(&sql) {
                Ok(done) => return Ok(done),
                Err(error) => error,
            };
            let code = error.sqlite_error_code();
            if code == Some(ErrorCode::OperationInterrupted) {
                self.budget().check()?;
            }
            if code != Some(ErrorCode::DatabaseBusy) || started.elapsed() > MAX_WAIT {
                return Err(failure(self.path(), &error));
            }
            self.budget().begin_long_work()?;
            let verdict = self.watch().check();
            if !has_reported && (started.elapsed() > QUIET_WAIT || verdict.is_err()) {
                has_reported = true;
                if let Some(report) = WAIT_REPORTER.get() {
                    let path = self.path().display();
                    report(&format!("waiting for {path}, which another process has locked"));
                }
            }
            verdict?;
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// The result of a query that gives one count.
    pub(super) fn number(&self, select: &str) -> Result<u64> {
        self.run(|connection| connection.query_row(select, [], |row| row.get(0)))
            .map(i64::cast_unsigned)
    }

    fn run_once<T>(&self, sql: impl Fn(&Connection) -> rusqlite::Result<T>) -> rusqlite::Result<T> {
        let connection = self.connection();
        sql(&connection).or_else(|error| {
            if error.sqlite_extended_error_code() != Some(ffi::SQLITE_READONLY_ROLLBACK) {
                return Err(error);
            }
            roll_back_journal(self.path())?;
            sql(&connection)
        })
    }

    /// Reads from one state of the file. A writer cannot commit meanwhile, so keep it short.
    pub fn snapshot<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.is_in_transaction() { read() } else { self.within("BEGIN", read) }
    }

    /// Writes atomically, in the current format. Inside another transaction, it is part of that one.
    pub fn transaction<T>(&self, write: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.is_in_transaction() {
            return write();
        }
        self.within("BEGIN IMMEDIATE", || {
            self.run(migrate)?;
            let done = write()?;
            self.run(|connection| connection.execute_batch("COMMIT")).map(|()| done)
        })
    }

    fn is_in_transaction(&self) -> bool {
        *locked(&self.0.in_transaction) == Some(thread::current().id())
    }

    /// Rolls back whatever `work` has not committed.
    fn within<T>(&self, begin: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _turn = locked(&self.0.turn);
        self.run(|connection| connection.execute_batch(begin))?;
        *locked(&self.0.in_transaction) = Some(thread::current().id());
        let done = work();
        if !self.connection().is_autocommit() {
            // If this fails too, the journal lets the next reader finish the job.
            let _ = self.connection().execute_batch("ROLLBACK");
        }
        *locked(&self.0.in_transaction) = None;
        done
    }
}

pub(super) fn failure(path: &Path, error: &rusqlite::Error) -> Error {
    use ErrorCode::{DatabaseCorrupt, DiskFull, NotADatabase, SystemIoFailure, TooBig, Unknown};
    let fault = match (error.sqlite_error_code(), error.sqlite_extended_error_code()) {
        (_, Some(ffi::SQLITE_READONLY_ROLLBACK)) => Fault::Access(
            "a write was cut off, and undoing it needs write access to the file and its folder"
                .into(),
        ),
        (_, Some(ffi::SQLITE_IOERR_SHORT_READ)) => {
            Fault::DamagedFile("it ends in the middle of a page".into())
        }
        (Some(DiskFull), _) => {
            Fault::Access("the disk is full; all that was committed is kept".into())
        }
        (Some(SystemIoFailure), _) => Fault::Access(format!(
            "{error}; is the disk full or failing, or the file at its size limit?"
        )),
        (None | Some(DatabaseCorrupt | NotADatabase | TooBig | Unknown), _) => {
            Fault::DamagedFile(error.to_string())
        }
        (Some(_), _) => Fault::Access(error.to_string()),
    };
    Error::Database { path: path.to_owned(), fault }
}
