//! Counts the steps and bytes of work whose size cannot be told in advance.

use bytesize::ByteSize;

use crate::base::budget::{Budget, Stop};

/// Reading the clock costs as much as many steps.
const STEPS_BETWEEN_CHECKS: usize = 1 << 14;

/// Rough bytes for an entry of a hash table and its allocation, with the slack of a growing table.
pub const ENTRY_BYTES: usize = 96;

/// A budget, and the memory that has been charged to it.
#[derive(Clone, Debug)]
pub struct Meter {
    pub budget: Budget,
    bytes: usize,
    steps: usize,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), bytes: 0, steps: 0 }
    }

    /// Goes on under another budget. The memory in use stays charged.
    pub fn renew(&mut self, budget: &Budget) {
        self.budget = budget.clone();
    }

    pub fn used(&self) -> ByteSize {
        ByteSize(self.bytes as u64)
    }

    #[inline]
    pub fn work(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps += steps + 1;
        if self.steps < STEPS_BETWEEN_CHECKS {
            return Ok(());
        }
        self.steps = 0;
        self.budget.check()
    }

    /// Checks that there is room for something short-lived.
    pub fn has_room(&self, bytes: usize) -> Result<(), Stop> {
        self.budget.fits(ByteSize(self.bytes.saturating_add(bytes) as u64))
    }

    /// Charges for something that is kept.
    pub fn keep(&mut self, bytes: usize) -> Result<(), Stop> {
        self.has_room(bytes)?;
        self.bytes += bytes;
        Ok(())
    }

    /// Notes that all but this share of the memory has been freed.
    pub fn keep_only(&mut self, share: f64) {
        self.bytes = (self.bytes as f64 * share) as usize;
    }
}

impl Default for Meter {
    fn default() -> Self {
        Self::new(&Budget::unlimited())
    }
}
