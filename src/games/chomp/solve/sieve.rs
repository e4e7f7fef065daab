//! The word-parallel sieve: from the shapes of a box that are known to win, its P-positions.
//!
//! The lowest shape that is not marked as a win is a P-position, and every shape that can move to it
//! wins. That is retrograde analysis (K. Thompson, "Retrograde analysis of certain endgames", ICCA
//! Journal 9, 1986), done here for whole sets. The box is solved one length of its first row at a time,
//! each a box with one row less. A *carry* holds the lower rows that win by a bite in the first.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use super::layout::{BitCopy, LINE_WORDS, Level, Slot, SlotLayout, insert};
use crate::games::chomp::Length;

#[inline(always)]
fn load<S: Simd>(simd: S, words: &[u64]) -> u64x8<S> {
    u64x8::from_slice(simd, &words[..LINE_WORDS])
}

#[inline(always)]
pub fn unite(words: &mut [u64], others: &[u64]) {
    words.iter_mut().zip(others).for_each(|(word, other)| *word |= other);
}

/// Widens a set on box(rows, width) by one: a shape is a member if its clip to `width` is.
///
/// In rank order that only appends copies of the set's own end: whole words as long as those
/// ends are more than a leaf, then pieces of the last leaf.
#[inline(always)]
pub fn widen(layout: &SlotLayout, rows: usize, width: Length, set: &mut [u64]) {
    let level = &layout.levels[rows];
    let (leaf_rows, mut end) = (level.leaf_rows[width], level.words[width]);
    for level in layout.levels[leaf_rows..rows].iter().rev() {
        set.copy_within(end - level.words[width]..end, end);
        end += level.words[width];
    }
    let level = &layout.levels[leaf_rows];
    let leaf = &mut set[end - level.words[width]..];
    for &BitCopy { to, from, rotation, mask, kept } in &level.widening[width] {
        leaf[to] = leaf[to] & kept | leaf[from].rotate_left(rotation) & mask;
    }
}

/// The lowest unmarked shape of a leaf is a P-position; mark its parents, and repeat.
#[inline(always)]
fn solve_leaf<S: Simd>(
    level: &Level,
    width: Length,
    marks: u64x8<S>,
    mut found: impl FnMut(usize),
) {
    let mut marks = marks | load(marks.simd, &level.padding[width].0);
    loop {
        let open_words = marks.simd_ne(u64::MAX).to_bitmask();
        if open_words == 0 {
            return;
        }
        let word = open_words.trailing_zeros() as usize % LINE_WORDS;
        let shape = 64 * word + marks[word].trailing_ones() as usize;
        marks |= load(marks.simd, &level.parents[shape].0);
        found(shape);
    }
}

pub struct Sieve<'a> {
    pub layout: &'a SlotLayout,
    /// The P-positions found so far, ascending.
    pub found: &'a mut Vec<Slot>,
}

impl Sieve<'_> {
    /// Finds the P-positions of box(rows, width), whose first slot is `first`. `marks` has the shapes
    /// that win, and may be read a line past its end. `spare` has room for a slice and a line at each
    /// level below.
    #[simd]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        rows: usize,
        width: Length,
        first: Slot,
        marks: &mut [u64],
        spare: &mut [u64],
    ) {
        let (layout, earlier) = (self.layout, self.found.len());
        let (level, below) = (&layout.levels[rows], &layout.levels[rows - 1]);
        let push = |shape| self.found.push(first + shape as Slot);
        if width <= level.leaf_width {
            return solve_leaf(level, width, load(simd, marks), push);
        }
        // The carry holds the tails that win by a bite in the first row.
        let (carry, spare) = spare.split_at_mut(below.words[width] + LINE_WORDS);
        if below.leaf_width > level.leaf_width {
            let line = self.solve_leaves(simd, rows, width.min(below.leaf_width), first, marks);
            if width <= below.leaf_width {
                return;
            }
            line.store_slice(&mut carry[..LINE_WORDS]);
            widen(layout, rows - 1, below.leaf_width, carry);
        } else {
            solve_leaf(level, level.leaf_width, load(simd, marks), push);
            for (line, words) in
                carry.chunks_exact_mut(LINE_WORDS).take(level.handover_lines).enumerate()
            {
                let mut tails = u64x8::splat(simd, 0);
                for slot in &self.found[earlier..] {
                    tails |= load(
                        simd,
                        &level.handover[(slot - first) as usize * level.handover_lines + line].0,
                    );
                }
                tails.store_slice(words);
            }
        }
        for length in below.leaf_width + 1..width + 1 {
            let (start, earlier) = (level.words[length - 1], self.found.len());
            let (slice, first) = (&mut marks[start..], first + 64 * start as Slot);
            unite(slice, &carry[..below.words[length]]);
            self.solve(simd, rows - 1, length, first, slice, spare);
            if length < width {
                self.found[earlier..].iter().for_each(|slot| insert(carry, slot - first));
                widen(layout, rows - 1, length, carry);
            }
        }
    }

    /// Solves a box whose slices are leaves, and gives its carry. That stays in registers, and covers
    /// the widest leaf from the start, so it is never widened.
    #[inline(always)]
    fn solve_leaves<S: Simd>(
        &mut self,
        simd: S,
        rows: usize,
        width: Length,
        first: Slot,
        marks: &[u64],
    ) -> u64x8<S> {
        let (level, below) = (&self.layout.levels[rows], &self.layout.levels[rows - 1]);
        let starts = u64x8::from_slice(simd, &[0, 64, 128, 192, 256, 320, 384, 448]);
        let mut carry = u64x8::splat(simd, 0);
        solve_leaf(
            level,
            level.leaf_width,
            load(simd, marks),
            #[inline(always)]
            |shape| {
                self.found.push(first + shape as Slot);
                carry |= load(simd, &level.handover[shape].0);
            },
        );
        for length in level.leaf_width + 1..width + 1 {
            let start = level.words[length - 1];
            solve_leaf(
                below,
                length,
                load(simd, &marks[start..]) | carry,
                #[inline(always)]
                |shape| {
                    self.found.push(first + (64 * start + shape) as Slot);
                    // A bite cuts the longer rows of a tail too, if this one reaches the cut.
                    let clip = select_unpredictable(
                        shape >= below.narrower[length],
                        shape,
                        below.parents.len(),
                    );
                    let bit = starts
                        .simd_eq(shape as u64 / 64 * 64)
                        .select(u64x8::splat(simd, 1 << (shape % 64)), u64x8::splat(simd, 0));
                    carry |= bit | load(simd, &below.extensions[clip].0);
                },
            );
        }
        carry
    }
}
