//! `nimbase verify`

use std::io::Write;

use clap::Args;

use super::output::{Meter, print, say};
use super::{Settings, Status, build, info};
use crate::error::{Error, Fault, Result};
use crate::share::{Depth, verify};
use crate::store::Store;
use crate::text::{counted, printable};

const EXAMPLES: &str = "\
Examples:
  nimbase --db received.db verify          # finds accidental damage
  nimbase --db received.db verify --deep   # finds forgery too; takes as long as a build";

/// Check the database for damage
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Also compute every table again, and check a sample against the rules
    #[arg(long)]
    deep: bool,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<Status> {
    let (store, broken_frame) = match settings.open() {
        // A file that is cut short still shows which of its tables are lost.
        Err(Error::Database { path, fault: Fault::DamagedFile(damage) }) => {
            (Store::open_damaged(&path)?, Some(damage))
        }
        opened => (opened?, None),
    };
    build::use_threads(None)?;
    let depth = if arguments.deep { Depth::Deep } else { Depth::Checksums };
    let mut report =
        verify(&store, depth, &settings.job_budget(), &mut Meter::default()).map_err(|error| {
            match error {
                Error::Stopped(stop) => {
                    Error::Unknown(format!("the file could not be verified: {stop}"))
                }
                other => other,
            }
        })?;
    report.file.splice(..0, broken_frame);
    let damaged = report.tables.iter().filter(|checked| !checked.damage.is_empty()).count() as u64;
    let is_sound = damaged == 0 && report.file.is_empty();
    let printed = print(|out| {
        for damage in &report.file {
            writeln!(
                out,
                "DAMAGED  {}\n         any `build` mends the file, and says what it cannot save",
                printable(damage)
            )?;
        }
        for checked in &report.tables {
            checked
                .damage
                .iter()
                .try_for_each(|damage| writeln!(out, "DAMAGED  {}", printable(damage)))?;
            let arguments =
                checked.table.build_arguments() + if checked.is_forged { " --replace" } else { "" };
            match checked.damage.is_empty() {
                true => writeln!(out, "ok       {}", info::summary(&checked.table))?,
                false => writeln!(
                    out,
                    "         to mend it: {}",
                    printable(&settings.build_command(&arguments))
                )?,
            }
        }
        if is_sound {
            writeln!(out, "No damage in {}.", counted(report.tables.len() as u64, "table"))
        } else {
            Ok(())
        }
    });
    if is_sound {
        return printed.map(|()| Status::Done);
    }
    say(&format!(
        "{} is damaged: {} and {}",
        store.path().display(),
        counted(damaged, "bad table"),
        counted(report.file.len() as u64, "other fault")
    ));
    Ok(Status::Failure)
}
