//! A user's statement, on a connection of its own that can only read.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use bytesize::ByteSize;
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::{Connection, ErrorCode};

use super::native::{HeapLimit, register_tables};
use super::{Callbacks, Games, Relation, SqlValue, functions};
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Fault, Result};
use crate::base::text::{counted, shortened};
use crate::base::threads::locked;
use crate::store::Store;
use crate::store::connection::failure;

/// In this mode, a connection keeps the shared lock of its first read.
const HOLD_LOCK: &str = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA schema_version";
const RELEASE_LOCK: &str = "PRAGMA locking_mode = NORMAL; PRAGMA schema_version";

/// These only describe the schema.
const HARMLESS_PRAGMAS: [&str; 5] =
    ["table_list", "table_info", "table_xinfo", "index_list", "index_info"];

/// SQLite cannot sort or read blocks with less.
const LEAST_MEMORY: ByteSize = ByteSize::mib(8);

/// A statement that is known to be right and to only read.
pub struct Statement {
    store: Store,
    text: String,
    callbacks: Arc<Callbacks>,
    budget: Budget,
    pub columns: Vec<String>,
    /// Each parameter's name, with the sign before it, if it has one.
    pub parameters: Vec<Option<String>>,
}

impl Statement {
    /// `main` is the connection through which `games` reads the file that has the user's tables.
    /// It may stay locked until it is dropped.
    pub fn new(main: &Store, text: &str, games: Box<dyn Games>, budget: &Budget) -> Result<Self> {
        let store = if main.file().is_some() { main.reopened(budget)? } else { Store::starter()? };
        // A writer that came between the two locks would wait for one and keep the other waiting.
        main.run(|blocks| {
            blocks.execute_batch(HOLD_LOCK)?;
            let held = store.connection().execute_batch(HOLD_LOCK);
            held.or_else(|error| blocks.execute_batch(RELEASE_LOCK).and(Err(error)))
        })?;
        let callbacks = Arc::new(Callbacks { games, failure: Mutex::default() });
        let (text, budget, columns, parameters) =
            (text.into(), budget.clone(), Vec::new(), Vec::new());
        let mut statement = Self { store, text, callbacks, budget, columns, parameters };

        let reads_file = statement.set_up()?;
        statement.describe()?;
        if !reads_file.load(Ordering::Relaxed) {
            // The games' tables alone need no lock, so a long scan does not hold up a build.
            main.run(|blocks| blocks.execute_batch(RELEASE_LOCK))?;
            statement.store = Store::scratch()?;
            statement.set_up()?;
        } else if main.is_outdated() {
            return Err(main.fault(Fault::Changed));
        }
        Ok(statement)
    }

