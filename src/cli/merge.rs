//! `nimbase merge`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::output::{Meter, print};
use super::{Settings, info, signals};
use crate::error::Result;
use crate::share::Merge;
use crate::store::{NewFile, Store, WriteLock};
use crate::text::counted;

const EXAMPLES: &str = "\
Examples:
  nimbase merge received.db
  nimbase --db survey.db merge jobs/*.db";

/// Add the tables of other files to the database: all of them, or at a disagreement none
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The databases to take tables from; they are only read
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let (path, new_file) = settings.target()?;
    let (budget, mut meter) = (signals::interruptible(settings.job_budget()), Meter::default());
    let lock = WriteLock::acquire(&path, &budget, &mut meter)?;
    // A target that does not exist yet is created only once the merge is sure to succeed.
    let before = match new_file {
        _ if path.exists() => Store::open(&path)?,
        NewFile::CopyOfStarter => Store::starter()?,
        NewFile::Empty => Store::scratch()?,
    };
    before.check_structure()?;
    let merge = Merge::plan(&before, &arguments.files, &budget, &mut meter)?;
    drop(before);
    merge.apply(&Store::open_for_writing(&lock, new_file)?, &budget)?;
    meter.clear();
    print(|out| {
        info::write_digests(out, merge.gains().map(|(_, table)| table))?;
        writeln!(out, "Added {}.", counted(merge.gains().count() as u64, "table"))
    })
}
