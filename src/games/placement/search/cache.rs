//! The values of solved pieces, in every orientation.
//!
//! Most searches end at an option whose value is known. This cache finds it without working out
//! any canonical form, and is much smaller than the table, as few pieces are ever solved exactly.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::candidates::Candidates;
use super::table::{ODD, filled};
use crate::base::bits::Bits;
use crate::base::budget::{Budget, Stop};

const VALUE_BITS: u32 = 5;

/// It holds the pieces that fit in one word. Such a piece times an odd number still says which
/// piece it is. The high bits of that choose a word, which holds the others above the value.
pub struct Cache {
    words: Vec<AtomicU64>,
    shift: u32,
}

impl Cache {
    pub fn new(bytes: u64, budget: &Budget) -> Result<Self, Stop> {
        let index_bits = (bytes / 8).ilog2().max(VALUE_BITS);
        let words = filled(8 << index_bits, budget, || AtomicU64::new(Candidates::LARGE.into()))?;
        Ok(Self { words, shift: u64::BITS - index_bits })
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.words[..]) as u64
    }

    /// A piece's word, and what that holds if the piece has the value 0.
    #[inline(always)]
    fn place(&self, piece: u64) -> (&AtomicU64, u64) {
        let mixed = piece.wrapping_mul(ODD);
        (&self.words[(mixed >> self.shift) as usize], mixed << VALUE_BITS)
    }

    /// The value, or else [`Candidates::LARGE`].
    #[inline(always)]
    pub fn get(&self, piece: impl Bits) -> u32 {
        if !piece.fits::<u64>() {
            return Candidates::LARGE;
        }
        let (word, zero) = self.place(piece.resized());
        (word.load(Relaxed) ^ zero).min(Candidates::LARGE.into()) as u32
    }

    #[inline(always)]
    pub fn insert(&self, piece: impl Bits, value: u32) {
        if piece.fits::<u64>() && value < Candidates::LARGE {
            let (word, zero) = self.place(piece.resized());
            word.store(zero | u64::from(value), Relaxed);
        }
    }
}
