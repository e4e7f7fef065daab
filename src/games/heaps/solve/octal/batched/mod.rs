//! The batched kernel: exact values for any octal game, a batch of heaps at a time.
//!
//! Most splits of a heap have no part in its own batch, so the heaps can be searched side by side.
//! Marking a sample of those splits finds most values, and a vector scan looks for the others
//! until the least one is known to be absent. Then the few remaining moves are added heap by heap,
//! and a search goes on if one of them reaches the value that it had settled on.
//!
//! With a sparse space, every split with a rare part is marked too. The scan can then end as soon
//! as the least missing value is a common one. That is the classic method of *Winning Ways*,
//! as A. Flammenkamp describes it at wwwhomes.uni-bielefeld.de/achim/octal.html.

mod search;
mod tile;

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use rayon::prelude::*;

use self::search::GapSearch;
use self::tile::{PIECE, PIECES, TILE, Tile};
use super::marks::{self, LANES, Source, insert};
use super::{Index, Part, Small, Space};
use crate::base::threads;

/// The number of heaps that share a thread and its tiles.
const GROUP: Index = 32;
const MOST_GROUPS: usize = 16;
/// Takes within a range of this length share their marks.
const SHARED_TAKES: Index = 2 * LANES;

/// Whether a batch uses the sparse space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Dense,
    Sparse,
}

/// Appends at least one value, and no more than make `count`. Only the last can be the ceiling.
pub fn extend(space: &Space, mode: Mode, values: &mut Vec<Small>, count: Index) {
    let start = values.len();
    let threads = threads::count();
    let groups = if threads == 1 { 1 } else { (3 * threads).min(MOST_GROUPS) };
    let size = groups * GROUP;
    let near = size + SHARED_TAKES;
    if start < 2 * (near + PIECE) + space.splits.most_taken() {
        return values.push(plain_mex(space, values));
    }
    // Batches end on a multiple of 8, where the strided kernel can take over.
    let end = count.min(start - start % 8 + size);
    let batch = Batch::new(space, mode, values, near);
    let firsts: Vec<Index> = (start..end).step_by(GROUP).collect();
    let search = |&first: &Index| batch.search(values, first..end.min(first + GROUP));
    let groups: Vec<Vec<GapSearch>> =
        threads::run(|| firsts.par_iter().with_max_len(1).map(search).collect());
    for mut search in groups.into_iter().flatten() {
        let value = batch.finish(values, &mut search);
        values.push(value);
        if usize::from(value) == space.ceiling {
            return;
        }
    }
}

/// The value of the next heap, from all of its moves.
fn plain_mex(space: &Space, values: &[Small]) -> Small {
    let heap = values.len();
    let mut seen = vec![false; space.ceiling];
    let mut mark = |option| seen[usize::from(option)] = true;
    space.splits.unsplit_options(values, heap).for_each(&mut mark);
    space.splits.for_each(values, heap, 1..heap, mark);
    seen.iter().take_while(|&&seen| seen).count() as Small
}

/// A step that visits all of `count` places in a circle, and spreads them evenly from the start.
fn scattering_leap(count: usize) -> usize {
    let is_coprime = |&leap: &usize| {
        let (mut a, mut b) = (count, leap);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    // The golden section is the best such step.
    (count * 382 / 1000..count).find(is_coprime).unwrap_or(1)
}

struct Batch<'a> {
    space: &'a Space,
    /// For even and for odd heaps, the values that are absent unless they are marked.
    decided: [Vec<u64>; 2],
    start: Index,
    /// A split whose parts are both this large has none in the batch. Others are *near* splits.
    near: Index,
    /// The parts whose splits are marked before the scan.
    sample: Vec<Part>,
    rare: &'a [Part],
    /// The number of tiles that cover the splits of one take.
    tiles: usize,
    /// The scan moves on by this many pieces at a time.
    leap: usize,
}

impl<'a> Batch<'a> {
    fn new(space: &'a Space, mode: Mode, values: &[Small], near: Index) -> Self {
        let (splits, start) = (&space.splits, values.len());
        let least_total = start - splits.most_taken();
        let wanted = (3 * space.ceiling).div_ceil(splits.takes.len());
        let parts = near..splits.parts_end(least_total - 1);
        let tiles = (splits.parts_end(start + near) - near).div_ceil(TILE);
        // Without a sparse space, neighbouring splits tend to have the same values, so the search
        // jumps about. With one, the small parts are the most varied, so it starts with them.
        let (spacing, leap) = match mode {
            // An odd spacing does not fall in step with the parity of the heaps.
            Mode::Dense => ((parts.len() / wanted) | 1, scattering_leap(tiles * PIECES)),
            Mode::Sparse => (1, 1),
        };
        let sample = parts.step_by(spacing).take(wanted);
        let sample = sample.map(|heap| Part { heap, value: values[heap] }).collect();
        let (decided, rare) = match mode {
            Mode::Dense => (Default::default(), &[][..]),
            Mode::Sparse => (space.mask.common_sets(space.ceiling), &space.rare[..]),
        };
        Self { space, decided, start, near, sample, rare, tiles, leap }
    }

