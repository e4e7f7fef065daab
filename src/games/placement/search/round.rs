//! What the workers share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::base::bits::Bits;
use fearless_simd::Level;

use super::arena::Arena;
use super::cache::Cache;
use super::candidates::Candidates;
use super::table::{Table, hash, place};
use crate::base::budget::Budget;

/// A stretch of search during which the table keeps its size.
pub struct Round<'a, A: Arena> {
    pub arena: &'a A,
    pub table: &'a Table<A::Set>,
    pub cache: &'a Cache,
    pub claims: &'a Claims,
    pub budget: &'a Budget,
    /// How many entries have been added to the table.
    pub entries: &'a AtomicU64,
    /// The round ends at this many entries.
    pub entry_limit: u64,
    pub vectors: Level,
    pub threads: usize,
    pub is_over: AtomicBool,
}

impl<A: Arena> Round<'_, A> {
    #[inline(always)]
    pub fn known(&self, key: A::Set) -> Candidates {
        if key.is_empty() {
            Candidates::only(0)
        } else if self.arena.is_tiny(key) {
            Candidates::ANY
        } else {
            self.table.get(key)
        }
    }

    /// The value, or else [`Candidates::LARGE`].
    #[inline(always)]
    pub fn cached(&self, position: A::Set) -> u32 {
        self.cache.get(self.arena.aligned(position))
    }
}

/// Hashes of the pieces that are being searched. They affect only the order of the work.
pub struct Claims(Vec<AtomicU64>);

impl Default for Claims {
    fn default() -> Self {
        Self((0..1024).map(|_| AtomicU64::new(0)).collect())
    }
}

impl Claims {
    fn slot(&self, key: impl Bits) -> &AtomicU64 {
        &self.0[place(key, self.0.len())]
    }

    pub fn is_claimed(&self, key: impl Bits) -> bool {
        self.slot(key).load(Relaxed) == hash(key)
    }

    /// Holds a claim on the key while `search` runs.
    pub fn holding<T>(&self, key: impl Bits, search: impl FnOnce() -> T) -> T {
        self.slot(key).store(hash(key), Relaxed);
        let result = search();
        self.slot(key).store(0, Relaxed);
        result
    }
}
