//! The names of rulesets, and of what users define.

use std::fmt;

use super::{Cursor, is_space, number};
use crate::base::error::{Error, Result};
use crate::base::limits::NAME_BYTES;
use crate::base::text::{is_control, quoted};

/// Skips a keyword such as `sub`, in any letter case, unless more letters follow it.
pub fn eat_keyword(cursor: &mut Cursor<'_>, keyword: &str) -> bool {
    let mut ahead = *cursor;
    let is_found = ahead.take_while(char::is_alphabetic).eq_ignore_ascii_case(keyword);
    if is_found {
        *cursor = ahead;
    }
    is_found
}

/// Reads a name such as `Dawson's_Chess`, and gives it as `dawsons-chess`.
pub fn read_word(cursor: &mut Cursor<'_>) -> String {
    let start = *cursor;
    if cursor.take_while(char::is_alphabetic).is_empty() {
        return String::new();
    }
    // A hyphen continues the name only before a letter: in `grundy-1` it is a minus.
    let mut ahead = *cursor;
    while ahead.take_while(|c| "-_'’".contains(c)).chars().count() == 1
        && !ahead.take_while(char::is_alphabetic).is_empty()
    {
        *cursor = ahead;
    }
    let word = cursor.since(start).to_lowercase();
    if word.is_ascii() && !word.contains(['\'', '_']) {
        word
    } else {
        word.replace(['\'', '’'], "").replace('_', "-")
    }
}

/// The known word that is most like `word`, if any is like it.
pub fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(40).collect();
    let scored = known.map(|name| (strsim::jaro_winkler(&word, name), name));
    scored
        .filter(|(score, _)| *score > 0.78)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// Reads an opening bracket, or the hyphen that stands for one. Gives the closing bracket.
pub fn open_bracket(cursor: &mut Cursor<'_>) -> Option<Option<char>> {
    Some(match cursor.eat_any(&['(', '{', '[', '-'])? {
        '(' => Some(')'),
        '{' => Some('}'),
        '[' => Some(']'),
        _ => None,
    })
}

/// Reads a keyword with one positive number, as in `moore(2)` or `moore-2`. At any other text it
/// leaves the cursor where it is.
pub fn read_parameter(
    cursor: &mut Cursor<'_>,
    keyword: &str,
    example: &str,
) -> Result<Option<u64>> {
    let mut ahead = *cursor;
    // After a space, a hyphen is a minus.
    let is_named = eat_keyword(&mut ahead, keyword)
        && (ahead.touching() == Some('-') || ahead.peek() != Some('-'));
    let Some(close) = open_bracket(&mut ahead).filter(|_| is_named && number::starts(ahead)) else {
        return Ok(None);
    };
    let parameter = number::read(&mut ahead)?;
    // Several numbers in brackets are a state, as in `wythoff (3, 5)`.
    if close.is_some_and(|close| !ahead.eat(close)) {
        return Ok(None);
    }
    if parameter == 0 {
        let cause = format!("the parameter of `{keyword}` must be at least 1");
        return Err(Error::with_example(cause, example));
    }
    *cursor = ahead;
    Ok(Some(parameter))
}

/// Reads a name in double quotes, where `""` is one quote, or a bare name up to a space or `end`.
pub fn read_name(cursor: &mut Cursor<'_>, end: impl Fn(char) -> bool) -> Result<String> {
    if !cursor.eat('"') {
        cursor.rest();
        return Ok(cursor.take_while(|c| !is_space(c) && !end(c)).to_owned());
    }
    let (name, rest) = unquote(cursor.untrimmed_rest()).ok_or_else(|| {
        Error::with_example("a double quote is not closed", "'graph(fib):\"a b\"'")
    })?;
    *cursor = Cursor::new(rest);
    Ok(name)
}

/// What stands before the closing quote, where `""` is one quote, and what follows it.
/// `None` if the quote is not closed.
pub fn unquote(mut inside: &str) -> Option<(String, &str)> {
    let mut text = String::new();
    loop {
        let (part, after) = inside.split_once('"')?;
        text += part;
        match after.strip_prefix('"') {
            Some(rest) => inside = rest,
            None => return Some((text, after)),
        }
        text.push('"');
    }
}

/// A name as it is typed: bare where that cannot be misread, else in double quotes.
pub fn typed_name(name: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        if name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) {
            f.write_str(name)
        } else {
            write!(f, "\"{}\"", name.replace('"', "\"\""))
        }
    })
}

pub fn check_name(name: &str) -> Result<()> {
    let fault = if name.is_empty() {
        "is empty".into()
    } else if name.len() > NAME_BYTES {
        format!("is longer than the limit of {NAME_BYTES} bytes")
    } else if name.chars().any(is_control) {
        "holds a control character".into()
    } else {
        return Ok(());
    };
    Err(Error::with_example(format!("the name {} {fault}", quoted(name)), "graph(fib):start"))
}
