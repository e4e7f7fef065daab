//! Repairing and replacing tables loses nothing, even when it is cut short.

use nimbase::{Build, CancelToken, Database, Error, Job, Progress, Stop};

use crate::support::{PAGE, Sandbox};

/// Notes where each run of a solver starts, and can cancel the job at that moment.
#[derive(Default)]
struct Observer {
    starts: Vec<u64>,
    cancel: Option<CancelToken>,
    /// So many runs are not cancelled.
    spared_runs: usize,
}

impl Progress for Observer {
    fn begin(&mut self, task: &str, done: u64, _total: u64) {
        if task.contains(|letter: char| letter.is_ascii_digit()) {
            self.starts.push(done);
            if self.starts.len() > self.spared_runs {
                self.cancel.iter().for_each(CancelToken::cancel);
            }
        }
    }
}

fn build_observed(sandbox: &Sandbox, build: Build, observer: &mut Observer) -> Result<(), Error> {
    let cancel = observer.cancel.clone().unwrap_or_default();
    let mut job = Job::reporting_to(observer);
    job.cancel = cancel;
    Database::at(sandbox.path("games.db")).build(&[build], &mut job).map(drop)
}

/// The index from which each run of the solver went on.
fn solver_starts(sandbox: &Sandbox, ruleset: &str, to: &str) -> Vec<u64> {
    let mut observer = Observer::default();
    build_observed(sandbox, Build::new(ruleset, to).unwrap(), &mut observer).unwrap();
    observer.starts
}

#[track_caller]
fn interrupt(sandbox: &Sandbox, build: Build) {
    let mut observer = Observer { cancel: Some(CancelToken::default()), ..Observer::default() };
    let stopped = build_observed(sandbox, build, &mut observer);
    assert!(matches!(stopped, Err(Error::Stopped(Stop::Interrupted))), "{stopped:?}");
}

