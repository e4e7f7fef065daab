//! Killed processes, full disks and other processes on the same file.

use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Sandbox, finish};

/// Long enough for several commits each.
const ORDERS: [&str; 3] = ["grundy --to 4e6", "chomp --to 17x18", "chomp --to 4x600"];

/// How long a command takes, which only spreads the moments of the kills.
fn duration(sandbox: &Sandbox, arguments: &str) -> Duration {
    let start = Instant::now();
    sandbox.ok(arguments);
    start.elapsed()
}

fn kill_within(sandbox: &Sandbox, arguments: &str, time: Duration, rng: &mut Rng) {
    let mut child = sandbox.start(arguments);
    sleep(time.mul_f64(rng.f64()));
    child.kill().unwrap();
    child.wait().unwrap();
}

fn saved_blocks(sandbox: &Sandbox, file: &str) -> u32 {
    let connection = sandbox.sqlite(file);
    connection.busy_timeout(Duration::from_secs(600)).unwrap();
    connection.query_row("SELECT count(*) FROM blocks", [], |row| row.get(0)).unwrap()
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
        let time = duration(&sandbox, &format!("--db calm.db build {order}"));
        let mut saved = 0;
        for _ in 0..4 {
            kill_within(&sandbox, &format!("--db killed.db build {order}"), time, &mut rng);
            assert_answers(&sandbox, "killed.db");
            sandbox.ok("--db killed.db verify");
            assert!(std::mem::replace(&mut saved, saved_blocks(&sandbox, "killed.db")) <= saved);
        }
        sandbox.build("killed.db", order);
    }
    assert_eq!(sandbox.tables("killed.db"), sandbox.tables("calm.db"));
}

#[test]
fn a_killed_merge_or_pack_is_all_or_nothing() {
    let (sandbox, mut rng) = (Sandbox::new(), Rng::with_seed(1902));
    sandbox.build("source.db", "nim --to 3e6; chomp --to 15x15; kayles --to 999");
    with_kayles(&sandbox, "start.db");
    let (before, after) = (sandbox.tables("start.db"), sandbox.tables("source.db"));
    for command in ["--db target.db merge source.db", "--db source.db pack -o target.db"] {
        sandbox.copy("start.db", "target.db");
        let time = duration(&sandbox, command);
        for _ in 0..15 {
            sandbox.copy("start.db", "target.db");
            kill_within(&sandbox, command, time, &mut rng);
            assert_answers(&sandbox, "target.db");
            assert!([&before, &after].contains(&&sandbox.tables("target.db")));
            sandbox.ok("--db target.db verify");
            sandbox.ok(command);
            assert_eq!(sandbox.tables("target.db"), after);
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

/// A build of many minutes, once it has saved something.
fn long_build(sandbox: &Sandbox, order: &str) -> Child {
    with_kayles(sandbox, "games.db");
    let saved = saved_blocks(sandbox, "games.db");
    let mut child = sandbox.start(&format!("--db games.db build {order}"));
    while saved_blocks(sandbox, "games.db") == saved {
        assert!(child.try_wait().unwrap().is_none(), "{:?}", finish(child));
        sleep(Duration::from_millis(50));
    }
    child
}

#[test]
fn a_signal_stops_a_build_cleanly() {
    for (signal, code, order) in
        [("INT", 130, "grundy --to 3e8"), ("TERM", 143, "chomp --to 19x20")]
    {
        let sandbox = Sandbox::new();
        let child = long_build(&sandbox, order);
        sandbox.shell(&format!("kill -{signal} {}", child.id())).ok();
        finish(child).fails(code, "the work so far is saved");
        assert_eq!(sandbox.files(), ["games.db"]);
        sandbox.ok("--db games.db verify");
        let is_unfinished = sandbox.ok("--db games.db info").contains("unfinished");
        assert_eq!(is_unfinished, order.starts_with("chomp"));
        sandbox
            .run("--db games.db query chomp:5,3,2 --source database")
            .fails(3, "not in the database");
    }
}

#[test]
fn a_signal_leaves_no_half_of_an_export() {
    let sandbox = Sandbox::new();
    let child = sandbox.start("export nim --to 1e12 -o table.csv");
    while sandbox.files().is_empty() {
        sleep(Duration::from_millis(10));
    }
    sandbox.shell(&format!("kill -TERM {}", child.id())).ok();
    finish(child).fails(143, "interrupted");
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn queries_answer_during_a_build() {
    let sandbox = Sandbox::new();
    let mut child = long_build(&sandbox, "grundy --to 3e8");
    let entries = || sandbox.tables("games.db")[1]["entries"].as_u64().unwrap();
    let (mut last, mut commits) = (entries(), 0);
    let mut answers: Vec<(u64, Value)> = Vec::new();
    while commits < 4 {
        // The newest heap lies in the block that the next commit rewrites.
        answers.push((
            last - 1,
            sandbox.json(&format!("--db games.db query grundy {} --source database", last - 1)),
        ));
        commits += u32::from(std::mem::replace(&mut last, entries()) < last);
    }
    child.kill().unwrap();
    child.wait().unwrap();
    answers.dedup();
    for (heap, during) in answers {
        assert_eq!(during, sandbox.json(&format!("--db games.db query grundy {heap}")));
    }
}

#[test]
fn two_builders_on_one_file_both_finish() {
    let sandbox = Sandbox::new();
    let orders = ["grundy --to 1e6", "chomp --to 15x15", "grundy --to 5e5"];
    let children = orders.map(|order| sandbox.start(&format!("--db shared.db build {order}")));
    children.into_iter().for_each(|child| _ = finish(child).ok());
    sandbox.build("calm.db", &orders.join(";"));
    assert_eq!(sandbox.tables("shared.db"), sandbox.tables("calm.db"));
    assert_eq!(sandbox.files(), ["calm.db", "shared.db"]);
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
        "--db calm.db export nim --format sqlite -o games.db",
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

#[test]
fn an_open_tablebase_sees_what_is_built_later() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "a,b\n");
    sandbox.build("games.db", "0.16 --to 4e5; graph-g --edges moves.csv");
    let mut tablebase = nimbase::Tablebase::open(sandbox.path("games.db")).unwrap();
    let mut query = nimbase::Query::default();
    query.sources = nimbase::Sources::Database;
    let mut values = || {
        ["0.16:1e9", "graph(g):a"].map(|position| {
            tablebase.query(&position.parse().unwrap(), &query).unwrap().value.map(|value| value.0)
        })
    };
    assert_eq!(values(), [None, Some(1)]);
    sandbox.write("moves.csv", "b,a\n");
    sandbox.build("games.db", "0.16 --to 1e6; graph-g --edges moves.csv --replace");
    assert_eq!(values(), [sandbox.json("--db games.db query 0.16:1e9")["value"].as_u64(), Some(0)]);
}

#[test]
fn a_signal_ends_the_wait_for_a_reader() {
    let sandbox = Sandbox::new();
    with_kayles(&sandbox, "games.db");
    let reader = sandbox.sqlite("games.db");
    reader.execute_batch("BEGIN").unwrap();
    reader.query_row("SELECT count(*) FROM blocks", [], |_| Ok(())).unwrap();
    let build = sandbox.start("--db games.db build grundy --to 99");
    while !sandbox.path("games.db-lock").exists() {
        sleep(Duration::from_millis(5));
    }
    sandbox.shell(&format!("kill -TERM {}", build.id())).ok();
    finish(build).fails(143, "interrupted");
}
