//! Finds the values of a list of splits, for many neighbouring heaps at once.
//!
//! A split divides a *total*, the counters that are left after a take. With one part fixed, the
//! other parts of neighbouring totals are neighbours in the table, so each split costs one XOR and
//! one store. The values of a total serve every take that leaves it.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use fearless_simd_macros::simd;

use super::{Index, LARGEST_CEILING, Part, Small};

/// The number of totals that are marked together.
pub const LANES: usize = 8;
/// Bytes from one total's flags to the next. The excess spreads them over the cache.
const PITCH: usize = LARGEST_CEILING + 512;
/// Any `Small` is a valid index in any lane, so the inner loop needs no bounds checks.
const FLAGS: usize = LANES * PITCH + (1 << Small::BITS);

/// A set of values as a bitmap. Its length comes from [`words_below`].
pub type Bitmap = [u64];

pub fn words_below(ceiling: usize) -> usize {
    ceiling.div_ceil(64)
}

#[inline]
pub fn insert(set: &mut Bitmap, value: Small) {
    set[usize::from(value / 64)] |= 1 << (value % 64);
}

/// The least value from `from` on that is not in the set.
#[inline]
pub fn next_missing(set: &Bitmap, from: usize) -> usize {
    let mut skipped = (1 << (from % 64)) - 1;
    for (index, word) in set.iter().enumerate().skip(from / 64) {
        if word | skipped != u64::MAX {
            return 64 * index + (word | skipped).trailing_ones() as usize;
        }
        skipped = 0;
    }
    from.max(64 * set.len())
}

/// Splits whose other parts are all in one slice of values.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub parts: &'a [Part],
    pub values: &'a [Small],
    /// The first total, as an index into `values`. It may lie past their end.
    pub total: Index,
}

/// Adds the values of the splits to `sets`, which holds a bitmap of `words` words for each of a
/// multiple of `LANES` consecutive totals.
pub fn mark(vectors: Level, sources: &[Source<'_>], sets: &mut [u64], words: usize) {
    thread_local! {
        static SCRATCH: RefCell<Box<[u8; FLAGS]>> = RefCell::new(Box::new([0; FLAGS]));
    }
    SCRATCH.with_borrow_mut(|flags| {
        for (block, sets) in sets.chunks_exact_mut(LANES * words).enumerate() {
            for source in sources {
                set_flags(flags, source.parts, source.values, source.total + block * LANES);
            }
            dispatch!(vectors, simd => drain_flags(simd, flags, sets, words));
        }
    });
}

/// A byte for each value is quicker to set than a bit, since it needs no load.
#[inline(never)]
fn set_flags(flags: &mut [u8; FLAGS], parts: &[Part], values: &[Small], total: Index) {
    for part in parts {
        let others = &values[total - part.heap..][..LANES];
        // Four values share a register. Left to itself, the compiler would use a vector, from
        // which they are slow to extract.
        let value = u64::from(part.value) * 0x0001_0001_0001_0001;
        for (index, four) in others.as_chunks::<4>().0.iter().enumerate() {
            let xors =
                four.iter().rev().fold(0, |word, &other| word << 16 | u64::from(other)) ^ value;
            for lane in 0..4 {
                flags[(4 * index + lane) * PITCH + usize::from((xors >> (16 * lane)) as Small)] =
                    u8::MAX;
            }
        }
    }
}

/// Moves the flags into the bitmaps, and leaves them clear.
#[simd]
fn drain_flags<S: Simd>(simd: S, flags: &mut [u8; FLAGS], sets: &mut [u64], words: usize) {
    for (set, flags) in sets.chunks_exact_mut(words).zip(flags.chunks_exact_mut(PITCH)) {
        for (word, flags) in set.iter_mut().zip(flags.as_chunks_mut::<64>().0) {
            *word |= u8x64::from_slice(simd, flags).simd_eq(u8::MAX).to_bitmask();
            u8x64::splat(simd, 0).store_slice(flags);
        }
    }
}

/// Those of the ascending `parts` whose sizes are among `heaps`.
pub fn among(parts: &[Part], heaps: Range<Index>) -> &[Part] {
    let parts = &parts[..parts.partition_point(|part| part.heap < heaps.end)];
    &parts[parts.partition_point(|part| part.heap < heaps.start)..]
}
