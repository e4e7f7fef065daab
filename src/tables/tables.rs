//! What can be built, exported and plotted of one ruleset.

use std::fmt::Display;

use bytesize::ByteSize;

use super::{ExportContext, Layout, Prepared, Rows, Selection, Summariser, View};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input::edges::EdgeList;
use crate::notation::{Bound, Measure};
use crate::picture::Picture;
use crate::progress::Progress;
use crate::store::Kind;
use crate::theory::Heap;

/// The tables of one ruleset. No method names a state, so the operations on tables are compiled
/// once for all families.
pub trait Tables: Display {
    /// The family's name in the tables of an SQLite export.
    fn family_name(&self) -> &'static str;

    /// The one spelling that all names of the ruleset share. It is the key of its tables, so it
    /// never changes once it is released.
    fn canonical(&self) -> String {
        self.to_string()
    }

    fn measure(&self) -> Measure {
        Measure::Heap
    }

    /// The layout of one kind of table; `None` if the ruleset has no such table.
    fn layout(&self, kind: Kind) -> Option<Box<dyn Layout>>;

    /// The kinds of table that a build makes, given whether it was asked for values.
    fn kinds_to_build(&self, _with_values: bool) -> Vec<Kind> {
        vec![Kind::Values]
    }

    /// Whether the ruleset is played on a graph that the user gives.
    fn takes_edges(&self) -> bool {
        false
    }

    /// Makes the game of that graph, and solves it.
    fn prepare(
        &self,
        _edges: EdgeList,
        _allows_cycles: bool,
        _budget: &Budget,
        _progress: &mut dyn Progress,
    ) -> Result<Prepared> {
        Err(Error::input(format!("{self} is not played on a graph")))
    }

    /// What can be exported, the default first.
    fn views(&self) -> &'static [View] {
        &[View::Values, View::PPositions, View::Histogram]
    }

    /// The kind of table that a view is read from.
    fn kind_behind(&self, _view: View) -> Kind {
        Kind::Values
    }

    /// Whether the rows are numbered by heap, so that an export can start at any heap.
    fn has_heap_rows(&self) -> bool {
        false
    }

    /// Whether the view is a sequence of numbers, which can be written as a b-file.
    fn is_sequence(&self, _view: View) -> bool {
        false
    }

    /// Whether the view is exported from a formula, with no table behind it.
    fn has_formula(&self, _view: View) -> bool {
        false
    }

    /// The least bound whose export has the row with these numbers in its key columns.
    fn bound_of_row(&self, _view: View, key: &[u64]) -> Bound {
        match (self.measure(), key) {
            (Measure::Heap, _) => Bound::Heap(Heap(key.iter().copied().max().unwrap_or(0))),
            (Measure::Box, &[rows, columns, ..]) => {
                Bound::Box { rows: rows.max(1), columns: columns.max(1) }
            }
            (Measure::Box | Measure::Whole, _) => Bound::Whole,
        }
    }

    /// In a game that is stored whole, the state that a row's key stands for, as it is typed.
    fn state_of_row(&self, key: &str) -> String {
        format!("\"{}\"", key.replace('"', "\"\""))
    }

    /// The memory that the header and one row take, if there can be so many columns that it matters.
    fn row_memory(&self, _selection: &Selection) -> Result<ByteSize> {
        Ok(ByteSize(0))
    }

    /// The names of the columns that identify a row.
    fn key_columns(&self, selection: &Selection) -> Result<Vec<String>>;

    /// The names of all columns, and how many of them, from the first, identify a row.
    fn columns(&self, selection: &Selection) -> Result<(Vec<String>, usize)> {
        if selection.view == View::Histogram {
            return Ok((vec!["value".into(), "count".into()], 1));
        }
        let mut names = self.key_columns(selection)?;
        let keys = names.len();
        names.extend((selection.view == View::Outcomes).then(|| "outcome".into()));
        names
            .extend(matches!(selection.view, View::Values | View::Records).then(|| "value".into()));
        Ok((names, keys))
    }

    /// Computes everything that the rows need, and then writes them.
    fn export(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()>;

    /// Writes a [sequence](Self::is_sequence) as a b-file needs it: each term, or its index and it.
    fn export_sequence(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        self.export(selection, context, rows)
    }

    /// The key of the row that has this index in the view's b-file; `None` if a b-file of the view
    /// has the same columns as its rows.
    fn key_of_term(&self, _view: View, _index: u64) -> Option<Vec<u64>> {
        None
    }

    /// What sums up its table of values; `None` unless the values form one sequence.
    fn summariser(&self) -> Option<Summariser<'_>> {
        None
    }

    /// The view that is plotted unless another is asked for.
    fn default_plot(&self, _to: Bound) -> View {
        View::Values
    }

    /// The view as a picture; `None` if it has none.
    fn plot(
        &self,
        _selection: &Selection,
        _context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        Ok(None)
    }
}
