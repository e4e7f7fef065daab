//! The decoded blocks that are in memory, within a limit on their size.
//!
//! All threads share one [`BlockCache`], so a block is read and held once. Each [`BlockReader`] also
//! lists the blocks that it has used, so that a repeated lookup touches nothing that another thread
//! writes. When the cache is full, it drops the half that was asked for longest ago.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use bytesize::ByteSize;

use super::{Block, Stored, Table};
use crate::base::error::Result;
use crate::base::threads::locked;
use crate::theory::Index;

/// The cache never takes more than this, nor more than a quarter of the memory limit.
const MOST_BYTES: u64 = 256 << 20;
/// What the lists and the allocator take for each block.
const OVERHEAD_BYTES: u64 = 300;

/// What a payload is decoded to.
pub trait Decoded: Any + Send + Sync + Sized {
    /// `None` if the block is not valid for this table.
    fn decode(table: &Table, block: &Block) -> Option<Self>;

    /// About the memory that it takes.
    fn bytes(&self, block: &Block) -> usize;
}

pub struct BlockCache {
    blocks: Mutex<Blocks>,
    bytes: AtomicU64,
    capacity: AtomicU64,
}

#[derive(Default)]
struct Blocks {
    /// By the table's digest, which fixes its contents, and by the index after the block's last.
    cached: BTreeMap<([u8; 32], Index), Cached>,
    readers: Vec<Weak<dyn Forget>>,
    requests: u64,
}

struct Cached {
    start: Index,
    contents: Arc<dyn Any + Send + Sync>,
    bytes: u64,
    last_request: u64,
}

impl BlockCache {
    /// A cache for work that has this much memory in all.
    pub fn new(memory_limit: u64) -> Arc<Self> {
        let (blocks, bytes) = Default::default();
        Arc::new(Self { blocks, bytes, capacity: capacity_for(memory_limit).into() })
    }

    /// Keeps within its share of another memory limit from now on.
    #[inline]
    pub fn limit_to(&self, memory_limit: u64) {
        let capacity = capacity_for(memory_limit);
        if self.capacity.load(Relaxed) != capacity {
            self.capacity.store(capacity, Relaxed);
            self.make_room(&mut locked(&self.blocks), 0);
        }
    }

    pub fn memory(&self) -> ByteSize {
        ByteSize(self.bytes.load(Relaxed))
    }

    fn get<T: Decoded>(&self, stored: &Stored, index: Index) -> Result<(Range<Index>, Arc<T>)> {
        let digest = stored.table.digest.0;
        {
            let Blocks { cached, requests, .. } = &mut *locked(&self.blocks);
            *requests += 1;
            if let Some((&(_, end), block)) =
                cached.range_mut((digest, index + 1)..=(digest, Index::MAX)).next()
                && block.start <= index
                && let Ok(contents) = Arc::clone(&block.contents).downcast()
            {
                block.last_request = *requests;
                return Ok((block.start..end, contents));
            }
        }
        let block = stored.block(index)?;
        let contents = Arc::new(stored.decoded(&block, T::decode(&stored.table, &block))?);
        let bytes = contents.bytes(&block) as u64 + OVERHEAD_BYTES;
        let blocks = &mut *locked(&self.blocks);
        self.make_room(blocks, bytes);
        let (start, last_request) = (block.range.start, blocks.requests);
        let cached = Cached { start, contents: Arc::clone(&contents) as _, bytes, last_request };
        if blocks.cached.insert((digest, block.range.end), cached).is_none() {
            self.bytes.fetch_add(bytes, Relaxed);
        }
        Ok((block.range, contents))
    }

