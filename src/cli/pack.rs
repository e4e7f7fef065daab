//! `nimbase pack`

use std::path::PathBuf;

use clap::Args;

use super::output::print;
use super::{Settings, info};
use crate::{About, Pack, Result, Ruleset};

#[derive(Args)]
#[command(after_help = super::examples::PACK)]
pub struct Arguments {
    /// Copy only these games
    #[arg(value_name = "RULESET")]
    rulesets: Vec<String>,

    /// Copy only up to this heap, or within ROWSxCOLS for a board
    #[arg(long, value_name = "BOUND", requires = "rulesets")]
    to: Option<String>,

    /// The new database
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// What the file is called [default: as in the database]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Who made it [default: as in the database]
    #[arg(long, value_name = "TEXT")]
    author: Option<String>,

    /// The terms on which it may be used, such as CC-BY-4.0 [default: as in the database]
    #[arg(long, value_name = "TEXT")]
    license: Option<String>,

    /// How to cite it [default: as in the database]
    #[arg(long, value_name = "TEXT")]
    citation: Option<String>,
}

pub fn run(settings: &Settings, arguments: Arguments) -> Result<()> {
    let rulesets: Vec<Ruleset> =
        arguments.rulesets.iter().map(|name| name.parse()).collect::<Result<_>>()?;
    let to = rulesets.first().zip(arguments.to.as_deref()).map(|(ruleset, to)| ruleset.bound(to));
    let Arguments { title, author, license, citation, .. } = arguments;
    let about = About { title, author, license, citation };
    let pack = Pack { to: to.transpose()?, rulesets, about };
    let tables =
        settings.database().pack(&pack, &arguments.output, &mut settings.interruptible_job())?;
    print(|out| info::write_digests(out, &tables))
}
