//! Small sets of numbers, one bit each.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};
use std::sync::atomic::AtomicU64;

/// One or more machine words.
pub trait Words:
    Copy
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + 'static
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const ZERO: Self;
    const WORDS: usize = size_of::<Self>() / 8;

    /// Its words, for threads to share.
    type Atomic: AsRef<[AtomicU64]> + Send + Sync;

    fn empty_atomic() -> Self::Atomic;

    /// The words start with the least members, and are 0 past the last.
    fn word(self, index: usize) -> u64;

    fn from_words(word: impl Fn(usize) -> u64) -> Self;

    /// The least member, or the capacity if there is none.
    fn first(self) -> u32;

    /// The greatest member of a set that is not empty.
    fn last(self) -> u32;

    fn without_first(self) -> Self;

    /// Adds to a subset the members that follow its own without a gap, at least the next one.
    fn runs_from(self, subset: Self) -> Self;
}

impl<W: Words> Bits for W {}

/// Those words as a set. Hot code is compiled for each width, as narrow sets are faster.
pub trait Bits: Words {
    const EMPTY: Self = Self::ZERO;
    const CAPACITY: u32 = 64 * Self::WORDS as u32;

    #[inline(always)]
    fn words(self) -> impl Iterator<Item = u64> {
        (0..Self::WORDS).map(move |index| self.word(index))
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.words().map(u64::count_ones).sum()
    }

    /// Keeps as many of the members as fit.
    #[inline(always)]
    fn resized<B: Bits>(self) -> B {
        B::from_words(|index| self.word(index))
    }

    #[inline(always)]
    fn fits<B: Bits>(self) -> bool {
        self.words().skip(B::WORDS).all(|word| word == 0)
    }

    #[inline(always)]
    fn single(member: u32) -> Self {
        Self::from_words(|index| {
            u64::from(index == member as usize / 64 || Self::WORDS == 1) << (member % 64)
        })
    }

    /// The numbers below `count`.
    #[inline(always)]
    fn first_n(count: u32) -> Self {
        Self::from_words(|index| !u64::MAX.unbounded_shl(count.saturating_sub(64 * index as u32)))
    }

    /// The least and the greatest possible member change places, and so on.
    #[inline(always)]
    fn reversed(self) -> Self {
        Self::from_words(|index| self.word(Self::WORDS - 1 - index).reverse_bits())
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    fn contains(self, member: u32) -> bool {
        self.word(member as usize / 64) >> (member % 64) & 1 == 1
    }

    /// The members in ascending order.
    #[inline(always)]
    fn members(self) -> Members<Self> {
        Members { set: self, index: 0, word: self.word(0) }
    }

    fn of(members: impl IntoIterator<Item = u32>) -> Self {
        members.into_iter().fold(Self::EMPTY, |set, member| set | Self::single(member))
    }

    /// The members that are connected to the first, where `neighbours` gives all that touch a set.
    #[inline(always)]
    fn flood(self, neighbours: impl Fn(Self) -> Self) -> Self {
        let mut unreached = self.without_first();
        let mut frontier = self ^ unreached;
        while !frontier.is_empty() && !unreached.is_empty() {
            frontier = neighbours(frontier) & unreached;
            unreached = unreached ^ frontier;
        }
        self ^ unreached
    }
}

#[derive(Clone)]
pub struct Members<B> {
    set: B,
    /// The word that is being read, and what is left of it.
    index: usize,
    word: u64,
}

impl<B: Bits> Iterator for Members<B> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        while self.word == 0 {
            if self.index + 1 >= B::WORDS {
                return None;
            }
            self.index += 1;
            self.word = self.set.word(self.index);
        }
        let member = 64 * self.index as u32 + self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(member)
    }
}

