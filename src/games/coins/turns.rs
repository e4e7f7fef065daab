//! Which coins a move may turn.

use std::iter::from_fn;
use std::sync::Arc;

use itertools::Itertools;

use super::coin_set::CoinSet;
use super::{Coin, CoinSets};
use crate::games::heaps::SubtractionSet;
use crate::theory::Heap;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Turns {
    /// So many coins, anywhere.
    Anywhere(Arc<SubtractionSet>),
    /// So many coins in a row.
    Runs(Arc<SubtractionSet>),
    /// Three coins, equally spaced.
    Turnips,
    /// Four coins, placed symmetrically, of which one is coin 1.
    Grunt,
}

impl Turns {
    /// The first coin that can be the rightmost of a move. Every later one can be too.
    pub fn first_head(&self) -> Coin {
        match self {
            Self::Anywhere(counts) | Self::Runs(counts) => {
                counts.takes(Heap::MAX).next().unwrap_or(1)
            }
            Self::Turnips => 3,
            Self::Grunt => 4,
        }
    }

    /// The moves whose rightmost coin is this one.
    pub fn ending_at(&self, head: Coin) -> CoinSets<'_> {
        match self {
            Self::Anywhere(counts) => {
                let is_move = move |coins: &[Coin]| counts.allows(coins.len() as u64, Heap(head));
                // The coins from 1 to the next must be enough to reach an allowed count.
                let next = move |coins: &[Coin], from: Coin| {
                    let count = coins.len() as u64;
                    let enough = counts.takes(Heap(head)).find(|&allowed| allowed > count)?;
                    Some(from.max(enough - count))
                };
                Box::new(subsets(head, is_move, next))
            }
            Self::Runs(counts) => Box::new(
                counts.takes(Heap(head)).map(move |count| CoinSet::run(head + 1 - count..=head)),
            ),
            Self::Turnips => Box::new((head / 2 + 1..head).map(move |middle| turnip(middle, head))),
            Self::Grunt => Box::new(grunt_thirds(head).map(move |third| grunt(third, head))),
        }
    }

    pub fn allows(&self, coins: &CoinSet) -> bool {
        let (count, head) = (coins.count(), coins.last());
        let few = coins.iter().take(5).collect_vec();
        match (self, &few[..]) {
            (Self::Anywhere(counts), _) => counts.allows(count, Heap(head)),
            (Self::Runs(counts), _) => {
                counts.allows(count, Heap(head)) && coins.runs().count() == 1
            }
            (Self::Turnips, &[first, middle, _]) => first + head == 2 * middle,
            (Self::Grunt, &[1, second, third, _]) => second + third == 1 + head,
            _ => false,
        }
    }

    /// The coins that a player clicks to make the move: of a run, only its ends.
    pub fn clicked(&self, coins: &CoinSet) -> Vec<Coin> {
        match self {
            Self::Runs(_) => {
                coins.runs().flat_map(|run| [*run.start(), *run.end()]).dedup().collect()
            }
            _ => coins.iter().collect(),
        }
    }
}

pub fn turnip(middle: Coin, head: Coin) -> CoinSet {
    CoinSet::from_iter([2 * middle - head, middle, head])
}

pub fn grunt_thirds(head: Coin) -> impl Iterator<Item = Coin> {
    head.div_ceil(2) + 1..head
}

pub fn grunt(third: Coin, head: Coin) -> CoinSet {
    CoinSet::from_iter([1, 1 + head - third, third, head])
}

/// Walks the sets that end at the head, in order, and gives those that are moves. Both functions
/// take the coins so far, descending. `next` gives the least coin from some place on that is worth
/// adding; one that is not below the last counts as none.
pub fn subsets(
    head: Coin,
    is_move: impl Fn(&[Coin]) -> bool,
    next: impl Fn(&[Coin], Coin) -> Option<Coin>,
) -> impl Iterator<Item = CoinSet> {
    let mut coins = vec![head];
    from_fn(move || {
        while !coins.is_empty() {
            let found = is_move(&coins).then(|| coins.iter().copied().collect());
            let mut from = 1;
            while let Some(&last) = coins.last() {
                if let Some(coin) = next(&coins, from).filter(|&coin| coin < last) {
                    coins.push(coin);
                    break;
                }
                coins.pop();
                from = last + 1;
            }
            if found.is_some() {
                return found;
            }
        }
        None
    })
}
