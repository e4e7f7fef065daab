//! Converting between the ranks of a tile's shapes and their slots, which have padding between.

use super::layout::Slot;
use crate::games::chomp::Rank;

/// One rank in this many has its word in a table.
const SAMPLE: Rank = 64;

#[derive(Debug, Default)]
pub struct WordRanks {
    /// The rank of each word's first shape, and at the end one that no shape reaches.
    firsts: Vec<u32>,
    sampled_words: Vec<u32>,
}

impl WordRanks {
    /// From the first rank of each word of a box with this many shapes.
    pub fn new(mut firsts: Vec<u32>, shapes: u64) -> Self {
        firsts.push(shapes as u32);
        let mut sampled_words = Vec::new();
        for (word, &end) in (0..).zip(&firsts[1..]) {
            sampled_words.resize(Rank::from(end).div_ceil(SAMPLE) as usize, word);
        }
        Self { firsts, sampled_words }
    }

    #[inline]
    pub fn rank_of(&self, slot: Slot) -> Rank {
        Rank::from(self.firsts[slot as usize / 64]) + slot % 64
    }

    #[inline]
    pub fn slot_of(&self, rank: Rank) -> Slot {
        let is_past = |word: usize| Rank::from(self.firsts[word + 1]) <= rank;
        let mut word = self.sampled_words[(rank / SAMPLE) as usize] as usize;
        // One step is nearly always enough, and taking it without a branch is faster.
        word += usize::from(is_past(word));
        while is_past(word) {
            word += 1;
        }
        (word * 64) as Slot + rank - Rank::from(self.firsts[word])
    }
}
