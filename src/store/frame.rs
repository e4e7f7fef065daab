//! The checks on opening a file that SQLite does not make: its header, its schema and its length.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::Store;
use super::migrate::{APPLICATION_ID, FORMAT_VERSION, MIGRATIONS};
use crate::error::{Error, Fault, Result};

/// The three tables and the index.
const SCHEMA_OBJECTS: usize = 4;

/// Tells what a file is from its first bytes, before SQLite can touch it.
pub fn check_header(path: &Path) -> Result<()> {
    let refuse = |fault| Err(Error::Database { path: path.to_owned(), fault });
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return refuse(Fault::Missing),
        Ok(metadata) if !metadata.is_file() => {
            return refuse(Fault::Access("not a regular file".into()));
        }
        _ => {}
    }
    let mut header = Vec::with_capacity(100);
    File::open(path)
        .and_then(|file| file.take(100).read_to_end(&mut header))
        .map_err(Error::io(path))?;
    let number =
        |at: usize| header[at..].first_chunk().map_or(0, |bytes| u32::from_be_bytes(*bytes));
    match header.len() {
        0 => refuse(Fault::Empty),
        _ if !header.starts_with(b"SQLite format 3\0") => refuse(Fault::NotSqlite),
        1..100 => {
            refuse(Fault::Access("an SQLite file that is cut short within its header".into()))
        }
        _ if number(68) != APPLICATION_ID || number(60) == 0 => refuse(Fault::Foreign),
        _ if number(60) > FORMAT_VERSION => refuse(Fault::TooNew(number(60))),
        _ if header[18..20].contains(&2) => refuse(Fault::Access(
            "it is in WAL mode; run `PRAGMA journal_mode = DELETE` on it in sqlite3".into(),
        )),
        _ => Ok(()),
    }
}

impl Store {
    pub(super) fn check_frame(&self) -> Result<()> {
        self.snapshot(|| self.check_schema().and_then(|()| self.check_length()))
    }

    /// Other tables may stand beside ours, since nothing reads them.
    fn check_schema(&self) -> Result<()> {
        let select = "SELECT sql FROM sqlite_schema
                      WHERE tbl_name IN ('catalogue', 'checkpoints', 'blocks') LIMIT 100";
        let schema: Vec<Option<String>> = self.run(|connection| {
            connection.prepare(select)?.query_map([], |row| row.get(0))?.collect()
        })?;
        let is_ours = |sql: &Option<String>| {
            let statement = format!("\n{};", sql.as_deref().unwrap_or_default());
            MIGRATIONS.iter().any(|step| step.contains(&statement))
        };
        match schema.len() == SCHEMA_OBJECTS && schema.iter().all(is_ours) {
            true => Ok(()),
            false => Err(self.fault(Fault::DamagedFile("its schema has been changed".into()))),
        }
    }

    /// SQLite does not notice a file that is cut short by less than a page.
    fn check_length(&self) -> Result<()> {
        let pragma = |name| {
            self.run(|connection| {
                connection.pragma_query_value(None, name, |row| row.get::<_, u32>(0))
            })
        };
        let expected = u64::from(pragma("page_count")?) * u64::from(pragma("page_size")?);
        let length = fs::metadata(self.path()).map_err(Error::io(self.path()))?.len();
        if length < expected {
            let damage = format!("it is cut short, at {length} of {expected} bytes");
            return Err(self.fault(Fault::DamagedFile(damage)));
        }
        Ok(())
    }
}
