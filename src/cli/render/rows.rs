//! The rows of an SQL statement. Nothing is printed before the first, so a refusal prints nothing.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::SqlValue;
use crate::base::text::{LARGEST_JSON_NUMBER, joined, printable};
use crate::cli::output::Stdout;
use crate::notation::spreadsheet::csv_text;

/// The columns of text are as wide as this much of its start needs.
const MEASURED_BYTES: usize = 1 << 16;
/// A longer cell does not widen its column.
const WIDEST_COLUMN: usize = 60;
const SPACES: [u8; WIDEST_COLUMN + 2] = [b' '; _];

pub trait RowWriter {
    fn push(&mut self, out: &mut Stdout, row: &[SqlValue<'_>]) -> io::Result<()>;

    /// Writes what is left, and flushes it.
    fn finish(&mut self, out: &mut Stdout) -> io::Result<()>;
}

fn as_text(value: SqlValue<'_>) -> Cow<'_, str> {
    match value {
        SqlValue::Null => "".into(),
        SqlValue::Integer(number) => number.to_string().into(),
        SqlValue::Real(number) => format!("{number:?}").into(),
        SqlValue::Text(text) => text.into(),
        SqlValue::Blob(bytes) => hex::encode(bytes).into(),
    }
}

/// Aligned columns under a header, with numbers to the right.
pub struct TextRows {
    widths: Vec<usize>,
    has_numbers: Vec<bool>,
    /// The first lines wait until they have been measured.
    waiting: Vec<Vec<String>>,
    measured_bytes: usize,
}

impl TextRows {
    pub fn new(columns: &[String]) -> Self {
        let header: Vec<String> = columns.iter().map(|name| printable(name).into()).collect();
        let widths = header.iter().map(|name| name.chars().count().min(WIDEST_COLUMN)).collect();
        let has_numbers = vec![false; columns.len()];
        Self { widths, has_numbers, waiting: vec![header], measured_bytes: 0 }
    }

    fn write_waiting(&mut self, out: &mut Stdout) -> io::Result<()> {
        for cells in self.waiting.drain(..) {
            for (column, cell) in cells.iter().enumerate() {
                let padding = self.widths[column].saturating_sub(cell.chars().count());
                let (before, after) =
                    if self.has_numbers[column] { (padding, 0) } else { (0, padding) };
                let after = if column + 1 == cells.len() { 0 } else { after + 2 };
                out.write_all(&SPACES[..before])?;
                out.write_all(cell.as_bytes())?;
                out.write_all(&SPACES[..after])?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

impl RowWriter for TextRows {
    fn push(&mut self, out: &mut Stdout, row: &[SqlValue<'_>]) -> io::Result<()> {
        let shown = |&value: &SqlValue<'_>| match value {
            SqlValue::Null => "NULL".into(),
            SqlValue::Text(text) => printable(text).into_owned(),
            _ => as_text(value).into_owned(),
        };
        let cells: Vec<String> = row.iter().map(shown).collect();
        if self.measured_bytes < MEASURED_BYTES {
            for (column, (cell, value)) in cells.iter().zip(row).enumerate() {
                let width = cell.chars().count().min(WIDEST_COLUMN);
                self.widths[column] = self.widths[column].max(width);
                self.has_numbers[column] |=
                    matches!(value, SqlValue::Integer(_) | SqlValue::Real(_));
                self.measured_bytes += cell.len() + 1;
            }
        }
        self.waiting.push(cells);
        if self.measured_bytes < MEASURED_BYTES { Ok(()) } else { self.write_waiting(out) }
    }

    fn finish(&mut self, out: &mut Stdout) -> io::Result<()> {
        self.write_waiting(out).and_then(|()| out.flush())
    }
}

pub struct CsvRows {
    /// `None` once it is written.
    header: Option<String>,
}

impl CsvRows {
    pub fn new(columns: &[String]) -> Self {
        Self { header: Some(joined(columns.iter().map(|name| csv_text(name)), ",").to_string()) }
    }

    fn write_header(&mut self, out: &mut Stdout) -> io::Result<()> {
        self.header.take().map_or(Ok(()), |header| writeln!(out, "{header}"))
    }
}

impl RowWriter for CsvRows {
    fn push(&mut self, out: &mut Stdout, row: &[SqlValue<'_>]) -> io::Result<()> {
        self.write_header(out)?;
        for (column, &value) in row.iter().enumerate() {
            if column > 0 {
                out.write_all(b",")?;
            }
            match value {
                SqlValue::Integer(number) => {
                    out.write_all(itoa::Buffer::new().format(number).as_bytes())
                }
                // Readers skip an empty line, and would lose the row.
                SqlValue::Null | SqlValue::Text("") | SqlValue::Blob([]) if row.len() == 1 => {
                    out.write_all(b"\"\"")
                }
                SqlValue::Text(text) => out.write_all(csv_text(text).as_bytes()),
                _ => out.write_all(as_text(value).as_bytes()),
            }?;
        }
        out.write_all(b"\n")
    }

    fn finish(&mut self, out: &mut Stdout) -> io::Result<()> {
        self.write_header(out).and_then(|()| out.flush())
    }
}

/// A list of objects, one to a line. After an error it stays open, so it cannot pass for whole.
pub struct JsonRows {
    /// As JSON strings.
    keys: Vec<String>,
    has_rows: bool,
}

impl JsonRows {
    pub fn new(keys: Vec<String>) -> Self {
        let keys = keys.into_iter().map(|name| serde_json::Value::from(name).to_string());
        Self { keys: keys.collect(), has_rows: false }
    }
}

impl RowWriter for JsonRows {
    fn push(&mut self, out: &mut Stdout, row: &[SqlValue<'_>]) -> io::Result<()> {
        out.write_all(if std::mem::replace(&mut self.has_rows, true) { b",\n" } else { b"[" })?;
        for (column, (key, &value)) in self.keys.iter().zip(row).enumerate() {
            write!(out, "{}{key}:", if column == 0 { '{' } else { ',' })?;
            match value {
                SqlValue::Null => out.write_all(b"null")?,
                SqlValue::Integer(number) if number.unsigned_abs() <= LARGEST_JSON_NUMBER => {
                    serde_json::to_writer(&mut *out, &number)?
                }
                SqlValue::Real(number) if number.is_finite() => {
                    serde_json::to_writer(&mut *out, &number)?
                }
                _ => serde_json::to_writer(&mut *out, &as_text(value))?,
            }
        }
        out.write_all(b"}")
    }

    fn finish(&mut self, out: &mut Stdout) -> io::Result<()> {
        out.write_all(if self.has_rows { b"]\n" } else { b"[]\n" }).and_then(|()| out.flush())
    }
}
