//! The rows of a Chomp box.

use bytesize::ByteSize;

use super::first_bites::FirstBites;
use super::plot::plot;
use super::solve::expected_p_positions;
use super::table::{board_of, numbered, ranking_of};
use super::{Board, BoxRanks, Chomp, Rank, Shape, subbox};
use crate::base::error::{Error, Result};
use crate::games::traits::{
    ExportContext, Exporter, Histogram, Known, Rows, Selection, TableValues, View, ViewSpec,
};
use crate::notation::{Bound, Cell};
use crate::picture::Picture;
use crate::theory::{Kind, Nimber};

impl Exporter for Chomp {
    fn name(&self) -> &'static str {
        "chomp"
    }

    fn views(&self) -> Vec<ViewSpec> {
        let views = [View::PPositions, View::Values, View::Histogram, View::Openings];
        views.map(|view| ViewSpec { kind: kind_behind(view), ..ViewSpec::of(view) }).into()
    }

    fn key_columns(&self, selection: &Selection) -> Result<Vec<String>> {
        if selection.view == View::Openings {
            return Ok(["rows", "columns", "row", "column"].map(Into::into).into());
        }
        Ok((1..=numbered(board_of(selection.to)?)?.rows).map(|row| format!("row{row}")).collect())
    }

    fn bound_of_row(&self, view: View, key: &[u64]) -> Bound {
        let (rows, columns) =
            if view == View::Openings { (key[0], key[1]) } else { (key.len() as u64, key[0]) };
        Board::new(rows.max(1), columns.max(1)).into()
    }

    fn row_memory(&self, selection: &Selection) -> Result<ByteSize> {
        if !matches!(selection.view, View::PPositions | View::Values) {
            return Ok(ByteSize(0));
        }
        // Each row of the box is a column, with its name, its cell and its part of the ranking.
        Ok(ByteSize(220 * numbered(board_of(selection.to)?)?.rows))
    }

    fn rows(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let (view, board) = (selection.view, board_of(selection.to)?);
        let table = &*context.table(kind_behind(view), selection.to)?;
        if view == View::Openings {
            return openings(table, board, context, rows);
        }
        if view == View::Histogram {
            let mut histogram = Histogram::default();
            shapes(table, &ranking_of(board.landscape())?, context, |_, value| {
                histogram.add(value, 1);
                Ok(())
            })?;
            return histogram.write(rows);
        }
        let ranking = ranking_of(board)?;
        let (mut lengths, mut cells) = (vec![0; ranking.rows()], Vec::new());
        let mut write = |rank, value: Nimber| {
            ranking.unrank(rank, &mut lengths);
            cells.clear();
            cells.extend(lengths.iter().map(|&length| Cell::Number(length as u64)));
            cells.extend((view == View::Values).then_some(Cell::Number(value.0)));
            rows(&cells)
        };
        if board.rows <= board_of(table.bound())?.rows {
            return shapes(table, &ranking, context, write);
        }
        let entries = turned(table, &ranking, view, context)?;
        entries.into_iter().try_for_each(|(rank, value)| write(rank, value))
    }

    fn default_plot(&self, to: Bound) -> View {
        if matches!(to, Bound::Box { rows: 3, .. }) { View::PPositions } else { View::Openings }
    }

    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        plot(selection, context)
    }
}

/// Visits the stored entries of a box that the table encloses, without the empty board.
fn shapes(
    table: &dyn TableValues,
    ranking: &BoxRanks,
    context: &mut ExportContext<'_>,
    mut visit: impl FnMut(Rank, Nimber) -> Result<()>,
) -> Result<()> {
    context.progress.begin("exporting", 0, ranking.total());
    let (stored, entries) =
        (ranking_of(board_of(table.bound())?)?, (table as &dyn Known).entries());
    for (count, entry) in (0_u64..).zip(subbox::entries_within(entries, stored, ranking.clone())) {
        let (rank, value) = entry?;
        if count.is_multiple_of(1 << 12) {
            context.progress.advance(rank);
            context.streaming.check()?;
        }
        if rank > 0 {
            visit(rank, value)?;
        }
    }
    Ok(())
}

/// The entries of a tall box. They are stored transposed, so they must be sorted again.
fn turned(
    table: &dyn TableValues,
    tall: &BoxRanks,
    view: View,
    context: &mut ExportContext<'_>,
) -> Result<Vec<(Rank, Nimber)>> {
    let (board, stored) = (tall.board(), ranking_of(tall.board().landscape())?);
    let count =
        if view == View::Values { tall.total() as f64 } else { expected_p_positions(board) };
    if context.live.fits(ByteSize((count * size_of::<(Rank, Nimber)>() as f64) as u64)).is_err() {
        let cause =
            format!("{board} is too large to sort within the memory limit; export its transpose");
        return Err(Error::with_example(cause, &format!("option `to={}`", board.landscape())));
    }
    let (mut entries, mut lengths) = (Vec::new(), vec![0; stored.rows()]);
    shapes(table, &stored, context, |rank, value| {
        stored.unrank(rank, &mut lengths);
        entries.push((tall.rank(&Shape::from_lengths(&lengths).transposed().lengths()), value));
        Ok(())
    })?;
    entries.sort_unstable();
    Ok(entries)
}

fn openings(
    table: &dyn TableValues,
    within: Board,
    context: &mut ExportContext<'_>,
    rows: Rows<'_>,
) -> Result<()> {
    let ranking = ranking_of(board_of(table.bound())?)?;
    let bites = FirstBites::find(within.landscape(), table, &ranking, context.streaming)?;
    context.progress.begin("exporting", 0, within.rows * within.columns);
    let boards = (1..=within.rows)
        .flat_map(|rows| (1..=within.columns).map(move |columns| Board::new(rows, columns)));
    for (done, board) in (0..).zip(boards) {
        context.tick(done)?;
        for bite in bites.of(board) {
            rows(&[board.rows, board.columns, bite.row, bite.column].map(Cell::Number))?;
        }
    }
    Ok(())
}

fn kind_behind(view: View) -> Kind {
    if matches!(view, View::PPositions | View::Openings) { Kind::PPositions } else { Kind::Values }
}
