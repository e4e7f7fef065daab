//! Extends a stored table in constant memory, once its sparse space has settled.
//!
//! A heap with a common value needs only its splits with a rare part, and one witness for each
//! smaller rare value, which nearly always has a small part. So the kernels run on an excerpt of
//! the table. A heap that they cannot prove to be common gets a scan of the stored values.

mod excerpt;
mod period;

use std::ops::Range;

use bytesize::ByteSize;

use self::excerpt::Excerpt;
use super::{Census, Index, Kernels, LARGEST_CEILING, Small, Space, Splits};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::vectors;
use crate::games::heaps::HeapRules;

/// The number of values that a pass over the table reads at a time.
const CHUNK: Index = 1 << 16;
/// The batched kernel needs this many small parts to scan.
const LEAST_HORIZON: Index = 1 << 11;
/// A sparse space has settled if the later half of the table has no more rare heaps than this.
/// Each one costs a pass over the table.
const MOST_LATE_RARE: usize = 64;

/// A table of values outside memory.
pub trait ValueSource {
    /// The number of heaps that it holds.
    fn count(&self) -> Index;

    /// Appends the values of these heaps. One too large for a `Small` is read as the largest.
    fn read(&mut self, heaps: Range<Index>, values: &mut Vec<Small>) -> Result<()>;
}

fn read(table: &mut dyn ValueSource, heaps: Range<Index>) -> Result<Vec<Small>> {
    let mut values = Vec::with_capacity(heaps.len());
    table.read(heaps, &mut values)?;
    Ok(values)
}

/// Shows `visit` the values of all positive heaps, a chunk at a time, with the first heap of each.
fn for_each_chunk(
    table: &mut dyn ValueSource,
    budget: &Budget,
    mut visit: impl FnMut(Index, &[Small]),
) -> Result<()> {
    let count = table.count();
    for first in (1..count).step_by(CHUNK) {
        budget.check()?;
        visit(first, &read(table, first..count.min(first + CHUNK))?);
    }
    Ok(())
}

pub struct Streamer {
    space: Space,
    census: Census,
    kernels: Kernels,
    /// An excerpt has this many heaps from each end of the table.
    horizon: Index,
    /// Whether the kernels have failed to prove that the next heap is common.
    in_doubt: bool,
    /// The number of rare heaps when the mask was chosen.
    reviewed: usize,
}

impl Streamer {
    /// Whether the kernels can compute this game at all.
    pub fn suits(rules: &HeapRules) -> bool {
        Splits::of(rules, vectors::level()).is_some()
    }

    /// Reads the table through. `None` unless it has a settled sparse space.
    pub fn open(
        rules: &HeapRules,
        table: &mut dyn ValueSource,
        horizon: Index,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Some(splits) = Splits::of(rules, vectors::level()) else { return Ok(None) };
        let mut census = Census::default();
        for_each_chunk(table, budget, |first, values| census.record(first, values))?;
        let mut space = Space::new(splits);
        space.mask = census.best_mask(&space.splits.takes, space.mask);
        let horizon = horizon.max(LEAST_HORIZON);
        if table.count() < horizon + space.splits.most_taken() {
            return Ok(None);
        }
        for_each_chunk(table, budget, |first, values| space.record(first, values))?;
        let late = space.rare.iter().filter(|part| part.heap > table.count() / 2).count();
        let reviewed = space.rare.len();
        let streamer =
            Self { space, census, kernels: Kernels::new(), horizon, in_doubt: false, reviewed };
        Ok((late <= MOST_LATE_RARE && streamer.can_go_on()).then_some(streamer))
    }

    /// False once the values have outgrown the vector kernels.
    pub fn can_go_on(&self) -> bool {
        self.space.ceiling <= LARGEST_CEILING
    }

    /// Some of the values that follow the table's, short of heap `count`.
    /// They must be added to the table before the next call.
    pub fn next_values(
        &mut self,
        table: &mut dyn ValueSource,
        count: Index,
        budget: &Budget,
    ) -> Result<Vec<Small>> {
        budget.check()?;
        self.review_mask(table, budget)?;
        let start = table.count();
        let count = if self.in_doubt { start + 1 } else { count };
        let excerpt = Excerpt::read(&self.space, table, self.horizon, count, budget)?;
        let values = if self.in_doubt {
            let value = self.scan(table, excerpt.guess(), budget)?;
            self.in_doubt = false;
            vec![value]
        } else {
            self.common_values(excerpt, budget)
        };
        self.census.record(start, &values);
        self.space.record(start, &values);
        Ok(values)
    }

    /// A new value may be common under a mask that is just as good for the old ones.
    fn review_mask(&mut self, table: &mut dyn ValueSource, budget: &Budget) -> Result<()> {
        if self.space.rare.len() > self.reviewed {
            let mask = self.census.best_mask(&self.space.splits.takes, self.space.mask);
            if mask != self.space.mask {
                let mut space = Space { mask, ..Space::new(self.space.splits.clone()) };
                for_each_chunk(table, budget, |first, values| space.record(first, values))?;
                self.space = space;
            }
            self.reviewed = self.space.rare.len();
        }
        Ok(())
    }

    /// Runs the kernels until the excerpt is used up, the budget ends or a heap is in doubt.
    fn common_values(&mut self, excerpt: Excerpt, budget: &Budget) -> Vec<Small> {
        let Excerpt { space, mut values, end } = excerpt;
        let start = values.len();
        self.kernels.restart();
        while values.len() < end && !self.in_doubt && budget.check().is_ok() {
            let first = values.len();
            self.kernels.step(&space, &mut values, end, budget);
            let is_doubtful = |&heap: &Index| {
                usize::from(values[heap]) == space.ceiling
                    || !space.mask.is_common(heap, values[heap])
            };
            if let Some(heap) = (first..values.len()).find(is_doubtful) {
                values.truncate(heap);
                self.in_doubt = true;
            }
        }
        values.split_off(start)
    }

    /// The value of the next heap, which is at most `guess`, from as many splits as that takes.
    fn scan(&self, table: &mut dyn ValueSource, guess: usize, budget: &Budget) -> Result<Small> {
        let (splits, heap) = (&self.space.splits, table.count());
        let mut seen = vec![false; self.space.ceiling];
        for probe in &splits.unsplit {
            seen[usize::from(read(table, heap - probe.offset..heap - probe.offset + 1)?[0])] = true;
        }
        for first in (1..=heap / 2).step_by(CHUNK) {
            budget.check()?;
            for total in splits.takes.iter().map(|take| heap - take) {
                let end = splits.parts_end(total).clamp(first, first + CHUNK);
                let smaller = read(table, first..end)?;
                let larger = read(table, total + 1 - end..total + 1 - first)?;
                for (small, large) in smaller.iter().zip(larger.iter().rev()) {
                    seen[usize::from(small ^ large)] = true;
                }
            }
            if seen[..guess].iter().all(|&seen| seen) {
                break;
            }
        }
        Ok(seen[..guess].iter().take_while(|&&seen| seen).count() as Small)
    }
}

/// The memory that this many values take.
fn memory_of(count: Index) -> ByteSize {
    ByteSize(count as u64 * size_of::<Small>() as u64)
}
