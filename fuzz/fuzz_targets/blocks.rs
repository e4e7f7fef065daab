//! The decoders of blocks.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nimbase::fuzzing::blocks(bytes));
