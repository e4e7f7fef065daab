//! Limits hold, whether the user or the system sets them.
#![cfg(target_os = "linux")]

use std::thread::sleep;
use std::time::Duration;

use crate::support::{Run, Sandbox, finish, moves};

/// What `wait4` reports would include the memory of this process, from before the `exec`.
fn peak_memory(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.strip_prefix("Name:\tnimbase\n")?.split_once("VmHWM:")?.1;
    line.split_whitespace().next()?.parse::<u64>().ok().map(|kibibytes| kibibytes * 1024)
}

/// Runs a command, and gives its peak memory too. One that succeeds must last until it is measured.
fn watch(sandbox: &Sandbox, command: &str) -> (Run, u64) {
    let (mut child, mut peak) = (sandbox.start(command), 0);
    while child.try_wait().unwrap().is_none() {
        peak = peak.max(peak_memory(child.id()).unwrap_or(0));
        sleep(Duration::from_millis(1));
    }
    let run = finish(child);
    assert!(run.code != Some(0) || peak > 1_000_000, "`{command}` was not measured");
    (run, peak)
}

#[test]
fn a_short_build_does_not_load_all_of_a_long_unfinished_table() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "0.106 --to 2e7");
    let set_aside = "INSERT INTO checkpoints SELECT id, ruleset, kind, scope FROM catalogue;
                     DELETE FROM catalogue";
    sandbox.execute("games.db", set_aside);
    let (run, peak) = watch(&sandbox, "--db games.db build 0.106 --to 1000 --memory-limit 35MB");
    assert!(run.ok().contains("1,001 heaps"));
    assert!(peak < 35_000_000, "{peak} bytes");
}

#[test]
fn a_resumed_build_stays_within_its_memory_limit() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "0.106 --to 5e6");
    let (run, peak) = watch(&sandbox, "--db games.db build 0.106 --to 6e6 --memory-limit 50MB");
    assert!(run.ok().contains("6,000,001 heaps"));
    assert!(peak < 50_000_000, "{peak} bytes");
}

#[test]
fn a_build_stays_within_its_memory_limit_or_is_refused() {
    let sandbox = Sandbox::new();
    for order in ["nim --to 1e7", "lasker --to 1e7", "grundy --to 1e7", "wythoff --to 4000"] {
        let (run, peak) =
            watch(&sandbox, &format!("--db games.db build {order} --memory-limit 50MB"));
        let is_refused = run.code == Some(1) && run.err.contains("of memory");
        assert!(is_refused || run.code == Some(0), "{order}: {run:?}");
        assert!(peak < 50_000_000, "{order}: {peak} bytes");
    }
}

#[test]
fn a_limit_of_the_system_lowers_the_default() {
    let sandbox = Sandbox::new();
    for limit in ["-v 200000", "-d 200000"] {
        let run = |command: &str| sandbox.shell(&format!("ulimit {limit}; nimbase {command}"));
        run("--db games.db build 'sub(proper-divisors)' --to 2e8").fails(1, "of memory");
        run("query 'sub(1,300000000):900000000'").fails(3, "memory");
        run("query 'sub(1,300000000):900000000' --memory-limit 9GB").fails(3, "memory");
        run("query grundy:2e6 --source search").ok();
    }
}

#[test]
fn an_export_of_hours_ends_at_its_time_limit() {
    let sandbox = Sandbox::new();
    for options in ["nim", "kayles --format bfile", "kayles --format sqlite"] {
        let export = format!("export {options} --to 1e12 -o table.out --time-limit 0.2");
        sandbox.run(&export).fails(3, "time limit");
        assert_eq!(sandbox.files(), [""; 0]);
    }
}

#[test]
fn moves_that_leave_many_heaps_count_towards_the_memory_limit() {
    let query = "query 0.{2+}:500 --moves all --limit 0 --memory-limit 8MB --format json";
    let run = Sandbox::new().run(query);
    assert_eq!(run.code, Some(3), "{}", run.err);
    assert!(run.err.contains("whole list of moves") && run.err.contains("memory"), "{}", run.err);
    let answer: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let heaps: usize = moves(&answer).iter().map(|step| step.split('+').count()).sum();
    assert!((10_000..=8_000_000 / size_of::<u64>()).contains(&heaps), "{heaps}");
}

#[test]
fn moves_that_leave_many_heaps_count_towards_the_time_limit() {
    let sandbox = Sandbox::new();
    let long_code = format!("0.{}:9000", "{62+}".repeat(1000));
    for position in [&long_code, "{2+}.0:100000"] {
        for options in ["--source database", "--moves all --format csv", "--misere", "--remoteness"]
        {
            // A run that ignores its limit is killed, however busy the machine is.
            let query =
                format!("ulimit -t 5; nimbase query '{position}' {options} --time-limit 0.1");
            let Run { code, err, .. } = sandbox.shell(&query);
            assert!(matches!(code, Some(0 | 3)), "{options}: {code:?} {err}");
        }
    }
}

