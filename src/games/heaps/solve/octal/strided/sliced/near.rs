//! The sequential part of a sliced guess: the splits with a rare part below `FAR`.
//!
//! For each block, a sweep finds the values that are still open, and a transposition turns that
//! into a set for each heap. The nearest splits read the block itself, so they are tried last, on
//! one open value after another.

use std::cmp::Reverse;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x32, u64x8};
use fearless_simd_macros::simd;

use super::sweep::Sweep;
use super::{
    BLOCK, FAR, Index, LARGEST_CEILING, Lanes, MOST_TAKEN, Mask, Planes, Probe, STRIDE, Small,
    Space, among,
};

/// Heaps kept from before the stride, for the near probes.
const HISTORY: Index = (BLOCK + MOST_TAKEN).next_multiple_of(32);
/// Stands where there is no probe. No XOR with it is a value.
const NO_PROBE: Small = 1 << 15;

/// The values of one vector, on a cache line of their own.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([Small; 32]);

/// Up to 32 probes with offsets from `back` downwards, laid out as the values that they read.
struct NearProbes {
    back: Index,
    values: Line,
}

pub struct Near {
    /// Probes that read the block itself, and so are tried heap by heap.
    near: Vec<NearProbes>,
    /// What those probes reach from the heap that is being guessed.
    options: Vec<Line>,
    /// The other probes short of `FAR`, with small planes of their own that stay in cache.
    middle: Sweep,
    planes: Planes,
    /// `HISTORY` values, then those of the stride.
    recent: Vec<Small>,
    /// For each value, the heaps of the block for which it is still open; then transposed.
    open: Vec<[[u64; 8]; 64]>,
}

impl Near {
    pub fn new(space: &Space, values: &[Small]) -> Self {
        let mut near: Vec<NearProbes> = Vec::new();
        let splits =
            among(&space.rare, 0..BLOCK).iter().flat_map(|&part| space.splits.probes(part));
        for Probe { offset, value } in splits.chain(space.splits.unsplit.iter().copied()) {
            let back = offset.next_multiple_of(32);
            let has_room = |group: &NearProbes| {
                group.back == back && group.values.0[back - offset] == NO_PROBE
            };
            let group = near.iter().position(has_room).unwrap_or_else(|| {
                near.push(NearProbes { back, values: Line([NO_PROBE; 32]) });
                near.len() - 1
            });
            near[group].values.0[back - offset] = value;
        }
        // The newest values were only just written, so they are read last.
        near.sort_by_key(|group| Reverse(group.back));
        Self {
            options: vec![Line([NO_PROBE; 32]); near.len()],
            near,
            middle: Sweep::new(space, among(&space.rare, BLOCK..FAR), FAR + MOST_TAKEN),
            planes: Planes::new(values, FAR + MOST_TAKEN, space.ceiling),
            recent: values[values.len() - HISTORY - STRIDE..].to_vec(),
            open: Vec::new(),
        }
    }

    /// The stride after `values`, given what the far probes reach.
    pub fn guess(
        &mut self,
        space: &Space,
        values: &[Small],
        far: &[Lanes],
    ) -> Result<&[Small], Index> {
        self.recent.copy_within(STRIDE.., 0);
        self.open.resize(far.len().div_ceil(64), [[0; 8]; 64]);
        for first in (0..STRIDE).step_by(BLOCK) {
            self.middle.prepare(&self.planes, far.len());
            dispatch!(space.splits.vectors, simd => {
                self.find_open(simd, space.mask, far, values.len(), first);
                self.guess_block(simd, space, values, first)
            })?;
            self.planes.append(&self.recent[HISTORY + first..][..BLOCK]);
        }
        Ok(&self.recent[HISTORY..])
    }

