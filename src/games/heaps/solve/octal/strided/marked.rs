//! Guesses a stride by marking the value of every split with a rare part.
//!
//! Each split costs one store, whatever the number of values, and serves every take. That beats
//! bit slicing when many values are frequent or the game has several takes. Heaps go by in blocks.
//! While one thread guesses a block, the others mark the next one's splits with large rare parts.

use rayon::prelude::*;

use super::{Index, MOST_TAKEN, Part, STRIDE, Small, Space};
use crate::base::threads;
use crate::games::heaps::solve::octal::marks::{self, LANES, Source, among, insert};

const BLOCK: Index = STRIDE / 8;
/// A split with a part this large reads nothing of the block being guessed, or of the next.
const FAR: Index = 2 * BLOCK;
/// A split with a part this large reads nothing of the stride, even for the block after it.
const DISTANT: Index = STRIDE + BLOCK;
/// With fewer far parts than this, handing them to another thread takes longer than marking them.
const WORTH_SHARING: usize = 64;
/// Heaps kept from before the stride.
const HISTORY: Index = DISTANT + MOST_TAKEN;

pub struct MarkedGuesser {
    /// `HISTORY` values, then those of the stride.
    recent: Vec<Small>,
    /// The values of the splits of the totals that the last block and this one added. Each heap
    /// adds one total: the one that its smallest take leaves.
    sets: Vec<u64>,
    /// The same for the next block.
    next_sets: Vec<u64>,
    /// The common values of even and of odd heaps.
    common: [Vec<u64>; 2],
    words: usize,
}

impl MarkedGuesser {
    pub fn new(space: &Space, values: &[Small]) -> Self {
        let words = marks::words_below(space.ceiling);
        let common = space.mask.common_sets(space.ceiling);
        let mut sets = vec![0; 2 * BLOCK * words];
        let (last, this) = sets.split_at_mut(BLOCK * words);
        let total = values.len() - space.splits.takes[0];
        let all = Source { parts: &space.rare, values, total: total - BLOCK };
        marks::mark(space.splits.vectors, &[all], last, words);
        let far = Source { parts: among(&space.rare, FAR..Index::MAX), values, total };
        marks::mark(space.splits.vectors, &[far], this, words);
        let recent = values[values.len() - HISTORY - STRIDE..].to_vec();
        Self { recent, sets, next_sets: vec![0; BLOCK * words], common, words }
    }

    /// The stride after `values`, or a heap of it that has no common value below the ceiling.
    pub fn guess(&mut self, space: &Space, values: &[Small]) -> Result<&[Small], Index> {
        self.recent.copy_within(STRIDE.., 0);
        let Self { recent, sets, next_sets, common, words } = self;
        for first in (0..STRIDE).step_by(BLOCK) {
            let at = HISTORY + first;
            let ahead = first + BLOCK - space.splits.takes[0];
            let sources = [
                Source {
                    parts: among(&space.rare, FAR..DISTANT),
                    values: &recent[..at],
                    total: HISTORY + ahead,
                },
                Source {
                    parts: among(&space.rare, DISTANT..Index::MAX),
                    values,
                    total: values.len() + ahead,
                },
            ];
            let mut block = Block { space, common, sets, words: *words, values: [0; Block::END] };
            block.values[..Block::START].copy_from_slice(&recent[at - Block::START..at]);
            let guessed = if sources.iter().map(|it| it.parts.len()).sum::<usize>() < WORTH_SHARING
            {
                next_sets.fill(0);
                marks::mark(space.splits.vectors, &sources, next_sets, *words);
                block.guess()
            } else {
                threads::join(|| block.guess(), || mark_ahead(space, sources, next_sets, *words)).0
            };
            guessed.map_err(|lane| values.len() + first + lane)?;
            recent[at..at + BLOCK].copy_from_slice(&block.values[Block::START..]);
            sets.copy_within(next_sets.len().., 0);
            sets[next_sets.len()..].copy_from_slice(next_sets);
        }
        Ok(&recent[HISTORY..])
    }
}

fn mark_ahead(space: &Space, sources: [Source<'_>; 2], sets: &mut [u64], words: usize) {
    const SHARE: usize = 2 * LANES;
    sets.par_chunks_mut(SHARE * words).enumerate().for_each(|(share, sets)| {
        let sources =
            sources.map(|source| Source { total: source.total + share * SHARE, ..source });
        sets.fill(0);
        marks::mark(space.splits.vectors, &sources, sets, words);
    });
}

/// The sequential part of the work: the splits with a rare part below `FAR`.
struct Block<'a> {
    space: &'a Space,
    common: &'a [Vec<u64>; 2],
    sets: &'a mut [u64],
    words: usize,
    /// The values that those splits read, then the block's own.
    values: [Small; Block::END],
}

impl Block<'_> {
    const START: Index = FAR + MOST_TAKEN;
    const END: Index = Self::START + BLOCK;

    /// Fails with the place in the block of a heap that has no guess.
    fn guess(&mut self) -> Result<(), Index> {
        let (Space { splits, rare, .. }, words) = (self.space, self.words);
        let (nearest, near) = (among(rare, 1..LANES), among(rare, LANES..FAR));
        for lane in 0..BLOCK {
            let total = Self::START + lane - splits.takes[0];
            let sets = &mut self.sets[(BLOCK + lane) * words..];
            if lane % LANES == 0 {
                let source = Source { parts: near, values: &self.values, total };
                marks::mark(splits.vectors, &[source], &mut sets[..LANES * words], words);
            }
            for Part { heap, value } in nearest {
                insert(sets, value ^ self.values[total - heap]);
            }
            self.values[Self::START + lane] = self.least_open(lane).ok_or(lane)?;
        }
        Ok(())
    }

    /// The least common value that no move of this heap reaches.
    #[inline]
    fn least_open(&self, lane: Index) -> Option<Small> {
        let splits = &self.space.splits;
        for (index, &common) in self.common[lane % 2].iter().enumerate() {
            let mut open = common;
            for take in &splits.takes {
                open &= !self.sets[(BLOCK + lane + splits.takes[0] - take) * self.words + index];
            }
            while open != 0 {
                let value = (64 * index) as Small + open.trailing_zeros() as Small;
                let heap = Self::START + lane;
                if splits.unsplit.iter().all(|probe| probe.option(&self.values, heap) != value) {
                    return Some(value);
                }
                open &= open - 1;
            }
        }
        None
    }
}
