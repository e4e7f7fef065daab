//! Lines that could be moves, and could be something else: a header, counts or a comment.

use super::{EdgeFormat, EdgeList};
use crate::base::error::{Error, Result};
use crate::input::cells::trimmed;
use crate::notation::is_space;
use crate::theory::NodeId;

/// The names that people, and then pandas, networkx and Gephi, give the two ends of an edge.
pub const HEADERS: [[&str; 2]; 2] = [["from", "to"], ["source", "target"]];

pub fn is_header(from: &str, to: &str) -> bool {
    let is = str::eq_ignore_ascii_case;
    HEADERS.iter().any(|[one, other]| is(one, from) && is(other, to))
}

pub fn repeated_header() -> Error {
    Error::input("this looks like a header among the rows; keep only one, on the first line")
}

/// Refuses a comment like `#a,b`, whose `#` may start a name, if `is_row` accepts it as a row.
pub fn check_comment(line: &str, is_row: impl FnOnce(&str) -> bool) -> Result<()> {
    let text = &trimmed(line)[1..];
    let mut words = text.split(|c: char| !c.is_alphabetic());
    let is_plain_comment = text.starts_with(|c| c != '\t' && is_space(c))
        || text.chars().all(|c| "#-=*".contains(c))
        || words.next().zip(words.next()).is_some_and(|(from, to)| is_header(from, to));
    // With a letter for each `#`, nothing in the line starts a comment.
    if is_plain_comment || !is_row(&line.replace('#', "x")) {
        return Ok(());
    }
    Err(Error::input("is this a comment, or a row? Put a space after the #, or a name in quotes"))
}

/// Refuses a first row of words that no other row has, since it may be a header or a title.
pub fn check_unknown_header(list: &EdgeList) -> Result<()> {
    let is_word = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || " _-.()".contains(c))
    };
    let is_letter = |name: &str| name.len() == 1 && is_word(name);
    let mut edges = list.edges().peekable();
    let pair = edges.next_if(|&edge| edge == (NodeId(0), &[NodeId(1)]) && !list.declared[1]);
    let count = if pair.is_some() { 2 } else { 1 };
    let is_first = |id: &NodeId| id.index() < count;
    if list.names.len() > count
        && list.names.iter().take(count).all(is_word)
        && !list.names.iter().all(is_letter)
        && !edges.any(|(from, to)| is_first(&from) || to.iter().any(is_first))
    {
        return Err(Error::input(
            "is this a header or a row? No other row has its names. Delete a header. Above a \
            row, put `from,to` or `from to`; in an adjacency list, a colon after its first name",
        ));
    }
    Ok(())
}

/// Refuses a first row of numbers that may be a contest's counts, or the header that pandas gives
/// columns without names. `as_moves` is the format in which it is a move.
pub fn check_first_numbers(list: &EdgeList, as_moves: EdgeFormat) -> Result<()> {
    let number = |id: NodeId| list.names.get(id).parse::<u64>().ok();
    let mut rows = list.edges().map(|(from, to)| match *to {
        [to] => Some([number(from)?, number(to)?]),
        _ => None,
    });
    let Some(first @ [n, m]) = rows.next().flatten() else { return Ok(()) };
    let has_node = |node| rows.clone().flatten().any(|row| row.contains(&node));
    let are_counts = m == list.sources.len() as u64 - 1
        && rows.clone().all(|row| row.is_some_and(|[from, to]| from.max(to) <= n))
        && !(has_node(0) && has_node(n));
    // A move that is repeated changes nothing, and one that starts a path or a ring is no header.
    let is_step = |(from, row): (u64, _)| row == Some([from, (from + 1) % list.names.len() as u64]);
    let is_pandas_header = first == [0, 1]
        && as_moves == EdgeFormat::Csv
        && !rows.clone().any(|row| row == Some(first))
        && !(1..).zip(rows.clone()).all(is_step);
    let other = if are_counts {
        format!("the counts `n m` of nodes and edges, which need {}", EdgeFormat::Counted.choice())
    } else if is_pandas_header {
        "the header that pandas gives unnamed columns, which must be `from,to`".into()
    } else {
        return Ok(());
    };
    Err(Error::input(format!("is this row a move, which needs {}, or {other}?", as_moves.choice())))
}
