//! Chomp's P-positions and Grundy values.

mod cache;
pub mod formula;
mod layout;
mod live;
mod memory_table;
mod method;
mod options;
mod plan;
pub mod remoteness;
mod schedule;
mod sieve;
mod slot_lists;
mod solved_box;
mod subshapes;
#[cfg(test)]
mod tests;
mod thin;
mod thin_values;
mod tiles;
mod tiling;
mod transfer;
mod window;
mod word_ranks;

use fearless_simd::Level;

pub use self::live::LiveSearch;
use self::method::BoxSolver;
pub use self::method::{cost, expected_p_positions};
pub use self::options::Options;
pub use self::plan::search_cost;
use self::tiling::Tiling;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::chomp::{BoxRanks, Rank};
use crate::games::traits::{SharedKnown, Sink, Stretch};
use crate::theory::Kind;

/// Gives the output every rank that it lacks of a box with rows ≤ columns.
///
/// What is known is copied, and the rest is solved on the threads of the current pool.
pub fn solve_box(
    ranking: &BoxRanks,
    kind: Kind,
    known: SharedKnown,
    budget: &Budget,
    output: &mut dyn Sink,
) -> Result<()> {
    let method = BoxSolver::choose(ranking, kind, budget.memory());
    solve_by(method, crate::base::vectors::level(), ranking, kind, known, budget, output)
}

fn solve_by(
    method: BoxSolver,
    vectors: Level,
    ranking: &BoxRanks,
    kind: Kind,
    known: SharedKnown,
    budget: &Budget,
    output: &mut dyn Sink,
) -> Result<()> {
    let (saved, known_end) = (output.flush()?.end(), known.end().min(ranking.total()));
    known.read(saved..known_end, |stretch| {
        budget.check()?;
        output.push(stretch)
    })?;
    let start = saved.max(known_end);
    if start >= ranking.total() {
        return Ok(());
    }
    // A table in memory is quicker to read back than the file that it was copied from.
    let copy = output.flush()?;
    let known = if copy.end() == known_end { copy } else { known };
    let output = &mut NewRanksOnly { start, output };
    match method {
        BoxSolver::Thin => thin::solve(ranking, &known, budget, output),
        BoxSolver::Tiles { most_shapes, cache_bytes } => {
            let tiling = Tiling::new(ranking, most_shapes);
            schedule::solve(&tiling, kind, vectors, cache_bytes, known, budget, output)
        }
        BoxSolver::ThinValues => thin_values::solve(ranking, &known, budget, output),
    }
}

/// A solver starts at the edge of a tile or sheet, which may be before the output's end.
struct NewRanksOnly<'a> {
    start: Rank,
    output: &'a mut dyn Sink,
}

impl Sink for NewRanksOnly<'_> {
    fn push(&mut self, stretch: Stretch<'_>) -> Result<()> {
        if stretch.end() <= self.start {
            return Ok(());
        }
        self.output.push(stretch.part(self.start..Rank::MAX))
    }

    fn flush(&mut self) -> Result<SharedKnown> {
        self.output.flush()
    }
}
