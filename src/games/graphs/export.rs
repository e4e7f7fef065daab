//! What can be built of a graph, and its nodes as rows.

use bytesize::ByteSize;

use super::GraphRules;
use super::solve::Cycles;
use super::stored::for_nodes;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input::edges::EdgeList;
use crate::notation::Measure;
use crate::picture::Picture;
use crate::progress::Progress;
use crate::store::codec::NodeRecord;
use crate::store::{Cell, Kind};
use crate::tables::{
    ExportContext, Histogram, Layout, Prepared, QuotientLayout, Rows, Selection, Tables, View,
};
use crate::text::quoted;
use crate::theory::Nimber;

impl Tables for GraphRules {
    fn family_name(&self) -> &'static str {
        "graph"
    }

    fn measure(&self) -> Measure {
        Measure::Whole
    }

    fn layout(&self, kind: Kind) -> Option<Box<dyn Layout>> {
        match kind {
            Kind::Values => Some(Box::new(self.clone())),
            Kind::MisereQuotient => Some(QuotientLayout::boxed(self)),
            _ => None,
        }
    }

    fn takes_edges(&self) -> bool {
        true
    }

    fn prepare(
        &self,
        edges: EdgeList,
        allows_cycles: bool,
        budget: &Budget,
        progress: &mut dyn Progress,
    ) -> Result<Prepared> {
        let cycles = if allows_cycles { Cycles::Drawn } else { Cycles::Refused };
        self.import(edges, cycles, budget, progress)
    }

    fn views(&self) -> &'static [View] {
        &[View::Values, View::PPositions, View::Histogram, View::Outcomes]
    }

    fn is_sequence(&self, view: View) -> bool {
        matches!(view, View::Values | View::PPositions)
    }

    fn key_columns(&self, _: &Selection) -> Result<Vec<String>> {
        Ok(vec!["node".into()])
    }

    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        super::appearance::plot(self, selection, context)
    }

    fn export(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let mut histogram = Histogram::default();
        self.for_records(context, |record| {
            let (node, value) = (Cell::Text(&record.name), record.value.finite());
            match selection.view {
                View::Histogram => value.into_iter().for_each(|value| histogram.add(value, 1)),
                View::PPositions if value == Some(Nimber::ZERO) => rows(&[node])?,
                View::PPositions => {}
                View::Outcomes => rows(&[node, Cell::Text(record.value.verdict().letter())])?,
                _ => rows(&[node, value.map_or(Cell::Empty, |value| Cell::Number(value.0))])?,
            }
            Ok(())
        })?;
        histogram.write(rows)
    }

    /// The nodes must be whole numbers, and come in the order of those.
    fn export_sequence(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let count = self.table(context.shelf)?.table.extent;
        context.live.fits(ByteSize(count * size_of::<[u64; 2]>() as u64))?;
        let (mut terms, has_values) = (Vec::new(), selection.view == View::Values);
        self.for_records(context, |record| {
            let refuse = |cause: &str| {
                let name = quoted(&record.name);
                Err(Error::input(format!("{self} is not a sequence: the node {name} {cause}")))
            };
            match (whole_number(&record.name), record.value.finite()) {
                (None, _) => return refuse("is not a whole number"),
                (_, None) if has_values => return refuse("has no finite value"),
                (Some(node), Some(value)) if has_values || value == Nimber::ZERO => {
                    terms.push([node, value.0]);
                }
                _ => {}
            }
            Ok(())
        })?;
        terms.sort_unstable();
        let columns = if has_values { 2 } else { 1 };
        for (done, term) in (0..).zip(terms) {
            context.tick(done)?;
            rows(&term.map(Cell::Number)[..columns])?;
        }
        Ok(())
    }
}

impl GraphRules {
    fn for_records(
        &self,
        context: &mut ExportContext<'_>,
        mut visit: impl FnMut(NodeRecord) -> Result<()>,
    ) -> Result<()> {
        let (stored, mut done) = (self.table(context.shelf)?, 0);
        context.progress.begin("exporting", 0, stored.table.extent);
        for_nodes(&stored, |record| {
            context.tick(done)?;
            done += 1;
            visit(record)
        })
    }
}

/// Only the plain spelling counts, since `7` and `007` are different nodes.
fn whole_number(name: &str) -> Option<u64> {
    name.parse().ok().filter(|&number: &u64| itoa::Buffer::new().format(number) == name)
}
