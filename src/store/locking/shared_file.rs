//! Descriptors that are closed only when that drops no lock of this process.
//!
//! Seeing that a file has no lock is not enough, since another thread may take one just then. A
//! write lock rules that out, but readers should not take one. So a reader's descriptor is kept
//! for the next reader, until its file is deleted or newer ones crowd it out.

use std::cell::Cell;
use std::fs::{self, File, Metadata};
use std::io::{self, Seek};
use std::ops::Deref;
use std::os::fd::{AsRawFd, IntoRawFd};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use super::ranges::{self, Lock, PENDING, WHOLE_FILE};
use crate::store::frame::SQLITE_MAGIC;

/// How many unused descriptors are kept, besides those of files that somebody has locked.
const MOST_KEPT: usize = 8;

/// Every descriptor of a regular file, the least recently opened first.
static DESCRIPTORS: Mutex<Vec<Descriptor>> = Mutex::new(Vec::new());

/// An open file that may be a database, on which another SQLite in this process may hold locks.
pub struct SharedFile {
    file: Arc<File>,
    // Declared last, so that it finds the descriptor unused.
    _closer: Closer,
}

struct Descriptor {
    file: Arc<File>,
    path: PathBuf,
    is_writable: bool,
    /// A writable descriptor of the same file, whose lock covers the closing of both.
    guard: Option<File>,
}

impl SharedFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::reuse_or_open(path, false)
    }

    pub fn open_writable(path: &Path) -> io::Result<Self> {
        Self::reuse_or_open(path, true)
    }

    pub fn create_new(path: &Path) -> io::Result<Self> {
        let mut descriptors = descriptors();
        Ok(Descriptor::new(path, true, File::create_new)?.share(&mut descriptors))
    }

    fn reuse_or_open(path: &Path, is_writable: bool) -> io::Result<Self> {
        let named = fs::metadata(path)?;
        if !named.is_file() {
            return open(path, is_writable).map(Self::from);
        }
        let mut descriptors = descriptors();
        // After `chmod`, only opening the file tells whether that is still allowed.
        let access =
            if is_writable { rustix::fs::Access::WRITE_OK } else { rustix::fs::Access::READ_OK };
        let kept = descriptors.iter().position(|kept| {
            kept.is_unused()
                && kept.is_writable == is_writable
                && kept.file.metadata().is_ok_and(|own| is_same(&own, &named))
                && rustix::fs::access(path, access).is_ok()
        });
        let descriptor = match kept {
            Some(place) => {
                (&*descriptors[place].file).rewind()?;
                Descriptor { path: std::path::absolute(path)?, ..descriptors.remove(place) }
            }
            None => Descriptor::new(path, is_writable, |path| open(path, is_writable))?,
        };
        Ok(descriptor.share(&mut descriptors))
    }

    /// Whether this path still leads to the file.
    pub fn is_at(&self, path: &Path) -> bool {
        is_at(self, path)
    }
}

/// For what is no database, such as a pipe. It is closed as usual.
impl From<File> for SharedFile {
    fn from(file: File) -> Self {
        Self { file: Arc::new(file), _closer: Closer }
    }
}

impl Deref for SharedFile {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

/// Whether two paths lead to one file. Neither is opened.
pub fn is_same_file(one: &Path, other: &Path) -> io::Result<bool> {
    Ok(is_same(&fs::metadata(one)?, &fs::metadata(other)?))
}

fn is_same(one: &Metadata, other: &Metadata) -> bool {
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

fn is_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), fs::metadata(path)), (Ok(own), Ok(named)) if is_same(&own, &named))
}

fn open(path: &Path, is_writable: bool) -> io::Result<File> {
    File::options().read(true).write(is_writable).open(path)
}

fn descriptors() -> MutexGuard<'static, Vec<Descriptor>> {
    static FORK_HANDLERS: Once = Once::new();
    // SAFETY: The handlers are plain functions, which never unwind.
    FORK_HANDLERS.call_once(|| unsafe {
        libc::pthread_atfork(
            Some(before_fork),
            Some(after_fork_in_parent),
            Some(after_fork_in_child),
        );
    });
    DESCRIPTORS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Closes what can be closed, whenever a file goes out of use.
struct Closer;

