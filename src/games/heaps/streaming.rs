//! Building a large table of an octal game in constant memory, by reading it back from the file.

use std::ops::Range;
use std::sync::Arc;

use bytesize::ByteSize;

use super::HeapRules;
use super::solve::period::Theorem;
use super::solve::{Streamer, ValueSource};
use super::table::STRETCH;
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::games::traits::{InOrder, SAVED_AT_ONCE, SharedKnown, Sink, Stretch, Values};
use crate::theory::{Heap, Index, Nimber, Period, Periodicity};

/// What the kernels and the store need, whatever the horizon.
const OVERHEAD: ByteSize = ByteSize::mb(32);
/// The memory for each heap of the horizon: the excerpt, and the new values on their way out.
const BYTES_A_HEAP: u64 = 40;
const HORIZONS: Range<u64> = 1 << 16..1 << 21;
/// The least memory in which a table can be streamed.
pub const LEAST_MEMORY: ByteSize = ByteSize(OVERHEAD.0 + BYTES_A_HEAP * HORIZONS.start);
/// A table with more heaps than this is streamed even if it would fit in memory.
const MOST_IN_MEMORY: u64 = 1 << 25;

/// How a table is to be streamed, if its game turns out to have a settled sparse space.
pub struct Streaming<'a> {
    rules: &'a HeapRules,
    last: Heap,
    horizon: u64,
}

/// How an attempt to stream ended.
pub enum Streamed {
    /// The sink has every value to the last heap, or enough to prove this period.
    Done(Option<Period>),
    /// The game has no settled sparse space so far, or its values have outgrown the kernels.
    Unsuitable,
}

impl<'a> Streaming<'a> {
    /// `None` if the table should, or must, be built in memory.
    pub fn plan(rules: &'a HeapRules, last: Heap, budget: &Budget) -> Option<Self> {
        let memory = budget.memory().0;
        let fits = last.0 <= MOST_IN_MEMORY && OVERHEAD.0 + 2 * last.0 <= memory;
        let room = memory.saturating_sub(OVERHEAD.0) / BYTES_A_HEAP;
        let horizon = room.clamp(HORIZONS.start, HORIZONS.end);
        (Streamer::suits(rules) && !fits).then_some(Self { rules, last, horizon })
    }

    /// The heaps before this one are computed in memory.
    pub fn first_heap(&self) -> Heap {
        // The file can be read in whole blocks.
        Heap((4 * self.horizon).next_multiple_of(SAVED_AT_ONCE))
    }

    /// Resumes from the known values.
    pub fn run(
        &self,
        known: &SharedKnown,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Streamed> {
        let wanted = usize::try_from(self.last.0 + 1).map_err(|_| Stop::Memory)?;
        let mut table = GrowingTable::new(known)?;
        let opened = Streamer::open(self.rules, &mut table, self.horizon as usize, budget)?;
        let Some(mut streamer) = opened else { return Ok(Streamed::Unsuitable) };
        let mut next_search = 0;
        while streamer.can_go_on() {
            let count = table.count();
            if let Some(theorem) = Theorem::of(self.rules)
                && count >= next_search.min(wanted)
            {
                // Looking again after each eighth keeps both the search and the overshoot small.
                next_search = count + count / 8;
                if let Some(period) = Streamer::prove_period(theorem, &mut table, budget)? {
                    return Ok(Streamed::Done(Some(period)));
                }
            }
            if count >= wanted {
                return Ok(Streamed::Done(None));
            }
            // Values that the sink has not saved are kept both here and there.
            let spare = budget.less_memory(ByteSize(3 * table.unsaved.len() as u64));
            let values = streamer.next_values(&mut table, wanted, &spare)?;
            for (start, run) in (count as Index..).step_by(STRETCH).zip(values.chunks(STRETCH)) {
                let run: Vec<u32> = run.iter().map(|&value| value.into()).collect();
                sink.push(Stretch::Values { start, values: &run })?;
            }
            table.append(&values, sink.flush()?)?;
        }
        Ok(Streamed::Unsuitable)
    }
}

/// The values so far: most of them in the file, and the last few in memory.
struct GrowingTable {
    known: SharedKnown,
    /// The heaps before this one can be read from `known`.
    saved: usize,
    unsaved: Vec<u16>,
}

impl GrowingTable {
    fn new(known: &SharedKnown) -> Result<Self> {
        let end = known.end() as usize;
        let mut table = Self { known: Arc::clone(known), saved: end, unsaved: Vec::new() };
        // A last, short block is rewritten by the next save.
        let (whole, mut unsaved) = (end - end % SAVED_AT_ONCE as usize, Vec::new());
        table.read(whole..end, &mut unsaved)?;
        Ok(Self { saved: whole, unsaved, ..table })
    }

    fn append(&mut self, values: &[u16], known: SharedKnown) -> Result<()> {
        self.unsaved.extend_from_slice(values);
        let mut saved = self.saved.max(known.end() as usize);
        self.known = known;
        // When a periodic table is verified, it can stand in for the later values that agree with it.
        if self.known.period().and_then(Periodicity::exact).is_some() {
            let mut periodic = InOrder::new(&*self.known);
            while let Some(&value) = self.unsaved.get(saved - self.saved)
                && periodic.value(saved as Index)? == Nimber(value.into())
            {
                saved += 1;
            }
        }
        self.unsaved.drain(..saved - self.saved);
        self.saved = saved;
        Ok(())
    }

    fn read_saved(&self, heaps: Range<usize>, values: &mut Vec<u16>) -> Result<()> {
        let period = self.known.period().and_then(Periodicity::exact);
        let (mut heap, end) = (heaps.start as Index, heaps.end as Index);
        while heap < end {
            let first = period.map_or(heap, |period| period.reduce(Heap(heap)).0);
            let count = period.map_or(end - heap, |period| (end - heap).min(period.span() - first));
            self.known.read(first..first + count, |stretch| {
                if let Stretch::Values { values: run, .. } = stretch {
                    values.extend(run.iter().map(|&value| value.min(u16::MAX.into()) as u16));
                }
                Ok(())
            })?;
            heap += count;
        }
        Ok(())
    }
}

impl ValueSource for GrowingTable {
    fn count(&self) -> usize {
        self.saved + self.unsaved.len()
    }

    fn read(&mut self, heaps: Range<usize>, values: &mut Vec<u16>) -> Result<()> {
        self.read_saved(heaps.start..heaps.end.min(self.saved), values)?;
        let [start, end] = [heaps.start, heaps.end].map(|heap| heap.saturating_sub(self.saved));
        values.extend_from_slice(&self.unsaved[start..end]);
        Ok(())
    }
}
