//! Choosing witnesses: for each rare value, a short list of splits that reach it from most heaps.
//!
//! The choice affects only speed. A heap that no witness serves is scanned.

use std::cmp::Reverse;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::planes::{Load, Planes, View, unite};
use super::{BLOCKS, Index, Lanes, STRIDE, Small, Space, WINDOW};
use crate::base::threads;

/// A byte of a view whose bits show which heaps reach a value through one part.
pub type Witness = Load;

/// Witnesses that are tried on the sample.
const CANDIDATES: usize = 4096;
pub const BYTES_A_VALUE: usize = CANDIDATES * size_of::<Witness>();
/// Further witnesses that follow, for the heaps that differ from those of the sample.
const SPARES: usize = 768;

/// For each value, its witnesses in the order in which to try them.
pub fn choose(space: &Space, values: &[Small], planes: &Planes) -> Vec<Vec<Witness>> {
    let sample = values.len() - STRIDE;
    let (view, claims) = (planes.view(sample), claims(space, values, planes, sample));
    let refine = |(target, mut rest): (usize, Vec<Witness>)| {
        let mut useful = Vec::new();
        if let Some((_, exempt)) = claims.iter().find(|claim| usize::from(claim.0) == target) {
            dispatch!(space.splits.vectors, simd => {
                take_cover(simd, exempt, view, &mut rest, &mut useful)
            });
        }
        useful.extend(rest.into_iter().take(SPARES));
        useful
    };
    let candidates = candidates(space, values, planes);
    threads::run(|| candidates.into_par_iter().enumerate().map(refine).collect())
}

/// A part of value x witnesses t wherever the other part has value t ^ x, so the likeliest parts
/// are those for which that value is frequent. Offsets are multiples of 8 and need no shift.
fn candidates(space: &Space, values: &[Small], planes: &Planes) -> Vec<Vec<Witness>> {
    let mut parts = vec![Vec::new(); space.ceiling];
    // The last stride may still have to be certified. Staying under half of its heaps keeps the
    // two parts unequal.
    for offset in (8..WINDOW.min((values.len() - STRIDE) / 2).min(space.splits.horizon)).step_by(8)
    {
        for take in space.splits.takes.iter().filter(|&&take| take < offset) {
            parts[usize::from(values[offset - take])].push(((WINDOW - offset) / 8) as Witness);
        }
    }
    let mut counts = vec![0_u32; space.ceiling];
    values.iter().rev().take(WINDOW / 4).for_each(|&value| counts[usize::from(value)] += 1);
    let mut partners: Vec<usize> = (0..space.ceiling).filter(|&value| counts[value] > 0).collect();
    partners.sort_by_key(|&value| Reverse(counts[value]));

    let of_target = |target: usize| {
        let is_rare = space.mask.common_lanes(target as Small) != u64::MAX;
        let mut witnesses = Vec::new();
        for &partner in partners.iter().filter(|_| is_rare) {
            let Some(start) = planes.start(partner as Small) else { continue };
            let parts = parts[target ^ partner].iter().take(CANDIDATES - witnesses.len());
            witnesses.extend(parts.map(|byte| start + byte));
        }
        witnesses
    };
    (0..space.ceiling).map(of_target).collect()
}

/// Moves to `useful` each witness that serves a heap which none before it does.
///
/// Frequency alone chooses badly: values come in nearly periodic runs, so the likeliest witnesses
/// tend to serve the same heaps.
#[simd]
fn take_cover<S: Simd>(
    simd: S,
    exempt: &Lanes,
    view: View<'_>,
    witnesses: &mut Vec<Witness>,
    useful: &mut Vec<Witness>,
) {
    let mut covered = exempt.map(|words| u64x8::from_slice(simd, &words));
    let (mut tried, mut kept) = (0, 0);
    while tried < witnesses.len() && !is_full(covered) {
        let (before, witness) = (covered, witnesses[tried]);
        unite(simd, &mut covered, view, witness);
        if is_full(std::array::from_fn(|block| before[block] | !covered[block])) {
            witnesses[kept] = witness;
            kept += 1;
        } else {
            useful.push(witness);
        }
        tried += 1;
    }
    witnesses.drain(kept..tried);
}

/// The rare values that a stride's guesses claim to be reached. With each come the heaps that are
/// exempt: those for which it is common, or whose guess is no larger, and the spare lanes.
pub fn claims(
    space: &Space,
    values: &[Small],
    planes: &Planes,
    start: Index,
) -> Vec<(Small, Lanes)> {
    let view = planes.view(start);
    let mut at_most = Lanes::default();
    const { assert!(STRIDE.is_multiple_of(64)) };
    at_most.as_flattened_mut()[STRIDE / 64..].fill(u64::MAX);
    let mut claims = Vec::new();
    for target in 0..values[start..start + STRIDE].iter().copied().fold(0, Small::max) {
        let own_bits = planes.start(target).map(|plane| plane + (WINDOW / 8) as Load);
        dispatch!(space.splits.vectors, simd => cover(simd, &mut at_most, view, own_bits.as_slice()));
        let common = space.mask.common_lanes(target);
        if common != u64::MAX {
            claims.push((target, at_most.map(|words| words.map(|word| word | common))));
        }
    }
    claims
}

/// ORs in the witnesses until every lane is set.
#[simd]
pub fn cover<S: Simd>(simd: S, lanes: &mut Lanes, view: View<'_>, witnesses: &[Witness]) {
    let mut covered = lanes.map(|words| u64x8::from_slice(simd, &words));
    for witnesses in witnesses.chunks(16) {
        if is_full(covered) {
            break;
        }
        for &witness in witnesses {
            unite(simd, &mut covered, view, witness);
        }
    }
    *lanes = covered.map(Into::into);
}

#[inline(always)]
fn is_full<S: Simd>([a, b, c, d]: [u64x8<S>; BLOCKS]) -> bool {
    (a & b & c & d).simd_eq(u64::MAX).all_true()
}
