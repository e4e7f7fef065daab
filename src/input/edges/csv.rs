//! Rows of `from,to`, as spreadsheets, pandas, R and Gephi save them, or with only spaces between.

use super::builder::End;
use super::doubts::{self, ADD_HEADER, HEADERS};
use super::lookalike::{self, advice};
use super::names::refuse_missing_value;
use super::words::{name, split_once, words};
use super::{Direction, EdgeFormat, EdgeListBuilder};
use crate::error::{Error, Result};
use crate::input::cells::{BadRow, Cell, DELIMITERS, before_comment, is_comment, split, trimmed};
use crate::input::columns::Columns;
use crate::input::rows::Rows;
use crate::input::{Line, Lines};
use crate::notation::is_space;
use crate::text::quoted;

pub const EXAMPLE: &str = "a header `from,to`, then rows like `start,a + b`";

struct Reader<'a, 'b> {
    rows: Rows<'a, 2>,
    builder: &'b mut EdgeListBuilder,
    /// `None` before the first row of a file without a header, and if only spaces separate names.
    columns: Option<Columns<2>>,
    header: Vec<String>,
    /// Whether the header is quoted as R quotes all text, so that a bare `NA` is no name.
    quotes_text: bool,
    /// Whether neither a header nor the user has said that the file is CSV.
    is_assumed: bool,
}

/// With `is_chosen`, the user has said that the file is CSV.
pub fn read(lines: Lines<'_>, is_chosen: bool, builder: &mut EdgeListBuilder) -> Result<()> {
    let mut rows = Rows::new(lines, &HEADERS)?;
    builder.list().title = rows.title_lines(|cell| !cell.is_empty());
    let columns = rows.header;
    let cells = columns.map_or(Ok(Vec::new()), |columns| columns.split(&rows.header_text))?;
    let quotes_text = cells.iter().any(|cell| cell.was_quoted);
    let header = cells.into_iter().map(|cell| cell.text.into_owned()).collect();
    let is_assumed = columns.is_none() && !is_chosen;
    let mut reader = Reader { rows, builder, columns, header, quotes_text, is_assumed };
    let mut first_line = None;
    while let Some(Line { number, text }) = reader.rows.next(&mut || Ok(()))? {
        let read = text.and_then(|text| {
            if is_comment(&text) {
                return reader.check_comment(&text);
            }
            reader.row(&text, *first_line.get_or_insert(number) == number)
        });
        read.map_err(reader.rows.at(number))?;
    }
    first_line.map_or(Ok(()), |line| reader.check_first_row().map_err(reader.rows.at(line)))
}

impl Reader<'_, '_> {
    fn check_comment(&self, line: &str) -> Result<()> {
        let Some(columns) = self.columns else {
            let is_pair = |row: &str| words(row).is_ok_and(|(words, _)| words.len() == 2);
            return doubts::check_comment(line, |row| {
                is_pair(row) || DELIMITERS.iter().any(|&delimiter| has_two_cells(row, delimiter))
            });
        };
        columns.check_comment(line, |_| true)?;
        doubts::check_comment(line, |row| {
            columns.split(row).map_or(true, |cells| cells.len() == columns.count)
        })
    }

    fn check_first_row(&mut self) -> Result<()> {
        if self.is_assumed {
            let as_moves = if self.columns.is_some() { EdgeFormat::Csv } else { EdgeFormat::Pairs };
            doubts::check_first_numbers(self.builder.list(), as_moves)?;
        }
        if self.header.is_empty() {
            doubts::check_unknown_header(self.builder.list(), ADD_HEADER)?;
        }
        Ok(())
    }

    fn row(&mut self, line: &str, is_first: bool) -> Result<()> {
        let row = before_comment(line);
        if self.is_assumed
            && let Some(format) = lookalike::format_of(row)
        {
            return Err(Error::input(format!("{}; if it is CSV, {ADD_HEADER}", advice(format))));
        }
        if is_first && self.columns.is_none() {
            self.columns = self.columns_without_header(row)?;
        }
        let Some(columns) = self.columns else { return self.spaced_row(row, is_first) };
        let comment = trimmed(&line[row.len()..]).trim_start_matches(|c| c == '#' || is_space(c));
        let Self { rows, builder, header, quotes_text, .. } = self;
        rows.with_cells(line, columns, |cells| {
            let [from, to] = columns.places.map(|place| &cells[place]);
            let ends_with_name = columns.places.contains(&(columns.count - 1));
            if ends_with_name
                && comment.parse::<u64>().is_ok()
                && !cells[columns.count - 1].was_quoted
            {
                let cause = "does the # start a comment? Put the last name in double quotes";
                return Err(Error::with_example(cause, "\"problem # 1\""));
            }
            // In a file that has no such header, `source` and `target` are likely names.
            let first_name = header.get(columns.places[0]).map_or("from", String::as_str);
            if from.text.eq_ignore_ascii_case(first_name) && doubts::is_header(&from.text, &to.text)
            {
                return Err(doubts::repeated_header());
            }
            for (place, (key, cell)) in header.iter().zip(cells).enumerate() {
                if !columns.places.contains(&place) {
                    builder.note_direction(Direction::of_attribute(key, &cell.text));
                }
            }
            let is_missing = *quotes_text && !to.was_quoted && to.text == "NA";
            add_move(builder, from, Some(to).filter(|to| !to.text.is_empty() && !is_missing))
        })
    }

