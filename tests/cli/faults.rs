//! Killed processes and full disks.

use std::thread::sleep;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::support::{Sandbox, finish};

const ORDERS: [&str; 3] = ["grundy --to 4e6", "chomp --to 17x18", "chomp --to 4x600"];

/// How long a command takes, which only spreads the moments of the kills.
fn duration(sandbox: &Sandbox, arguments: &str) -> Duration {
    let start = Instant::now();
    sandbox.ok(arguments);
    start.elapsed()
}

/// Kills the command at a random moment, and says whether it was still running then.
fn kill_within(sandbox: &Sandbox, arguments: &str, time: Duration, rng: &mut Rng) -> bool {
    let mut child = sandbox.start(arguments);
    sleep(time.mul_f64(rng.f64()));
    child.kill().unwrap();
    finish(child).signal.is_some()
}

fn with_kayles(sandbox: &Sandbox, file: &str) {
    sandbox.build(file, "kayles --to 999");
}

fn assert_answers(sandbox: &Sandbox, file: &str) {
    assert_eq!(
        sandbox.json(&format!("--db {file} query kayles:1,11 --source database"))["value"],
        7
    );
}

#[test]
fn a_killed_build_loses_no_commit_and_ends_with_the_same_digest() {
    let (sandbox, mut rng) = (Sandbox::new(), Rng::with_seed(1901));
    ["calm.db", "killed.db"].iter().for_each(|file| with_kayles(&sandbox, file));
    for order in ORDERS {
        let mut time = duration(&sandbox, &format!("--db calm.db build {order}"));
        let (mut kills, mut saved) = (0, 0);
        sandbox.copy("killed.db", "start.db");
        while kills < 3 {
            if kill_within(&sandbox, &format!("--db killed.db build {order}"), time, &mut rng) {
                kills += 1;
                assert_answers(&sandbox, "killed.db");
                sandbox.ok("--db killed.db verify");
                let before = std::mem::replace(&mut saved, sandbox.block_count("killed.db"));
                assert!(before <= saved);
            } else {
                // The build ended first, which shows nothing.
                sandbox.copy("start.db", "killed.db");
                (time, saved) = (time / 2, 0);
            }
        }
        sandbox.build("killed.db", order);
    }
    assert_eq!(sandbox.tables("killed.db"), sandbox.tables("calm.db"));
}

#[test]
fn what_a_killed_build_had_committed_answers_and_grows() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.long_build("exec nimbase --db games.db build 0.007 --to 3e7");
    child.kill().unwrap();
    assert_eq!(finish(child).signal, Some(9));
    let last: u64 = sandbox.tables("games.db")[0]["to"].as_str().unwrap().parse().unwrap();
    sandbox.ok(&format!("--db games.db query 0.007:{last} --source database"));
    let orders = format!("kayles --to 999; 0.007 --to {}", last + 5000);
    ["games.db", "calm.db"].iter().for_each(|file| sandbox.build(file, &orders));
    assert_eq!(sandbox.tables("games.db"), sandbox.tables("calm.db"));
}

#[test]
fn a_killed_merge_or_pack_is_atomic() {
    let (sandbox, mut rng) = (Sandbox::new(), Rng::with_seed(1902));
    sandbox.build("source.db", "nim --to 3e6; chomp --to 15x15; kayles --to 999");
    with_kayles(&sandbox, "start.db");
    let (before, after) = (sandbox.tables("start.db"), sandbox.tables("source.db"));
    for command in ["--db target.db merge source.db", "--db source.db pack -o target.db"] {
        sandbox.copy("start.db", "target.db");
        let time = duration(&sandbox, command);
        // Only a kill in the middle of the writing counts. It leaves a journal or a temporary file.
        let is_leftover = |name: &String| name.ends_with("-journal") || name.ends_with(".tmp");
        let (mut attempts, mut cut_writes) = (0, 0);
        while cut_writes < 4 {
            attempts += 1;
            assert!(attempts < 300, "no kill came while `{command}` was writing");
            sandbox.copy("start.db", "target.db");
            kill_within(&sandbox, command, time, &mut rng);
            cut_writes += u32::from(sandbox.files().iter().any(is_leftover));
            assert_answers(&sandbox, "target.db");
            assert!([&before, &after].contains(&&sandbox.tables("target.db")));
            sandbox.ok("--db target.db verify");
            sandbox.ok(command);
            assert_eq!(sandbox.tables("target.db"), after);
            assert!(!sandbox.files().iter().any(is_leftover), "{:?}", sandbox.files());
        }
    }
}

#[test]
fn a_reader_rolls_back_the_journal_of_a_killed_writer() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "kayles --to 999; nim --to 1e6");
    let writer = sandbox.sqlite("games.db");
    writer
        .execute_batch("PRAGMA cache_size = 1; BEGIN; UPDATE blocks SET payload = zeroblob(5000)")
        .unwrap();
    // The two files as a kill at this moment would leave them.
    sandbox.shell("cp games.db killed.db && cp games.db-journal killed.db-journal").ok();
    assert_answers(&sandbox, "killed.db");
    assert!(!sandbox.path("killed.db-journal").exists());
    sandbox.ok("--db killed.db verify");
}

#[test]
fn a_write_that_finds_no_room_loses_nothing() {
    let sandbox = Sandbox::new();
    with_kayles(&sandbox, "games.db");
    sandbox.build("calm.db", "kayles --to 999; nim --to 1e6");
    let before = sandbox.tables("games.db");
    // A limit on file size fails a write part-way, as a full disk does, and needs no mount.
    for command in [
        "--db games.db build nim --to 1e6",
        "--db games.db merge calm.db",
        "--db calm.db pack -o games.db",
        "--db calm.db export nim --format sqlite -o plain.db",
    ] {
        sandbox.shell(&format!("ulimit -f 200; nimbase {command}")).fails(1, "disk");
        assert_answers(&sandbox, "games.db");
        assert_eq!(sandbox.tables("games.db")[0], before[0]);
        assert_eq!(sandbox.files(), ["calm.db", "games.db"]);
    }
    sandbox.build("games.db", "nim --to 1e6");
    assert_eq!(sandbox.tables("games.db"), sandbox.tables("calm.db"));
    if cfg!(target_os = "linux") {
        sandbox.run("export nim --to 1e6 -o /dev/full").fails(1, "No space left");
    }
}
