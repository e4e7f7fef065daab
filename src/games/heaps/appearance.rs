//! Heaps of counters in pictures and in words. A [`Row`](super::row::Row) shows itself.

use super::row::Pieces;
use super::{HeapMove, HeapRules};
use crate::error::Result;
use crate::picture::{Drawing, counters};
use crate::tables::{Appearance, Family};
use crate::text::joined;
use crate::theory::Heap;

impl Appearance for HeapRules {
    fn picture(&self, heap: &Heap, marked: Option<&HeapMove>) -> Result<Drawing> {
        counters::draw(*heap, marked.map(HeapMove::leave))
    }

    fn lines(&self, heap: &Heap) -> Vec<String> {
        counters::lines(*heap)
    }

    fn move_in_words(&self, heap: &Heap, step: &HeapMove) -> String {
        match (step.take().0, step.leave()) {
            (take, [] | [_]) => format!("take {take} from {heap}"),
            (0, [first @ .., last]) => {
                format!("split {heap} into {} and {last}", joined(first, ", "))
            }
            (take, [first @ .., last]) => {
                format!("take {take} from {heap}, leaving {} and {last}", joined(first, ", "))
            }
        }
    }

    fn move_help(&self) -> &'static str {
        match Pieces::of(self) {
            Some(Pieces::Pins) => "Write the numbers of the pins to take.",
            Some(Pieces::Pawns) => "Write the number of the column whose pawn advances.",
            None if !matches!(self, Self::Nim | Self::Subtraction(_)) => {
                "Write a heap and what you leave of it, as `HEAP -> A+B`, or say it in words."
            }
            None => Self::MOVE_HELP,
        }
    }
}
