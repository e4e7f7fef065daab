//! `nimbase info`

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::Settings;
use super::output::print;
use super::render::json::Number;
use crate::error::Result;
use crate::store::{FORMAT_VERSION, Subject, Table};
use crate::text::{counted, grouped, printable};

const EXAMPLES: &str = "\
Examples:
  nimbase info
  nimbase --db games.db info --format json";

/// List what the database covers
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// How to print the list
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Serialize)]
struct JsonInfo {
    format_version: u32,
    tables: Vec<JsonTable>,
}

#[derive(Serialize)]
struct JsonTable {
    ruleset: String,
    kind: &'static str,
    to: String,
    entries: Number,
    period: Option<Number>,
    preperiod: Option<Number>,
    saltus: Option<Number>,
    digest: String,
}

impl JsonTable {
    fn new(table: &Table) -> Self {
        Self {
            ruleset: table.subject.ruleset().canonical(),
            kind: table.subject.kind().name(),
            to: table.reach(),
            entries: Number(table.entries),
            period: table.period.map(|period| Number(period.length)),
            preperiod: table.period.map(|period| Number(period.preperiod.0)),
            saltus: table.period.map(|_| Number(0)),
            digest: table.digest.to_string(),
        }
    }
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let store = settings.open()?;
    let (tables, unfinished) = (store.tables()?, store.unfinished()?);
    print(|out| match arguments.format {
        Format::Json => {
            serde_json::to_writer(
                &mut *out,
                &JsonInfo {
                    format_version: FORMAT_VERSION,
                    tables: tables.iter().map(JsonTable::new).collect(),
                },
            )?;
            writeln!(out)
        }
        Format::Text => {
            let name = store.path().to_string_lossy();
            writeln!(
                out,
                "{}: format {FORMAT_VERSION}, {}",
                printable(&name),
                counted(tables.len() as u64, "table")
            )?;
            tables.iter().try_for_each(|table| {
                writeln!(out, "  {:.12}  {}", table.digest.to_string(), summary(table))
            })?;
            unfinished.iter().try_for_each(|subject| {
                writeln!(out, "  unfinished    {subject}: its build can go on")
            })
        }
    })
}

/// What a table covers, in a line.
pub fn summary(table: &Table) -> String {
    let (subject, entries) = (&table.subject, grouped(table.entries));
    match (subject, table.period) {
        (_, Some(period)) => format!(
            "{subject} of every heap: proved period {} from heap {}",
            period.length, period.preperiod
        ),
        (Subject::Chomp(..), _) => format!("{subject} ({entries} shapes)"),
        (Subject::Graph(..), _) => format!("{subject} ({})", counted(table.entries, "node")),
        (Subject::Wythoff, _) => format!("{subject} to {} ({entries} pairs)", table.reach()),
        (Subject::Heaps(_), _) => {
            format!("{subject} to {} ({})", table.reach(), counted(table.entries, "heap"))
        }
    }
}

/// Each table with its whole digest.
pub fn write_digests<'a>(
    out: &mut impl Write,
    tables: impl IntoIterator<Item = &'a Table>,
) -> io::Result<()> {
    tables.into_iter().try_for_each(|table| writeln!(out, "{}  {}", table.digest, summary(table)))
}
