//! The plot of a graph's values.

use super::GraphRules;
use crate::base::error::{Error, Result};
use crate::base::text::{grouped, quoted, shortened};
use crate::games::traits::{ExportContext, Exporter, Selection, View};
use crate::notation::Cell;
use crate::picture::sequence::SequencePlot;
use crate::picture::{Page, Picture};
use crate::theory::Heap;

/// Plots the values of a graph whose nodes are whole numbers, like those of a heap game.
pub fn plot(
    rules: &GraphRules,
    selection: &Selection,
    context: &mut ExportContext<'_>,
) -> Result<Option<Picture>> {
    if selection.view != View::Values {
        return Ok(None);
    }
    let mut for_nodes = |visit: &mut dyn FnMut(u64, Option<u64>)| {
        rules.rows(selection, context, &mut |row| {
            let value = if let Cell::Number(value) = row[1] { Some(value) } else { None };
            visit(number_of(&row[0])?, value);
            Ok(())
        })
    };
    let (mut first, mut last) = (Heap::MAX.0, 0);
    for_nodes(&mut |node, _| (first, last) = (first.min(node), last.max(node)))?;
    let mut plot = SequencePlot::new("node", first.min(last)..=last);
    for_nodes(&mut |node, value| plot.add(node, value))?;
    let name = shortened(&rules.to_string(), 40).into_owned();
    let title = format!("Grundy values of {name}, nodes {} to {}", grouped(first), grouped(last));
    Ok(Some(plot.finish(Page::new(title), None)))
}

fn number_of(node: &Cell<'_>) -> Result<u64> {
    let name = match *node {
        Cell::Number(number) => return Ok(number),
        Cell::Text(name) => name,
        _ => "",
    };
    name.parse().ok().filter(|&number| number <= Heap::MAX.0).ok_or_else(|| {
        let cause = format!(
            "values are plotted only where every node is a whole number, and {} is not one; \
             a position can be drawn instead",
            quoted(name)
        );
        Error::with_example(cause, "graph(fib):start")
    })
}
