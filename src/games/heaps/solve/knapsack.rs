//! The values of uneven splits into any number of heaps, for generalised digits.
//!
//! This is the knapsack recurrence, with a set of values in each cell. Sizes are taken in
//! ascending order, and each is put once into the splits with distinct heaps, and any number of
//! times into those whose heaps are merely not all equal.

use bytesize::ByteSize;

use super::{Index, memory};
use crate::base::budget::{Budget, Stop};
use crate::games::heaps::{Counts, GeneralDigit};
use crate::theory::value_set::xor_members;

const WORD: usize = u64::BITS as usize;

/// A set of values for each number of heaps, from 1, and each number of counters.
#[derive(Default)]
struct Sets {
    bits: Vec<u64>,
    /// The sets of the last level also hold the splits into more heaps, if it is `endless`.
    levels: usize,
    endless: bool,
    totals: Index,
    /// The words in a set: a power of two, so that XOR stays within it.
    words: usize,
    scratch: Vec<u64>,
}

impl Sets {
    /// Empty sets with enough levels to tell all these counts apart.
    fn for_counts(all: impl Iterator<Item = Counts>) -> Self {
        let mut sets = Self::default();
        for counts in all.filter(|counts| counts.least_above(1).is_some()) {
            sets.levels = sets.levels.max(counts.settled_from() as usize).max(2);
            sets.endless |= counts.is_endless();
        }
        sets
    }

    fn start(&self, heaps: usize, total: Index) -> usize {
        ((heaps - 1) * self.totals + total) * self.words
    }

    /// The level that holds splits into this many heaps.
    fn level(&self, heaps: usize) -> Option<usize> {
        (heaps <= self.levels || self.endless).then_some(heaps.min(self.levels))
    }

    fn insert(&mut self, heaps: usize, total: Index, value: u32) {
        if let Some(level) = self.level(heaps) {
            let word = self.start(level, total) + value as usize / WORD;
            self.bits[word] |= 1 << (value as usize % WORD);
        }
    }

    /// Adds one heap, of this size and value, to each split of `total` counters.
    fn add_heap(&mut self, total: Index, size: Index, value: u32) {
        for heaps in 1..=self.levels {
            let Some(level) = self.level(heaps + 1) else { return };
            let (from, to) = (self.start(heaps, total), self.start(level, total + size));
            let [source, target] =
                (self.bits.get_disjoint_mut([from..from + self.words, to..to + self.words]))
                    .expect("the totals differ");
            // Small totals have small values, so most of their words are empty.
            let used = source.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
            self.scratch.clear();
            self.scratch.extend_from_slice(&source[..used]);
            xor_members(&mut self.scratch, value % u64::BITS);
            for (index, word) in self.scratch.iter().enumerate() {
                target[index ^ (value as usize / WORD)] |= word;
            }
        }
    }

    fn of(&self, counts: Counts, total: Index) -> impl Iterator<Item = &[u64]> {
        let levels = (2..=self.levels).filter(move |&heaps| counts.contains(heaps as u64));
        levels.map(move |heaps| &self.bits[self.start(heaps, total)..][..self.words])
    }
}

/// The counts for which `digit` needs the sets of distinct heaps.
fn only_distinct(digit: GeneralDigit) -> Counts {
    if digit.distinct == digit.varied { Counts::NONE } else { digit.distinct }
}

pub struct Knapsack {
    distinct: Sets,
    varied: Sets,
    /// The sets hold the splits into heaps below this size.
    next_size: Index,
}

impl Knapsack {
    /// A knapsack that can answer for each of these digits.
    pub fn new(digits: impl Iterator<Item = GeneralDigit> + Clone) -> Self {
        Self {
            distinct: Sets::for_counts(digits.clone().map(only_distinct)),
            varied: Sets::for_counts(digits.map(|digit| digit.varied)),
            next_size: 1,
        }
    }

    pub fn memory(&self) -> ByteSize {
        memory::held(&self.distinct.bits) + memory::held(&self.varied.bits)
    }

