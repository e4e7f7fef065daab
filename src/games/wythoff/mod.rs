//! Wythoff's game: take from one of two heaps, or the same number from both.

mod board;
mod export;
mod formula;
mod pair;
mod plot;
mod remoteness;
mod solve;
mod table;

use std::fmt;

use arrayvec::ArrayVec;

pub use self::pair::Pair;
use self::solve::Grid;
use super::traits::{Extras, Family, Field, Fields, Game, Named, Notation, OutcomeCost};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::notation::{Cursor, TypedMove, number, read_list};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wythoff;

impl fmt::Display for Wythoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("wythoff")
    }
}

impl Game for Wythoff {
    type State = Pair;
    type Move = Pair;

    fn moves(&self, pair: &Pair, _: &Budget) -> impl Iterator<Item = Result<Pair>> {
        pair.moves().map(Ok)
    }

    fn after(&self, pair: &Pair, take: &Pair) -> Vec<Pair> {
        vec![pair.less(*take)]
    }

    fn allows(&self, pair: &Pair, take: &Pair) -> Option<bool> {
        Some(pair.allows(*take))
    }

    fn extras(&self) -> Extras<'_, Self> {
        Extras {
            formula: Some(self),
            outcome_cost: OutcomeCost::MuchLower,
            ranking: Some(self),
            table_solver: Some(self),
            exporter: Some(|_| Box::new(Self)),
            searcher: Some(|_| Box::<Grid>::default()),
            board: Some(self),
            ..Extras::NONE
        }
    }
}

impl Notation for Wythoff {
    const FAMILY: Family<Self> = Family {
        named: &[Named { names: &["wythoff"], example: "3,5", ruleset: || Self }],
        samples: &["wythoff:[0-6],[0-6]"],
        ..Family::PLAIN
    };

    fn in_words(&self) -> String {
        "take any number from one of two heaps, or the same number from both".into()
    }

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

    fn write_move(Pair(first, second): &Pair, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (first.0, second.0) {
            (take, 0) => write!(f, "take {take} from the first heap"),
            (0, take) => write!(f, "take {take} from the second heap"),
            (take, _) => write!(f, "take {take} from both heaps"),
        }
    }

    fn read_move(&self, pair: &Pair, typed: &TypedMove<'_>) -> Option<Pair> {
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

    fn move_fields(Pair(first, second): &Pair) -> Fields {
        vec![("take", Field::list([*first, *second]))]
    }

    fn move_help(&self) -> &'static str {
        "Write how many to take from each heap, as `FIRST SECOND`; or move the queen `left N`, \
        `down N`, `diagonally N` or `to COLUMN ROW`."
    }
}
