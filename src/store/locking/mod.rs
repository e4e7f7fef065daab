//! Locks that stay right when the process holds another copy of SQLite, such as Python's.
//!
//! SQLite uses POSIX locks, which belong to the process. So two copies do not exclude each other,
//! and closing any descriptor of a file drops the locks of both. See section 2.2 of
//! <https://www.sqlite.org/howtocorrupt.html>.
//!
//! - [`vfs`] takes the same locks as SQLite, but for one open file description. They exclude
//!   everybody else, in this process too, and no other `close` drops them.
//! - [`SharedFile`] closes a descriptor only when that drops nobody's lock. Every file that may be
//!   a database is opened through it.
//!
//! Such locks exist on Linux and macOS. Elsewhere on Unix, SQLite keeps its own. On Windows a lock
//! belongs to its handle, so none of this is needed.

#![allow(unsafe_code, reason = "a VFS, range locks and fork handlers have only C interfaces")]

mod ranges;
mod shared_file;
mod vfs;

pub use shared_file::{SharedFile, is_same_file};
pub use vfs::connect;
