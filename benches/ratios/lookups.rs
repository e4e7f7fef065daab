//! Stored lookups from threads that share one tablebase.

use nimbase::{MoveChoice, Position, Query, Tablebase};

use crate::Result;

/// How often the threads go through the positions, all told.
const PASSES: usize = 60;

/// Reads the files that [`files::heaps`](crate::files::heaps) makes.
pub fn run(threads: usize) -> Result<()> {
    let tablebase = Tablebase::open("heaps.db")?;
    let text = std::fs::read_to_string("positions.txt")?;
    let positions: Vec<Position> = text.lines().map(str::parse).collect::<nimbase::Result<_>>()?;
    let mut query = Query::default();
    query.moves = MoveChoice::None;
    let share = || {
        let mut positions = positions.iter().cycle().take(positions.len() * PASSES / threads);
        positions.try_for_each(|position| tablebase.query(position, &query).map(drop))
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(share)).collect();
        workers
            .into_iter()
            .try_for_each(|worker| Ok(worker.join().map_err(|_| "a thread failed")??))
    })
}
