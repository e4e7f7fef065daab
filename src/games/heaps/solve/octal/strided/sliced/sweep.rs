//! The inner loop: for hundreds of heaps at once, does some probe reach the value t?
//!
//! A probe of value x reaches t at heap n if G(n - offset) = t ^ x. For neighbouring heaps, those
//! answers are neighbouring bits of one plane. A smaller take has the same answers a few heaps
//! sooner, so only the largest take is loaded and the result is shifted for the others.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::{BLOCK, Index, Load, Mask, Part, Planes, Small, Space, View, unite};

/// Loads start on a byte. Group s holds those whose bits then lie s places too high.
type ByShift<T> = [Vec<T>; 8];

/// The lanes of a vector that are valid beyond its block, after a shift of up to 7 bits.
const SPARE_LANES: Index = 512 - 7 - BLOCK;

pub struct Sweep {
    /// Each probe's value, and its offset as a byte of a plane.
    taps: ByShift<(Small, Load)>,
    /// By how much each take that has no taps is smaller than the largest.
    leads: Vec<u32>,
    mask: Mask,
    /// For each target: what its probes read. A value that has not occurred costs no load.
    loads: Vec<ByShift<Load>>,
    /// How many values had occurred when the loads were listed.
    plane_count: usize,
}

impl Sweep {
    /// The splits with one of these `parts`, for planes that reach `window` heaps back.
    pub fn new(space: &Space, parts: &[Part], window: Index) -> Self {
        let takes = &space.splits.takes;
        let largest = takes[takes.len() - 1];
        let is_shared = largest - takes[0] <= SPARE_LANES;
        let (shifted, loaded) = takes.split_at(if is_shared { takes.len() - 1 } else { 0 });
        let mut taps: ByShift<_> = Default::default();
        for take in loaded {
            for part in parts {
                let bit = window - part.heap - take;
                taps[bit % 8].push((part.value, (bit / 8) as Load));
            }
        }
        // Neighbouring taps of one plane share cache lines.
        taps.iter_mut().for_each(|taps| taps.sort_unstable());
        let leads = shifted.iter().map(|take| (largest - take) as u32).collect();
        Self { taps, leads, mask: space.mask, loads: Vec::new(), plane_count: 0 }
    }

    /// Gets ready for the common targets below `top`, in the planes as they are now.
    pub fn prepare(&mut self, planes: &Planes, top: usize) {
        for (partner, start) in planes.newer_than(self.plane_count) {
            for (shift, taps) in self.taps.iter().enumerate() {
                for &(value, byte) in taps {
                    let target = value ^ partner;
                    if let Some(loads) = self.loads.get_mut(usize::from(target))
                        && self.mask.common_lanes(target) != 0
                    {
                        loads[shift].push(start + byte);
                    }
                }
            }
        }
        self.plane_count = planes.count();
        for target in self.loads.len() as Small..top as Small {
            let load = |&(value, byte): &(Small, Load)| Some(planes.start(target ^ value)? + byte);
            let list = |taps: &Vec<_>| {
                let mut loads = Vec::with_capacity(taps.len());
                loads.extend(taps.iter().filter_map(load));
                loads
            };
            self.loads.push(match self.mask.common_lanes(target) {
                0 => ByShift::default(),
                _ => self.taps.each_ref().map(list),
            });
        }
    }

    /// Bit i says that heap i of the view reaches `target`. The last 16 bits mean nothing.
    #[inline(always)]
    pub fn reach<S: Simd, const N: usize>(
        &self,
        simd: S,
        view: View<'_>,
        target: Small,
    ) -> [u64x8<S>; N] {
        let zero = u64x8::splat(simd, 0);
        let mut reached = [zero; N];
        for loads in self.loads[usize::from(target)].iter().rev() {
            // Horner's rule: a group is shifted once for each group that follows it.
            reached = shift_down(simd, reached, 1);
            // Two chains of ORs, since each OR waits for the one before it.
            let (mut others, (pairs, odd)) = ([zero; N], loads.as_chunks());
            for &[first, second] in pairs {
                unite(simd, &mut reached, view, first);
                unite(simd, &mut others, view, second);
            }
            if let &[last] = odd {
                unite(simd, &mut reached, view, last);
            }
            reached = from_fn(|i| reached[i] | others[i]);
        }
        let largest_take = reached;
        for &lead in &self.leads {
            let shifted = shift_down(simd, largest_take, lead);
            reached = from_fn(|i| reached[i] | shifted[i]);
        }
        reached
    }
}

/// Shifts a row of vectors as one number, by 1 to 63 bits.
#[inline(always)]
fn shift_down<S: Simd, const N: usize>(simd: S, lanes: [u64x8<S>; N], bits: u32) -> [u64x8<S>; N] {
    let zero = u64x8::splat(simd, 0);
    let mut shifted = lanes;
    for i in 0..N {
        let next_words = lanes[i].slide::<1>(*lanes.get(i + 1).unwrap_or(&zero));
        shifted[i] = lanes[i] >> bits | next_words << (64 - bits);
    }
    shifted
}
