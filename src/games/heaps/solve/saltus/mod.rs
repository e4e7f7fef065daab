//! Periods with a saltus: G(n + p) = G(n) + s, where s is the saltus. They are proved, not guessed.
//!
//! The differences of such a sequence repeat exactly, which gives the candidate.

mod bit_pattern;
mod hexadecimal;
mod moves;
mod progression;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

pub use self::progression::Progression;
use super::period::nearest_repeat;
use super::{Index, Proof, Values};
use crate::base::budget::{Budget, Stop};
use crate::games::heaps::{Code, HeapRules, SubtractionSet};
use crate::theory::{ArithmeticPeriod, Heap, Periodicity};

/// The theorem that can prove a saltus for a ruleset.
#[derive(Clone, Debug)]
pub enum SaltusTheorem {
    /// A finite code with a move that leaves three heaps.
    Hexadecimal(Arc<Code>),
    /// Any number may be taken, except some that are at most m.
    ///
    /// Think of handing out the values in order. The heaps that get a value lie within m of the
    /// first that gets it, which is a record. So all that follows a record depends only on which of
    /// the next m heaps have smaller values, and if that state recurs, so does the rest. Every
    /// m + 1 heaps hold a record. If 3m + 2 heaps recur with a saltus, then one of their middle
    /// third is a record both times, and has the same state.
    AllBut { largest_excluded: u64 },
}

impl SaltusTheorem {
    pub fn of(rules: &HeapRules) -> Option<Self> {
        if let HeapRules::Code(code) = rules
            && code.cycle().is_empty()
            && code.most_heaps_left() == 3
        {
            return Some(Self::Hexadecimal(Arc::clone(code)));
        }
        let largest_excluded = match (rules.excluded_takes()?.last(), rules) {
            (Some(span), _) => span.last,
            (None, HeapRules::Subtraction(set))
                if matches!(**set, SubtractionSet::Cofinite { .. }) =>
            {
                0
            }
            // Tables of Nim have always been plain, and their digests must not change.
            (None, _) => return None,
        };
        Some(Self::AllBut { largest_excluded })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Hexadecimal(_) => "an extension of Austin's theorem on hexadecimal games",
            Self::AllBut { .. } => {
                "the repeating-window theorem (a run three times as long as the largest forbidden \
                 move repeats, so all after it does)"
            }
        }
    }

    /// No proof ends before this heap.
    pub fn earliest_proof(&self) -> Heap {
        match self {
            Self::Hexadecimal(code) => Heap(code.fixed().len() as u64),
            Self::AllBut { largest_excluded } => {
                Heap(largest_excluded.saturating_mul(3)).min(Heap::MAX)
            }
        }
    }

    /// The least period, preperiod and saltus, if the values suffice to prove them.
    pub fn prove(&self, values: &Values, budget: &Budget) -> Result<Option<Proof>, Stop> {
        let Some(period) = self.candidate(values) else { return Ok(None) };
        let most = self.most_values_needed(period);
        let needed = match self {
            Self::Hexadecimal(code) => {
                let sequence = Progression::new(period, values);
                hexadecimal::values_needed(code, sequence, most.min(values.len() as u64), budget)?
            }
            Self::AllBut { .. } => Some(most),
        };
        let periodicity = Periodicity::Arithmetic(period);
        Ok(needed.map(|values_needed| Proof { periodicity, values_needed }))
    }

    /// No proof of this period takes more values, so that checking a stored one always ends.
    pub fn most_values_needed(&self, period: ArithmeticPeriod) -> u64 {
        let span = period.preperiod.0.saturating_add(period.length);
        match self {
            Self::Hexadecimal(_) => span.saturating_mul(64).max(1 << 14),
            Self::AllBut { largest_excluded } => {
                largest_excluded.saturating_mul(3).saturating_add(2).saturating_add(span)
            }
        }
    }

    fn candidate(&self, values: &Values) -> Option<ArithmeticPeriod> {
        let differences = values.len().checked_sub(1)?;
        let start = match *self {
            Self::Hexadecimal(_) => differences / 2,
            Self::AllBut { largest_excluded } => {
                let window = largest_excluded.checked_mul(3)?.checked_add(1)?;
                (differences as u64).checked_sub(window)? as Index
            }
        };
        match repeat_in_differences(start..differences, |heap| values.get(heap))? {
            Periodicity::Arithmetic(period) => Some(period),
            Periodicity::Exact(_) => None,
        }
    }
}

/// The least period, with or without a saltus, by which the heaps of `window` and the one after it
/// repeat earlier ones. This is only a candidate.
pub fn repeat_in_differences(
    window: Range<Index>,
    value: impl Fn(Index) -> u32,
) -> Option<Periodicity> {
    let repeat = nearest_repeat(window, |heap| value(heap + 1).wrapping_sub(value(heap)))?;
    let saltus = value(repeat.span() as Index).checked_sub(value(repeat.preperiod.0 as Index))?;
    Some(Periodicity::new(repeat.preperiod, repeat.length, saltus.into()))
}