    fn make_room(&self, blocks: &mut Blocks, wanted: u64) {
        let is_full = || self.bytes.load(Relaxed) + wanted > self.capacity.load(Relaxed);
        while is_full() && !blocks.cached.is_empty() {
            let mut ages: Vec<u64> = blocks.cached.values().map(|it| it.last_request).collect();
            let median = *ages.select_nth_unstable(blocks.cached.len() / 2).1;
            blocks.cached.retain(|_, block| block.last_request > median);
            self.bytes.store(blocks.cached.values().map(|block| block.bytes).sum(), Relaxed);
            blocks.readers.iter().filter_map(Weak::upgrade).for_each(|reader| reader.forget());
        }
    }
}

fn capacity_for(memory_limit: u64) -> u64 {
    MOST_BYTES.min(memory_limit / 4)
}

/// Lets go of blocks, since the cache may have dropped them.
trait Forget: Send + Sync {
    fn forget(&self);
}

/// The blocks that one reader has used, by ascending range.
struct Used<T> {
    blocks: Mutex<Vec<(Range<Index>, Arc<T>)>>,
    /// Set if the list was in use when it should have been emptied.
    is_stale: AtomicBool,
}

impl<T: Send + Sync> Forget for Used<T> {
    fn forget(&self) {
        match self.blocks.try_lock() {
            Ok(mut blocks) => *blocks = Vec::new(),
            Err(_) => self.is_stale.store(true, Relaxed),
        }
    }
}

/// Reads the blocks of one finished table through the cache.
pub struct BlockReader<T> {
    pub stored: Stored,
    cache: Arc<BlockCache>,
    used: Arc<Used<T>>,
}

impl<T: Decoded> BlockReader<T> {
    pub fn new(stored: Stored, cache: &Arc<BlockCache>) -> Self {
        let used = Arc::new(Used { blocks: Mutex::default(), is_stale: false.into() });
        let readers = &mut locked(&cache.blocks).readers;
        if readers.len() == readers.capacity() {
            readers.retain(|reader| reader.strong_count() > 0);
        }
        readers.push(Arc::downgrade(&used) as _);
        Self { stored, cache: Arc::clone(cache), used }
    }

    /// Starts a run of lookups. A thread must end one before it starts another on this reader.
    #[inline]
    pub fn lookups(&self) -> Lookups<'_, T> {
        Lookups { reader: self, used: locked(&self.used.blocks), last: 0, before_last: 0 }
    }
}

pub struct Lookups<'a, T> {
    reader: &'a BlockReader<T>,
    used: MutexGuard<'a, Vec<(Range<Index>, Arc<T>)>>,
    /// Where in that list the last lookup ended.
    last: usize,
    /// The place before that, since the two parts of a split take turns.
    before_last: usize,
}

impl<T: Decoded> Lookups<'_, T> {
    pub fn table(&self) -> &Table {
        &self.reader.stored.table
    }

    /// The block that holds an index within the table's extent, and the index at which it starts.
    #[inline]
    pub fn block(&mut self, index: Index) -> Result<(Index, &T)> {
        let holds = |used: &[(Range<Index>, Arc<T>)], place: usize| {
            used.get(place).is_some_and(|(range, _)| range.contains(&index))
        };
        if !holds(&self.used, self.last) {
            std::mem::swap(&mut self.last, &mut self.before_last);
        }
        if !holds(&self.used, self.last) {
            self.last = self.used.partition_point(|(range, _)| range.end <= index);
            if !holds(&self.used, self.last) {
                self.fetch(index)?;
            }
        }
        let (range, contents) = &self.used[self.last];
        Ok((range.start, contents))
    }

    #[cold]
    fn fetch(&mut self, index: Index) -> Result<()> {
        let block = self.reader.cache.get(&self.reader.stored, index)?;
        if self.reader.used.is_stale.swap(false, Relaxed) {
            (*self.used, self.last) = Default::default();
        }
        self.used.insert(self.last, block);
        Ok(())
    }
}

impl<T> Drop for Lookups<'_, T> {
    fn drop(&mut self) {
        if self.reader.used.is_stale.load(Relaxed) {
            self.reader.used.is_stale.store(false, Relaxed);
            *self.used = Vec::new();
        }
    }
}
