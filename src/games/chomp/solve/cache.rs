//! The finished tiles that are in memory, within a limit on their size.
//!
//! A tile that was dropped is read back from the solved prefix when it is next needed. Tiles are
//! solved in rank order, so a bite in a lower row leads to a recent tile, and only bites in the top
//! rows miss. A tile that was used since the hand last passed it gets a second chance: this is the
//! clock algorithm (F. Corbató, "A paging experiment with the Multics system", 1968).

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use super::slot_lists::SlotLists;
use super::tiling::{TileIndex, Tiling};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::threads::locked;
use crate::games::traits::SharedKnown;

/// What the cache takes for each tile of the box, whether or not it holds it.
pub const BYTES_PER_TILE: usize = size_of::<Mutex<Entry>>();

#[derive(Default)]
struct Entry {
    lists: Option<Arc<SlotLists>>,
    was_used: bool,
}

#[derive(Default)]
struct Clock {
    /// The tiles in memory. The hand is at the front.
    ring: VecDeque<TileIndex>,
    bytes: usize,
}

/// A tile is never evicted while someone else holds it, which is how unsaved tiles stay.
pub struct TileCache<'a> {
    tiling: &'a Tiling<'a>,
    capacity: usize,
    entries: Vec<Mutex<Entry>>,
    clock: Mutex<Clock>,
    known: Mutex<SharedKnown>,
}

impl<'a> TileCache<'a> {
    pub fn new(tiling: &'a Tiling<'a>, capacity: usize, known: SharedKnown) -> Self {
        let entries = (0..tiling.count()).map(|_| Mutex::default()).collect();
        Self { tiling, capacity, entries, clock: Mutex::default(), known: Mutex::new(known) }
    }

    /// Reads from this prefix from now on, if it is longer.
    pub fn extend_known(&self, longer: SharedKnown) {
        let mut known = locked(&self.known);
        if longer.end() > known.end() {
            *known = longer;
        }
    }

    pub fn insert(&self, index: TileIndex, lists: SlotLists) -> Arc<SlotLists> {
        self.fill(index, &mut locked(&self.entries[index]), lists)
    }

    /// A finished tile.
    pub fn get(&self, index: TileIndex, budget: &Budget) -> Result<Arc<SlotLists>> {
        // The entry stays locked while it is read, so that two threads do not both read it.
        let mut entry = locked(&self.entries[index]);
        if let Some(lists) = entry.lists.clone() {
            entry.was_used = true;
            return Ok(lists);
        }
        budget.check()?;
        let known = locked(&self.known).clone();
        let lists = self.tiling.read(&self.tiling.tile(index), &*known)?;
        Ok(self.fill(index, &mut entry, lists))
    }

    fn fill(&self, index: TileIndex, entry: &mut Entry, lists: SlotLists) -> Arc<SlotLists> {
        let mut clock = locked(&self.clock);
        clock.bytes += lists.bytes();
        self.evict(&mut clock);
        clock.ring.push_back(index);
        entry.was_used = false;
        entry.lists.insert(Arc::new(lists)).clone()
    }

    /// Two turns of the hand reach every tile that can be dropped.
    fn evict(&self, clock: &mut Clock) {
        for _ in 0..2 * clock.ring.len() {
            let Some(index) = clock.ring.pop_front_if(|_| clock.bytes > self.capacity) else {
                return;
            };
            match self.entries[index].try_lock().ok().and_then(|mut entry| entry.take_if_idle()) {
                Some(lists) => clock.bytes -= lists.bytes(),
                None => clock.ring.push_back(index),
            }
        }
    }
}

impl Entry {
    fn take_if_idle(&mut self) -> Option<Arc<SlotLists>> {
        let was_used = std::mem::take(&mut self.was_used);
        self.lists.take_if(|lists| !was_used && Arc::strong_count(lists) == 1)
    }
}
