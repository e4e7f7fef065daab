//! The parser of rules, and their fast solvers against the plain evaluator.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nimbase::fuzzing::rules(bytes));
