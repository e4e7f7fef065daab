//! Numbers that would be fine if typed, but in a file may be a spreadsheet's doing.

use crate::error::{Error, Result};
use crate::text::quoted;

/// From this exponent on, a spreadsheet's general format hides digits: 10^11 + 1 is `1E+11`.
const ROUNDING_EXPONENT: u32 = 11;

/// What the commas in a position's text could be, besides the marks between heaps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Commas {
    Delimiters,
    /// The file has another delimiter, as it has where `1,5` is one and a half.
    DecimalMarks,
}

pub fn refuse_doubtful_numbers(text: &str, commas: Commas) -> Result<()> {
    for (at, mark) in text.match_indices("E+") {
        let is_digit = |c: char| c.is_ascii_digit();
        let (before, after) = (&text[..at], &text[at + mark.len()..]);
        let exponent = &after[..after.len() - after.trim_start_matches(is_digit).len()];
        let head = before.trim_end_matches(is_digit);
        if exponent.is_empty() || head.len() == before.len() {
            continue;
        }
        // As a number of its own, the part after a comma would have one digit before its `E`.
        let could_be_fraction = commas == Commas::DecimalMarks || before.len() - head.len() > 1;
        let whole = head.strip_suffix(',').and_then(|whole| whole.strip_suffix(is_digit));
        let (start, cause) = match whole {
            Some(rest) if could_be_fraction && !rest.ends_with(is_digit) => {
                (rest.len(), "is ambiguous: is its comma a decimal comma?")
            }
            _ if exponent.parse().is_ok_and(|exponent: u32| exponent >= ROUNDING_EXPONENT) => (
                head.trim_end_matches(|c| is_digit(c) || c == '.').len(),
                "may have been rounded by a spreadsheet; write all its digits",
            ),
            _ => continue,
        };
        let number = quoted(&text[start..at + mark.len() + exponent.len()]);
        return Err(Error::with_example(format!("{number} {cause}"), "1200000 or 12e5"));
    }
    Ok(())
}
