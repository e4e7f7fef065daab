//! The mex without a sparse space: mark some splits, then scan for each value still missing.

use rayon::prelude::*;

use super::splits::Splits;
use super::{Index, Small};

/// Heaps surveyed at once. A split whose smaller heap is at least this has no part among them.
const BATCH: Index = 32;

/// What the splits with a smaller heap from `first_part` on say of one heap.
pub struct Survey<'a> {
    splits: &'a Splits,
    heap: Index,
    /// Splits with a smaller heap from here on have not been marked.
    unmarked: Index,
    /// Its length is a power of two above every option.
    pub seen: Vec<bool>,
}

impl<'a> Survey<'a> {
    /// Marks `sample` splits for each take.
    pub fn new(
        splits: &'a Splits,
        values: &[Small],
        heap: Index,
        first_part: Index,
        sample: Index,
        ceiling: usize,
    ) -> Self {
        let mut seen = vec![false; ceiling];
        let unmarked = first_part + sample;
        splits.mark(values, heap, first_part..unmarked, &mut seen);
        Self { splits, heap, unmarked, seen }
    }

    /// The least value from `from` on that is neither marked nor found by a scan.
    /// A value for which `absent` holds is known to be missing, and needs no scan.
    pub fn least_missing(
        &mut self,
        values: &[Small],
        from: usize,
        absent: impl Fn(usize) -> bool,
    ) -> usize {
        let mut unseen = (from..self.seen.len()).filter(|&value| !self.seen[value]);
        let found = |value| {
            self.splits.find(values, self.heap, self.unmarked..self.heap, value as Small).is_some()
        };
        let missing =
            unseen.find(|&value| absent(value) || !found(value)).unwrap_or(self.seen.len());
        self.seen[from..missing].fill(true);
        missing
    }

    pub fn mark_unsplit(&mut self, values: &[Small]) {
        for option in self.splits.unsplit_options(values, self.heap) {
            self.seen[usize::from(option)] = true;
        }
    }
}

/// Appends one value, or a batch of them when there are threads to share it.
pub fn extend(splits: &Splits, values: &mut Vec<Small>, ceiling: usize) {
    let (start, sample) = (values.len(), (4 * ceiling).div_ceil(splits.takes.len()));
    if start < 8192 || rayon::current_num_threads() == 1 {
        let mut survey = Survey::new(splits, values, start, 1, sample, ceiling);
        survey.mark_unsplit(values);
        let mex = survey.least_missing(values, 0, |_| false);
        return values.push(mex as Small);
    }
    let survey = |heap| {
        let mut survey = Survey::new(splits, values, heap, BATCH, sample, ceiling);
        // The splits whose larger heap is known already can be marked too.
        splits.mark(values, heap, heap - start + 1..BATCH, &mut survey.seen);
        let missing = survey.least_missing(values, 0, |_| false);
        (survey, missing)
    };
    let surveys: Vec<_> = (start..start + BATCH).into_par_iter().map(survey).collect();
    for (mut survey, missing) in surveys {
        splits.mark(values, survey.heap, 1..BATCH, &mut survey.seen);
        survey.mark_unsplit(values);
        let mex = survey.least_missing(values, missing, |value| value == missing);
        values.push(mex as Small);
        if mex == ceiling {
            return;
        }
    }
}
