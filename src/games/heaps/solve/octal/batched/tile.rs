//! The inner loop of the batched kernel: which of 16 values occur among a thousand splits?
//!
//! A byte shuffle looks up each nibble of a split's value in a table, whose bit s says that the
//! value in slot s has that nibble. A bit that is set for every nibble is a match. This is the
//! look-up of the Teddy string matcher in Intel's Hyperscan. With one value to a bit, it has no
//! false matches.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::{GROUP, Index, Small};

/// A tile has this many pieces, each a run of neighbouring splits.
pub const PIECES: usize = 4;
pub const PIECE: Index = 256;
pub const TILE: Index = PIECES * PIECE;
/// One bank of tables serves eight slots.
const BANKS: usize = 2;
pub const SLOTS: usize = 8 * BANKS;
const MOST_NIBBLES: usize = Small::BITS as usize / 4;

/// The values that are being looked for, as tables for the byte shuffle.
#[derive(Default)]
pub struct Targets([[[u8; 16]; MOST_NIBBLES]; BANKS]);

impl Targets {
    /// Puts a value in an empty slot, or takes it out again.
    #[inline(always)]
    pub fn toggle(&mut self, slot: usize, value: Small) {
        for (nibble, table) in self.0[slot / 8].iter_mut().enumerate() {
            table[usize::from(value >> (4 * nibble) & 15)] ^= 1 << (slot % 8);
        }
    }
}

/// The values of both parts of some splits, a nibble to a byte, for a group of totals.
#[repr(align(64))]
pub struct Tile<const NIBBLES: usize> {
    /// From the largest part down.
    smaller: [[[u8; PIECE]; NIBBLES]; PIECES],
    /// From the smallest part up. Each further total starts one byte later.
    larger: [[[u8; PIECE + GROUP]; NIBBLES]; PIECES],
}

impl<const NIBBLES: usize> Tile<NIBBLES> {
    pub fn new() -> Self {
        Self {
            smaller: [[[0; PIECE]; NIBBLES]; PIECES],
            larger: [[[0; PIECE + GROUP]; NIBBLES]; PIECES],
        }
    }

    /// Loads these pieces of the smaller `parts`, for the totals from `total` on.
    /// There must be at least a whole piece of those parts.
    #[inline(always)]
    pub fn load(
        &mut self,
        values: &[Small],
        total: Index,
        parts: Range<Index>,
        pieces: [usize; PIECES],
    ) {
        for (piece, number) in pieces.into_iter().enumerate() {
            let end = parts.end.min(parts.start + (number + 1) * PIECE);
            let smaller = &values[end - PIECE..end];
            let reversed: [Small; PIECE] = from_fn(|at| smaller[PIECE - 1 - at]);
            split_nibbles(&reversed, &mut self.smaller[piece]);
            split_nibbles(&values[total + 1 - end..], &mut self.larger[piece]);
        }
    }

    /// Bit s says that the value in slot s occurs among the splits of the group's total `lane`.
    #[inline(always)]
    pub fn matches<S: Simd>(&self, simd: S, lane: usize, targets: &Targets) -> u32 {
        let width = S::u8s::LEN;
        let lane = lane % GROUP;
        let mut tables = [[S::u8s::splat(simd, 0); NIBBLES]; BANKS];
        for (tables, bytes) in tables.iter_mut().zip(&targets.0) {
            for (table, bytes) in tables.iter_mut().zip(bytes) {
                *table = S::u8s::block_splat(u8x16::from_slice(simd, bytes));
            }
        }
        let mut matches = [S::u8s::splat(simd, 0); BANKS];
        for (smaller, larger) in self.smaller.iter().zip(&self.larger) {
            for step in 0..PIECE / width {
                let mut agree = [S::u8s::splat(simd, u8::MAX); BANKS];
                for nibble in 0..NIBBLES {
                    let xor = S::u8s::from_slice(simd, &smaller[nibble][step * width..][..width])
                        ^ S::u8s::from_slice(simd, &larger[nibble][lane + step * width..][..width]);
                    for bank in 0..BANKS {
                        agree[bank] &= tables[bank][nibble].swizzle_dyn_within_blocks(xor);
                    }
                }
                for bank in 0..BANKS {
                    matches[bank] |= agree[bank];
                }
            }
        }
        let mut slots = 0;
        for (bank, matches) in matches.iter().enumerate() {
            let bits = matches.as_slice().iter().fold(0, |all, byte| all | byte);
            slots |= u32::from(bits) << (8 * bank);
        }
        slots
    }
}

#[inline(always)]
fn split_nibbles<const N: usize>(values: &[Small], nibbles: &mut [[u8; N]]) {
    for (nibble, bytes) in nibbles.iter_mut().enumerate() {
        for (byte, value) in bytes.iter_mut().zip(&values[..N]) {
            *byte = (value >> (4 * nibble) & 15) as u8;
        }
    }
}
