//! The readers of edge lists, position lists and plans.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nimbase::fuzzing::files(bytes));
