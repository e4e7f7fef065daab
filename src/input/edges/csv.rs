//! Rows of `from,to`, as spreadsheets, pandas, R and Gephi save them, or with only spaces between.

use super::builder::End;
use super::doubts::{self, HEADERS, is_header};
use super::words::{refuse_missing_value, split_once, words};
use super::{Direction, EdgeFormat, EdgeListBuilder, lookalike, plain};
use crate::base::error::{Error, Result};
use crate::base::limits::COLUMNS;
use crate::base::text::quoted;
use crate::input::Lines;
use crate::input::cells::{BadRow, Cell, DELIMITERS, before_comment, is_comment, split, trimmed};
use crate::input::columns::Columns;
use crate::input::rows::Rows;
use crate::notation::is_space;

pub const EXAMPLE: &str = "a header `from,to`, then rows like `start,a + b`";

/// With `is_chosen`, the user has said that the file is CSV.
pub fn read(lines: Lines<'_>, is_chosen: bool, builder: &mut EdgeListBuilder) -> Result<()> {
    let mut rows = Rows::new(lines, &HEADERS)?;
    builder.list().title = rows.title_lines(|cell| !cell.is_empty());
    if let Some(columns) = rows.header {
        return read_table(&mut rows, columns, builder);
    }
    let ahead = rows.ahead.iter().filter_map(|line| Some((line.number, line.text.as_ref().ok()?)));
    let (lines, first_rows): (Vec<_>, Vec<_>) = ahead
        .filter(|(_, text)| !is_comment(text))
        .map(|(at, row)| (at, before_comment(row)))
        .unzip();
    let Some(&first_line) = lines.first() else { return plain::read_pairs(&mut rows, builder) };
    for (&line, row) in lines.iter().zip(&first_rows).filter(|_| !is_chosen) {
        lookalike::check(row, &[]).map_err(rows.at(line))?;
    }
    let may_be_counts = !is_chosen
        && !trimmed(first_rows[0]).trim_start_matches('"').starts_with(char::is_alphabetic);
    let format = match delimiter_of(&first_rows, is_chosen).map_err(rows.at(first_line))? {
        Some(delimiter) => {
            read_table(&mut rows, Columns { delimiter, count: 2, places: [0, 1] }, builder)?;
            doubts::check_unknown_header(builder.list()).map_err(rows.at(first_line))?;
            EdgeFormat::Csv
        }
        None => plain::read_pairs(&mut rows, builder).map(|()| EdgeFormat::Pairs)?,
    };
    if may_be_counts {
        doubts::check_first_numbers(builder.list(), format).map_err(rows.at(first_line))?;
    }
    Ok(())
}

/// The delimiter that cuts the first rows in two; `None` if spaces do.
fn delimiter_of(rows: &[&str], is_chosen: bool) -> Result<Option<char>> {
    let halves = |row: &str, mark| split(row, mark).is_ok_and(|cells| cells.len() == 2);
    let (first, mut fitting) = (rows[0], DELIMITERS.to_vec());
    // The comma in `(0, 1) end` or in `a b {'x': 1, 'y': 2}` is no delimiter.
    fitting.retain(|&mark| halves(first, mark) && (is_chosen || split_once(first, mark).is_some()));
    if fitting.len() > 1 {
        fitting.retain(|&mark| rows.iter().all(|row| halves(row, mark)));
    }
    let (words, separator) = words(first).unwrap_or_default();
    // pandas and R leave the name of an index empty, and pandas numbers unnamed columns.
    let is_header =
        separator != ' ' && matches!(words[..], ["" | "\"\"", ..] | ["0", "1", "2", ..]);
    let mut cause = "without a header, a row must be two names; name all columns in one".to_owned();
    match fitting[..] {
        [] if words.len() == 2 => return Ok(None),
        [delimiter] => return Ok(Some(delimiter)),
        [_, _, ..] => cause = "more than one delimiter fits; add a header".into(),
        [] if words.len() > COLUMNS => return Err(BadRow::TooManyCells.into()),
        [] if words.len() > 2 && !is_header => {
            let (pairs, adjacency) = (EdgeFormat::Pairs.choice(), EdgeFormat::Adjacency.choice());
            cause += &format!(", or use {pairs} if weights follow, or {adjacency} if moves do");
        }
        [] => {}
    }
    Err(Error::with_example(cause, EXAMPLE))
}

fn read_table(
    rows: &mut Rows<'_, 2>,
    columns: Columns<2>,
    builder: &mut EdgeListBuilder,
) -> Result<()> {
    let header_text = rows.header_text.clone();
    let header = columns.split(&header_text)?;
    let from_column = &header[columns.places[0]];
    rows.for_each(|rows, _, line| {
        if is_comment(line) {
            columns.check_comment(line, |_| true)?;
            return doubts::check_comment(line, |row| columns.wanted_cells(row).is_some());
        }
        let comment = line[before_comment(line).len()..].trim_start_matches('#');
        rows.with_cells(line, columns, |cells| {
            let ([from, to], last) = (columns.places.map(|at| &cells[at]), columns.count - 1);
            let may_go_on = columns.places.contains(&last) && !cells[last].was_quoted;
            if may_go_on && trimmed(comment).parse::<u64>().is_ok() {
                return Err(Error::input(
                    "does the # start a comment? Put the last name in quotes",
                ));
            }
            // Under another header or none, `source` and `target` are likely names.
            let is_column = |name: &str| from.text.eq_ignore_ascii_case(name);
            if is_header(&from.text, &to.text)
                && (is_column(&from_column.text) || is_column("from"))
            {
                return Err(doubts::repeated_header());
            }
            for place in (0..columns.count).filter(|place| !columns.places.contains(place)) {
                builder.note_direction(Direction::of_attribute(
                    &header[place].text,
                    &cells[place].text,
                ));
            }
            // R puts all text in quotes, so its bare `NA` is no name.
            let is_missing = from_column.was_quoted && !to.was_quoted && to.text == "NA";
            add_move(builder, from, Some(to).filter(|to| !to.text.is_empty() && !is_missing))
        })
    })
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
