//! The parallel part of a sliced guess: the splits with a rare part from `FAR` on.
//!
//! They read no recent values, so they are done a stride ahead, with the values shared out among
//! the threads.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::sweep::Sweep;
use super::{
    BLOCKS, FAR, Index, Lanes, MOST_TAKEN, Planes, Probe, STRIDE, Small, Space, View, WINDOW, among,
};
use crate::base::threads;

pub struct Far {
    sweep: Sweep,
    /// Probes past the window, which read the values themselves.
    distant: Vec<Probe>,
}

impl Far {
    pub fn plan(space: &Space) -> Self {
        let first_distant = WINDOW - MOST_TAKEN;
        let sweep = Sweep::new(space, among(&space.rare, FAR..first_distant), WINDOW);
        let distant = among(&space.rare, first_distant..Index::MAX);
        Self {
            sweep,
            distant: distant.iter().flat_map(|&part| space.splits.probes(part)).collect(),
        }
    }

    /// For each value below `top`, the heaps of the stride at `start` that reach it.
    pub fn reach(
        &mut self,
        space: &Space,
        values: &[Small],
        planes: &Planes,
        start: Index,
        top: usize,
    ) -> Vec<Lanes> {
        self.sweep.prepare(planes, top);
        let view = planes.view(start);
        let vectors = space.splits.vectors;
        let reach = |target| match space.mask.common_lanes(target) {
            0 => Lanes::default(),
            _ => {
                dispatch!(vectors, simd => sweep_stride(simd, &self.sweep, view, target))
            }
        };
        let mut reached: Vec<Lanes> =
            threads::run(|| (0..top as Small).into_par_iter().with_min_len(8).map(reach).collect());
        for probe in &self.distant {
            for heap in start..start + STRIDE {
                if let Some(lanes) = reached.get_mut(usize::from(probe.option(values, heap))) {
                    lanes.as_flattened_mut()[(heap - start) / 64] |= 1 << ((heap - start) % 64);
                }
            }
        }
        reached
    }
}

#[simd]
fn sweep_stride<S: Simd>(simd: S, sweep: &Sweep, view: View<'_>, target: Small) -> Lanes {
    sweep.reach::<S, BLOCKS>(simd, view, target).map(Into::into)
}
