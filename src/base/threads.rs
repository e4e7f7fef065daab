//! The threads of parallel work. Every use of `rayon` goes through [`run`].
//!
//! Left to itself, `rayon` panics if a thread cannot start, and after `fork` it waits for ever for
//! threads that only the parent has.

use std::num::NonZero;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::{io, process, thread};

use bytesize::ByteSize;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::base::memory::FreeMemory;

/// The addresses that a thread takes: its stack, and the arena that glibc reserves for it.
const ADDRESSES_PER_THREAD: ByteSize = ByteSize::mib(2 + 64);

/// The process in which the global pool runs, or `None` if no thread could start.
static GLOBAL_POOL_OWNER: OnceLock<Option<u32>> = OnceLock::new();
/// What stands in for the global pool after `fork`, with the process that started it.
static POOL_AFTER_FORK: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);

/// Runs work that uses `rayon`: in the pool that this thread belongs to, or else in the usual one.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if rayon::current_thread_index().is_some() {
        return work();
    }
    match GLOBAL_POOL_OWNER.get_or_init(start_global_pool) {
        Some(owner) if *owner == process::id() => work(),
        _ => run_in(pool_after_fork().as_deref(), work),
    }
}

/// Runs both, side by side if a thread is free.
pub fn join<A: Send, B: Send>(
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    run(|| rayon::join(one, other))
}

/// How many threads [`run`] has.
pub fn count() -> usize {
    run(rayon::current_num_threads)
}

/// Runs work in a new pool of this many threads, or of as many as can start.
pub fn with_threads<T: Send>(wanted: usize, work: impl FnOnce() -> T + Send) -> T {
    run_in(new_pool(wanted).as_ref(), work)
}

/// Starts the global pool with this thread in it, so that work is never handed over and waited for.
#[cfg(feature = "cli")]
pub fn start_with_this_thread(wanted: Option<usize>) {
    let mut idle =
        IdleThreads::start(affordable(wanted.unwrap_or_else(usual_count).saturating_sub(1)));
    let pool = ThreadPoolBuilder::new().num_threads(idle.0.len() + 1).use_current_thread();
    // This fails only if the pool is running already.
    let _ = pool.spawn_handler(|worker| idle.employ(worker)).build_global();
    GLOBAL_POOL_OWNER.get_or_init(|| Some(process::id()));
}

fn run_in<T: Send>(pool: Option<&ThreadPool>, work: impl FnOnce() -> T + Send) -> T {
    if let Some(pool) = pool {
        return pool.install(work);
    }
    // This thread becomes a pool of its own, unless it belongs to one.
    let _alone = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
    work()
}

fn start_global_pool() -> Option<u32> {
    let mut idle = IdleThreads::start(affordable(usual_count()));
    let pool = ThreadPoolBuilder::new().num_threads(NonZero::new(idle.0.len())?.get());
    // This fails only if the library's caller has started the pool, which then serves as it is.
    let _ = pool.spawn_handler(|worker| idle.employ(worker)).build_global();
    Some(process::id())
}

fn pool_after_fork() -> Option<Arc<ThreadPool>> {
    let mut pool = locked(&POOL_AFTER_FORK);
    // Dropping a parent's pool would signal threads that do not exist here.
    std::mem::forget(pool.take_if(|(owner, _)| *owner != process::id()));
    if pool.is_none() {
        *pool = Some((process::id(), Arc::new(new_pool(usual_count())?)));
    }
    pool.as_ref().map(|(_, pool)| Arc::clone(pool))
}

/// A pool of at most this many threads, or `None` if not even one can start.
pub fn new_pool(wanted: usize) -> Option<ThreadPool> {
    let mut idle = IdleThreads::start(affordable(wanted));
    let pool = ThreadPoolBuilder::new().num_threads(NonZero::new(idle.0.len())?.get());
    pool.spawn_handler(|worker| idle.employ(worker)).build().ok()
}

/// The number that `rayon` would choose.
fn usual_count() -> usize {
    let chosen = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    chosen.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// Under `ulimit -v`, new threads may take half of the room that the work would otherwise have.
fn affordable(wanted: usize) -> usize {
    let room = FreeMemory::measure_address_space().0 / 2 / ADDRESSES_PER_THREAD.0;
    wanted.min(room.try_into().unwrap_or(usize::MAX)).min(rayon::max_num_threads())
}

/// Threads that wait to join a pool. They start first, since a pool's size is fixed beforehand.
struct IdleThreads(Vec<Sender<ThreadBuilder>>);

impl IdleThreads {
    fn start(wanted: usize) -> Self {
        let start = |_| {
            let (sender, receiver) = channel();
            let wait = move || receiver.recv().map(ThreadBuilder::run);
            thread::Builder::new().spawn(wait).ok().map(|_| sender)
        };
        Self((0..wanted).map_while(start).collect())
    }

    fn employ(&mut self, worker: ThreadBuilder) -> io::Result<()> {
        let sent = self.0.pop().and_then(|thread| thread.send(worker).ok());
        sent.ok_or_else(|| io::Error::other("no thread is left for the pool"))
    }
}

/// Locks what a panic in another thread cannot have left half changed.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
