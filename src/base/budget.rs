//! Limits on time and memory, and the way long work is told to stop.

use std::iter::successors;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use crate::base::memory::FreeMemory;

const DEFAULT_MEMORY: u64 = 2 << 30;

/// Work this small fits without asking the system, so that a lookup never pays for asking.
const ALWAYS_FREE: ByteSize = ByteSize::mib(4);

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
    /// Bytes of working memory; 2 GiB by default. Only what is really free is used.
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

/// An amount of work. It is counted, not timed, so that a query gets equally far on any machine.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    /// Calls of [`Budget::check`].
    checks: u64,
}

impl Work {
    pub const SECOND: Self = Self::millis(1000);
    /// Long work checks its budget this often, within a factor of about ten.
    const CHECKS_A_MILLISECOND: u64 = 10;

    /// About what one core does in this time.
    pub const fn millis(count: u64) -> Self {
        Self { checks: count * Self::CHECKS_A_MILLISECOND }
    }

    pub fn doubled(self) -> Self {
        Self { checks: self.checks.saturating_mul(2) }
    }
}

/// The work that is left of some [`Work`]. It is also charged to those that it is a part of.
#[derive(Debug)]
struct Allowance {
    checks: AtomicI64,
    outer: Option<Arc<Allowance>>,
}

/// Limits whose clock is running.
#[derive(Clone, Debug)]
pub struct Budget {
    deadline: Option<Instant>,
    allowance: Option<Arc<Allowance>>,
    memory: ByteSize,
    used: ByteSize,
    /// Measured when the work first needs more than `ALWAYS_FREE`.
    free: Arc<OnceLock<FreeMemory>>,
    cancel: Option<CancelToken>,
    /// Whether the caller would rather have no answer than wait for a search or a lock.
    pub is_instant: bool,
}

impl Budget {
    pub fn start(limits: Limits) -> Self {
        let deadline = Instant::now().checked_add(limits.time);
        let (allowance, used, free, cancel, is_instant) = Default::default();
        let memory = ByteSize(limits.memory);
        Self { deadline, allowance, memory, used, free, cancel, is_instant }
    }

    pub fn unlimited() -> Self {
        Self::start(Limits { time: Duration::MAX, memory: u64::MAX })
    }

    /// For small steps of work whose memory is counted elsewhere. Unlike any other budget, it does not
    /// end when the machine's memory does.
    pub fn endless() -> Self {
        Self { free: Arc::new(FreeMemory::ENDLESS.into()), ..Self::unlimited() }
    }

    /// All the memory that is free, for as long as it takes.
    pub fn of_the_machine() -> Self {
        Self::start(Limits { time: Duration::MAX, memory: FreeMemory::recent().least().0 })
    }

    /// The same budget, which also ends when the token is cancelled.
    pub fn cancelled_by(self, token: &CancelToken) -> Self {
        Self { cancel: Some(token.clone()), ..self }
    }

    /// The same budget, ending after this much work at the latest.
    pub fn at_most(&self, work: Work) -> Self {
        let checks = AtomicI64::new(work.checks.try_into().unwrap_or(i64::MAX));
        let allowance = Allowance { checks, outer: self.allowance.clone() };
        Self { allowance: Some(allowance.into()), ..self.clone() }
    }

    /// The same budget, ending after this time at the latest. No answer may depend on it.
    pub fn for_at_most(&self, time: Duration) -> Self {
        let soon = Instant::now().checked_add(time);
        Self { deadline: self.deadline.into_iter().chain(soon).min(), ..self.clone() }
    }

    /// The same budget, with at least this much time left.
    pub fn extended_to(&self, time: Duration) -> Self {
        Self { deadline: self.deadline.map(|end| end.max(Instant::now() + time)), ..self.clone() }
    }

    fn allowances(&self) -> impl Iterator<Item = &AtomicI64> {
        successors(self.allowance.as_deref(), |own| own.outer.as_deref()).map(|own| &own.checks)
    }

    /// A search or a wait starts with this. An instant budget ends there.
    pub fn begin_long_work(&self) -> Result<(), Stop> {
        if self.is_instant { Err(self.use_up_work()) } else { Ok(()) }
    }

    /// Gives up all the work that is left.
    pub fn use_up_work(&self) -> Stop {
        self.allowances().for_each(|checks| checks.store(-1, Ordering::Relaxed));
        Stop::Time
    }

    pub fn is_work_used_up(&self) -> bool {
        self.allowances().any(|checks| checks.load(Ordering::Relaxed) < 0)
    }

    /// The same budget, less memory that is already in use.
    pub fn less_memory(&self, used: ByteSize) -> Self {
        Self { used: ByteSize(self.used.0.saturating_add(used.0)), ..self.clone() }
    }

    /// The limit as it was given, however much is free or in use.
    pub fn memory_limit(&self) -> ByteSize {
        self.memory
    }

    /// The memory that is left. The first call is slow, so prefer `fits` on the path of a lookup.
    pub fn memory(&self) -> ByteSize {
        let free = self.free.get_or_init(FreeMemory::recent).with_swap();
        let left = |all: ByteSize| ByteSize(all.0.saturating_sub(self.used.0));
        left(self.memory).min(left(free).max(ALWAYS_FREE))
    }

    /// Counts some work, and looks at the limits.
    pub fn check(&self) -> Result<(), Stop> {
        self.spend(Work { checks: 1 })
    }

    /// The same, after work that was longer than usual.
    pub fn spend(&self, work: Work) -> Result<(), Stop> {
        self.check_limits()?;
        let spent = work.checks.cast_signed();
        let left = self.allowances().map(|checks| checks.fetch_sub(spent, Ordering::Relaxed));
        if left.min().is_some_and(|left| left < spent) { Err(Stop::Time) } else { Ok(()) }
    }

    /// Looks at the clock and for an interruption, and counts no work.
    pub fn check_limits(&self) -> Result<(), Stop> {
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
        let is_small =
            needed <= ALWAYS_FREE && needed.0.saturating_add(self.used.0) <= self.memory.0;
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
        let checks = cost.least_seconds * Work::SECOND.checks as f64;
        let is_short = |left: &&AtomicI64| (left.load(Ordering::Relaxed) as f64) < checks;
        if let Some(short) = self.allowances().filter(is_short).last() {
            short.store(-1, Ordering::Relaxed);
            return Err(Stop::Time);
        }
        if left.is_some_and(|left| left.as_secs_f64() < cost.least_seconds) {
            Err(Stop::Time)
        } else {
            Ok(())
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

    /// Whether any machine could do it: within 64 TiB and about a century.
    pub fn is_conceivable(self) -> bool {
        self.memory <= ByteSize::tib(64) && self.least_seconds <= 3e9
    }
}