#[test]
fn an_interrupted_replacement_or_repair_keeps_the_whole_table() {
    for (ruleset, to, smaller, last_position) in [
        ("grundy", "3e5", "100", "grundy:3e5"),
        ("0.56", "1e6", "100", "0.56:1e18"),
        ("wythoff", "600", "10", "wythoff:600,600+*1"),
        ("chomp", "14x14", "4x4", "chomp:14,14,9,4"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.build("games.db", &format!("{ruleset} --to {to}"));
        let (whole, blocks) = (sandbox.tables("games.db"), sandbox.block_count("games.db"));
        let mut replacement = Build::new(ruleset, smaller).unwrap();
        replacement.replace = true;
        interrupt(&sandbox, replacement);
        assert_eq!(sandbox.tables("games.db"), whole);
        sandbox.ok("--db games.db verify");

        let second = "SELECT start FROM blocks ORDER BY start LIMIT 1 OFFSET 1";
        let damage = format!("UPDATE blocks SET checksum = x'00' WHERE start = ({second})");
        sandbox.execute("games.db", &damage);
        interrupt(&sandbox, Build::new(ruleset, smaller).unwrap());
        assert_eq!(
            (&sandbox.tables("games.db"), sandbox.block_count("games.db")),
            (&whole, blocks)
        );
        solver_starts(&sandbox, ruleset, smaller);
        assert_eq!(sandbox.tables("games.db"), whole);
        sandbox.ok("--db games.db verify");
        sandbox.ok(&format!("--db games.db query {last_position} --source database"));
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_called_damaged_and_is_repaired() {
    let (sandbox, orders) = (Sandbox::new(), "kayles --to 1000; wythoff --to 300");
    sandbox.build("whole.db", orders);
    let bytes = sandbox.read("whole.db");
    for length in [100, PAGE, 20_000, 52_000, 61_000, bytes.len() - 1] {
        sandbox.write("games.db", &bytes[..length]);
        sandbox.run("--db games.db verify").fails(1, "is damaged");
        sandbox.build("games.db", orders);
        assert_eq!(sandbox.tables("games.db"), sandbox.tables("whole.db"));
    }
}

#[test]
fn a_lost_byte_costs_one_block_even_if_the_repair_is_interrupted() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 1e6");
    let (whole, blocks) = (sandbox.tables("games.db"), sandbox.block_count("games.db"));
    sandbox.shell("truncate -s -1 games.db").ok();
    interrupt(&sandbox, Build::new("grundy", "1e6").unwrap());
    assert!(sandbox.block_count("games.db") >= blocks - 1);
    sandbox.ok("--db games.db query grundy:900000 --source database");
    assert!(solver_starts(&sandbox, "grundy", "1e6").iter().all(|&start| start > 990_000));
    assert_eq!(sandbox.tables("games.db"), whole);
}

#[test]
fn no_block_is_lost_with_the_pages_that_lead_to_it() {
    for sql_table in ["blocks", "blocks_by_start", "catalogue", "checkpoints"] {
        let sandbox = Sandbox::new();
        sandbox.build("games.db", "kayles --to 999; grundy --to 2e5; wythoff --to 300");
        let (whole, blocks) = (sandbox.tables("games.db"), sandbox.block_count("games.db"));
        sandbox.overwrite_root_page("games.db", sql_table);
        sandbox.build("games.db", "kayles --to 999");
        assert_eq!(sandbox.block_count("games.db"), blocks, "{sql_table}");
        sandbox.ok("--db games.db verify");
        assert!(solver_starts(&sandbox, "grundy", "2e5").iter().all(|&start| start == 200_001));
        sandbox.build("games.db", "wythoff --to 300");
        assert_eq!((sandbox.tables("games.db"), sandbox.block_count("games.db")), (whole, blocks));
        assert!(!sandbox.ok("--db games.db info").contains("unfinished"));
    }
}

/// A file in which a repair has set a table aside with two gaps, and its tables before that.
fn with_gaps(order: &str) -> (Sandbox, serde_json::Value) {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", &format!("kayles --to 999; {order}"));
    let (whole, blocks) = (sandbox.tables("games.db"), sandbox.block_count("games.db"));
    sandbox.execute("games.db", "DELETE FROM blocks WHERE start IN (8192, 204800)");
    sandbox.overwrite_root_page("games.db", "blocks_by_start");
    let advice = format!("of {} completes", order.replacen(' ', " with ", 1));
    sandbox.run("--db games.db build kayles --to 9").fails(0, &advice);
    sandbox.ok("--db games.db verify");
    assert_eq!(sandbox.block_count("games.db"), blocks - 2);
    (sandbox, whole)
}

#[test]
fn the_blocks_after_a_gap_are_not_computed_again() {
    let (sandbox, whole) = with_gaps("wythoff --to 900");
    assert_eq!(solver_starts(&sandbox, "wythoff", "900"), [8192, 204_800, 406_351]);
    assert_eq!(sandbox.tables("games.db"), whole);
}

#[test]
fn a_shorter_table_that_is_built_or_merged_keeps_the_blocks_past_its_end() {
    for command in ["build grundy --to 5000", "merge short.db"] {
        let (sandbox, whole) = with_gaps("grundy --to 400000");
        let blocks = sandbox.block_count("games.db");
        sandbox.build("short.db", "grundy --to 5000");
        sandbox.ok(&format!("--db games.db {command}"));
        sandbox.ok("--db games.db verify");
        assert_eq!(sandbox.block_count("games.db"), blocks, "{command}");
        assert_eq!(solver_starts(&sandbox, "grundy", "4e5"), [5001, 204_800, 400_001]);
        assert_eq!(sandbox.tables("games.db"), whole);
    }
}

#[test]
fn a_short_table_stays_whole_while_the_gaps_past_its_end_are_filled() {
    for (ruleset, to, short) in [("grundy", "400000", "5000"), ("wythoff", "900", "100")] {
        let (sandbox, whole) = with_gaps(&format!("{ruleset} --to {to}"));
        sandbox.build("games.db", &format!("{ruleset} --to {short}"));
        let cancel = Some(CancelToken::default());
        let mut observer = Observer { cancel, spared_runs: 1, ..Observer::default() };
        let built = build_observed(&sandbox, Build::new(ruleset, to).unwrap(), &mut observer);
        assert!(matches!(built, Ok(()) | Err(Error::Stopped(Stop::Interrupted))), "{built:?}");
        sandbox.ok("--db games.db verify");
        sandbox.build("games.db", &format!("{ruleset} --to {to}"));
        assert_eq!(sandbox.tables("games.db"), whole);
    }
}

#[test]
fn a_catalogue_that_reads_as_empty_is_damage_to_every_command() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "kayles --to 999");
    sandbox.build("other.db", "grundy --to 9");
    let mut bytes = sandbox.read("games.db");
    bytes.copy_within(2 * PAGE..3 * PAGE, PAGE);
    sandbox.write("games.db", bytes);
    for command in ["pack -o new.db", "pack kayles -o new.db", "info", "verify", "merge other.db"] {
        sandbox.run(&format!("--db games.db {command}")).fails(1, "damaged");
    }
    assert_eq!(sandbox.files(), ["games.db", "other.db"]);
}

#[test]
fn the_blocks_of_a_damaged_catalogue_row_are_kept_in_a_copy() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "a,b\n");
    sandbox.build("games.db", "graph-g --edges moves.csv; grundy --to 9");
    let damage = "UPDATE catalogue SET builder = '?' WHERE ruleset = 'graph(g)'";
    sandbox.sqlite("games.db").execute_batch(damage).unwrap();
    let damaged = sandbox.read("games.db");
    sandbox.build("games.db", "kayles --to 9");
    assert!(sandbox.read("games.db.damaged") == damaged);
    assert!(sandbox.ok("--db games.db verify").ends_with("No damage in 3 tables.\n"));
}

#[test]
fn a_stray_block_within_a_valid_one_is_found_and_removed() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 9000");
    let stray =
        "INSERT INTO blocks SELECT table_id, 13, stop, checksum, payload FROM blocks LIMIT 1";
    sandbox.sqlite("games.db").execute_batch(stray).unwrap();
    sandbox.run("--db games.db verify").fails(1, "damaged");
    sandbox.build("games.db", "grundy --to 9000");
    assert_eq!(sandbox.json("--db games.db query grundy:13")["value"], 3);
    sandbox.ok("--db games.db verify");
}

