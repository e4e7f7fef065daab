//! `nimbase info`

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::Settings;
use super::output::print;
use crate::base::text::{JsonNumber, counted, printable};
use crate::notation::spreadsheet::csv_text;
use crate::{About, Database, Info, Result, TableInfo};

#[derive(Args)]
#[command(after_help = super::examples::INFO)]
pub struct Arguments {
    /// The database to list [default: the one of --db]
    file: Option<PathBuf>,

    /// How to print the list
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let named = arguments.file.as_ref().map(|file| settings.limit_wait(Database::at(file)));
    let info = named.unwrap_or_else(|| settings.database()).info()?;
    print(|out| match arguments.format {
        Format::Text => write_text(out, &info),
        Format::Json => write_json(out, &info),
        Format::Csv => write_csv(out, &info),
    })
}

fn write_text(out: &mut impl Write, info: &Info) -> io::Result<()> {
    let (name, count) = (info.path.to_string_lossy(), counted(info.tables.len() as u64, "table"));
    writeln!(out, "{}: format {}, {count}", printable(&name), info.format_version)?;
    for (name, text) in info.about.fields() {
        writeln!(out, "  {name:12}  {}", printable(text))?;
    }
    for table in &info.tables {
        writeln!(out, "  {:.12}  {table}", table.digest)?;
    }
    for name in &info.unfinished {
        writeln!(out, "  unfinished    {}: its build can resume", printable(name))?;
    }
    Ok(())
}

#[derive(Serialize)]
struct JsonInfo<'a> {
    format_version: u32,
    tables: Vec<JsonTable<'a>>,
    about: &'a About,
}

#[derive(Serialize)]
struct JsonTable<'a> {
    ruleset: &'a str,
    kind: &'a str,
    to: &'a str,
    entries: JsonNumber,
    period: Option<JsonNumber>,
    preperiod: Option<JsonNumber>,
    saltus: Option<JsonNumber>,
    digest: &'a str,
    #[serde(flatten)]
    details: BTreeMap<&'static str, JsonNumber>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    later_release: bool,
}

fn write_json(out: &mut impl Write, info: &Info) -> io::Result<()> {
    let tables = info.tables.iter().map(|table| JsonTable {
        ruleset: &table.ruleset,
        kind: &table.kind,
        to: &table.to,
        entries: JsonNumber(table.entries),
        period: table.period.map(JsonNumber),
        preperiod: table.preperiod.map(|heap| JsonNumber(heap.0)),
        saltus: table.saltus.map(JsonNumber),
        digest: &table.digest,
        details: table.details.iter().map(|&(name, number)| (name, JsonNumber(number))).collect(),
        later_release: !table.is_readable,
    });
    let object = JsonInfo {
        format_version: info.format_version,
        tables: tables.collect(),
        about: &info.about,
    };
    serde_json::to_writer(&mut *out, &object)?;
    writeln!(out)
}

fn write_csv(out: &mut impl Write, info: &Info) -> io::Result<()> {
    writeln!(out, "ruleset,kind,to,entries,period,preperiod,saltus,digest")?;
    for table in &info.tables {
        let names = [&table.ruleset, &table.kind, &table.to]
            .map(|name| csv_text(&printable(name)).into_owned());
        let numbers =
            [Some(table.entries), table.period, table.preperiod.map(|heap| heap.0), table.saltus];
        let numbers =
            numbers.map(|number| number.map_or_else(String::new, |number| number.to_string()));
        writeln!(out, "{},{},{}", names.join(","), numbers.join(","), table.digest)?;
    }
    Ok(())
}

/// Each table with its whole digest.
pub fn write_digests(out: &mut impl Write, tables: &[TableInfo]) -> io::Result<()> {
    tables.iter().try_for_each(|table| writeln!(out, "{}  {table}", table.digest))
}
