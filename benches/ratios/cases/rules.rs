//! Subtraction games, long codes, and the summary of a survey.

use super::{Case, builds, lookup};
use crate::files::make;

pub fn cases() -> Vec<Case> {
    let long_code = format!("0.{}{}", "0".repeat(999), "7".repeat(1001));
    let fresh = |order: &str| builds("", &[order], vec![]).own;
    vec![
        // Ten times the heaps should take ten times as long.
        builds("primes", &["sub-primes --to 1e7"], fresh("sub-primes --to 1e6")),
        builds("squares", &["sub-squares --to 1e6 --threads 1", "sub-squares --to 1e6"], vec![]),
        builds("long-code", &[&format!("{long_code} --to 10000")], vec![]),
        Case {
            prepare: |folder| make(folder, "--db survey.db build 0.xxx --to 20000"),
            ..lookup("summary", "--db survey.db summary --format csv", vec![])
        },
    ]
}