    /// Finds the common values that no far or middle probe reaches, for the block at lane `first`.
    #[simd]
    fn find_open<S: Simd>(
        &mut self,
        simd: S,
        mask: Mask,
        far: &[Lanes],
        start: Index,
        first: Index,
    ) {
        let view = self.planes.view(start + first);
        let rows = self.open.as_flattened_mut();
        rows[far.len()..].fill([0; 8]);
        for (target, (row, far)) in (0..).zip(rows.iter_mut().zip(far)) {
            let mut open = u64x8::splat(simd, mask.common_lanes(target));
            let words = &far.as_flattened()[first / 64..];
            let (low, high) =
                (u64x8::from_slice(simd, &words[..8]), u64x8::from_slice(simd, &words[1..9]));
            open &= !(low >> (first % 64) as u32 | (high << 1) << (63 - first % 64) as u32);
            if open.simd_ne(0).any_true() {
                let [reached] = self.middle.reach(simd, view, target);
                open &= !reached;
            }
            *row = open.into();
        }
        self.open.iter_mut().for_each(|rows| transpose(simd, rows));
    }

    #[simd]
    fn guess_block<S: Simd>(
        &mut self,
        simd: S,
        space: &Space,
        values: &[Small],
        first: Index,
    ) -> Result<(), Index> {
        for lane in 0..BLOCK {
            let at = HISTORY + first + lane;
            for (options, NearProbes { back, values }) in self.options.iter_mut().zip(&self.near) {
                let parts = u16x32::from_slice(simd, &self.recent[at - back..][..32]);
                options.0 = (parts ^ u16x32::from_slice(simd, &values.0)).into();
            }
            self.recent[at] = match self.least_open(simd, lane) {
                Some(value) => value,
                None => self.guess_alone(space, values, first + lane)?,
            };
        }
        Ok(())
    }

    /// The least value that is open for this heap of the block, and not among its near options.
    #[inline(always)]
    fn least_open<S: Simd>(&self, simd: S, lane: Index) -> Option<Small> {
        for (rows, base) in self.open.iter().zip((0..).step_by(64)) {
            let mut open = rows[lane % 64][lane / 64];
            while open != 0 {
                let target = base + open.trailing_zeros() as Small;
                let mut least = u16x32::splat(simd, Small::MAX);
                for Line(options) in &self.options {
                    least = least.min(u16x32::from_slice(simd, options) ^ target);
                }
                if !least.simd_eq(0).any_true() {
                    return Some(target);
                }
                open &= open - 1;
            }
        }
        None
    }

    /// For the few heaps whose value is above those that were sliced.
    #[inline(never)]
    fn guess_alone(&self, space: &Space, values: &[Small], lane: Index) -> Result<Small, Index> {
        let heap = values.len() + lane;
        let mut seen = [false; LARGEST_CEILING];
        let mut mark = |option: Small| seen[usize::from(option) % LARGEST_CEILING] = true;
        let recent = &self.recent[..HISTORY + lane];
        let (near, far) = space.rare.split_at(among(&space.rare, 0..lane + 1).len());
        for take in &space.splits.takes {
            near.iter().for_each(|part| mark(part.value ^ recent[recent.len() - take - part.heap]));
            far.iter().for_each(|part| mark(part.value ^ values[heap - take - part.heap]));
        }
        space.splits.unsplit.iter().for_each(|probe| mark(probe.option(recent, recent.len())));
        let open = |&value: &Small| !seen[usize::from(value)] && space.mask.is_common(heap, value);
        (0..space.ceiling as Small).find(open).ok_or(heap)
    }
}

/// Transposes eight 64 x 64 bit matrices that lie side by side.
#[inline(always)]
fn transpose<S: Simd>(simd: S, rows: &mut [[u64; 8]; 64]) {
    for span in [32, 16, 8, 4, 2, 1] {
        let lower_halves = u64::MAX / ((1 << span) + 1);
        for block in rows.chunks_exact_mut(2 * span) {
            let (upper, lower) = block.split_at_mut(span);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let (a, b) = (u64x8::from_slice(simd, upper), u64x8::from_slice(simd, lower));
                let swapped = (a >> span as u32 ^ b) & lower_halves;
                (*upper, *lower) = ((a ^ swapped << span as u32).into(), (b ^ swapped).into());
            }
        }
    }
}
