//! Cutting a line into the names of nodes, for the formats that have no columns.

use std::borrow::Cow;

use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::input::cells::{BadRow, DELIMITERS, trimmed};
use crate::notation::{is_space, unquote};

/// What people write between two names.
const SIGNS: [&str; 11] = ["+", "->", "-->", "=>", "→", "<-", "<->", "--", "=", "|", "&"];

/// The places of the characters outside quotes and brackets, so that `(0, 1)` is one name.
fn top_level(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut in_quotes) = (0_isize, false);
    text.char_indices().filter(move |&(_, c)| {
        match c {
            '"' => in_quotes = !in_quotes,
            '(' | '[' | '{' if !in_quotes => depth += 1,
            ')' | ']' | '}' if !in_quotes => depth -= 1,
            _ => {}
        }
        depth == 0 && !in_quotes
    })
}

/// The text before and after the first `mark` outside quotes and brackets.
pub fn split_once(text: &str, mark: char) -> Option<(&str, &str)> {
    let (at, _) = top_level(text).find(|&(_, c)| c == mark)?;
    Some((&text[..at], &text[at + mark.len_utf8()..]))
}

/// What stands inside one pair of brackets that encloses all the text, but for a final comma.
pub fn inside_brackets(text: &str) -> Option<&str> {
    let text = trimmed(text).trim_end_matches(',');
    let inside = text.strip_prefix(['(', '[', '{'])?.strip_suffix([')', ']', '}'])?;
    (top_level(text).next()?.0 == text.len() - 1).then_some(inside)
}

/// The words of a line, and what stands between them: a delimiter, or else a space.
pub fn words(line: &str) -> Result<(Vec<&str>, char)> {
    let is_gap = |c| is_space(c) || DELIMITERS.contains(&c);
    let line = trimmed(line).trim_end_matches(is_gap);
    let delimiter = top_level(line).map(|(_, c)| c).find(|c| DELIMITERS.contains(c));
    let gaps = top_level(line).filter(|&(_, c)| delimiter.map_or(is_space(c), |own| c == own));
    let mut start = 0;
    let words: Vec<&str> = gaps
        .map(|(at, c)| at..at + c.len_utf8())
        .chain(std::iter::once(line.len()..line.len()))
        .map(|gap| trimmed(&line[std::mem::replace(&mut start, gap.end)..gap.start]))
        .filter(|word| delimiter.is_some() || !word.is_empty())
        .collect();
    if delimiter.is_some() && words.iter().any(|word| top_level(word).any(|(_, c)| is_gap(c))) {
        return Err(unclear_names());
    }
    Ok((words, delimiter.unwrap_or(' ')))
}

pub fn unclear_names() -> Error {
    Error::input(
        "which words are the names? Put a name that has a space or a comma in double quotes, and \
        a move into a sum or a label in a CSV file with the header `from,to`",
    )
}

/// The name that a word stands for. In a list that a program printed, a string has single quotes.
pub fn name(word: &str, is_printed: bool) -> Result<Cow<'_, str>> {
    if let Some(inside) = word.strip_prefix('"') {
        return match unquote(inside) {
            Some((name, "")) => Ok(name.into()),
            Some(_) => Err(BadRow::TextAfterQuote.into()),
            None => Err(BadRow::OpenQuote.into()),
        };
    }
    refuse_missing_value(word)?;
    let doubt = if let Some(string) = word.strip_prefix('\'').filter(|_| is_printed) {
        match string.strip_suffix('\'').filter(|name| !name.contains('\\')) {
            Some(name) => return Ok(name.into()),
            None => "is not a plain string",
        }
    } else if word.starts_with('#') {
        "may start a comment"
    } else if word.starts_with(['[', '{']) {
        "may be a list, or the attributes of an edge"
    } else if SIGNS.contains(&word) || word.ends_with(':') {
        "may be punctuation"
    } else if top_level(word).last().map_or(0, |(at, c)| at + c.len_utf8()) != word.len() {
        "has a bracket or a quote without its partner"
    } else {
        return Ok(word.into());
    };
    Err(Error::input(format!("{} {doubt}; as a name it needs double quotes", quoted(word))))
}

/// Refuses a word without quotes that programs and people write where they have no value.
pub(super) fn refuse_missing_value(word: &str) -> Result<()> {
    let is_mark = matches!(word, "NA" | "N/A" | "n/a" | "#N/A" | "<NA>" | "NaN" | "nan" | "\\N");
    if is_mark || matches!(word, "NULL" | "null" | "None" | "-" | "#") || word.starts_with("# ") {
        let cause = "a node, or does it stand for none? Put a name in double quotes, or delete it";
        return Err(Error::input(format!("is {} {cause}", quoted(word))));
    }
    Ok(())
}
