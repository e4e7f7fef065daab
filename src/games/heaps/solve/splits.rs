//! The moves of a finite octal game or Grundy's game, and vector scans over its splits.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x32};
use fearless_simd_macros::simd;

use super::{Index, Small};
use crate::games::heaps::HeapRules;

/// Scans go through this many splits of each take in turn, since one take may never give a value.
const STRETCH: Index = 4096;

/// One of the two heaps that a split leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub heap: Index,
    pub value: Small,
}

/// A move that every large heap n has. It leaves the value `value ^ G(n - offset)`.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub offset: Index,
    pub value: Small,
}

impl Probe {
    #[inline]
    pub fn option(self, values: &[Small], heap: Index) -> Small {
        self.value ^ values[heap - self.offset]
    }
}

#[derive(Clone, Debug)]
pub struct Splits {
    pub vectors: Level,
    /// The numbers that may be taken when that leaves nothing.
    whole_takes: Vec<Index>,
    /// The moves that leave one heap.
    pub unsplit: Vec<Probe>,
    /// The numbers that may be taken when that leaves two heaps, in ascending order.
    pub takes: Vec<Index>,
    /// Whether the two heaps must differ, as in Grundy's game.
    pub unequal: bool,
    /// Splits are scanned only if their smaller part is below this. It has no effect unless the
    /// middle of the table is left out of memory.
    pub horizon: Index,
}

impl Splits {
    /// `None` unless some move leaves two heaps and none leaves three.
    pub fn of(rules: &HeapRules, vectors: Level) -> Option<Self> {
        match rules {
            HeapRules::Grundy => Some(Self {
                vectors,
                whole_takes: vec![],
                unsplit: vec![],
                takes: vec![0],
                unequal: true,
                horizon: Index::MAX,
            }),
            HeapRules::Code(code) if code.cycle().is_empty() && code.most_heaps_left() == 2 => {
                let leaving = |heaps| {
                    (0..code.fixed().len()).filter(move |&take| code.fixed()[take].leaves(heaps))
                };
                Some(Self {
                    vectors,
                    whole_takes: leaving(0).collect(),
                    unsplit: leaving(1).map(|offset| Probe { offset, value: 0 }).collect(),
                    takes: leaving(2).collect(),
                    unequal: false,
                    horizon: Index::MAX,
                })
            }
            _ => None,
        }
    }

    pub fn with_horizon(&self, horizon: Index) -> Self {
        Self { horizon, ..self.clone() }
    }

    /// The most counters that one move takes.
    pub fn most_taken(&self) -> Index {
        let unsplit = self.unsplit.iter().map(|probe| &probe.offset);
        self.takes.iter().chain(&self.whole_takes).chain(unsplit).copied().max().unwrap_or(0)
    }

    /// The splits that leave this part.
    pub fn probes(&self, part: Part) -> impl Iterator<Item = Probe> + Clone {
        self.takes.iter().map(move |take| Probe { offset: part.heap + take, value: part.value })
    }

    /// One more than the largest heap that can be the smaller part of `total` counters.
    pub fn parts_end(&self, total: Index) -> Index {
        self.horizon.min(total.saturating_sub(self.unequal.into()) / 2 + 1)
    }

    /// The values of the moves that split nothing.
    pub fn unsplit_options<'a>(
        &'a self,
        values: &'a [Small],
        heap: Index,
    ) -> impl Iterator<Item = Small> + 'a {
        let singles = self.unsplit.iter().filter(move |probe| probe.offset < heap);
        singles
            .map(move |probe| probe.option(values, heap))
            .chain(self.whole_takes.contains(&heap).then_some(0))
    }

    /// For each take: the counters left, and those of `parts` that can be the smaller heap.
    fn ranges(
        &self,
        heap: Index,
        parts: Range<Index>,
    ) -> impl Iterator<Item = (Index, Range<Index>)> + '_ {
        self.takes.iter().filter_map(move |&take| {
            let rest = heap.checked_sub(take)?;
            let end = parts.end.min(self.parts_end(rest));
            (parts.start < end).then_some((rest, parts.start..end))
        })
    }

    /// Gives `visit` the value of each split whose smaller heap is among `parts`.
    #[inline]
    pub fn for_each(
        &self,
        values: &[Small],
        heap: Index,
        parts: Range<Index>,
        mut visit: impl FnMut(Small),
    ) {
        for (rest, parts) in self.ranges(heap, parts) {
            let larger = larger_parts(values, rest, &parts);
            for (small, large) in values[parts].iter().zip(larger.iter().rev()) {
                visit(small ^ large);
            }
        }
    }

    /// A split with this value whose smaller heap is among `parts`.
    pub fn find(
        &self,
        values: &[Small],
        heap: Index,
        parts: Range<Index>,
        target: Small,
    ) -> Option<Probe> {
        let (mut start, mut length) = (parts.start, STRETCH);
        while start < parts.end.min(self.parts_end(heap)) {
            for (rest, parts) in self.ranges(heap, start..parts.end.min(start + length)) {
                let larger = larger_parts(values, rest, &parts);
                let smaller = &values[parts.clone()];
                if let Some(at) =
                    dispatch!(self.vectors, simd => first_with_xor(simd, smaller, larger, target))
                {
                    return Some(Probe {
                        offset: heap - rest + parts.start + at,
                        value: smaller[at],
                    });
                }
            }
            (start, length) = (start + length, 4 * length);
        }
        None
    }
}

/// The values of what these smaller `parts` leave of `rest` counters, the last part's first.
#[inline]
fn larger_parts<'a>(values: &'a [Small], rest: Index, parts: &Range<Index>) -> &'a [Small] {
    &values[rest + 1 - parts.end..=rest - parts.start]
}

/// The first place at which `smaller`, and `larger` read backwards, have this XOR.
#[simd]
fn first_with_xor<S: Simd>(
    simd: S,
    smaller: &[Small],
    larger: &[Small],
    target: Small,
) -> Option<usize> {
    const STEP: usize = 64;
    let steps =
        smaller.as_chunks::<STEP>().0.iter().zip(larger.as_rchunks::<STEP>().1.iter().rev());
    for ((small, large), start) in steps.zip((0..).step_by(STEP)) {
        let low = u16x32::from_slice(simd, &small[..32])
            ^ u16x32::from_slice(simd, &large[32..]).reverse()
            ^ target;
        let high = u16x32::from_slice(simd, &small[32..])
            ^ u16x32::from_slice(simd, &large[..32]).reverse()
            ^ target;
        if low.min(high).simd_eq(0).any_true() {
            let hits = low.simd_eq(0).to_bitmask() | high.simd_eq(0).to_bitmask() << 32;
            return Some(start + hits.trailing_zeros() as usize);
        }
    }
    let start = smaller.len() / STEP * STEP;
    let rest = smaller[start..].iter().zip(larger[..larger.len() - start].iter().rev());
    rest.into_iter().position(|(small, large)| small ^ large == target).map(|at| start + at)
}
