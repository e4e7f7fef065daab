//! Rules in one line, beside the same rules in Python and in C, and how their tables grow.

use std::path::Path;

use super::{Case, builds, nimbase};
use crate::Result;
use crate::contender::{Contender, FRESH_FILE};

/// The names of the cases that have those two rivals start so.
pub const OWN_RULE: &str = "rule-";

const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/own_rules/memoised.py");
const C: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/own_rules/loops.c");

/// Each rule's name in the rivals, its text, and its bound. None is a window or a ray, so all take
/// the general path.
const RULES: [(&str, &str, u32); 9] = [
    ("few", "n -> n - k for k in {1, 3, 4}", 5_000_000),
    ("divide", "n -> n/d for d in 2..6 if n > 0", 5_000_000),
    ("squares", "n -> n - k^2 for k in 1..isqrt(n)", 200_000),
    ("condition", "n -> n - k for k in 1..n if k % 3 != n % 3", 12_000),
    ("split", "n -> [n - 2*k, n - k] for k in 1..n/2", 12_000),
    ("divisor", "n -> n - d for d in divisors(n)", 300_000),
    ("no_repeat", "(n, last) -> (n - k, k) for k in 1..n if k != last", 400),
    ("doubling", "(n, most) -> (n - k, 2*k) for k in 1..min(n, most)", 400),
    ("two_of_four", "{a, b, c, d} -> {x, y, c, d} for x in 0..a - 1 for y in 0..b - 1", 21),
];

const HALF: &str = "'rule(n -> n - k for k in 1..n/2)'";
const WYTHOFF: &str = "'rule({a, b} -> {a - k, b} for k in 1..a; \
                       {a, b} -> {a - k, b - k} for k in 1..min(a, b))'";
const THREE_HEAPS: &str = "'rule({a, b, c} -> {a - k, b, c} for k in 1..a; \
                           {a, b, c} -> {a - k, b - k, c} for k in 1..min(a, b); \
                           {a, b, c} -> {a - k, b - k, c - k} for k in 1..min(a, b, c))'";

pub fn cases() -> Vec<Case> {
    let fresh = |order: &str| vec![nimbase(&format!("--db {FRESH_FILE} build {order}"))];
    let growth = [
        // Ten times the heaps should take ten times as long.
        builds("growth-window", &[&format!("{HALF} --to 1e7")], fresh(&format!("{HALF} --to 1e6"))),
        builds("growth-rays", &[&format!("{WYTHOFF} --to 4000")], fresh("wythoff --to 4000")),
        builds("growth-three-heaps", &[&format!("{THREE_HEAPS} --to 300")], Vec::new()),
    ];
    RULES.into_iter().map(beside_python_and_c).chain(growth).collect()
}

fn beside_python_and_c((name, text, bound): (&str, &str, u32)) -> Case {
    let (order, bound) = (format!("'rule({text})' --to {bound}"), &bound.to_string());
    let python = Contender::new("python3", &[PYTHON, name, bound]);
    let c = Contender::new("env", &["./loops", name, bound]);
    let name = format!("{OWN_RULE}{}", name.replace('_', "-"));
    let case = builds(&name, &[&format!("{order} --threads 1"), &order], vec![python, c]);
    Case { prepare: compile_loops, ..case }
}

fn compile_loops(folder: &Path) -> Result<()> {
    Contender::new("cc", &["-O2", "-o", "loops", C]).run(folder).map(drop)
}
