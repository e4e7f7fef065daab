//! Building a ranked table. One that grows is true and usable after each save; a box is only a
//! checkpoint until it is complete.

use std::sync::Arc;
use std::time::Duration;

use super::{RankedLayout, StoredRanks};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::games::Member;
use crate::games::traits::{SAVED_AT_ONCE, SharedKnown, Sink, SolvedTable, Stretch};
use crate::notation::Bound;
use crate::store::codec::VALUES_PER_BLOCK;
use crate::store::{Stored, Table, TableWriter};
use crate::tables::{Builder, FindTables, Layout};
use crate::theory::{Heap, Index, Kind, Periodicity};

const _: () = assert!(SAVED_AT_ONCE == VALUES_PER_BLOCK);

/// How long a solver that works in turns runs between saves.
const TURN: Duration = Duration::from_secs(1);
/// A build reports its progress about this often, and at each save.
const REPORTS: Index = 1000;

impl<G: Member> RankedLayout<G> {
    /// Stores what a search has already computed, unless the file has as much.
    pub fn store(
        &self,
        solved: &SolvedTable<'_>,
        builder: &mut Builder<'_>,
    ) -> Result<Option<Stored>> {
        if self.holder(builder.store, solved.bound)?.is_some() {
            return Ok(None);
        }
        let (known, budget) = (solved.known, builder.budget);
        let copy = |_, sink: &mut dyn Sink| {
            known.read(0..known.end(), |stretch| {
                budget.check()?;
                sink.push(stretch)
            })?;
            Ok(known.period())
        };
        let table = solve_into(self, solved.bound.normalised(), builder, Gaps::Overwrite, copy)?;
        Ok(table.map(|table| Stored { store: builder.store.clone(), table }))
    }

    /// Computes what the file lacks of a table. After damage that may be several gaps.
    pub(super) fn fill_gaps(&self, bound: Bound, builder: &mut Builder<'_>) -> Result<Table> {
        let budget = builder.budget;
        let solve = |known, sink: &mut dyn Sink| {
            self.with_solver(|solver| solver.solve(self.kind, bound, known, budget, sink))
        };
        loop {
            if let Some(table) = solve_into(self, bound, builder, Gaps::FillFirst, solve)? {
                return Ok(table);
            }
            if let Some(stored) = self.holder(builder.store, bound)?
                && self.damage(&stored, budget)?.is_empty()
            {
                return Ok(stored.table);
            }
        }
    }
}

/// What to do where the file has valid blocks after missing ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gaps {
    FillFirst,
    Overwrite,
}

/// Runs the solver once. It gives `None` if it ended early, having filled a gap.
fn solve_into<G: Member>(
    layout: &RankedLayout<G>,
    bound: Bound,
    builder: &mut Builder<'_>,
    gaps: Gaps,
    solve: impl FnOnce(SharedKnown, &mut dyn Sink) -> Result<Option<Periodicity>>,
) -> Result<Option<Table>> {
    let (key, extent) = (layout.key(bound), layout.extent(bound)?);
    let held = builder.store.table(&key)?;
    let task =
        if layout.spec.grows() { format!("{} to {bound}", layout.rules) } else { key.to_string() };
    let writer = builder.writer(layout, key)?;
    let start = furthest_start(layout, bound, writer.resumed(), builder)?;
    let known = StoredRanks::whole(start);
    builder.progress.begin(&task, known.end, extent);
    let gap_end = writer.end_of_gap(builder.budget)?;
    // Blocks past a periodic table's end are left over from before its period was proved. To reach
    // those past any other table's end, it must be able to end wherever a block does.
    let is_closed = |held: &&Table| held.period.is_some() || !layout.spec.ranks_are_heaps;
    let end = held.as_ref().filter(is_closed).map_or(extent, |held| held.extent);
    let gap_end = gap_end.filter(|&gap_end| gaps == Gaps::FillFirst && gap_end < end);
    let (resumed, progress) = (writer.end(), &mut *builder.progress);
    let mut sink = TableSink {
        layout,
        writer,
        held,
        progress,
        resumed,
        gap_end,
        end: known.end,
        extent,
        next_report: 0,
        pushes: 0,
    };
    match solve(Arc::new(known), &mut sink) {
        Ok(period) => sink.finish(bound, period).map(Some),
        Err(Error::Enough) => sink.close_gap().map(|()| None),
        Err(stopped @ Error::Stopped(_)) => sink.flush().and(Err(stopped)),
        Err(failure) => Err(failure),
    }
}

