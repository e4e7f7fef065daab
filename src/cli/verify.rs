//! `nimbase verify`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::output::{print, say};
use super::{Settings, Status};
use crate::base::text::{counted, printable};
use crate::{Depth, Error, Result, Verification};

#[derive(Args)]
#[command(after_help = super::examples::VERIFY)]
pub struct Arguments {
    /// Also compute every table again, and check a sample against the rules
    #[arg(long)]
    deep: bool,

    /// Fail unless the file holds just the tables of this list, which `pack` printed
    #[arg(long, value_name = "DIGESTS")]
    expect: Option<PathBuf>,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<Status> {
    crate::base::threads::start_with_this_thread(None);
    let depth = if arguments.deep { Depth::Deep } else { Depth::Checksums };
    let (database, mut job) = (settings.database(), settings.job());
    let report = match &arguments.expect {
        Some(digests) => database.verify_expecting(digests, depth, &mut job),
        None => database.verify(depth, &mut job),
    };
    let report = report.map_err(|error| match error {
        Error::Stopped(stop) => Error::Unknown(format!("the file could not be verified: {stop}")),
        other => other,
    })?;
    let printed = print(|out| write(out, &report, arguments.expect.is_some()));
    if !report.mismatches.is_empty() {
        say(&format!("{} does not hold just the expected tables", report.path.display()));
    }
    if report.is_undamaged() {
        return if report.mismatches.is_empty() {
            printed.map(|()| Status::Done)
        } else {
            Ok(Status::Failure)
        };
    }
    let damaged = report.tables.iter().filter(|checked| !checked.damage.is_empty()).count();
    say(&format!(
        "{} is damaged: {} and {}",
        report.path.display(),
        counted(damaged as u64, "bad table"),
        counted(report.damage.len() as u64, "other fault")
    ));
    Ok(Status::Failure)
}

fn write(out: &mut impl Write, report: &Verification, has_list: bool) -> io::Result<()> {
    for damage in &report.damage {
        writeln!(out, "DAMAGED  {}", printable(damage))?;
        writeln!(out, "         any `build` repairs the file, and says what it cannot save")?;
    }
    for checked in &report.tables {
        for damage in &checked.damage {
            writeln!(out, "DAMAGED  {}", printable(damage))?;
        }
        if checked.damage.is_empty() {
            writeln!(out, "ok       {}", checked.table)?;
        } else if let Some(command) = &checked.repair_command {
            writeln!(out, "         to repair it: {}", printable(command))?;
        }
    }
    for mismatch in &report.mismatches {
        writeln!(out, "DIFFERS  {}", printable(mismatch))?;
    }
    if report.is_undamaged() && report.mismatches.is_empty() {
        let tables = counted(report.tables.len() as u64, "table");
        let verdict = if has_list { " The digests are as expected." } else { "" };
        writeln!(out, "No damage in {tables}.{verdict}")?;
    }
    Ok(())
}
