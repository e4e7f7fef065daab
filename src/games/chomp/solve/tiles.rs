//! Solving one tile, with a bitset that stays in the processor's cache.
//!
//! A tile's first marks come from the earlier tiles that one bite in its fixed rows leads to. The
//! sieve then deals with the bites in its free rows. Values come from sieving again with the shapes
//! of all smaller values marked: those that cannot move to value v, and have no smaller one, have v.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use super::cache::TileCache;
use super::layout::{LINE_WORDS, Slot, clipped, insert};
use super::sieve::{Sieve, unite, widen};
use super::slot_lists::SlotLists;
use super::tiling::{Tile, Tiling};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::chomp::Length;
use crate::theory::Kind;

/// So many words of marks stay in the second-level cache.
const BAND_WORDS: usize = 1 << 14;

/// The shapes that one bite in a tile's fixed rows leads to.
struct Bitten {
    /// The length that the bite leaves to its row.
    cut: Length,
    lists: Arc<SlotLists>,
    slots: Range<Slot>,
}

/// One thread's solver, with its buffers.
pub struct TileSolver<'a> {
    tiling: &'a Tiling<'a>,
    kind: Kind,
    vectors: Level,
    marks: Vec<u64>,
    spare: Vec<u64>,
    /// The shapes of the tile that have their value.
    valued: Vec<u64>,
    found: Vec<Slot>,
}

fn grow(words: &mut Vec<u64>, count: usize) {
    words.resize(words.len().max(count), 0);
}

impl<'a> TileSolver<'a> {
    pub fn new(tiling: &'a Tiling<'a>, kind: Kind, vectors: Level) -> Self {
        Self { tiling, kind, vectors, marks: vec![], spare: vec![], valued: vec![], found: vec![] }
    }

    /// Every tile that a bite leads to is finished.
    pub fn solve(
        &mut self,
        tile: &Tile,
        cache: &TileCache<'_>,
        budget: &Budget,
    ) -> Result<SlotLists> {
        let levels = &self.tiling.layout.levels;
        let words = levels[tile.free_rows].words[tile.width];
        let mut lists = SlotLists::new((words * 64) as Slot);
        let mut bitten = self.bitten(tile, 0..1, cache, budget)?;
        // If the first few rows are a P-position, every shape wins by eating the others.
        // That settles over a quarter of a large square box.
        if self.kind == Kind::PPositions
            && bitten.iter().any(|bite| bite.lists.contains(0, bite.slots.start))
        {
            budget.check()?;
            lists.push(&[]);
            return Ok(lists);
        }
        bitten.extend(self.bitten(tile, 1..Length::MAX, cache, budget)?);
        let slice_words =
            levels[..tile.free_rows].iter().map(|level| level.words[tile.width] + LINE_WORDS);
        grow(&mut self.marks, words + LINE_WORDS);
        grow(&mut self.spare, slice_words.sum());
        self.valued.clear();
        grow(&mut self.valued, if self.kind == Kind::Values { words } else { 1 });

        // Eating the poison loses, so the empty board is never a position to move to.
        let mut unvalued = tile.ranks.end - tile.ranks.start.max(1);
        if tile.ranks.start == 0 {
            insert(&mut self.valued, 0);
        }
        for value in 0.. {
            budget.check()?;
            dispatch!(self.vectors, simd => self.sieve(simd, tile, &bitten, value));
            lists.push(&self.found);
            unvalued -= self.found.len() as u64;
            if self.kind == Kind::PPositions || unvalued == 0 {
                break;
            }
        }
        lists.shrink_to_fit();
        Ok(lists)
    }

    /// One entry for each bite in the fixed rows that makes one of these cuts, by ascending cut.
    fn bitten(
        &self,
        tile: &Tile,
        cuts: Range<Length>,
        cache: &TileCache<'_>,
        budget: &Budget,
    ) -> Result<Vec<Bitten>> {
        let (mut bitten, mut rows) = (Vec::new(), Vec::new());
        for cut in cuts.start..cuts.end.min(tile.fixed.first().copied().unwrap_or(0)) {
            for row in 0..tile.fixed.partition_point(|&length| length > cut) {
                rows.clear();
                rows.extend(clipped(&tile.fixed, row, cut));
                let (index, slots) = self.tiling.find(&rows, cut.min(tile.width));
                bitten.push(Bitten { cut, lists: cache.get(index, budget)?, slots });
            }
        }
        Ok(bitten)
    }

    /// Finds the tile's shapes of one value.
    #[simd]
    fn sieve<S: Simd>(&mut self, simd: S, tile: &Tile, bitten: &[Bitten], value: usize) {
        let (layout, rows, width) = (&self.tiling.layout, tile.free_rows, tile.width);
        let marks = &mut self.marks[..layout.levels[rows].words[width] + LINE_WORDS];
        marks[0] = 0;
        // A bite that also cuts the free rows marks every shape with that clip, so widen after it.
        let mut marked_width = 0;
        for bites in bitten.chunk_by(|one, next| one.cut.min(width) == next.cut.min(width)) {
            if marked_width < bites[0].cut.min(width) {
                widen(layout, rows, marked_width, marks);
                marked_width += 1;
            }
            scatter_in_bands(bites, value, marks);
        }
        for narrower in marked_width..width {
            widen(layout, rows, narrower, marks);
        }
        unite(marks, &self.valued);
        self.found.clear();
        Sieve { layout, found: &mut self.found }.solve(
            simd,
            rows,
            width,
            0,
            marks,
            &mut self.spare,
        );
        if self.kind == Kind::Values {
            self.found.iter().for_each(|&slot| insert(&mut self.valued, slot));
        }
    }
}

/// Marks the shapes that these bites take to one value. Every bite is done for one band of the
/// marks before the next band is begun.
#[inline(always)]
fn scatter_in_bands(bites: &[Bitten], value: usize, marks: &mut [u64]) {
    const BAND: usize = BAND_WORDS * 64;
    for (band, offset) in marks.chunks_mut(BAND_WORDS).zip((0..).step_by(BAND)) {
        for Bitten { lists, slots, .. } in bites {
            let start = slots.start + offset;
            if start < slots.end {
                lists.scatter(value, start..slots.end.min(start + BAND as Slot), band);
            }
        }
    }
}
