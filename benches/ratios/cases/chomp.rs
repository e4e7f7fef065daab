//! Chomp: builds, a build beyond memory, and searches that start from what is known.

use std::path::Path;

use fastrand::Rng;

use super::{Case, builds, nimbase};
use crate::Result;
use crate::contender::FRESH_FILE;
use crate::files::make;

const SHAPES: usize = 50_000;

pub fn cases() -> Vec<Case> {
    let thin = ["chomp --to 4x1000", "chomp --to 1000x4", "chomp --to 3x10000"];
    let without_limit = nimbase(&format!("--db {FRESH_FILE} build chomp --to 20x20"));
    vec![
        builds("chomp-18x18", &["chomp --to 18x18", "chomp --to 14x14 --values"], vec![]),
        builds("chomp-20x20", &["chomp --to 20x20 --memory-limit 400MB"], vec![without_limit]),
        builds("chomp-10x42", &["chomp --to 10x42"], vec![]),
        builds("chomp-long", &["chomp --to 6x150", "chomp --to 8x70", "chomp --to 10x48"], vec![]),
        builds("chomp-thin", &thin, vec![]),
        Case {
            name: "chomp-from-a-table".into(),
            own: vec![nimbase("--db 17x17.db query chomp:17x18")],
            rivals: vec![nimbase("--db 17x17.db query chomp:17x18 --source search")],
            turns_a_round: 1,
            prepare: |folder| make(folder, "--db 17x17.db build chomp --to 17x17"),
        },
        Case {
            name: "chomp-batch".into(),
            own: vec![nimbase("query --input shapes.txt --source search --format json")],
            rivals: vec![],
            turns_a_round: 1,
            prepare: random_shapes,
        },
    ]
}

/// Shapes within 10x20.
fn random_shapes(folder: &Path) -> Result<()> {
    let (mut rng, mut text) = (Rng::with_seed(1974), String::new());
    for _ in 0..SHAPES {
        let mut rows: Vec<u8> = (0..10).map(|_| rng.u8(1..=20)).collect();
        rows.sort_by(|a, b| b.cmp(a));
        let rows: Vec<String> = rows.iter().map(u8::to_string).collect();
        text += &format!("chomp:{}\n", rows.join(","));
    }
    Ok(std::fs::write(folder.join("shapes.txt"), text)?)
}
