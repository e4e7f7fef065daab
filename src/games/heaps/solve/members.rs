//! Subtraction games with a thin infinite set, such as the squares: every member is tried.
//!
//! Neighbouring heaps have neighbouring options, so a batch of them is marked together: each member
//! fetches one run of values, and vector compares sort it into a bitset for each heap. Members that
//! reach back past a whole stride of batches need none of its values, so threads share those
//! batches, and only the few nearer members are tried in order.

use std::array::from_fn;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::{Index, Small, Values};
use crate::base::budget::{Budget, Stop};
use crate::base::threads;
use crate::games::heaps::SubtractionSet;
use crate::theory::Heap;

const BATCH: Index = 32;
const STRIDE: Index = 1024;
/// A thread is worth waking for this many marks.
const MARKS_FOR_A_THREAD: usize = 1 << 18;
/// Each take reads a stream of values, and the processor prefetches only so many streams.
const TAKES_AT_ONCE: usize = 16;
/// So many banks stay in registers.
const BANKS_AT_ONCE: usize = 4;
/// A bank's number must fit in a byte.
const CEILING: Small = 8 << u8::BITS;

/// For each heap of a batch, which of eight consecutive values a move reaches.
type Bank = [u8; BATCH];

pub struct Members {
    set: Arc<SubtractionSet>,
    vectors: Level,
    /// The members up to `listed_to`.
    members: Vec<Index>,
    listed_to: Index,
    /// The largest value so far, once the values that it resumed from have been read.
    largest: Option<Small>,
    batches: Vec<Vec<Bank>>,
}

impl Members {
    pub fn new(set: &Arc<SubtractionSet>, vectors: Level) -> Self {
        let batches = vec![Vec::new(); STRIDE / BATCH];
        let set = Arc::clone(set);
        Self { set, vectors, members: Vec::new(), listed_to: 0, largest: None, batches }
    }

    /// Brings `values` to `count` entries.
    pub fn extend(
        &mut self,
        values: &mut Values,
        count: Index,
        budget: &Budget,
    ) -> Result<(), Stop> {
        // These sets would need heaps far past any memory to outgrow narrow values.
        let Values::Narrow(values) = values else { return Err(Stop::Memory) };
        while values.len() < count {
            self.solve_stride(values, count.min(values.len() + STRIDE))?;
            budget.check()?;
        }
        Ok(())
    }

    fn solve_stride(&mut self, values: &mut Vec<Small>, end: Index) -> Result<(), Stop> {
        if end > self.listed_to {
            self.listed_to = end + end / 4;
            let members = self.set.takes(Heap(self.listed_to as u64));
            self.members = members.map(|take| take as Index).collect();
        }
        let start = values.len();
        let largest = self.largest.get_or_insert_with(|| values.iter().copied().max().unwrap_or(0));
        let members = &self.members[..self.members.partition_point(|&take| take < end)];
        let (near, others) = members.split_at(members.partition_point(|&take| take < STRIDE));
        // The `new` members are too large for some heaps of the stride.
        let (far, new) = others.split_at(others.partition_point(|&take| take <= start));

        // Only heaps past 10^9 would have such values.
        if *largest >= CEILING {
            return Err(Stop::Memory);
        }
        let banks_to = |largest: Small| usize::from(largest) / 8 + 1;

        let batches = &mut self.batches[..(end - start).div_ceil(BATCH)];
        let least_share = MARKS_FOR_A_THREAD / BATCH / far.len().max(1);
        let share = batches.len().div_ceil(threads::count()).max(least_share);
        let mark_share = |(index, batches): (usize, &mut [Vec<_>])| {
            for banks in batches.iter_mut() {
                banks.clear();
                banks.resize(banks_to(*largest).next_multiple_of(BANKS_AT_ONCE), [0; BATCH]);
            }
            let first = start + index * share * BATCH;
            dispatch!(self.vectors, simd => mark(simd, batches, values, first, far));
        };
        threads::run(|| batches.par_chunks_mut(share).enumerate().for_each(mark_share));

        for heap in start..end {
            let (banks, lane) = (&mut self.batches[(heap - start) / BATCH], (heap - start) % BATCH);
            banks.resize(banks_to(*largest + 1), [0; BATCH]);
            for rest in near.iter().chain(new).filter_map(|&take| heap.checked_sub(take)) {
                banks[usize::from(values[rest] / 8)][lane] |= 1 << (values[rest] % 8);
            }
            let full = banks.iter().take_while(|bank| bank[lane] == u8::MAX).count();
            let value = 8 * full as Small + banks[full][lane].trailing_ones() as Small;
            *largest = value.max(*largest);
            values.push(value);
        }
        Ok(())
    }
}

