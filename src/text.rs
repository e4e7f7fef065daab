//! Small helpers for showing numbers and users' text.

use std::borrow::Cow;
use std::fmt::{self, Display};

/// Past this, jq and JavaScript round, so JSON gets a decimal string.
pub const LARGEST_JSON_NUMBER: u64 = (1 << 53) - 1;

/// Whether a character can drive a terminal or reorder the text around it.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with its control characters written as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_control) {
        return Cow::Borrowed(text);
    }
    let escape = |c: char| match is_control(c) {
        true => c.escape_unicode().to_string(),
        false => c.to_string(),
    };
    Cow::Owned(text.chars().map(escape).collect())
}

/// The text, with its middle cut out if it has more than `most` characters.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    if text.chars().nth(most).is_none() {
        return Cow::Borrowed(text);
    }
    let head = text.char_indices().nth(most * 2 / 3).map_or(0, |(at, _)| at);
    let tail = text.char_indices().nth_back(most / 4).map_or(0, |(at, _)| at);
    Cow::Owned(format!("{} ... {}", &text[..head], &text[tail..]))
}

/// A user's text as a message quotes it: short, printable and in backticks.
pub fn quoted(text: &str) -> String {
    format!("`{}`", printable(&shortened(text, 60)))
}

/// A word as it must be typed in a shell.
pub fn shell_word(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_.,:/".contains(c);
    match word.chars().all(plain) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// The items with a separator between them.
pub fn joined<I>(items: I, separator: &'static str) -> impl Display
where
    I: IntoIterator<Item: Display> + Clone,
{
    fmt::from_fn(move |f| {
        for (index, item) in items.clone().into_iter().enumerate() {
            f.write_str(if index == 0 { "" } else { separator })?;
            item.fmt(f)?;
        }
        Ok(())
    })
}

/// A count with commas between its thousands.
pub fn grouped(count: u64) -> impl Display {
    indicatif::HumanCount(count)
}

/// A count and its noun: "1 heap", "2 heaps".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}
