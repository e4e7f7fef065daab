//! Ctrl-C, SIGTERM and SIGHUP.

use std::thread::sleep;
use std::time::Duration;

use crate::support::{Sandbox, finish};

/// Tests in the background or under `nohup` inherit ignored signals, which nimbase would respect.
const RESET: &str = if cfg!(target_os = "linux") { "env --default-signal" } else { "" };

#[test]
fn a_build_saves_its_work_and_then_dies_of_the_signal() {
    for (name, number, order) in [("INT", 2, "0.007 --to 3e7"), ("TERM", 15, "chomp --to 19x20")] {
        let sandbox = Sandbox::new();
        let child =
            sandbox.long_build(&format!("exec {RESET} nimbase --db games.db build {order}"));
        sandbox.signal(&child, name);
        let run = finish(child);
        // A shell's loop goes on after a command that merely exits with 130.
        assert_eq!(run.signal, Some(number));
        run.fails(128 + number, "the work so far is saved");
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
    let export = format!("exec {RESET} nimbase export nim --to 1e12 -o table.csv");
    let hang_up = cfg!(target_os = "linux").then_some(("HUP", 129));
    for (name, code) in [("TERM", 143)].into_iter().chain(hang_up) {
        let sandbox = Sandbox::new();
        let child = sandbox.command("sh").args(["-c", &export]).spawn().unwrap();
        while sandbox.files().is_empty() {
            sleep(Duration::from_millis(10));
        }
        sandbox.signal(&child, name);
        finish(child).fails(code, "interrupted");
        assert_eq!(sandbox.files(), [""; 0]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_that_the_parent_ignores_stays_ignored() {
    let sandbox = Sandbox::new();
    let build = "trap '' INT HUP; exec nimbase --db games.db build 0.007 --to 3e7 --time-limit 3";
    let child = sandbox.long_build(build);
    sandbox.signal(&child, "INT");
    sandbox.signal(&child, "HUP");
    finish(child).fails(3, "time limit");
}

#[test]
fn a_signal_ends_the_wait_for_a_reader() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "kayles --to 999");
    let reader = sandbox.sqlite("games.db");
    reader.execute_batch("BEGIN").unwrap();
    reader.query_row("SELECT count(*) FROM blocks", [], |_| Ok(())).unwrap();
    let build = sandbox.start("--db games.db build grundy --to 99");
    while !sandbox.path("games.db-lock").exists() {
        sleep(Duration::from_millis(5));
    }
    sandbox.signal(&build, "TERM");
    finish(build).fails(143, "interrupted");
}
