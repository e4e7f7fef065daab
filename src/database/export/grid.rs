//! A sequence of values as the books print it: in rows, so that a period stands in columns.

use std::io::{self, Write};
use std::num::NonZeroU64;

use super::TableRows;
use crate::base::budget::{Stop, Work};
use crate::base::error::{Error, Result};
use crate::base::progress::Silent;
use crate::database::Job;
use crate::games::traits::View;
use crate::notation::{Bound, Cell};
use crate::theory::{Heap, Kind};

/// The values in a row, if they have no period.
const USUAL_WIDTH: u64 = 20;
/// A period that is not stored is looked for this far, with this much work.
const TRIAL: (Bound, Work) = (Bound::Heap(Heap(20_000)), Work::millis(500));
/// So many values are held back, so that the widest of them can set the width of a column.
const HELD_BACK: usize = 1 << 16;

struct Grid<W> {
    out: W,
    width: u64,
    written: u64,
    digits: usize,
    held: Vec<u64>,
}

impl<W: Write> Grid<W> {
    fn write_held(&mut self) -> io::Result<()> {
        let largest = self.held.iter().max().map_or(0, |largest| largest.to_string().len());
        self.digits = self.digits.max(largest);
        for value in self.held.drain(..) {
            let gap = usize::from(!self.written.is_multiple_of(self.width));
            self.written += 1;
            let end = if self.written.is_multiple_of(self.width) { "\n" } else { "" };
            write!(self.out, "{value:>0$}{end}", self.digits + gap)?;
        }
        Ok(())
    }

    fn push(&mut self, value: u64) -> io::Result<()> {
        self.held.push(value);
        if self.held.len() == HELD_BACK { self.write_held() } else { Ok(()) }
    }

    fn finish(mut self) -> io::Result<()> {
        self.write_held()?;
        if !self.written.is_multiple_of(self.width) {
            writeln!(self.out)?;
        }
        self.out.flush()
    }
}

impl TableRows {
    pub(super) fn write_grid(
        &self,
        width: Option<NonZeroU64>,
        out: impl Write,
        job: &mut Job<'_>,
    ) -> Result<()> {
        if self.selection.view != View::Values || !self.ruleset.has_sequence() {
            return Err(Error::with_example(
                "only the values of a heap game are written as text",
                "option `format=csv`",
            ));
        }
        let width = match width {
            Some(width) => width.get(),
            None => self.period_length(job)?.filter(|&length| length > 1).unwrap_or(USUAL_WIDTH),
        };
        let mut grid = Grid { out, width, written: 0, digits: 0, held: Vec::new() };
        self.for_each(job, |cells| match cells {
            [_, Cell::Number(value)] => grid.push(*value).map_err(Error::io("the output")),
            _ => Ok(()),
        })?;
        grid.finish().map_err(Error::io("the output"))
    }

    fn period_length(&self, job: &mut Job<'_>) -> Result<Option<u64>> {
        if !self.ruleset.is_heap_game() {
            return Ok(None);
        }
        self.run(job.budget(), job, |_, context| {
            let stored = context.host.stored(Kind::Values)?.iter().find_map(|table| table.period());
            if let Some(period) = stored {
                return Ok(Some(period.length()));
            }
            let budget = context.live.at_most(TRIAL.1);
            match context.host.table(Kind::Values, TRIAL.0, &budget, &mut Silent) {
                Ok(table) => Ok(table.period().map(|period| period.length())),
                Err(Error::NoRoom(_)) => Ok(None),
                Err(Error::Stopped(stop)) if stop != Stop::Interrupted => Ok(None),
                Err(failure) => Err(failure),
            }
        })
    }
}
