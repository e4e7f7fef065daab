//! Chomp's boxes: within little memory, in slices, and as the start and the result of a search.

use nimbase::{Build, Database};

use crate::support::{Sandbox, assert_interrupted, job_until};

/// The rank that the blocks in the file reach.
fn blocks_end(sandbox: &Sandbox, database: &str) -> i64 {
    let end = "SELECT ifnull(max(stop), 0) FROM blocks";
    sandbox.sqlite(database).query_row(end, [], |row| row.get(0)).unwrap()
}

#[test]
fn a_box_that_is_larger_than_the_memory_has_the_same_digest() {
    let sandbox = Sandbox::new();
    // Its tiles take 22 MB, and the limit leaves about 8 MB for them.
    sandbox.build("roomy.db", "chomp --to 17x17");
    sandbox.build("tight.db", "chomp --to 17x17 --threads 2 --memory-limit 30MB");
    assert_eq!(sandbox.tables("tight.db"), sandbox.tables("roomy.db"));
    sandbox.ok("--db tight.db verify --deep --memory-limit 45MB");
}

#[test]
fn each_slice_of_a_build_gets_further() {
    let sandbox = Sandbox::new();
    sandbox.build("whole.db", "chomp --to 16x18");
    let (whole, mut saved) = (blocks_end(&sandbox, "whole.db"), 0);
    let (database, build) =
        (Database::at(sandbox.path("cut.db")), Build::new("chomp", "16x18").unwrap());
    for _ in 0..2 {
        let goal = (saved + whole / 20) as u64;
        let mut job = job_until(|task, done| task.starts_with("chomp") && done > goal);
        assert_interrupted(database.build(std::slice::from_ref(&build), &mut job));
        let before = std::mem::replace(&mut saved, blocks_end(&sandbox, "cut.db"));
        assert!(before < saved && saved < whole, "{before}, {saved}, {whole}");
    }
    sandbox.build("cut.db", "chomp --to 16x18");
    assert_eq!(sandbox.tables("cut.db"), sandbox.tables("whole.db"));
}

#[test]
fn the_values_of_a_wide_box_are_saved_as_they_come() {
    let sandbox = Sandbox::new();
    sandbox.build("whole.db", "chomp --to 2x3000 --values");
    sandbox.build("cut.db", "chomp --to 2x3000");
    let saved = "SELECT ifnull(max(stop), 0) FROM blocks JOIN checkpoints ON id = table_id";
    let mut ends: Vec<i64> = Vec::new();
    // The limits grow, so that on any machine some of them fall in the midst of the work.
    for limit in (0..).map(|attempt| 0.01 * 1.3_f64.powi(attempt)) {
        let build = format!("--db cut.db build chomp --to 2x3000 --values --time-limit {limit}");
        if sandbox.run(&build).code == Some(0) {
            break;
        }
        ends.push(sandbox.sqlite("cut.db").query_row(saved, [], |row| row.get(0)).unwrap());
    }
    assert!(ends.is_sorted() && ends.last() > Some(&0), "{ends:?}");
    assert_eq!(sandbox.tables("cut.db"), sandbox.tables("whole.db"));
}

#[test]
fn a_search_reads_a_stored_box_and_saves_the_table_of_a_build() {
    let sandbox = Sandbox::new();
    sandbox.build("wide.db", "chomp --to 10x20");
    let query = "query chomp:20x10 --moves winning";
    let searched = sandbox.json(&format!("{query} --source search"));
    sandbox.build("a.db", "chomp --to 10x19");
    sandbox.copy("a.db", "damaged.db");
    assert_eq!(sandbox.json(&format!("--db a.db {query} --save")), searched);
    assert_eq!(sandbox.tables("a.db"), sandbox.tables("wide.db"));

    // No option of the board lies in this block, so only the search can meet this damage.
    let spoil = "UPDATE blocks SET payload = zeroblob(9) WHERE start =
                 (SELECT start FROM blocks ORDER BY start LIMIT 1 OFFSET 50)";
    assert_eq!(sandbox.sqlite("damaged.db").execute(spoil, []).unwrap(), 1);
    let search = format!("RAYON_NUM_THREADS=2 nimbase --db damaged.db {query}");
    sandbox.shell(&search).fails(1, "fails its checksum");
}

#[test]
fn the_openings_of_thin_boxes_are_those_that_queries_give() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "chomp --to 6x30");
    let mut expected = String::from("rows,columns,row,column\n");
    let boards: Vec<_> =
        (1..=27).flat_map(|rows| (1..=5).map(move |columns| (rows, columns))).collect();
    let positions: String =
        boards.iter().map(|(rows, columns)| format!("chomp:{rows}x{columns}\n")).collect();
    let answers =
        sandbox.pipe(&positions, "query --input - --moves winning --source search --format json");
    for ((rows, columns), answer) in boards.iter().zip(crate::support::json_lines(&answers.ok())) {
        for bite in answer["moves"].as_array().unwrap() {
            expected += &format!("{rows},{columns},{},{}\n", bite["row"], bite["column"]);
        }
    }
    assert_eq!(sandbox.ok("--db a.db export chomp --table openings --to 27x5"), expected);

    let long = sandbox.ok("export chomp --table openings --to 2x5000");
    assert_eq!(long.lines().last(), Some("2,5000,2,5000"));
}

#[test]
fn an_export_whose_rows_would_not_fit_is_refused_before_it_starts() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("export chomp --to 1000000x2 --memory-limit 50MB");
    assert_eq!(run.fails(3, "so many columns"), "");
    assert_eq!(sandbox.ok("export chomp --to 100000x1 --memory-limit 50MB").lines().count(), 2);
}
