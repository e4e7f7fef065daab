//! Reading take-and-break codes: `0.137`, `0.3F`, `4.[3]`, `0.6!`, `{2+}.0`.

use crate::base::error::{Error, Result};
use crate::base::limits::CODE_DIGITS;
use crate::base::text::quoted;
use crate::games::heaps::{Code, Counts, Digit, GeneralDigit, HeapRules, Sizes};
use crate::notation::Cursor;

const EXAMPLE: &str = "0.137:18, 0.3F:20 or '0.[3]:7'";
const GENERAL_EXAMPLE: &str = "'0.6!:20' or '0.{1,3+}:20'";

/// Whether a code comes next: digits, if any, and then a point or a sign.
pub fn starts(mut cursor: Cursor<'_>) -> bool {
    cursor.rest();
    if cursor.eat_touching("{") {
        cursor.take_while(|c| c != '}');
        cursor.eat_touching("}");
        cursor.take_while(is_sign);
        return cursor.touching() == Some('.');
    }
    cursor.take_while(|c| c == '0');
    let whole = cursor.take_while(|c| c.is_ascii_hexdigit());
    let is_digit_or_number = whole.len() <= 1 || whole.bytes().all(|byte| byte.is_ascii_digit());
    is_digit_or_number && cursor.touching().is_some_and(|c| c == '.' || is_sign(c))
}

fn is_sign(c: char) -> bool {
    matches!(c, '!' | '?' | '=')
}

pub fn read(cursor: &mut Cursor<'_>) -> Result<HeapRules> {
    cursor.rest();
    let mut ahead = *cursor;
    let word = quoted(ahead.take_while(|c| c != ':' && !c.is_whitespace()));
    read_code(cursor).map(HeapRules::from_code).map_err(|Refusal { cause, example }| {
        Error::with_example(format!("the code {word} {cause}"), example)
    })
}

/// What is wrong with a code, as the end of a sentence about it.
struct Refusal {
    cause: String,
    example: &'static str,
}

fn refuse<T>(cause: impl Into<String>, example: &'static str) -> Result<T, Refusal> {
    Err(Refusal { cause: cause.into(), example })
}

fn read_code(cursor: &mut Cursor<'_>) -> Result<Code<GeneralDigit>, Refusal> {
    let before_point = read_digits(cursor)?;
    if !cursor.eat_touching(".") {
        return refuse("needs a point after its first digit", GENERAL_EXAMPLE);
    }
    let (&whole, leading) = before_point.split_last().unwrap_or((&GeneralDigit::NONE, &[]));
    if leading.iter().any(|&digit| digit != GeneralDigit::NONE) {
        return refuse("may only have one digit before its point", EXAMPLE);
    }
    if whole.leaves(0) || whole.leaves(1) {
        let cause = "must start with 0, 4, 8 or C, since a move that takes nothing must split";
        return refuse(cause, EXAMPLE);
    }
    let fraction = read_digits(cursor)?;
    let mut cycle = Vec::new();
    if cursor.eat_touching("[") {
        cycle = read_digits(cursor)?;
        if cycle.is_empty() || !cursor.eat_touching("]") {
            return refuse("needs digits between its [ and ]", EXAMPLE);
        }
    }
    match cursor.touching() {
        Some(c) if is_sign(c) => return misplaced_sign(c),
        Some(c) if c.is_alphanumeric() || c == '.' => {
            return refuse("may only have the digits 0 to 9 and A to F", EXAMPLE);
        }
        _ => {}
    }
    match fraction.len() + cycle.len() {
        0 if before_point.is_empty() => refuse("has no digits", EXAMPLE),
        0..=CODE_DIGITS => Ok(Code::new(whole, &fraction, &cycle)),
        _ => too_long(),
    }
}

fn too_long<T>() -> Result<T, Refusal> {
    refuse(format!("is longer than the limit of {CODE_DIGITS} digits"), EXAMPLE)
}

fn misplaced_sign<T>(sign: char) -> Result<T, Refusal> {
    let mut cause = format!("has a `{sign}` that does not come straight after a digit");
    if sign == '?' {
        cause += "; to build a whole family of codes, write `x` for each unknown digit";
    }
    refuse(cause, GENERAL_EXAMPLE)
}

fn read_digits(cursor: &mut Cursor<'_>) -> Result<Vec<GeneralDigit>, Refusal> {
    let mut digits = Vec::new();
    while let Some(digit) = read_digit(cursor)? {
        if digits.len() == CODE_DIGITS {
            return too_long();
        }
        digits.push(digit);
    }
    Ok(digits)
}

fn read_digit(cursor: &mut Cursor<'_>) -> Result<Option<GeneralDigit>, Refusal> {
    let Some(first) = cursor.touching() else { return Ok(None) };
    let counts = match (first, first.to_digit(16)) {
        (_, Some(digit)) => Digit(digit as u8).into(),
        ('*', _) => Counts::at_least(0),
        ('{', _) => return read_braces(cursor).map(Some),
        _ if is_sign(first) => return misplaced_sign(first),
        _ => return Ok(None),
    };
    cursor.eat(first);
    Ok(Some(GeneralDigit::new(counts, read_sign(cursor).unwrap_or(Sizes::Any))))
}

fn read_sign(cursor: &mut Cursor<'_>) -> Option<Sizes> {
    let mut signed = Sizes::ALL.into_iter().filter(|&sizes| sizes != Sizes::Any);
    signed.find(|sizes| cursor.eat_touching(sizes.sign()))
}

fn read_braces(cursor: &mut Cursor<'_>) -> Result<GeneralDigit, Refusal> {
    cursor.eat('{');
    let mut digit = GeneralDigit::default();
    let mut has_signs = false;
    loop {
        let (counts, sizes) = read_term(cursor)?;
        digit = digit | GeneralDigit::new(counts, sizes.unwrap_or(Sizes::Any));
        has_signs |= sizes.is_some();
        match cursor.eat_any(&[',', '}']) {
            Some(',') => {}
            Some(_) => break,
            None => return refuse("needs a `,` or `}` after a number of heaps", GENERAL_EXAMPLE),
        }
    }
    match read_sign(cursor) {
        None => Ok(digit),
        Some(_) if has_signs => {
            refuse("has a sign both within its braces and after them", GENERAL_EXAMPLE)
        }
        Some(sizes) => Ok(GeneralDigit::new(digit.counts(), sizes)),
    }
}

/// Reads one entry between braces: `3`, `3+`, `3!` or `3!+`.
fn read_term(cursor: &mut Cursor<'_>) -> Result<(Counts, Option<Sizes>), Refusal> {
    cursor.rest();
    let number = cursor.take_while(|c| c.is_ascii_digit());
    if number.is_empty() {
        return refuse("needs numbers of heaps between its braces", GENERAL_EXAMPLE);
    }
    let sizes = read_sign(cursor);
    let has_space = cursor.touching().is_some_and(char::is_whitespace);
    let or_more = cursor.eat('+');
    // A URL turns the `+` of `{2+}` into a space.
    if has_space && !or_more {
        return refuse(
            "has a space after a number, where a `+` may have been lost",
            GENERAL_EXAMPLE,
        );
    }
    let sizes = sizes.or_else(|| read_sign(cursor));
    match number.parse() {
        Ok(count @ ..=Counts::LIMIT) if or_more => Ok((Counts::at_least(count), sizes)),
        Ok(count @ ..Counts::LIMIT) => Ok((Counts::exactly(count), sizes)),
        _ => refuse(
            format!("names a number of heaps past the limit of {}", Counts::LIMIT - 1),
            GENERAL_EXAMPLE,
        ),
    }
}
