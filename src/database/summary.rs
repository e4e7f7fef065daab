//! A row of figures for each stored heap game.

use indexmap::IndexMap;

use super::{Database, Job};
use crate::base::error::{Error, Result};
use crate::base::text::natural_order;
use crate::games::Ruleset;
use crate::games::traits::Summary;
use crate::store::{DatabaseList, Stored};
use crate::tables::{FindTables, StoredRanks, catalogue, layout_of};
use crate::theory::{Index, Kind};

impl Database {
    /// Sums up the tables of these heap games, or of all that are stored if none is named.
    ///
    /// The rows are in the natural order of the rulesets, and a game without a table has none.
    /// Where several files have a game, the table that reaches furthest counts.
    ///
    /// ```
    /// use nimbase::{Build, Database, Job};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let database = Database::at(folder.path().join("games.db"));
    /// database.build(&[Build::new("officers", "1000")?], &mut Job::default())?;
    ///
    /// let officers = &database.summary(&[], &mut Job::default())?[0];
    /// assert_eq!((officers.losing, officers.last_losing), (14, 408));
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Input`] for a ruleset that is not a heap game, [`Error::Database`] if a file is
    /// missing or damaged, and [`Error::Stopped`] at a limit of the job.
    pub fn summary(&self, rulesets: &[Ruleset], job: &mut Job<'_>) -> Result<Vec<Summary>> {
        let rulesets: Vec<_> = rulesets.iter().map(|it| self.look_up(it)).collect::<Result<_>>()?;
        if let Some(other) = rulesets.iter().find(|ruleset| !ruleset.is_heap_game()) {
            return Err(Error::input(format!("{other} is not a heap game, so it has no summary")));
        }
        let (files, budget) = (self.files()?, job.budget());
        files.limit_by(&budget);
        let rulesets = if rulesets.is_empty() { stored_rulesets(&files)? } else { rulesets };
        let mut by_name: IndexMap<_, _> =
            rulesets.into_iter().map(|ruleset| (ruleset.canonical(), ruleset)).collect();
        by_name.sort_by_cached_key(|name, _| natural_order(name));

        job.progress.begin("summing up", 0, by_name.len() as u64);
        let mut rows = Vec::new();
        for (done, ruleset) in (1..).zip(by_name.values()) {
            if ruleset.is_heap_game()
                && let Some(stored) = furthest_table(&files, ruleset)?
            {
                rows.extend(ruleset.exporter()?.summary(&StoredRanks::whole(stored), &budget)?);
            }
            job.progress.advance(done);
        }
        Ok(rows)
    }
}

fn stored_rulesets(files: &DatabaseList) -> Result<Vec<Ruleset>> {
    let mut rulesets = Vec::new();
    for store in files.files() {
        for listed in catalogue::all(store)?.iter().filter(|listed| listed.layout.is_some()) {
            rulesets.push(listed.table().key.ruleset.parse()?);
        }
    }
    Ok(rulesets)
}

fn furthest_table(files: &DatabaseList, ruleset: &Ruleset) -> Result<Option<Stored>> {
    let Some(layout) = layout_of(ruleset, Kind::Values) else { return Ok(None) };
    let mut tables = Vec::new();
    for store in files.files() {
        tables.extend(layout.tables_in(store)?);
    }
    let reach = |stored: &Stored| stored.table.period.map_or(stored.table.extent, |_| Index::MAX);
    Ok(tables.into_iter().max_by_key(reach))
}
