//! The tables of a Chomp box: its P-positions, and its values.

use bytesize::ByteSize;

use super::solve::{self, expected_p_positions, solve_box};
use super::{Bite, Board, BoxRanks, Chomp, Length, Shape, subbox};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::limits::BOX_COLUMNS;
use crate::games::traits::{
    Entries, Estimate, Ranking, SharedKnown, Sink, TableSolver, TableSpec, Values, Visit,
};
use crate::notation::{Bound, Measure};
use crate::theory::{Fact, Index, Kind, Nimber, Periodicity};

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
    Some(board).filter(|&board| BoxRanks::can_number(board)).ok_or_else(|| too_large(board))
}

pub fn ranking_of(board: Board) -> Result<BoxRanks> {
    BoxRanks::new(board).ok_or_else(|| too_large(board))
}

fn too_large(board: Board) -> Error {
    let cause = format!(
        "the box {board} is past the limits of 2^63-1 shapes and {BOX_COLUMNS} squares a side"
    );
    Error::with_example(cause, &Measure::Box.example())
}

fn file_size(ranking: &BoxRanks, kind: Kind) -> ByteSize {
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

/// The ranks of the shapes in one box.
pub struct ShapeRanking(Option<BoxRanks>);

impl ShapeRanking {
    /// It says all but the ranks, which depend on the box.
    pub const ANY_BOX: Self = Self(None);

    fn of_box(&self) -> &BoxRanks {
        self.0.as_ref().expect("ranks are only asked for within a bound")
    }
}

impl Ranking<Chomp> for ShapeRanking {
    fn spec(&self) -> TableSpec {
        TableSpec {
            unit: "shape",
            measure: Measure::Box,
            kinds: &[Kind::PPositions, Kind::Values],
            // Rank 0 is the empty board.
            unused_ranks: 1,
            ..TableSpec::new("chomp", &[])
        }
    }

    fn bound(&self, shape: &Shape) -> Bound {
        Bound::from(shape.bounding_box()).normalised()
    }

    fn within(&self, bound: Bound) -> Result<Option<Box<dyn Ranking<Chomp>>>> {
        Ok(Some(Box::new(Self(Some(ranking_of(board_of(bound)?)?)))))
    }

    fn rank(&self, shape: &Shape) -> Index {
        let ranking = self.of_box();
        let rank =
            |shape: &Shape| ranking.rank_among(ranking.rows(), shape.rows().map(|it| it as Length));
        if shape.bounding_box().rows <= ranking.board().rows {
            rank(shape)
        } else {
            rank(&shape.transposed())
        }
    }

    fn unrank(&self, rank: Index) -> Shape {
        let mut lengths = vec![0; self.of_box().rows()];
        self.of_box().unrank(rank, &mut lengths);
        Shape::from_lengths(&lengths)
    }

    fn key(&self, shape: &Shape) -> Vec<u64> {
        (1..=self.of_box().board().rows).map(|row| shape.length_of(row)).collect()
    }

    fn extent(&self, bound: Bound) -> Option<Index> {
        board_of(bound).ok().filter(|&board| BoxRanks::can_number(board))?.shape_count()
    }

    /// A rank depends on the box's rows, but not on its width.
    fn is_prefix(&self, smaller: Bound, larger: Bound) -> bool {
        matches!((board_of(smaller), board_of(larger)), (Ok(smaller), Ok(larger))
            if smaller.rows == larger.rows && smaller.columns < larger.columns)
    }

    fn entries_within<'a>(&self, entries: Entries<'a>, part: Bound) -> Result<Entries<'a>> {
        Ok(Box::new(subbox::entries_within(
            entries,
            self.of_box().clone(),
            ranking_of(board_of(part)?)?,
        )))
    }

    fn moves_to(
        &self,
        table: &mut dyn Values,
        shape: &Shape,
        target: Nimber,
        _: &Budget,
        visit: Visit<'_, Bite>,
    ) -> Result<bool> {
        let ranking = self.of_box();
        let (lengths, is_tall) = (shape.landscape().lengths(), shape.bounding_box().is_tall());
        for bite in shape.bites() {
            let Bite { row, column } = if is_tall { bite.transposed() } else { bite };
            let bitten = (1..).zip(&lengths).map(|(at, &length)| {
                if at < row { length } else { length.min(column as Length - 1) }
            });
            if table.fact(ranking.rank_among(ranking.rows(), bitten))? == Fact::Is(target)
                && !visit(bite)
            {
                break;
            }
        }
        Ok(true)
    }
}

impl TableSolver for Chomp {
    fn estimate(&self, kind: Kind, bound: Bound) -> Result<Estimate> {
        let ranking = ranking_of(board_of(bound)?)?;
        Ok(Estimate { cost: solve::cost(&ranking, kind), file: file_size(&ranking, kind) })
    }

    fn solve(
        &self,
        kind: Kind,
        bound: Bound,
        known: SharedKnown,
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Option<Periodicity>> {
        let ranking = ranking_of(board_of(bound)?)?;
        let budget = budget.less_memory(writer_memory(file_size(&ranking, kind)));
        solve_box(&ranking, kind, known, &budget, sink)?;
        Ok(None)
    }
}
