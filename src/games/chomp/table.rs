//! The tables of a Chomp box: its P-positions, and its values.

use std::sync::Arc;

use bytesize::ByteSize;

use super::file_table::FileOutput;
use super::solve::{self, expected_p_positions, nothing_known, solve_box};
use super::{Board, Chomp, Ranking, Shape, subbox};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::limits::BOX_COLUMNS;
use crate::notation::{Bound, Measure};
use crate::store::{Entries, Index, Kind, Stored};
use crate::tables::{Estimate, Known, Ranked, Sink};
use crate::theory::Periodicity;

impl From<Board> for Bound {
    fn from(Board { rows, columns }: Board) -> Self {
        Self::Box { rows, columns }
    }
}

pub fn board_of(bound: Bound) -> Result<Board> {
    let Bound::Box { rows, columns } = bound else {
        return Err(Error::input(format!("{bound} is not a box")));
    };
    Ok(Board::new(rows, columns))
}

/// The box, if its shapes can be numbered.
pub fn numbered(board: Board) -> Result<Board> {
    Some(board).filter(|&board| Ranking::can_number(board)).ok_or_else(|| too_large(board))
}

pub fn ranking_of(board: Board) -> Result<Ranking> {
    Ranking::new(board).ok_or_else(|| too_large(board))
}

fn too_large(board: Board) -> Error {
    let cause = format!(
        "the box {board} is past the limits of 2^63-1 shapes and {BOX_COLUMNS} squares a side"
    );
    Error::with_example(cause, &Measure::Box.example())
}

fn file_size(ranking: &Ranking, kind: Kind) -> ByteSize {
    if kind == Kind::Values {
        return ByteSize((ranking.total() as f64 * 1.1) as u64);
    }
    // A P-position takes two bits more than the logarithm of the mean distance between them.
    let count = expected_p_positions(ranking.board());
    let bits = (ranking.total() as f64 / count).log2() + 2.0;
    ByteSize((count * bits / 8.0) as u64)
}

/// The blocks that wait to be saved, SQLite's pages, and the hashes of blocks.
fn writer_memory(file: ByteSize) -> ByteSize {
    ByteSize(file.min(ByteSize::mib(30)).0 + (file.0 / 40).min(ByteSize::mib(16).0))
}

impl Ranked for Chomp {
    type Ranking = Ranking;

    const UNIT: &'static str = "shape";
    /// Rank 0 is the empty board.
    const UNUSED_RANKS: u64 = 1;

    fn extent(&self, bound: Bound) -> Option<Index> {
        board_of(bound).ok().filter(|&board| Ranking::can_number(board))?.shape_count()
    }

    fn ranking(&self, bound: Bound) -> Result<Ranking> {
        ranking_of(board_of(bound)?)
    }

    fn rank(&self, ranking: &Ranking, shape: &Shape) -> Index {
        let fits = shape.bounding_box().rows <= ranking.board().rows;
        ranking.rank(&if fits { shape.lengths() } else { shape.transposed().lengths() })
    }

    fn unrank(&self, ranking: &Ranking, rank: Index) -> Shape {
        let mut lengths = vec![0; ranking.rows()];
        ranking.unrank(rank, &mut lengths);
        Shape::from_lengths(&lengths)
    }

    fn estimate(&self, kind: Kind, bound: Bound) -> Result<Estimate> {
        let ranking = self.ranking(bound)?;
        Ok(Estimate { cost: solve::cost(&ranking, kind), file: file_size(&ranking, kind) })
    }

    fn solve(
        &self,
        kind: Kind,
        bound: Bound,
        known: Option<Known>,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Option<Periodicity>> {
        let ranking = self.ranking(bound)?;
        let known = known.map_or_else(nothing_known, |known| Arc::new(known));
        let budget = budget.beside(writer_memory(file_size(&ranking, kind)));
        solve_box(&ranking, kind, known, &budget, &mut FileOutput::new(sink)?)?;
        Ok(None)
    }

    /// A rank depends on the box's rows, but not on its width.
    fn is_prefix(&self, smaller: Bound, larger: Bound) -> bool {
        matches!((board_of(smaller), board_of(larger)), (Ok(smaller), Ok(larger))
            if smaller.rows == larger.rows && smaller.columns < larger.columns)
    }

    fn entries_within<'a>(&self, stored: &'a Stored, part: Bound) -> Result<Entries<'a>> {
        let (outer, inner) = (self.ranking(stored.table.bound)?, self.ranking(part)?);
        Ok(Box::new(subbox::entries_within(stored, outer, inner)))
    }
}
