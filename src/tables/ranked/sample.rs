//! Checking random entries against the rules themselves, with no help from a solver.
//!
//! An entry must be the mex of the stored values of its options. The sample is new in each run,
//! so a forger cannot know it.

use rustc_hash::FxHashSet;

use super::{RankedLayout, RankedTable};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::Member;
use crate::games::traits::{Ranking, Ranks, TableValues, Values};
use crate::store::{BlockCache, Stored};
use crate::theory::{Index, Kind, Nimber};

const SAMPLES: usize = 200;
/// No new entry is sampled once this many options have been looked up.
const MOST_OPTIONS: u64 = 20_000_000;
/// A list of P-positions is read as if every other position had this value.
const WON: Nimber = Nimber(1);

pub fn check_sample<G: Member>(
    layout: &RankedLayout<G>,
    stored: &Stored,
    budget: &Budget,
) -> Result<()> {
    let table = RankedTable::shared(stored.clone(), &BlockCache::new(budget.memory_limit().0));
    let ranks = Ranks::new(&layout.rules, stored.table.bound)?;
    let mut sampler = Sampler {
        layout,
        ranking: ranks.get(),
        stored,
        values: table.values(),
        budget,
        options_seen: 0,
        unchecked: 0,
    };
    // A period is sampled past its end too.
    let end = stored.table.extent.saturating_mul(if stored.table.period.is_some() { 4 } else { 1 });
    for rank in ranks_below(end).filter(|&rank| rank >= layout.spec.unused_ranks) {
        if sampler.options_seen > MOST_OPTIONS {
            break;
        }
        // Random positions are nearly all wins, so one lost option of each is checked too.
        if let Some(lost) = sampler.check(rank)? {
            sampler.check(lost)?;
        }
    }
    Ok(())
}

/// Ranks of every magnitude, and half of them uniform.
fn ranks_below(end: Index) -> impl Iterator<Item = Index> {
    let scaled = move |sample: usize| {
        if sample.is_multiple_of(2) { end >> fastrand::u32(..=end.ilog2()) } else { end }
    };
    (0..SAMPLES).map(move |sample| fastrand::u64(..scaled(sample)))
}

struct Sampler<'a, G: Member> {
    layout: &'a RankedLayout<G>,
    ranking: &'a dyn Ranking<G>,
    stored: &'a Stored,
    values: Box<dyn Values + 'a>,
    budget: &'a Budget,
    options_seen: u64,
    unchecked: usize,
}

impl<G: Member> Sampler<'_, G> {
    fn value(&mut self, rank: Index) -> Result<Nimber> {
        Ok(self.values.fact(rank)?.value().unwrap_or(WON))
    }

    /// Checks one entry, and gives the rank of a lost position that a move leaves.
    fn check(&mut self, rank: Index) -> Result<Option<Index>> {
        let rules = &self.layout.rules;
        let state = self.ranking.unrank(rank);
        let (mut reached, mut lost) = (FxHashSet::default(), None);
        for step in rules.moves(&state, self.budget) {
            self.options_seen += 1;
            if self.options_seen > 2 * MOST_OPTIONS {
                return Ok(None);
            }
            let mut total = Nimber::ZERO;
            for part in rules.after(&state, &step?) {
                self.unchecked += 1;
                self.budget.check_if_due(&mut self.unchecked)?;
                // A rule's move may leave the table.
                if !self.stored.table.holds(self.ranking.bound(&part)) {
                    return Ok(None);
                }
                let part = self.ranking.rank(&part);
                let value = self.value(part)?;
                lost = lost.or((value == Nimber::ZERO).then_some(part));
                total = total + value;
            }
            reached.insert(total);
        }
        let mex = Nimber::mex(reached);
        let right = if self.layout.kind == Kind::Values { mex } else { mex.min(WON) };
        if self.value(rank)? != right {
            let problem = "the stored entry contradicts those of its options";
            return Err(self.stored.damage(rank..rank + 1, problem));
        }
        Ok(lost)
    }
}
