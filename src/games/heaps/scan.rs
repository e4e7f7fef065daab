//! Finding the moves of a heap that leave a given value, lazily and in order.
//!
//! This serves the games whose moves leave at most three heaps, and that have no saltus.

use super::sequence::Sequence;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::heaps::{HeapMove, HeapRules, Removal};
use crate::theory::{Heap, Nimber, Period};

pub struct Scan<'a, 'b> {
    pub sequence: &'a mut Sequence<'b>,
    pub budget: &'a Budget,
    pub steps: u64,
    pub target: Nimber,
    /// Says whether it wants more.
    pub visit: &'a mut dyn FnMut(HeapMove) -> bool,
}

/// Ends a walk over the sizes of a part once a whole period of them has had no hit.
///
/// A hit at a part past the preperiod is also one with a period's worth of counters moved from
/// that part to the largest, so there is none later either.
struct PeriodCutoff {
    period: Option<Period>,
    /// No size from this one on has had a hit.
    since: u64,
}

impl PeriodCutoff {
    fn is_reached_at(&self, part: u64) -> bool {
        self.period.is_some_and(|period| part >= self.since.max(period.preperiod.0) + period.length)
    }
}

impl Scan<'_, '_> {
    pub fn run(&mut self, rules: &HeapRules, heap: Heap) -> Result<()> {
        for removal in rules.removals(heap) {
            if !self.splits(removal)? {
                break;
            }
            if let Some(step) = removal.unsplit()
                && self.value(removal.rest)? == self.target
                && !(self.visit)(step)
            {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn value(&mut self, heap: u64) -> Result<Nimber> {
        self.steps += 1;
        self.budget.check_at(self.steps)?;
        self.sequence.value(Heap(heap))
    }

    /// The next smaller part worth trying, from `first` on. Stored values are compared in runs,
    /// since a split into two heaps usually takes hundreds of tries.
    fn skip_misses(&mut self, removal: Removal, mut first: u64) -> Result<u64> {
        const RUN: u64 = 64;
        let Sequence::Stored(values) = self.sequence else { return Ok(first) };
        if values.period().is_some() || removal.digit.leaves(3) {
            return Ok(first);
        }
        let [mut smaller, mut larger] = [[0; RUN as usize]; 2];
        while first + RUN <= removal.largest_first_part() {
            self.steps += 1;
            self.budget.check_at(self.steps)?;
            values.fill(first, &mut smaller)?;
            values.fill(removal.rest - first - (RUN - 1), &mut larger)?;
            let mut sums =
                smaller.iter().zip(larger.iter().rev()).map(|(&small, &large)| small ^ large);
            match sums.position(|sum| u64::from(sum) == self.target.0) {
                Some(hit) => return Ok(first + hit as u64),
                None => first += RUN,
            }
        }
        Ok(first)
    }

    /// Whether the visitor still wants more.
    fn splits(&mut self, removal: Removal) -> Result<bool> {
        let mut cutoff = PeriodCutoff { period: self.sequence.period(), since: 1 };
        let mut first = 0;
        while first < removal.largest_first_part() {
            first = self.skip_misses(removal, first + 1)?;
            if cutoff.is_reached_at(first) {
                break;
            }
            let wanted = self.target + self.value(first)?;
            let mut middle_cutoff = PeriodCutoff { since: first, ..cutoff };
            for middle in removal.middle_parts(first) {
                if middle_cutoff.is_reached_at(middle) {
                    break;
                }
                if self.value(middle)? + self.value(removal.rest - first - middle)? == wanted {
                    (cutoff.since, middle_cutoff.since) = (first + 1, middle + 1);
                    if !(self.visit)(removal.in_three(first, middle)) {
                        return Ok(false);
                    }
                }
            }
            if self.value(removal.rest - first)? == wanted
                && let Some(step) = removal.in_two(first)
            {
                cutoff.since = first + 1;
                if !(self.visit)(step) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