#[test]
fn a_huge_heap_without_a_move_is_seen_to_have_none() {
    let sandbox = Sandbox::new();
    // An even number is taken, and the rest must be halved.
    for (heap, has_ended) in [("999999999999999999", true), ("1e18", false)] {
        let run = sandbox
            .shell(&format!("ulimit -t 5; nimbase query '0.[0{{2=}}]:{heap}' --format json"));
        assert!(run.out.contains(&format!("\"ended\":{has_ended}")), "{run:?}");
    }
}

#[test]
fn the_largest_pictures_take_little_memory() {
    let sandbox = Sandbox::new();
    for subject in [
        "chomp:100x100 + chomp:100x100",
        "wythoff:99,99 --moves winning",
        "wythoff --to 700 --table values",
    ] {
        let (run, peak) = watch(&sandbox, &format!("plot {subject} -o a.png --memory-limit 20MB"));
        run.ok();
        assert!((1..30_000_000).contains(&peak), "{subject}: {peak} bytes");
    }
}

#[test]
fn solved_positions_are_saved_and_merged_in_little_memory() {
    let sandbox = Sandbox::new();
    let position = |number: u32| {
        let heaps = (0..14).map(|place| (1 + number / 3_u32.pow(place) % 3).to_string());
        format!("0.75:{}\n", heaps.collect::<Vec<_>>().join(","))
    };
    sandbox.write("list.txt", (0..25_000).map(position).collect::<String>());
    sandbox.ok("--db other.db query 0.75:9,9,3 --misere --save");
    for command in [
        "--db games.db query --input list.txt --misere --save --format outcome",
        "--db other.db merge games.db",
        "--db other.db pack -o packed.db",
    ] {
        let (run, peak) = watch(&sandbox, &format!("{command} --memory-limit 12MB"));
        assert!(run.code == Some(0) && peak < 30_000_000, "{command}: {peak} bytes, {}", run.err);
    }
    assert_eq!(sandbox.tables("packed.db")[0]["entries"], 25_001);
}

/// Between them, they use every kind of pool and thread.
const PARALLEL_WORK: [&str; 7] = [
    "query cram:5x6 --source search",
    "query 0.007:60000 --source search",
    "query chomp:11x13 --source search",
    "--db games.db build chomp --to 12x12 --threads 64",
    "--db games.db build chomp --to 3x300",
    "--db games.db build 0.1x --to 300",
    "--db games.db verify --deep",
];

#[test]
fn work_goes_on_with_as_many_threads_as_can_start() {
    let calm = Sandbox::new();
    let expected = PARALLEL_WORK.map(|command| calm.ok(command));
    // No thread can start with a stack that is larger than the address space.
    for limit in ["ulimit -v 250000", "ulimit -d 100000", "export RUST_MIN_STACK=999999999999999"] {
        let sandbox = Sandbox::new();
        for (command, expected) in PARALLEL_WORK.iter().zip(&expected) {
            let script =
                format!("{limit}; RAYON_NUM_THREADS=64 nimbase {command} --time-limit 600");
            assert_eq!(&sandbox.shell(&script).ok(), expected, "{script}");
        }
    }
}

#[test]
fn every_write_past_a_limit_on_file_size_ends_with_a_message() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "kayles --to 999; grundy --to 9999");
    let before = sandbox.tables("games.db");
    for command in [
        "query 0.007:30000 --save",
        "remove kayles",
        "plot grundy --to 999 -o plot.svg",
        "export grundy > rows.csv",
        "query nim:9999 --moves all > moves.txt",
    ] {
        sandbox
            .shell(&format!("ulimit -f 2; nimbase --db games.db {command}"))
            .fails(1, "nimbase: ");
        assert_eq!(sandbox.tables("games.db"), before, "{command}");
    }
}

#[test]
fn the_blocks_of_all_tables_count_towards_the_memory_limit() {
    let sandbox = Sandbox::new();
    let mut lines = String::new();
    for step in 1..=5 {
        // With so large a move, no period is proved within the table.
        let game = format!("sub(1..{},100000000)", 1000 + step);
        sandbox.build("games.db", &format!("'{game}' --to 4e6"));
        lines.extend((0..4_000_000).step_by(2000).map(|heap| format!("{game}:{heap}\n")));
    }
    sandbox.write("list.txt", lines);
    let peak = |limit| {
        let query = "--db games.db query --input list.txt --format outcome --memory-limit";
        let (run, peak) = watch(&sandbox, &format!("{query} {limit}"));
        assert_eq!(run.ok().lines().count(), 10_000);
        peak
    };
    let (small, large) = (peak("10MB"), peak("1GB"));
    assert!(small + 20_000_000 < large, "{small} and {large} bytes");
}
