//! Bringing a file's schema up to the present format.

use rusqlite::Connection;

use super::Store;
use crate::base::error::Result;

/// "NIMB", in the file's header.
pub const APPLICATION_ID: u32 = 0x4e49_4d42;

/// Step n takes a file from format n to format n + 1.
pub const MIGRATIONS: &[&str] = &[
    include_str!("../../migrations/0001_tables_and_blocks.sql"),
    include_str!("../../migrations/0002_later_tables.sql"),
    include_str!("../../migrations/0003_tiers_and_credit.sql"),
];

pub const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32;

impl Store {
    pub fn format_version(&self) -> Result<u32> {
        self.run(version)
    }

    /// Brings the file to the current format, as every transaction does.
    pub(super) fn upgrade(&self) -> Result<()> {
        self.transaction(|| Ok(()))
    }
}

/// Runs the steps that the file has not had yet. Call it within a transaction.
pub(super) fn migrate(connection: &Connection) -> rusqlite::Result<()> {
    apply(connection, MIGRATIONS)
}

fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

fn apply(connection: &Connection, steps: &[&str]) -> rusqlite::Result<()> {
    for (step, next) in steps.iter().zip(1_u32..).skip(version(connection)? as usize) {
        connection.execute_batch(step)?;
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        connection.pragma_update(None, "user_version", next)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_run_once_and_a_failed_one_leaves_the_file_as_it_was() {
        let store = Store::scratch().unwrap();
        let run = |later: &[&str]| {
            store.transaction(|| store.run(|file| apply(file, &[MIGRATIONS, later].concat())))
        };
        let count_notes = || {
            let select = "SELECT count(*) FROM notes";
            store.run(|file| file.query_row(select, [], |row| row.get::<_, u32>(0))).ok()
        };
        let notes = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept');";

        assert!(run(&[notes, "DROP TABLE blocks; SELECT missing();"]).is_err());
        assert_eq!((store.format_version().unwrap(), count_notes()), (FORMAT_VERSION, None));
        store.check_schema().unwrap();

        run(&[notes]).unwrap();
        run(&[notes]).unwrap();
        assert_eq!((store.format_version().unwrap(), count_notes()), (FORMAT_VERSION + 1, Some(1)));
    }
}
