//! Rows of a table: an optional title, an optional header, then data between comments and blanks.
//!
//! A title shows only when its header comes, and a quoted cell may go on in the next line, so the
//! reader looks ahead. It does so in files and pipes alike. Only where the writer may be waiting
//! for a reply does it give up after a pause, and go on with what it has.

use std::collections::VecDeque;
use std::time::Duration;

use super::cells::{BadRow, Cell, is_comment, is_empty_row};
use super::columns::Columns;
use super::lines::{BeforeWaiting, Line, LineNumber, Lines};
use crate::base::error::{Error, Result};
use crate::base::limits::LINE_BYTES;
use crate::notation::spreadsheet::is_delimiter_hint;

/// Lines of title that may stand above a header.
const TITLE_LINES: usize = 20;
/// Line breaks that one quoted cell may hold.
const BREAKS_IN_CELL: usize = 50;
/// How long a line that may be a title, or half a row, waits for the next one.
const LONG_PAUSE: Duration = Duration::from_secs(1);

/// The ways in which a header may name the wanted columns.
type ColumnNames<const N: usize> = &'static [[&'static str; N]];

pub struct Rows<'a, const N: usize> {
    pub lines: Lines<'a>,
    /// Read, and not yet given out.
    pub ahead: VecDeque<Line>,
    /// What stood above the header.
    title: Vec<Line>,
    pub header: Option<Columns<N>>,
    /// The header as it was written.
    pub header_text: String,
    names: ColumnNames<N>,
    /// How many more rows could be the header.
    candidates: usize,
    /// Whether the writer may be waiting for a reply.
    is_dialogue: bool,
}

impl<'a, const N: usize> Rows<'a, N> {
    /// Reads up to the header, if there is one.
    pub fn new(lines: Lines<'a>, names: ColumnNames<N>) -> Result<Self> {
        Self::in_dialogue(lines, names, None)
    }

    /// The same, for rows that each get a reply. One that `is_question` accepts is never held back.
    pub fn in_dialogue(
        lines: Lines<'a>,
        names: ColumnNames<N>,
        is_question: Option<&dyn Fn(&str) -> bool>,
    ) -> Result<Self> {
        let mut rows = Self {
            lines,
            ahead: VecDeque::new(),
            title: Vec::new(),
            header: None,
            header_text: String::new(),
            names,
            candidates: TITLE_LINES + 1,
            is_dialogue: is_question.is_some(),
        };
        let (mut bytes, mut pause) = (0, None);
        while rows.candidates > 0 && bytes < LINE_BYTES {
            let Some(line) = rows.read_ahead(pause)? else { break };
            let text = line.text.as_deref().unwrap_or("?");
            if is_empty_row(text) || line.number == 1 && is_delimiter_hint(text) {
                continue;
            }
            if rows.take_as_header(&line)? {
                let is_title = |line: &Line| !line.text.as_deref().is_ok_and(is_comment);
                rows.title = rows.ahead.drain(..).filter(is_title).collect();
                break;
            }
            if let Some(is_question) = is_question
                && pause != Some(Duration::ZERO)
                && !is_comment(text)
            {
                // A long line is no title, and reading it twice would be slow.
                let is_question = text.len() > 1000 || is_question(text);
                pause = Some(if is_question { Duration::ZERO } else { LONG_PAUSE });
            }
            bytes += text.len() + size_of::<Line>();
            rows.ahead.push_back(line);
        }
        if bytes >= LINE_BYTES {
            rows.candidates = 0;
        }
        Ok(rows)
    }

    /// The lines that are passed over as a title. One that `is_data` accepts, whole or in its wanted
    /// cells, may be a row, and is given out as an error instead.
    pub fn title_lines(&mut self, is_data: impl Fn(&str) -> bool) -> Vec<LineNumber> {
        let mut title = Vec::new();
        for Line { number, text } in std::mem::take(&mut self.title) {
            let text = text.unwrap_or_default();
            let cells = self.header.and_then(|columns| columns.wanted_cells(&text));
            if cells.is_some_and(|cells| cells.iter().all(|cell| is_data(cell)))
                || N == 1 && is_data(&text)
            {
                let cause = "this reads as a row but stands above the header; move it below, or \
                    delete it";
                self.ahead.push_back(Line { number, text: Err(Error::input(cause)) });
            } else {
                title.push(number);
            }
        }
        title
    }

    fn take_as_header(&mut self, line: &Line) -> Result<bool> {
        let text = line.text.as_deref().unwrap_or("?");
        let header =
            self.names.iter().find_map(|&names| Columns::of_header(text, names).transpose());
        self.header = header.transpose().map_err(self.at(line.number))?;
        if self.header.is_some() {
            (self.candidates, self.header_text) = (0, text.to_owned());
        } else if !is_comment(text) {
            self.candidates -= 1;
        }
        Ok(self.header.is_some())
    }

    fn read_ahead(&mut self, pause: Option<Duration>) -> Result<Option<Line>> {
        match pause {
            Some(pause) => self.lines.next_within(pause),
            None => self.lines.next(&mut || Ok(())),
        }
    }

    /// The next line that is not empty. It may be a comment.
    pub fn next(&mut self, before_waiting: BeforeWaiting<'_>) -> Result<Option<Line>> {
        loop {
            let (line, is_new) = match self.ahead.pop_front() {
                Some(line) => (line, false),
                None => match self.lines.next(before_waiting)? {
                    Some(line) => (line, true),
                    None => return Ok(None),
                },
            };
            // A header that comes after a pause still names the columns of the rows below it.
            let is_skipped = line.text.as_deref().is_ok_and(is_empty_row)
                || is_new && self.candidates > 0 && self.take_as_header(&line)?;
            if !is_skipped {
                return Ok(Some(line));
            }
        }
    }

    /// Gives `read` each line that is not empty, and stops at the first error.
    pub fn for_each(
        &mut self,
        mut read: impl FnMut(&mut Self, LineNumber, &str) -> Result<()>,
    ) -> Result<()> {
        while let Some(Line { number, text }) = self.next(&mut || Ok(()))? {
            text.and_then(|text| read(self, number, &text)).map_err(self.at(number))?;
        }
        Ok(())
    }

    /// Gives `read` all cells of the row that starts with this line.
    pub fn with_cells<T>(
        &mut self,
        line: &str,
        columns: Columns<N>,
        read: impl FnOnce(&[Cell<'_>]) -> Result<T>,
    ) -> Result<T> {
        match columns.split(line) {
            Err(BadRow::OpenQuote) => {}
            cells => return read(&columns.checked(cells?)?),
        }
        // A quoted cell may go on in later lines. If it never ends, they are rows of their own.
        let mut row = line.to_owned();
        for taken in 0..BREAKS_IN_CELL {
            if self.ahead.len() == taken {
                let next = self.read_ahead(self.is_dialogue.then_some(LONG_PAUSE))?;
                self.ahead.extend(next);
            }
            let Some(Line { text: Ok(next), .. }) = self.ahead.get(taken) else { break };
            row.extend(["\n", next]);
            match columns.split(&row) {
                Ok(cells) if cells.len() == columns.count => {
                    self.ahead.drain(..=taken);
                    return read(&columns.checked(cells)?);
                }
                Err(BadRow::OpenQuote) if row.len() < LINE_BYTES => {}
                _ => break,
            }
        }
        Err(BadRow::OpenQuote.into())
    }

    pub fn at(&self, line: LineNumber) -> impl Fn(Error) -> Error {
        move |error| error.at(self.lines.place(line))
    }
}
