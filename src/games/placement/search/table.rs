//! The transposition table, which all threads share without locks.
//!
//! A slot holds its whole key, so two pieces are never confused. Each slot is a sequence lock
//! (H.-J. Boehm, "Can seqlocks get along with programming language memory models?", 2012): its
//! version is odd while the key is being replaced, and a reader trusts a key only if the version
//! was even and did not change. A version never wraps around. Losing an entry only costs time.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::candidates::Candidates;
use crate::base::bits::Bits;
use crate::base::budget::{Budget, Stop};
use crate::base::{huge_pages, vectors};

/// 2^64 over the golden ratio, which mixes the bits of what it multiplies.
pub const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
const WAYS: usize = 4;
/// One step of the version, which is the high half of a slot's state.
const VERSION_STEP: u64 = 1 << 32;

/// A key is never empty.
struct Slot<B: Bits> {
    /// The version, and below it the candidates.
    state: AtomicU64,
    key: B::Atomic,
}

impl<B: Bits> Slot<B> {
    fn empty() -> Self {
        Self { state: AtomicU64::new(0), key: B::empty_atomic() }
    }

    /// The key, which may be half written.
    #[inline(always)]
    fn peek(&self) -> B {
        B::from_words(|index| self.key.as_ref()[index].load(Relaxed))
    }

    /// The state, if it belongs to this key.
    #[inline(always)]
    fn state_of(&self, key: B) -> Option<u64> {
        let state = self.state.load(Acquire);
        let matches = self.peek() == key;
        fence(Acquire);
        let unchanged = (self.state.load(Relaxed) ^ state) < VERSION_STEP;
        (matches & unchanged & (state & VERSION_STEP == 0)).then_some(state)
    }

    fn replace(&self, key: B, candidates: Candidates) {
        let state = self.state.load(Relaxed);
        let Some(next) = state.checked_add(2 * VERSION_STEP) else { return };
        let writing = state + VERSION_STEP;
        if state & VERSION_STEP == 0
            && self.state.compare_exchange(state, writing, Acquire, Relaxed).is_ok()
        {
            fence(Release);
            self.write(key, with_candidates(next, candidates));
        }
    }

    fn write(&self, key: B, state: u64) {
        for (shared, word) in self.key.as_ref().iter().zip(key.words()) {
            shared.store(word, Relaxed);
        }
        self.state.store(state, Release);
    }
}

fn with_candidates(state: u64, candidates: Candidates) -> u64 {
    state & !(VERSION_STEP - 1) | u64::from(candidates.0)
}

/// With keys of one word, a bucket is one cache line.
#[repr(align(64))]
struct Bucket<B: Bits>([Slot<B>; WAYS]);

pub struct Table<B: Bits> {
    buckets: Vec<Bucket<B>>,
}

impl<B: Bits> Table<B> {
    pub fn new(bytes: u64, budget: &Budget) -> Result<Self, Stop> {
        let empty = || Bucket(std::array::from_fn(|_| Slot::empty()));
        Ok(Self { buckets: filled(bytes, budget, empty)? })
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.buckets[..]) as u64
    }

    pub fn slots(&self) -> u64 {
        (self.buckets.len() * WAYS) as u64
    }

    /// All entries. No worker may be running.
    pub fn entries(&self) -> impl Iterator<Item = (B, Candidates)> {
        let slots = self.buckets.iter().flat_map(|bucket| &bucket.0);
        let entries = slots.map(|slot| (slot.peek(), Candidates(slot.state.load(Relaxed) as u32)));
        entries.filter(|&(key, _)| !key.is_empty())
    }

    /// Adds a new key to a table that no worker uses yet.
    pub fn insert_alone(&self, key: B, candidates: Candidates) {
        self.least_valuable(key).write(key, with_candidates(0, candidates));
    }

    #[inline(always)]
    fn bucket(&self, key: B) -> &[Slot<B>; WAYS] {
        &self.buckets[place(key, self.buckets.len())].0
    }

    /// An empty slot for the key, or else that of the smallest piece, which is soonest solved again.
    #[inline(always)]
    fn least_valuable(&self, key: B) -> &Slot<B> {
        let bucket = self.bucket(key);
        let rank = |way: usize| bucket[way].peek().count() as usize * WAYS + way;
        &bucket[(0..WAYS).map(rank).fold(usize::MAX, usize::min) % WAYS]
    }

    /// Starts to fetch a key's bucket, so that the cache misses of several keys overlap.
    #[inline(always)]
    pub fn prefetch(&self, key: B) {
        vectors::prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn get(&self, key: B) -> Candidates {
        // Which slot has the key cannot be foreseen, so nothing here branches on it.
        let bucket = self.bucket(key);
        let way =
            (1..WAYS).map(|way| way * usize::from(bucket[way].peek() == key)).fold(0, |a, b| a | b);
        Candidates(bucket[way % WAYS].state_of(key).unwrap_or(u64::MAX) as u32)
    }

    /// Adds to what is known of a key, and says whether the key is new.
    #[inline(always)]
    pub fn narrow(&self, key: B, candidates: Candidates) -> bool {
        let Some(slot) = self.bucket(key).iter().find(|slot| slot.peek() == key) else {
            self.least_valuable(key).replace(key, candidates);
            return true;
        };
        while let Some(state) = slot.state_of(key) {
            let narrowed = with_candidates(state, candidates.and(Candidates(state as u32)));
            if slot.state.compare_exchange(state, narrowed, Relaxed, Relaxed).is_ok() {
                break;
            }
        }
        false
    }
}

/// Only chooses where to look. The high bits are the well-mixed ones.
#[inline(always)]
pub fn hash(key: impl Bits) -> u64 {
    let mixed =
        key.words().fold(0, |mixed: u64, word| (mixed.rotate_left(29) ^ word).wrapping_mul(ODD));
    (mixed ^ mixed >> 32).wrapping_mul(ODD)
}

/// Spreads keys evenly over `count` places.
#[inline(always)]
pub fn place(key: impl Bits, count: usize) -> usize {
    ((u128::from(hash(key)) * count as u128) >> 64) as usize
}

/// As many items as fit in `bytes`. Touching gigabytes takes a while, so the budget can stop it.
pub fn filled<T>(bytes: u64, budget: &Budget, item: impl Fn() -> T) -> Result<Vec<T>, Stop> {
    const AT_ONCE: usize = 1 << 13;
    let count = usize::try_from(bytes / size_of::<T>() as u64).map_err(|_| Stop::Memory)?;
    let mut items = huge_pages::with_capacity(count)?;
    while items.len() < count {
        budget.check_limits()?;
        items.resize_with(count.min(items.len() + AT_ONCE), &item);
    }
    Ok(items)
}
