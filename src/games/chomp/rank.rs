//! Numbering the shapes of a box in lexicographic order of their row lengths.
//!
//! Every bite lowers the rank, and a rank depends on the box's rows but not on its width.

use super::{Board, Length};
use crate::base::limits::BOX_COLUMNS;

/// A shape's place in its box. The empty board has rank 0.
pub type Rank = u64;

#[derive(Clone, Debug)]
pub struct BoxRanks {
    board: Board,
    /// `narrower[k][w]` counts the shapes of at most k rows that are narrower than w.
    narrower: Vec<Vec<u64>>,
}

impl BoxRanks {
    /// Whether the box has few enough shapes, and no side past the limit.
    pub fn can_number(board: Board) -> bool {
        board.landscape().columns <= BOX_COLUMNS && board.shape_count().is_some()
    }

    pub fn new(board: Board) -> Option<Self> {
        if !Self::can_number(board) {
            return None;
        }
        let mut no_rows = vec![1; board.columns as usize + 2];
        no_rows[0] = 0;
        let mut narrower = Vec::with_capacity(board.rows as usize + 1);
        narrower.push(no_rows);
        for rows in 0..board.rows as usize {
            let mut sum = 0;
            let running_sums = narrower[rows].iter().map(|count| {
                sum += count;
                sum
            });
            narrower.push(running_sums.collect());
        }
        Some(Self { board, narrower })
    }

    pub fn board(&self) -> Board {
        self.board
    }

    pub fn rows(&self) -> usize {
        self.board.rows as usize
    }

    pub fn columns(&self) -> Length {
        self.board.columns as Length
    }

    /// How many shapes the whole box has, the empty one included.
    pub fn total(&self) -> u64 {
        self.count(self.rows(), self.columns())
    }

    /// How many shapes have at most `rows` rows and at most this width.
    #[inline]
    pub fn count(&self, rows: usize, width: Length) -> u64 {
        self.narrower[rows][width + 1]
    }

    /// The rank of these rows among shapes of `rows` rows. Missing rows are empty.
    #[inline]
    pub fn rank_among(&self, rows: usize, lengths: impl IntoIterator<Item = Length>) -> Rank {
        let levels = self.narrower[1..=rows].iter().rev();
        levels.zip(lengths).map(|(narrower, length)| narrower[length]).sum()
    }

    /// What a row of this length adds to a rank. Rows are counted from 0.
    #[inline]
    pub fn weight(&self, row: usize, length: Length) -> Rank {
        self.narrower[self.rows() - row][length]
    }

    /// The rank of the box's shape with these rows.
    pub fn rank(&self, lengths: &[Length]) -> Rank {
        self.rank_among(self.rows(), lengths.iter().copied())
    }

    /// Fills in the rows of the shape that has this rank among shapes of `lengths.len()` rows.
    pub fn unrank(&self, mut rank: Rank, lengths: &mut [Length]) {
        let mut widest = self.columns();
        for (narrower, length) in self.narrower[1..=lengths.len()].iter().rev().zip(lengths) {
            widest = narrower[..=widest].partition_point(|&count| count <= rank) - 1;
            rank -= narrower[widest];
            *length = widest;
        }
    }

    /// Turns a shape into the one so many ranks later. For a near one, only the last rows change.
    pub fn advance(&self, lengths: &mut [Length], ranks: u64) {
        let mut rank = ranks;
        for row in (0..self.rows()).rev() {
            rank += self.weight(row, lengths[row]);
            if row == 0 || rank < self.count(self.rows() - row, lengths[row - 1]) {
                return self.unrank(rank, &mut lengths[row..]);
            }
        }
    }
}

/// Steps to the next shape of at most this width; `false` after the last.
pub fn next_shape(lengths: &mut [Length], width: Length) -> bool {
    let room = |row: usize| if row == 0 { width } else { lengths[row - 1] };
    let Some(row) = (0..lengths.len()).rfind(|&row| lengths[row] < room(row)) else {
        return false;
    };
    lengths[row] += 1;
    lengths[row + 1..].fill(0);
    true
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn advancing_gives_the_shape_of_the_later_rank(
            rows in 1..24_u64,
            columns in 1..24_u64,
            (from, ranks) in (any::<u64>(), (0..44_u32).prop_flat_map(|bits| 0..1_u64 << bits)),
        ) {
            let ranking = BoxRanks::new(Board { rows, columns }).unwrap();
            let from = from % ranking.total();
            let ranks = ranks % (ranking.total() - from);
            let [mut advanced, mut expected] = [(); 2].map(|()| vec![0; ranking.rows()]);
            ranking.unrank(from, &mut advanced);
            ranking.advance(&mut advanced, ranks);
            ranking.unrank(from + ranks, &mut expected);
            prop_assert_eq!(advanced, expected);
        }
    }
}
