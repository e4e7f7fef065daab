//! A table as rows, and as a picture.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytesize::ByteSize;

use super::{Known, Summary, TableValues};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::notation::{Bound, Cell};
use crate::picture::Picture;
use crate::theory::{Heap, Kind, Nimber};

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

/// One view of one ruleset.
#[derive(Clone, Copy, Debug)]
pub struct ViewSpec {
    pub view: View,
    /// The kind of table that it is read from.
    pub kind: Kind,
    /// Whether its rows come from a formula, so that it needs no table.
    pub has_formula: bool,
    /// Whether it is a sequence of numbers, which can be written as a b-file.
    pub is_sequence: bool,
}

impl ViewSpec {
    /// A view of the table of values.
    pub const fn of(view: View) -> Self {
        Self { view, kind: Kind::Values, has_formula: false, is_sequence: false }
    }

    pub const fn sequence(view: View) -> Self {
        Self { is_sequence: true, ..Self::of(view) }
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

/// The rows and plots of one ruleset.
pub trait Exporter {
    /// The game's name in the tables of an SQLite export.
    fn name(&self) -> &'static str;

    /// What can be exported, the default first.
    fn views(&self) -> Vec<ViewSpec> {
        [View::Values, View::PPositions, View::Histogram].map(ViewSpec::of).into()
    }

    /// The names of the columns that identify a row.
    fn key_columns(&self, selection: &Selection) -> Result<Vec<String>>;

    /// The memory that the header and one row take, if there can be so many columns that it matters.
    fn row_memory(&self, _selection: &Selection) -> Result<ByteSize> {
        Ok(ByteSize(0))
    }

    /// The least bound whose export has the row with these numbers in its key columns.
    fn bound_of_row(&self, _view: View, key: &[u64]) -> Bound {
        Bound::Heap(Heap(key.iter().copied().max().unwrap_or(0)))
    }

    /// In a game that is stored whole, the state that a row's key stands for, as it is typed.
    fn state_of_row(&self, key: &str) -> String {
        key.to_owned()
    }

    /// Computes everything that the rows need, and then writes them.
    fn rows(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()>;

    /// Writes a sequence as a b-file needs it: each term, or its index and it.
    fn terms(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        self.rows(selection, context, rows)
    }

    /// The key of the row that has this index in the view's b-file; `None` if a b-file of the view
    /// has the same columns as its rows.
    fn key_of_term(&self, _view: View, _index: u64) -> Option<Vec<u64>> {
        None
    }

    /// The view that is plotted unless another is asked for.
    fn default_plot(&self, _to: Bound) -> View {
        View::Values
    }

    /// The view as a picture; `None` if it has none.
    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>>;

    /// Sums up a table of values; `None` unless they form one sequence.
    fn summary(&self, _table: &dyn Known, _budget: &Budget) -> Result<Option<Summary>> {
        Ok(None)
    }
}

/// Gives an export the tables of its ruleset.
pub trait ExportHost {
    /// The stored tables of this kind, in the order in which they are consulted.
    fn stored(&self, kind: Kind) -> Result<Vec<Arc<dyn TableValues>>>;

    /// A table that holds the bound. If none is stored, it is computed.
    fn table(
        &self,
        kind: Kind,
        bound: Bound,
        budget: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Arc<dyn TableValues>>;
}

/// What an export may use.
pub struct ExportContext<'a> {
    pub host: &'a dyn ExportHost,
    /// For computing what is not stored.
    pub live: &'a Budget,
    /// For writing rows.
    pub streaming: &'a Budget,
    pub progress: &'a mut dyn Progress,
}

impl ExportContext<'_> {
    /// A table that holds the bound. If none is stored, it is computed.
    pub fn table(&mut self, kind: Kind, bound: Bound) -> Result<Arc<dyn TableValues>> {
        self.host.table(kind, bound, self.live, self.progress)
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

/// Visits the rows of an export that has only numbers, as a plot needs them.
pub fn for_numbers(
    exporter: &dyn Exporter,
    selection: &Selection,
    context: &mut ExportContext<'_>,
    mut visit: impl FnMut(&[u64]),
) -> Result<()> {
    let mut numbers = Vec::new();
    exporter.rows(selection, context, &mut |cells| {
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
