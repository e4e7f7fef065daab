//! An answer as one letter for its outcome, and after it the remoteness if that was asked for.

use std::io::{self, Write};

use crate::report::Report;

pub fn line(out: &mut impl Write, report: Option<&Report>) -> io::Result<()> {
    let Some(Report { answer, has_remoteness, .. }) = report else { return writeln!(out, "?") };
    let letter = answer.verdict().map_or("?", |verdict| verdict.letter());
    match answer.remoteness {
        Some(remoteness) => writeln!(out, "{letter} {remoteness}"),
        None if *has_remoteness && answer.outcome.is_some() => writeln!(out, "{letter} ?"),
        None => writeln!(out, "{letter}"),
    }
}
