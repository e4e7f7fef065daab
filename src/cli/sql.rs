//! `nimbase sql`

use clap::{Args, ValueEnum};

use super::Settings;
use super::output::{stdout, stdout_error};
use super::render::rows::{CsvRows, JsonRows, RowWriter, TextRows};
use crate::Result;

#[derive(Args)]
#[command(after_help = super::examples::SQL)]
pub struct Arguments {
    /// One statement that reads, in SQLite's dialect
    #[arg(allow_hyphen_values = true)]
    statement: String,

    /// How to print the rows
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Csv,
    Json,
}

pub fn run(settings: &Settings, arguments: &Arguments) -> Result<()> {
    let rows = settings.database().sql(&arguments.statement, &mut settings.job())?;
    let mut writer: Box<dyn RowWriter> = match arguments.format {
        Format::Text => Box::new(TextRows::new(rows.columns())),
        Format::Csv => Box::new(CsvRows::new(rows.columns())),
        Format::Json => Box::new(JsonRows::new(rows.keys())),
    };
    let mut out = stdout();
    rows.for_each(&[], |row| writer.push(&mut out, row).map_err(stdout_error))?;
    writer.finish(&mut out).map_err(stdout_error)
}