#[test]
fn the_saved_answers_in_valid_blocks_outlive_their_damaged_table() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "kayles --to 999");
    let positions: String = (0..400).map(|n| format!("wythoff:{},{}\n", n / 20, n % 20)).collect();
    sandbox.pipe(&positions, "--db games.db query --input - --misere --save").ok();
    let saved = || sandbox.tables("games.db")[1]["entries"].as_u64().unwrap();
    let before = saved();
    sandbox.execute("games.db", "DELETE FROM blocks WHERE table_id > 1 AND start = 0");
    let report = sandbox.run("--db games.db verify").fails(1, "damaged");
    assert!(report.contains("remove wythoff --table positions"), "{report}");

    sandbox.overwrite_root_page("games.db", "blocks_by_start");
    sandbox.run("--db games.db build kayles --to 9").fails(0, "records cannot be saved");
    assert!((1..before).contains(&saved()));
    sandbox.ok("--db games.db verify --deep");
}

/// A file with each kind of table that no `--to` can build again, and the quotient of its graph.
fn with_unbuildable_tables() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("path.csv", "from,to\na,b\nb,c\nc,d\n");
    sandbox.write("star.csv", "from,to\na,b\na,c\na,d\nd,e\n");
    sandbox.write("cycle.csv", "from,to\na,b\nb,c\nc,a\nc,d\n");
    sandbox.build(
        "games.db",
        "graph-path --edges path.csv; graph-path --misere; graph-loop --edges cycle.csv --cycles; \
         node-kayles(g) --edges star.csv",
    );
    sandbox.ok("--db games.db query wythoff:7,9 --misere --save");
    sandbox.ok("--db games.db query cram:5x5 --save");
    sandbox
}

#[test]
fn graphs_and_saved_searches_outlive_their_catalogue_rows() {
    let sandbox = with_unbuildable_tables();
    sandbox.build("games.db", "grundy --to 9");
    let whole = sandbox.tables("games.db");
    let damage = "UPDATE catalogue SET digest = '', extent = 1 WHERE kind != 'misere-quotient'";
    sandbox.execute("games.db", damage);
    sandbox.build("games.db", "grundy --to 9");
    assert!(sandbox.path("games.db.damaged").exists());
    assert_eq!(sandbox.tables("games.db"), whole);
    sandbox.ok("--db games.db verify --deep");
}

#[test]
fn a_quotient_without_its_graph_is_damage_and_is_never_merged() {
    let sandbox = with_unbuildable_tables();
    sandbox.execute(
        "games.db",
        "DELETE FROM catalogue WHERE ruleset = 'graph(path)' AND kind = 'values';
         DELETE FROM blocks WHERE table_id NOT IN (SELECT id FROM catalogue)",
    );
    sandbox.run("--db games.db verify").fails(1, "damaged");
    sandbox.run("--db other.db merge games.db").fails(1, "lacks the game");
    sandbox.overwrite_root_page("games.db", "blocks_by_start");
    sandbox.build("games.db", "grundy --to 9");
    sandbox.ok("--db games.db verify --deep");
}

#[test]
fn a_damaged_graph_keeps_its_name() {
    let sandbox = with_unbuildable_tables();
    let whole = sandbox.tables("games.db");
    sandbox.execute(
        "games.db",
        "UPDATE blocks SET payload = x'00'
         WHERE start = 1 AND table_id = (SELECT id FROM catalogue WHERE ruleset = 'node-kayles(g)')",
    );
    let build = |file| sandbox.run(&format!("--db games.db build node-kayles(g) --edges {file}"));
    build("cycle.csv").fails(1, "has a different node-kayles(g)");
    build("star.csv").fails(0, "repairing");
    assert_eq!(sandbox.tables("games.db"), whole);
}

#[test]
fn a_repair_does_not_promise_to_resume_damaged_proofs() {
    let sandbox = with_unbuildable_tables();
    sandbox.execute(
        "games.db",
        "DELETE FROM blocks WHERE start = 1
         AND table_id = (SELECT id FROM catalogue WHERE ruleset = 'cram' AND kind = 'values')",
    );
    sandbox.overwrite_root_page("games.db", "blocks_by_start");
    sandbox.run("--db games.db build grundy --to 9").fails(0, "records cannot be saved");
    assert!(!sandbox.ok("--db games.db info").contains("unfinished"));
}

#[test]
fn a_box_of_boards_that_has_lost_its_row_and_a_block_is_built_again() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "cram --to 3x3");
    let whole = sandbox.tables("games.db");
    sandbox.execute(
        "games.db",
        "UPDATE catalogue SET digest = '';
         DELETE FROM blocks WHERE start = (SELECT max(start) FROM blocks)",
    );
    sandbox.build("games.db", "cram --to 3x3");
    assert_eq!(sandbox.tables("games.db"), whole);
}
