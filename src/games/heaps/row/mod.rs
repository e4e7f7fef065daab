//! A row of pins or pawns in the course of a game. Every place keeps its number.

pub mod drawing;
mod stretch;

use std::rc::Rc;

pub use self::stretch::{Pieces, Stretch};
use super::{HeapMove, HeapRules, typed_move};
use crate::family::{Playfield, Turn};
use crate::notation::TypedMove;
use crate::text::{joined, shortened};
use crate::theory::Heap;

/// A longer row is described in words.
const MOST_PLACES: u64 = 200;
const LINE_WIDTH: usize = 72;

#[derive(Clone)]
pub struct Row {
    rules: HeapRules,
    pieces: Pieces,
    length: Heap,
    /// What still stands, from left to right.
    stretches: Vec<Stretch>,
}

impl Row {
    pub fn new(rules: &HeapRules, pieces: Pieces, length: Heap) -> Self {
        Self { rules: rules.clone(), pieces, length, stretches: vec![Stretch::whole(length)] }
    }

    fn taking(&self, index: usize, taken: Stretch) -> Turn<Heap, HeapMove> {
        let (stretch, mut after) = (self.stretches[index], self.clone());
        let left = stretch.without(taken).into_iter().filter(|piece| piece.length() > Heap(0));
        after.stretches.splice(index..=index, left);
        Turn { words: stretch.move_in_words(taken, self.pieces), after: Rc::new(after) }
    }

    /// The places that a player points at in one stretch, whether or not they may be taken.
    fn pointed_at(&self, stretch: Stretch, typed: &TypedMove<'_>) -> Option<Stretch> {
        let mut places = typed.numbers.clone();
        places.sort_unstable();
        match (self.pieces, &places[..]) {
            _ if typed.says("bite") || typed.says("heap") => None,
            (Pieces::Pawns, &[column]) if !typed.says("pin") => stretch.cleared_by_pawn(column),
            (Pieces::Pawns, _) => None,
            (Pieces::Pins, _) if typed.says("pawn") || typed.says("column") => None,
            (Pieces::Pins, &[first, last]) if typed.says(" to ") => Some(Stretch { first, last }),
            (Pieces::Pins, _) => {
                let are_neighbours = places.array_windows().all(|[a, b]| a + 1 == *b);
                are_neighbours.then_some(Stretch { first: *places.first()?, last: *places.last()? })
            }
        }
    }
}

impl Playfield<Heap, HeapMove> for Row {
    fn states(&self) -> Vec<Heap> {
        if self.stretches.is_empty() {
            return vec![Heap(0)];
        }
        self.stretches.iter().map(|stretch| stretch.length()).collect()
    }

    fn lines(&self) -> Vec<String> {
        if self.length.0 > MOST_PLACES {
            let range = |stretch: &Stretch| format!("{} to {}", stretch.first, stretch.last);
            let ranges = joined(self.stretches.iter().map(range), ", ").to_string();
            return vec![format!("Still standing: {}", shortened(&ranges, 400))];
        }
        let symbols: &[&str] = match self.pieces {
            Pieces::Pins => &["I"],
            Pieces::Pawns => &["v", ".", "^"],
        };
        let gap = if self.pieces == Pieces::Pins { "." } else { " " };
        let stands = |place| self.stretches.iter().any(|stretch| stretch.places().contains(&place));
        let width = self.length.to_string().len() + 1;
        let places: Vec<u64> = (1..=self.length.0).collect();
        let mut lines = Vec::new();
        for places in places.chunks(LINE_WIDTH / width) {
            let line = |cell: &dyn Fn(u64) -> String| {
                let cells = places.iter().map(|&place| format!("{:>width$}", cell(place)));
                cells.collect::<String>().trim_end().to_owned()
            };
            for symbol in symbols {
                lines.push(line(&|place| if stands(place) { symbol } else { gap }.into()));
            }
            lines.push(line(&|place| place.to_string()));
        }
        lines
    }

    fn turn(&self, index: usize, step: &HeapMove) -> Turn<Heap, HeapMove> {
        self.taking(index, self.stretches[index].taken_by(step))
    }

    fn read(&self, typed: &str) -> Option<Turn<Heap, HeapMove>> {
        // A move may also be written as answers write it, by the lengths of the pieces.
        let is_by_length = typed.contains('>') || typed.contains("from");
        let text = if is_by_length { typed.into() } else { with_ranges_spelled_out(typed) };
        let typed = TypedMove::new(&text);
        self.stretches.iter().enumerate().find_map(|(index, &stretch)| {
            let taken = if is_by_length {
                let step = typed_move::read(&self.rules, stretch.length(), &typed)?;
                self.rules.allows(&step).then(|| stretch.taken_by(&step))?
            } else {
                self.pointed_at(stretch, &typed)?
            };
            self.rules.allows(&stretch.step_taking(taken)?).then(|| self.taking(index, taken))
        })
    }
}

/// Turns `4-5` into `4 to 5`. Without a number before it, a dash stays a minus sign.
fn with_ranges_spelled_out(typed: &str) -> String {
    match typed.split_once(['-', '–']) {
        Some((first, last)) if first.trim_end().ends_with(|c: char| c.is_ascii_digit()) => {
            format!("{first} to {last}")
        }
        _ => typed.into(),
    }
}
