//! A set of facts about pieces, and the check that it proves itself.

use bytesize::ByteSize;
use rustc_hash::FxHashMap;

use super::formula::formula;
use super::rules::{Region, Rules};
use crate::theory::{Fact, Nimber};

/// A book is *closed* if each of its facts follows from the facts about that piece's options. Then
/// all of them are true, and they show a winning move at every turn of a won game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    /// Nearly all pieces fit in these keys, which take half the memory.
    small: FxHashMap<Region<u128>, Fact>,
    large: FxHashMap<Region, Fact>,
}

impl Book {
    /// Allows for the map to double, and for a sorted copy.
    pub fn memory(&self) -> ByteSize {
        let small = self.small.capacity() * size_of::<(Region<u128>, Fact)>();
        ByteSize(4 * (small + self.large.capacity() * size_of::<(Region, Fact)>()) as u64)
    }

    /// Adds a fact, unless it contradicts the book. Says whether it did.
    pub fn add(&mut self, piece: Region, fact: Fact) -> bool {
        let known = match piece.narrowed() {
            Some(piece) => self.small.entry(piece).or_insert(fact),
            None => self.large.entry(piece).or_insert(fact),
        };
        known.and(fact).map(|both| *known = both).is_some()
    }

    /// Goes back to what was known of a piece before.
    pub fn restore(&mut self, piece: Region, earlier: Option<Fact>) {
        match piece.narrowed() {
            Some(piece) => self.small.remove(&piece),
            None => self.large.remove(&piece),
        };
        if let Some(fact) = earlier {
            self.add(piece, fact);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.small.is_empty() && self.large.is_empty()
    }

    pub fn get(&self, piece: Region) -> Option<Fact> {
        piece.narrowed().map_or_else(|| self.large.get(&piece), |it| self.small.get(&it)).copied()
    }

    pub fn sorted(&self) -> Vec<(Region, Fact)> {
        let small = self.small.iter().map(|(piece, &fact)| (piece.resized(), fact));
        let mut facts: Vec<_> = small.chain(self.large.clone()).collect();
        facts.sort_unstable_by_key(|&(piece, _)| piece);
        facts
    }

    /// What the book and the formulas say about a piece.
    pub fn about(&self, rules: &Rules, piece: Region) -> Fact {
        match self.get(piece) {
            Some(exact @ Fact::Is(_)) => exact,
            Some(partial) => formula(rules, piece).and(partial).unwrap_or(Fact::NOTHING),
            None => formula(rules, piece),
        }
    }

    pub fn about_sum(&self, rules: &Rules, pieces: &[Region]) -> Fact {
        pieces.iter().map(|&piece| self.about(rules, piece)).sum()
    }

    /// Whether a fact follows from what is known of the piece's options. This uses no search.
    pub fn implies(&self, rules: &Rules, piece: Region, fact: Fact) -> bool {
        let mut options = rules.options(piece).map(|option| self.about_sum(rules, &option));
        let Fact::Is(value) = fact else {
            let mut unproved = fact.exclusions().collect::<Vec<_>>();
            return options.any(|option| {
                unproved.retain(|&value| option.value() != Some(value));
                unproved.is_empty()
            });
        };
        let options: Vec<Fact> = options.collect();
        options.iter().all(|option| option.equals(value) == Some(false))
            && Nimber::mex(options.iter().filter_map(|option| option.value())) == value
    }
}
