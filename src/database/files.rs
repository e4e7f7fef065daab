//! Which files an operation works on.

use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;

use crate::base::budget::{Budget, Limits};
use crate::base::error::{Error, Result};
use crate::base::text::{extension, shell_word};
use crate::engine::{Gap, Tablebase};
use crate::report::Advice;
use crate::store::{DatabaseList, NewFile, Store, is_nimbase_file, is_same_file};

/// A database file, and any further files that are read with it.
///
/// It only names the files. Each call opens them anew, so it can be shared between threads.
///
/// ```
/// use nimbase::{Build, Database, Job, Query, Source};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let database = Database::at(folder.path().join("games.db"));
/// database.build(&[Build::new("0.007", "2000")?], &mut Job::default())?;
///
/// let answer = database.tablebase()?.query(&"0.007:1999".parse()?, &Query::default())?;
/// assert_eq!(answer.source, Some(Source::Database));
/// # Ok::<(), nimbase::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Database {
    location: Location,
    also: Vec<PathBuf>,
    longest_wait: Duration,
}

#[derive(Clone, Debug)]
enum Location {
    Given(PathBuf),
    FromEnvironment(PathBuf),
    /// The user's default file, for which the starter database stands in until it exists.
    Default,
}

fn default_file() -> Option<PathBuf> {
    let platform = etcetera::base_strategy::choose_native_strategy().ok()?;
    Some(platform.data_dir().join("nimbase").join("nimbase.db"))
}

impl Database {
    /// The file at this path. The first call that writes creates it.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            location: Location::Given(path.into()),
            also: Vec::new(),
            longest_wait: Duration::MAX,
        }
    }

    /// The program's default: the file that `NIMBASE_DB` names, or else `nimbase/nimbase.db` in the
    /// user's data folder. Until that exists, the starter database is read in its place.
    pub fn from_environment() -> Self {
        let named = std::env::var_os("NIMBASE_DB").filter(|path| !path.is_empty());
        let location =
            named.map_or(Location::Default, |path| Location::FromEnvironment(path.into()));
        Self { location, also: Vec::new(), longest_wait: Duration::MAX }
    }

    /// Adds a file that is only read, and is consulted after those named so far.
    #[must_use]
    pub fn also(mut self, path: impl Into<PathBuf>) -> Self {
        self.also.push(path.into());
        self
    }

    /// Adds the files that `NIMBASE_PATH` lists, as [`also`](Self::also) does.
    #[must_use]
    pub fn also_from_environment(self) -> Self {
        let list = std::env::var_os("NIMBASE_PATH").unwrap_or_default();
        std::env::split_paths(&list)
            .filter(|path| !path.as_os_str().is_empty())
            .fold(self, Self::also)
    }

    /// The main file, whether or not it exists; `None` if the user has no data folder.
    pub fn path(&self) -> Option<PathBuf> {
        match &self.location {
            Location::Given(path) | Location::FromEnvironment(path) => Some(path.clone()),
            Location::Default => default_file(),
        }
    }

    /// The main file and then each further one, as databases of their own.
    pub(crate) fn each_file(&self) -> impl Iterator<Item = Self> {
        let also = self.also.iter().cloned().map(Location::Given);
        std::iter::once(self.location.clone()).chain(also).map(|location| Self {
            location,
            also: Vec::new(),
            longest_wait: self.longest_wait,
        })
    }

    /// Opens the files for queries, with the starter tables behind them.
    ///
    /// # Errors
    ///
    /// [`Error::Database`] if a file is missing, damaged or not a nimbase database.
    pub fn tablebase(&self) -> Result<Tablebase> {
        Ok(Tablebase::new(self.files()?.with_starter()))
    }

    /// Says why something is unknown, and roughly what it would take to find it.
    pub fn advise(&self, gap: &Gap) -> String {
        self.advice_on(gap).to_string()
    }

    pub(crate) fn advice_on(&self, gap: &Gap) -> Advice {
        Advice::on(gap, self.path().as_deref())
    }

    /// Limits how long opening the files waits for another process that has locked one. By default
    /// it waits ten minutes. A call that takes a [`Job`](crate::Job) may end sooner, at its limit.
    #[must_use]
    pub fn waiting_at_most(self, time: Duration) -> Self {
        Self { longest_wait: time, ..self }
    }

    fn wait_budget(&self) -> Budget {
        Budget::start(Limits { time: self.longest_wait, ..Limits::default() })
    }

    /// Opens the main file for reading.
    pub(crate) fn open(&self) -> Result<Store> {
        self.open_within(&self.wait_budget())
    }

    /// Opens the main file for a job, whose budget then also ends SQLite's own work and waits.
    pub(crate) fn open_within(&self, budget: &Budget) -> Result<Store> {
        let is_default = matches!(self.location, Location::Default);
        match self.path() {
            Some(path) if is_default && !path.exists() => Store::starter_in_place_of(&path),
            Some(path) => Store::open(&path, budget),
            None => Store::starter(),
        }
    }

    /// Opens all the files for reading.
    pub(crate) fn files(&self) -> Result<DatabaseList> {
        let budget = self.wait_budget();
        let mut files = DatabaseList::new(self.open_within(&budget)?);
        for path in &self.also {
            files.push(Store::open(path, &budget)?);
        }
        Ok(files)
    }

    /// The file to write, and what it starts as.
    pub(crate) fn target(&self) -> Result<(PathBuf, NewFile)> {
        let no_home = || {
            Error::with_example(
                "there is no home folder, so name a database",
                "option `db=games.db`",
            )
        };
        let path = self.path().ok_or_else(no_home)?;
        if !matches!(self.location, Location::Default) {
            return Ok((path, NewFile::Empty));
        }
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(Error::io(&path))?;
        Ok((path, NewFile::CopyOfStarter))
    }

    /// Refuses to write over one of the databases, under any of its names.
    pub(crate) fn check_output(&self, output: &Path) -> Result<()> {
        let is_output = |database: &PathBuf| {
            database == output
                || output.is_file() && is_same_file(database, output).unwrap_or(false)
        };
        if self.path().iter().chain(&self.also).any(is_output) {
            let output = output.display();
            return Err(Error::input(format!(
                "{output} is the database itself; choose another name"
            )));
        }
        Ok(())
    }

    /// Refuses to write rows or a picture over any nimbase database.
    pub(crate) fn check_export_output(&self, output: &Path) -> Result<()> {
        self.check_output(output)?;
        let extension = extension(output);
        let archives = "7z br bz2 gz gzip lz lz4 lzma rar svgz tar tgz xz z zip zst zstd";
        if archives.split(' ').any(|archive| archive == extension) {
            return Err(Error::input(format!(
                "nimbase does not write .{extension} files; write a plain file, and then compress it"
            )));
        }
        if is_nimbase_file(output) {
            let output = output.display();
            return Err(Error::input(format!(
                "{output} is a nimbase database; choose another name"
            )));
        }
        Ok(())
    }

    /// A `build` command for this same database.
    pub(crate) fn build_command(&self, arguments: &str) -> String {
        self.command(&format!("build {arguments}"))
    }

    pub(super) fn command(&self, arguments: &str) -> String {
        match &self.location {
            Location::Given(path) => {
                format!("nimbase --db {} {arguments}", shell_word(&path.to_string_lossy()))
            }
            Location::FromEnvironment(_) | Location::Default => format!("nimbase {arguments}"),
        }
    }
}