/// The checkpoint, or a smaller table that has more of the first ranks.
fn furthest_start<G: Member>(
    layout: &RankedLayout<G>,
    bound: Bound,
    checkpoint: Stored,
    builder: &Builder<'_>,
) -> Result<Stored> {
    for stored in layout.tables_in(builder.store)?.into_iter().rev() {
        if !builder.replace
            && layout.ranking().is_prefix(stored.table.bound, bound)
            && stored.table.extent > checkpoint.table.extent
            && layout.damage(&stored, builder.budget)?.is_empty()
        {
            return Ok(stored);
        }
    }
    Ok(checkpoint)
}

struct TableSink<'a, G> {
    layout: &'a RankedLayout<G>,
    writer: TableWriter<'a>,
    /// The table under the same key that is being extended, repaired or replaced.
    held: Option<Table>,
    progress: &'a mut dyn Progress,
    /// Where the writer resumed. The solver may still be reading the blocks before that.
    resumed: Index,
    /// Where the solver is stopped, because the file has the blocks from there on.
    gap_end: Option<Index>,
    /// The end of what has been solved.
    end: Index,
    extent: Index,
    next_report: Index,
    pushes: u64,
}

impl<G: Member> TableSink<'_, G> {
    fn has_filled_gap(&self) -> bool {
        self.gap_end.is_some_and(|end| self.writer.sealed_end() >= end)
    }

    /// Saves whole blocks only, since a short one would take the place of one that is valid.
    fn close_gap(&mut self) -> Result<()> {
        self.writer.truncate(self.writer.sealed_end())?;
        self.flush().map(drop)
    }

    /// The bound under which the ranks so far can be published, if there is one.
    fn usable_bound(&self) -> Option<Bound> {
        let (ranking, end) = (self.layout.ranking(), self.writer.end());
        // A table that is being repaired keeps its row until it is whole again.
        let keeps_row = |held: &Table| held.period.is_some() || end < held.extent;
        // An unfinished table stays so until its gap is filled.
        if !self.layout.spec.grows() || self.held.as_ref().map_or(self.gap_end.is_some(), keeps_row)
        {
            return None;
        }
        let extent = |last| ranking.extent(Bound::Heap(Heap(last))).unwrap_or(Index::MAX);
        let mut heaps = 0..end;
        while !heaps.is_empty() {
            let middle = heaps.start.midpoint(heaps.end);
            if extent(middle) < end {
                heaps.start = middle + 1;
            } else {
                heaps.end = middle;
            }
        }
        (extent(heaps.start) == end).then_some(Bound::Heap(Heap(heaps.start)))
    }

    fn finish(mut self, bound: Bound, period: Option<Periodicity>) -> Result<Table> {
        // A periodic table is cut to its preperiod and one period, however it came about.
        let bound = period.map_or(bound, |period| Bound::Heap(Heap(period.span() - 1)));
        let coverage = self.layout.coverage(bound, period)?;
        if self.layout.kind == Kind::Values {
            self.writer.truncate(coverage.extent)?;
        }
        self.writer.publish(coverage)
    }
}

impl<G: Member> Sink for TableSink<'_, G> {
    fn push(&mut self, stretch: Stretch<'_>) -> Result<()> {
        match stretch {
            Stretch::PPositions { ranks, .. } => self.writer.push_ranks(ranks),
            Stretch::Values { start, values } => {
                self.writer.push_values(start, values.iter().copied());
            }
        }
        self.end = self.end.max(stretch.end());
        if self.has_filled_gap() {
            return Err(Error::Enough);
        }
        if self.end >= self.next_report {
            self.progress.advance(self.end);
            self.next_report = self.end + self.extent / REPORTS;
        }
        self.pushes += 1;
        // Some stretches are so short that reading the clock for each would show.
        if self.pushes.is_multiple_of(16) && self.writer.is_due() {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<SharedKnown> {
        if self.writer.end() > self.resumed {
            match self.usable_bound() {
                Some(bound) => {
                    self.held = Some(self.writer.publish(self.layout.coverage(bound, None)?)?);
                }
                None => {
                    let limit = self.held.as_ref().map_or(Index::MAX, |held| held.extent);
                    self.writer.checkpoint(limit)?;
                }
            }
        }
        self.progress.advance(self.end);
        Ok(Arc::new(StoredRanks::whole(self.writer.saved())))
    }

    fn until_flush(&self, budget: &Budget, idle_turns: u32) -> Budget {
        budget.for_at_most(TURN.saturating_mul(2_u32.saturating_pow(idle_turns)))
    }
}
