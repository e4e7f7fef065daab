//! Rows of a table: an optional title, an optional header, then data between comments and blanks.

use std::collections::VecDeque;

use super::cells::{DELIMITERS, before_comment, is_empty_row, split, trimmed};
use super::lines::{BeforeWaiting, Line, LineNumber, Lines};
use crate::error::{Error, Result};
use crate::limits::LINE_BYTES;
use crate::text::counted;

/// Lines of title that may stand above a header.
const TITLE_LINES: usize = 20;
/// Line breaks that one quoted cell may hold.
const BREAKS_IN_CELL: usize = 50;

/// Where the wanted columns are.
#[derive(Clone, Copy, Debug)]
pub struct Columns<const N: usize> {
    pub delimiter: char,
    pub count: usize,
    pub places: [usize; N],
}

impl<const N: usize> Columns<N> {
    /// The columns, if this line is a header that has each of the names.
    fn of_header(line: &str, names: [&str; N]) -> Result<Option<Self>> {
        for delimiter in DELIMITERS {
            let Ok(Some(cells)) = split(before_comment(line), delimiter) else { continue };
            let places = names.map(|name| {
                (0..cells.len())
                    .filter(|&at| cells[at].eq_ignore_ascii_case(name))
                    .collect::<Vec<_>>()
            });
            let is_comment = cells[0].starts_with('#') && cells[0] != "#";
            if is_comment || places.iter().any(Vec::is_empty) {
                continue;
            }
            if let Some((name, _)) = names.iter().zip(&places).find(|(_, places)| places.len() > 1)
            {
                return Err(Error::input(format!("the header has two columns named `{name}`")));
            }
            return Ok(Some(Self {
                delimiter,
                count: cells.len(),
                places: places.map(|places| places[0]),
            }));
        }
        Ok(None)
    }
}

pub fn is_comment(line: &str) -> bool {
    trimmed(line).starts_with('#')
}

pub struct Rows<'a, const N: usize> {
    pub lines: Lines<'a>,
    /// Read, and not yet given out.
    pub ahead: VecDeque<Line>,
    /// What stood above the header.
    pub title: Vec<Line>,
    pub header: Option<Columns<N>>,
}

impl<'a, const N: usize> Rows<'a, N> {
    /// Reads up to the header, if there is one. In a pipe it must come first.
    pub fn new(lines: Lines<'a>, names: [&str; N]) -> Result<Self> {
        let mut rows = Self { lines, ahead: VecDeque::new(), title: Vec::new(), header: None };
        let mut candidates = if rows.lines.is_regular_file { TITLE_LINES + 1 } else { 1 };
        let mut bytes = 0;
        while candidates > 0
            && bytes < LINE_BYTES
            && let Some(line) = rows.lines.next(&mut || Ok(()))?
        {
            let text = line.text.as_deref().unwrap_or("?");
            let header = Columns::of_header(text, names)
                .map_err(|error| error.at(rows.lines.place(line.number)))?;
            if header.is_some() {
                let is_title = |line: &Line| !line.text.as_deref().is_ok_and(is_comment);
                (rows.header, rows.title) =
                    (header, rows.ahead.drain(..).filter(is_title).collect());
                break;
            }
            if !is_empty_row(text) {
                candidates -= usize::from(!is_comment(text) && !trimmed(text).starts_with("sep="));
                bytes += text.len() + size_of::<Line>();
                rows.ahead.push_back(line);
            }
        }
        Ok(rows)
    }

    fn next_line(&mut self, before_waiting: BeforeWaiting<'_>) -> Result<Option<Line>> {
        self.ahead
            .pop_front()
            .map_or_else(|| self.lines.next(before_waiting), |line| Ok(Some(line)))
    }

    /// The next line that is not empty. It may be a comment.
    pub fn next(&mut self, before_waiting: BeforeWaiting<'_>) -> Result<Option<Line>> {
        loop {
            match self.next_line(before_waiting)? {
                Some(Line { text: Ok(text), .. }) if is_empty_row(&text) => {}
                other => return Ok(other),
            }
        }
    }

    /// The wanted cells of the row that starts with this line.
    pub fn cells(&mut self, mut row: String, columns: Columns<N>) -> Result<[String; N]> {
        // A quoted cell may go on in later lines. If it never ends, they are rows of their own.
        let mut taken = 0;
        let cells = loop {
            match split(before_comment(&row), columns.delimiter) {
                Ok(Some(cells)) => break cells,
                Err(error) if taken == 0 => return Err(error),
                Ok(None)
                    if self.lines.is_regular_file
                        && taken < BREAKS_IN_CELL
                        && row.len() < LINE_BYTES => {}
                _ => return Err(unclosed_quote()),
            }
            if self.ahead.len() == taken {
                self.ahead.extend(self.lines.next(&mut || Ok(()))?);
            }
            let next = self
                .ahead
                .get(taken)
                .and_then(|line| line.text.as_deref().ok())
                .ok_or_else(unclosed_quote)?;
            row = format!("{row}\n{next}");
            taken += 1;
        };
        if cells.len() != columns.count {
            let (found, wanted) = (counted(cells.len() as u64, "cell"), columns.count);
            let cause = format!(
                "the row has {found}, not {wanted}; a cell with a {:?} in it needs double quotes",
                columns.delimiter
            );
            return Err(if taken > 0 { unclosed_quote() } else { Error::input(cause) });
        }
        self.ahead.drain(..taken);
        Ok(columns.places.map(|place| cells[place].to_string()))
    }

    pub fn at(&self, line: LineNumber) -> impl Fn(Error) -> Error {
        move |error| error.at(self.lines.place(line))
    }
}

fn unclosed_quote() -> Error {
    Error::input("a double quote is not closed")
}
