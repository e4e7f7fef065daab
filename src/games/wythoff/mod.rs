//! Wythoff's game: take from one of two heaps, or the same number from both.

mod appearance;
mod export;
mod pair;
mod plot;
mod probe;
mod remoteness;
mod solve;
mod table;

use std::fmt;

use arrayvec::ArrayVec;
use serde::Serialize;

pub use self::pair::Pair;
use crate::error::{Error, Result};
use crate::notation::{Bound, Cursor, TypedMove, number, read_list};
use crate::tables::{Context, Family, LoneRemoteness, Named, Probe};
use crate::text::JsonNumber;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wythoff;

impl fmt::Display for Wythoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("wythoff")
    }
}

impl Family for Wythoff {
    type State = Pair;
    type Step = Pair;

    const NAMED: &'static [Named<Self>] =
        &[Named { names: &["wythoff"], example: "3,5", ruleset: || Self }];
    const HAS_CHEAP_OUTCOME: bool = true;
    const MOVE_HELP: &'static str = "Write how many to take from each heap, as `FIRST SECOND`; or \
        move the queen `left N`, `down N`, `diagonally N` or `to COLUMN ROW`.";
    #[cfg(test)]
    const SAMPLES: &'static [&'static str] = &["wythoff:[0-6],[0-6]"];

    fn read_states(
        &self,
        cursor: &mut Cursor<'_>,
        push: &mut dyn FnMut(Pair) -> Result<()>,
    ) -> Result<()> {
        let refuse = |cause| Error::with_example(cause, "wythoff:3,5");
        let wrong_count = || refuse("Wythoff's game has exactly two heaps");
        let mut heaps = ArrayVec::<u64, 2>::new();
        read_list(cursor, |cursor| {
            heaps.try_push(number::read(cursor)?).map_err(|_| wrong_count())
        })?;
        if cursor.peek() == Some(':') {
            return Err(refuse("`wythoff` takes no parameter; its variants are not built in"));
        }
        let [first, second] = heaps.into_inner().map_err(|_| wrong_count())?;
        push(Pair::new(first, second))
    }

    fn read_step(&self, pair: &Pair, typed: &TypedMove<'_>) -> Option<Pair> {
        let says_any = |words: &[&str]| words.iter().any(|word| typed.says(word));
        let moving_to = |first, second| {
            Some(Pair::new(pair.0.0.checked_sub(first)?, pair.1.0.checked_sub(second)?))
        };
        match typed.numbers[..] {
            _ if says_any(&["bite", "pin"]) => None,
            [take] if says_any(&["both", "each", "diag"]) => Some(Pair::new(take, take)),
            [take] if says_any(&["first", "left"]) => Some(Pair::new(take, 0)),
            [take] if says_any(&["second", "down"]) => Some(Pair::new(0, take)),
            [take, 1] if typed.says("from heap") => Some(Pair::new(take, 0)),
            [take, 2] if typed.says("from heap") => Some(Pair::new(0, take)),
            [first, second] if typed.says("to ") => moving_to(first, second),
            [first, second] if !says_any(&["from", ">"]) => Some(Pair::new(first, second)),
            [a, b, first, second] if Pair::new(a, b) == *pair => moving_to(first, second),
            _ => None,
        }
    }

    fn write_step(Pair(first, second): &Pair, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (first.0, second.0) {
            (take, 0) => write!(f, "take {take} from the first heap"),
            (0, take) => write!(f, "take {take} from the second heap"),
            (take, _) => write!(f, "take {take} from both heaps"),
        }
    }

    fn step_fields(Pair(first, second): &Pair) -> impl Serialize {
        #[derive(Serialize)]
        struct Fields {
            take: [JsonNumber; 2],
        }
        Fields { take: [JsonNumber(first.0), JsonNumber(second.0)] }
    }

    fn in_words(&self) -> String {
        "take any number from one of two heaps, or the same number from both".into()
    }

    fn moves(&self, pair: &Pair) -> impl Iterator<Item = Pair> {
        pair.moves()
    }

    fn after(&self, pair: &Pair, take: &Pair) -> Vec<Pair> {
        vec![pair.less(*take)]
    }

    fn allows(&self, pair: &Pair, take: &Pair) -> Option<bool> {
        Some(pair.allows(*take))
    }

    fn bound(&self, pair: &Pair) -> Bound {
        Bound::Heap(pair.sorted().1)
    }

    fn lone_remoteness(&self, pair: &Pair, _: Context<'_>) -> Result<Option<LoneRemoteness<Pair>>> {
        Ok(Some(remoteness::lone(*pair)))
    }

    fn probe(&self) -> Box<dyn Probe<Self>> {
        Box::new(probe::PairProbe::new())
    }
}
