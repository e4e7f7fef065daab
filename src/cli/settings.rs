//! The options that every command takes: which databases, and what limits.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use clap::Args;

use super::advice::with_commands;
use super::output::Meter;
use super::signals;
use crate::{Database, Gap, Job, Limits};

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Settings {
    /// The database [default: $NIMBASE_DB, or nimbase/nimbase.db in your data folder]
    #[arg(long, global = true, value_name = "FILE")]
    db: Option<PathBuf>,

    /// A further database that is only read; $NIMBASE_PATH may list more
    #[arg(long, global = true, value_name = "FILE")]
    also: Vec<PathBuf>,

    /// The time limit [default: 10 for each position or export; 2 for a request to `serve`; none for other commands]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,

    /// The memory limit, such as 500MB [default: 2GiB for a search; all free memory for `build`]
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

impl Settings {
    pub fn database(&self) -> Database {
        let main = self.db.as_ref().map_or_else(Database::from_environment, Database::at);
        self.limit_wait(self.also.iter().fold(main, Database::also).also_from_environment())
    }

    pub fn limit_wait(&self, database: Database) -> Database {
        database.waiting_at_most(self.time_limit.unwrap_or(Duration::MAX))
    }

    pub fn live_limits(&self) -> Limits {
        self.job().live_limits()
    }

    /// Work that a signal simply ends, since it has nothing to save or to clean up.
    pub fn job(&self) -> Job<'static> {
        let memory_limit = self.memory_limit.map(|size| size.0);
        let database = self.database();
        Job {
            time_limit: self.time_limit,
            memory_limit,
            word_advice: Arc::new(move |advice| with_commands(advice, &database)),
            ..Job::reporting_to(Meter::default())
        }
    }

    /// Says why something is unknown, and what to type to find it.
    pub fn advise(&self, gap: &Gap) -> String {
        let database = self.database();
        with_commands(&database.advice_on(gap), &database)
    }

    /// Work that a signal asks to stop.
    pub fn interruptible_job(&self) -> Job<'static> {
        Job { cancel: signals::token(), ..self.job() }
    }
}
