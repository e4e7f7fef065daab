//! Sets of coins. They are kept as runs, since one move in Ruler can turn 2^62 coins.

use std::cmp::{Ordering, Reverse};
use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::Coin;
use crate::base::limits::COMPONENTS;
use crate::base::text::joined;
use crate::games::prelude::*;
use crate::notation::{number, read_list};

/// A longer run is written by its ends, in text and in JSON.
const LISTED_IN_TEXT: u64 = 12;
const LISTED_IN_JSON: u64 = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CoinSet {
    /// Ascending: for each run, the coin before it and its last coin.
    ends: Arc<[Coin]>,
}

impl CoinSet {
    pub fn run(coins: RangeInclusive<Coin>) -> Self {
        Self { ends: [coins.start() - 1, *coins.end()].into() }
    }

    /// Two runs that meet share an end, which cancels.
    fn with_ends(ascending: impl Iterator<Item = Coin>) -> Self {
        let ends = ascending.dedup_with_count().filter(|(count, _)| count % 2 == 1);
        Self { ends: ends.map(|(_, end)| end).collect() }
    }

    /// The coins that are in just one of the sets.
    pub fn turned(&self, other: &Self) -> Self {
        Self::with_ends(self.ends().merge(other.ends()))
    }

    pub fn ends(&self) -> impl Iterator<Item = Coin> {
        self.ends.iter().copied()
    }

    pub fn runs(&self) -> impl DoubleEndedIterator<Item = RangeInclusive<Coin>> + Clone {
        self.ends.as_chunks().0.iter().map(|&[before, last]| before + 1..=last)
    }

    pub fn iter(&self) -> impl Iterator<Item = Coin> + Clone {
        self.runs().flatten()
    }

    pub fn iter_from(&self, first: Coin) -> impl Iterator<Item = Coin> {
        self.runs().flat_map(move |run| first.max(*run.start())..=*run.end())
    }

    /// The rightmost coin, or 0 if there is none.
    pub fn last(&self) -> Coin {
        self.ends.last().copied().unwrap_or(0)
    }

    pub fn count(&self) -> u64 {
        self.runs().map(|run| length(&run)).sum()
    }

    pub fn contains(&self, coin: Coin) -> bool {
        self.ends.partition_point(|&end| end < coin) % 2 == 1
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.ends)
    }

    /// Reads numbers and ranges in any order, such as `9,3,5..7`.
    pub fn read(cursor: &mut Cursor<'_>, example: &str) -> Result<Self> {
        let (mut runs, refuse) =
            (Vec::new(), |cause: String| Err(Error::with_example(cause, example)));
        read_list(cursor, |cursor| {
            let first = number::read(cursor)?;
            let last = if cursor.eat_touching("..") { number::read(cursor)? } else { first };
            runs.push((first, last));
            match first {
                0 => refuse("there is no coin 0: coins count from 1".into()),
                _ if last < first => refuse(format!("the range {first}..{last} runs backwards")),
                _ if runs.len() > COMPONENTS => refuse(format!(
                    "the list has more than the limit of {COMPONENTS} coins and ranges"
                )),
                _ => Ok(()),
            }
        })?;
        runs.sort_unstable();
        if let Some([_, (twice, _)]) = runs.array_windows().find(|[one, next]| next.0 <= one.1) {
            refuse(format!("coin {twice} is listed twice"))?;
        }
        Ok(Self::with_ends(runs.into_iter().flat_map(|(first, last)| [first - 1, last])))
    }

    /// The coins that a player names, among any words.
    pub fn read_typed(text: &str) -> Option<Self> {
        let text = text.replace(" to ", "..").replace('-', "..").replace("and", " ");
        let list = text.trim_matches(|c: char| !c.is_ascii_digit());
        crate::notation::whole(list, "", |cursor| Self::read(cursor, "")).ok()
    }

    pub fn field(&self) -> Field {
        let items = self.runs().flat_map(|run| match length(&run) {
            ..=LISTED_IN_JSON => run.map(Field::from).collect(),
            _ => vec![Field::Text(format!("{}..{}", run.start(), run.end()))],
        });
        Field::List(items.collect())
    }
}

fn length(run: &RangeInclusive<Coin>) -> u64 {
    run.end() + 1 - run.start()
}

/// The coins are distinct, and in any order.
impl FromIterator<Coin> for CoinSet {
    fn from_iter<I: IntoIterator<Item = Coin>>(coins: I) -> Self {
        Self::with_ends(coins.into_iter().sorted_unstable().flat_map(|coin| [coin - 1, coin]))
    }
}

/// By the rightmost coin first, as if each set were a binary number.
impl Ord for CoinSet {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |run: RangeInclusive<Coin>| (*run.end(), Reverse(*run.start()));
        self.runs().rev().map(key).cmp(other.runs().rev().map(key))
    }
}

impl PartialOrd for CoinSet {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for CoinSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |run: RangeInclusive<Coin>| {
            fmt::from_fn(move |f| match length(&run) {
                ..=LISTED_IN_TEXT => joined(run.clone(), ",").fmt(f),
                _ => write!(f, "{}..{}", run.start(), run.end()),
            })
        };
        joined(self.runs().map(text), ",").fmt(f)
    }
}
