//! The rows that a heap game exports. Formulas and periods are counted or repeated, not walked.

use std::ops::RangeInclusive;

use super::HeapRules;
use super::search::HeapSearch;
use super::sequence::Sequence;
use super::solve::formula::HeapFormula;
use super::solve::saltus::Progression;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::{ExportContext, ExportHost, Histogram, InOrder, Rows, Selection, View};
use crate::notation::Cell;
use crate::theory::{Heap, Kind, Nimber, Period, Periodicity};

/// Works with the values up to a heap: by formula, from a table, or else computed now.
pub fn with_sequence<T>(
    rules: &HeapRules,
    last: Heap,
    host: &dyn ExportHost,
    budget: &Budget,
    work: impl FnOnce(Sequence<'_>) -> Result<T>,
) -> Result<T> {
    if let Some(formula) = HeapFormula::of(rules) {
        return work(Sequence::Formula(formula));
    }
    let stored = host.stored(Kind::Values)?;
    match stored.iter().find(|table| last.0 < table.end() || table.period().is_some()) {
        Some(table) => work(Sequence::Stored(&mut InOrder::new(&**table))),
        None => work(Sequence::Live(HeapSearch::new(rules).reaching(last, &stored, budget)?)),
    }
}

pub fn write(
    sequence: Sequence<'_>,
    selection: &Selection,
    context: &mut ExportContext<'_>,
    rows: Rows<'_>,
) -> Result<()> {
    let (first, last) = (selection.from.0, selection.to.last_heap()?.0);
    let mut export = Export { sequence, context, first, last };
    match selection.view {
        View::Histogram => export.histogram(rows),
        View::Records => export.records(rows),
        View::PPositions => export.p_positions(rows),
        _ => export.walk(first..=last, |heap, value| rows(&[heap, value.0].map(Cell::Number))),
    }
}

struct Export<'a, 'b, 'c> {
    sequence: Sequence<'c>,
    context: &'a mut ExportContext<'b>,
    first: u64,
    last: u64,
}

impl Export<'_, '_, '_> {
    fn walk(
        &mut self,
        heaps: RangeInclusive<u64>,
        mut visit: impl FnMut(u64, Nimber) -> Result<()>,
    ) -> Result<()> {
        let count = (heaps.end() + 1).saturating_sub(*heaps.start());
        self.context.progress.begin("exporting", 0, count);
        (0..).zip(heaps).try_for_each(|(done, heap)| {
            self.context.tick(done)?;
            visit(heap, self.sequence.value(Heap(heap))?)
        })
    }

    /// Writes rows that take no walk to find. There may be no end to them.
    fn stream<const N: usize>(
        &self,
        found: impl Iterator<Item = [u64; N]>,
        rows: Rows<'_>,
    ) -> Result<()> {
        (0..).zip(found).try_for_each(|(done, row)| {
            self.context.streaming.check_at(done)?;
            rows(&row.map(Cell::Number))
        })
    }

    /// The last heap that is wanted and is within the preperiod and one period, if there is one.
    fn last_before_repeat(&self) -> u64 {
        self.sequence.periodicity().map_or(self.last, |period| self.last.min(period.span() - 1))
    }

    fn histogram(&mut self, rows: Rows<'_>) -> Result<()> {
        let (first, last, budget) = (self.first, self.last, self.context.live);
        let mut histogram = Histogram::default();
        let mut add = |value, count| {
            histogram.add(value, count);
            Ok(budget.fits(histogram.memory())?)
        };
        match (&self.sequence, self.sequence.periodicity()) {
            (Sequence::Formula(formula), _) => {
                let counts = formula.histogram(Heap(first)..=Heap(last));
                return self.stream(counts.map(|(value, count)| [value.0, count]), rows);
            }
            (_, Some(Periodicity::Arithmetic(period))) => {
                let values = self.sequence.in_memory(Heap(last), budget)?;
                let counts = Progression::new(period, &values)
                    .histogram(Heap(first)..=Heap(last), budget)?;
                return self.stream(counts.map(|(value, count)| [value.0, count]), rows);
            }
            (_, Some(Periodicity::Exact(period))) => {
                self.walk(0..=self.last_before_repeat(), |heap, value| {
                    add(value, repeats(period, heap, last + 1) - repeats(period, heap, first))
                })?;
            }
            (_, None) => self.walk(first..=last, |_, value| add(value, 1))?,
        }
        histogram.write(rows)
    }

    fn records(&mut self, rows: Rows<'_>) -> Result<()> {
        let (first, last) = (self.first, self.last);
        if let Sequence::Formula(formula) = self.sequence {
            let heaps = formula.records(Heap(first)).take_while(|heap| heap.0 <= last);
            return self.stream(heaps.map(|heap| [heap.0, formula.value(heap).0]), rows);
        }
        let mut largest = None;
        let mut visit = |heap: u64, value: Nimber| {
            let is_record = Some(value) > largest;
            largest = largest.max(Some(value));
            if is_record && heap >= first {
                rows(&[heap, value.0].map(Cell::Number))
            } else {
                Ok(())
            }
        };
        self.walk(0..=self.last_before_repeat(), &mut visit)?;
        if let Some(period @ Periodicity::Arithmetic(_)) = self.sequence.periodicity() {
            // Each period is above the one before it, so only the last before `first` matters.
            self.walk(period.span().max(first.saturating_sub(period.length()))..=last, visit)?;
        }
        Ok(())
    }

    fn p_positions(&mut self, rows: Rows<'_>) -> Result<()> {
        let (first, last) = (self.first, self.last);
        if let Sequence::Formula(formula) = self.sequence {
            let heaps = formula.p_positions(Heap(first)).take_while(|heap| heap.0 <= last);
            return self.stream(heaps.map(|heap| [heap.0]), rows);
        }
        let Some(period) = self.sequence.period() else {
            // With a saltus, no heap past the first period has value 0.
            return self.walk(first..=self.last_before_repeat(), |heap, value| {
                if value == Nimber::ZERO { rows(&[Cell::Number(heap)]) } else { Ok(()) }
            });
        };
        let mut zeros = Vec::new();
        self.walk(0..=self.last_before_repeat(), |heap, value| {
            zeros.extend((value == Nimber::ZERO).then_some(heap));
            Ok(())
        })?;
        let (early, cycle) =
            zeros.split_at(zeros.partition_point(|&heap| heap < period.preperiod.0));
        let skipped = first.saturating_sub(period.preperiod.0) / period.length;
        let rounds = (skipped..).take_while(|_| !cycle.is_empty());
        let late =
            rounds.flat_map(|round| cycle.iter().map(move |heap| heap + round * period.length));
        let heaps = early.iter().copied().chain(late).skip_while(|&heap| heap < first);
        self.stream(heaps.take_while(|&heap| heap <= last).map(|heap| [heap]), rows)
    }
}

/// How many heaps below `end` reduce to this one.
fn repeats(period: Period, heap: u64, end: u64) -> u64 {
    if heap < period.preperiod.0 {
        (heap < end).into()
    } else {
        end.saturating_sub(heap).div_ceil(period.length)
    }
}
