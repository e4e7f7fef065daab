//! SQLite's own memory: keeping it within a limit, and taking it only when it is needed.

use std::sync::Mutex;

use bytesize::ByteSize;
use rusqlite::ffi;

use crate::base::threads::locked;

/// SQLite has one limit for the whole process, so it is the sum of those of all running statements.
static TOTAL: Mutex<i64> = Mutex::new(0);

/// No machine has this much, and the sum of many such limits cannot overflow.
const LARGEST: ByteSize = ByteSize::tib(256);

/// While it lives, SQLite fails to allocate much more than it had before.
pub struct HeapLimit(i64);

impl HeapLimit {
    pub fn allow(more: ByteSize) -> Self {
        // SAFETY: it takes no argument, and reads a counter under SQLite's own mutex.
        let used = unsafe { ffi::sqlite3_memory_used() };
        let share = used + more.min(LARGEST).0.cast_signed();
        change_total(share);
        Self(share)
    }
}

impl Drop for HeapLimit {
    fn drop(&mut self) {
        change_total(-self.0);
    }
}

fn change_total(change: i64) {
    let mut total = locked(&TOTAL);
    *total += change;
    // SAFETY: any thread may call it with any number. 0 means no limit.
    unsafe { ffi::sqlite3_hard_heap_limit64(*total) };
}

/// By default each connection first touches dozens of pages, which is a tenth of the time of a
/// process that makes one lookup. No other thread may be using SQLite, and once one has, this does
/// nothing.
#[cfg(feature = "cli")]
pub fn allocate_on_demand() {
    use std::ffi::{c_int, c_void};
    let (no_buffer, none) = (std::ptr::null_mut::<c_void>(), 0 as c_int);
    let (slot_bytes, slots): (c_int, c_int) = (1200, 12);
    // SAFETY: these are the arguments that the two options take.
    unsafe {
        ffi::sqlite3_config(ffi::SQLITE_CONFIG_PAGECACHE, no_buffer, none, none);
        ffi::sqlite3_config(ffi::SQLITE_CONFIG_LOOKASIDE, slot_bytes, slots);
    }
}
