//! Where work runs. Each kind has its own queue, so that a lookup never waits for a search.

use std::num::NonZero;
use std::sync::Arc;

use tokio::sync::Semaphore;

use super::App;
use super::reply::Failure;
use crate::{CancelToken, Error, Job, Limits, Query, Result};

const MOST_SEARCHES: usize = 4;
const DOWNLOADS: usize = 4;
const WAITING_SEARCHES: usize = 64;
const WAITING_LOOKUPS: usize = 256;
const WAITING_DOWNLOADS: usize = 16;
/// Room for the largest request and a modest reply, and more than any server needs.
const BUFFER_BYTES: std::ops::RangeInclusive<u64> = 2 << 20..=1 << 30;

pub struct Lanes {
    /// Work that needs no search, but is too long to be done between two network events.
    pub lookups: Lane,
    pub searches: Lane,
    pub downloads: Lane,
    pub buffer_bytes: usize,
}

impl Lanes {
    /// Searches share half of the memory, downloads a quarter, and large bodies an eighth.
    pub fn within(Limits { time, memory }: Limits) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let searches = cores.min(MOST_SEARCHES);
        let search = Limits { time, memory: memory / 2 / searches as u64 };
        let download = Limits { time, memory: memory / 4 / DOWNLOADS as u64 };
        Self {
            // Lookups use the same cache as searches, whose size follows from the limit.
            lookups: Lane::new(searches.max(2), WAITING_LOOKUPS, search),
            searches: Lane::new(searches, WAITING_SEARCHES, search),
            downloads: Lane::new(DOWNLOADS, WAITING_DOWNLOADS, download),
            buffer_bytes: (memory / 8).clamp(*BUFFER_BYTES.start(), *BUFFER_BYTES.end()) as usize,
        }
    }
}

pub struct Lane {
    running: Arc<Semaphore>,
    /// Counts the work that runs or waits.
    admitted: Semaphore,
    pub limits: Limits,
}

/// The limits of one request's work, which ends when its client leaves.
pub struct Task {
    pub limits: Limits,
    pub cancel: CancelToken,
    /// If not, work that needs a search fails with [`Error::Stopped`].
    pub may_search: bool,
}

impl Task {
    pub fn query(&self) -> Query {
        Query { limits: self.limits, cancel: Some(self.cancel.clone()), ..Query::default() }
    }

    pub fn job(&self) -> Job<'static> {
        Job {
            time_limit: Some(self.limits.time),
            memory_limit: Some(self.limits.memory),
            cancel: self.cancel.clone(),
            ..Job::default()
        }
    }
}

struct CancelOnDrop(CancelToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Lane {
    fn new(running: usize, waiting: usize, limits: Limits) -> Self {
        let admitted = Semaphore::new(running + waiting);
        Self { running: Semaphore::new(running).into(), admitted, limits }
    }

    /// Runs work on another thread, in its turn. Dropping the future cancels it.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(Task) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let _admitted = self.admitted.try_acquire().map_err(|_| Failure::busy())?;
        let turn = Arc::clone(&self.running).acquire_owned().await.map_err(Failure::internal)?;
        let guard = CancelOnDrop(CancelToken::default());
        let task = Task { limits: self.limits, cancel: guard.0.clone(), may_search: true };
        let done = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(task)
        });
        // Work is only dropped unstarted when the server stops.
        done.await
            .map_err(|end| if end.is_panic() { Failure::internal(end) } else { Failure::busy() })
    }
}

impl App {
    /// Tries the work as a lookup, and joins the queue of searches only if it needs one.
    pub async fn look_up_or_search<T: Send + 'static>(
        self: Arc<Self>,
        work: impl Fn(&Self, Task) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T, Failure> {
        let app = Arc::clone(&self);
        let search = Arc::new(move |task| work(&app, task));
        let attempt = Arc::clone(&search);
        let look_up = move |task| attempt(Task { may_search: false, ..task });
        let done = match self.lanes.lookups.run(look_up).await? {
            Err(Error::Stopped(_)) => self.lanes.searches.run(move |task| search(task)).await?,
            done => done,
        };
        done.map_err(|error| self.failure(error))
    }
}
