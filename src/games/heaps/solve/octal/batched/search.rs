//! One heap's search for its least missing value.
//!
//! The least missing values each have a slot, and the scan goes round and round the splits. A
//! value that is found gives its slot to the next one. A value that outlasts a round is absent.

use super::tile::{SLOTS, Targets};
use super::{Index, Small};
use crate::games::heaps::solve::octal::marks::{Bitmap, insert, next_missing};

/// Stands in a slot for which no value is left.
const EMPTY: Small = Small::MAX;

pub struct GapSearch {
    pub heap: Index,
    /// The values that are known to be reached.
    seen: Vec<u64>,
    /// The missing values that wait for a slot. The words before `cursor` have none.
    waiting: Vec<u64>,
    cursor: usize,
    /// The value in each slot, and the same as tables.
    slots: [Small; SLOTS],
    pub targets: Targets,
    /// For each slot, the number of steps that had been made when it was filled.
    filled_at: [usize; SLOTS],
    /// The number of tiles that have been scanned, and the number in a round.
    pub steps: usize,
    round: usize,
    /// The least value not yet seen, and the step at which it is known to be absent.
    least: Small,
    settled_at: usize,
}

impl GapSearch {
    /// The `decided` values need no scan: they are absent unless they have been `seen`.
    pub fn new(
        heap: Index,
        seen: Vec<u64>,
        ceiling: usize,
        decided: &Bitmap,
        round: usize,
    ) -> Self {
        let mut waiting: Vec<u64> = seen.iter().map(|word| !word).collect();
        waiting.iter_mut().zip(decided).for_each(|(word, decided)| *word &= !decided);
        if ceiling < 64 {
            waiting[0] &= (1 << ceiling) - 1;
        }
        let mut search = Self {
            heap,
            seen,
            waiting,
            cursor: 0,
            slots: [EMPTY; SLOTS],
            targets: Targets::default(),
            filled_at: [0; SLOTS],
            steps: 0,
            round,
            least: 0,
            settled_at: 0,
        };
        (0..SLOTS).for_each(|slot| search.fill(slot));
        search.find_least();
        search
    }

    /// Whether no split that the scan covers has the least missing value.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.steps >= self.settled_at
    }

    pub fn least(&self) -> Small {
        self.least
    }

    /// Records a step, in which the values in these slots were found.
    #[inline(always)]
    pub fn advance(&mut self, found: u32) {
        self.steps += 1;
        self.release(found);
    }

    /// Records the value of a move that the scan does not cover.
    #[inline]
    pub fn reach(&mut self, value: Small) {
        if !self.has_seen(value) {
            insert(&mut self.seen, value);
            self.waiting[usize::from(value / 64)] &= !(1 << (value % 64));
            self.release(self.slots_of(value));
        }
    }

    #[inline(always)]
    fn has_seen(&self, value: Small) -> bool {
        self.seen.get(usize::from(value / 64)).is_some_and(|word| word >> (value % 64) & 1 == 1)
    }

    /// A bit for the slot that holds this value, if one does.
    #[inline(always)]
    fn slots_of(&self, value: Small) -> u32 {
        self.slots.iter().rev().fold(0, |bits, &target| bits << 1 | u32::from(target == value))
    }

    #[inline(always)]
    fn release(&mut self, mut slots: u32) {
        while slots != 0 {
            let slot = slots.trailing_zeros() as usize % SLOTS;
            slots &= slots - 1;
            insert(&mut self.seen, self.slots[slot]);
            self.targets.toggle(slot, self.slots[slot]);
            self.fill(slot);
        }
        if self.has_seen(self.least) {
            self.find_least();
        }
    }

    #[inline(always)]
    fn fill(&mut self, slot: usize) {
        while let Some(word) = self.waiting.get_mut(self.cursor) {
            if *word != 0 {
                let value = (64 * self.cursor) as Small + word.trailing_zeros() as Small;
                *word &= *word - 1;
                self.targets.toggle(slot, value);
                (self.slots[slot], self.filled_at[slot]) = (value, self.steps);
                return;
            }
            self.cursor += 1;
        }
        self.slots[slot] = EMPTY;
    }

    #[inline(always)]
    fn find_least(&mut self) {
        self.least = next_missing(&self.seen, self.least.into()) as Small;
        // Slots are filled in ascending order, so the least value has one if it needs one.
        let filled_at = self.filled_at.get(self.slots_of(self.least).trailing_zeros() as usize);
        self.settled_at = filled_at.map_or(0, |step| step + self.round);
    }
}
