//! Heaps of counters in pictures and in words. A [`Row`](super::row::Row) shows itself.

use super::{HeapMove, HeapRules};
use crate::base::error::Result;
use crate::base::text::joined;
use crate::games::traits::Board;
use crate::picture::{Drawing, counters};
use crate::theory::Heap;

impl Board<Self> for HeapRules {
    fn picture(&self, heap: &Heap, marked: Option<&HeapMove>) -> Result<Drawing> {
        counters::draw(*heap, marked.map(HeapMove::leave))
    }

    fn lines(&self, heap: &Heap) -> Vec<String> {
        counters::lines(*heap)
    }

    fn move_in_words(&self, heap: &Heap, step: &HeapMove) -> Option<String> {
        Some(match (step.take().0, step.leave()) {
            (take, [] | [_]) => format!("take {take} from {heap}"),
            (0, [first @ .., last]) => {
                format!("split {heap} into {} and {last}", joined(first, ", "))
            }
            (take, [first @ .., last]) => {
                format!("take {take} from {heap}, leaving {} and {last}", joined(first, ", "))
            }
        })
    }
}
