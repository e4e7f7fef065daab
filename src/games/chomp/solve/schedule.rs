//! Sharing a box's tiles among threads.
//!
//! A window slides over the tiles in rank order. Threads take its lowest tile whose predecessors are
//! finished, so results stream out in order. The calling thread passes them to the output, which
//! spends much of its time waiting for the disk.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use fearless_simd::Level;

use super::cache::TileCache;
use super::slot_lists::SlotLists;
use super::tiles::TileSolver;
use super::tiling::{TileIndex, Tiling};
use super::window::Window;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::threads::{self, locked};
use crate::games::chomp::Rank;
use crate::games::traits::{SharedKnown, Sink};
use crate::theory::Kind;

/// Near tiles mostly wait for each other, so it takes many to keep a thread busy.
const WINDOW_PER_THREAD: usize = 256;

struct State {
    window: Window,
    /// The first error, which ends the work of every thread.
    failure: Option<Error>,
    sleepers: usize,
}

struct Schedule<'a> {
    tiling: &'a Tiling<'a>,
    kind: Kind,
    cache: TileCache<'a>,
    /// The most bytes that may wait to be reported, and again to be flushed.
    backlog_limit: usize,
    budget: &'a Budget,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Reporter,
    Helper,
    Both,
}

enum Task {
    Solve(TileIndex),
    Report(TileIndex, Arc<SlotLists>),
}

/// The output, with the tiles that cannot be read back from it yet and so must stay in memory.
struct Reporter<'a> {
    output: &'a mut dyn Sink,
    /// Each tile after the end of its ranks.
    unsaved: VecDeque<(Rank, Arc<SlotLists>)>,
    bytes_since_flush: usize,
}

/// Solves the tiles that reach past `known`, keeping about `cache_bytes` of tiles in memory.
pub fn solve(
    tiling: &Tiling<'_>,
    kind: Kind,
    vectors: Level,
    cache_bytes: usize,
    known: SharedKnown,
    budget: &Budget,
    output: &mut dyn Sink,
) -> Result<()> {
    let first = tiling.index_of(known.end());
    let threads = threads::count().min(tiling.count() - first);
    let window = Window::new(first, threads * WINDOW_PER_THREAD, tiling);
    let schedule = Schedule {
        tiling,
        kind,
        cache: TileCache::new(tiling, cache_bytes, known),
        backlog_limit: cache_bytes / 8,
        budget,
        state: Mutex::new(State { window, failure: None, sleepers: 0 }),
        changed: Condvar::new(),
    };
    let solver = || TileSolver::new(tiling, kind, vectors);
    std::thread::scope(|scope| {
        // Without a helper that cannot start, the others do its share.
        let start = |_: &usize| {
            std::thread::Builder::new().spawn_scoped(scope, || schedule.help(solver())).is_ok()
        };
        let helpers = if threads > 1 { (0..threads).filter(start).count() } else { 0 };
        let reporter = Reporter { output, unsaved: VecDeque::new(), bytes_since_flush: 0 };
        schedule.report_all(
            solver(),
            reporter,
            if helpers == 0 { Role::Both } else { Role::Reporter },
        );
    });
    locked(&schedule.state).failure.take().map_or(Ok(()), Err)
}

impl Schedule<'_> {
    fn report_all(&self, mut solver: TileSolver<'_>, mut reporter: Reporter<'_>, role: Role) {
        while let Some(task) = self.next_task(role) {
            match task {
                Task::Solve(index) => self.solve(index, &mut solver),
                Task::Report(index, lists) => {
                    if let Err(error) = self.report(index, lists, &mut reporter) {
                        return self.fail(error);
                    }
                }
            }
        }
    }

    fn help(&self, mut solver: TileSolver<'_>) {
        while let Some(Task::Solve(index)) = self.next_task(Role::Helper) {
            self.solve(index, &mut solver);
        }
    }

    /// Waits for a task. Finished tiles are reported even after a stop, so that they are saved.
    fn next_task(&self, role: Role) -> Option<Task> {
        let mut state = locked(&self.state);
        loop {
            if role != Role::Helper
                && let Some((index, lists)) = state.window.pop_finished(self.tiling)
            {
                self.wake_others(&state);
                return Some(Task::Report(index, lists));
            }
            if state.failure.is_some() || state.window.is_empty() {
                return None;
            }
            if role != Role::Reporter
                && let Some(index) = state.window.take_ready(self.backlog_limit)
            {
                return Some(Task::Solve(index));
            }
            state.sleepers += 1;
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.sleepers -= 1;
        }
    }

    fn wake_others(&self, state: &State) {
        if state.sleepers > 0 {
            self.changed.notify_all();
        }
    }

    fn solve(&self, index: TileIndex, solver: &mut TileSolver<'_>) {
        match solver.solve(&self.tiling.tile(index), &self.cache, self.budget) {
            Ok(lists) => {
                let lists = self.cache.insert(index, lists);
                let mut state = locked(&self.state);
                state.window.finish(index, lists);
                self.wake_others(&state);
            }
            Err(error) => self.fail(error),
        }
    }

    fn report(&self, index: TileIndex, lists: Arc<SlotLists>, to: &mut Reporter<'_>) -> Result<()> {
        let tile = self.tiling.tile(index);
        self.tiling.report(&tile, &lists, self.kind, to.output)?;
        to.bytes_since_flush += lists.bytes();
        to.unsaved.push_back((tile.ranks.end, lists));
        if to.bytes_since_flush > self.backlog_limit {
            let known = to.output.flush()?;
            let saved_end = known.end();
            self.cache.extend_known(known);
            while to.unsaved.pop_front_if(|(end, _)| *end <= saved_end).is_some() {}
            to.bytes_since_flush = 0;
        }
        Ok(())
    }

    fn fail(&self, error: Error) {
        let mut state = locked(&self.state);
        // A real error matters more than a limit that ran out at the same time.
        if matches!(state.failure, None | Some(Error::Stopped(_))) {
            state.failure = Some(error);
        }
        self.wake_others(&state);
    }
}
