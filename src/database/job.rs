//! The limits, the cancellation and the progress reports of long work.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::base::budget::{Budget, CancelToken, Limits};
use crate::base::memory::FreeMemory;
use crate::base::progress::{Progress, Silent};
use crate::report::Advice;

/// How long work is to run: within what limits, who may stop it, and who hears of it.
///
/// ```
/// use nimbase::{Build, Database, Error, Job, Progress, Stop};
///
/// struct Log(Vec<String>);
///
/// impl Progress for Log {
///     fn begin(&mut self, task: &str, _done: u64, _total: u64) {
///         self.0.push(task.to_owned());
///     }
/// }
///
/// # let folder = tempfile::tempdir().unwrap();
/// let database = Database::at(folder.path().join("games.db"));
/// let mut log = Log(Vec::new());
/// let mut job = Job::reporting_to(&mut log);
/// // A clone of the token can do this from another thread.
/// job.cancel.cancel();
///
/// let stopped = database.build(&[Build::new("grundy", "1e8")?], &mut job);
/// assert!(matches!(stopped, Err(Error::Stopped(Stop::Interrupted))));
/// drop(job);
/// assert_eq!(log.0, ["grundy to 100000000"]);
/// # Ok::<(), nimbase::Error>(())
/// ```
#[non_exhaustive]
pub struct Job<'a> {
    /// The time that each call may take. By default there is no limit, but an export spends at most
    /// the time of the default [`Limits`] on what is not stored.
    pub time_limit: Option<Duration>,
    /// The bytes of memory that each call may use. By default it is all that is available, but an
    /// export has the memory of the default [`Limits`].
    pub memory_limit: Option<u64>,
    /// Stops the work, which first saves what it can.
    pub cancel: CancelToken,
    /// Receives the reports.
    pub progress: Box<dyn Progress + 'a>,
    /// Words the advice in an [`Error::Unknown`](crate::Error::Unknown), which holds only text.
    pub(crate) word_advice: WordAdvice,
    /// The time for live search, where that is not the job's own limit.
    pub(crate) live_time_limit: Option<Duration>,
}

pub type WordAdvice = Arc<dyn Fn(&Advice) -> String + Send + Sync>;

impl<'a> Job<'a> {
    /// A job with the default limits.
    pub fn reporting_to(progress: impl Progress + 'a) -> Self {
        let (cancel, progress) = (CancelToken::default(), Box::new(progress));
        let word_advice = Arc::new(Advice::to_string);
        Self {
            time_limit: None,
            memory_limit: None,
            cancel,
            progress,
            word_advice,
            live_time_limit: None,
        }
    }

    /// Starts the clock of work that has the whole machine unless it is told otherwise.
    pub(crate) fn budget(&self) -> Budget {
        let time = self.time_limit.unwrap_or(Duration::MAX);
        let memory = self.memory_limit.unwrap_or_else(|| FreeMemory::measure().least().0);
        Budget::start(Limits { time, memory }).cancelled_by(&self.cancel)
    }

    /// The limits of live search.
    pub(crate) fn live_limits(&self) -> Limits {
        let default = Limits::default();
        Limits {
            time: self.live_time_limit.or(self.time_limit).unwrap_or(default.time),
            memory: self.memory_limit.unwrap_or(default.memory),
        }
    }
}

impl Default for Job<'_> {
    fn default() -> Self {
        Self::reporting_to(Silent)
    }
}

impl fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job")
            .field("time_limit", &self.time_limit)
            .field("memory_limit", &self.memory_limit)
            .finish_non_exhaustive()
    }
}
