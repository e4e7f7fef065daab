//! Choosing how live search solves a shape.
//!
//! A shape is solved by sieving its whole bounding box, or only the shapes within it. The second
//! is often cheaper, but leaves nothing for later shapes. So a box is solved as soon as that costs
//! no more than has been spent on the shapes in it, which is the rule for renting or buying skis.

use super::cost;
use super::memory_table::MemoryTable;
use super::method::{cost_on, is_thin};
use super::subshapes::{self, Subshapes};
use crate::base::budget::{Budget, Cost};
use crate::base::error::Result;
use crate::games::chomp::{Board, BoxRanks, Shape};
use crate::theory::Kind;

/// What the sieve of a box spends on its tables, in the optimistic seconds of a `Cost`.
const BOX_SETUP_SECONDS: f64 = 6e-4;
/// How many times its optimistic estimate a search may take.
const MARGIN: f64 = 5.0;
/// An estimate decides whether an earlier best move is sought, so it must not depend on the machine.
const ESTIMATE_THREADS: usize = 2;
/// The shapes within a shape of more squares are not counted for an estimate.
const MOST_COUNTED_SQUARES: u64 = 1 << 20;

/// How a shape is to be solved.
pub enum Plan {
    KeepBox(BoxRanks),
    /// The box's P-positions are too many to keep, but the thin sieve never reads them back.
    StreamBox(BoxRanks),
    Within(Subshapes),
}

impl Plan {
    /// For a shape with rows ≤ columns. `spent` has gone on earlier shapes in its bounding box.
    pub fn choose(shape: &Shape, kind: Kind, spent: f64, budget: &Budget) -> Result<(Self, Cost)> {
        // No sieve is this much better than the one within a shape, so a hopeless shape is
        // refused before anything is allocated.
        budget.affords(subshapes::cost(shape, shapes_in_largest_rectangle(shape) / 1e5, kind))?;
        let within = Subshapes::new(shape);
        let own = subshapes::cost(shape, within.count() as f64, kind);
        if let Some(ranking) = BoxRanks::new(shape.bounding_box()) {
            let streamed = cost(&ranking, kind);
            let kept = kept_cost(streamed, &ranking, kind);
            let is_cheaper = kept.least_seconds < own.least_seconds;
            let spent = own.least_seconds + spent;
            // A shape that is quick alone must not run out of time for the sake of later ones.
            let at_worst = Cost { least_seconds: 2.0 * MARGIN * kept.least_seconds, ..kept };
            let has_paid_off = kept.least_seconds < spent && budget.affords(at_worst).is_ok();
            if (is_cheaper || has_paid_off) && budget.fits(kept.memory).is_ok() {
                return Ok((Self::KeepBox(ranking), kept));
            }
            if is_cheaper && is_thin(&ranking, kind) && budget.fits(streamed.memory).is_ok() {
                return Ok((Self::StreamBox(ranking), streamed));
            }
        }
        Ok((Self::Within(within), own))
    }
}

/// About what is enough to solve this shape alone.
pub fn search_cost(shape: &Shape, kind: Kind) -> Cost {
    let (shape, board) = (shape.landscape(), shape.bounding_box().landscape());
    let squares = shape.runs().iter().map(|run| run.rows.saturating_mul(run.length));
    let count = if squares.fold(0, u64::saturating_add) <= MOST_COUNTED_SQUARES {
        Subshapes::new(&shape).count() as f64
    } else {
        shapes_in_largest_rectangle(&shape).max(board.rows as f64 * board.columns as f64)
    };
    let own = subshapes::cost(&shape, count, kind);
    let of_box = BoxRanks::new(board).map(|ranking| {
        let streamed = cost_on(ESTIMATE_THREADS, &ranking, kind);
        if is_thin(&ranking, kind) { streamed } else { kept_cost(streamed, &ranking, kind) }
    });
    let best = of_box.filter(|of_box| of_box.least_seconds < own.least_seconds).unwrap_or(own);
    Cost { least_seconds: MARGIN * best.least_seconds, ..best }
}

/// The cost of solving a box into a table in memory.
fn kept_cost(streamed: Cost, ranking: &BoxRanks, kind: Kind) -> Cost {
    let Cost { memory, least_seconds } = streamed;
    let table = MemoryTable::expected_bytes(ranking, kind);
    Cost::new(memory.0 as f64 + table, least_seconds + BOX_SETUP_SECONDS)
}

fn shapes_in_largest_rectangle(shape: &Shape) -> f64 {
    let (mut rows, mut most_shapes) = (0, 0.0_f64);
    for run in shape.runs() {
        rows += run.rows;
        let inside = Board::new(rows, run.length).shape_count();
        most_shapes = most_shapes.max(inside.map_or(f64::INFINITY, |count| count as f64));
    }
    most_shapes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimated_time_does_not_depend_on_the_threads() {
        let shape = Shape::full(Board::new(15, 16));
        let on =
            |threads| crate::testing::on_threads(threads, || search_cost(&shape, Kind::PPositions));
        assert_eq!(on(1).least_seconds.to_bits(), on(5).least_seconds.to_bits());
    }
}
