//! Bringing a file's schema up to the present format.

use rusqlite::{Connection, TransactionBehavior};

/// "NIMB", in the file's header.
pub const APPLICATION_ID: u32 = 0x4e49_4d42;

/// Step n takes a file from format n to format n + 1.
pub const MIGRATIONS: &[&str] = &[include_str!("../../migrations/0001_tables_and_blocks.sql")];

pub const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32;

/// Runs the steps that the file has not had, all or none.
pub fn run(connection: &mut Connection, steps: &[&str]) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let version: u32 = transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
    for (step, next) in steps.iter().zip(1_u32..).skip(version as usize) {
        transaction.execute_batch(step)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", next)?;
    }
    transaction.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_run_once_and_a_failed_one_leaves_the_file_as_it_was() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut connection = Connection::open(file.path()).unwrap();
        let steps =
            [MIGRATIONS[0], "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept');"];
        run(&mut connection, &steps[..1]).unwrap();
        let before = std::fs::read(file.path()).unwrap();

        assert!(
            run(&mut connection, &[steps[0], steps[1], "DROP TABLE blocks; SELECT missing();"])
                .is_err()
        );
        assert!(std::fs::read(file.path()).unwrap() == before);

        run(&mut connection, &steps).unwrap();
        run(&mut connection, &steps).unwrap();
        let number = |sql| connection.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap();
        assert_eq!((number("PRAGMA user_version"), number("SELECT count(*) FROM notes")), (2, 1));
    }
}
