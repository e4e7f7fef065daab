//! One line of text in a picture.

use super::{Colour, Drawing, Pixels, Point};
use crate::base::text::{printable, shortened};

const MOST_CHARACTERS: usize = 110;

/// Which part of a line stands at its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub(super) words: String,
    pub(super) size: Pixels,
    pub(super) colour: Colour,
    pub(super) anchor: Anchor,
    pub(super) is_bold: bool,
    pub(super) runs_upwards: bool,
}

impl Text {
    pub(super) const USUAL_SIZE: Pixels = 13.0;

    /// A long text is shortened, and control characters are written as escapes.
    pub fn new(words: impl ToString) -> Self {
        Self {
            words: printable(&shortened(&words.to_string(), MOST_CHARACTERS)).into_owned(),
            size: Self::USUAL_SIZE,
            colour: Colour::INK,
            anchor: Anchor::Start,
            is_bold: false,
            runs_upwards: false,
        }
    }

    /// A small, faint, centred number or name, as along the edge of a board.
    pub fn label(words: impl ToString) -> Self {
        Self::new(words).sized(11.0).coloured(Colour::FAINT_INK).centred()
    }

    pub fn sized(self, size: Pixels) -> Self {
        Self { size, ..self }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    pub fn centred(self) -> Self {
        Self { anchor: Anchor::Middle, ..self }
    }

    pub fn right_aligned(self) -> Self {
        Self { anchor: Anchor::End, ..self }
    }

    pub fn upwards(self) -> Self {
        Self { runs_upwards: true, ..self }
    }

    /// A generous estimate, since the reader of an SVG chooses the font.
    pub fn width(&self) -> Pixels {
        let ems = |c: char| match c {
            ' ' | ',' | '.' | ':' | '\'' | '(' | ')' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' => 0.38,
            'm' | 'w' | 'M' | 'W' | '@' | '%' | '\u{2000}'.. => 1.0,
            'A'..='Z' | '+' | '<' | '>' | '=' | '&' | '#' | '^' => 0.8,
            _ => 0.64,
        };
        let weight = if self.is_bold { 1.14 } else { 1.0 };
        self.words.chars().map(ems).sum::<f64>() * self.size * weight
    }

    /// How far the baseline lies below the middle of a digit.
    pub(super) fn baseline(&self) -> Pixels {
        0.36 * self.size
    }
}

impl From<Text> for Drawing {
    fn from(text: Text) -> Self {
        let mut drawing = Self::new(text.width(), 1.4 * text.size);
        drawing.write(Point::new(0.0, 0.7 * text.size), Text { anchor: Anchor::Start, ..text });
        drawing
    }
}
