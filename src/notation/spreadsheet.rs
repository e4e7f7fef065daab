//! What spreadsheets do to text unasked, and what nimbase does about it. Every such rule is here.

use std::borrow::Cow;

use super::number::{Decimal, parse_number};
use super::{Cursor, is_space};
use crate::base::error::{Error, Result};
use crate::base::text::quoted;

/// Past this, a float no longer holds every whole number.
const EXACT_FLOATS: u128 = 1 << 53;
/// From this exponent on, a spreadsheet's general format hides digits: 10^11 + 1 is `1E+11`.
const ROUNDING_EXPONENT: usize = 11;
/// The signs that start a formula, and their full-width forms.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Where a number was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Anywhere,
    PositionList,
}

/// Refuses a number that may have lost digits.
pub(super) fn check_rounding(decimal: &Decimal<'_>, origin: Origin) -> Result<(), &'static str> {
    let (exponent, shown, places) = (decimal.exponent(), decimal.shown_places(), decimal.places());
    // Spreadsheets show two places in scientific format, and five when a cell is too narrow.
    let hides_digits = exponent > shown && places >= if decimal.signed_exponent { 2 } else { 5 };
    let was_float = shown > 0
        && (exponent == 0 || places >= 5)
        && decimal.whole_value().is_some_and(|value| value > EXACT_FLOATS);
    let is_general_format = origin == Origin::PositionList && exponent >= ROUNDING_EXPONENT;
    if hides_digits || was_float || is_general_format {
        return Err("may have been rounded by a spreadsheet; write all its digits");
    }
    Ok(())
}

/// What the commas in a position's text could be, besides the marks between heaps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Commas {
    Delimiters,
    /// The file has another delimiter, as it has where `1,5` is one and a half.
    DecimalMarks,
}

/// Refuses the numbers that would be fine if typed, but in a file may be a spreadsheet's doing.
pub fn refuse_doubtful_numbers(text: &str, commas: Commas) -> Result<()> {
    let is_digit = |c: char| c.is_ascii_digit() || c == '_';
    for (at, _) in text.match_indices("E+") {
        let head = text[..at].trim_end_matches(is_digit);
        let number_start = head.strip_suffix('.').map_or(head, |s| s.trim_end_matches(is_digit));
        let mut cursor = Cursor::new(&text[number_start.len()..]);
        let start = cursor;
        let Some(decimal) = Decimal::read(&mut cursor).filter(|read| read.signed_exponent) else {
            continue;
        };
        let end = number_start.len() + cursor.since(start).len();
        let refuse = |from: usize, cause: &str| {
            Error::with_example(format!("{} {cause}", quoted(&text[from..end])), "1200000 or 12e5")
        };
        // As a number of its own, the part after a comma would have one digit before its `E`.
        let could_be_fraction = commas == Commas::DecimalMarks || at - head.len() > 1;
        let before_whole = head.strip_suffix(',').and_then(|whole| whole.strip_suffix(is_digit));
        if let Some(before) = before_whole.filter(|s| could_be_fraction && !s.ends_with(is_digit)) {
            return Err(refuse(before.len(), "is ambiguous: is its comma a decimal comma?"));
        }
        check_rounding(&decimal, Origin::PositionList)
            .map_err(|cause| refuse(number_start.len(), cause))?;
    }
    Ok(())
}

/// The whole number that a spreadsheet wrote as `12.0` or `1E+06`; `None` for any other text.
pub fn respelled_number(text: &str) -> Result<Option<u64>> {
    if !text.bytes().any(|byte| matches!(byte, b'.' | b'+')) {
        return Ok(None);
    }
    let mut cursor = Cursor::new(text);
    let Some(decimal) = Decimal::read(&mut cursor).filter(|_| cursor.touching().is_none()) else {
        return Ok(None);
    };
    let is_canonical =
        !text.contains('_') && (decimal.whole == "0" || !decimal.whole.starts_with('0'));
    let has_zero_fraction = matches!(text.split_once('.'), Some((_, "0" | "00")));
    let is_respelled = is_canonical && (has_zero_fraction || decimal.signed_exponent);
    is_respelled.then(|| parse_number(text)).transpose()
}

/// Whether a line is like `sep=;`, with which Excel is told the delimiter.
pub fn is_delimiter_hint(line: &str) -> bool {
    line.trim_start_matches(is_space).starts_with("sep=")
}

/// A CSV cell that a spreadsheet shows as the text that it is, and never runs as a formula.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let is_negative_number = text.starts_with('-') && text.parse::<i64>().is_ok();
    let is_formula =
        text.trim_start_matches(is_space).starts_with(FORMULA_SIGNS) && !is_negative_number;
    let text: Cow<'_, str> = if is_formula { format!("'{text}").into() } else { text.into() };
    // Other delimiters too: a spreadsheet may split on them, and find a formula after one.
    if text.contains([',', ';', '"', '\t', '\n', '\r']) || text.starts_with('#') {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text
    }
}