impl Drop for Closer {
    fn drop(&mut self) {
        let mut descriptors = descriptors();
        let mut unused = descriptors.iter().filter(|descriptor| descriptor.is_unused()).count();
        descriptors.retain_mut(|descriptor| {
            if !descriptor.is_unused() {
                return true;
            }
            let is_crowded_out = unused > MOST_KEPT;
            unused = unused.saturating_sub(1);
            !descriptor.prepare_to_close(is_crowded_out)
        });
    }
}

impl Descriptor {
    fn new<'a>(
        path: &'a Path,
        is_writable: bool,
        open: impl FnOnce(&'a Path) -> io::Result<File>,
    ) -> io::Result<Self> {
        // In the place of a closed standard stream, a database would receive what is printed.
        while is_writable
            && let Ok(filler) = File::open("/dev/null")
            && filler.as_raw_fd() <= libc::STDERR_FILENO
        {
            let _ = filler.into_raw_fd();
        }
        let absolute = std::path::absolute(path)?;
        Ok(Self { file: Arc::new(open(path)?), path: absolute, is_writable, guard: None })
    }

    fn share(self, descriptors: &mut Vec<Self>) -> SharedFile {
        let file = Arc::clone(&self.file);
        descriptors.push(self);
        SharedFile { file, _closer: Closer }
    }

    fn is_unused(&self) -> bool {
        Arc::strong_count(&self.file) == 1
    }

    /// Whether the descriptor is to be closed now. If so, nobody has a lock or can take one first.
    fn prepare_to_close(&mut self, is_crowded_out: bool) -> bool {
        let is_locked = |file| ranges::is_locked(file, WHOLE_FILE).unwrap_or(false);
        if is_locked(&self.file) {
            return false;
        }
        if !self.is_live_database() {
            return true;
        }
        if !self.is_writable && !is_crowded_out {
            return false;
        }
        if !self.is_writable && self.guard.is_none() && is_at(&self.file, &self.path) {
            self.guard = open(&self.path, true).ok();
        }
        let guard = self.guard.as_ref().unwrap_or(&self.file);
        match ranges::set(guard, Lock::Write, PENDING) {
            Ok(()) if is_locked(guard) => {
                let _ = ranges::set(guard, Lock::None, PENDING);
                false
            }
            Ok(()) => true,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => false,
            // This process cannot write the file, or the system lacks such locks.
            Err(_) => is_crowded_out,
        }
    }

    /// Whether SQLite could open the file. It takes an empty one for a new database.
    fn is_live_database(&self) -> bool {
        let mut start = *SQLITE_MAGIC;
        self.file.metadata().is_ok_and(|own| own.is_file() && own.nlink() > 0)
            && self.file.read_at(&mut start, 0).is_ok()
            && start == *SQLITE_MAGIC
    }

    /// Gives the descriptor a description of its own, or else that of an empty file.
    fn reopen(&mut self) {
        self.guard = None;
        let same =
            open(&self.path, self.is_writable).ok().filter(|_| is_at(&self.file, &self.path));
        if let Some(new) = same.or_else(|| File::open("/dev/null").ok()) {
            // SAFETY: Both descriptors are open, and `self.file` goes on owning its number.
            unsafe { libc::dup2(new.as_raw_fd(), self.file.as_raw_fd()) };
            let _ = rustix::io::fcntl_setfd(&self.file, rustix::io::FdFlags::CLOEXEC);
        }
    }
}

thread_local! {
    /// Held across `fork`, so that the child finds the list whole.
    static FORKING: Cell<Option<MutexGuard<'static, Vec<Descriptor>>>> = const { Cell::new(None) };
}

extern "C" fn before_fork() {
    let _ = FORKING.try_with(|held| held.set(Some(descriptors())));
}

extern "C" fn after_fork_in_parent() {
    let _ = FORKING.try_with(Cell::take);
}

/// A child shares its parent's descriptions, and so their locks. It could release those, or keep
/// them alive after the parent's death. It inherits no POSIX lock, so here closing drops none.
extern "C" fn after_fork_in_child() {
    if let Ok(Some(mut descriptors)) = FORKING.try_with(Cell::take) {
        descriptors.iter_mut().for_each(Descriptor::reopen);
    }
}
