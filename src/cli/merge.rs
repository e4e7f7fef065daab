//! `nimbase merge`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::output::print;
use super::{Settings, info};
use crate::Result;
use crate::base::text::counted;

#[derive(Args)]
#[command(after_help = super::examples::MERGE)]
pub struct Arguments {
    /// The databases to take tables from; they are only read
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let added = settings.database().merge(&arguments.files, &mut settings.interruptible_job())?;
    print(|out| {
        info::write_digests(out, &added)?;
        writeln!(out, "Added {}.", counted(added.len() as u64, "table"))
    })
}
