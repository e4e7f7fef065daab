//! The notation of positions and moves.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nimbase::fuzzing::notation(bytes));
