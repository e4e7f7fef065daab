//! Lists of positions, one a line.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::text::{counted, quoted};
use crate::games::{Position, Ruleset, parse_position};
use crate::input::cells::{DELIMITERS, before_comment, is_comment, split, trimmed};
use crate::input::columns::Columns;
use crate::input::lines::{BeforeWaiting, Line, LineNumber, Lines};
use crate::input::rows::Rows;
use crate::notation::spreadsheet::{Commas, refuse_doubtful_numbers};
use crate::notation::{Cursor, Measure, is_space, number};

pub struct PositionList<'a> {
    rows: Rows<'a, 1>,
    syntax: Syntax,
    /// The lines that were passed over as a title.
    pub title: Vec<LineNumber>,
}

/// How the positions of a list are written.
struct Syntax {
    /// The ruleset of lines that name none.
    game: Option<Ruleset>,
    /// Whether each starts with the number of its heaps.
    is_counted: bool,
}

impl<'a> PositionList<'a> {
    /// `game` is the ruleset of lines that name none. With `is_counted`, each line starts with the
    /// number of its heaps.
    pub fn new(lines: Lines<'a>, game: Option<Ruleset>, is_counted: bool) -> Result<Self> {
        let syntax = Syntax { game, is_counted };
        let is_position = |line: &str| syntax.whole_line(line).is_ok();
        let mut rows = Rows::in_dialogue(lines, &[["position"]], Some(&is_position))?;
        let title = rows.title_lines(is_position);
        Ok(Self { rows, syntax, title })
    }

    pub fn name(&self) -> &Path {
        self.rows.lines.name()
    }

    pub fn place(&self, line: LineNumber) -> String {
        self.rows.lines.place(line)
    }

    /// The next position, or what is wrong with its line.
    pub fn next(
        &mut self,
        before_waiting: BeforeWaiting<'_>,
    ) -> Result<Option<(LineNumber, Result<Position>)>> {
        while let Some(Line { number, text }) = self.rows.next(before_waiting)? {
            let position = match (text.map(|text| self.syntax.uncommented(text)), self.rows.header)
            {
                (Err(error), _) => Err(error),
                (Ok(text), header) if is_comment(&text) => {
                    let is_position = |cell: &str| self.syntax.parse(cell).is_ok();
                    match header.map(|columns| columns.check_comment(&text, is_position)) {
                        Some(Err(doubt)) => Err(doubt),
                        _ => continue,
                    }
                }
                (Ok(text), None) => self.syntax.whole_line(&text),
                (Ok(text), Some(columns)) => self.row(&text, columns),
            };
            return Ok(Some((number, position)));
        }
        Ok(None)
    }

    fn row(&mut self, line: &str, columns: Columns<1>) -> Result<Position> {
        // A header of one column shows no delimiter, so a row may have none of them.
        if columns.count == 1 && !trimmed(line).starts_with('"') && line.contains(',') {
            let cause = "under a header, a position with commas needs double quotes";
            return Err(Error::with_example(cause, "\"nim:3,3\""));
        }
        let has_commas = columns.delimiter == ',' && columns.count > 1;
        let commas = if has_commas { Commas::Delimiters } else { Commas::DecimalMarks };
        self.rows.with_cells(line, columns, |cells| {
            let cell = &cells[columns.places[0]].text;
            refuse_doubtful_numbers(cell, commas)?;
            self.syntax.parse(cell)
        })
    }
}

impl Syntax {
    /// A board that is drawn with `#` may start with one. Its ruleset's name tells it from a comment.
    fn uncommented(&self, line: String) -> String {
        let Some(game) = self.game.as_ref().filter(|_| is_comment(&line)) else { return line };
        let word = trimmed(&line).split(is_gap).next().unwrap_or_default();
        let is_drawn = word.contains(['.', '/'])
            && matches!(game.measure(), Ok(Measure::Box))
            && !word.contains(char::is_alphanumeric)
            && parse_position("#", Some(game)).is_ok();
        if is_drawn { format!("{game}:{}", trimmed(&line)) } else { line }
    }

    /// A spreadsheet may have quoted the line or each heap, and padded it with empty cells.
    fn whole_line(&self, line: &str) -> Result<Position> {
        let line = trimmed(before_comment(line).trim_end_matches(is_gap));
        let has_other_delimiter = line.contains([';', '\t']);
        let commas = if has_other_delimiter { Commas::DecimalMarks } else { Commas::Delimiters };
        refuse_doubtful_numbers(line, commas)?;
        let as_typed = self.parse(line);
        if !line.starts_with('"') || as_typed.is_ok() && !line.contains(':') {
            return as_typed;
        }
        match DELIMITERS.into_iter().find_map(|delimiter| split(line, delimiter).ok()) {
            // Joining cells that have commas of their own could make heaps of a decimal comma.
            Some(cells)
                if cells.len() == 1 || !cells.iter().any(|cell| cell.text.contains(',')) =>
            {
                let cells: Vec<&str> = cells.iter().map(|cell| &*cell.text).collect();
                self.parse(cells.join(",").trim_end_matches(','))
            }
            _ => as_typed,
        }
    }

    fn parse(&self, text: &str) -> Result<Position> {
        let parsed = if self.is_counted {
            self.parse_counted(text)
        } else {
            parse_position(text, self.game.as_ref())
        };
        parsed.map_err(|error| match text.split(is_space).find(|word| is_option(word)) {
            Some(option) => Error::input(format!(
                "{} is an option, which goes on the command line and holds for every line",
                quoted(option)
            )),
            None => error,
        })
    }

    fn parse_counted(&self, text: &str) -> Result<Position> {
        let mut cursor = Cursor::new(text);
        let count = number::read(&mut cursor).map_err(|error| error.at("the count of heaps"))?;
        cursor.eat_any(&[',', ';', ':']);
        let heaps = cursor.rest();
        // Every second piece lies between quotes, and is one name.
        let items = |(index, piece): (usize, &str)| match index % 2 {
            0 => piece.split(is_gap).filter(|word| word.contains(char::is_alphanumeric)).count(),
            _ => 1,
        };
        let found = heaps.split('"').enumerate().map(items).sum::<usize>() as u64;
        if found != count {
            let count = counted(count, "heap");
            return Err(Error::input(format!("the line counts {count}, but has {found}")));
        }
        parse_position(if heaps.is_empty() { "*0" } else { heaps }, self.game.as_ref())
    }
}

fn is_gap(c: char) -> bool {
    is_space(c) || DELIMITERS.contains(&c)
}

fn is_option(word: &str) -> bool {
    word.strip_prefix("--").is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))
}
