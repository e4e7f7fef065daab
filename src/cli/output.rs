//! Where results, messages and progress go.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::advice::with_flags;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::text::{EXCERPT, printable, shortened};
use crate::store::atomic_file::AtomicFile;

const BUFFER: usize = 1 << 16;
/// Work shorter than this shows no progress.
const QUIET_START: Duration = Duration::from_millis(500);
/// Without a terminal, progress is a plain line this often.
const LOG_EVERY: Duration = Duration::from_secs(10);

pub type Stdout = BufWriter<StdoutLock<'static>>;

pub fn stdout() -> Stdout {
    BufWriter::with_capacity(BUFFER, io::stdout().lock())
}

pub fn stdout_error(source: io::Error) -> Error {
    Error::io("standard output")(source)
}

/// Writes results, and flushes them.
pub fn print(write: impl FnOnce(&mut Stdout) -> io::Result<()>) -> Result<()> {
    let mut out = stdout();
    write(&mut out).and_then(|()| out.flush()).map_err(stdout_error)
}

/// Whether `-o` names a file to replace, and not `-`, a device or a pipe.
pub fn is_file_output(path: &Path) -> bool {
    // These lead to a file that is already open, perhaps for appending.
    let streams = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
    let is_stream = path == "-" || streams.iter().any(|stream| path.starts_with(stream));
    !is_stream && (path.is_file() || !path.exists())
}

/// Writes to `-o`, or else to standard output. A file is written atomically.
pub fn write_to(
    path: Option<&Path>,
    write: impl FnOnce(BufWriter<&mut dyn Write>, &Path) -> Result<()>,
) -> Result<()> {
    let write = |out: &mut dyn Write, name| write(BufWriter::with_capacity(BUFFER, out), name);
    match path.filter(|&path| path != "-") {
        None => write(&mut io::stdout().lock(), "standard output".as_ref()),
        Some(path) if is_file_output(path) => {
            let file = AtomicFile::create(path)?;
            write(&mut file.file(), path)?;
            file.commit()
        }
        Some(path) => {
            write(&mut File::options().append(true).open(path).map_err(Error::io(path))?, path)
        }
    }
}

/// One line on standard error, with nothing in it that a terminal would obey.
pub fn say(message: &str) {
    // Only an indented line may follow, since that cannot pass for another message.
    let message = with_flags(message);
    let lines: Vec<_> = message.split(EXCERPT).map(printable).collect();
    // If even this cannot be written, there is nobody left to tell.
    let _ = io::stderr().write_all(format!("nimbase: {}\n", lines.join(EXCERPT)).as_bytes());
}

pub fn uses_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Progress on standard error: a bar on a terminal, and otherwise a line now and then.
#[derive(Default)]
pub struct Meter {
    task: Option<Task>,
    is_muted: bool,
}

struct Task {
    name: String,
    first: u64,
    total: u64,
    started: Instant,
    logged: Instant,
    bar: Option<ProgressBar>,
}

impl Meter {
    /// For work whose results go to the terminal too, where a bar would get in their way.
    pub fn muted() -> Self {
        Self { task: None, is_muted: true }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.end();
    }
}

impl Progress for Meter {
    fn begin(&mut self, task: &str, done: u64, total: u64) {
        self.end();
        let (name, now) = (printable(&shortened(task, 40)).into_owned(), Instant::now());
        self.task = (!self.is_muted).then_some(Task {
            name,
            first: done,
            total,
            started: now,
            logged: now,
            bar: None,
        });
    }

    fn advance(&mut self, done: u64) {
        let Some(task) = self
            .task
            .as_mut()
            .filter(|task| done > task.first && task.started.elapsed() > QUIET_START)
        else {
            return;
        };
        let seconds_left = task.started.elapsed().as_secs_f64()
            * task.total.saturating_sub(done) as f64
            / (done - task.first) as f64;
        let left = HumanDuration(Duration::from_secs_f64(seconds_left.min(1e12)));
        let percent = (100.0 * done as f64 / task.total as f64).min(100.0) as u64;
        if io::stderr().is_terminal() {
            let style = || {
                ProgressStyle::with_template("{prefix} {wide_bar} {msg}")
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            let bar = task.bar.get_or_insert_with(|| {
                ProgressBar::new(100).with_style(style()).with_prefix(task.name.clone())
            });
            bar.set_position(percent);
            bar.set_message(format!("{percent}%, about {left} left"));
        } else if task.logged.elapsed() > LOG_EVERY {
            task.logged = Instant::now();
            say(&format!("{}: {percent}%, about {left} left", task.name));
        }
    }

    fn end(&mut self) {
        self.task.take().and_then(|task| task.bar).inspect(|bar| bar.finish_and_clear());
    }

    fn note(&mut self, message: &str) {
        match self.task.as_ref().and_then(|task| task.bar.as_ref()) {
            Some(bar) => bar.suspend(|| say(message)),
            None => say(message),
        }
    }
}
