//! Rows as text: CSV, JSON lines and OEIS b-files.

use std::io::{self, Write};

use crate::base::text::LARGEST_JSON_NUMBER;
use crate::notation::Cell;
use crate::notation::spreadsheet::csv_text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    Csv,
    JsonLines,
    /// Rows of one cell are numbered from this index.
    BFile {
        next_index: u64,
    },
}

pub struct TextRows<W> {
    out: W,
    format: TextFormat,
    columns: Vec<String>,
    /// The header waits for the first row, so that a refusal prints nothing.
    started: bool,
}

impl<W: Write> TextRows<W> {
    pub fn new(out: W, format: TextFormat, columns: Vec<String>) -> Self {
        Self { out, format, columns, started: false }
    }

    #[inline]
    fn start(&mut self) -> io::Result<()> {
        match (std::mem::replace(&mut self.started, true), self.format) {
            (false, TextFormat::Csv) => writeln!(self.out, "{}", self.columns.join(",")),
            _ => Ok(()),
        }
    }

    pub fn push(&mut self, cells: &[Cell<'_>]) -> io::Result<()> {
        self.start()?;
        let (out, mut digits) = (&mut self.out, itoa::Buffer::new());
        if let TextFormat::BFile { next_index } = &mut self.format
            && cells.len() == 1
        {
            write!(out, "{next_index} ")?;
            *next_index += 1;
        }
        for (index, (cell, column)) in cells.iter().zip(&self.columns).enumerate() {
            match (self.format, index) {
                (TextFormat::JsonLines, _) => {
                    write!(out, "{}\"{column}\":", if index == 0 { '{' } else { ',' })?
                }
                (_, 0) => {}
                (TextFormat::Csv, _) => out.write_all(b",")?,
                (TextFormat::BFile { .. }, _) => out.write_all(b" ")?,
            }
            match (*cell, self.format) {
                (Cell::Number(number), TextFormat::JsonLines) if number > LARGEST_JSON_NUMBER => {
                    write!(out, "\"{number}\"")?
                }
                (Cell::Number(number), _) => out.write_all(digits.format(number).as_bytes())?,
                (Cell::Empty, TextFormat::JsonLines) => out.write_all(b"null")?,
                (Cell::Empty, _) => {}
                (Cell::Text(text), TextFormat::JsonLines) => {
                    serde_json::to_writer(&mut *out, text)?
                }
                (Cell::Text(text), _) => out.write_all(csv_text(text).as_bytes())?,
            }
        }
        if self.format == TextFormat::JsonLines {
            out.write_all(b"}")?;
        }
        out.write_all(b"\n")
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.start().and_then(|()| self.out.flush())
    }
}
