//! Cutting a line into cells.
//!
//! The `csv` crate reads neither spaces before a quote nor comments after a row, and it passes
//! over an unclosed quote in silence, so this is done here.

use std::borrow::Cow;

use crate::base::error::Error;
use crate::base::limits::COLUMNS;
use crate::notation::{is_space, unquote};

pub const DELIMITERS: [char; 3] = [',', ';', '\t'];

pub fn trimmed(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// Whether a line has nothing but spaces, delimiters and empty quotes.
pub fn is_empty_row(line: &str) -> bool {
    line.split(DELIMITERS).all(|cell| matches!(trimmed(cell), "" | "\"\""))
}

pub fn is_comment(line: &str) -> bool {
    trimmed(line).starts_with('#')
}

/// The text before a comment, which starts with a `#` between spaces, outside double quotes.
pub fn before_comment(text: &str) -> &str {
    if !text.contains('#') {
        return text;
    }
    let mut in_quotes = false;
    let comment = text.match_indices(['"', '#']).find(|&(at, mark)| {
        in_quotes ^= mark == "\"";
        let stands_alone =
            text[..at].ends_with(is_space) && text[at + 1..].chars().next().is_none_or(is_space);
        mark == "#" && !in_quotes && stands_alone
    });
    comment.map_or(text, |(at, _)| &text[..at])
}

#[derive(Debug)]
pub struct Cell<'a> {
    /// Unquoted and trimmed.
    pub text: Cow<'a, str>,
    pub was_quoted: bool,
}

/// Why a line cannot be cut into cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadRow {
    OpenQuote,
    TextAfterQuote,
    TooManyCells,
}

impl From<BadRow> for Error {
    fn from(fault: BadRow) -> Self {
        match fault {
            BadRow::OpenQuote => Self::input("a double quote is not closed"),
            BadRow::TextAfterQuote => Self::with_example(
                "text follows a closing quote; quote the whole cell",
                "\"a + b\"",
            ),
            BadRow::TooManyCells => {
                Self::input(format!("the row has more than the limit of {COLUMNS} cells"))
            }
        }
    }
}

/// The cells one by one, however many there are. A fault is the last item.
pub fn cells(line: &str, delimiter: char) -> impl Iterator<Item = Result<Cell<'_>, BadRow>> {
    let is_padding = move |c| c != delimiter && is_space(c);
    let mut unread = Some(line);
    std::iter::from_fn(move || {
        let rest = unread.take()?;
        let (cell, after) = match rest.trim_start_matches(is_padding).strip_prefix('"') {
            Some(inside) => {
                let Some((text, after)) = unquote(inside) else {
                    return Some(Err(BadRow::OpenQuote));
                };
                let cell = Cell { text: trimmed(&text).to_owned().into(), was_quoted: true };
                (cell, after.trim_start_matches(is_padding))
            }
            None => {
                let (text, after) = rest.split_at(rest.find(delimiter).unwrap_or(rest.len()));
                (Cell { text: trimmed(text).into(), was_quoted: false }, after)
            }
        };
        unread = after.strip_prefix(delimiter);
        Some(if unread.is_some() || after.is_empty() {
            Ok(cell)
        } else {
            Err(BadRow::TextAfterQuote)
        })
    })
}

/// All the cells, up to the limit on their number.
pub fn split(line: &str, delimiter: char) -> Result<Vec<Cell<'_>>, BadRow> {
    let cells: Vec<_> = cells(line, delimiter).take(COLUMNS + 1).collect::<Result<_, _>>()?;
    if cells.len() > COLUMNS { Err(BadRow::TooManyCells) } else { Ok(cells) }
}
