//! Checks that nimbase's own SQL tables are as the migrations made them.
//!
//! A user may keep other tables in the file, and add plain columns and indexes to ours. None of
//! that is ever read, so it is no damage. Anything that would run code when we read or write is.

use rusqlite::Connection;

use super::Store;
use super::migrate::MIGRATIONS;
use crate::base::error::{Fault, Result};

pub const OWN_TABLES: [&str; 3] = ["catalogue", "checkpoints", "blocks"];
const OWN_INDEX: &str = "blocks_by_start";

/// Whether this is, letter for letter, a statement of a migration.
pub fn is_as_created(sql: &str) -> bool {
    let statement = format!("\n{sql};");
    MIGRATIONS.iter().any(|step| step.contains(&statement))
}

/// A row of `sqlite_schema` that belongs to one of our tables.
struct Object {
    name: String,
    sql: String,
}

fn objects(connection: &Connection) -> rusqlite::Result<Vec<Object>> {
    let select = "SELECT name, ifnull(sql, '') FROM sqlite_schema
                  WHERE lower(tbl_name) IN (?, ?, ?) LIMIT 1000";
    let object = |row: &rusqlite::Row<'_>| Ok(Object { name: row.get(0)?, sql: row.get(1)? });
    connection.prepare(select)?.query_map(OWN_TABLES, object)?.collect()
}

/// The name of the first object that is missing, changed or unwelcome.
pub fn first_change(connection: &Connection) -> rusqlite::Result<Option<String>> {
    let found = objects(connection)?;
    // Nearly every file passes this, which spares a lookup the cost of running the migrations.
    let own_names = || OWN_TABLES.into_iter().chain([OWN_INDEX]);
    if found.iter().map(|object| &object.name).eq(own_names())
        && found.iter().all(|object| is_as_created(&object.sql))
    {
        return Ok(None);
    }

    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let reference = Connection::open_in_memory()?;
    MIGRATIONS.iter().take(version as usize).try_for_each(|step| reference.execute_batch(step))?;
    let expected = objects(&reference)?;
    for own in &expected {
        match found.iter().find(|object| object.name == own.name) {
            Some(object) if object.sql == own.sql => {}
            Some(object) if only_gains_columns(connection, object, own)? => {}
            _ => return Ok(Some(own.name.clone())),
        }
    }
    for added in found.iter().filter(|object| expected.iter().all(|own| own.name != object.name)) {
        if !is_plain_index(connection, &added.name)? {
            return Ok(Some(added.name.clone()));
        }
    }
    Ok(None)
}

/// `ALTER TABLE ADD COLUMN` puts its text before the closing parenthesis.
fn only_gains_columns(
    connection: &Connection,
    table: &Object,
    own: &Object,
) -> rusqlite::Result<bool> {
    let Some((columns, options)) = own.sql.rsplit_once(')') else { return Ok(false) };
    let added = table.sql.strip_prefix(columns.trim_end()).map(str::trim_start);
    if !added.is_some_and(|added| added.starts_with(',') && added.ends_with(options)) {
        return Ok(false);
    }
    let select = "SELECT count(*) = 0 FROM pragma_table_xinfo(?) WHERE hidden";
    connection.query_row(select, [&table.name], |row| row.get(0))
}

/// An index that can neither refuse a row nor compute anything.
fn is_plain_index(connection: &Connection, name: &str) -> rusqlite::Result<bool> {
    let select = "
        SELECT count(*) FROM sqlite_schema AS object, pragma_index_list(object.tbl_name) AS list
        WHERE object.name = ?1 AND list.name = ?1 AND NOT list.\"unique\" AND NOT list.partial
        AND NOT EXISTS (SELECT 1 FROM pragma_index_xinfo(?1)
                        WHERE cid = -2 OR upper(coll) NOT IN ('BINARY', 'NOCASE', 'RTRIM'))";
    connection.query_row(select, [name], |row| row.get(0))
}

impl Store {
    pub(super) fn check_schema(&self) -> Result<()> {
        match self.run(first_change)? {
            None => Ok(()),
            Some(name) => {
                Err(self.fault(Fault::DamagedFile(format!("its schema has changed at `{name}`"))))
            }
        }
    }

    fn has_user_tables(&self) -> Result<bool> {
        let select = "SELECT count(*) FROM sqlite_schema
                      WHERE type = 'table' AND tbl_name NOT IN (?, ?, ?)";
        self.run(|connection| connection.query_row(select, OWN_TABLES, |row| row.get(0)))
    }

    /// SQLite's own check of pages and indexes. It leaves out the user's tables, whose columns it
    /// would compute.
    pub fn check_structure(&self) -> Result<()> {
        // The check of `sqlite_schema` covers the list of free pages. `1` means the whole file.
        let by_table = [&["sqlite_schema"][..], &OWN_TABLES].concat();
        for scope in if self.has_user_tables()? { by_table } else { vec!["1"] } {
            let check = format!("PRAGMA integrity_check({scope})");
            let report: String = self.without_grace(|| {
                self.run(|connection| connection.query_row(&check, [], |row| row.get(0)))
            })?;
            if let Some(finding) = report.lines().last().filter(|&line| line != "ok") {
                return Err(self.fault(Fault::DamagedFile(format!("SQLite reports: {finding}"))));
            }
        }
        Ok(())
    }
}
