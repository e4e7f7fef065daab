//! The tokens of Graphviz's DOT language, as graphviz.org/doc/info/lang.html gives them.

use std::borrow::Cow;

use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::notation::is_space;

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const SIGNS: [&str; 10] = ["->", "--", "{", "}", "[", "]", ";", ",", ":", "="];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Name(Cow<'a, str>),
    /// A keyword in lower case, or a sign.
    Symbol(&'static str),
    End,
}

pub struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
    /// Where the last token starts.
    pub offset: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text, offset: 0 }
    }

    pub fn next(&mut self) -> Result<Token<'a>> {
        self.skip_blanks()?;
        self.offset = self.text.len() - self.rest.len();
        if let Some(sign) = SIGNS.into_iter().find(|sign| self.rest.starts_with(sign)) {
            self.take(sign.len());
            return Ok(Token::Symbol(sign));
        }
        match self.rest.chars().next() {
            None => Ok(Token::End),
            Some('"') => self.joined_strings().map(Token::Name),
            Some('<') => self.html().map(|name| Token::Name(name.into())),
            Some(_) => self.word(),
        }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_start_matches(is_space);
            if let Some(comment) = self.rest.strip_prefix("/*") {
                self.offset = self.text.len() - self.rest.len();
                let end = comment.split_once("*/");
                self.rest = end.ok_or_else(|| Error::input("a comment is not closed"))?.1;
            } else if self.rest.starts_with("//") || self.rest.starts_with('#') {
                self.rest = self.rest.trim_start_matches(|c| c != '\n' && c != '\r');
            } else {
                return Ok(());
            }
        }
    }

    /// A keyword, an identifier or a numeral.
    fn word(&mut self) -> Result<Token<'a>> {
        let is_letter =
            |c: char| c.is_ascii_alphabetic() || c == '_' || !c.is_ascii() && !is_space(c);
        let unsigned = self.rest.strip_prefix('-').unwrap_or(self.rest);
        let after = unsigned.trim_start_matches(|c| is_letter(c) || c.is_ascii_digit() || c == '.');
        let length = self.rest.len() - after.len();
        let (word, digits) = (&self.rest[..length], &unsigned[..unsigned.len() - after.len()]);
        let is_identifier = word.starts_with(is_letter) && !word.contains('.');
        let is_numeral = !digits.contains(is_letter)
            && digits.matches('.').count() <= 1
            && digits.contains(|c: char| c.is_ascii_digit());
        // Graphviz would cut a word like `2a` into two nodes, and warn.
        if !is_identifier && !is_numeral {
            let word = self.rest.split(is_space).next().unwrap_or_default();
            return Err(Error::input(format!("{} needs double quotes in DOT", quoted(word))));
        }
        self.take(length);
        let keyword = KEYWORDS.into_iter().find(|keyword| word.eq_ignore_ascii_case(keyword));
        Ok(keyword.map_or(Token::Name(word.into()), Token::Symbol))
    }

    /// A quoted string, and those that `+` joins to it.
    fn joined_strings(&mut self) -> Result<Cow<'a, str>> {
        let mut name = String::new();
        loop {
            self.string(&mut name)?;
            self.skip_blanks()?;
            let Some(rest) = self.rest.strip_prefix('+') else { return Ok(name.into()) };
            self.rest = rest;
            self.skip_blanks()?;
            if !self.rest.starts_with('"') {
                return Err(Error::input("a `+` must stand between two quoted strings"));
            }
        }
    }

    /// Only `\"` is an escape. A backslash at the end of a line joins the next one to it.
    fn string(&mut self, name: &mut String) -> Result<()> {
        self.take(1);
        loop {
            let plain = self.rest.find(['"', '\\']);
            *name += self.take(plain.ok_or_else(|| Error::input("a double quote is not closed"))?);
            let (length, meaning) = match self.rest.as_bytes() {
                [b'"', ..] => {
                    self.take(1);
                    return Ok(());
                }
                [_, b'"', ..] => (2, "\""),
                [_, b'\\', ..] => (2, "\\\\"),
                [_, b'\r', b'\n', ..] => (3, ""),
                [_, b'\r' | b'\n', ..] => (2, ""),
                _ => (1, "\\"),
            };
            self.take(length);
            *name += meaning;
        }
    }

    /// A `<`, its matching `>`, and what stands between them.
    fn html(&mut self) -> Result<&'a str> {
        let mut depth = 0_usize;
        let end = self.rest.match_indices(['<', '>']).find(|&(_, bracket)| {
            depth = if bracket == "<" { depth + 1 } else { depth - 1 };
            depth == 0
        });
        let (end, _) = end.ok_or_else(|| Error::input("a `<` is not closed"))?;
        Ok(self.take(end + 1))
    }
}