    /// Searches as far as is possible without the values of the batch.
    fn search(&self, values: &[Small], heaps: Range<Index>) -> Vec<GapSearch> {
        let Space { splits, ceiling, .. } = self.space;
        let round = self.tiles * splits.takes.len();
        let sets = self.mark(values, heaps.clone());
        let start_search = |(heap, mut seen): (Index, Vec<u64>)| {
            let mut mark = |option| insert(&mut seen, option);
            splits.for_each(values, heap, heap - self.start + 1..self.near, &mut mark);
            // The tiles end short of the middle of the group's first heap.
            let middle = self.scanned_parts(heaps.start - splits.most_taken()).end;
            splits.for_each(values, heap, middle..heap, mark);
            GapSearch::new(heap, seen, *ceiling, &self.decided[heap % 2], round)
        };
        let mut searches: Vec<GapSearch> = heaps.clone().zip(sets).map(start_search).collect();
        self.scan(values, &mut searches);
        searches
    }

    /// For each heap, the values of its splits with a sampled or a rare part.
    fn mark(&self, values: &[Small], heaps: Range<Index>) -> Vec<Vec<u64>> {
        let Space { splits, ceiling, .. } = self.space;
        let words = marks::words_below(*ceiling);
        let mut seen = vec![vec![0; words]; heaps.len()];
        // Takes that are close together leave nearly the same totals.
        for takes in splits.takes.chunk_by(|less, more| less / SHARED_TAKES == more / SHARED_TAKES)
        {
            let total = heaps.start - takes[takes.len() - 1];
            let count = (heaps.end - takes[0] - total).next_multiple_of(LANES);
            let mut sets = vec![0; count * words];
            // A rare part from `total` on leaves a near split, or none.
            let sources = [&self.sample, self.rare].map(|parts| Source {
                parts: marks::among(parts, self.near..total),
                values,
                total,
            });
            marks::mark(splits.vectors, &sources, &mut sets, words);
            for (heap, seen) in heaps.clone().zip(&mut seen) {
                for take in takes {
                    let set = &sets[(heap - take - total) * words..];
                    seen.iter_mut().zip(set).for_each(|(seen, word)| *seen |= word);
                }
            }
        }
        if splits.unequal {
            // A rare heap may have been paired with itself. If another split has the value 0,
            // the scan finds it.
            let first_even = heaps.start % 2;
            seen.iter_mut().skip(first_even).step_by(2).for_each(|seen| seen[0] &= !1);
        }
        seen
    }

    /// The value of the next heap, which `search` belongs to.
    fn finish(&self, values: &[Small], search: &mut GapSearch) -> Small {
        let (splits, heap) = (&self.space.splits, search.heap);
        let (parts, least) = (1..heap - self.start + 1, search.least());
        // Most often no move reaches the least missing value, and that is quick to see.
        let mut is_reached = splits.unsplit_options(values, heap).any(|option| option == least);
        splits.for_each(values, heap, parts.clone(), |option| is_reached |= option == least);
        if !is_reached {
            return least;
        }
        let mut reach = |option| search.reach(option);
        splits.unsplit_options(values, heap).for_each(&mut reach);
        splits.for_each(values, heap, parts, reach);
        if !search.is_settled() {
            self.scan(values, std::slice::from_mut(search));
        }
        search.least()
    }

    /// The smaller parts that the tiles cover, for the totals from `total` on.
    fn scanned_parts(&self, total: Index) -> Range<Index> {
        self.near..self.space.splits.parts_end(total)
    }

    /// Scans until every search is settled. They are for consecutive heaps, and at the same step.
    fn scan(&self, values: &[Small], searches: &mut [GapSearch]) {
        dispatch!(self.space.splits.vectors, simd => match self.space.ceiling {
            ..=0x100 => self.scan_nibbles::<_, 2>(simd, values, searches),
            0x101..=0x1000 => self.scan_nibbles::<_, 3>(simd, values, searches),
            _ => self.scan_nibbles::<_, 4>(simd, values, searches),
        });
    }

    #[simd]
    fn scan_nibbles<S: Simd, const NIBBLES: usize>(
        &self,
        simd: S,
        values: &[Small],
        searches: &mut [GapSearch],
    ) {
        let takes = &self.space.splits.takes;
        let (first, mut step) = (searches[0].heap, searches[0].steps);
        let mut open: Vec<&mut GapSearch> = searches.iter_mut().collect();
        let mut tile = Tile::<NIBBLES>::new();
        loop {
            open.retain(|search| !search.is_settled());
            if open.is_empty() {
                return;
            }
            let total = first - takes[step % takes.len()];
            let first_piece = step / takes.len() * PIECES;
            let pieces = from_fn(|piece| (first_piece + piece) * self.leap % (self.tiles * PIECES));
            tile.load(values, total, self.scanned_parts(total), pieces);
            for search in &mut open {
                search.advance(tile.matches(simd, search.heap - first, &search.targets));
            }
            step += 1;
        }
    }
}
