//! The nodes of a graph as rows.

use bytesize::ByteSize;

use super::GraphRules;
use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::games::traits::{ExportContext, Exporter, Histogram, Rows, Selection, View, ViewSpec};
use crate::notation::{Bound, Cell};
use crate::picture::Picture;
use crate::theory::Nimber;
use crate::theory::cycles::SmithValue;

impl Exporter for GraphRules {
    fn name(&self) -> &'static str {
        "graph"
    }

    fn views(&self) -> Vec<ViewSpec> {
        let sequences = [View::Values, View::PPositions].map(ViewSpec::sequence);
        [sequences, [View::Histogram, View::Outcomes].map(ViewSpec::of)].concat()
    }

    fn bound_of_row(&self, _: View, _: &[u64]) -> Bound {
        Bound::Whole
    }

    fn state_of_row(&self, key: &str) -> String {
        format!("\"{}\"", key.replace('"', "\"\""))
    }

    fn key_columns(&self, _: &Selection) -> Result<Vec<String>> {
        Ok(vec!["node".into()])
    }

    fn plot(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
    ) -> Result<Option<Picture>> {
        super::plot::plot(self, selection, context)
    }

    fn rows(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let mut histogram = Histogram::default();
        self.for_nodes(context, |name, smith| {
            let (node, value) = (Cell::Text(name), smith.finite());
            match selection.view {
                View::Histogram => value.into_iter().for_each(|value| histogram.add(value, 1)),
                View::PPositions if value == Some(Nimber::ZERO) => rows(&[node])?,
                View::PPositions => {}
                View::Outcomes => rows(&[node, Cell::Text(smith.verdict().letter())])?,
                _ => rows(&[node, value.map_or(Cell::Empty, |value| Cell::Number(value.0))])?,
            }
            Ok(())
        })?;
        histogram.write(rows)
    }

    /// The nodes must be whole numbers, and come in the order of those.
    fn terms(
        &self,
        selection: &Selection,
        context: &mut ExportContext<'_>,
        rows: Rows<'_>,
    ) -> Result<()> {
        let count = self.nodes().count();
        context.live.fits(ByteSize(count * size_of::<[u64; 2]>() as u64))?;
        let (mut terms, has_values) = (Vec::new(), selection.view == View::Values);
        self.for_nodes(context, |name, smith| {
            let refuse = |cause: &str| {
                let name = quoted(name);
                Err(Error::input(format!("{self} is not a sequence: the node {name} {cause}")))
            };
            match (whole_number(name), smith.finite()) {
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
    fn for_nodes(
        &self,
        context: &mut ExportContext<'_>,
        mut visit: impl FnMut(&str, &SmithValue) -> Result<()>,
    ) -> Result<()> {
        let mut done = 0;
        context.progress.begin("exporting", 0, self.nodes().count());
        self.nodes().for_each(&mut |name, smith| {
            context.tick(done)?;
            done += 1;
            visit(name, smith)
        })
    }
}

/// Only the plain spelling counts, since `7` and `007` are different nodes.
fn whole_number(name: &str) -> Option<u64> {
    name.parse().ok().filter(|&number: &u64| itoa::Buffer::new().format(number) == name)
}
