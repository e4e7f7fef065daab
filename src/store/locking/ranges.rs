//! Locks on ranges of bytes that belong to an open file description.

use std::ffi::c_int;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;

#[cfg(any(target_os = "linux", target_os = "android", target_os = "macos"))]
use libc::{F_OFD_GETLK, F_OFD_SETLK};

// Other systems refuse these commands, as does a file system that lacks such locks.
#[cfg(not(any(target_os = "linux", target_os = "android", target_os = "macos")))]
const F_OFD_GETLK: c_int = -1;
#[cfg(not(any(target_os = "linux", target_os = "android", target_os = "macos")))]
const F_OFD_SETLK: c_int = -1;

pub type Bytes = Range<libc::off_t>;

/// The bytes that SQLite locks. A writer holds this one to keep new readers away.
pub const PENDING: Bytes = 1 << 30..(1 << 30) + 1;
/// The only writer holds this one.
pub const RESERVED: Bytes = PENDING.end..PENDING.end + 1;
/// Readers share these, and a writer takes them to change the file.
pub const SHARED: Bytes = RESERVED.end..RESERVED.end + 510;
pub const WHOLE_FILE: Bytes = 0..libc::off_t::MAX;

#[derive(Clone, Copy)]
pub enum Lock {
    Read = libc::F_RDLCK as isize,
    Write = libc::F_WRLCK as isize,
    None = libc::F_UNLCK as isize,
}

/// Sets the lock without waiting. It fails with `WouldBlock` if another one is in the way.
pub fn set(file: &File, lock: Lock, bytes: Bytes) -> io::Result<()> {
    control(file, F_OFD_SETLK, lock, bytes).map(drop).map_err(|error| match error.kind() {
        io::ErrorKind::PermissionDenied => io::ErrorKind::WouldBlock.into(),
        _ => error,
    })
}

/// Whether anybody else, in any process, has a lock on some of these bytes.
pub fn is_locked(file: &File, bytes: Bytes) -> io::Result<bool> {
    control(file, F_OFD_GETLK, Lock::Write, bytes)
        .map(|found| c_int::from(found.l_type) != Lock::None as c_int)
}

fn control(file: &File, command: c_int, lock: Lock, bytes: Bytes) -> io::Result<libc::flock> {
    // SAFETY: The fields are integers, and their order differs between systems.
    let mut request: libc::flock = unsafe { std::mem::zeroed() };
    (request.l_type, request.l_whence) = (lock as _, libc::SEEK_SET as _);
    (request.l_start, request.l_len) = (bytes.start, bytes.end - bytes.start);
    // SAFETY: The descriptor is open, and both commands take a pointer to one `flock`.
    match unsafe { libc::fcntl(file.as_raw_fd(), command, &raw mut request) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(request),
    }
}
