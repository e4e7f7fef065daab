//! A row as text: spelled out in a position, as in `kayles:IXIII`, and as a board for `play`.

use std::fmt::{self, Write};

use super::{Pieces, Row, Stretch};
use crate::base::error::{Error, Result};
use crate::base::text::{joined, quoted, shortened};
use crate::games::heaps::HeapRules;
use crate::notation::{Cursor, is_space};
use crate::theory::Heap;

const EXAMPLE: &str = "kayles:IXIIIII";
/// A longer row is described in words.
const MOST_PLACES: u64 = 200;
const LINE_WIDTH: usize = 72;

fn is_piece(symbol: char) -> bool {
    matches!(symbol, 'I' | 'i')
}

fn is_gap(symbol: char) -> bool {
    matches!(symbol, 'X' | 'x' | '.')
}

fn read_word<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    cursor.rest();
    cursor.take_while(|c| !is_space(c) && !"+,;".contains(c))
}

impl Row {
    /// Whether a row is spelled out here.
    pub fn starts(mut cursor: Cursor<'_>) -> bool {
        cursor.rest();
        let has_symbols = !cursor.take_while(|c| is_piece(c) || is_gap(c)).is_empty();
        has_symbols && cursor.touching().is_none_or(|c| is_space(c) || "+,;".contains(c))
    }

    /// Reads a row that is spelled out. At any other text it leaves the cursor where it is.
    pub fn read(rules: &HeapRules, cursor: &mut Cursor<'_>) -> Result<Option<Self>> {
        let refuse = |cause: String| Err(Error::with_example(cause, EXAMPLE));
        let pieces = match (Self::starts(*cursor), Pieces::of(rules)) {
            (true, Some(pieces)) => pieces,
            (true, None) => {
                let name = quoted(&rules.to_string());
                return refuse(format!("{name} is not played on a row, so its heaps are numbers"));
            }
            (false, Some(_)) if cursor.peek().is_some_and(char::is_alphabetic) => {
                let word = quoted(read_word(cursor));
                return refuse(format!(
                    "{word} is neither a number nor a row, which has only `I`, and `X` or `.` for a gap"
                ));
            }
            (false, _) => return Ok(None),
        };
        let symbols = read_word(cursor);
        if cursor.peek().is_some_and(|next| next != '+') {
            return refuse(format!(
                "cannot read {}: a row has no spaces or commas, and a `+` comes before the next",
                quoted(cursor.rest())
            ));
        }
        let mut runs: Vec<Stretch> = Vec::new();
        for (place, _) in (1..).zip(symbols.chars()).filter(|(_, symbol)| is_piece(*symbol)) {
            match runs.last_mut() {
                Some(run) if run.last + 1 == place => run.last = place,
                _ => runs.push(Stretch::single(place)),
            }
        }
        let length = Heap(symbols.len() as u64);
        Ok(Some(Self { rules: rules.clone(), pieces, length, runs, is_spelled_out: true }))
    }

    /// The row as a position, after a move at some place if one is given.
    pub fn spelled_out(&self, move_at: Option<Stretch>) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            write!(f, "{}:", self.rules)?;
            (1..=self.length.0).try_for_each(|place| {
                let is_left = self.stands(place) && !self.falls(place, move_at);
                f.write_char(if is_left { 'I' } else { 'X' })
            })
        })
    }

    /// The board, with the number of each place below it.
    pub fn lines(&self) -> Vec<String> {
        if self.length.0 > MOST_PLACES {
            let range = |run: &Stretch| format!("{} to {}", run.first, run.last);
            let ranges = joined(self.runs.iter().map(range), ", ").to_string();
            return vec![format!("Still standing: {}", shortened(&ranges, 400))];
        }
        let (symbols, gap): (&[&str], _) = match self.pieces {
            Pieces::Pins => (&["I"], "."),
            Pieces::Pawns => (&["v", ".", "^"], " "),
        };
        let width = self.length.to_string().len() + 1;
        let places: Vec<u64> = (1..=self.length.0).collect();
        let mut lines = Vec::new();
        for places in places.chunks(LINE_WIDTH / width) {
            let line = |cell: &dyn Fn(u64) -> String| {
                let cells = places.iter().map(|&place| format!("{:>width$}", cell(place)));
                cells.collect::<String>().trim_end().to_owned()
            };
            for symbol in symbols {
                lines.push(line(&|place| if self.stands(place) { symbol } else { gap }.into()));
            }
            lines.push(line(&|place| place.to_string()));
        }
        lines
    }
}