macro_rules! words_for {
    ($number:ty) => {
        impl Words for $number {
            const ZERO: Self = 0;

            type Atomic = [AtomicU64; Self::WORDS];

            fn empty_atomic() -> Self::Atomic {
                Default::default()
            }

            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                self.unbounded_shr(64 * index as u32) as u64
            }

            #[inline(always)]
            fn from_words(word: impl Fn(usize) -> u64) -> Self {
                (0..Self::WORDS).fold(0, |set, index| set | Self::from(word(index)) << (64 * index))
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn last(self) -> u32 {
                Self::CAPACITY - 1 - self.leading_zeros()
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn runs_from(self, subset: Self) -> Self {
                self & !self.wrapping_add(subset) | subset
            }
        }
    };
}

words_for!(u64);
words_for!(u128);

/// A set of `N` words. It compares as a number does, and may be shifted by any distance.
#[derive(Clone, Copy, Debug, Eq, Hash)]
#[expect(clippy::derived_hash_with_manual_eq, reason = "both look at every word")]
pub struct Wide<const N: usize>(pub [u64; N]);

impl<const N: usize> Words for Wide<N> {
    const ZERO: Self = Self([0; N]);

    type Atomic = [AtomicU64; N];

    fn empty_atomic() -> Self::Atomic {
        [const { AtomicU64::new(0) }; N]
    }

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        if index < N { self.0[index] } else { 0 }
    }

    #[inline(always)]
    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        let mut words = [0; N];
        (0..N).for_each(|index| words[index] = word(index));
        Self(words)
    }

    #[inline(always)]
    fn first(self) -> u32 {
        let below = |later, &word: &u64| if word == 0 { 64 + later } else { word.trailing_zeros() };
        self.0.iter().rev().fold(0, below)
    }

    #[inline(always)]
    fn last(self) -> u32 {
        let above =
            |earlier, &word: &u64| if word == 0 { 64 + earlier } else { word.leading_zeros() };
        Self::CAPACITY - 1 - self.0.iter().fold(0, above)
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        self & !Self::single(self.first())
    }

    #[inline(always)]
    fn runs_from(self, subset: Self) -> Self {
        Self::from_words(|index| self.0[index].runs_from(subset.0[index])) | subset << 1 & self
    }
}

impl<const N: usize> PartialEq for Wide<N> {
    /// The derived comparison would call `memcmp`.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).0.iter().fold(0, |all, word| all | word) == 0
    }
}

impl<const N: usize> Ord for Wide<N> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.iter().rev().cmp(other.0.iter().rev())
    }
}

impl<const N: usize> PartialOrd for Wide<N> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

macro_rules! word_by_word {
    ($operation:ident, $method:ident) => {
        impl<const N: usize> $operation for Wide<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_words(|index| self.0[index].$method(other.0[index]))
            }
        }
    };
}

word_by_word!(BitAnd, bitand);
word_by_word!(BitOr, bitor);
word_by_word!(BitXor, bitxor);

impl<const N: usize> Not for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_words(|index| !self.0[index])
    }
}

impl<const N: usize> Shl<u32> for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        let (words, bits) = (distance as usize / 64, distance % 64);
        let moved = |index: usize| self.word(index.wrapping_sub(words));
        Self::from_words(|index| {
            moved(index) << bits | moved(index.wrapping_sub(1)) >> 1 >> (63 - bits)
        })
    }
}

impl<const N: usize> Shr<u32> for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        let (words, bits) = (distance as usize / 64, distance % 64);
        let moved = |index: usize| self.word(index + words);
        Self::from_words(|index| moved(index) >> bits | moved(index + 1) << 1 << (63 - bits))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::btree_set;
    use proptest::prelude::*;

    use super::{Bits, Wide};
    use crate::testing::seeded;

    fn check<B: Bits>(one: &BTreeSet<u32>, other: &BTreeSet<u32>, distance: u32) {
        let [one, other] =
            [one, other].map(|set| Vec::from_iter(set.range(..B::CAPACITY).copied()));
        let (set, distance) = (B::of(one.clone()), distance % B::CAPACITY);
        let moved = |to: &dyn Fn(u32) -> Option<u32>| {
            B::of(one.iter().filter_map(|&member| to(member).filter(|&to| to < B::CAPACITY)))
        };
        assert_eq!((Vec::from_iter(set.members()), set.count() as usize), (one.clone(), one.len()));
        assert_eq!(set << distance, moved(&|member| Some(member + distance)));
        assert_eq!(set >> distance, moved(&|member| member.checked_sub(distance)));
        assert_eq!(set.reversed(), moved(&|member| Some(B::CAPACITY - 1 - member)));
        assert_eq!(B::first_n(distance), B::of(0..distance));
        assert_eq!(set.without_first(), B::of(one.iter().copied().skip(1)));
        assert_eq!(set.cmp(&B::of(other.clone())), one.iter().rev().cmp(other.iter().rev()));
        let seeds = set & B::of(other.clone());
        let runs = set.runs_from(seeds);
        assert_eq!(runs, seeds | runs & set & runs << 1 | seeds << 1 & set);
        assert_eq!(set.fits::<u64>(), one.iter().all(|&member| member < 64));
        if let [first, .., last] = one[..] {
            assert_eq!((set.first(), set.last()), (first, last));
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_width_works_as_a_set(
            one in btree_set(0..512_u32, 0..60),
            other in btree_set(0..512_u32, 0..60),
            distance in 0..512_u32,
        ) {
            check::<u64>(&one, &other, distance);
            check::<u128>(&one, &other, distance);
            check::<Wide<3>>(&one, &other, distance);
            check::<Wide<8>>(&one, &other, distance);
        }
    }
}
