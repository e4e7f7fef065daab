//! Limits on time and memory, and the way long work is told to stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use crate::memory::FreeMemory;

const DEFAULT_MEMORY: u64 = 2 << 30;

/// Work this small fits without asking the system, so that a lookup never pays for asking.
const ALWAYS_FREE: ByteSize = ByteSize::mib(4);

/// Measured when work first needs more than `ALWAYS_FREE`.
static FREE_MEMORY: LazyLock<FreeMemory> = LazyLock::new(FreeMemory::measure);

/// Stops long work from another thread. Its clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(pub(crate) Arc<AtomicBool>);

impl CancelToken {
    /// Asks the work to save what it can, and to end with [`Stop::Interrupted`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How much time and memory live search may use for one position.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Wall-clock time; 10 s by default.
    pub time: Duration,
    /// Bytes of working memory; 2 GiB by default, of which only what is really free is used.
    pub memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(10), memory: DEFAULT_MEMORY }
    }
}

/// Why work stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The time ran out, or plainly would.
    #[error("it needs more than the time limit")]
    Time,
    /// The memory ran out, or plainly would.
    #[error("it needs more than the memory limit")]
    Memory,
    /// The user asked to stop.
    #[error("interrupted")]
    Interrupted,
}

/// Limits whose clock is running.
#[derive(Clone, Debug)]
pub struct Budget {
    deadline: Option<Instant>,
    memory: ByteSize,
    used: ByteSize,
    cancel: Option<CancelToken>,
}

impl Budget {
    pub fn start(limits: Limits) -> Self {
        let deadline = Instant::now().checked_add(limits.time);
        Self { deadline, memory: ByteSize(limits.memory), used: ByteSize(0), cancel: None }
    }

    pub fn unlimited() -> Self {
        Self::start(Limits { time: Duration::MAX, memory: u64::MAX })
    }

    /// The same budget, which also ends when the token is cancelled.
    pub fn cancelled_by(self, token: &CancelToken) -> Self {
        Self { cancel: Some(token.clone()), ..self }
    }

    /// The same budget, ending after `time` at the latest.
    pub fn at_most(&self, time: Duration) -> Self {
        let soon = Instant::now().checked_add(time);
        Self { deadline: self.deadline.into_iter().chain(soon).min(), ..self.clone() }
    }

    /// The budget that is left beside memory already in use.
    pub fn beside(&self, used: ByteSize) -> Self {
        Self { used: ByteSize(self.used.0.saturating_add(used.0)), ..self.clone() }
    }

    /// The memory that is left. The first call is slow, so prefer `fits` on the path of a lookup.
    pub fn memory(&self) -> ByteSize {
        // A limit that the user chose may count on swap space, but nothing gets past `ulimit`.
        let is_default = self.memory.0 == DEFAULT_MEMORY;
        let free = if is_default { FREE_MEMORY.least() } else { FREE_MEMORY.address_space };
        ByteSize(self.memory.min(free.max(ALWAYS_FREE)).0.saturating_sub(self.used.0))
    }

    pub fn check(&self) -> Result<(), Stop> {
        if self.cancel.as_ref().is_some_and(CancelToken::is_cancelled) {
            return Err(Stop::Interrupted);
        }
        match self.deadline {
            Some(end) if Instant::now() >= end => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    /// Checks on every 4096th step only, since reading the clock costs more than a step.
    #[inline]
    pub fn check_at(&self, step: u64) -> Result<(), Stop> {
        if step % 4096 == 4095 { self.check() } else { Ok(()) }
    }

    /// The same for steps of uneven size, such as moves that leave any number of heaps. The caller
    /// adds its work to `unchecked`, which a check resets.
    #[inline]
    pub fn check_if_due(&self, unchecked: &mut usize) -> Result<(), Stop> {
        if *unchecked < 4096 {
            return Ok(());
        }
        *unchecked = 0;
        self.check()
    }

    pub fn fits(&self, needed: ByteSize) -> Result<(), Stop> {
        let addressable = needed.0 < isize::MAX as u64;
        let is_small = needed.0.saturating_add(self.used.0) <= ALWAYS_FREE.min(self.memory).0;
        if is_small || (addressable && needed <= self.memory()) {
            Ok(())
        } else {
            Err(Stop::Memory)
        }
    }

    /// Refuses at once the work that cannot be done even at the best speed.
    pub fn affords(&self, cost: Cost) -> Result<(), Stop> {
        self.fits(cost.memory)?;
        let left = self.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        match left {
            Some(left) if left.as_secs_f64() < cost.least_seconds => Err(Stop::Time),
            _ => Ok(()),
        }
    }
}

/// An estimate made before the work starts.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub memory: ByteSize,
    /// Optimistic, so that only hopeless work is refused untried.
    pub least_seconds: f64,
}

impl Cost {
    pub fn new(bytes: f64, least_seconds: f64) -> Self {
        Self { memory: ByteSize(bytes as u64), least_seconds }
    }
}
