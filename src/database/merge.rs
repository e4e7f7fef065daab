//! Uniting databases. Everything is checked and compared before anything is written.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::{Database, Job, TableInfo};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::store::{Credit, NewFile, Store, Table, WriteLock};
use crate::tables::catalogue;
use crate::tables::catalogue::Listed;

/// A table that no other one seen so far makes redundant.
struct Candidate {
    /// `None` for the target. Files are opened one at a time, since there may be thousands.
    file: Option<PathBuf>,
    table: Table,
}

impl Candidate {
    fn open(&self, target: &Store, budget: &Budget) -> Result<Listed> {
        let store = match &self.file {
            Some(file) => Store::open(file, budget)?,
            None => target.clone(),
        };
        Listed::new(&store, self.table.clone())
    }
}

impl Database {
    /// Adds the tables of other files to the main file, with their credit, and lists those that it
    /// gains.
    ///
    /// ```
    /// use nimbase::{Build, Database, Job};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let received = folder.path().join("received.db");
    /// Database::at(&received).build(&[Build::new("0.4", "500")?], &mut Job::default())?;
    ///
    /// let database = Database::at(folder.path().join("games.db"));
    /// assert_eq!(database.merge(&[&received], &mut Job::default())?.len(), 1);
    /// assert_eq!(database.merge(&[&received], &mut Job::default())?.len(), 0);
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Conflict`] if two tables disagree, and [`Error::Database`] if one is damaged.
    /// Nothing is added then.
    pub fn merge(&self, files: &[impl AsRef<Path>], job: &mut Job<'_>) -> Result<Vec<TableInfo>> {
        let ((path, new_file), budget) = (self.target()?, job.budget());
        let lock = WriteLock::acquire(&path, &budget, &mut *job.progress)?;
        // A target that does not exist yet is created only once the merge is sure to succeed.
        let before = match new_file {
            _ if path.exists() => Store::open(&path, &budget)?,
            NewFile::CopyOfStarter => Store::starter()?,
            NewFile::Empty => Store::scratch()?,
        };
        before.check_structure()?;
        let files: Vec<&Path> = files.iter().map(AsRef::as_ref).collect();
        let planned = plan(&before, &files, &budget, &mut *job.progress);
        job.progress.end();
        let (gains, credit) = planned?;
        drop(before);
        let target = Store::open_for_writing(&lock, new_file, &budget)?;
        target.transaction(|| {
            for gain in &gains {
                gain.open(&target, &budget)?.copy_to(&target, &budget)?;
            }
            target.write_credit(&credit)?;
            describe_gains(&target, &gains)
        })
    }
}

/// The tables that the target now has for these gains. Some kinds are united with what it had.
fn describe_gains(target: &Store, gains: &[Candidate]) -> Result<Vec<TableInfo>> {
    let mut described = IndexMap::new();
    for Candidate { table: Table { key, .. }, .. } in gains {
        let tables = target.tables_of(&key.ruleset)?.into_iter();
        let of_kind = tables.filter(|table| table.key.same_game_and_kind(key));
        if let Some(table) = of_kind.max_by_key(|table| table.key == *key) {
            described.insert(table.digest.0, TableInfo::of(&Listed::new(target, table)?)?);
        }
    }
    Ok(described.into_values().collect())
}

/// Checks the files against themselves, each other and the target, and gives the tables that the
/// target gains, with the credit of all.
fn plan(
    target: &Store,
    files: &[&Path],
    budget: &Budget,
    progress: &mut dyn Progress,
) -> Result<(Vec<Candidate>, Credit)> {
    let own = catalogue::all(target)?.into_iter();
    let mut candidates: Vec<_> =
        own.map(|listed| Candidate { file: None, table: listed.stored.table }).collect();
    let mut credit = target.credit()?;
    progress.begin("checking", 0, files.len() as u64);
    for (done, &file) in (1..).zip(files) {
        let source = Store::open(file, budget)?;
        for new in catalogue::checked(&source)? {
            new.require_undamaged(budget)?;
            let (mut is_needed, mut outdone) = (true, Vec::new());
            for (place, old) in candidates.iter().enumerate() {
                if old.table.key.same_game_and_kind(&new.table().key) {
                    let old = old.open(target, budget)?;
                    compare(&old, &new, budget)?;
                    is_needed &= !old.includes(&new, budget)?;
                    outdone.extend(new.includes(&old, budget)?.then_some(place));
                }
            }
            if is_needed {
                outdone.into_iter().rev().for_each(|place| _ = candidates.remove(place));
                candidates.push(Candidate { file: Some(file.to_owned()), table: new.stored.table });
            }
        }
        credit.add(source.credit()?);
        progress.advance(done);
    }
    candidates.retain(|candidate| candidate.file.is_some());
    Ok((candidates, credit))
}

/// Fails if the two tables differ anywhere that both cover. `new` is known to be undamaged.
fn compare(old: &Listed, new: &Listed, budget: &Budget) -> Result<()> {
    old.require_undamaged(budget)?;
    let conflict = match (&old.layout, &new.layout) {
        _ if old.table().digest == new.table().digest => None,
        (Some(layout), Some(_)) => layout.conflict(&old.stored, &new.stored, budget)?,
        _ if old.table().key == new.table().key => {
            Some("only the later release that wrote it can compare them".into())
        }
        _ => None,
    };
    let Some(conflict) = conflict else { return Ok(()) };
    let [one, other] = [old, new].map(|listed| listed.stored.store.path().display());
    Err(Error::Conflict(format!(
        "{one} and {other} disagree on {}: {conflict}; nothing was merged (`verify` with option `deep` shows which is wrong)",
        old.table().key,
    )))
}
