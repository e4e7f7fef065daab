//! Fibonacci Nim: take from one heap at most twice what was just taken.

mod appearance;
mod probe;
mod table;
mod values;
mod zeckendorf;

use std::fmt;

use arrayvec::ArrayVec;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::notation::{Bound, Cursor, TypedMove, number, read_list};
use crate::tables::{Family, Named, Probe};
use crate::text::JsonNumber;
use crate::theory::Heap;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FibonacciNim;

/// A heap, and the most that may be taken from it now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    heap: Heap,
    /// Never more than the heap.
    limit: Heap,
}

impl State {
    fn new(heap: u64, limit: u64) -> Self {
        Self { heap: Heap(heap), limit: Heap(limit.min(heap)) }
    }

    /// The start of a game, whose first move may not take the whole heap.
    fn opening(heap: u64) -> Self {
        Self::new(heap, heap.saturating_sub(1))
    }

    fn after(self, Heap(take): Heap) -> Self {
        Self::new(self.heap.0 - take, 2 * take)
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::opening(self.heap.0) {
            write!(f, "{}", self.heap)
        } else {
            write!(f, "{},{}", self.heap, self.limit)
        }
    }
}

impl fmt::Display for FibonacciNim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("fibonacci-nim")
    }
}

impl Family for FibonacciNim {
    type State = State;
    /// How many counters are taken.
    type Step = Heap;

    const NAMED: &'static [Named<Self>] =
        &[Named { names: &["fibonacci-nim"], example: "43", ruleset: || Self }];
    const HAS_CHEAP_OUTCOME: bool = true;
    const MOVE_HELP: &'static str = "Write how many to take.";
    #[cfg(test)]
    const SAMPLES: &'static [&'static str] = &["fibonacci-nim:1?[0-9](,[0-9])?"];

    fn read_states(
        &self,
        cursor: &mut Cursor<'_>,
        push: &mut dyn FnMut(State) -> Result<()>,
    ) -> Result<()> {
        let too_many = |_| {
            let cause = "Fibonacci Nim has one heap, and perhaps the most that may be taken now";
            Error::with_example(cause, "fibonacci-nim:43 or fibonacci-nim:30,4")
        };
        let mut numbers = ArrayVec::<u64, 2>::new();
        read_list(cursor, |cursor| numbers.try_push(number::read(cursor)?).map_err(too_many))?;
        let heap = numbers[0];
        push(numbers.get(1).map_or(State::opening(heap), |&limit| State::new(heap, limit)))
    }

    fn read_step(&self, state: &State, typed: &TypedMove<'_>) -> Option<Heap> {
        match typed.numbers[..] {
            [take] => Some(Heap(take)),
            [take, from] if typed.says("from") && from == state.heap.0 => Some(Heap(take)),
            [from, left] if typed.says(">") && from == state.heap.0 => {
                from.checked_sub(left).map(Heap)
            }
            _ => None,
        }
    }

    fn write_step(take: &Heap, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "take {take}")
    }

    fn step_fields(take: &Heap) -> impl Serialize {
        #[derive(Serialize)]
        struct Fields {
            take: JsonNumber,
        }
        Fields { take: JsonNumber(take.0) }
    }

    fn in_words(&self) -> String {
        "take from the heap at most twice what was just taken, and on the first move anything but \
         the whole heap; a second number says the most that may be taken now"
            .into()
    }

    fn moves(&self, state: &State) -> impl Iterator<Item = Heap> {
        (1..=state.limit.0).map(Heap)
    }

    fn after(&self, state: &State, take: &Heap) -> Vec<State> {
        vec![state.after(*take)]
    }

    fn allows(&self, state: &State, take: &Heap) -> Option<bool> {
        Some((Heap(1)..=state.limit).contains(take))
    }

    fn is_empty(&self, state: &State) -> bool {
        state.heap == Heap(0)
    }

    fn bound(&self, state: &State) -> Bound {
        Bound::Heap(state.heap)
    }

    fn probe(&self) -> Box<dyn Probe<Self>> {
        Box::new(probe::StateProbe::new())
    }
}
