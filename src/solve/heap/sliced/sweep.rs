//! The inner loop: for hundreds of heaps at once, does some probe reach the value t?
//!
//! A probe of value x reaches t at heap n if G(n - offset) = t ^ x. For neighbouring heaps, those
//! answers are neighbouring bits of one plane.

use std::array::from_fn;

use fearless_simd::{prelude::*, u8x64, u64x8};

use super::planes::View;
use super::{Index, Probe, Small};

/// A probe, with its offset as a byte of the view.
#[derive(Clone, Copy)]
struct Tap {
    value: u32,
    byte: u32,
}

pub struct Sweep {
    /// Loads start on a byte. Group s holds the probes whose bits then lie s places too high.
    by_shift: [Vec<Tap>; 8],
}

impl Sweep {
    /// For planes that reach `window` heaps back.
    pub fn new(probes: impl Iterator<Item = Probe>, window: Index) -> Self {
        let mut by_shift: [Vec<Tap>; 8] = Default::default();
        for Probe { offset, value } in probes {
            let bit = window - offset;
            by_shift[bit % 8].push(Tap { value: value.into(), byte: (bit / 8) as u32 });
        }
        // Neighbouring taps of one plane share cache lines.
        by_shift.iter_mut().for_each(|taps| taps.sort_unstable_by_key(|tap| (tap.value, tap.byte)));
        Self { by_shift }
    }

    /// Bit i says that heap i of the view reaches `target`. The last 7 bits mean nothing.
    #[inline(always)]
    pub fn reach<S: Simd, const N: usize>(
        &self,
        simd: S,
        view: View<'_>,
        target: Small,
    ) -> [u64x8<S>; N] {
        let zero = u64x8::splat(simd, 0);
        let mut reached = [zero; N];
        for taps in self.by_shift.iter().rev() {
            // Horner's rule: a group is shifted once for each group that follows it.
            reached = from_fn(|i| {
                reached[i] >> 1 | reached[i].slide::<1>(*reached.get(i + 1).unwrap_or(&zero)) << 63
            });
            for tap in taps {
                let start = view.starts[(u32::from(target) ^ tap.value) as usize];
                unite(simd, &mut reached, view.bytes, start + tap.byte);
            }
        }
        reached
    }
}

/// ORs in the bits that start at a byte.
#[inline(always)]
pub fn unite<S: Simd, const N: usize>(
    simd: S,
    lanes: &mut [u64x8<S>; N],
    bytes: &[u8],
    start: u32,
) {
    let bytes = &bytes[start as usize..start as usize + 64 * N];
    for (lanes, bytes) in lanes.iter_mut().zip(bytes.chunks_exact(64)) {
        let words: u64x8<S> = u8x64::from_slice(simd, bytes).bitcast();
        *lanes |= if cfg!(target_endian = "big") { words.swap_bytes() } else { words };
    }
}
