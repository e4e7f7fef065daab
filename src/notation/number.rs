//! Whole numbers, read exactly: `12`, `1_000`, `1e6`, `2^20`, `2^63-1`, `12.0`, `1E+06`.

use super::cursor::Cursor;
use super::spreadsheet::{Origin, check_rounding};
use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::theory::Heap;

fn refuse(text: &str, cause: &str) -> Error {
    Error::with_example(format!("{} {cause}", quoted(text)), "1000, 1_000, 1e3 or 2^10")
}

/// Reads a text that is one number from 0 to 2^63-1.
pub fn parse_number(text: &str) -> Result<u64> {
    super::whole(text, "1000000 or 1e6", read)
}

pub fn starts(mut cursor: Cursor<'_>) -> bool {
    cursor.peek().is_some_and(|c| c.is_ascii_digit())
}

pub fn read(cursor: &mut Cursor<'_>) -> Result<u64> {
    cursor.rest();
    let start = *cursor;
    let Some(decimal) = Decimal::read(cursor) else {
        return Err(match cursor.peek() {
            None => Error::with_example("a number is missing at the end", "grundy:5,8,13"),
            Some('-') if cursor.rest().starts_with("--") => {
                let option = quoted(start.word());
                Error::input(format!(
                    "{option} looks like an option, which cannot be part of a position"
                ))
            }
            Some(_) if is_negative(start.word()) => {
                refuse(start.word(), "is negative, but heaps start at 0")
            }
            Some(_) => refuse(start.word(), "is not a number"),
        });
    };
    let mut value = decimal.value().map_err(|cause| refuse(cursor.since(start), cause))?;
    if cursor.eat('^') {
        cursor.rest();
        let exponent = digits(cursor);
        if exponent.is_empty() {
            return Err(refuse(cursor.since(start), "lacks its exponent"));
        }
        value = value.saturating_pow(saturating(exponent).try_into().unwrap_or(u32::MAX));
        let mut ahead = *cursor;
        if ahead.eat_touching("-")
            && let less = digits(&mut ahead)
            && !less.is_empty()
            && value < u128::MAX
        {
            *cursor = ahead;
            let negative = || refuse(cursor.since(start), "is negative, but heaps start at 0");
            value = value.checked_sub(saturating(less)).ok_or_else(negative)?;
        }
    }
    let mut ahead = *cursor;
    let dots = ahead.eat_touching("..");
    if !dots
        && cursor.touching().is_some_and(|c| c == '.' || c.is_alphanumeric() && !"xX".contains(c))
    {
        return Err(refuse(start.word(), "is not a number"));
    }
    let in_range = u64::try_from(value).ok().filter(|&value| value <= Heap::MAX.0);
    in_range.ok_or_else(|| refuse(cursor.since(start), "is past the limit of 2^63-1"))
}

fn is_negative(word: &str) -> bool {
    word.strip_prefix(['-', '\u{2212}']).is_some_and(|rest| starts(Cursor::new(rest)))
}

fn digits<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    match cursor.touching() {
        Some('0'..='9') => cursor.take_while(|c| c.is_ascii_digit() || c == '_'),
        _ => "",
    }
}

fn saturating(digits: &str) -> u128 {
    let digits = digits.bytes().filter(u8::is_ascii_digit);
    digits.fold(0, |value, digit| value.saturating_mul(10).saturating_add((digit - b'0').into()))
}

/// The digits of `whole.fraction E exponent`.
pub(super) struct Decimal<'a> {
    pub whole: &'a str,
    fraction: &'a str,
    exponent: &'a str,
    /// `E+`, which programs write and people seldom do.
    pub signed_exponent: bool,
}

impl<'a> Decimal<'a> {
    pub fn read(cursor: &mut Cursor<'a>) -> Option<Self> {
        let whole = Some(digits(cursor)).filter(|whole| !whole.is_empty())?;
        let mut part_after = |mark: &str| {
            let mut ahead = *cursor;
            let part = if ahead.eat_touching(mark) { digits(&mut ahead) } else { "" };
            if !part.is_empty() {
                *cursor = ahead;
            }
            part
        };
        let fraction = part_after(".");
        let signed = part_after("e+");
        let exponent = if signed.is_empty() { part_after("e") } else { signed };
        Some(Self { whole, fraction, exponent, signed_exponent: !signed.is_empty() })
    }

    /// The power of ten, or 100 if it is larger.
    pub fn exponent(&self) -> usize {
        saturating(self.exponent).min(100) as usize
    }

    /// How many digits follow the point.
    pub fn shown_places(&self) -> usize {
        self.fraction.bytes().filter(u8::is_ascii_digit).count()
    }

    /// How many digits follow the point, without the zeros at the end.
    pub fn places(&self) -> usize {
        self.significant_fraction().bytes().filter(u8::is_ascii_digit).count()
    }

    fn significant_fraction(&self) -> &str {
        self.fraction.trim_end_matches(['0', '_'])
    }

    /// `None` if it is not a whole number.
    pub fn whole_value(&self) -> Option<u128> {
        let zeros = self.exponent().checked_sub(self.places())?;
        let mantissa = saturating(&[self.whole, self.significant_fraction()].concat());
        Some(mantissa.saturating_mul(10_u128.saturating_pow(zeros as u32)))
    }

    fn value(&self) -> Result<u128, &'static str> {
        if self.fraction.is_empty() && self.exponent.is_empty() {
            return Ok(saturating(self.whole));
        }
        if self.exponent.is_empty() && self.fraction.len() == 3 {
            return Err("is ambiguous: is its point a thousands separator?");
        }
        let value = self.whole_value().ok_or("is not a whole number")?;
        check_rounding(self, Origin::Anywhere)?;
        Ok(value)
    }
}
