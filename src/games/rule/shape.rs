//! What a rule's states look like, and their ranks.
//!
//! States are ranked by their largest number, so that a table can grow. Those with the same one
//! are in lexicographic order, or, if their numbers are unordered, in colexicographic order. Either
//! way a move that raises no number lowers the rank.

use std::fmt;
use std::ops::Range;

use arrayvec::ArrayVec;

use crate::base::limits::RULE_NUMBERS;

pub type Numbers = ArrayVec<i64, RULE_NUMBERS>;
/// A state's place in its table.
pub type Rank = u32;
/// Stands for the rank of a state that is past every table.
pub const UNRANKED: Rank = Rank::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    numbers: usize,
    is_unordered: bool,
    /// A state has a rank if all its numbers are below this.
    limit: u64,
}

impl Shape {
    pub fn new(numbers: usize, is_unordered: bool) -> Self {
        let shape = Self { numbers, is_unordered: is_unordered && numbers > 1, limit: 1 << 32 };
        Self { limit: shape.side_within(u64::from(UNRANKED) - 1), ..shape }
    }

    #[inline]
    pub fn numbers(self) -> usize {
        self.numbers
    }

    #[inline]
    pub fn is_unordered(self) -> bool {
        self.is_unordered
    }

    /// How many states have all their numbers below `side`, or `u64::MAX` if there are more.
    pub fn count_below(self, side: u64) -> u64 {
        if self.is_unordered {
            multisets(side, self.numbers)
        } else {
            side.saturating_pow(self.numbers as u32)
        }
    }

    /// How many states have no number above `last`; `None` unless all of them have a rank.
    pub fn extent(self, last: u64) -> Option<Rank> {
        (last < self.limit).then(|| self.count_below(last + 1) as Rank)
    }

    /// The largest side with at most this many states below it.
    pub fn side_within(self, states: u64) -> u64 {
        if self.numbers == 1 {
            return states;
        }
        last_where(0..self.limit + 1, |side| self.count_below(side) <= states)
    }

    /// The numbers are not negative, and if their order does not count they are ascending.
    #[inline(always)]
    pub fn rank(self, state: &[i64]) -> Rank {
        let largest = state.iter().fold(0, |largest, &number| largest.max(number)) as u64;
        if largest >= self.limit {
            return UNRANKED;
        }
        let numbers = state.iter().map(|&number| number as u64);
        let rank = match *state {
            [_] => largest,
            _ if self.is_unordered => {
                let count = |side, size| (0..size).fold(1, |count, i| count * (side + i) / (i + 1));
                numbers.zip(1..).map(|(number, size)| count(number, size)).sum()
            }
            [a, b] => largest * largest + (if a < b { a } else { a + b }) as u64,
            _ => {
                // Of the states before it in its box, those in the next smaller box are counted
                // with that box.
                let (mut smaller_box, mut before, mut smaller_before) = (1, 0, 0);
                let mut is_past_largest = false;
                for number in numbers {
                    smaller_box *= largest;
                    before = before * (largest + 1) + number;
                    smaller_before =
                        smaller_before * largest + if is_past_largest { 0 } else { number };
                    is_past_largest |= number == largest;
                }
                smaller_box + before - smaller_before
            }
        };
        rank as Rank
    }

    pub fn unrank(self, rank: Rank) -> Numbers {
        let largest = self.side_within(rank.into());
        let (mut rest, mut state) = (u64::from(rank) - self.count_below(largest), Numbers::new());
        if self.is_unordered {
            state.push(largest as i64);
            for size in (1..self.numbers).rev() {
                let number = last_where(0..largest + 1, |side| multisets(side, size) <= rest);
                rest -= multisets(number, size);
                state.insert(0, number as i64);
            }
            return state;
        }
        for later in (0..self.numbers as u32).rev() {
            let lacks_largest = !state.contains(&(largest as i64));
            let endings =
                (largest + 1).pow(later) - if lacks_largest { largest.pow(later) } else { 0 };
            let number = rest.checked_div(endings).map_or(largest, |number| number.min(largest));
            rest -= number * endings;
            state.push(number as i64);
        }
        state
    }

    /// Goes on to the state of the next rank.
    #[inline]
    pub fn advance(self, state: &mut [i64]) {
        let last = state.len() - 1;
        if self.is_unordered || last == 0 {
            let place = state.array_windows().position(|[a, b]| a < b).unwrap_or(last);
            state[place] += 1;
            state[..place].iter_mut().for_each(|number| *number = 0);
            return;
        }
        let largest = state.iter().fold(0, |largest, &number| largest.max(number));
        let place = state.iter().rposition(|&number| number < largest);
        state[place.map_or(0, |place| place + 1)..].iter_mut().for_each(|number| *number = 0);
        match place {
            Some(place) => state[place] += 1,
            None => state[last] = largest + 1,
        }
        if state.iter().all(|&number| number < largest) {
            state[last] = largest;
        }
    }

    /// Goes on in lexicographic order among the states with no number above `last`, unless this is
    /// the last of them.
    pub fn advance_in_box(self, state: &mut [i64], last: i64) -> bool {
        let Some(place) = state.iter().rposition(|&number| number < last) else { return false };
        state[place] += 1;
        let least = if self.is_unordered { state[place] } else { 0 };
        state[place + 1..].fill(least);
        true
    }
}

/// How many multisets of this size have their numbers below `side`, or `u64::MAX` if more do.
fn multisets(side: u64, size: usize) -> u64 {
    let grow = |count: u64, i| Some(count.checked_mul(side + i)? / (i + 1));
    (0..size as u64).try_fold(1, grow).unwrap_or(u64::MAX)
}

/// The last number of the range that passes a test, which its first numbers do.
fn last_where(mut range: Range<u64>, passes: impl Fn(u64) -> bool) -> u64 {
    while range.end - range.start > 1 {
        let middle = range.start.midpoint(range.end);
        if passes(middle) { range.start = middle } else { range.end = middle }
    }
    range.start
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.numbers {
            1 => f.write_str("one number"),
            count if self.is_unordered => write!(f, "{count} numbers in `{{ }}`"),
            count => write!(f, "{count} numbers in `( )`"),
        }
    }
}
