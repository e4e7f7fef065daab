//! Fibonacci Nim as a heap of counters.

use super::{FibonacciNim, State};
use crate::games::prelude::*;
use crate::picture::{Text, counters, layout};

impl Board<Self> for FibonacciNim {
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
