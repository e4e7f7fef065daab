//! One JSON object a line.

use std::io;
use std::io::Write;

use serde::Serialize;

use crate::input::LineNumber;

pub fn line(out: &mut impl Write, object: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, object)?;
    out.write_all(b"\n")
}

pub fn bad_line(out: &mut impl Write, number: LineNumber, error: &str) -> io::Result<()> {
    #[derive(Serialize)]
    struct BadLine<'a> {
        line: LineNumber,
        error: &'a str,
    }
    line(out, &BadLine { line: number, error })
}
