//! Fibonacci Nim as a heap of counters, and its table as a grid.

use super::{FibonacciNim, State};
use crate::error::Result;
use crate::picture::value_grid::ValueGrid;
use crate::picture::{Drawing, Page, Picture, Text, counters, layout};
use crate::tables::{Appearance, ExportContext, Selection, View, for_numbers};
use crate::text::grouped;
use crate::theory::Heap;

impl Appearance for FibonacciNim {
    fn picture(&self, state: &State, marked: Option<&Heap>) -> Result<Drawing> {
        let left = marked.map(|&take| [state.after(take).heap]);
        let heap = counters::draw(state.heap, left.as_ref().map(|left| &left[..]))?;
        Ok(layout::column([heap, Text::label(limit_in_words(state)).into()], 2.0))
    }

    fn lines(&self, state: &State) -> Vec<String> {
        let mut lines = counters::lines(state.heap);
        lines.push(limit_in_words(state));
        lines
    }
}

fn limit_in_words(state: &State) -> String {
    format!("At most {} may be taken now.", state.limit)
}

pub fn plot(selection: &Selection, context: &mut ExportContext<'_>) -> Result<Option<Picture>> {
    if selection.view != View::Values {
        return Ok(None);
    }
    let Heap(last) = selection.to.last_heap()?;
    let mut grid = ValueGrid::new(("heap", 0..=last), ("the most that may be taken", 0..=last));
    for_numbers(&FibonacciNim, selection, context, |row| grid.add(row[0], row[1], row[2]))?;
    let title = format!("Grundy values of Fibonacci Nim, heaps 0 to {}", grouped(last));
    Ok(Some(grid.finish(Page::new(title))))
}
