//! The lone heads that have a formula, and the moves of a given worth at any size.

use std::iter::successors;

use super::coin_set::CoinSet;
use super::turns::Turns;
use super::{Coin, CoinSets, turnips};
use crate::games::heaps::{Span, SubtractionSet};
use crate::theory::{Heap, Nimber};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Law {
    /// Turning Turtles, or without `single` Twins: the coins count from 1, or from 0.
    Counting {
        single: bool,
    },
    /// Mock Turtles, or without `fewer` Triplets, where two coins of value 0 come first.
    Odious {
        fewer: bool,
    },
    /// Ruler, with runs of at most this many coins.
    Ruler {
        longest: u64,
    },
    Turnips,
}

/// The numbers with an odd count of binary ones, by their index from 0.
pub fn odious(index: u64) -> Nimber {
    Nimber(2 * index + u64::from(index.count_ones().is_multiple_of(2)))
}

/// The XOR of the numbers below this one.
fn xor_below(end: u64) -> u64 {
    [0, end.wrapping_sub(1), 1, end][end as usize % 4]
}

impl Law {
    pub fn of(turns: &Turns) -> Option<Self> {
        let range = |counts: &SubtractionSet| match counts {
            SubtractionSet::Finite(spans) if let [Span { first, last }] = spans[..] => {
                Some((first, last))
            }
            SubtractionSet::Cofinite { excluded, .. } if excluded.is_empty() => {
                Some((1, Heap::MAX.0))
            }
            _ => None,
        };
        match turns {
            Turns::Anywhere(counts) => match range(counts)? {
                (1, 1) => Some(Self::Ruler { longest: 1 }),
                (first @ (1 | 2), 2) => Some(Self::Counting { single: first == 1 }),
                (first @ (1 | 3), 3) => Some(Self::Odious { fewer: first == 1 }),
                _ => None,
            },
            Turns::Runs(counts) => range(counts)
                .filter(|&(first, _)| first == 1)
                .map(|(_, longest)| Self::Ruler { longest }),
            Turns::Turnips => Some(Self::Turnips),
            Turns::Grunt => None,
        }
    }

    /// Completes "A lone head at coin n is worth".
    pub fn in_words(self) -> String {
        match self {
            Self::Counting { single: true } => "n".into(),
            Self::Counting { single: false } => "n - 1".into(),
            Self::Odious { fewer: true } => "the n-th odious number (1, 2, 4, 7, 8, ...)".into(),
            Self::Odious { fewer: false } => {
                "0, 0, and then the odious numbers (1, 2, 4, 7, 8, ...)".into()
            }
            Self::Ruler { longest } => {
                let cap = format!(", but at most {}", 1_u64 << longest.ilog2());
                let cap = if longest < Heap::MAX.0 { &cap } else { "" };
                format!("the largest power of 2 that divides n{cap}")
            }
            Self::Turnips => {
                "the k-th odious number, if the last 2 of n - 1 in base 3 is the k-th \
                digit\nfrom the right, and 0 if it has no 2"
                    .into()
            }
        }
    }

    /// The value of heads at all the coins from 1 to this one.
    pub fn up_to(self, last: Coin) -> Nimber {
        match self {
            Self::Counting { single } => Nimber(xor_below(last + u64::from(single))),
            Self::Odious { fewer } => {
                let count = last.saturating_sub(if fewer { 0 } else { 2 });
                let indices = xor_below(count);
                Nimber(2 * indices + (count + u64::from(indices.count_ones())) % 2)
            }
            Self::Ruler { longest } => {
                let last = last % (2 << longest.ilog2());
                Nimber(last ^ last >> 1)
            }
            Self::Turnips => turnips::up_to(last),
        }
    }

    /// Each value with how many of the coins up to this one have it; `None` if the values all differ.
    pub fn histogram(self, last: Coin) -> Option<Vec<(Nimber, u64)>> {
        match self {
            Self::Counting { .. } | Self::Odious { .. } => None,
            Self::Ruler { longest } => {
                let top = longest.ilog2();
                let count = |bit| (last >> bit) - if bit < top { last >> (bit + 1) } else { 0 };
                Some((0..=top).map(|bit| (Nimber(1 << bit), count(bit))).collect())
            }
            Self::Turnips => Some(turnips::histogram(last)),
        }
    }

    /// The moves that end at the head, and whose other coins are worth `rest` together.
    pub fn moves(self, head: Coin, Nimber(rest): Nimber) -> CoinSets<'static> {
        let with = move |others: &[Coin]| others.iter().copied().chain([head]).collect::<CoinSet>();
        let at_most_one = |coins: Option<CoinSet>| Box::new(coins.into_iter());
        match self {
            Self::Counting { single: true } | Self::Odious { fewer: true } if rest == 0 => {
                at_most_one(Some(with(&[])))
            }
            Self::Counting { single } => {
                let other = rest.saturating_add(u64::from(!single));
                at_most_one((other < head).then(|| with(&[other])))
            }
            Self::Odious { fewer } => {
                // An odious number's index is half of it, so the indices add up as the values do.
                let (first, index) = (if fewer { 1 } else { 3 }, rest / 2);
                let earlier = head.saturating_sub(first);
                if rest == 0 {
                    at_most_one((head > 2).then(|| with(&[1, 2])))
                } else if rest.count_ones().is_multiple_of(2) {
                    let top = 1 << index.ilog2();
                    let larger = successors(Some(top), move |last| Some((last + 1) | top));
                    let larger = larger.take_while(move |&larger| larger < earlier);
                    Box::new(
                        larger.map(move |larger| with(&[first + (larger ^ index), first + larger])),
                    )
                } else if index >= earlier {
                    at_most_one(None)
                } else if fewer {
                    at_most_one(Some(with(&[first + index])))
                } else {
                    Box::new([1, 2].into_iter().map(move |blank| with(&[blank, first + index])))
                }
            }
            Self::Ruler { longest } => {
                // The value up to a coin is its Gray code, which says where the run starts.
                let (cycle, code) = (2 << longest.ilog2(), self.up_to(head - 1).0 ^ rest);
                let before =
                    [1, 2, 4, 8, 16, 32].iter().fold(code, |bits, shift| bits ^ bits >> shift);
                let count = head.wrapping_sub(before) % cycle;
                let is_move = code < cycle && (1..=longest.min(head)).contains(&count);
                at_most_one(is_move.then(|| CoinSet::run(head + 1 - count..=head)))
            }
            Self::Turnips => turnips::moves(head, Nimber(rest)),
        }
    }
}
