//! The winning first bites of every full board in a box, from one pass over its P-positions.

use rustc_hash::FxHashMap;

use super::solve::formula::SolvedShape;
use super::{Bite, Board, BoxRanks, Length, Rank, Shape};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::traits::{Chunk, Known};

pub struct FirstBites {
    /// For the boards with 3 ≤ rows ≤ columns. Thinner ones have a formula.
    found: FxHashMap<Board, Vec<Bite>>,
}

impl FirstBites {
    /// `within` has rows ≤ columns, and fits in the box of the table and its ranking.
    pub fn find(
        within: Board,
        table: &dyn Known,
        ranking: &BoxRanks,
        budget: &Budget,
    ) -> Result<Self> {
        let mut found = FxHashMap::<_, Vec<_>>::default();
        let mut lost = AscendingLookup { table, ranks: Vec::new(), passed: 0, end: 0 };
        // A bite leaves some whole rows above some cut ones, and these loops meet such shapes in
        // rank order. A bite in the first row or column leaves a full board, which is a win.
        for columns in (3..=within.columns as Length).filter(|_| within.rows >= 3) {
            budget.check()?;
            let most_rows = columns.min(within.rows as usize);
            let mut whole_rank = 0;
            for whole_rows in 1..most_rows {
                whole_rank += ranking.weight(whole_rows - 1, columns);
                for cut in 1..columns {
                    let mut rank = whole_rank;
                    for rows in whole_rows + 1..most_rows + 1 {
                        rank += ranking.weight(rows - 1, cut);
                        if rows >= 3 && lost.contains(rank)? {
                            let bite = Bite::new(whole_rows as u64 + 1, cut as u64 + 1);
                            let board = Board::new(rows as u64, columns as u64);
                            found.entry(board).or_default().push(bite);
                        }
                    }
                }
            }
        }
        Ok(Self { found })
    }

    /// By row and then by column.
    pub fn of(&self, board: Board) -> Vec<Bite> {
        let Some(bites) = self.found.get(&board.landscape()) else {
            return SolvedShape::of(&Shape::full(board))
                .and_then(SolvedShape::winning_bite)
                .into_iter()
                .collect();
        };
        let mut bites = bites.clone();
        if board.is_tall() {
            bites.iter_mut().for_each(|bite| *bite = bite.transposed());
            bites.sort_unstable();
        }
        bites
    }
}

/// Looks up ever higher ranks, reading only the blocks that they fall in.
struct AscendingLookup<'a> {
    table: &'a dyn Known,
    /// The P-positions of the last block that was read, and how many are below the last rank.
    ranks: Vec<Rank>,
    passed: usize,
    end: Rank,
}

impl AscendingLookup<'_> {
    #[inline]
    fn contains(&mut self, rank: Rank) -> Result<bool> {
        if rank >= self.end
            && let Some(Chunk::PPositions { ranks, end }) = self.table.chunks(rank..rank + 1)?.pop()
        {
            (self.ranks, self.passed, self.end) = (ranks, 0, end);
        }
        while self.ranks.get(self.passed).is_some_and(|&lost| lost < rank) {
            self.passed += 1;
        }
        Ok(self.ranks.get(self.passed) == Some(&rank))
    }
}
