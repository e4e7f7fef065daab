//! The parts of SQLite that rusqlite has no safe interface for.

#![allow(unsafe_code, reason = "a virtual table is a C struct, and memory is set by C calls")]

mod memory;
mod tables;

pub use self::memory::HeapLimit;
#[cfg(feature = "cli")]
pub use self::memory::allocate_on_demand;
pub use self::tables::register_tables;
