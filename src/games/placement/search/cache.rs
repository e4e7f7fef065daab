//! The values of solved pieces, in every orientation.
//!
//! Most searches end at an option whose value is known. This cache finds it without working out
//! any canonical form, and is much smaller than the table, as few pieces are ever solved exactly.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::candidates::Candidates;
use super::table::{filled, place};
use crate::base::budget::{Budget, Stop};

const VALUE_BITS: u32 = 5;

/// Each word holds a whole piece above its value. Pieces that are too long for that are left out.
pub struct Cache(Vec<AtomicU64>);

impl Cache {
    pub fn new(bytes: u64, budget: &Budget) -> Result<Self, Stop> {
        filled(bytes, budget, || AtomicU64::new(0)).map(Self)
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.0[..]) as u64
    }

    #[inline]
    fn word(&self, piece: u128) -> &AtomicU64 {
        &self.0[place(piece, self.0.len())]
    }

    #[inline]
    pub fn get(&self, piece: u128) -> Option<u32> {
        let word = self.word(piece).load(Relaxed);
        (u128::from(word >> VALUE_BITS) == piece).then_some(word as u32 % (1 << VALUE_BITS))
    }

    pub fn insert(&self, piece: u128, value: u32) {
        if piece >> (u64::BITS - VALUE_BITS) == 0 && value < Candidates::LARGE {
            self.word(piece).store((piece as u64) << VALUE_BITS | u64::from(value), Relaxed);
        }
    }
}
