//! The transposition table, which all threads share without locks.
//!
//! A slot holds its whole key, so two pieces are never confused. Each slot is a sequence lock
//! (H.-J. Boehm, "Can seqlocks get along with programming language memory models?", 2012): its
//! version is odd while the key is being replaced, and a reader trusts a key only if the version
//! was even and did not change. A version never wraps around. Losing an entry only costs time.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::super::bits::Bits;
use super::candidates::Candidates;
use crate::base::budget::{Budget, Stop};

const WAYS: usize = 4;
/// One step of the version, which is the high half of a slot's state.
const VERSION_STEP: u64 = 1 << 32;

/// A key is `WORDS` words long, and is never zero.
struct Slot<const WORDS: usize> {
    /// The version, and below it the candidates.
    state: AtomicU64,
    key: [AtomicU64; WORDS],
}

impl<const WORDS: usize> Slot<WORDS> {
    fn empty() -> Self {
        Self { state: AtomicU64::new(0), key: std::array::from_fn(|_| AtomicU64::new(0)) }
    }

    /// The key, which may be half written.
    #[inline]
    fn peek(&self) -> u128 {
        self.key.iter().rev().fold(0, |key, word| key << 64 | u128::from(word.load(Relaxed)))
    }

    /// The state, if it belongs to this key.
    #[inline]
    fn state_of(&self, key: u128) -> Option<u64> {
        let state = self.state.load(Acquire);
        let matches = self.peek() == key;
        fence(Acquire);
        let unchanged = (self.state.load(Relaxed) ^ state) < VERSION_STEP;
        (matches && unchanged && state & VERSION_STEP == 0).then_some(state)
    }

    fn replace(&self, key: u128, candidates: Candidates) {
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

    fn write(&self, key: u128, state: u64) {
        for (index, word) in self.key.iter().enumerate() {
            word.store((key >> (64 * index)) as u64, Relaxed);
        }
        self.state.store(state, Release);
    }
}

fn with_candidates(state: u64, candidates: Candidates) -> u64 {
    state & !(VERSION_STEP - 1) | u64::from(candidates.0)
}

/// With keys of one word, a bucket is one cache line.
#[repr(align(64))]
struct Bucket<const WORDS: usize>([Slot<WORDS>; WAYS]);

pub struct Table<const WORDS: usize> {
    buckets: Vec<Bucket<WORDS>>,
}

impl<const WORDS: usize> Table<WORDS> {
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
    pub fn entries(&self) -> impl Iterator<Item = (u128, Candidates)> {
        let slots = self.buckets.iter().flat_map(|bucket| &bucket.0);
        let entries = slots.map(|slot| (slot.peek(), Candidates(slot.state.load(Relaxed) as u32)));
        entries.filter(|&(key, _)| key != 0)
    }

    /// Adds a new key to a table that no worker uses yet.
    pub fn insert_alone(&self, key: u128, candidates: Candidates) {
        self.least_valuable(key).write(key, with_candidates(0, candidates));
    }

    #[inline]
    fn bucket(&self, key: u128) -> &[Slot<WORDS>; WAYS] {
        &self.buckets[place(key, self.buckets.len())].0
    }

    /// An empty slot for the key, or else that of the smallest piece, which is soonest solved again.
    fn least_valuable(&self, key: u128) -> &Slot<WORDS> {
        let bucket = self.bucket(key);
        let empty = bucket.iter().find(|slot| slot.peek() == 0);
        empty.or_else(|| bucket.iter().min_by_key(|slot| slot.peek().count())).unwrap_or(&bucket[0])
    }

    /// Starts to fetch a key's bucket, so that the cache misses of several keys overlap.
    #[inline]
    pub fn prefetch(&self, key: u128) {
        std::hint::black_box(self.bucket(key)[0].state.load(Relaxed));
    }

    #[inline]
    pub fn get(&self, key: u128) -> Candidates {
        let slot = self.bucket(key).iter().find(|slot| slot.peek() == key);
        let state = slot.and_then(|slot| slot.state_of(key));
        state.map_or(Candidates::ANY, |state| Candidates(state as u32))
    }

    /// Adds to what is known of a key, and says whether the key is new.
    pub fn narrow(&self, key: u128, candidates: Candidates) -> bool {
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
#[inline]
pub fn hash(key: u128) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (key as u64 ^ ((key >> 64) as u64).wrapping_mul(ODD)).wrapping_mul(ODD);
    (mixed ^ mixed >> 32).wrapping_mul(ODD)
}

/// Spreads keys evenly over `count` places.
#[inline]
pub fn place(key: u128, count: usize) -> usize {
    ((u128::from(hash(key)) * count as u128) >> 64) as usize
}

/// As many items as fit in `bytes`. Touching gigabytes takes a while, so the budget can stop it.
pub fn filled<T>(bytes: u64, budget: &Budget, item: impl Fn() -> T) -> Result<Vec<T>, Stop> {
    let count = bytes / size_of::<T>() as u64;
    let mut items = Vec::new();
    let capacity = usize::try_from(count).map_err(|_| Stop::Memory)?;
    items.try_reserve_exact(capacity).map_err(|_| Stop::Memory)?;
    for step in 0..count {
        budget.check_at(step)?;
        items.push(item());
    }
    Ok(items)
}
