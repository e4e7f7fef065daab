//! The rows of a table: the full boards of a box, or the solved positions of a graph.

use std::collections::BTreeMap;

use super::super::Placement;
use super::super::rules::Rule;
use super::super::state::{Sides, State};
use super::saved::only_section;
use super::section::Section;
use crate::budget::Budget;
use crate::error::Result;
use crate::input::edges::EdgeList;
use crate::notation::Measure;
use crate::picture::Picture;
use crate::progress::Progress;
use crate::store::{Cell, Kind};
use crate::tables::{ExportContext, Histogram, Layout, Prepared, Rows, Selection, Tables, View};
use crate::theory::Nimber;

type Entries<'a> = &'a mut dyn FnMut(&[Cell<'_>], Nimber) -> Result<()>;

impl Tables for Placement {
    fn family_name(&self) -> &'static str {
        match (self.rule, &self.graph_name) {
            (_, Some(_)) => "kayles_graph",
            (Rule::Arc, None) => "cram",
            (Rule::Node, None) => "node_kayles",
        }
    }

    fn measure(&self) -> Measure {
        if self.graph_name.is_some() { Measure::Whole } else { Measure::Box }
    }

    fn layout(&self, kind: Kind) -> Option<Box<dyn Layout>> {
        (kind == Kind::Values).then(|| Box::new(self.clone()) as _)
    }

    fn takes_edges(&self) -> bool {
        self.graph_name.is_some()
    }

    fn prepare(
        &self,
        edges: EdgeList,
        _: bool,
        _: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Prepared> {
        self.on_graph(&edges, progress)
    }

    /// A key is already a list of vertices, or `all`.
    fn state_of_row(&self, key: &str) -> String {
        key.to_owned()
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

    fn export(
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
            None => self.board_entries(Sides::of_bound(selection.to)?, context, &mut write)?,
        }
        histogram.write(rows)
    }
}

impl Placement {
    fn board_entries(
        &self,
        bound: Sides,
        context: &mut ExportContext<'_>,
        visit: Entries<'_>,
    ) -> Result<()> {
        let stored = context.table(self, bound.into())?;
        let values: BTreeMap<_, _> =
            Section::all(&stored)?.iter().filter_map(Section::board).collect();
        for rows in 1..=bound.rows {
            for columns in 1..=bound.columns {
                let value = values.get(&Sides { rows, columns }.normalised());
                let value = value
                    .ok_or_else(|| stored.damage(0..stored.table.extent, "a board is missing"))?;
                visit(&[rows, columns].map(|side| Cell::Number(side.into())), *value)?;
            }
        }
        Ok(())
    }

    /// The whole graph if its value is known, and then the other stored pieces that have one.
    fn graph_entries(&self, context: &mut ExportContext<'_>, visit: Entries<'_>) -> Result<()> {
        let stored = self.graph_table(context.shelf)?;
        let (game, book) =
            (self.in_table(&stored)?, only_section(&stored)?.book(&stored, context.live)?);
        let (rules, all) = (game.rules(), game.region(&State::AllVertices)?);
        if let Some(value) = book.about_sum(&rules, &rules.pieces(all)).value() {
            visit(&[Cell::Text("all")], value)?;
        }
        for (done, (piece, fact)) in (0..).zip(book.sorted()) {
            context.tick(done)?;
            if let Some(value) = fact.value().filter(|_| piece != all) {
                let names = game.named_graph().names(piece.places & all.places).cloned().collect();
                visit(&[Cell::Text(&State::Vertices(names).to_string())], value)?;
            }
        }
        Ok(())
    }
}
