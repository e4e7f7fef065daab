//! Summing up a heap game's table, in one pass and little memory however long it is.

mod apparent;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::HeapRules;
use super::solve::Census;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::{Known, Stretch, Summary};
use crate::theory::Periodicity;

/// How many values are read at once.
const CHUNK: u64 = 1 << 14;

/// Reads the values of some heaps.
type Read<'a> = &'a mut dyn FnMut(Range<u64>) -> Result<Vec<u32>>;

/// The rules serve only to find the rare heaps.
pub fn of_table(
    ruleset: String,
    rules: Option<&HeapRules>,
    table: &dyn Known,
    budget: &Budget,
) -> Result<Summary> {
    let mut read = |heaps: Range<u64>| {
        budget.check()?;
        let mut all = Vec::new();
        table.read(heaps, |stretch| {
            if let Stretch::Values { values, .. } = stretch {
                all.extend_from_slice(values);
            }
            Ok(())
        })?;
        Ok(all)
    };
    Ok(Summary { ruleset, ..summarise(rules, table.end(), table.period(), budget, &mut read)? })
}

fn chunks(heaps: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    heaps.clone().step_by(CHUNK as usize).map(move |start| start..heaps.end.min(start + CHUNK))
}

fn summarise(
    rules: Option<&HeapRules>,
    count: u64,
    proved: Option<Periodicity>,
    budget: &Budget,
    read: Read<'_>,
) -> Result<Summary> {
    let apparent = if proved.is_none() { apparent::period(count, budget, read)? } else { None };
    let mut summary = Summary {
        to: count - 1,
        period: proved.map(Periodicity::length),
        preperiod: proved.map(|period| period.preperiod().0),
        saltus: proved.map(Periodicity::saltus),
        apparent_period: apparent.map(Periodicity::length),
        apparent_preperiod: apparent.map(|period| period.preperiod().0),
        apparent_saltus: apparent.map(Periodicity::saltus),
        ..Summary::default()
    };
    let mut rare_heaps = rules.and_then(RareHeaps::of);
    for heaps in chunks(0..count) {
        let values = read(heaps.clone())?;
        for (heap, &value) in heaps.clone().zip(&values) {
            if u64::from(value) > summary.largest {
                (summary.largest, summary.largest_at) = (value.into(), heap);
            } else if value == 0 {
                (summary.losing, summary.last_losing) = (summary.losing + 1, heap);
            }
        }
        rare_heaps = rare_heaps.and_then(|rare_heaps| rare_heaps.with(heaps.start, &values));
    }
    if let Some(rare_heaps) = rare_heaps {
        rare_heaps.fill_in(&mut summary);
    }
    Ok(summary)
}

/// What it takes to find the rare heaps once the mask is known, which is only at the end.
struct RareHeaps {
    /// The numbers that a move can take when it splits the rest.
    takes: Vec<usize>,
    census: Census,
    /// By value and then by the heap's parity: how many heaps have it, and the last that does.
    heaps: Vec<[(u64, u64); 2]>,
}

impl RareHeaps {
    /// Only Grundy's game and the finite octal games that split a heap have a sparse space.
    fn of(rules: &HeapRules) -> Option<Self> {
        let takes = match rules {
            HeapRules::Grundy => vec![0],
            HeapRules::Code(code) if code.cycle().is_empty() && code.most_heaps_left() == 2 => {
                (0..code.fixed().len()).filter(|&take| code.fixed()[take].leaves(2)).collect()
            }
            _ => return None,
        };
        Some(Self { takes, census: Census::default(), heaps: Vec::new() })
    }

    /// Takes in the values from heap `first` on; `None` if one is too large for a mask.
    fn with(mut self, first: u64, values: &[u32]) -> Option<Self> {
        let values: Vec<u16> =
            values.iter().map(|&value| value.try_into().ok()).collect::<Option<_>>()?;
        self.census.record(first as usize, &values);
        for (heap, value) in (first..).zip(values.into_iter().map(usize::from)) {
            if value >= self.heaps.len() {
                self.heaps.resize(value + 1, [(0, 0); 2]);
            }
            let (count, last) = &mut self.heaps[value][heap as usize % 2];
            (*count, *last) = (*count + 1, heap);
        }
        Some(self)
    }

    fn fill_in(&self, summary: &mut Summary) {
        let mask = self.census.best_mask(&self.takes, Default::default());
        let classes = self.heaps.iter().enumerate().flat_map(|(value, by_parity)| {
            let rare = (0..2).filter(move |&parity| !mask.is_common(parity, value as u16));
            rare.map(|parity| by_parity[parity]).filter(|&(count, _)| count > 0)
        });
        summary.mask = Some(mask.bits.into());
        summary.mask_parity = mask.flipped.map(|parity| parity as u64);
        summary.rare = Some(classes.clone().map(|(count, _)| count).sum());
        summary.last_rare = classes.map(|(_, last)| last).max();
    }
}
