//! Two heaps as a state or as a move, and their ranking.

use std::fmt;

use crate::base::error::Result;
use crate::games::traits::{Field, Fields, Game, Ranking, TableSpec};
use crate::notation::{Bound, Cursor, TypedMove, read_numbers};
use crate::theory::{Heap, Index, triangle};

/// The two heaps of a game such as Wythoff's, or what a move takes from each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair(pub Heap, pub Heap);

impl Pair {
    pub(crate) fn new(first: u64, second: u64) -> Self {
        Self(Heap(first), Heap(second))
    }

    pub(crate) fn sorted(self) -> Self {
        Self(self.0.min(self.1), self.0.max(self.1))
    }

    pub(crate) fn less(self, take: Self) -> Self {
        Self::new(self.0.0 - take.0.0, self.1.0 - take.1.0)
    }

    /// What must be taken to leave these heaps; `None` if one of them is larger than it is now.
    pub(crate) fn taking_to(self, first: u64, second: u64) -> Option<Self> {
        Some(Self::new(self.0.0.checked_sub(first)?, self.1.0.checked_sub(second)?))
    }

    /// Reads the two heaps. Any other count is refused, with the game's name and the example.
    pub(crate) fn read(cursor: &mut Cursor<'_>, game: &str, example: &str) -> Result<Self> {
        let cause = format_args!("{game} has exactly two heaps");
        let heaps = read_numbers(cursor, 2..=2, cause, example)?;
        Ok(Self::new(heaps[0], heaps[1]))
    }

    pub(crate) fn write_move(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0.0, self.1.0) {
            (take, 0) => write!(f, "take {take} from the first heap"),
            (0, take) => write!(f, "take {take} from the second heap"),
            (first, second) if first == second => write!(f, "take {first} from both heaps"),
            (first, second) => {
                write!(f, "take {first} from the first heap and {second} from the second")
            }
        }
    }

    /// What a player means to take from these heaps.
    pub(crate) fn read_move(self, typed: &TypedMove<'_>) -> Option<Self> {
        let says_any = |words: &[&str]| words.iter().any(|word| typed.says(word));
        let names_the_first_first = typed.says_in_order("first", "second");
        match typed.numbers[..] {
            _ if says_any(&["bite", "pin"]) => None,
            [take] if says_any(&["both", "each", "diag"]) => Some(Self::new(take, take)),
            [take] if says_any(&["first", "left"]) => Some(Self::new(take, 0)),
            [take] if says_any(&["second", "down"]) => Some(Self::new(0, take)),
            [take, 1] if typed.says("from heap") => Some(Self::new(take, 0)),
            [take, 2] if typed.says("from heap") => Some(Self::new(0, take)),
            [first, second] if typed.says("to ") => self.taking_to(first, second),
            [first, second] if names_the_first_first || !says_any(&["from", ">"]) => {
                Some(Self::new(first, second))
            }
            [a, b, first, second] if Self::new(a, b) == self => self.taking_to(first, second),
            _ => None,
        }
    }

    pub(crate) fn move_fields(self) -> Fields {
        vec![("take", Field::list([self.0, self.1]))]
    }
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0, self.1)
    }
}

/// The ranking of a game on two heaps whose order does not matter.
pub struct SortedPairs {
    /// The game's name in the tables of an SQLite export.
    pub name: &'static str,
    /// The least heap, 0 or 1. As many ranks are unused, so that no table is empty.
    pub least: u64,
}

impl<G: Game<State = Pair>> Ranking<G> for SortedPairs {
    fn spec(&self) -> TableSpec {
        TableSpec {
            unit: "pair",
            unused_ranks: self.least,
            ..TableSpec::new(self.name, &["a", "b"])
        }
    }

    fn bound(&self, pair: &Pair) -> Bound {
        Bound::Heap(pair.sorted().1)
    }

    fn extent(&self, bound: Bound) -> Option<Index> {
        let last = bound.last_heap().ok()?.0.checked_sub(self.least);
        Some(self.least + last.map_or(Some(0), |last| triangle::count_to(Heap(last)))?)
    }

    fn rank(&self, pair: &Pair) -> Index {
        let Pair(small, large) = pair.sorted().less(Pair::new(self.least, self.least));
        self.least + triangle::rank(large, small)
    }

    fn unrank(&self, rank: Index) -> Pair {
        let (Heap(large), Heap(small)) = triangle::unrank(rank.saturating_sub(self.least));
        Pair::new(small + self.least, large + self.least)
    }

    fn key(&self, Pair(first, second): &Pair) -> Vec<u64> {
        vec![first.0, second.0]
    }
}