/// Marks what each of the `takes` reaches from the batches of heaps that start at `first`.
#[simd]
fn mark<S: Simd>(
    simd: S,
    batches: &mut [Vec<Bank>],
    values: &[Small],
    first: Index,
    takes: &[Index],
) {
    let zero = u8x32::splat(simd, 0);
    let bits = u8x32::from_fn(simd, |place| 1 << (place % 8));
    let mut options = [Options { banks: zero, bits: zero }; TAKES_AT_ONCE];
    for takes in takes.chunks(TAKES_AT_ONCE) {
        for (banks, first) in batches.iter_mut().zip((first..).step_by(BATCH)) {
            for (options, take) in options.iter_mut().zip(takes) {
                let values = &values[first - take..][..BATCH];
                let numbers: Bank = from_fn(|lane| (values[lane] / 8) as u8);
                let places: Bank = from_fn(|lane| (values[lane] % 8) as u8);
                options.banks = u8x32::from_slice(simd, &numbers);
                options.bits = bits.swizzle_dyn_within_blocks(u8x32::from_slice(simd, &places));
            }
            insert(simd, banks, &options[..takes.len()]);
        }
    }
}

/// What one take reaches from each heap of a batch: the number of a bank, and a bit there.
#[derive(Clone, Copy)]
struct Options<S: Simd> {
    banks: u8x32<S>,
    bits: u8x32<S>,
}

#[inline(always)]
fn insert<S: Simd>(simd: S, banks: &mut [Bank], options: &[Options<S>]) {
    let [none, all] = [0, u8::MAX].map(|byte| u8x32::splat(simd, byte));
    for (group, banks) in banks.as_chunks_mut::<BANKS_AT_ONCE>().0.iter_mut().enumerate() {
        let mut reached = banks.map(|bank| u8x32::from_slice(simd, &bank));
        for options in options {
            for (index, reached) in reached.iter_mut().enumerate() {
                let number = (group * BANKS_AT_ONCE + index) as u8;
                *reached |= options.bits & options.banks.simd_eq(number).select(all, none);
            }
        }
        *banks = reached.map(Into::into);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{every_vector_level, on_threads};
    use crate::theory::Nimber;

    #[test]
    fn every_instruction_set_and_thread_count_follows_the_recurrence() {
        // By then the values fill several groups of banks, and a stride is worth sharing.
        const COUNT: Index = 100_000;
        let mut plain: Vec<Small> = Vec::new();
        for heap in 0..COUNT {
            let options = (1..=heap.isqrt()).map(|root| Nimber(plain[heap - root * root].into()));
            plain.push(Nimber::mex(options).0 as Small);
        }
        assert!(plain.contains(&(2 * 8 * BANKS_AT_ONCE as Small)));
        for (vectors, threads) in every_vector_level().into_iter().zip([1, 3].into_iter().cycle()) {
            let mut values = Values::default();
            let mut members = Members::new(&Arc::new(SubtractionSet::Squares), vectors);
            on_threads(threads, || members.extend(&mut values, COUNT, &Budget::unlimited()))
                .unwrap();
            assert!(values == Values::Narrow(plain.clone()), "{vectors:?}");
        }
    }
}
