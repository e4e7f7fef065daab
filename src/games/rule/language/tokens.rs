//! Cutting a rule's text into words, numbers and signs, and marking a place in it.

use crate::base::error::{Error, Result};
use crate::base::limits::{RULE_BYTES, RULE_NAME_BYTES, RULE_TOKENS};
use crate::base::text::{EXCERPT, printable, quoted};
use crate::notation::{Cursor, is_space, parse_number};

/// Each sign stands before those that it starts with.
const SIGNS: [&str; 22] = [
    "->", "..", "<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]",
    "{", "}", ",", ";",
];
/// What papers and word processors have in place of a sign.
const LOOKALIKES: [(&str, &str); 6] =
    [("→", "->"), ("−", "-"), ("≤", "<="), ("≥", ">="), ("≠", "!="), ("×", "*")];
/// The signs of other languages, and what to write here.
const FOREIGN: [(&str, &str); 9] = [
    ("...", "a range has two points, as in `1..n`"),
    ("..=", "a range is `LOW..HIGH`, and includes both ends"),
    ("**", "a power is written `^`"),
    ("//", "`/` rounds down already"),
    ("=>", "the arrow is `->`"),
    ("&&", "write `and`"),
    ("||", "write `or`"),
    ("=<", "write `<=`"),
    ("<>", "write `!=`"),
];
/// A message shows this many characters on each side of a mistake.
const CONTEXT: usize = 45;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Number(i64),
    Word(&'a str),
    Sign(&'static str),
    End,
}

/// A token, and the offset in the text at which it starts.
pub type Placed<'a> = (Token<'a>, usize);

/// The last token is `End`.
pub fn tokens(text: &str) -> Result<Vec<Placed<'_>>> {
    if text.len() > RULE_BYTES {
        return Err(Error::input(format!(
            "the rule is longer than the limit of {RULE_BYTES} bytes"
        )));
    }
    let (mut cursor, mut tokens, mut open_brackets) =
        (Cursor::new(text), Vec::<Placed<'_>>::new(), 0);
    let is_line_break = |c| c == '\n' || c == '\r';
    while let Some(first) = cursor.touching() {
        let offset = text.len() - cursor.untrimmed_rest().len();
        let token = if first == '#' {
            cursor.take_while(|c| !is_line_break(c));
            continue;
        } else if is_space(first) {
            if !cursor.take_while(is_space).contains(is_line_break) || open_brackets > 0 {
                continue;
            }
            Token::Sign(";")
        } else {
            read_token(&mut cursor, first).map_err(|cause| mistake(text, offset, cause))?
        };
        match token {
            Token::Sign("(" | "[" | "{") => open_brackets += 1,
            Token::Sign(")" | "]" | "}") => open_brackets -= 1,
            // No clause starts with these words, so their line goes on with the one before.
            Token::Word("for" | "if") => {
                tokens.pop_if(|&mut (last, at)| {
                    last == Token::Sign(";") && !text[at..].starts_with(';')
                });
            }
            Token::Sign(";") if tokens.last().is_none_or(|(last, _)| *last == token) => continue,
            _ => {}
        }
        tokens.push((token, offset));
        if tokens.len() > RULE_TOKENS {
            return Err(Error::input(format!(
                "the rule has more than the limit of {RULE_TOKENS} words, numbers and signs"
            )));
        }
    }
    tokens.push((Token::End, text.trim_end().len()));
    Ok(tokens)
}

fn read_token<'a>(cursor: &mut Cursor<'a>, first: char) -> Result<Token<'a>, String> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    if first.is_ascii_digit() {
        let number = read_number(cursor.take_while(is_in_word))?;
        let rest = cursor.untrimmed_rest();
        if rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_numeric)) {
            return Err("expected a whole number; half of `n` is `n/2`".into());
        }
        return Ok(Token::Number(number));
    }
    if first.is_alphabetic() || first == '_' {
        return match cursor.take_while(is_in_word) {
            word if word.len() <= RULE_NAME_BYTES => Ok(Token::Word(word)),
            _ => Err(format!("the name is longer than the limit of {RULE_NAME_BYTES} bytes")),
        };
    }
    if let Some((sign, advice)) = FOREIGN.iter().find(|(sign, _)| cursor.eat_touching(sign)) {
        return Err(format!("there is no `{sign}`; {advice}"));
    }
    let mut spellings = SIGNS.map(|sign| (sign, sign)).into_iter().chain(LOOKALIKES);
    match spellings.find(|(typed, _)| cursor.eat_touching(typed)) {
        Some((_, sign)) => Ok(Token::Sign(sign)),
        None if first == '=' => Err("expected `==` to compare, or `in` after `for`".into()),
        None => Err(format!("{} has no meaning in a rule", quoted(&first.to_string()))),
    }
}

fn read_number(word: &str) -> Result<i64, String> {
    parse_number(word).map(u64::cast_signed).map_err(|_| {
        let digits = word.find(|c: char| !c.is_ascii_digit() && c != '_').unwrap_or(word.len());
        let (number, name) = word.split_at(digits);
        if name.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'e').is_empty()
            && name != "e"
        {
            format!("{} is past the limit of 2^63-1", quoted(word))
        } else {
            let product = quoted(&format!("{number}*{name}"));
            format!("expected an operator in {}; a product is written {product}", quoted(word))
        }
    })
}

/// An error that shows the line of the text, with a mark under the offset.
pub fn mistake(text: &str, offset: usize, cause: impl std::fmt::Display) -> Error {
    let (before, after) = text.split_at(offset);
    let line = before.matches('\n').count() + 1;
    let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
    let column = before.chars().count() + 1;
    let place =
        if text.trim_end().contains('\n') { format!("line {line}, ") } else { String::new() };
    let shown = |part: String| printable(&part.replace('\t', " ")).into_owned();
    let before = shown(before.chars().skip(column.saturating_sub(CONTEXT + 1)).collect());
    let after = shown(after.chars().take_while(|c| !"\n\r".contains(*c)).take(CONTEXT).collect());
    let indent = " ".repeat(before.chars().count());
    Error::input(format!(
        "in the rule at {place}column {column}: {cause}{EXCERPT}{before}{after}{EXCERPT}{indent}^"
    ))
}
