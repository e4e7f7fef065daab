//! Writing a clause with the usual spacing. The keys of stored tables are written so, and
//! therefore it never changes.

use super::tokens::{Placed, Token};

pub const KEYWORDS: [&str; 6] = ["for", "in", "if", "and", "or", "not"];

/// Joins the tokens, with each word as `spell_word` gives it.
pub fn spell(tokens: &[Placed<'_>], spell_word: impl Fn(&str) -> String) -> String {
    let (mut text, mut follows_operand, mut is_attached) = (String::new(), false, true);
    for &(token, _) in tokens {
        let joins_previous = match token {
            Token::Sign(")" | "]" | "}" | "," | ".." | "*" | "/" | "^") => true,
            Token::Sign("(") => follows_operand,
            _ => false,
        };
        if !is_attached && !joins_previous {
            text.push(' ');
        }
        is_attached = match token {
            Token::Sign("(" | "[" | "{" | ".." | "*" | "/" | "^") => true,
            Token::Sign("-" | "+") => !follows_operand,
            _ => false,
        };
        let (spelled, is_operand) = match token {
            Token::Number(number) => (number.to_string(), true),
            Token::Word(word) => (spell_word(word), !KEYWORDS.contains(&word)),
            Token::Sign(sign) => (sign.into(), ")]}".contains(sign)),
            Token::End => break,
        };
        text += &spelled;
        follows_operand = is_operand;
    }
    text
}
