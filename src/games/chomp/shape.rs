//! Chomp positions of any size, kept as runs of equal rows.

use std::fmt;

use super::{Board, Length};
use crate::base::text::joined;

/// Longer runs of equal rows are written as `COUNTxLENGTH`.
const LISTED_ROWS: u64 = 50;

/// The square that a Chomp move eats, with all below it and to its right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bite {
    /// From 1, at the top.
    pub row: u64,
    /// From 1, at the left.
    pub column: u64,
}

impl Bite {
    pub(crate) const POISON: Self = Self::new(1, 1);

    pub(crate) const fn new(row: u64, column: u64) -> Self {
        Self { row, column }
    }

    pub(crate) fn transposed(self) -> Self {
        Self::new(self.column, self.row)
    }
}

/// Some neighbouring rows of one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub rows: u64,
    pub length: u64,
}

/// What is left of a bar. No run is empty, and each is shorter than the one above.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    runs: Vec<Run>,
}

impl Shape {
    /// The lengths must not grow.
    pub fn from_runs(runs: impl IntoIterator<Item = Run>) -> Self {
        let runs = runs.into_iter();
        let mut shape = Self { runs: Vec::with_capacity(runs.size_hint().0) };
        runs.for_each(|run| shape.push(run));
        shape
    }

    /// Adds rows at the bottom, which join the last run if they are as long.
    fn push(&mut self, run: Run) {
        if run.rows == 0 || run.length == 0 {
            return;
        }
        match self.runs.last_mut() {
            Some(last) if last.length == run.length => last.rows += run.rows,
            _ => self.runs.push(run),
        }
    }

    pub fn from_lengths(lengths: &[Length]) -> Self {
        Self::from_runs(lengths.iter().map(|&length| Run { rows: 1, length: length as u64 }))
    }

    pub fn full(board: Board) -> Self {
        Self::from_runs([Run { rows: board.rows, length: board.columns }])
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The length of each row, from the top.
    pub fn rows(&self) -> impl Iterator<Item = u64> + '_ {
        self.runs.iter().flat_map(|run| (0..run.rows).map(|_| run.length))
    }

    /// The rows of a shape that is known to be small.
    pub fn lengths(&self) -> Vec<Length> {
        let mut lengths = Vec::with_capacity(self.bounding_box().rows as usize);
        lengths.extend(self.rows().map(|length| length as Length));
        lengths
    }

    /// The length of a row, counted from 1; 0 below the shape.
    pub fn length_of(&self, row: u64) -> u64 {
        self.runs_with_top()
            .find(|(above, run)| row <= above + run.rows)
            .map_or(0, |(_, run)| run.length)
    }

    /// Each run, after the number of rows above it.
    fn runs_with_top(&self) -> impl Iterator<Item = (u64, Run)> + '_ {
        self.runs.iter().scan(0, |above, &run| {
            *above += run.rows;
            Some((*above - run.rows, run))
        })
    }

    pub fn bounding_box(&self) -> Board {
        Board::new(self.runs.iter().map(|run| run.rows).sum(), self.length_of(1))
    }

    pub fn is_full_board(&self) -> bool {
        self.runs.len() == 1
    }

    pub fn transposed(&self) -> Self {
        let mut columns = Vec::with_capacity(self.runs.len());
        for (index, (above, run)) in self.runs_with_top().enumerate() {
            let next = self.runs.get(index + 1).map_or(0, |next| next.length);
            columns.push(Run { rows: run.length - next, length: above + run.rows });
        }
        Self::from_runs(columns.into_iter().rev())
    }

    /// The shape or its transpose, whichever has rows ≤ columns.
    pub fn landscape(&self) -> Self {
        if self.bounding_box().is_tall() { self.transposed() } else { self.clone() }
    }

    pub fn allows(&self, bite: Bite) -> bool {
        bite != Bite::POISON
            && bite.row > 0
            && (1..=self.length_of(bite.row)).contains(&bite.column)
    }

    pub fn bitten(&self, bite: Bite) -> Self {
        let mut rest = Self { runs: Vec::with_capacity(self.runs.len() + 1) };
        for (above, run) in self.runs_with_top() {
            let spared = (bite.row - 1).saturating_sub(above).min(run.rows);
            rest.push(Run { rows: spared, ..run });
            rest.push(Run { rows: run.rows - spared, length: run.length.min(bite.column - 1) });
        }
        rest
    }

    /// Every legal bite, by row and then by column. The poison cannot be bitten.
    pub fn bites(&self) -> impl Iterator<Item = Bite> + '_ {
        let row_bites = |(length, row)| (1..=length).map(move |column| Bite::new(row, column));
        self.rows().zip(1..).flat_map(row_bites).skip(1)
    }

    /// The last legal bite, which takes a single square.
    pub fn last_bite(&self) -> Option<Bite> {
        let bite = Bite::new(self.bounding_box().rows, self.runs.last()?.length);
        self.allows(bite).then_some(bite)
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rows > LISTED_ROWS {
            Board::new(self.rows, self.length).fmt(f)
        } else {
            joined((0..self.rows).map(|_| self.length), ",").fmt(f)
        }
    }
}

/// A full board is written `ROWSxCOLUMNS`, except in the alternate form.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.runs[..] {
            [run] if run.rows > 1 && !f.alternate() => self.bounding_box().fmt(f),
            _ => joined(&self.runs, ",").fmt(f),
        }
    }
}
