//! Deleting tables.

use nimbase::{Database, Remove};

use crate::support::{Sandbox, assert_interrupted, job_until};

#[test]
fn a_ruleset_a_kind_or_one_box_is_removed_and_its_space_is_given_back() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 2e5; kayles --to 999; chomp --to 5x6 --values");
    sandbox.build("games.db", "chomp --to 3x40");
    let remove = |arguments: &str| sandbox.ok(&format!("--db games.db remove {arguments}"));
    assert_eq!(remove("grady-gamble"), "Removed: grundy values to 200000 (200,001 heaps)\n");
    assert!(sandbox.read("games.db").len() < 40_000);
    assert_eq!(remove("chomp --table values"), "Removed: chomp 5x6 values (461 shapes)\n");
    assert_eq!(remove("chomp --to 40x3").lines().count(), 1);

    sandbox.build("rest.db", "kayles --to 999; chomp --to 5x6");
    assert_eq!(sandbox.tables("games.db"), sandbox.tables("rest.db"));
    sandbox.ok("--db games.db verify");
    assert_eq!(sandbox.files(), ["games.db", "rest.db"]);
}

#[test]
fn a_request_that_matches_nothing_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("--db games.db remove grundy").fails(1, "no such database");
    sandbox.run("remove 0.3").fails(2, "no table of `0.3`");
    assert_eq!(sandbox.files(), [""; 0]);

    sandbox.build("games.db", "chomp --to 5x6");
    let before = sandbox.read("games.db");
    sandbox.run("--db games.db remove chomp --to 5x5").fails(2, "only chomp 5x6 p-positions");
    sandbox.run("--db games.db remove chomp --table values").fails(2, "no such table");
    sandbox.run("--db games.db remove chmop").fails(2, "did you mean");
    assert!(sandbox.read("games.db") == before);
}

#[test]
fn unfinished_and_damaged_tables_are_removed_too() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "chomp --to 5x6; kayles --to 999");
    sandbox.execute(
        "games.db",
        "UPDATE catalogue SET entries = 1 WHERE ruleset = 'chomp';
         INSERT INTO checkpoints VALUES (9, 'chomp', 'values', '9x9')",
    );
    assert_eq!(
        sandbox.ok("--db games.db remove chomp"),
        "Removed: chomp 5x6 p-positions (incomplete)\nRemoved: chomp 9x9 values (incomplete)\n"
    );
    assert!(sandbox.ok("--db games.db verify").ends_with("No damage in 1 table.\n"));
}

#[test]
fn the_users_rows_keep_their_rowids() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 2e5; kayles --to 999");
    sandbox.execute("games.db", "CREATE TABLE notes (text); INSERT INTO notes (rowid) VALUES (7)");
    sandbox.ok("--db games.db remove grundy");
    assert!(sandbox.read("games.db").len() < 40_000);
    let rowid =
        sandbox.sqlite("games.db").query_row("SELECT rowid FROM notes", [], |row| row.get(0));
    assert_eq!(rowid.ok(), Some(7));
    assert!(sandbox.ok("--db games.db verify").ends_with("No damage in 1 table.\n"));
    assert_eq!(sandbox.files(), ["games.db"]);
}

#[test]
fn a_graph_goes_with_all_that_was_derived_from_it() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "a,b\n");
    sandbox.build("games.db", "graph-g --edges moves.csv; graph-g --misere");
    assert_eq!(sandbox.ok("--db games.db remove graph-g --table values").lines().count(), 2);
    assert_eq!(sandbox.block_count("games.db"), 0);
}

#[test]
fn a_removal_stops_at_any_stage_and_leaves_a_whole_file() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "nim --to 3e6; grundy --to 2e5");
    let (database, before) = (Database::at(sandbox.path("games.db")), sandbox.read("games.db"));
    let mut cancelled = job_until(|_, _| false);
    cancelled.cancel.cancel();
    assert_interrupted(database.remove(&Remove::new("nim"), &mut cancelled));
    assert!(sandbox.read("games.db") == before);

    // The table is gone by the time that the file is shrunk.
    let mut job = job_until(|task, done| task == "writing the file" && done > 700);
    database.remove(&Remove::new("grundy"), &mut job).unwrap();
    assert_eq!(sandbox.read("games.db").len(), before.len());
    assert_eq!(sandbox.files(), ["games.db"]);
    assert!(sandbox.ok("--db games.db verify").ends_with("No damage in 1 table.\n"));
}
