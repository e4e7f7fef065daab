//! Proving a stride: each rare value below a heap's guess needs a witness, a move that reaches it.

use std::cmp::Reverse;

use fearless_simd::{dispatch, prelude::*, u64x8};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::planes::Planes;
use super::sweep::unite;
use super::{BLOCKS, Index, Lanes, Probe, STRIDE, Small, Space, WINDOW};

/// Witnesses tried for one value before the heaps still open are scanned.
const MOST_WITNESSES: usize = 2048;

pub struct Witnesses<'a> {
    space: Space<'a>,
    /// By value: bytes of a view whose bits show that it is reached, the likeliest first.
    loads: Vec<Vec<u32>>,
}

impl<'a> Witnesses<'a> {
    /// A part of value x witnesses t wherever the other part has value t ^ x, so the best parts
    /// are those for which that value is frequent. Offsets are multiples of 8 and need no shift.
    pub fn plan(space: Space<'a>, values: &[Small], planes: &Planes) -> Self {
        let mut parts = vec![Vec::new(); space.ceiling];
        // Staying under half of the heap keeps the two parts unequal.
        for offset in (8..WINDOW.min(values.len() / 2)).step_by(8) {
            for take in space.splits.takes.iter().filter(|&&take| take < offset) {
                parts[usize::from(values[offset - take])].push(((WINDOW - offset) / 8) as u32);
            }
        }
        let mut counts = vec![0_u32; space.ceiling];
        values.iter().rev().take(WINDOW / 4).for_each(|&value| counts[usize::from(value)] += 1);
        let mut partners: Vec<usize> =
            (0..space.ceiling).filter(|&value| counts[value] > 0).collect();
        partners.sort_by_key(|&value| Reverse(counts[value]));
        let loads = |target: usize| {
            let planes = partners
                .iter()
                .filter_map(|&partner| Some((planes.start(partner)?, &parts[target ^ partner])));
            let is_rare = space.mask.common_lanes(target as Small) != u64::MAX;
            let loads =
                planes.flat_map(|(start, parts)| parts.iter().map(move |byte| start + byte));
            loads.take(if is_rare { MOST_WITNESSES } else { 0 }).collect()
        };
        Self { space, loads: (0..space.ceiling).map(loads).collect() }
    }

    /// The first heap of the stride at `start` that lacks a rare value below its guess.
    pub fn first_unproved(&self, values: &[Small], planes: &Planes, start: Index) -> Option<Index> {
        let view = planes.view(start);
        let top = values[start..start + STRIDE].iter().copied().fold(0, Small::max);
        let vectors = self.space.splits.vectors;
        // The heaps whose guess is at most the target need no witness, nor do the spare lanes.
        let mut at_most = Lanes::default();
        at_most[BLOCKS - 1][7] = u64::MAX << (STRIDE % 64);
        let mut jobs = Vec::new();
        for target in 0..top {
            let own_bits = view.starts[usize::from(target)] + (WINDOW / 8) as u32;
            dispatch!(vectors, simd => cover(simd, &mut at_most, view.bytes, &[own_bits]));
            let common = self.space.mask.common_lanes(target);
            if common != u64::MAX {
                jobs.push((target, at_most.map(|words| words.map(|word| word | common))));
            }
        }
        let prove = |(target, mut proved): (Small, Lanes)| {
            let loads = &self.loads[usize::from(target)];
            dispatch!(vectors, simd => cover(simd, &mut proved, view.bytes, loads));
            self.scan_stragglers(values, start, target, &proved)
        };
        jobs.into_par_iter().with_min_len(8).filter_map(prove).min()
    }

    fn scan_stragglers(
        &self,
        values: &[Small],
        start: Index,
        target: Small,
        proved: &Lanes,
    ) -> Option<Index> {
        let splits = self.space.splits;
        // In a nearly periodic stretch, one straggler's witness serves many others.
        let mut found: Vec<Probe> = splits.unsplit.clone();
        for (word, first) in proved.as_flattened().iter().zip((start..).step_by(64)) {
            let mut open = !word;
            while open != 0 {
                let heap = first + open.trailing_zeros() as Index;
                open &= open - 1;
                if !found.iter().take(32).any(|probe| probe.option(values, heap) == target)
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

/// ORs in the loads until every lane is set.
#[simd]
fn cover<S: Simd>(simd: S, lanes: &mut Lanes, bytes: &[u8], loads: &[u32]) {
    let mut covered = lanes.map(|words| u64x8::from_slice(simd, &words));
    for loads in loads.chunks(16) {
        let [a, b, c, d] = covered;
        if (a & b & c & d).simd_eq(u64::MAX).all_true() {
            break;
        }
        for &load in loads {
            unite(simd, &mut covered, bytes, load);
        }
    }
    *lanes = covered.map(Into::into);
}