    /// Completes the splits of up to `total` counters, given the values of all smaller heaps.
    pub fn reach(
        &mut self,
        total: Index,
        value: impl Fn(Index) -> u32,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if total >= self.varied.totals {
            self.restart(total + total / 2 + 32, self.varied.words.max(1), budget)?;
        }
        while self.next_size < total {
            budget.check()?;
            let words = (value(self.next_size) as usize / WORD + 1).next_power_of_two();
            if words > self.varied.words {
                self.restart(self.varied.totals, words, budget)?;
            } else {
                self.add_size(&value);
            }
        }
        Ok(())
    }

    /// Sizes cannot be added out of order, so larger sets are filled from the start.
    fn restart(&mut self, totals: Index, words: usize, budget: &Budget) -> Result<(), Stop> {
        self.next_size = 1;
        for sets in [&mut self.distinct, &mut self.varied] {
            (sets.bits, sets.totals, sets.words) = (Vec::new(), 0, words);
        }
        let empty = |sets: &Sets, budget: &Budget| {
            memory::filled(0, (sets.levels * words).saturating_mul(totals), budget)
        };
        self.distinct.bits = empty(&self.distinct, budget)?;
        self.varied.bits = empty(&self.varied, &budget.less_memory(self.memory()))?;
        (self.distinct.totals, self.varied.totals) = (totals, totals);
        Ok(())
    }

    fn add_size(&mut self, value: impl Fn(Index) -> u32) {
        let size = self.next_size;
        let (own, room) = (value(size), self.varied.totals - size);
        self.next_size += 1;
        if self.distinct.levels > 0 {
            // Going down, no split gets this size twice.
            (1..room).rev().for_each(|total| self.distinct.add_heap(total, size, own));
            self.distinct.insert(1, size, own);
        }
        if self.varied.levels > 0 {
            // A split becomes uneven when this size joins some equal smaller heaps.
            for smaller in 1..size.min(room) {
                for count in 1..=(room - 1) / smaller {
                    let sum = if count % 2 == 1 { own ^ value(smaller) } else { own };
                    self.varied.insert(count + 1, size + count * smaller, sum);
                }
            }
            (1..room).for_each(|total| self.varied.add_heap(total, size, own));
        }
    }

    /// The values of the uneven splits of `total` counters that `digit` allows, with repeats.
    pub fn values(&self, digit: GeneralDigit, total: Index) -> impl Iterator<Item = u32> {
        let sets = self
            .varied
            .of(digit.varied, total)
            .chain(self.distinct.of(only_distinct(digit), total));
        let words = sets.flat_map(|set| (0..).step_by(WORD).zip(set));
        words.flat_map(|(base, &word)| {
            (0..u64::BITS).filter(move |bit| word >> bit & 1 == 1).map(move |bit| base + bit)
        })
    }

    /// Whether `total` counters have an uneven split of this value, into as many heaps as `digit`
    /// allows beside those that are `placed`.
    pub fn has(&self, digit: GeneralDigit, placed: u64, total: Index, value: u64) -> bool {
        let (word, bit) = ((value / WORD as u64) as usize, value % WORD as u64);
        let varied = self.varied.of(digit.varied.after(placed), total);
        let mut sets = varied.chain(self.distinct.of(only_distinct(digit).after(placed), total));
        sets.any(|set| set.get(word).is_some_and(|word| word >> bit & 1 == 1))
    }
}

/// The values of the splits of `total` counters into two or more equal heaps, with repeats.
pub fn equal_splits(
    counts: Counts,
    total: Index,
    value: impl Fn(Index) -> u32,
) -> impl Iterator<Item = u32> {
    let largest_factor = if counts.is_endless() { total } else { counts.settled_from() as Index };
    let factors =
        (1..=total.isqrt().min(largest_factor)).filter(move |&factor| total.is_multiple_of(factor));
    let allowed = factors
        .flat_map(move |factor| [factor, total / factor])
        .filter(move |&count| count > 1 && counts.contains(count as u64));
    allowed.map(move |count| if count % 2 == 1 { value(total / count) } else { 0 })
}
