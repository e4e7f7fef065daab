//! Answers as CSV: one row for each listed move, and at least one for each position.

use std::fmt::Display;
use std::io::{self, Write};

use crate::input::LineNumber;
use crate::notation::spreadsheet::csv_text;
use crate::report::Report;
use crate::report::words::{LONGEST_RESULT, result_within};

pub fn header(out: &mut impl Write, has_remoteness: bool) -> io::Result<()> {
    let last = if has_remoteness { ",remoteness" } else { "" };
    writeln!(out, "line,position,outcome,value,source,move,result,error{last}")
}

fn cell(known: Option<impl Display>) -> String {
    known.map_or_else(String::new, |known| csv_text(&known.to_string()).into_owned())
}

pub fn rows(
    out: &mut impl Write,
    line: LineNumber,
    report: Option<&Report>,
    error: &str,
    has_remoteness: bool,
) -> io::Result<()> {
    let mut last_cells = csv_text(error).into_owned();
    if has_remoteness {
        last_cells += &format!(",{}", cell(report.and_then(|report| report.answer.remoteness)));
    }
    let Some(Report { position, answer, .. }) = report else {
        return writeln!(out, "{line},,,,,,,{last_cells}");
    };
    let mut asked = cell(Some(position));
    let known = [cell(answer.verdict()), cell(answer.value), cell(answer.source)].join(",");
    let moves = answer.moves.as_deref().unwrap_or_default();
    for listed in moves {
        let result = result_within(position, listed, &listed.after(position), LONGEST_RESULT);
        writeln!(
            out,
            "{line},{asked},{known},{},{},{last_cells}",
            cell(Some(&listed.step)),
            cell(result)
        )?;
        // A huge sum has many moves, and would make the output quadratic.
        if asked.len() > LONGEST_RESULT {
            asked.clear();
        }
    }
    if moves.is_empty() { writeln!(out, "{line},{asked},{known},,,{last_cells}") } else { Ok(()) }
}
