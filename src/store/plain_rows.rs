//! An SQLite file of plain, indexed rows, for tools that cannot read packed blocks.

use std::path::Path;

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use super::atomic_file::AtomicFile;
use super::connection::failure;
use super::open::{connect_unpublished, publish};
use crate::base::error::{Error, Result};
use crate::base::text::joined;
use crate::notation::Cell;

/// SQLite would turn a name such as `007` into a number in any other column.
const TEXT_COLUMNS: [&str; 5] = ["node", "vertices", "outcome", "element", "genus"];

pub struct PlainRows {
    // Declared first, so that it closes before the file is removed.
    connection: Connection,
    file: AtomicFile,
    insert: String,
}

impl PlainRows {
    /// The first `key` columns identify a row. A table `about` gets the given facts.
    pub fn create(
        path: &Path,
        table: &str,
        columns: &[String],
        key: usize,
        about: &[(&str, String)],
    ) -> Result<Self> {
        let file = AtomicFile::create(path)?;
        let connection = connect_unpublished(&file)?;
        let declared = |name: &String| {
            format!(
                "\"{name}\" {}",
                if TEXT_COLUMNS.contains(&name.as_str()) { "TEXT" } else { "INTEGER" }
            )
        };
        let key = joined(columns[..key].iter().map(|name| format!("\"{name}\"")), ", ");
        let schema = format!(
            "BEGIN; CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT);
             CREATE TABLE {table} ({}, PRIMARY KEY ({key})) WITHOUT ROWID;",
            joined(columns.iter().map(declared), ", ")
        );
        let describe = |fact: &(&str, String)| {
            connection.execute("INSERT INTO about VALUES (?, ?)", (fact.0, &fact.1)).map(drop)
        };
        let created =
            connection.execute_batch(&schema).and_then(|()| about.iter().try_for_each(describe));
        created.map_err(|error| {
            Error::input(format!(
                "this table does not fit an SQLite file: {}",
                crate::base::text::shortened(&error.to_string(), 80)
            ))
        })?;
        let insert = format!("INSERT INTO {table} VALUES (?{})", ", ?".repeat(columns.len() - 1));
        Ok(Self { connection, file, insert })
    }

    pub fn push(&mut self, cells: &[Cell<'_>]) -> Result<()> {
        let values = cells.iter().map(|cell| match *cell {
            Cell::Text(text) => Ok(ValueRef::Text(text.as_bytes())),
            Cell::Empty => Ok(ValueRef::Null),
            Cell::Number(number) => i64::try_from(number).map(ValueRef::Integer),
        });
        let values: Vec<_> = values
            .collect::<Result<_, _>>()
            .map_err(|_| Error::input("SQLite has no integers past 2^63-1; export as CSV"))?;
        let inserted = self
            .connection
            .prepare_cached(&self.insert)
            .and_then(|mut insert| insert.execute(rusqlite::params_from_iter(values)));
        inserted.map(drop).map_err(|error| failure(self.file.target(), &error))
    }

    pub fn finish(self) -> Result<()> {
        let Self { connection, file, .. } = self;
        connection.execute_batch("COMMIT").map_err(|error| failure(file.target(), &error))?;
        drop(connection);
        publish(file)
    }
}
