//! Proving a stride: each rare value below a heap's guess needs a witness, a move that reaches it.
//!
//! One load from a plane shows which heaps of the stride a witness serves. The few heaps that no
//! listed witness serves, the stragglers, have their splits scanned.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::planes::Planes;
use super::witnesses::{self, Witness, claims, cover};
use super::{Index, Lanes, Probe, Small, Space, Splits};
use crate::base::threads;

pub struct Certifier {
    /// By the value that they reach.
    witnesses: Vec<Vec<Witness>>,
    /// From this heap on there is enough new data to choose better witnesses.
    pub expires: Index,
}

impl Certifier {
    pub fn plan(space: &Space, values: &[Small], planes: &Planes) -> Self {
        let expires = values.len() + values.len().min(1 << 21);
        Self { witnesses: witnesses::choose(space, values, planes), expires }
    }

    /// The first heap of the stride at `start` that lacks a rare value below its guess.
    pub fn first_unproved(
        &self,
        space: &Space,
        values: &[Small],
        planes: &Planes,
        start: Index,
    ) -> Option<Index> {
        let view = planes.view(start);
        let prove = |(target, mut proved): (Small, Lanes)| {
            let witnesses = &self.witnesses[usize::from(target)];
            dispatch!(space.splits.vectors, simd => cover(simd, &mut proved, view, witnesses));
            Self::scan_stragglers(&space.splits, values, start, target, &proved)
        };
        let claims = claims(space, values, planes, start);
        threads::run(|| claims.into_par_iter().with_min_len(8).filter_map(prove).min())
    }

    fn scan_stragglers(
        splits: &Splits,
        values: &[Small],
        start: Index,
        target: Small,
        proved: &Lanes,
    ) -> Option<Index> {
        // In a nearly periodic stretch, one straggler's witness serves many others.
        let mut found: Vec<Probe> = Vec::new();
        for (word, first) in proved.as_flattened().iter().zip((start..).step_by(64)) {
            let mut open = !word;
            while open != 0 {
                let heap = first + open.trailing_zeros() as Index;
                open &= open - 1;
                if !found.iter().rev().take(8).any(|probe| probe.option(values, heap) == target)
                    && !splits.unsplit_options(values, heap).any(|option| option == target)
                {
                    match splits.find(values, heap, 1..heap, target) {
                        Some(witness) => found.push(witness),
                        None => return Some(heap),
                    }
                }
            }
        }
        None
    }
}
