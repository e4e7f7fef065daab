//! `nimbase info`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::Settings;
use super::output::print;
use crate::base::text::{counted, printable};
use crate::notation::spreadsheet::csv_text;
use crate::{Database, Info, Result, TableInfo};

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

fn write_json(out: &mut impl Write, info: &Info) -> io::Result<()> {
    serde_json::to_writer(&mut *out, info)?;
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
