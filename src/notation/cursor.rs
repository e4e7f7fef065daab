//! A place in the text being read.

#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    rest: &'a str,
}

/// Spaces of any width, including those of none that pasted text brings along.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    /// What is left, after any spaces.
    pub fn rest(&mut self) -> &'a str {
        if !self.rest.as_bytes().first().is_some_and(u8::is_ascii_graphic) {
            self.take_while(is_space);
        }
        self.rest
    }

    /// What is left, with any spaces.
    pub fn untrimmed_rest(&self) -> &'a str {
        self.rest
    }

    pub fn at_end(&mut self) -> bool {
        self.rest().is_empty()
    }

    /// The next character that is no space.
    pub fn peek(&mut self) -> Option<char> {
        self.rest().chars().next()
    }

    /// The very next character, even a space.
    pub fn touching(&self) -> Option<char> {
        self.rest.chars().next()
    }

    /// Skips `wanted` and the spaces before it, or stays put.
    pub fn eat(&mut self, wanted: char) -> bool {
        self.eat_any(&[wanted]).is_some()
    }

    pub fn eat_any(&mut self, wanted: &[char]) -> Option<char> {
        let mut ahead = *self;
        let found = ahead.peek().filter(|next| wanted.contains(next))?;
        self.rest = &ahead.rest[found.len_utf8()..];
        Some(found)
    }

    /// Skips `wanted`, in any letter case, if it comes at once.
    pub fn eat_touching(&mut self, wanted: &str) -> bool {
        let found =
            self.rest.get(..wanted.len()).is_some_and(|next| next.eq_ignore_ascii_case(wanted));
        if found {
            self.rest = &self.rest[wanted.len()..];
        }
        found
    }

    pub fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !accept(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// The text between an earlier place and this one.
    pub fn since(&self, start: Self) -> &'a str {
        &start.rest[..start.rest.len() - self.rest.len()]
    }

    /// The word that comes next, for messages.
    pub fn word(mut self) -> &'a str {
        let rest = self.rest();
        let word = self.take_while(|c| !is_space(c) && !",;:".contains(c));
        if word.is_empty() { rest } else { word }
    }
}
