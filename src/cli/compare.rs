//! `nimbase compare`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::output::{print, say};
use super::{Settings, Status, export};
use crate::base::text::{counted, printable};
use crate::notation::parse_number;
use crate::{Error, Heap, Play, Result, View};

#[derive(Args)]
#[command(after_help = super::examples::COMPARE, allow_negative_numbers = true)]
pub struct Arguments {
    /// The game; `nimbase rulesets` lists them
    ruleset: String,

    /// The file (- for standard input)
    file: PathBuf,

    /// Which table the file holds [default: values, or a board's p-positions]
    #[arg(long, value_enum, ignore_case = true)]
    table: Option<View>,

    /// The file holds a table of misère play
    #[arg(long)]
    misere: bool,

    /// The first heap that a histogram or the b-file of a list counts [default: 0]
    #[arg(long, value_name = "N", value_parser = parse_number)]
    from: Option<u64>,

    /// How far a histogram counts [default: all that is stored]
    #[arg(long, value_name = "BOUND")]
    to: Option<String>,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<Status> {
    let mut table = export::request(&arguments.ruleset, arguments.table, arguments.to.as_deref())?;
    table.from = arguments.from.map(Heap);
    table.play = if arguments.misere { Play::Misere } else { Play::Normal };
    let is_list = table.view.map_or(arguments.misere, |view| view == View::PPositions);
    if table.view != Some(View::Histogram)
        && (table.from.is_some() && !is_list || table.to.is_some())
    {
        let cause = "--from and --to are for a histogram, and --from also for the b-file of a \
            list; any other file says how far it goes";
        return Err(Error::with_example(cause, "--table histogram --to 1000"));
    }
    let found = settings.database().compare(&table, &arguments.file, &mut settings.job())?;
    let rows = counted(found.compared, "row");
    let printed = print(|out| match &found.first {
        Some(first) => {
            let (differences, first) =
                (counted(found.differences, "difference"), first.to_string());
            writeln!(out, "{differences} in {rows}. The first:\n  {}", printable(&first))
        }
        None => writeln!(out, "No difference in {rows}."),
    });
    if let Some(gap) = &found.gap {
        say(&format!(
            "the table does not reach {}: {}",
            counted(found.unreached, "row"),
            settings.advise(gap)
        ));
    }
    // The exit code is the answer, also when nobody reads the words.
    match (found.first, found.gap) {
        (Some(_), _) => Ok(Status::Failure),
        (None, Some(_)) => Ok(Status::Unknown),
        (None, None) => printed.map(|()| Status::Done),
    }
}
