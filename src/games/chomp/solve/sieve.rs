//! The word-parallel sieve: from the shapes of a box that are known to win, its P-positions.
//!
//! The lowest shape that is not marked as a win is a P-position, and every shape that can move to it
//! wins. That is retrograde analysis (K. Thompson, "Retrograde analysis of certain endgames", ICCA
//! Journal 9, 1986), done here for whole sets. The box is solved one length of its first row at a time,
//! each a box with one row less. A *carry* holds the lower rows that win by a bite in the first.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use super::layout::{LINE_BITS, Line, Slot, SlotLayout, insert};
use crate::games::chomp::Length;

#[inline(always)]
fn load<S: Simd>(simd: S, line: &Line) -> u64x8<S> {
    u64x8::from_slice(simd, &line.0)
}

#[inline(always)]
pub fn unite<S: Simd>(simd: S, lines: &mut [Line], others: &[Line]) {
    for (line, other) in lines.iter_mut().zip(others) {
        line.0 = (load(simd, line) | load(simd, other)).into();
    }
}

/// Widens a set on box(rows, width) by one: a shape is a member if its clip to `width` is.
///
/// In rank order that only appends copies of the set's own end: whole lines as long as those
/// ends are more than a leaf, then pieces of the last line.
#[inline(always)]
pub fn widen<S: Simd>(simd: S, layout: &SlotLayout, rows: usize, width: Length, set: &mut [Line]) {
    let level = &layout.levels[rows];
    let (leaf_rows, mut end) = (level.leaf_rows[width], level.lines[width]);
    for level in layout.levels[leaf_rows..rows].iter().rev() {
        let count = level.lines[width];
        let (old, new) = set[end - count..end + count].split_at_mut(count);
        match (new, old) {
            ([new], [old]) => *new = *old,
            (new, old) => new.copy_from_slice(old),
        }
        end += count;
    }
    let mut source = [0; 25];
    source[8..16].copy_from_slice(&set[end - 1].0);
    let mut bits = load(simd, &set[end - 1]);
    for (line, copies) in set[end - 1..].iter_mut().zip(&layout.levels[leaf_rows].widening[width]) {
        for copy in copies {
            let (word, shift) = (copy.from / 64 % 16, (copy.from % 64) as u32);
            let low = u64x8::from_slice(simd, &source[word..word + 8]);
            let high = u64x8::from_slice(simd, &source[word + 1..word + 9]);
            bits |= (low >> shift | (high << 1) << (63 - shift)) & load(simd, &copy.mask);
        }
        line.0 = bits.into();
        bits = u64x8::splat(simd, 0);
    }
}

pub struct Sieve<'a> {
    pub layout: &'a SlotLayout,
    /// The P-positions found so far, ascending.
    pub found: &'a mut Vec<Slot>,
}

impl Sieve<'_> {
    /// In: the shapes of box(rows, width) that win. Out, in their place: the P-positions.
    /// `first` is the box's first slot, and `spare` has room for a slice at each level below.
    #[simd]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        rows: usize,
        width: Length,
        first: Slot,
        marks: &mut [Line],
        spare: &mut [Line],
    ) {
        let layout = self.layout;
        let level = &layout.levels[rows];
        let earlier = self.found.len();
        self.solve_leaf(simd, rows, width.min(level.leaf_width), first, &mut marks[..1]);
        if width <= level.leaf_width {
            return;
        }
        // The carry holds the tails that win by a bite in the first row.
        let slices = &layout.levels[rows - 1].lines;
        let (carry, spare) = spare.split_at_mut(slices[width]);
        let count = slices[level.leaf_width + 1];
        for (index, line) in carry[..count].iter_mut().enumerate() {
            let mut bits = u64x8::splat(simd, 0);
            for slot in &self.found[earlier..] {
                bits |= load(simd, &level.handover[(slot - first) as usize * count + index]);
            }
            line.0 = bits.into();
        }
        for length in level.leaf_width + 1..=width {
            let start = level.lines[length - 1];
            let slice = &mut marks[start..start + slices[length]];
            unite(simd, slice, carry);
            self.solve(simd, rows - 1, length, first + (start * LINE_BITS) as Slot, slice, spare);
            if length < width {
                unite(simd, carry, slice);
                widen(simd, layout, rows - 1, length, carry);
            }
        }
    }

    /// The lowest unmarked shape is a P-position; mark its parents, and repeat.
    #[inline(always)]
    fn solve_leaf<S: Simd>(
        &mut self,
        simd: S,
        rows: usize,
        width: Length,
        first: Slot,
        leaf: &mut [Line],
    ) {
        let level = &self.layout.levels[rows];
        let mut marks = load(simd, &leaf[0]) | load(simd, &level.padding[width]);
        leaf[0] = Line::default();
        loop {
            let open_words = marks.simd_ne(u64::MAX).to_bitmask();
            if open_words == 0 {
                return;
            }
            let word = open_words.trailing_zeros() as usize % 8;
            let shape = 64 * word + marks[word].trailing_ones() as usize;
            marks |= load(simd, &level.parents[shape]);
            insert(leaf, shape as Slot);
            self.found.push(first + shape as Slot);
        }
    }
}
