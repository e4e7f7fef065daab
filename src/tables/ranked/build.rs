//! Building a ranked table. One that grows is true and usable after each save; a box is only a
//! checkpoint until it is complete.

use super::{Known, Ranked, RankedLayout, Sink, Stretch};
use crate::budget::{Budget, Stop};
use crate::error::{Error, Result};
use crate::notation::Bound;
use crate::progress::Progress;
use crate::store::{Index, Kind, Stored, Table, TableWriter};
use crate::tables::{Builder, Layout};
use crate::theory::{Heap, Nimber, Periodicity};

/// Stores what a search has already computed, unless the file has as much. `push` gives the sink
/// every rank within the bound, or up to the end of the period that it returns.
pub fn store_solved<F: Ranked>(
    rules: &F,
    kind: Kind,
    bound: Bound,
    builder: &mut Builder<'_>,
    push: impl FnOnce(&mut dyn Sink) -> Result<Option<Periodicity>>,
) -> Result<Option<Stored>> {
    let layout = RankedLayout { rules: rules.clone(), kind };
    if layout.holder(builder.store, bound)?.is_some() {
        return Ok(None);
    }
    let table =
        solve_into(&layout, bound.normalised(), builder, Gaps::Overwrite, |_, sink| push(sink))?;
    Ok(table.map(|table| Stored { store: builder.store.clone(), table }))
}

/// Computes what the file lacks of a table. After damage that may be several gaps.
pub fn build<F: Ranked>(
    layout: &RankedLayout<F>,
    bound: Bound,
    builder: &mut Builder<'_>,
    solve: impl Fn(Option<Known>, &mut dyn Sink) -> Result<Option<Periodicity>>,
) -> Result<Table> {
    loop {
        if let Some(table) = solve_into(layout, bound, builder, Gaps::FillFirst, &solve)? {
            return Ok(table);
        }
        if let Some(stored) = layout.holder(builder.store, bound)?
            && layout.damage(&stored, builder.budget)?.is_empty()
        {
            return Ok(stored.table);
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
fn solve_into<F: Ranked>(
    layout: &RankedLayout<F>,
    bound: Bound,
    builder: &mut Builder<'_>,
    gaps: Gaps,
    solve: impl FnOnce(Option<Known>, &mut dyn Sink) -> Result<Option<Periodicity>>,
) -> Result<Option<Table>> {
    let (key, extent) = (layout.key(bound), layout.extent(bound)?);
    let held = builder.store.table(&key)?;
    let task =
        if layout.rules.grows() { format!("{} to {bound}", layout.rules) } else { key.to_string() };
    let writer = builder.writer(layout, key)?;
    let start = furthest_start(layout, bound, writer.resumed(), builder)?;
    let known = Known { end: start.table.extent, stored: start };
    builder.progress.begin(&task, known.end, extent);
    let gap_end = writer.end_of_gap(builder.budget)?;
    // Blocks past a periodic table's end are left over from before its period was proved. To reach
    // those past any other table's end, it must be able to end wherever a block does.
    let is_closed = |held: &&Table| held.period.is_some() || !layout.rules.ranks_are_heaps();
    let end = held.as_ref().filter(is_closed).map_or(extent, |held| held.extent);
    let gap_end = gap_end.filter(|&gap_end| gaps == Gaps::FillFirst && gap_end < end);
    let (resumed, progress) = (writer.end(), &mut *builder.progress);
    let mut sink =
        TableSink { layout, writer, held, progress, resumed, gap_end, end: known.end, pushes: 0 };
    let known = Some(known).filter(|known| known.end > 0);
    match solve(known, &mut sink) {
        Ok(period) => sink.finish(bound, period).map(Some),
        Err(Error::Stopped(_)) if sink.has_filled_gap() => sink.close_gap().map(|()| None),
        Err(stopped @ Error::Stopped(_)) => sink.flush().and(Err(stopped)),
        Err(failure) => Err(failure),
    }
}

/// The checkpoint, or a smaller table that has more of the first ranks.
fn furthest_start<F: Ranked>(
    layout: &RankedLayout<F>,
    bound: Bound,
    checkpoint: Stored,
    builder: &Builder<'_>,
) -> Result<Stored> {
    for stored in layout.tables_in(builder.store)?.into_iter().rev() {
        if !builder.replace
            && layout.rules.is_prefix(stored.table.bound, bound)
            && stored.table.extent > checkpoint.table.extent
            && layout.damage(&stored, builder.budget)?.is_empty()
        {
            return Ok(stored);
        }
    }
    Ok(checkpoint)
}

struct TableSink<'a, F> {
    layout: &'a RankedLayout<F>,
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
    pushes: u64,
}

impl<F: Ranked> TableSink<'_, F> {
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
        let (rules, end) = (&self.layout.rules, self.writer.end());
        // A table that is being repaired keeps its row until it is whole again.
        let keeps_row = |held: &Table| held.period.is_some() || end < held.extent;
        // An unfinished table stays so until its gap is filled.
        if !rules.grows() || self.held.as_ref().map_or(self.gap_end.is_some(), keeps_row) {
            return None;
        }
        let extent = |last| rules.extent(Bound::Heap(Heap(last))).unwrap_or(Index::MAX);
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

impl<F: Ranked> Sink for TableSink<'_, F> {
    fn push(&mut self, stretch: Stretch<'_>) -> Result<()> {
        match stretch {
            Stretch::PPositions { ranks, .. } => self.writer.push_ranks(ranks),
            Stretch::Values { start, values } => {
                self.writer.push_values(start, values.iter().copied());
            }
        }
        self.end = self.end.max(stretch.end());
        if self.has_filled_gap() {
            return Err(Stop::Interrupted.into());
        }
        self.pushes += 1;
        // Some stretches are so short that reading the clock for each would show.
        if self.pushes.is_multiple_of(16) && self.writer.is_due() {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<Known> {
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
        let stored = self.writer.saved();
        Ok(Known { end: stored.table.extent, stored })
    }
}

/// The solver that any ranked family has: the mex of each position's options, in rank order.
pub fn solve_by_mex<F: Ranked>(
    rules: &F,
    kind: Kind,
    bound: Bound,
    known: Option<Known>,
    budget: &Budget,
    sink: &mut dyn Sink,
) -> Result<()> {
    let (ranking, extent) = (rules.ranking(bound)?, rules.extent(bound).unwrap_or(Index::MAX));
    budget.fits(bytesize::ByteSize(extent.saturating_mul(4)))?;
    let mut values: Vec<u32> = Vec::new();
    let known = known.iter().filter(|_| kind == Kind::Values).flat_map(Known::entries);
    for (rank, entry) in (0..extent).zip(known) {
        budget.check_at(rank)?;
        values.push(entry?.1.0 as u32);
    }
    for rank in values.len() as Index..extent {
        let mut value = Nimber::ZERO;
        if rank >= F::UNUSED_RANKS {
            let state = rules.unrank(&ranking, rank);
            let value_of = |part| Nimber(values[rules.rank(&ranking, &part) as usize].into());
            let option = |step| rules.after(&state, &step).into_iter().map(value_of).sum();
            value = Nimber::mex(rules.moves(&state).map(option));
        }
        values.push(value.0 as u32);
        let is_lost = value == Nimber::ZERO && rank >= F::UNUSED_RANKS;
        let (ranks, own) = (is_lost.then_some(rank), [value.0 as u32]);
        sink.push(if kind == Kind::Values {
            Stretch::Values { start: rank, values: &own }
        } else {
            Stretch::PPositions { ranks: ranks.as_slice(), end: rank + 1 }
        })?;
        budget.check()?;
    }
    Ok(())
}
