//! Fibonacci Nim as text.

use super::{FibonacciNim, State};
use crate::games::prelude::*;

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::opening(self.heap.0) {
            write!(f, "{}", self.heap)
        } else {
            write!(f, "{},{}", self.heap, self.limit)
        }
    }
}

impl Notation for FibonacciNim {
    const FAMILY: Family<Self> = Family {
        named: &[Named { names: &["fibonacci-nim"], example: "43", ruleset: || Self }],
        samples: &["fibonacci-nim:1?[0-9](,[0-9])?"],
        ..Family::PLAIN
    };

    fn in_words(&self) -> String {
        "take from the heap at most twice what was just taken, and on the first move anything but \
         the whole heap; a second number says the most that may be taken now"
            .into()
    }

    fn read_states(&self, cursor: &mut Cursor<'_>, push: Push<'_, State>) -> Result<()> {
        let cause = "Fibonacci Nim has one heap, and perhaps the most that may be taken now";
        let numbers = read_numbers(cursor, 1..=2, cause, "fibonacci-nim:43 or fibonacci-nim:30,4")?;
        let heap = numbers[0];
        push(numbers.get(1).map_or(State::opening(heap), |&limit| State::new(heap, limit)))
    }

    fn write_move(take: &Heap, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "take {take}")
    }

    fn read_move(&self, state: &State, typed: &TypedMove<'_>) -> Option<Heap> {
        match typed.numbers[..] {
            [take] => Some(Heap(take)),
            [take, from] if typed.says("from") && from == state.heap.0 => Some(Heap(take)),
            [from, left] if typed.says(">") && from == state.heap.0 => {
                from.checked_sub(left).map(Heap)
            }
            _ => None,
        }
    }

    fn move_fields(take: &Heap) -> Fields {
        vec![("take", Field::from(*take))]
    }

    fn move_help(&self) -> &'static str {
        "Write how many to take."
    }
}
