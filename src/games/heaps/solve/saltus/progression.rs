//! The values that a period with a saltus gives.

use std::ops::RangeInclusive;

use bytesize::ByteSize;
use rustc_hash::FxHashMap;

use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::games::heaps::solve::{Index, Values};
use crate::theory::{ArithmeticPeriod, Heap, Nimber};

/// What the histogram holds for each class of heaps, with room for its vectors to grow.
const BYTES_FOR_A_RUN: u64 = 160;

/// The endless sequence that some first values and a period with a saltus describe.
#[derive(Clone, Copy)]
pub struct Progression<'a> {
    pub(super) preperiod: u64,
    pub(super) length: u64,
    pub(super) saltus: u64,
    values: &'a Values,
}

impl<'a> Progression<'a> {
    /// The `values` hold at least the preperiod and one period.
    pub fn new(period: ArithmeticPeriod, values: &'a Values) -> Self {
        let ArithmeticPeriod { preperiod: Heap(preperiod), length, saltus } = period;
        Self { preperiod, length, saltus, values }
    }

    /// How many heaps the preperiod and one period hold.
    pub(super) fn span(self) -> u64 {
        self.preperiod + self.length
    }

    /// The value of any heap. It is wide so that no saltus can make it overflow.
    #[inline]
    pub fn value(self, heap: u64) -> u128 {
        let rounds = heap.saturating_sub(self.preperiod) / self.length;
        let first = self.values.get((heap - rounds * self.length) as Index);
        u128::from(first) + u128::from(rounds) * u128::from(self.saltus)
    }

    /// The first heap with at least this value, going up from a periodic `heap` by whole periods.
    pub(super) fn first_reaching(self, heap: u64, value: u128) -> u64 {
        let rounds = value.saturating_sub(self.value(heap)).div_ceil(self.saltus.into());
        let rounds = u64::try_from(rounds).unwrap_or(u64::MAX);
        heap.saturating_add(rounds.saturating_mul(self.length))
    }

    /// A heap from which on all periodic heaps have at least this value.
    pub(super) fn all_reach(self, value: u128) -> u64 {
        let firsts = (self.preperiod..self.span()).map(|heap| self.first_reaching(heap, value));
        firsts.max().unwrap_or(self.preperiod)
    }

    /// Each value that these heaps have, ascending, with how many of them have it.
    ///
    /// The heaps of one class give a run of values, a saltus apart. A sweep over the values keeps
    /// the number of open runs for each residue.
    pub fn histogram(
        self,
        heaps: RangeInclusive<Heap>,
        budget: &Budget,
    ) -> Result<impl Iterator<Item = (Nimber, u64)>> {
        let (first, last) = (heaps.start().0, heaps.end().0);
        let periodic = first.max(self.preperiod);
        budget.fits(ByteSize(self.span().saturating_mul(BYTES_FOR_A_RUN)))?;
        let mut changes = Vec::new();
        for heap in first..(periodic + self.length).min(last + 1) {
            let rounds = if heap < periodic { 1 } else { (last - heap) / self.length + 1 };
            let end = self.value(heap) + u128::from(rounds) * u128::from(self.saltus);
            changes.extend([(self.value(heap), 1), (end, -1)]);
        }
        changes.sort_unstable();
        let values = changes.first().zip(changes.last()).map_or(0..0, |(low, high)| low.0..high.0);
        if values.end > u128::from(u64::MAX) {
            return Err(Error::input("some of these values are past the limit of 2^64-1"));
        }
        let mut changes = changes.into_iter().peekable();
        let mut open_runs = FxHashMap::<u128, u64>::default();
        Ok(values.filter_map(move |value| {
            let open = open_runs.entry(value % u128::from(self.saltus)).or_default();
            while let Some((_, change)) = changes.next_if(|&(at, _)| at == value) {
                *open = open.wrapping_add_signed(change);
            }
            (*open > 0).then_some((Nimber(value as u64), *open))
        }))
    }
}
