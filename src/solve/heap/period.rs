//! Proving periods. One that merely seems to hold is never returned.

use super::Values;
use crate::game::heap::{Heap, HeapRules, Period, SubtractionSet};

/// The periodicity theorem that covers a ruleset.
///
/// Let a move take at most t counters and leave at most k heaps. If G(n + p) = G(n) from some
/// n0 >= 1 on, throughout the first k(n0 + p) + t values, then it holds for ever.
#[derive(Clone, Copy, Debug)]
pub struct Theorem {
    most_taken: u64,
    most_heaps_left: u64,
}

impl Theorem {
    /// `None` for Grundy's game, repeating codes and infinite sets.
    pub fn of(rules: &HeapRules) -> Option<Self> {
        let (most_taken, most_heaps_left) = match rules {
            HeapRules::Code(code) if code.cycle().is_empty() => {
                (code.fixed().len() as u64 - 1, code.most_heaps_left() as u64)
            }
            HeapRules::Subtraction(set) => match &**set {
                SubtractionSet::Finite(spans) => (spans.last()?.last, 1),
                _ => return None,
            },
            _ => return None,
        };
        Some(Self { most_taken, most_heaps_left })
    }

    pub fn name(self) -> &'static str {
        match self.most_heaps_left {
            1 => {
                "the repeating-window theorem (a run as long as the largest move repeats, so all after it does)"
            }
            2 => "the Guy-Smith periodicity theorem",
            _ => "the Guy-Smith periodicity theorem, extended to moves that leave three heaps",
        }
    }

    /// How many values the proof of this period takes.
    pub fn values_needed(self, period: Period) -> u64 {
        // From heap 0 the theorem is false: it would give 0.4 period 1.
        let span = period.preperiod.0.max(1).saturating_add(period.length);
        span.saturating_mul(self.most_heaps_left).saturating_add(self.most_taken)
    }

    /// No proof ends before this heap.
    pub fn earliest_proof(self) -> Heap {
        Heap(self.values_needed(Period { preperiod: Heap(0), length: 1 }).min(Heap::MAX.0))
    }

    /// The least period and preperiod, if the values suffice to prove them.
    pub fn prove(self, values: &Values) -> Option<Period> {
        match values {
            Values::Narrow(values) => self.search(values),
            Values::Wide(values) => self.search(values),
        }
    }

    fn search<T: PartialEq>(self, values: &[T]) -> Option<Period> {
        let count = values.len();
        let largest_span = (count as u64).checked_sub(self.most_taken)? / self.most_heaps_left;
        let mut shift = 1;
        while (shift as u64) < largest_span {
            let pairs = values.iter().rev().zip(values[..count - shift].iter().rev());
            let matched = pairs.take_while(|(late, early)| late == early).count();
            let period =
                Period { preperiod: Heap((count - shift - matched) as u64), length: shift as u64 };
            if self.values_needed(period) <= count as u64 {
                return Some(period);
            }
            // By Fine and Wilf, no shift up to `matched` can match farther, so the search is linear.
            shift = shift.max(matched) + 1;
        }
        None
    }
}
