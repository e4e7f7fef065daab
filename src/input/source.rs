//! The bytes of a file or a pipe, within a limit of size and of time.

use std::cell::{Cell, OnceCell};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::store::SharedFile;

/// How often a read that waits looks whether it should give up.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// How long a read may take. The reader of lines sets this, from the other side of its buffer.
#[derive(Default)]
pub struct ReadLimits {
    /// When this ends, reading fails for good.
    pub budget: OnceCell<Budget>,
    /// After this, a read that has to wait fails with `TimedOut`, and may be tried again.
    pub deadline: Cell<Option<Instant>>,
}

pub struct Source {
    file: SharedFile,
    pub name: PathBuf,
    pub limits: Rc<ReadLimits>,
    /// Whether this is a pipe or a terminal, whose next bytes may never come.
    may_block: bool,
    most_bytes: u64,
    bytes_read: u64,
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, most_bytes: u64) -> Result<Self> {
        let (file, name) = if path == "-" {
            let stdin = same_file::Handle::stdin().and_then(|stdin| stdin.as_file().try_clone());
            (stdin.map(SharedFile::from), "standard input".as_ref())
        } else {
            (SharedFile::open(path), path)
        };
        let file = file.map_err(Error::io(name))?;
        let size = file.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
        let source = Self {
            file,
            name: name.to_owned(),
            limits: Rc::default(),
            may_block: size.is_none(),
            most_bytes,
            bytes_read: 0,
        };
        source.check_size(size.unwrap_or(0))?;
        Ok(source)
    }

    fn check_size(&self, bytes: u64) -> Result<()> {
        if bytes > self.most_bytes {
            let (name, limit) = (self.name.display(), self.most_bytes);
            return Err(Error::input(format!("{name} is larger than the limit of {limit} bytes")));
        }
        Ok(())
    }

    /// Waits until a read will not block, or until one of the limits ends.
    fn wait(&self) -> io::Result<()> {
        let (budget, deadline) = (self.limits.budget.get(), self.limits.deadline.get());
        loop {
            budget
                .map_or(Ok(()), Budget::check)
                .map_err(|stop| io::Error::other(Error::from(stop)))?;
            if !self.may_block || budget.is_none() && deadline.is_none() {
                return Ok(());
            }
            let left = deadline.map_or(POLL_INTERVAL, |end| end - Instant::now());
            match (is_readable(&self.file, left.min(POLL_INTERVAL)), deadline) {
                (Some(true), _) | (None, None) => return Ok(()),
                (Some(false), _) if !left.is_zero() => {}
                _ => return Err(io::ErrorKind::TimedOut.into()),
            }
        }
    }
}

/// Whether bytes or the end of the file come within this time; `None` if the system cannot tell.
#[cfg(unix)]
fn is_readable(file: &File, time: Duration) -> Option<bool> {
    use rustix::event::{PollFd, PollFlags, poll};

    let mut polled = [PollFd::new(file, PollFlags::IN)];
    match poll(&mut polled, Some(&time.try_into().ok()?)) {
        Ok(ready) if !polled[0].revents().contains(PollFlags::NVAL) => Some(ready > 0),
        Err(rustix::io::Errno::INTR) => Some(false),
        _ => None,
    }
}

#[cfg(not(unix))]
fn is_readable(_: &File, _: Duration) -> Option<bool> {
    None
}

/// The library's own errors travel inside `io::Error`.
impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = loop {
            match self.wait().and_then(|()| (&*self.file).read(buffer)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                count => break count?,
            }
        };
        self.bytes_read += count as u64;
        self.check_size(self.bytes_read).map_err(io::Error::other)?;
        Ok(count)
    }
}
