//! Any take-and-break code: repeating or generalised digits, and values of any size.
//!
//! The set of values that a number of counters can have when split is computed once, and serves
//! every digit that leaves so many. A heap's options are a union of such sets.

use bytesize::ByteSize;

use super::knapsack::{Knapsack, equal_splits};
use super::{Index, Values};
use crate::base::budget::{Budget, Stop};
use crate::games::heaps::{Code, GeneralDigit};
use crate::theory::value_set::ValueSet;

pub struct General {
    code: Code<GeneralDigit>,
    splits: UnevenSplits,
    /// By heap modulo the cycle's length: the options that repeating digits give. A heap has all
    /// those of the heap one cycle before it, and those of the cycle's first round.
    repeating: Vec<ValueSet>,
    /// The next heap to be taken into `splits` and `repeating`.
    heap: Index,
    options: ValueSet,
}

impl General {
    pub fn new(code: Code<GeneralDigit>) -> Self {
        let repeating = vec![ValueSet::default(); code.cycle().len().max(1)];
        let splits = UnevenSplits::of(&code);
        Self { code, splits, repeating, heap: 0, options: ValueSet::default() }
    }

    pub fn memory(&self) -> ByteSize {
        let repeating = self.repeating.iter().map(ValueSet::bytes).sum::<usize>() as u64;
        match &self.splits {
            UnevenSplits::Few(few) => ByteSize(few.bytes as u64) + repeating,
            UnevenSplits::Many(knapsack) => knapsack.memory() + repeating,
        }
    }

    /// The value of the first heap past `values`. The `budget` is what is left beside them.
    pub fn next(&mut self, values: &Values, budget: &Budget) -> Result<u32, Stop> {
        let (fixed, cycle) = (self.code.fixed(), self.code.cycle());
        let (heap, turn) = (values.len(), self.repeating.len());
        while self.heap <= heap {
            budget.check()?;
            budget.fits(self.memory())?;
            match &mut self.splits {
                UnevenSplits::Few(few) => {
                    // Old splits matter only to repeating digits, so a resumed table skips them.
                    let needed = !cycle.is_empty() || self.heap + few.reach > heap;
                    few.push(values, self.heap, needed);
                }
                UnevenSplits::Many(knapsack) => {
                    let total = if cycle.is_empty() { heap } else { self.heap };
                    knapsack.reach(total, |heap| values.get(heap), budget)?;
                }
            }
            let options = &mut self.repeating[self.heap % turn];
            for (take, &digit) in (fixed.len()..=self.heap).zip(cycle) {
                self.splits.add_options(values, self.heap - take, digit, options);
            }
            self.heap += 1;
        }
        self.options.clear();
        for (take, &digit) in (0..=heap).zip(fixed) {
            self.splits.add_options(values, heap - take, digit, &mut self.options);
        }
        Ok(ValueSet::mex([&self.options, &self.repeating[heap % turn]]))
    }
}

/// The values of the splits whose heaps are not all equal.
enum UnevenSplits {
    Few(PairsAndTriples),
    Many(Knapsack),
}

impl UnevenSplits {
    fn of(code: &Code<GeneralDigit>) -> Self {
        let digits = code.fixed().iter().chain(code.cycle()).copied();
        let is_simple = |digit: GeneralDigit| {
            digit.distinct.least_above(if digit.varied.contains(3) { 3 } else { 2 }).is_none()
        };
        if !digits.clone().all(is_simple) {
            return Self::Many(Knapsack::new(digits));
        }
        let any = code.any_digit().distinct;
        Self::Few(PairsAndTriples {
            most_heaps: (2..=3).rfind(|&heaps| any.contains(heaps)).unwrap_or(1),
            reach: digits.count(),
            pairs: Vec::new(),
            triples: Vec::new(),
            bytes: 0,
        })
    }

    /// Adds the value of each way in which `digit` lets `rest` counters be left.
    #[inline]
    fn add_options(
        &self,
        values: &Values,
        rest: Index,
        digit: GeneralDigit,
        options: &mut ValueSet,
    ) {
        if digit.leaves(usize::from(rest > 0)) {
            options.insert(if rest > 0 { values.get(rest) } else { 0 });
        }
        if digit.counts().least_above(1).is_none() {
            return;
        }
        equal_splits(digit.equal, rest, |heap| values.get(heap))
            .for_each(|value| options.insert(value));
        match self {
            Self::Few(few) => {
                for (heaps, splits) in [(2, &few.pairs), (3, &few.triples)] {
                    if digit.varied.contains(heaps) {
                        options.unite(&splits[rest]);
                    }
                }
            }
            Self::Many(knapsack) => {
                knapsack.values(digit, rest).for_each(|value| options.insert(value))
            }
        }
    }
}

/// By number of counters: the values of two unequal heaps, and of three that are not all equal.
struct PairsAndTriples {
    most_heaps: u64,
    /// No move takes this many counters, apart from later rounds of the cycle.
    reach: Index,
    pairs: Vec<ValueSet>,
    triples: Vec<ValueSet>,
    bytes: usize,
}

impl PairsAndTriples {
    fn push(&mut self, values: &Values, rest: Index, needed: bool) {
        if self.most_heaps < 2 {
            return;
        }
        let in_three = self.most_heaps == 3;
        let (mut pairs, mut triples) = (ValueSet::default(), ValueSet::default());
        if needed || in_three {
            for part in 1..rest.div_ceil(2) {
                pairs.insert(values.get(part) ^ values.get(rest - part));
            }
        }
        if needed && in_three {
            triples = self.split_in_three(values, rest);
        }
        self.bytes += pairs.bytes() + triples.bytes();
        self.pairs.push(pairs);
        self.triples.push(triples);
        if let Some(old) = rest.checked_sub(self.reach) {
            let spent = if in_three { &mut self.triples[old] } else { &mut self.pairs[old] };
            self.bytes -= std::mem::take(spent).bytes() - size_of::<ValueSet>();
        }
    }

    /// XOR with a value's high bits moves whole words; its low six bits are applied once a group.
    fn split_in_three(&self, values: &Values, rest: Index) -> ValueSet {
        let mut by_low_bits = vec![ValueSet::default(); 64];
        let mut triples = ValueSet::default();
        // The smallest of three heaps is below a third, unless they are all equal.
        for part in 1..rest.div_ceil(3) {
            let value = values.get(part) as usize;
            by_low_bits[value % 64].unite_xor_words(&self.pairs[rest - part], value / 64);
            if (rest - part).is_multiple_of(2) {
                // The other two heaps may be equal, and then they cancel.
                triples.insert(value as u32);
            }
        }
        for (low, mut group) in by_low_bits.into_iter().enumerate() {
            group.xor_bits(low);
            triples.unite(&group);
        }
        triples
    }
}
