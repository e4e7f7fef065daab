//! What a family needs to write a table as rows.

use std::collections::BTreeMap;

use bytesize::ByteSize;

use super::{Builder, Layout, Ranked, RankedLayout, Tables, check_room};
use crate::budget::Budget;
use crate::error::Result;
use crate::notation::Bound;
use crate::progress::Progress;
use crate::store::{Cell, Kind, Shelf, Store, Stored};
use crate::theory::{Heap, Nimber};

/// A table that can be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// Each position with its Grundy value.
    Values,
    /// The positions that the player to move loses.
    PPositions,
    /// How often each value occurs.
    Histogram,
    /// The heaps whose value is larger than all before them.
    Records,
    /// The winning first moves of each full board.
    Openings,
    /// Each position with who wins it, or that it is a draw.
    Outcomes,
    /// In misère play, each heap with its genus.
    Genus,
    /// In misère play, each heap with its element of the quotient.
    Quotient,
}

impl View {
    /// Every view.
    pub const ALL: &[Self] = &[
        Self::Values,
        Self::PPositions,
        Self::Histogram,
        Self::Records,
        Self::Openings,
        Self::Outcomes,
        Self::Genus,
        Self::Quotient,
    ];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Values => "values",
            Self::PPositions => "p-positions",
            Self::Histogram => "histogram",
            Self::Records => "records",
            Self::Openings => "openings",
            Self::Genus => "genus",
            Self::Quotient => "quotient",
            Self::Outcomes => "outcomes",
        }
    }
}

/// Which rows to export.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    pub view: View,
    pub from: Heap,
    pub to: Bound,
}

/// Takes the rows, in order.
pub type Rows<'a> = &'a mut dyn FnMut(&[Cell<'_>]) -> Result<()>;

/// What an export may use.
pub struct ExportContext<'a> {
    pub shelf: &'a Shelf,
    /// For computing what is not stored.
    pub live: &'a Budget,
    /// For writing rows.
    pub streaming: &'a Budget,
    pub progress: &'a mut dyn Progress,
}

impl ExportContext<'_> {
    /// A table that holds the bound. If no file has one, it is built in memory.
    pub fn table(&mut self, layout: &dyn Layout, bound: Bound) -> Result<Stored> {
        if let Some(stored) = layout.first_holder(self.shelf.files(), bound)? {
            return Ok(stored);
        }
        check_room(None, None, layout, bound, self.live)?;
        let estimate = layout.estimate(bound)?;
        self.live.affords(estimate.cost)?;
        let budget = &self.live.beside(estimate.file);
        let store = &Store::scratch()?;
        let mut builder = Builder { store, budget, progress: self.progress, replace: false };
        Ok(builder.build(layout, bound)?.stored)
    }

    /// Now and then, shows how far the rows have come and looks for an interruption.
    #[inline]
    pub fn tick(&mut self, done: u64) -> Result<()> {
        if done.is_multiple_of(1 << 12) {
            self.progress.advance(done);
            self.streaming.check()?;
        }
        Ok(())
    }
}

/// Exports a table of values in rank order. `key` gives the cells that identify a state.
pub fn export_by_rank<F: Ranked, const N: usize>(
    rules: &F,
    selection: &Selection,
    context: &mut ExportContext<'_>,
    rows: Rows<'_>,
    key: impl Fn(F::State) -> [u64; N],
) -> Result<()> {
    let stored = context.table(&*RankedLayout::boxed(rules, Kind::Values), selection.to)?;
    let ranking = rules.ranking(selection.to)?;
    let (mut histogram, mut cells) = (Histogram::default(), Vec::new());
    context.progress.begin("exporting", 0, rules.extent(selection.to).unwrap_or(u64::MAX));
    for entry in rules.entries_within(&stored, selection.to)?.skip(F::UNUSED_RANKS as usize) {
        let (rank, value) = entry?;
        context.tick(rank)?;
        if selection.view == View::Histogram {
            histogram.add(value, 1);
        } else if selection.view == View::Values || value == Nimber::ZERO {
            cells.clear();
            cells.extend(key(rules.unrank(&ranking, rank)).map(Cell::Number));
            cells.extend((selection.view == View::Values).then_some(Cell::Number(value.0)));
            rows(&cells)?;
        }
    }
    histogram.write(rows)
}

/// Visits the rows of an export that has only numbers, as a plot needs them.
pub fn for_numbers(
    tables: &dyn Tables,
    selection: &Selection,
    context: &mut ExportContext<'_>,
    mut visit: impl FnMut(&[u64]),
) -> Result<()> {
    let mut numbers = Vec::new();
    tables.export(selection, context, &mut |cells| {
        numbers.clear();
        numbers.extend(
            cells.iter().map(|cell| if let Cell::Number(number) = cell { *number } else { 0 }),
        );
        visit(&numbers);
        Ok(())
    })
}

/// How often each value occurs.
#[derive(Default)]
pub struct Histogram {
    small: Vec<u64>,
    large: BTreeMap<Nimber, u64>,
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: Nimber, count: u64) {
        if value.0 < 1 << 16 {
            self.small.resize(self.small.len().max(value.0 as usize + 1), 0);
            self.small[value.0 as usize] += count;
        } else {
            *self.large.entry(value).or_default() += count;
        }
    }

    pub fn memory(&self) -> ByteSize {
        ByteSize(40 * self.large.len() as u64)
    }

    pub fn write(self, rows: Rows<'_>) -> Result<()> {
        let counts = (0..).map(Nimber).zip(self.small).chain(self.large);
        counts
            .filter(|(_, count)| *count > 0)
            .try_for_each(|(value, count)| rows(&[value.0, count].map(Cell::Number)))
    }
}
