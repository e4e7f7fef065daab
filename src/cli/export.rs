//! `nimbase export`

use std::io::IsTerminal;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::Settings;
use super::output::{Meter, is_file_output, write_to};
use crate::notation::parse_number;
use crate::{Error, Export, ExportFormat, Heap, Job, Play, Result, View};

#[derive(Args)]
#[command(after_help = super::examples::EXPORT, allow_negative_numbers = true)]
pub struct Arguments {
    /// The game; `nimbase rulesets` lists them
    ruleset: String,

    /// Which table [default: values, or a board's p-positions]
    #[arg(long, value_enum, ignore_case = true)]
    table: Option<View>,

    /// The last player to move loses; the tables are p-positions (the default), genus and quotient
    #[arg(long)]
    misere: bool,

    /// The first heap [default: 0]
    #[arg(long, value_name = "N", value_parser = parse_number)]
    from: Option<u64>,

    /// The last heap, or ROWSxCOLS for a board [default: all that is stored]
    #[arg(long, value_name = "BOUND")]
    to: Option<String>,

    /// How to write the rows [default: as the name of -o says, or else csv]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// The first index in the b-file of a list [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_number)]
    offset: Option<u64>,

    /// How many values stand in a row of --format text [default: one period, or else 20]
    #[arg(long, value_name = "N")]
    width: Option<NonZeroU64>,

    /// Write to this file, atomically
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Csv,
    Jsonl,
    Bfile,
    Sqlite,
    Text,
}

impl ValueEnum for View {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let mut export = request(&arguments.ruleset, arguments.table, arguments.to.as_deref())?;
    export.from = arguments.from.map(Heap);
    export.play = if arguments.misere { Play::Misere } else { Play::Normal };
    let output = arguments.output.as_deref();
    let mut format = match arguments.format {
        Some(Format::Csv) => Some(ExportFormat::Csv),
        Some(Format::Jsonl) => Some(ExportFormat::JsonLines),
        Some(Format::Bfile) => Some(ExportFormat::BFile { offset: None }),
        Some(Format::Text) => Some(ExportFormat::Text { width: arguments.width }),
        Some(Format::Sqlite) => None,
        None => output.map_or(Ok(Some(ExportFormat::Csv)), ExportFormat::named_by)?,
    };
    if let Some(ExportFormat::BFile { offset }) = &mut format {
        *offset = arguments.offset;
    } else if arguments.offset.is_some() {
        let example = "--table p-positions --format bfile --offset 0";
        return Err(Error::with_example("--offset numbers the b-file of a list", example));
    }
    if arguments.width.is_some() && !matches!(format, Some(ExportFormat::Text { .. })) {
        return Err(Error::with_example(
            "--width sets the rows of text",
            "--format text --width 12",
        ));
    }
    let rows = settings.database().export(&export)?;
    let mut job = job_writing(settings, output)?;
    let Some(format) = format else {
        let needs_file = || Error::with_example("--format sqlite needs a file", "-o table.sqlite");
        let path = output.filter(|path| is_file_output(path)).ok_or_else(needs_file)?;
        return rows.write_sqlite(path, &mut job);
    };
    write_to(output, |out, name| {
        rows.write(format, out, &mut job).map_err(|error| match error {
            Error::Io { source, .. } => Error::io(name)(source),
            other => other,
        })
    })
}

pub fn request(ruleset: &str, view: Option<View>, to: Option<&str>) -> Result<Export> {
    let export = Export::new(ruleset.parse()?);
    Ok(Export { view, to: to.map(|to| export.ruleset.bound(to)).transpose()?, ..export })
}

/// The job of writing to `output`, or to standard output.
pub fn job_writing(settings: &Settings, output: Option<&Path>) -> Result<Job<'static>> {
    output.map_or(Ok(()), |output| settings.database().check_export_output(output))?;
    // Only a file needs cleaning up. A write to a pipe may block, and must stay killable.
    if output.is_some_and(is_file_output) {
        Ok(settings.interruptible_job())
    } else if std::io::stdout().is_terminal() {
        Ok(Job { progress: Box::new(Meter::muted()), ..settings.job() })
    } else {
        Ok(settings.job())
    }
}
