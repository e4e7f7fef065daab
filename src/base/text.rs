//! Small helpers for showing numbers and users' text.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::path::Path;

use serde::{Serialize, Serializer};

/// Past this, jq and JavaScript round, so JSON gets a decimal string.
pub const LARGEST_JSON_NUMBER: u64 = (1 << 53) - 1;

/// Starts a further line of a message, which shows a part of the user's text.
pub const EXCERPT: &str = "\n    ";

/// A number, or a decimal string where jq and JavaScript would round it.
#[derive(Clone, Copy, Debug)]
pub struct JsonNumber(pub u64);

impl Serialize for JsonNumber {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 > LARGEST_JSON_NUMBER && serializer.is_human_readable() {
            serializer.collect_str(&self.0)
        } else {
            serializer.serialize_u64(self.0)
        }
    }
}

/// Whether a character can drive a terminal or reorder the text around it.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with its control characters written as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_control) {
        return Cow::Borrowed(text);
    }
    let escape =
        |c: char| if is_control(c) { c.escape_unicode().to_string() } else { c.to_string() };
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

/// A user's text as a message quotes it: short, printable and in backticks. Text that has a
/// backtick goes in double quotes instead, so that its end stays plain to see.
pub fn quoted(text: &str) -> String {
    let text = printable(&shortened(text, 60)).into_owned();
    if text.contains('`') {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        format!("`{text}`")
    }
}

/// A word as it must be typed in a shell.
pub fn shell_word(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_.,:/".contains(c);
    if word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// The extension of a file's name in lower case, which is empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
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
pub fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A count and its noun: "1 heap", "2 heaps".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A sort key for rulesets that puts `sub(1,2)` before `sub(1,10)`. The digits of a code such as
/// `0.137` are a fraction, so they already sort as text.
pub fn natural_order(ruleset: &str) -> Vec<(usize, Vec<u8>)> {
    let is_named = ruleset.starts_with(|c: char| c.is_ascii_lowercase());
    let pieces =
        ruleset.as_bytes().chunk_by(|a, b| is_named && a.is_ascii_digit() && b.is_ascii_digit());
    let rank = |piece: &[u8]| match piece[0] {
        b'0'..=b'9' if is_named => (b'0'.into(), [&piece.len().to_be_bytes(), piece].concat()),
        other => (other.into(), Vec::new()),
    };
    pieces.map(rank).collect()
}
