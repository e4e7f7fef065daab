//! The rows and the plot that any ranking gives.

use super::{
    ExportContext, Exporter, Game, Histogram, Known, Ranks, Rows, Selection, TableSpec, View,
    for_numbers,
};
use crate::base::error::Result;
use crate::base::text::{grouped, shortened};
use crate::notation::{Bound, Cell};
use crate::picture::sequence::SequencePlot;
use crate::picture::value_grid::ValueGrid;
use crate::picture::{Page, Picture};
use crate::theory::{Heap, Kind, Nimber};

/// Exports a table of values in rank order.
pub struct RankedExporter<G> {
    rules: G,
    spec: TableSpec,
}

impl<G: Game> RankedExporter<G> {
    /// `None` if the game has no ranking.
    pub fn new(rules: &G) -> Option<Self> {
        Some(Self { spec: rules.extras().ranking?.spec(), rules: rules.clone() })
    }
}

impl<G: Game> Exporter for RankedExporter<G> {
    fn name(&self) -> &'static str {
        self.spec.name
    }

    fn key_columns(&self, _: &Selection) -> Result<Vec<String>> {
        Ok(self.spec.columns.iter().map(ToString::to_string).collect())
    }

    fn rows(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let table = context.table(Kind::Values, selection.to)?;
        let (stored, wanted) =
            (Ranks::new(&self.rules, table.bound())?, Ranks::new(&self.rules, selection.to)?);
        let (mut histogram, mut cells) = (Histogram::default(), Vec::new());
        context.progress.begin(
            "exporting",
            0,
            wanted.get().extent(selection.to).unwrap_or(u64::MAX),
        );
        let entries =
            stored.get().entries_within((&*table as &dyn Known).entries(), selection.to)?;
        for entry in entries.skip(self.spec.unused_ranks as usize) {
            let (rank, value) = entry?;
            context.tick(rank)?;
            if selection.view == View::Histogram {
                histogram.add(value, 1);
            } else if selection.view == View::Values || value == Nimber::ZERO {
                let key = wanted.get().key(&wanted.get().unrank(rank));
                cells.clear();
                cells.extend(key.into_iter().map(Cell::Number));
                cells.extend((selection.view == View::Values).then_some(Cell::Number(value.0)));
                rows(&cells)?;
            }
        }
        histogram.write(rows)
    }

    /// One number is plotted as a sequence, and two as a grid.
    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        let (View::Values, Bound::Heap(Heap(last))) = (selection.view, selection.to) else {
            return Ok(None);
        };
        let name = self.rules.to_string();
        let page =
            Page::new(format!("Grundy values of {}, to {}", shortened(&name, 40), grouped(last)));
        Ok(match *self.spec.columns {
            [column] => {
                let mut plot = SequencePlot::new(column, 0..=last);
                for_numbers(self, selection, context, |row| plot.add(row[0], Some(row[1])))?;
                Some(plot.finish(page, None))
            }
            [across, up] => {
                let mut grid = ValueGrid::new((across, 0..=last), (up, 0..=last));
                for_numbers(self, selection, context, |row| grid.add(row[0], row[1], row[2]))?;
                Some(grid.finish(page))
            }
            _ => None,
        })
    }
}
