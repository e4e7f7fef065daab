//! A move as a player types it, taken apart for the game that reads it.

use super::{Cursor, number};

pub struct TypedMove<'a> {
    pub text: &'a str,
    /// The numbers among the words.
    pub numbers: Vec<u64>,
    words: String,
}

impl<'a> TypedMove<'a> {
    pub fn new(text: &'a str) -> Self {
        // The words in brackets after a move only say it again.
        let repeated = [" (take", " (advance"].iter().find_map(|start| text.find(start));
        let words = text[..repeated.unwrap_or(text.len())].to_lowercase();
        Self { text, numbers: numbers(&words), words }
    }

    /// Whether the player used this word or sign.
    pub fn says(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether a number comes before this word.
    pub fn says_after_a_number(&self, word: &str) -> bool {
        self.words.split_once(word).is_some_and(|(before, _)| before.contains(char::is_numeric))
    }

    /// Whether the player used both words, in this order.
    pub fn says_in_order(&self, earlier: &str, later: &str) -> bool {
        self.words.split_once(earlier).is_some_and(|(_, rest)| rest.contains(later))
    }
}

/// The numbers among the words; none if one of them is faulty.
fn numbers(text: &str) -> Vec<u64> {
    let (mut cursor, mut numbers) = (Cursor::new(text), Vec::new());
    loop {
        let skipped = cursor.take_while(|c| !c.is_ascii_digit());
        if cursor.at_end() {
            return numbers;
        }
        match number::read(&mut cursor) {
            Ok(number) if !skipped.trim_end().ends_with('-') => numbers.push(number),
            _ => return Vec::new(),
        }
    }
}
