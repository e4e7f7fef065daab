//! The options that every command takes: which database, and what limits.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use clap::Args;
use etcetera::BaseStrategy;

use crate::budget::{Budget, Limits, Stop};
use crate::builder::available_memory;
use crate::error::{Error, Result};
use crate::query::Gap;
use crate::store::{NewFile, Store};
use crate::text::shell_word;

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Settings {
    /// The database [default: $NIMBASE_DB, else your own file, else the built-in starter]
    #[arg(long, global = true, value_name = "FILE")]
    db: Option<PathBuf>,

    /// Time for live search, for each position [default: 10; for a long job, no limit]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,

    /// Memory for live search, such as 500MB [default: 2GiB; for a long job, what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    memory_limit: Option<ByteSize>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds =
        text.strip_suffix('s').unwrap_or(text).parse().ok().filter(|seconds: &f64| *seconds > 0.0);
    let seconds = seconds.ok_or("give a positive number of seconds, such as 10 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn size(text: &str) -> Result<ByteSize, &'static str> {
    text.parse()
        .ok()
        .filter(|size: &ByteSize| size.0 > 0)
        .ok_or("give a size such as 500MB or 2GiB")
}

fn own_file() -> Option<PathBuf> {
    let platform = etcetera::base_strategy::choose_native_strategy().ok()?;
    Some(platform.data_dir().join("nimbase").join("nimbase.db"))
}

impl Settings {
    fn named_file(&self) -> Option<PathBuf> {
        self.db.clone().or_else(|| {
            std::env::var_os("NIMBASE_DB").filter(|path| !path.is_empty()).map(PathBuf::from)
        })
    }

    pub fn open(&self) -> Result<Store> {
        match self.named_file().or_else(|| own_file().filter(|path| path.exists())) {
            Some(path) => Store::open(&path),
            None => Store::starter(),
        }
    }

    /// The file that `build` and `merge` write, and what it starts as.
    pub fn target(&self) -> Result<(PathBuf, NewFile)> {
        if let Some(path) = self.named_file() {
            return Ok((path, NewFile::Empty));
        }
        let path = own_file().ok_or_else(|| {
            Error::with_example("there is no home folder, so name a database", "--db games.db")
        })?;
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(Error::io(&path))?;
        Ok((path, NewFile::CopyOfStarter))
    }

    /// Refuses to write over the database, under any of its names.
    pub fn check_output(&self, output: &Path) -> Result<()> {
        let is_output = |database: PathBuf| {
            database == output
                || output.is_file() && same_file::is_same_file(database, output).unwrap_or(false)
        };
        match self.named_file().or_else(own_file).is_some_and(is_output) {
            true => Err(Error::input(format!(
                "{} is the database itself; choose another name for -o",
                output.display()
            ))),
            false => Ok(()),
        }
    }

    /// A `build` command for this same database.
    pub fn build_command(&self, arguments: &str) -> String {
        let db =
            self.db.as_ref().map(|path| format!(" --db {}", shell_word(&path.to_string_lossy())));
        format!("nimbase{} build {arguments}", db.unwrap_or_default())
    }

    /// Why something is unknown, and what would find it.
    pub fn gap_message(&self, gap: &Gap) -> String {
        match (&gap.build, gap.stop) {
            (Some(arguments), _) => {
                format!("{gap}; `{}` would find it", self.build_command(arguments))
            }
            (None, Some(Stop::Time)) => format!("{gap} (--time-limit)"),
            (None, Some(Stop::Memory)) => format!("{gap} (--memory-limit)"),
            (None, _) => gap.to_string(),
        }
    }

    pub fn live_limits(&self) -> Limits {
        let default = Limits::default();
        Limits {
            time: self.time_limit.unwrap_or(default.time),
            memory: self.memory_limit.map_or(default.memory, |size| size.0),
        }
    }

    /// For long jobs, which have the whole machine unless they are told otherwise.
    pub fn job_budget(&self) -> Budget {
        let memory = self.memory_limit.unwrap_or_else(available_memory).0;
        Budget::start(Limits { time: self.time_limit.unwrap_or(Duration::MAX), memory })
    }
}
