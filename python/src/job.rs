//! Long work: it runs on a thread of its own, while the caller's thread watches for Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use nimbase::{CancelToken, Job, Limits, Progress};
use pyo3::prelude::*;

use crate::errors::{argument, bad_input, exception, from_panic};

/// How often signals are looked for, and how often progress is reported at most.
const POLL: Duration = Duration::from_millis(50);
/// As much as the main thread of a program has.
const STACK_BYTES: usize = 8 << 20;

/// The limits of some work, and who hears of its progress.
#[pyclass(frozen, module = "nimbase._native")]
#[derive(Default)]
pub struct Options {
    time_limit: Option<Duration>,
    memory_limit: Option<u64>,
    threads: Option<u16>,
    progress: Option<Py<PyAny>>,
}

#[pymethods]
impl Options {
    #[new]
    #[pyo3(signature = (time_limit=None, memory_limit=None, threads=None, progress=None))]
    fn new(
        time_limit: Option<&Bound<'_, PyAny>>,
        memory_limit: Option<&Bound<'_, PyAny>>,
        threads: Option<&Bound<'_, PyAny>>,
        progress: Option<Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let positive = |value: &Bound<'_, PyAny>, name: &str| {
            let must_be = format!("`{name}` must be a positive number");
            let number: f64 = argument(value, &must_be)?;
            if number > 0.0 {
                Ok(number)
            } else {
                Err(bad_input(format!("{must_be}, not {number}")))
            }
        };
        if progress.as_ref().is_some_and(|progress| !progress.is_callable()) {
            return Err(bad_input(
                "`progress` must be a function of a task, the steps done and their total",
            ));
        }
        let seconds = time_limit.map(|value| positive(value, "time_limit")).transpose()?;
        let bytes = memory_limit.map(|value| positive(value, "memory_limit")).transpose()?;
        let threads = threads.map(|value| positive(value, "threads")).transpose()?;
        Ok(Self {
            time_limit: seconds
                .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
            memory_limit: bytes.map(|bytes| bytes as u64),
            threads: threads.map(|count| (count as u16).clamp(1, 1024)),
            progress: progress.map(Bound::unbind),
        })
    }
}

impl Options {
    /// The limits of a search.
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
        limits
    }

    pub fn time_limit(&self) -> Option<Duration> {
        self.time_limit
    }

    /// Runs the work without the GIL. An exception from a signal or from the progress function
    /// cancels it, and is raised once the work has saved what it can.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Job<'_>) -> nimbase::Result<T> + Send,
    ) -> PyResult<T> {
        let (cancel, (events, mut inbox)) = (CancelToken::default(), mpsc::channel());
        let run = || {
            let mut job =
                Job::reporting_to(Reporter { events, task: None, reported: Instant::now() });
            (job.time_limit, job.memory_limit, job.cancel) =
                (self.time_limit, self.memory_limit, cancel.clone());
            work(&mut job)
        };
        thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                match self.threads {
                    Some(count) => nimbase::with_threads(count.into(), run),
                    None => run(),
                }
            });
            let worker = worker.map_err(|error| {
                exception(nimbase::Error::NoRoom(format!("cannot start a thread: {error}")))
            })?;
            let mut raised = Ok(());
            loop {
                let inbox = &mut inbox;
                let event = match py.detach(move || inbox.recv_timeout(POLL)) {
                    Err(RecvTimeoutError::Disconnected) => break,
                    event => event.ok(),
                };
                raised =
                    raised.and_then(|()| py.check_signals()).and_then(|()| self.deliver(py, event));
                if raised.is_err() {
                    cancel.cancel();
                }
            }
            let done = py.detach(|| worker.join()).map_err(from_panic)?;
            raised.and_then(|()| done.map_err(exception))
        })
    }

    fn deliver(&self, py: Python<'_>, event: Option<Event>) -> PyResult<()> {
        match (event, &self.progress) {
            (Some(Event::Note(message)), _) => {
                let logger = py.import("logging")?.call_method1("getLogger", ("nimbase",))?;
                logger.call_method1("warning", ("%s", message)).map(drop)
            }
            (Some(Event::Progress { task, done, total }), Some(progress)) => {
                progress.call1(py, (task, done, total)).map(drop)
            }
            _ => Ok(()),
        }
    }
}

enum Event {
    Progress { task: String, done: u64, total: u64 },
    Note(String),
}

/// Sends reports to the caller's thread, where Python code may run.
struct Reporter {
    events: Sender<Event>,
    /// With its total number of steps.
    task: Option<(String, u64)>,
    reported: Instant,
}

impl Reporter {
    fn report(&mut self, done: u64) {
        if let Some((task, total)) = self.task.clone() {
            self.reported = Instant::now();
            // The receiver outlives the work, so this cannot fail.
            _ = self.events.send(Event::Progress { task, done: done.min(total), total });
        }
    }
}

impl Progress for Reporter {
    fn begin(&mut self, task: &str, done: u64, total: u64) {
        self.task = Some((task.to_owned(), total));
        self.report(done);
    }

    fn advance(&mut self, done: u64) {
        if self.reported.elapsed() > POLL {
            self.report(done);
        }
    }

    fn note(&mut self, message: &str) {
        _ = self.events.send(Event::Note(message.to_owned()));
    }
}
