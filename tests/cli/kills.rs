//! `kill -9` at any moment of a write leaves a valid file, and the same command then finishes.
//!
//! `NIMBASE_KILLS=200` kills each command that many times in place of the usual few.

use std::thread::sleep;
use std::time::Instant;

use crate::support::{Sandbox, finish};

const KILLS: u32 = 6;

/// Between them, they write every kind of table.
const WRITES: [&str; 13] = [
    "build chomp --to 14x14",
    "build 0.104 --to 6e5 --memory-limit 35MB",
    "build 0.3F --to 1000",
    "build fibonacci-nim --to 300",
    "build 0.07 --misere --to 30",
    "build 0.644 --misere --to 1e4",
    "build 'graph(ring)' --edges ring.csv --cycles",
    "build 'node-kayles(path)' --edges path.csv",
    "build cram --to 4x6",
    "query cram:3x9 --save",
    "query wythoff:20,31 --misere --save",
    "merge other.db",
    "remove grundy",
];

fn chain(nodes: u32) -> String {
    (1..nodes).map(|node| format!("v{node},v{}\n", node - 1)).collect()
}

#[test]
fn a_killed_write_loses_nothing_and_can_be_run_again() {
    let kills = std::env::var("NIMBASE_KILLS").map_or(KILLS, |count| count.parse().unwrap());
    let sandbox = Sandbox::new();
    sandbox.write("ring.csv", chain(5000) + "v1,v4999\n");
    sandbox.write("path.csv", chain(20));
    sandbox.build("start.db", "kayles --to 999; grundy --to 99999");
    // The file starts in format 1, so the writes also migrate it.
    sandbox.execute("start.db", "PRAGMA user_version = 1");
    sandbox.build("other.db", "kayles --misere --to 200; cram --to 4x5; grundy --to 2e5");
    let (mut rng, mut interrupted) = (fastrand::Rng::with_seed(1949), 0);
    for write in WRITES {
        let command = format!("--db games.db {write}");
        sandbox.copy("start.db", "games.db");
        let clock = Instant::now();
        sandbox.ok(&command);
        let (time, expected) = (clock.elapsed(), sandbox.tables("games.db"));
        for _ in 0..kills {
            sandbox.copy("start.db", "games.db");
            let mut child = sandbox.start(&command);
            sleep(time.mul_f64(rng.f64()));
            child.kill().unwrap();
            interrupted += u32::from(finish(child).signal.is_some());

            sandbox.ok("--db games.db verify");
            assert!(sandbox.ok("--db games.db info").contains("0.77 values"), "{write}");
            if sandbox.tables("games.db") != expected {
                sandbox.ok(&command);
                assert_eq!(sandbox.tables("games.db"), expected, "{write}");
            }
        }
    }
    println!("{interrupted} runs were killed before they ended");
    assert!(interrupted > 0);
}
