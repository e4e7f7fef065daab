//! The parts of running a statement that rusqlite has no safe interface for.

#![allow(unsafe_code, reason = "a virtual table is a C struct, and the heap limit a C call")]

mod heap_limit;
mod tables;

pub use self::heap_limit::HeapLimit;
pub use self::tables::register_tables;