    /// Without a header, the delimiter is the one that cuts the first rows in two.
    fn columns_without_header(&self, first: &str) -> Result<Option<Columns<2>>> {
        let later = self.rows.ahead.iter().filter_map(|line| line.text.as_deref().ok());
        let later = later.filter(|line| !is_comment(line));
        let mut fitting = DELIMITERS.to_vec();
        // The comma in `(0, 1) end` or in `a b {'x': 1, 'y': 2}` is no delimiter.
        fitting.retain(|&mark| {
            has_two_cells(first, mark) && (!self.is_assumed || split_once(first, mark).is_some())
        });
        if fitting.len() > 1 {
            fitting.retain(|&mark| later.clone().all(|line| has_two_cells(line, mark)));
        }
        match fitting[..] {
            [] => lookalike::refuse_unread_format(first).map(|()| None),
            [delimiter] => Ok(Some(Columns { delimiter, count: 2, places: [0, 1] })),
            _ => Err(Error::with_example("more than one delimiter fits; add a header", EXAMPLE)),
        }
    }

    fn spaced_row(&mut self, row: &str, is_first: bool) -> Result<()> {
        let (words, separator) = words(row).unwrap_or_default();
        let (&[from, to], ' ') = (&words[..], separator) else {
            return Err(not_two_names(row, words.len()));
        };
        let (from, to) = (name(from, false)?, name(to, false)?);
        if doubts::is_header(&from, &to) {
            if is_first {
                (self.header, self.is_assumed) = (vec![from.into(), to.into()], false);
                return Ok(());
            } else if from.eq_ignore_ascii_case(self.header.first().map_or("from", String::as_str))
            {
                return Err(doubts::repeated_header());
            }
        }
        self.builder.pair(&from, &to)
    }
}

fn has_two_cells(line: &str, delimiter: char) -> bool {
    split(before_comment(line), delimiter).is_ok_and(|cells| cells.len() == 2)
}

fn not_two_names(row: &str, words: usize) -> Error {
    if DELIMITERS.into_iter().any(|mark| matches!(split(row, mark), Err(BadRow::TooManyCells))) {
        return BadRow::TooManyCells.into();
    }
    let mut cause = "without a header, each row must be two names with the same delimiter or only \
        spaces between; name all the columns in a header"
        .to_owned();
    // A row that starts with an empty cell is the header of a table with an index.
    if words > 2 && !row.trim_start_matches('"').starts_with(DELIMITERS) {
        let (pairs, adjacency) = (EdgeFormat::Pairs.choice(), EdgeFormat::Adjacency.choice());
        cause += &format!(
            ", or use {pairs} if weights follow the two names, or {adjacency} if further moves do"
        );
    }
    Error::with_example(cause, EXAMPLE)
}

fn add_move(builder: &mut EdgeListBuilder, from: &Cell<'_>, to: Option<&Cell<'_>>) -> Result<()> {
    for cell in [Some(from), to].into_iter().flatten().filter(|cell| !cell.was_quoted) {
        refuse_missing_value(&cell.text)?;
    }
    if from.text.is_empty() || terms(&from.text).count() > 1 {
        let cause = format!("`from` must be one node, not {}", quoted(&from.text));
        return Err(Error::with_example(cause, EXAMPLE));
    }
    let from = builder.node_in_table(&from.text, End::From)?;
    let Some(to) = to else {
        builder.declare(from);
        return Ok(());
    };
    let target = terms(&to.text).map(|name| builder.node_in_table(name, End::To));
    let target: smallvec::SmallVec<[_; 4]> = target.collect::<Result<_>>()?;
    builder.edge(from, &target)
}

/// The terms of a sum. Only a `+` with a space, or nothing, on both sides adds.
fn terms(cell: &str) -> impl Iterator<Item = &str> {
    let adds = |&at: &usize| {
        let (before, after) = (&cell[..at], &cell[at + 1..]);
        before.ends_with(is_space) && after.chars().next().is_none_or(is_space)
            || before.is_empty() && after.starts_with(is_space)
    };
    let mut start = 0;
    let ends = cell.match_indices('+').map(|(at, _)| at).filter(adds).chain([cell.len()]);
    ends.map(move |end| trimmed(&cell[std::mem::replace(&mut start, end + 1)..end]))
}
