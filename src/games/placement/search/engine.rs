//! Runs the workers, and grows their table within the memory limit.
//!
//! The work goes in rounds. When the table is half full the round ends, the table grows, and the
//! next round starts again from the top, which the table makes quick. A table that cannot grow
//! forgets its smallest pieces.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use bytesize::ByteSize;

use super::arena::Arena;
use super::cache::Cache;
use super::round::{Claims, Round};
use super::table::Table;
use super::worker::{Halt, Worker};
use crate::base::bits::Bits;
use crate::base::budget::{Budget, Stop};
use crate::base::{threads, vectors};
use crate::games::placement::Places;

const FIRST_TABLE_BYTES: u64 = 1 << 16;
const GROWTH: u64 = 4;
/// The table has this many bytes for each byte of the cache.
const TABLE_TO_CACHE: u64 = 4;
/// A search gets more threads once it has added this many entries alone.
const SOLO_ENTRIES: u64 = 200;

/// A search with what it has learnt so far. Sets go in and out at their full width.
pub trait Solve: Send {
    fn value(&mut self, piece: Places, budget: &Budget) -> Result<u32, Stop>;

    fn equals(&mut self, piece: Places, value: u32, budget: &Budget) -> Result<bool, Stop>;

    fn memory(&self) -> ByteSize;
}

pub struct Engine<A: Arena> {
    arena: A,
    table: Table<A::Set>,
    cache: Cache,
    claims: Claims,
    entries: AtomicU64,
}

impl<A: Arena> Solve for Engine<A> {
    fn value(&mut self, piece: Places, budget: &Budget) -> Result<u32, Stop> {
        self.run(budget, |worker| worker.value(piece.resized()))
    }

    fn equals(&mut self, piece: Places, value: u32, budget: &Budget) -> Result<bool, Stop> {
        let piece = piece.resized();
        let key = self.arena.key(piece);
        self.run(budget, |worker| worker.equals(piece, key, value))
    }

    fn memory(&self) -> ByteSize {
        self.arena.memory() + ByteSize(self.table.bytes() + self.cache.bytes())
    }
}

impl<A: Arena> Engine<A> {
    pub fn new(arena: A, budget: &Budget) -> Result<Self, Stop> {
        budget.fits(ByteSize(2 * FIRST_TABLE_BYTES))?;
        Ok(Self {
            arena,
            table: Table::new(FIRST_TABLE_BYTES, budget)?,
            cache: Cache::new(FIRST_TABLE_BYTES / TABLE_TO_CACHE, budget)?,
            claims: Claims::default(),
            entries: AtomicU64::new(0),
        })
    }

    fn run<T: Send + Sync>(
        &mut self,
        budget: &Budget,
        job: impl Fn(&mut Worker<'_, A>) -> Result<T, Halt> + Sync,
    ) -> Result<T, Stop> {
        let solo_until = self.entries.load(Relaxed) + SOLO_ENTRIES;
        loop {
            let entry_limit = self.make_room(budget)?;
            let (threads, entry_limit) = if self.entries.load(Relaxed) < solo_until {
                (1, entry_limit.min(solo_until))
            } else {
                (threads::count(), entry_limit)
            };
            if let Some(result) = self.round(threads, entry_limit, budget, &job) {
                return result;
            }
        }
    }

    /// Grows the table if that is due, and returns the number of entries at which it is next due.
    fn make_room(&mut self, budget: &Budget) -> Result<u64, Stop> {
        while self.entries.load(Relaxed) >= self.table.slots() / 2 {
            // The old table and the new one are both in memory while the entries move, and what the
            // arena holds grows with them.
            let bytes = self.table.bytes();
            let free =
                budget.memory().0.saturating_sub(self.memory().0 + 4 * self.arena.memory().0);
            let wanted = (bytes * GROWTH).min(free - free / TABLE_TO_CACHE);
            if wanted < bytes + bytes / 4 {
                return Ok(u64::MAX);
            }
            self.grow(wanted, budget)?;
        }
        Ok(self.table.slots() / 2)
    }

    fn grow(&mut self, bytes: u64, budget: &Budget) -> Result<(), Stop> {
        let table = Table::new(bytes, budget)?;
        let cache = Cache::new(bytes / TABLE_TO_CACHE, budget)?;
        for (step, (key, candidates)) in (0..).zip(self.table.entries()) {
            budget.check_at(step)?;
            table.insert_alone(key, candidates);
            if let Some(value) = candidates.value() {
                let piece = self.arena.piece_of(key);
                self.arena.orientations(piece, |image| cache.insert(image, value));
            }
        }
        (self.table, self.cache) = (table, cache);
        Ok(())
    }

    /// Every thread does the whole job, and puts off the pieces that another one is searching.
    fn round<T: Send + Sync>(
        &self,
        threads: usize,
        entry_limit: u64,
        budget: &Budget,
        job: &(impl Fn(&mut Worker<'_, A>) -> Result<T, Halt> + Sync),
    ) -> Option<Result<T, Stop>> {
        let Self { arena, table, cache, claims, entries } = self;
        let is_over = AtomicBool::new(false);
        let round = Round {
            arena,
            table,
            cache,
            claims,
            budget,
            entries,
            entry_limit,
            vectors: vectors::level(),
            threads,
            is_over,
        };
        let result = OnceLock::new();
        let work = || {
            match job(&mut Worker::new(&round)) {
                Ok(answer) => drop(result.set(Ok(answer))),
                Err(Halt::Stopped(stop)) => drop(result.set(Err(stop))),
                Err(Halt::RoundOver) => {}
            }
            round.is_over.store(true, Relaxed);
        };
        if threads > 1 {
            threads::run(|| {
                rayon::in_place_scope(|scope| {
                    (1..threads).for_each(|_| scope.spawn(|_| work()));
                    work();
                })
            });
        } else {
            work();
        }
        result.into_inner()
    }
}