    /// Gives the flag that is set when a statement names any table but those of the games.
    fn set_up(&self) -> Result<Arc<AtomicBool>> {
        self.store.limit_by(&self.budget);
        let reads_file = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&reads_file);
        let mut connection = self.store.connection();
        let set_up = |connection: &mut Connection| {
            // A misspelled name in double quotes must not pass for text.
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
            connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
            connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, i32::MAX)?;
            register_tables(connection, &self.callbacks)?;
            functions::register(connection, &self.callbacks)?;
            let shadowed = "SELECT count(*) FROM sqlite_schema WHERE lower(name) IN (?, ?, ?)";
            let names = Relation::ALL.map(Relation::name);
            flag.store(connection.query_row(shadowed, names, |row| row.get(0))?, Ordering::Relaxed);
            connection.authorizer(Some(move |asked: AuthContext<'_>| {
                let reads_file = match asked.action {
                    AuthAction::Read { table_name, .. } => {
                        !names.iter().any(|name| name.eq_ignore_ascii_case(table_name))
                    }
                    action => matches!(action, AuthAction::Pragma { .. }),
                };
                flag.fetch_or(reads_file, Ordering::Relaxed);
                if only_reads(asked.action) { Authorization::Allow } else { Authorization::Deny }
            }))
        };
        set_up(&mut connection).map_err(|error| self.explain(error))?;
        Ok(reads_file)
    }

    fn describe(&mut self) -> Result<()> {
        (self.columns, self.parameters) = self.with_prepared(|prepared| {
            if !prepared.readonly() || prepared.column_count() == 0 {
                return Err(Error::input(
                    "only a statement that reads, such as SELECT, can be run",
                ));
            }
            let column = |place| prepared.column_name(place).map(String::from);
            let columns: rusqlite::Result<_> = (0..prepared.column_count()).map(column).collect();
            let name = |place| prepared.parameter_name(place).map(String::from);
            let parameters = (1..=prepared.parameter_count()).map(name).collect();
            Ok((columns.map_err(|error| self.explain(error))?, parameters))
        })?;
        Ok(())
    }

    fn with_prepared<T>(
        &self,
        work: impl FnOnce(&mut rusqlite::Statement<'_>) -> Result<T>,
    ) -> Result<T> {
        // The rest is for the cache of blocks, and for the copy of a row.
        let _limit = HeapLimit::allow(ByteSize(self.budget.memory().0 / 2).max(LEAST_MEMORY));
        let connection = self.store.connection();
        let mut prepared = connection.prepare(&self.text).map_err(|error| self.explain(error))?;
        self.store.without_grace(|| work(&mut prepared))
    }

    pub fn for_each(
        &self,
        parameters: &[SqlValue<'_>],
        visit: &mut dyn FnMut(&[SqlValue<'_>]) -> Result<()>,
    ) -> Result<()> {
        if parameters.len() != self.parameters.len() {
            let (wanted, given) =
                (counted(self.parameters.len() as u64, "parameter"), parameters.len());
            return Err(Error::input(format!("the statement has {wanted}, but got {given}")));
        }
        let explain = |error| self.explain(error);
        self.with_prepared(|prepared| {
            for (place, value) in (1_usize..).zip(parameters) {
                prepared.raw_bind_parameter(place, value.to_sqlite()).map_err(explain)?;
            }
            let mut rows = prepared.raw_query();
            while let Some(row) = rows.next().map_err(explain)? {
                let cell = |column| SqlValue::from_sqlite(row.get_ref_unwrap(column));
                let cells: smallvec::SmallVec<[_; 8]> = (0..self.columns.len()).map(cell).collect();
                visit(&cells)?;
            }
            Ok(())
        })
    }

    /// Tells a wrong statement from a limit that was met and from a file that cannot be read.
    fn explain(&self, error: rusqlite::Error) -> Error {
        use ErrorCode::{
            AuthorizationForStatementDenied, CannotOpen, DatabaseCorrupt, DiskFull, NotADatabase,
            OperationInterrupted, OutOfMemory, SystemIoFailure, TooBig,
        };
        if let Some(own) = locked(&self.callbacks.failure).take() {
            return own;
        }
        let message = match &error {
            rusqlite::Error::SqlInputError { msg, .. } => msg.clone(),
            rusqlite::Error::MultipleStatement => "give only one statement".into(),
            rusqlite::Error::Empty => "the statement is empty".into(),
            other => other.to_string(),
        };
        let message = shortened(&message, 300);
        match error.sqlite_error_code() {
            Some(OperationInterrupted) => {
                self.budget.check_limits().err().unwrap_or(Stop::Time).into()
            }
            Some(OutOfMemory | TooBig) => Stop::Memory.into(),
            Some(DatabaseCorrupt | NotADatabase | SystemIoFailure | DiskFull | CannotOpen) => {
                failure(self.store.path(), &error)
            }
            Some(AuthorizationForStatementDenied) => {
                Error::input(format!("{message}; a statement can only read"))
            }
            _ => Error::input(message),
        }
    }
}

fn only_reads(action: AuthAction<'_>) -> bool {
    match action {
        AuthAction::Select | AuthAction::Read { .. } | AuthAction::Recursive => true,
        AuthAction::Function { function_name } => {
            !["load_extension", "fts3_tokenizer"].contains(&function_name)
        }
        AuthAction::Pragma { pragma_name, .. } => {
            HARMLESS_PRAGMAS.iter().any(|name| name.eq_ignore_ascii_case(pragma_name))
        }
        _ => false,
    }
}
