//! Lists of items, as in `5,8,13`, `5 8 13` or `[5, 8, 13]`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Cursor, number};
use crate::base::error::{Error, Result};
use crate::base::text::quoted;

#[derive(PartialEq)]
pub enum Spelling {
    /// Nothing but spaces stood between the items.
    Spaced,
    Punctuated,
}

/// Reads items between commas, semicolons or spaces, perhaps in brackets.
pub fn read_list(
    cursor: &mut Cursor<'_>,
    mut item: impl FnMut(&mut Cursor<'_>) -> Result<()>,
) -> Result<Spelling> {
    let close = cursor.eat_any(&['[', '(']).map(|open| if open == '[' { ']' } else { ')' });
    let mut spelling = if close.is_some() { Spelling::Punctuated } else { Spelling::Spaced };
    loop {
        item(cursor)?;
        if cursor.eat_any(&[',', ';']).is_some() {
            spelling = Spelling::Punctuated;
        } else if !follows_a_space(*cursor) {
            break;
        }
        refuse_thousands(*cursor)?;
    }
    match close {
        Some(close) if !cursor.eat(close) => {
            Err(Error::with_example(format!("the list lacks its `{close}`"), "'nim [1, 3, 5, 7]'"))
        }
        _ => Ok(spelling),
    }
}

/// Reads a list of numbers. One of another length is refused, with this cause and example.
pub fn read_numbers(
    cursor: &mut Cursor<'_>,
    length: RangeInclusive<usize>,
    cause: impl Display,
    example: &str,
) -> Result<Vec<u64>> {
    let (mut numbers, refusal) = (Vec::new(), || Error::with_example(&cause, example));
    read_list(cursor, |cursor| {
        numbers.push(number::read(cursor)?);
        if numbers.len() > *length.end() { Err(refusal()) } else { Ok(()) }
    })?;
    if length.contains(&numbers.len()) { Ok(numbers) } else { Err(refusal()) }
}

/// Whether another item follows after only a space. A code with its colon is no item.
fn follows_a_space(mut cursor: Cursor<'_>) -> bool {
    let item = cursor.peek().is_some_and(|c| c.is_ascii_digit() || c == '-');
    let word = cursor.take_while(|c| c.is_alphanumeric() || ".![]".contains(c));
    let is_code =
        word.contains('.') && (cursor.eat(':') || word.starts_with("0.") && word != "0.0");
    item && !is_code
}

/// Refuses a later item like `000` or `050`, which is how the end of `1,000` or `1 050` looks.
pub fn refuse_thousands(mut cursor: Cursor<'_>) -> Result<()> {
    cursor.rest();
    let digits = cursor.take_while(|c| c.is_ascii_digit());
    if digits.len() == 3 && digits.starts_with('0') {
        let cause =
            format!("{} is ambiguous: is it the end of a number in thousands?", quoted(digits));
        return Err(Error::with_example(
            cause,
            "nim:1000 or nim:1_000 for one heap, nim:1,0 for two",
        ));
    }
    Ok(())
}
