//! Computing a table again with the fast solver, and comparing every entry.

use std::iter::{Peekable, from_fn};
use std::sync::Arc;

use super::{RankedLayout, StoredRanks};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::Member;
use crate::games::traits::{
    Entries, Entry, InOrder, Known, SharedKnown, Sink, Stretch, Values, nothing_known,
};
use crate::store::Stored;
use crate::tables::Buildable;
use crate::theory::{Heap, Index, Nimber};

/// A wrong table is reported as damage.
pub fn check_all<G: Member>(
    layout: &RankedLayout<G>,
    stored: &Stored,
    budget: &Budget,
) -> Result<()> {
    let table = &stored.table;
    let bound = layout.bound_to_restore(table);
    budget.affords(layout.estimate(bound)?.cost)?;
    let whole = StoredRanks::whole(stored.clone());
    let entries = (&whole as &dyn Known).entries();
    let mut comparison = Comparison { stored, entries: entries.peekable(), end: 0, budget };
    let period = layout.with_solver(|solver| {
        solver.solve(layout.kind, bound, nothing_known(), budget, &mut comparison)
    })?;
    if table.period.is_some() && period != table.period {
        return Err(stored.damage(0..table.extent, "the stored period cannot be proved"));
    }
    // An older release may have stored plainly what the solver now ends early with a period.
    let Some(period) = period else { return Ok(()) };
    let mut checked = InOrder::new(&whole);
    let rest = (comparison.end..table.extent)
        .map(|heap| Ok((heap, period.value(Heap(heap), |early| checked.value(early.0))?)));
    comparison.compare(rest, table.extent)
}

struct Comparison<'a> {
    stored: &'a Stored,
    entries: Peekable<Entries<'a>>,
    /// The ranks below this one have been found right.
    end: Index,
    budget: &'a Budget,
}

impl Comparison<'_> {
    /// Compares the stored entries up to `end` with the right ones.
    fn compare(&mut self, right: impl Iterator<Item = Entry>, end: Index) -> Result<()> {
        // The proof of a period computes more values than are stored.
        let end = end.min(self.stored.table.extent);
        let is_within = |entry: &Entry| !matches!(entry, Ok((rank, _)) if *rank >= end);
        let stored = from_fn(|| self.entries.next_if(is_within));
        if let Some(rank) = first_difference(stored, right.take_while(is_within), self.budget)? {
            let problem = "the stored entry is not what the game gives";
            return Err(self.stored.damage(rank..rank + 1, problem));
        }
        self.end = end;
        Ok(())
    }
}

impl Sink for Comparison<'_> {
    fn push(&mut self, stretch: Stretch<'_>) -> Result<()> {
        match stretch {
            Stretch::PPositions { ranks, end } => {
                self.compare(ranks.iter().map(|&rank| Ok((rank, Nimber::ZERO))), end)
            }
            Stretch::Values { start, values } => {
                let values = values.iter().map(|&value| Nimber(value.into()));
                self.compare((start..).zip(values).map(Ok), stretch.end())
            }
        }
    }

    fn flush(&mut self) -> Result<SharedKnown> {
        Ok(Arc::new(StoredRanks { stored: self.stored.clone(), end: self.end }))
    }
}

/// The first index at which two runs of entries differ.
pub fn first_difference(
    mut left: impl Iterator<Item = Entry>,
    mut right: impl Iterator<Item = Entry>,
    budget: &Budget,
) -> Result<Option<Index>> {
    for step in 0.. {
        budget.check_at(step)?;
        match [left.next().transpose()?, right.next().transpose()?] {
            [None, None] => break,
            [left, right] if left == right => {}
            differing => return Ok(differing.into_iter().flatten().map(|(index, _)| index).min()),
        }
    }
    Ok(None)
}
