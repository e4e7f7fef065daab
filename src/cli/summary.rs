//! `nimbase summary`

use std::io::{self, Write};

use clap::{Args, ValueEnum};

use super::Settings;
use super::output::print;
use crate::base::text::{counted, joined, shell_word, shortened};
use crate::notation::spreadsheet::csv_text;
use crate::{Error, Result, Ruleset, Summary};

#[derive(Args)]
#[command(after_help = super::examples::SUMMARY)]
pub struct Arguments {
    /// The games; `x` in a code is any octal digit [default: all that are stored]
    #[arg(value_name = "RULESET")]
    rulesets: Vec<String>,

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
    let rulesets = Ruleset::matching_any(&arguments.rulesets)?;
    let database = settings.database();
    let rows = database.summary(&rulesets, &mut settings.job())?;
    print(|out| match arguments.format {
        Format::Text => write_text(out, &rows),
        Format::Csv => write_csv(out, &rows),
        Format::Json => serde_json::to_writer(&mut *out, &rows)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out)),
    })?;
    let found: std::collections::HashSet<&str> = rows.iter().map(|row| &row.ruleset[..]).collect();
    let rulesets: Vec<_> = rulesets.iter().map(|it| database.look_up(it)).collect::<Result<_>>()?;
    let mut missing = rulesets.iter().filter(|ruleset| !found.contains(&ruleset.canonical()[..]));
    let Some(first) = missing.next().map(Ruleset::to_string) else { return Ok(()) };
    let others = match missing.count() as u64 {
        0 => String::new(),
        count => format!(" or of {}", counted(count, "other game")),
    };
    let build = database.build_command(&format!("{} --to N", shell_word(&first)));
    Err(Error::Unknown(format!("there is no table of {first}{others}; `{build}` makes one")))
}

fn write_csv(out: &mut impl Write, rows: &[Summary]) -> io::Result<()> {
    let names = Summary::default().columns().into_iter().map(|(name, _)| name);
    writeln!(out, "ruleset,{}", joined(names, ","))?;
    for row in rows {
        let figures = row
            .columns()
            .into_iter()
            .map(|(_, figure)| figure.map_or_else(String::new, |figure| figure.to_string()));
        writeln!(out, "{},{}", csv_text(&row.ruleset), joined(figures, ","))?;
    }
    Ok(())
}

const HEADINGS: [&str; 10] = [
    "ruleset",
    "to",
    "largest",
    "largest_at",
    "losing",
    "last_losing",
    "mask",
    "rare",
    "last_rare",
    "period",
];

fn write_text(out: &mut impl Write, rows: &[Summary]) -> io::Result<()> {
    if rows.is_empty() {
        return writeln!(out, "No table of a heap game was found.");
    }
    let lines: Vec<[String; 10]> =
        [HEADINGS.map(String::from)].into_iter().chain(rows.iter().map(cells)).collect();
    let width = |column: usize| lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..HEADINGS.len()).map(width).collect();
    for [ruleset, figures @ .., period] in &lines {
        write!(out, "{ruleset:<0$}", widths[0])?;
        for (figure, width) in figures.iter().zip(&widths[1..]) {
            write!(out, "  {figure:>width$}")?;
        }
        writeln!(out, "  {period}")?;
    }
    if rows.iter().any(|row| row.saltus.or(row.apparent_saltus).is_some_and(|saltus| saltus > 0)) {
        writeln!(out, "\nThe saltus is what each period adds to the values.")?;
    }
    Ok(())
}

fn cells(row: &Summary) -> [String; 10] {
    let or_dash =
        |figure: Option<u64>| figure.map_or_else(|| "-".into(), |figure| figure.to_string());
    let parity = match row.mask_parity {
        None => "",
        Some(0) => "^even",
        Some(_) => "^odd",
    };
    let proved = period_in_words(row.period, row.preperiod, row.saltus);
    let apparent =
        period_in_words(row.apparent_period, row.apparent_preperiod, row.apparent_saltus);
    [
        shortened(&row.ruleset, 30).into_owned(),
        row.to.to_string(),
        row.largest.to_string(),
        row.largest_at.to_string(),
        row.losing.to_string(),
        row.last_losing.to_string(),
        row.mask.map_or_else(|| "-".into(), |mask| format!("{mask:#b}{parity}")),
        or_dash(row.rare),
        or_dash(row.last_rare),
        proved
            .or(apparent.map(|period| format!("conjecture: {period}")))
            .unwrap_or_else(|| "-".into()),
    ]
}

fn period_in_words(length: Option<u64>, from: Option<u64>, saltus: Option<u64>) -> Option<String> {
    Some(match (length?, from?, saltus?) {
        (length, from, 0) => format!("{length} from {from}"),
        (length, from, saltus) => format!("{length} from {from}, saltus {saltus}"),
    })
}
