//! Finding the moves to a given value, in order, from a heap of any size in a game with a saltus.
//!
//! Once the residues of the parts modulo the period are chosen, the sum of their values is fixed.
//! The sum and the XOR leave one part a pattern of bits, so the search can leap to the next size
//! that fits a pattern. Every leap is only a lower bound: each move is checked before it is given.

use std::ops::ControlFlow;

use super::Progression;
use super::bit_pattern::BitPattern;
use crate::base::budget::{Budget, Stop};
use crate::games::heaps::{HeapMove, HeapRules, Removal};
use crate::theory::{Heap, Nimber};

type Visit<'a> = &'a mut dyn FnMut(HeapMove) -> bool;

impl Progression<'_> {
    /// Calls `visit` with each move, until it returns `false`.
    pub fn moves_to(
        self,
        rules: &HeapRules,
        heap: Heap,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_>,
    ) -> Result<(), Stop> {
        let target = target.0.into();
        if rules.excluded_takes().is_some() {
            let rests = self.heaps_of_value(target, budget)?.into_iter().rev();
            let steps = rests
                .filter(|&rest| rest < heap.0)
                .map(|rest| HeapMove::new(heap.0 - rest, &[rest]));
            steps.filter(|step| rules.allows(step)).all(visit);
            return Ok(());
        }
        for removal in rules.removals(heap) {
            budget.check()?;
            let unsplit = removal.unsplit().filter(|_| self.value(removal.rest) == target);
            if self.splits(removal, target, budget, visit)?.is_break()
                || !unsplit.is_none_or(&mut *visit)
            {
                break;
            }
        }
        Ok(())
    }

    /// All the heaps that have this value, ascending.
    fn heaps_of_value(self, value: u128, budget: &Budget) -> Result<Vec<u64>, Stop> {
        let mut heaps = Vec::new();
        for first in 0..self.span() {
            budget.check_at(first)?;
            let heap =
                if first < self.preperiod { first } else { self.first_reaching(first, value) };
            heaps.extend((self.value(heap) == value).then_some(heap));
        }
        heaps.sort_unstable();
        Ok(heaps)
    }

    fn splits(
        self,
        removal: Removal,
        target: u128,
        budget: &Budget,
        visit: Visit<'_>,
    ) -> Result<ControlFlow<()>, Stop> {
        let rest = removal.rest;
        let mut patterns = Vec::new();
        // Near the start the largest part may be irregular, so there every size is tried.
        let may_leap = rest > 3 * (self.span() + 1);
        if may_leap && removal.digit.leaves(3) {
            patterns = self.patterns_of_three(rest, target, budget)?;
        }
        if may_leap && removal.digit.leaves(2) {
            patterns.extend(self.patterns_of_two(rest, target, self.preperiod));
        }
        let mut first = 1;
        while first <= removal.largest_first_part() {
            budget.check()?;
            let wanted = target ^ self.value(first);
            let mut from = first;
            while removal.digit.leaves(3)
                && let Some(middle) = self.next_pair(rest - first, wanted, from, budget)?
            {
                if !visit(removal.in_three(first, middle)) {
                    return Ok(ControlFlow::Break(()));
                }
                from = middle + 1;
            }
            if self.value(rest - first) == wanted && !removal.in_two(first).is_none_or(&mut *visit)
            {
                return Ok(ControlFlow::Break(()));
            }
            first += 1;
            if may_leap && first >= self.preperiod {
                first = self.leap(first, patterns.iter().copied());
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The least smaller part, from `part` on, of a split of `total` in two that has this value.
    fn next_pair(
        self,
        total: u64,
        value: u128,
        mut part: u64,
        budget: &Budget,
    ) -> Result<Option<u64>, Stop> {
        while part <= total / 2 {
            budget.check()?;
            if self.value(part) ^ self.value(total - part) == value {
                return Ok(Some(part));
            }
            part += 1;
            if part >= self.preperiod {
                part = self.leap(part, self.patterns_of_two(total, value, part));
            }
        }
        Ok(None)
    }

    /// For one period of smaller parts from `from`: a part, and the pattern of its class's values.
    fn patterns_of_two(
        self,
        total: u64,
        xor: u128,
        from: u64,
    ) -> impl Iterator<Item = (u64, BitPattern)> {
        let parts = from..(from + self.length).min(total / 2 + 1);
        parts.filter_map(move |part| {
            Some((part, BitPattern::one_of_two(self.value(part) + self.value(total - part), xor)?))
        })
    }

    /// The same for the first of three parts, where a class can have several patterns.
    fn patterns_of_three(
        self,
        total: u64,
        xor: u128,
        budget: &Budget,
    ) -> Result<Vec<(u64, BitPattern)>, Stop> {
        // The class of a heap fixes these bits of its value, so they must fit as they are.
        let low_bits = (1 << self.saltus.trailing_zeros()) - 1;
        let mut patterns = Vec::new();
        for first in self.preperiod..self.span() {
            budget.check()?;
            let parts =
                (self.preperiod..self.span()).map(|middle| [first, middle, total - first - middle]);
            let values = parts.map(|parts| parts.map(|part| self.value(part)));
            let fitting = values.filter(|&[a, b, c]| {
                let shared = (a + b + c).wrapping_sub(xor) / 2;
                (a ^ b ^ c ^ xor) & low_bits == 0
                    && ((a & b | a & c | b & c) ^ shared) & low_bits == 0
            });
            let mut sums: Vec<u128> = fitting.map(|values| values.iter().sum()).collect();
            sums.sort_unstable();
            sums.dedup();
            patterns.extend(
                sums.iter().filter_map(|&sum| Some((first, BitPattern::one_of_three(sum, xor)?))),
            );
        }
        Ok(patterns)
    }

    /// The first periodic heap from `from` on whose value fits a pattern of its class.
    fn leap(self, from: u64, patterns: impl Iterator<Item = (u64, BitPattern)>) -> u64 {
        let fits = patterns.filter_map(|(class, pattern)| {
            let heap = class + from.saturating_sub(class).div_ceil(self.length) * self.length;
            let value = pattern.least_from(self.value(heap).try_into().ok()?, self.saltus)?;
            Some(self.first_reaching(heap, value.into()))
        });
        fits.min().unwrap_or(u64::MAX)
    }
}
