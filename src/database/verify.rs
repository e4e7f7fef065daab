//! Checking a whole database.

use std::path::PathBuf;

use super::{Database, Job, TableInfo};
use crate::base::budget::Budget;
use crate::base::error::{Error, Fault, Result};
use crate::base::progress::Progress;
use crate::base::text::shell_word;
use crate::engine::check_saved_positions;
use crate::store::{Store, Stored};
use crate::tables::catalogue::Listed;
use crate::tables::{Layout, catalogue};
use crate::theory::Kind;

/// How thoroughly to verify.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// Checks every checksum, which finds accidents.
    Checksums,
    /// Also checks every table against its game, which finds forgeries. It takes as long as a build.
    Deep,
}

/// What a verification found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The file.
    pub path: PathBuf,
    /// What is wrong outside the tables, in words.
    pub damage: Vec<String>,
    /// Each table whose catalogue row is valid.
    pub tables: Vec<TableReport>,
    /// How the tables differ from [those that were expected](Database::verify_expecting), in words.
    pub mismatches: Vec<String>,
}

impl Verification {
    /// Whether the file has no damage, whatever tables were expected.
    pub fn is_undamaged(&self) -> bool {
        self.damage.is_empty() && self.tables.iter().all(|table| table.damage.is_empty())
    }
}

/// What a verification found in one table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableReport {
    /// The table.
    pub table: TableInfo,
    /// What is wrong with it, in words.
    pub damage: Vec<String>,
    /// Whether its checksums are right and its contents wrong, so that it must be replaced.
    pub is_forged: bool,
    /// The command that builds it again, or removes it if no build can.
    pub repair_command: Option<String>,
}

impl Database {
    /// Checks the main file for damage. Damage is reported in the result, and is no error.
    ///
    /// ```
    /// use nimbase::{Build, Database, Depth, Job};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let database = Database::at(folder.path().join("games.db"));
    /// database.build(&[Build::new("officers", "5000")?], &mut Job::default())?;
    /// assert!(database.verify(Depth::Deep, &mut Job::default())?.is_undamaged());
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Database`] if the file is missing or no database, and [`Error::Stopped`] at a limit.
    pub fn verify(&self, depth: Depth, job: &mut Job<'_>) -> Result<Verification> {
        let budget = job.budget();
        catalogue::retry_if_changed(|| self.verify_once(depth, &budget, &mut *job.progress))
    }

    fn verify_once(
        &self,
        depth: Depth,
        budget: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Verification> {
        let mut damage = Vec::new();
        let store = match self.open_within(budget) {
            // A file that is cut short still shows which of its tables are lost.
            Err(Error::Database { path, fault: Fault::DamagedFile(broken) }) => {
                damage.push(broken);
                Store::open_damaged(&path, budget)?
            }
            opened => opened?,
        };
        if let Err(error) = store.report_structure_check(progress, || store.check_structure()) {
            damage.push(error.into_damage()?);
        }
        let (listed, in_catalogue) = catalogue::check(&store)
            .or_else(|error| error.into_damage().map(|damage| (Vec::new(), vec![damage])))?;
        damage.extend(in_catalogue);
        damage.dedup();
        let blocks = store.count_blocks(listed.iter().map(Listed::table));
        let mut tables: Vec<TableReport> =
            store.report_reading("verifying", blocks, progress, || {
                listed
                    .iter()
                    .map(|table| self.report_on(table, table.damage(budget)?, false))
                    .collect()
            })?;
        if depth == Depth::Deep {
            store.report_reading("computing the tables again", blocks, progress, || {
                for (table, report) in listed.iter().zip(&mut tables) {
                    if let Some(layout) = table.layout.as_ref().filter(|_| report.damage.is_empty())
                        && let Err(error) = check_contents(&**layout, &table.stored, budget)
                    {
                        *report = self.report_on(table, vec![error.into_damage()?], true)?;
                    }
                }
                Ok(())
            })?;
        }
        progress.end();
        Ok(Verification { path: store.path().to_owned(), damage, tables, mismatches: Vec::new() })
    }

    fn report_on(
        &self,
        listed: &Listed,
        damage: Vec<String>,
        is_forged: bool,
    ) -> Result<TableReport> {
        let replace = if is_forged { " --replace" } else { "" };
        let key = &listed.table().key;
        let repair_command = match listed.build_arguments() {
            Some(arguments) => Some(self.build_command(&(arguments + replace))),
            // No build makes saved answers again.
            None => listed.layout.as_ref().map(|_| {
                self.command(&format!(
                    "remove {} --table {} --to all",
                    shell_word(&key.ruleset),
                    key.kind
                ))
            }),
        };
        Ok(TableReport { table: TableInfo::of(listed)?, damage, is_forged, repair_command })
    }
}

fn check_contents(layout: &dyn Layout, stored: &Stored, budget: &Budget) -> Result<()> {
    if layout.kind() == Kind::Positions {
        check_saved_positions(stored, budget)
    } else {
        layout.check_contents(stored, budget)
    }
}
