//! Cutting a box into tiles of about equal size.
//!
//! Box(k, w) is its shapes up to some width, then a copy of box(k-1, v) for each wider first row v.
//! That width is the largest that keeps the first part within the size of a tile, and the copies
//! are cut in the same way. So a *tile* is a range of ranks: a few fixed rows, and below them every
//! shape of a smaller box. Wide shapes get more fixed rows than narrow ones.

use std::ops::Range;

use super::layout::{Slot, SlotLayout};
use crate::games::chomp::{BoxRanks, Length, Rank};

/// Tiles are numbered in rank order.
pub type TileIndex = usize;

pub struct Tiling<'a> {
    pub ranking: &'a BoxRanks,
    pub layout: SlotLayout,
    /// For each number of free rows, the greatest width of a tile.
    widths: Vec<Length>,
    /// `counts[k][w]` is the number of tiles in box(k, w).
    counts: Vec<Vec<usize>>,
}

pub struct Tile {
    pub fixed: Vec<Length>,
    pub free_rows: usize,
    /// The longest that a free row can be.
    pub width: Length,
    pub ranks: Range<Rank>,
}

impl<'a> Tiling<'a> {
    /// A tile has at most `most_shapes` shapes, except that the last row is always free.
    pub fn new(ranking: &'a BoxRanks, most_shapes: u64) -> Self {
        let (mut widths, mut counts) = (Vec::new(), Vec::<Vec<usize>>::new());
        for rows in 0..=ranking.rows() {
            let fits = |&width: &Length| rows <= 1 || ranking.count(rows, width) <= most_shapes;
            let widest = (1..=ranking.columns()).take_while(fits).count();
            let mut level = vec![1; widest + 1];
            for width in widest + 1..=ranking.columns() {
                level.push(level[width - 1] + counts[rows - 1][width]);
            }
            widths.push(widest);
            counts.push(level);
        }
        Self { ranking, layout: SlotLayout::new(ranking, &widths), widths, counts }
    }

    pub fn count(&self) -> usize {
        self.counts[self.ranking.rows()][self.ranking.columns()]
    }

    pub fn tile(&self, mut index: TileIndex) -> Tile {
        let (mut fixed, mut free_rows) = (Vec::new(), self.ranking.rows());
        while index > 0 {
            let counts = &self.counts[free_rows];
            let length = counts.partition_point(|&count| count <= index);
            index -= counts[length - 1];
            fixed.push(length);
            free_rows -= 1;
        }
        let width = self.widths[free_rows].min(fixed.last().copied().unwrap_or(Length::MAX));
        let start = self.ranking.rank(&fixed);
        let ranks = start..start + self.ranking.count(free_rows, width);
        Tile { fixed, free_rows, width, ranks }
    }

    /// The tile of the first shapes that start with these rows, and how many of the rows it fixes.
    fn locate(&self, rows: &[Length]) -> (TileIndex, usize) {
        let mut index = 0;
        for (depth, &length) in rows.iter().enumerate() {
            let free_rows = self.ranking.rows() - depth;
            if length <= self.widths[free_rows] {
                return (index, depth);
            }
            index += self.counts[free_rows][length - 1];
        }
        (index, rows.len())
    }

    pub fn index_of(&self, rank: Rank) -> TileIndex {
        let mut lengths = vec![0; self.ranking.rows()];
        self.ranking.unrank(rank, &mut lengths);
        self.locate(&lengths).0
    }

    /// Where the shapes lie that start with `rows` and go on within `width`.
    ///
    /// The rows are those of a tile after a bite, so the shapes all lie in one earlier tile.
    pub fn find(&self, rows: &[Length], width: Length) -> (TileIndex, Range<Slot>) {
        let (index, depth) = self.locate(rows);
        let start = self.layout.slot(self.ranking, self.ranking.rows() - depth, &rows[depth..]);
        let slots = self.layout.slots(self.ranking, self.ranking.rows() - rows.len(), width);
        (index, start..start + slots)
    }

    /// The tiles of the shapes with one fixed square less. When they are solved, so are all smaller.
    pub fn predecessors(&self, index: TileIndex) -> Vec<TileIndex> {
        let mut fixed = self.tile(index).fixed;
        let mut tiles = Vec::new();
        for row in 0..fixed.len() {
            if fixed.get(row + 1) != Some(&fixed[row]) {
                fixed[row] -= 1;
                tiles.push(self.locate(&fixed).0);
                fixed[row] += 1;
            }
        }
        tiles
    }
}
