//! Heap games that are played on a row, where a gap splits the row in two.
//!
//! The theory knows only the lengths of the runs. Players point at places, so here each place keeps
//! its number for the whole game.

mod drawing;
mod notation;
mod places;
mod stretch;
#[cfg(test)]
mod tests;
mod typed_move;

pub use self::places::{Pieces, Places};
pub use self::stretch::Stretch;
use super::{HeapMove, HeapRules};
use crate::theory::Heap;

/// A row of pins or pawns, perhaps with gaps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    rules: HeapRules,
    pieces: Pieces,
    length: Heap,
    /// What still stands, from left to right. None of them is empty.
    runs: Vec<Stretch>,
    /// Whether it was typed place by place, as `IXII`, and not as a length.
    is_spelled_out: bool,
}

impl Row {
    /// A row without gaps; `None` if the game is not played on a row.
    pub fn full(rules: &HeapRules, length: Heap) -> Option<Self> {
        let pieces = Pieces::of(rules)?;
        let runs = Vec::from_iter((length.0 > 0).then_some(Stretch::whole(length)));
        Some(Self { rules: rules.clone(), pieces, length, runs, is_spelled_out: false })
    }

    pub fn rules(&self) -> &HeapRules {
        &self.rules
    }

    pub fn is_spelled_out(&self) -> bool {
        self.is_spelled_out
    }

    /// The length of each run. A row in which nothing stands is the heap 0.
    pub fn heaps(&self) -> impl ExactSizeIterator<Item = Heap> + '_ {
        let length = |index| self.runs.get(index).map_or(Heap(0), |run: &Stretch| run.length());
        (0..self.runs.len().max(1)).map(length)
    }

    /// Where a legal move in the run with this index can be made.
    pub fn places(&self, run: usize, step: &HeapMove) -> Places {
        Places::new(self.pieces, self.runs[run], step)
    }

    /// The same places, one by one.
    pub fn each_place(&self, run: usize, step: &HeapMove) -> Vec<Stretch> {
        self.places(run, step).ascending
    }

    /// The move at one place, as an order such as "take pin 3".
    pub fn move_in_words(&self, place: Stretch) -> String {
        Places { pieces: self.pieces, ascending: vec![place] }.to_string()
    }

    /// The row after a legal move at this place.
    pub fn after(&self, place: Stretch) -> Self {
        let mut after = self.clone();
        if let Some((index, cleared)) = self.cleared_at(place) {
            let left = self.runs[index].without(cleared).into_iter();
            after.runs.splice(index..=index, left.filter(|run| run.length() > Heap(0)));
        }
        after
    }

    /// The index of the run that a place lies in, and what a move there removes from it.
    fn cleared_at(&self, place: Stretch) -> Option<(usize, Stretch)> {
        let index = self.runs.partition_point(|run| run.last < place.first);
        let run = self.runs.get(index).filter(|run| run.contains(place))?;
        Some((index, self.pieces.cleared(*run, place)))
    }

    fn stands(&self, place: u64) -> bool {
        self.cleared_at(Stretch::single(place)).is_some()
    }

    /// Whether a place is among those that a move removes.
    fn falls(&self, place: u64, move_at: Option<Stretch>) -> bool {
        let cleared = move_at.and_then(|at| self.cleared_at(at));
        cleared.is_some_and(|(_, cleared)| cleared.places().contains(&place))
    }
}
