//! Choosing how to solve a box, and estimating what that costs.

use bytesize::ByteSize;

use super::layout::WIDEST;
use super::{cache, thin, thin_values};
use crate::base::budget::Cost;
use crate::base::threads;
use crate::games::chomp::{Board, BoxRanks};
use crate::theory::Kind;

/// Freed tiles leave holes in the heap, so the cache takes more than it holds.
const FRAGMENTATION: f64 = 1.15;

#[derive(Clone, Copy, Debug)]
pub enum BoxSolver {
    Thin,
    Tiles { most_shapes: u64, cache_bytes: usize },
    ThinValues,
}

impl BoxSolver {
    /// The tiled sieve takes as much of the memory as it can use.
    pub fn choose(ranking: &BoxRanks, kind: Kind, memory: ByteSize) -> Self {
        if is_thin(ranking, kind) {
            return Self::Thin;
        }
        if suits_thin_values(ranking, memory) {
            return Self::ThinValues;
        }
        let needs = TileNeeds::within(threads::count(), ranking, kind, memory);
        let spare = (memory.0 as f64 - needs.buffers) / FRAGMENTATION;
        let cache_bytes = spare.max(needs.least_cache) as usize;
        Self::Tiles { most_shapes: needs.most_shapes, cache_bytes }
    }
}

/// Whether the thin sieve solves this box.
pub fn is_thin(ranking: &BoxRanks, kind: Kind) -> bool {
    let (rows, columns) = (ranking.rows(), ranking.columns());
    kind == Kind::PPositions && (columns > WIDEST || rows <= 2 || columns >= 40 * rows)
}

fn suits_thin_values(ranking: &BoxRanks, memory: ByteSize) -> bool {
    let (rows, columns) = (ranking.rows(), ranking.columns());
    let is_long = rows <= 3 && columns >= 40 * rows;
    columns > WIDEST || is_long && thin_values::cost(ranking).memory <= memory
}

/// The least memory and time that solving a box with rows ≤ columns takes.
pub fn cost(ranking: &BoxRanks, kind: Kind) -> Cost {
    cost_on(threads::count(), ranking, kind)
}

pub fn cost_on(threads: usize, ranking: &BoxRanks, kind: Kind) -> Cost {
    if is_thin(ranking, kind) {
        return thin::cost(ranking);
    }
    if suits_thin_values(ranking, ByteSize(0)) {
        return thin_values::cost(ranking);
    }
    let memory = TileNeeds::within(threads, ranking, kind, ByteSize(0)).least();
    let work = if kind == Kind::Values {
        ranking.total() as f64 * (ranking.rows() * ranking.columns()) as f64 * 1e-10
    } else {
        expected_p_positions(ranking.board()) * 5e-8
    };
    Cost::new(memory, work / threads as f64)
}

/// About the number of P-positions in a box, and seldom less.
pub fn expected_p_positions(board: Board) -> f64 {
    let shapes = board.shape_count().map_or(f64::INFINITY, |count| count as f64);
    let (short, long) = (board.landscape().rows as f64, board.landscape().columns as f64);
    // Fitted to counted boxes: one shape in area/1.5 is lost in a square, and more in a thin box.
    shapes * ((3.4 - 1.85 * short / long) / (short * long)).min(1.0)
}

/// Smaller tiles suit the processor's caches and keep more threads busy. But they fix more rows,
/// so that each P-position is scattered more often.
fn fastest_tile_size(ranking: &BoxRanks, kind: Kind) -> u64 {
    let largest = if kind == Kind::Values { 1 << 19 } else { 1 << 23 };
    (ranking.total() / 64).clamp(largest / 32, largest)
}

/// The bytes that the tiled sieve needs.
struct TileNeeds {
    most_shapes: u64,
    /// The tables, and each thread's bitsets and lists.
    buffers: f64,
    /// Enough for the tiles that are in use at one time.
    least_cache: f64,
}

impl TileNeeds {
    /// With the fastest size of tile that fits, or else with the one that needs the least.
    fn within(threads: usize, ranking: &BoxRanks, kind: Kind, memory: ByteSize) -> Self {
        let fastest = fastest_tile_size(ranking, kind);
        let mut best = Self::of(threads, ranking, kind, fastest);
        for divisor in [2, 4, 8] {
            let smaller = Self::of(threads, ranking, kind, fastest / divisor);
            if best.least() > memory.0 as f64 && smaller.least() < best.least() {
                best = smaller;
            }
        }
        best
    }

    fn least(&self) -> f64 {
        self.buffers + FRAGMENTATION * self.least_cache
    }

    fn of(threads: usize, ranking: &BoxRanks, kind: Kind, most_shapes: u64) -> Self {
        let shapes = ranking.total() as f64;
        let entries =
            if kind == Kind::Values { shapes } else { expected_p_positions(ranking.board()) };
        let tile_shapes = shapes.min(most_shapes as f64);
        let tile_entries = entries * tile_shapes / shapes;
        let tiles = 4.0 * shapes / tile_shapes;
        let threads = tiles.min(threads as f64);

        let per_thread = tile_shapes / 2.0 + 24.0 * tile_entries;
        let per_row = 1.5e5 + tile_shapes / 7.0;
        let buffers = threads * per_thread
            + ranking.rows() as f64 * per_row
            + tiles * cache::BYTES_PER_TILE as f64;
        // A thread reads a tile for each square of its fixed rows, which are at most half of the box.
        let tiles_in_use = threads * (ranking.rows() * ranking.columns()) as f64 / 2.0;
        Self { most_shapes, buffers, least_cache: 2.2 * entries.min(tiles_in_use * tile_entries) }
    }
}
