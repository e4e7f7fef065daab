//! Subtract a prime, in about linear time.
//!
//! Its values stay small, so instead of trying every prime we ask of each value in turn whether
//! some heap that has it lies a prime below. All primes but 2 and 3 are 1 or 5 modulo 6, so the
//! heaps of each value are listed by their residue and only two lists can help. In practice those
//! are either short, or hold a hit among their latest heaps. The values are OEIS A014589.

use bytesize::ByteSize;

use super::{Index, Values, memory};
use crate::base::budget::{Budget, Stop};

const WHEEL: Index = 6;

#[derive(Default)]
pub struct Primes {
    sieve: Sieve,
    /// By value and then by residue: the heaps, each divided by the wheel, ascending.
    heaps: Vec<[Vec<u32>; WHEEL]>,
    /// The heaps below this one are listed.
    listed: Index,
    list_memory: ByteSize,
}

impl Primes {
    pub fn memory(&self) -> ByteSize {
        self.list_memory + memory::held(&self.sieve.composite)
    }

    /// The value of the first heap past `values`. The `budget` is what is left beside them.
    #[inline]
    pub fn next(&mut self, values: &Values, budget: &Budget) -> Result<u32, Stop> {
        let heap = values.len();
        while self.listed < heap {
            budget.check_at(self.listed as u64)?;
            self.list(values.get(self.listed) as usize, budget)?;
        }
        while self.sieve.end() <= heap {
            budget.check()?;
            self.sieve.extend(&budget.less_memory(self.list_memory))?;
        }
        let near = [2, 3].map(|prime| heap.checked_sub(prime).map(|rest| values.get(rest)));
        let is_reached = |(value, lists): &(u32, &[Vec<u32>; WHEEL])| {
            near.contains(&Some(*value)) || self.has_heap_a_prime_below(lists, heap)
        };
        Ok((0..).zip(&self.heaps).take_while(is_reached).count() as u32)
    }

    fn list(&mut self, value: usize, budget: &Budget) -> Result<(), Stop> {
        if value >= self.heaps.len() {
            memory::reserve(&mut self.heaps, value + 1, budget)?;
            self.heaps.resize_with(value + 1, Default::default);
        }
        let used = self.memory();
        let list = &mut self.heaps[value][self.listed % WHEEL];
        if list.len() == list.capacity() {
            let before = memory::held(list);
            memory::reserve(
                list,
                list.len() + 1,
                &budget.less_memory(ByteSize(used.0 - before.0)),
            )?;
            self.list_memory += memory::held(list).0 - before.0;
        }
        list.push(u32::try_from(self.listed / WHEEL).map_err(|_| Stop::Memory)?);
        self.listed += 1;
        Ok(())
    }

    /// Tries the two lists in step, since one may be long and yet hold no hit for a while.
    #[inline]
    fn has_heap_a_prime_below(&self, lists: &[Vec<u32>; WHEEL], heap: Index) -> bool {
        let [mut first, mut second] = [1, WHEEL - 1].map(|step| {
            let residue = (heap + step) % WHEEL;
            let rests = lists[residue].iter().rev();
            rests.map(move |&turn| self.sieve.is_odd_prime(heap - turn as Index * WHEEL - residue))
        });
        loop {
            match (first.next(), second.next()) {
                (Some(true), _) | (_, Some(true)) => return true,
                (None, None) => return false,
                _ => {}
            }
        }
    }
}

/// A segmented sieve of Eratosthenes over the odd numbers.
#[derive(Default)]
struct Sieve {
    /// Bit k says that 2k + 1 is not prime.
    composite: Vec<u64>,
}

impl Sieve {
    const SEGMENT_WORDS: usize = 1 << 10;

    /// The numbers below this one are sieved.
    fn end(&self) -> Index {
        self.composite.len() * 128
    }

    #[inline]
    fn is_odd_prime(&self, odd: Index) -> bool {
        self.composite[odd / 128] >> (odd / 2 % 64) & 1 == 0
    }

    fn extend(&mut self, budget: &Budget) -> Result<(), Stop> {
        let (start, words) = (self.end(), self.composite.len());
        let words = words + words.clamp(1, Self::SEGMENT_WORDS);
        memory::reserve(&mut self.composite, words, budget)?;
        self.composite.resize(words, 0);
        self.composite[0] |= 1;
        for factor in (3..=self.end().isqrt()).step_by(2) {
            if self.is_odd_prime(factor) {
                let first = factor * (start.div_ceil(factor).max(factor) | 1);
                for multiple in (first..self.end()).step_by(2 * factor) {
                    self.composite[multiple / 128] |= 1 << (multiple / 2 % 64);
                }
            }
        }
        Ok(())
    }
}
