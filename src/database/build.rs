//! Computing tables into the database.

use std::path::Path;

use super::names::store_name;
use super::repair::{WillBuild, open_or_repair};
use super::{Database, Import, Job, TableInfo};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::games::Ruleset;
use crate::notation::Bound;
use crate::store::{Store, Table, WriteLock};
use crate::tables::{Builder, Built, FindTables, Layout, catalogue, check_room, layout_of};
use crate::theory::{Kind, Play};

/// A game to build, and how far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Build {
    /// The game.
    pub ruleset: Ruleset,
    /// How far its table is to reach.
    pub to: Bound,
    /// Whether to store Grundy values for a game that by default stores only its P-positions.
    pub values: bool,
    /// In misère play, the table is the quotient of the game.
    pub play: Play,
    /// Whether to compute again what the file already has.
    pub replace: bool,
}

impl Build {
    /// Reads a ruleset and a bound as they are written on the command line.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if either cannot be read.
    pub fn new(ruleset: &str, to: &str) -> Result<Self> {
        let ruleset: Ruleset = ruleset.parse()?;
        let to = ruleset.bound(to)?;
        Ok(Self::of(ruleset, to))
    }

    /// The usual tables of this game, to this bound.
    pub fn of(ruleset: Ruleset, to: Bound) -> Self {
        Self { ruleset, to, values: false, play: Play::Normal, replace: false }
    }

    /// Whether it extends or repairs this stored table.
    fn writes(&self, table: &Table) -> bool {
        let is_same = |layout: &dyn Layout| layout.key(self.to).same_game_and_kind(&table.key);
        (table.key.scope.is_empty() || table.holds(self.to))
            && self.layouts().iter().any(|layout| is_same(&**layout))
    }

    /// Refuses a table that the game does not have, or that cannot fit. `existing` is the database
    /// at `path`, if there is one yet.
    pub(super) fn check(
        &self,
        existing: Option<&Store>,
        path: &Path,
        budget: &Budget,
    ) -> Result<()> {
        if self.play == Play::Misere {
            self.ruleset.check_misere_tables()?;
        }
        self.ruleset.table_measure()?;
        let to = self.ruleset.check_bound(self.to)?;
        for layout in self.layouts() {
            check_room(existing, Some(path), &*layout, to, budget)?;
        }
        Ok(())
    }

    /// The tables that it asks for.
    pub(crate) fn layouts(&self) -> Vec<Box<dyn Layout>> {
        let kinds = match self.play {
            Play::Normal => self.ruleset.kinds_to_build(self.values).to_vec(),
            Play::Misere => vec![Kind::MisereQuotient],
        };
        kinds.into_iter().filter_map(|kind| layout_of(&self.ruleset, kind)).collect()
    }
}

/// What became of one table that was asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuildReport {
    /// The table that the file now has.
    pub table: TableInfo,
    /// Whether the file had it already.
    pub was_stored: bool,
}

impl BuildReport {
    /// A new table is described under the name that the user gave its game.
    pub(super) fn new(built: Built, layout: Option<&dyn Layout>) -> Result<Self> {
        let Built { stored, was_held } = built;
        let table = match layout.filter(|_| !was_held) {
            Some(layout) => TableInfo::new(&stored, Some(layout))?,
            None => TableInfo::of(&catalogue::Listed::new(&stored.store, stored.table)?)?,
        };
        Ok(Self { table, was_stored: was_held })
    }
}

