//! The rows of a table: the full boards of a box, or the solved positions of a graph.

use super::Placement;
use super::rules::Rule;
use super::state::{Board, Sides, State};
use crate::base::error::{Error, Result};
use crate::games::traits::{ExportContext, Exporter, Histogram, OwnTable, Rows, Selection, View};
use crate::notation::{Bound, Cell};
use crate::picture::Picture;
use crate::theory::Nimber;

type Entries<'a> = &'a mut dyn FnMut(&[Cell<'_>], Nimber) -> Result<()>;

impl Exporter for Placement {
    fn name(&self) -> &'static str {
        match (self.rule, &self.graph_name) {
            (_, Some(_)) => "kayles_graph",
            (Rule::Arc, None) => "cram",
            (Rule::Node, None) => "node_kayles",
        }
    }

    fn bound_of_row(&self, _: View, key: &[u64]) -> Bound {
        match *key {
            [rows, columns] => Bound::Box { rows: rows.max(1), columns: columns.max(1) },
            _ => Bound::Whole,
        }
    }

    fn key_columns(&self, _: &Selection) -> Result<Vec<String>> {
        let columns =
            if self.graph_name.is_some() { &["vertices"][..] } else { &["rows", "columns"] };
        Ok(columns.iter().map(ToString::to_string).collect())
    }

    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        self.plot_boards(selection, context)
    }

    fn rows(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let mut histogram = Histogram::default();
        let mut write = |key: &[Cell<'_>], value: Nimber| match selection.view {
            View::Values => rows(&[key, &[Cell::Number(value.0)]].concat()),
            View::PPositions if value == Nimber::ZERO => rows(key),
            View::Histogram => {
                histogram.add(value, 1);
                Ok(())
            }
            _ => Ok(()),
        };
        match self.graph_name {
            Some(_) => self.graph_entries(context, &mut write)?,
            None => self.board_entries(Sides::of_bound(selection.to)?, &mut write)?,
        }
        histogram.write(rows)
    }
}

impl Placement {
    fn board_entries(&self, bound: Sides, visit: Entries<'_>) -> Result<()> {
        for rows in 1..=bound.rows {
            for columns in 1..=bound.columns {
                let sides = Sides { rows, columns };
                let board = State::Board(Board { sides, free: sides.squares() }.into());
                let missing =
                    || Error::Conflict(format!("a table of {self} lacks the board {board}"));
                let value = OwnTable::fact(self, &board)?.value().ok_or_else(missing)?;
                visit(&[rows, columns].map(|side| Cell::Number(side.into())), value)?;
            }
        }
        Ok(())
    }

    /// The whole graph if its value is known, and then the other stored pieces that have one.
    fn graph_entries(&self, context: &mut ExportContext<'_>, visit: Entries<'_>) -> Result<()> {
        let book = self
            .proofs
            .as_ref()
            .map(|proofs| proofs.book(context.live))
            .transpose()?
            .unwrap_or_default();
        let (rules, all) = (self.rules(), self.region(&State::AllVertices)?);
        if let Some(value) = book.about_sum(&rules, &rules.pieces(all)).value() {
            visit(&[Cell::Text("all")], value)?;
        }
        for (done, (piece, fact)) in (0..).zip(book.sorted()) {
            context.tick(done)?;
            if let Some(value) = fact.value().filter(|_| piece != all) {
                let names = self.named_graph().names(piece.places & all.places).cloned().collect();
                visit(&[Cell::Text(&State::Vertices(names).to_string())], value)?;
            }
        }
        Ok(())
    }
}
