//! Wythoff's game: take from one of two heaps, or the same number from both. In Fraenkel's
//! `wythoff(a)`, the two takes may differ by less than a.

mod board;
mod export;
mod formula;
mod plot;
mod remoteness;
mod solve;
mod table;

use self::solve::Grid;
pub use super::common::Pair;
use super::prelude::*;
use super::traits::Form;
use crate::notation::read_parameter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wythoff {
    /// Takes from both heaps differ by less than this.
    a: u64,
}

impl Wythoff {
    const CLASSIC: Self = Self { a: 1 };

    /// What each legal move takes, in ascending order.
    fn takes(self, Pair(Heap(first), Heap(second)): Pair) -> impl Iterator<Item = Pair> {
        let touching_first = (1..=first).flat_map(move |take| {
            let near = take.saturating_sub(self.a) + 1..=second.min(take + self.a - 1);
            [0].into_iter().chain(near).map(move |other| Pair::new(take, other))
        });
        (1..=second).map(|take| Pair::new(0, take)).chain(touching_first)
    }

    fn may_take(self, pair: Pair, take: Pair) -> bool {
        let Pair(Heap(less), Heap(more)) = take.sorted();
        more > 0 && (less == 0 || more - less < self.a) && take.0 <= pair.0 && take.1 <= pair.1
    }
}

impl fmt::Display for Wythoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.a {
            1 => f.write_str("wythoff"),
            a => write!(f, "wythoff({a})"),
        }
    }
}

impl Game for Wythoff {
    type State = Pair;
    type Move = Pair;

    fn moves(&self, pair: &Pair, _: &Budget) -> impl Iterator<Item = Result<Pair>> {
        self.takes(*pair).map(Ok)
    }

    fn after(&self, pair: &Pair, take: &Pair) -> Vec<Pair> {
        vec![pair.less(*take)]
    }

    fn allows(&self, pair: &Pair, take: &Pair) -> Option<bool> {
        Some(self.may_take(*pair, *take))
    }

    fn extras(&self) -> Extras<'_, Self> {
        let any = Extras {
            formula: Some(self),
            outcome_cost: OutcomeCost::MuchLower,
            ranking: Some(table::RANKING),
            exporter: Some(|rules| Box::new(*rules)),
            board: Some(self),
            ..Extras::NONE
        };
        if *self != Self::CLASSIC {
            return any;
        }
        Extras { table_solver: Some(self), searcher: Some(|_| Box::<Grid>::default()), ..any }
    }
}

impl Notation for Wythoff {
    const FAMILY: Family<Self> = Family {
        named: &[Named { names: &["wythoff"], example: "3,5", ruleset: || Self::CLASSIC }],
        forms: &[Form {
            keyword: None,
            examples: &["wythoff(2):3,7"],
            help: "As Wythoff's game, but the takes from both heaps may differ by less than that number.",
        }],
        samples: &["wythoff:[0-6],[0-6]", r"wythoff\([23]\):[0-4],[0-5]"],
        ..Family::PLAIN
    };

    fn in_words(&self) -> String {
        let both = match self.a {
            1 => "the same number from both".into(),
            a => format!("from both, two numbers that differ by less than {a}"),
        };
        format!("take any number from one of two heaps, or {both}")
    }

    fn read_ruleset(cursor: &mut Cursor<'_>) -> Result<Option<Self>> {
        Ok(read_parameter(cursor, "wythoff", "'wythoff(2):3,7'")?.map(|a| Self { a }))
    }

    fn read_states(&self, cursor: &mut Cursor<'_>, push: Push<'_, Pair>) -> Result<()> {
        push(Pair::read(cursor, "Wythoff's game", "wythoff:3,5")?)
    }

    fn write_move(take: &Pair, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        take.write_move(f)
    }

    fn read_move(&self, pair: &Pair, typed: &TypedMove<'_>) -> Option<Pair> {
        pair.read_move(typed)
    }

    fn move_fields(take: &Pair) -> Fields {
        take.move_fields()
    }

    fn move_help(&self) -> &'static str {
        "Write how many to take from each heap, as `FIRST SECOND`; or move the queen `left N`, \
        `down N`, `diagonally N` or `to COLUMN ROW`."
    }
}