impl Database {
    /// Computes tables, resuming from what the file holds and repairing it if it is damaged.
    /// It runs on the threads of the current `rayon` pool.
    ///
    /// ```
    /// use nimbase::{Build, Database, Job};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let database = Database::at(folder.path().join("games.db"));
    /// let built = database.build(&[Build::new("grundy", "1e4")?], &mut Job::default())?;
    /// assert_eq!(built[0].table.to_string(), "grundy values to 10000 (10,001 heaps)");
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoRoom`], before any work, if a table cannot fit; and
    /// [`Error::Stopped`] at a limit or a cancellation, with the work saved.
    pub fn build(&self, builds: &[Build], job: &mut Job<'_>) -> Result<Vec<BuildReport>> {
        let mut reports = Vec::new();
        self.build_each(builds, job, |report| {
            reports.push(report);
            Ok(())
        })?;
        Ok(reports)
    }

    /// Like [`build`](Self::build), but it hands over each report as soon as its table is done.
    ///
    /// # Errors
    ///
    /// Those of `build`, and those of `report`.
    pub fn build_each(
        &self,
        builds: &[Build],
        job: &mut Job<'_>,
        mut report: impl FnMut(BuildReport) -> Result<()>,
    ) -> Result<()> {
        let (budget, builds) = (job.budget(), &self.look_up_builds(builds)?);
        self.check_builds(builds, &budget)?;
        let will_build = |table: &Table| builds.iter().any(|build| build.writes(table));
        self.repair_and_write(&will_build, &budget, &mut *job.progress, |builder| {
            for build in builds {
                builder.replace = build.replace;
                let name = store_name(&build.ruleset, builder)?;
                let new_name = name.filter(|name| !name.was_held && !build.replace);
                for layout in build.layouts() {
                    let built = builder.build(&*layout, build.to);
                    // A rule that proves faulty leaves its name free for the corrected one.
                    if let (Err(Error::Input(_)), Some(name)) = (&built, &new_name) {
                        builder
                            .store
                            .remove_tables(std::slice::from_ref(&name.stored.table.key))?;
                    }
                    let built = built?;
                    builder.progress.end();
                    report(BuildReport::new(built, Some(&*layout))?)?;
                }
            }
            Ok(())
        })
    }

    /// Stores a game that was read from a file. With `replace`, it takes the place of a different
    /// game of the same name.
    ///
    /// ```
    /// use nimbase::{Database, EdgeFile, Import, Job};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let edges = EdgeFile::new(folder.path().join("moves.csv"));
    /// std::fs::write(&edges.path, "from,to\nstart,end\n").unwrap();
    ///
    /// let mut job = Job::default();
    /// let graph = Import::read(&"graph(short)".parse()?, &edges, &mut job)?;
    /// let built = Database::at(folder.path().join("games.db")).import(graph, false, &mut job)?;
    /// assert_eq!(built.table.entries, 2);
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Conflict`] if the name is taken and `replace` is false.
    pub fn import(&self, game: Import, replace: bool, job: &mut Job<'_>) -> Result<BuildReport> {
        self.write(&job.budget(), &mut *job.progress, |builder| {
            builder.replace = replace;
            BuildReport::new(game.0(builder)?, None)
        })
    }

    fn check_builds(&self, builds: &[Build], budget: &Budget) -> Result<()> {
        let (path, _) = self.target()?;
        // A file that cannot be read is repaired, or refused, when it is opened for writing.
        let opened = Store::open(&path, budget);
        let existing = match opened.and_then(|store| catalogue::all(&store).map(|_| store)) {
            Err(stopped @ Error::Stopped(_)) => return Err(stopped),
            existing => existing.ok(),
        };
        builds.iter().try_for_each(|build| build.check(existing.as_ref(), &path, budget))
    }

    /// Runs work that writes the main file, once no other writer has it.
    pub(super) fn write<T>(
        &self,
        budget: &Budget,
        progress: &mut dyn Progress,
        work: impl FnOnce(&mut Builder<'_>) -> Result<T>,
    ) -> Result<T> {
        self.repair_and_write(&|_| false, budget, progress, work)
    }

    fn repair_and_write<T>(
        &self,
        will_build: WillBuild<'_>,
        budget: &Budget,
        progress: &mut dyn Progress,
        work: impl FnOnce(&mut Builder<'_>) -> Result<T>,
    ) -> Result<T> {
        let (path, new_file) = self.target()?;
        let lock = WriteLock::acquire(&path, budget, progress)?;
        let store = open_or_repair(&lock, new_file, will_build, budget, progress)?;
        let done = work(&mut Builder { store: &store, budget, progress, replace: false });
        progress.end();
        // A proved period, or a larger box, makes blocks needless.
        if done.is_ok() && store.is_sparse()? {
            store.shrink(progress);
        }
        done
    }
}
