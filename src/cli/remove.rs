//! `nimbase remove`

use std::io::Write;

use clap::Args;

use super::Settings;
use super::output::print;
use crate::base::text::printable;
use crate::{Remove, Result};

#[derive(Args)]
#[command(after_help = super::examples::REMOVE)]
pub struct Arguments {
    /// The game whose tables to delete
    ruleset: String,

    /// Delete only this kind of table, as `info` names it: values, p-positions, ...
    #[arg(long, value_name = "KIND")]
    table: Option<String>,

    /// Delete only the table of exactly this box, with this last heap, or `all` for saved searches
    #[arg(long, value_name = "BOX")]
    to: Option<String>,
}

pub fn run(settings: &Settings, arguments: Arguments) -> Result<()> {
    let remove = Remove { ruleset: arguments.ruleset, kind: arguments.table, to: arguments.to };
    let removal = settings.database().remove(&remove, &mut settings.interruptible_job())?;
    print(|out| {
        for table in &removal.tables {
            writeln!(out, "Removed: {table}")?;
        }
        for name in &removal.incomplete {
            writeln!(out, "Removed: {} (incomplete)", printable(name))?;
        }
        Ok(())
    })
}
