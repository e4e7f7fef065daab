//! `nimbase verify`

use std::io::{self, Write};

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
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<Status> {
    crate::base::threads::start_with_this_thread(None);
    let depth = if arguments.deep { Depth::Deep } else { Depth::Checksums };
    let report =
        settings.database().verify(depth, &mut settings.job()).map_err(|error| match error {
            Error::Stopped(stop) => {
                Error::Unknown(format!("the file could not be verified: {stop}"))
            }
            other => other,
        })?;
    let printed = print(|out| write(out, &report));
    if report.is_undamaged() {
        return printed.map(|()| Status::Done);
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

fn write(out: &mut impl Write, report: &Verification) -> io::Result<()> {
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
    if report.is_undamaged() {
        writeln!(out, "No damage in {}.", counted(report.tables.len() as u64, "table"))?;
    }
    Ok(())
}
