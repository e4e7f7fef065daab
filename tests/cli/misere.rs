//! Misère quotients and genera, as users meet them.

use serde_json::{Value, json};

use crate::support::{Sandbox, json_lines, moves};

fn quotient(sandbox: &Sandbox, database: &str) -> Value {
    let tables = sandbox.tables(database);
    let mut tables = tables.as_array().unwrap().iter();
    tables.find(|table| table["kind"] == "misere-quotient").cloned().unwrap_or_default()
}

fn figures(table: &Value) -> Value {
    json!(["order", "p_size", "to", "period", "preperiod"].map(|field| &table[field]))
}

/// The figures are from Aaron Siegel's MisereSolver.
#[test]
fn a_quotient_is_stored_beside_the_values_and_stops_at_its_period() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "kayles --to 1000; kayles --misere --to 26");
    assert_eq!(figures(&quotient(&sandbox, "a.db")), json!([32, 9, "26", null, null]));
    sandbox.build("a.db", "kayles --misere --to 1e18");
    assert_eq!(figures(&quotient(&sandbox, "a.db")), json!([40, 9, "82", 12, 71]));
    assert_eq!(sandbox.json("--db a.db query kayles 11 --source database")["value"], 6);
    assert!(sandbox.ok("--db a.db build kayles --misere --to 500").starts_with("Already stored"));
    sandbox.ok("--db a.db verify --deep");

    sandbox.build("b.db", "0.77 --misere --to 200");
    assert_eq!(quotient(&sandbox, "a.db"), quotient(&sandbox, "b.db"));
}

#[test]
fn huge_heaps_are_answered_from_the_starter_and_live_alike() {
    let sandbox = Sandbox::new();
    let query = "query kayles 1e18 31 30 --misere --moves winning --limit 5";
    let stored = sandbox.json(query);
    assert_eq!((&stored["outcome"], &stored["source"]), (&json!("N"), &json!("period")));
    assert_eq!(moves(&stored), moves(&sandbox.json(&format!("{query} --source search"))));
    let after = stored["moves"][0]["result"].as_str().unwrap();
    assert_eq!(sandbox.json(&format!("query '{after}' --misere"))["outcome"], "P");
    let explained = sandbox.ok("query kayles 1e18 31 30 --misere --explain");
    for part in ["has order 40", "a = kayles:1", "a^2 = 1", "P-portion: a, b^2", "product"] {
        assert!(explained.contains(part), "{part}: {explained}");
    }
}

#[test]
fn a_quotient_answers_only_what_it_covers() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "0.07 --misere --to 20");
    let query = |position: &str| format!("--db a.db query '{position}' --misere");
    let covered = sandbox.json(&(query("0.07:20,20,13") + " --source database"));
    assert_eq!(covered["source"], "database");
    for position in ["0.07:21", "0.07:20 + nim:4", "0.07:5 + kayles:5"] {
        sandbox.run(&(query(position) + " --source database")).fails(3, "not in the database");
    }
    // The quotient of these heaps is not known to be finite.
    assert_eq!(sandbox.json(&query("0.07:40,3"))["source"], "search");
    assert_eq!(sandbox.json(&query("kayles:40 + nim:4 + grundy:30"))["source"], "search");
}

#[test]
fn an_infinite_quotient_ends_at_the_limit_and_keeps_its_part() {
    let sandbox = Sandbox::new();
    for (database, limit) in [("a.db", "--time-limit 0.5"), ("b.db", "--memory-limit 2MB")] {
        let build = format!("--db {database} build 0.26 --misere --to 1e9 {limit}");
        sandbox.run(&build).fails(3, "kept 0.26 misere-quotient to");
        assert_eq!(quotient(&sandbox, database)["period"], Value::Null);
        sandbox.ok(&format!("--db {database} verify --deep"));
    }
    let kept = quotient(&sandbox, "b.db");
    let again = "--db b.db build 0.26 --misere --to 1e9 --replace --memory-limit 200KB";
    sandbox.run(again).fails(3, "memory limit");
    assert_eq!(quotient(&sandbox, "b.db"), kept);
}

#[test]
fn quotients_pack_and_merge() {
    let sandbox = Sandbox::new();
    sandbox.build("whole.db", "kayles --misere --to 200");
    sandbox.build("small.db", "kayles --misere --to 24");
    sandbox.ok("--db whole.db pack kayles --to 24 -o cut.db");
    assert_eq!(quotient(&sandbox, "cut.db"), quotient(&sandbox, "small.db"));
    sandbox.ok("--db small.db merge whole.db cut.db");
    assert_eq!(sandbox.tables("small.db"), sandbox.tables("whole.db"));
    sandbox.ok("--db small.db verify --deep");
}

#[test]
fn a_damaged_quotient_gives_no_answer_and_is_repaired() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "0.123 --misere --to 100");
    let whole = sandbox.tables("a.db");
    sandbox
        .sqlite("a.db")
        .execute("UPDATE blocks SET payload = x'00' WHERE start > 0", [])
        .unwrap();
    sandbox.run("--db a.db query 0.123 8 9 --misere").fails(1, "damaged");
    assert!(sandbox.run("--db a.db verify").fails(1, "").contains("--misere --to"));
    sandbox.run("--db a.db build 0.123 --misere --to 3").fails(0, "repairing");
    assert_eq!(sandbox.tables("a.db"), whole);
}

#[test]
fn a_live_quotient_is_saved() {
    let sandbox = Sandbox::new();
    let live = sandbox.json("--db a.db query 0.317 1e18 9 --misere --save");
    let stored = sandbox.json("--db a.db query 0.317 1e18 9 --misere --source database");
    assert_eq!((moves(&live), &live["outcome"]), (moves(&stored), &stored["outcome"]));
    assert_eq!(quotient(&sandbox, "a.db")["order"], 36);
}

/// The genera are from CGSuite.
#[test]
fn the_three_tables_are_exported() {
    let sandbox = Sandbox::new();
    let export = |arguments: &str| sandbox.ok(&format!("export {arguments} --misere"));
    assert_eq!(export("kayles --to 1000"), "heap\n1\n4\n9\n12\n20\n");
    assert_eq!(export("nim --to 1e18"), "heap\n1\n");
    assert_eq!(export("kayles --from 10 --to 1e18 --format bfile"), "1 12\n2 20\n");
    assert_eq!(
        export("kayles --table genus --from 26 --to 27"),
        "heap,value,misere_value,genus\n26,2,2,2^20\n27,8,8,\"8^(8,10)\"\n"
    );
    assert_eq!(
        export("kayles --table quotient --to 3"),
        "heap,element,outcome\n0,1,N\n1,a,P\n2,b,N\n3,a b,N\n"
    );
    // Past heap 28 there is no quotient, so the lost heaps come from a search.
    let genera = json_lines(&export("grundy --table genus --to 45 --format jsonl"));
    let lost = genera.iter().filter(|row| row["misere_value"] == 0);
    let lost: String = lost.map(|row| format!("{}\n", row["heap"])).collect();
    assert_eq!(export("grundy --to 45"), format!("heap\n{lost}"));
}

#[test]
fn what_has_no_misere_table_is_refused() {
    let sandbox = Sandbox::new();
    for (command, cause) in [
        ("build chomp --to 3x3 --misere", "no tables in misère play"),
        ("export wythoff --to 9 --misere", "no tables in misère play"),
        ("export kayles --to 9 --table genus", "--misere"),
        ("export kayles --to 9 --misere --table values", "p-positions, genus, quotient"),
        ("export 0.123 --misere --table genus --to 9 --format bfile", "b-file"),
        ("export 0.317 --misere", "--to"),
    ] {
        sandbox.run(command).fails(2, cause);
    }
    let endless = "export 0.26 --misere --table quotient --to 1e6 --time-limit 0.2";
    assert_eq!(sandbox.run(endless).fails(3, "time limit"), "");
}

/// Kayles up to this heap as an edge list, whose rows start from the largest heap.
fn kayles_graph(last: u32) -> String {
    let mut rows = String::from("from,to\n");
    for heap in (1..=last).rev() {
        for rest in heap.saturating_sub(2)..heap {
            rows.extend((0..=rest / 2).map(|left| format!("k{heap},k{left} + k{}\n", rest - left)));
        }
    }
    rows
}

#[test]
fn a_graph_has_a_quotient_as_long_as_it_keeps_its_moves() {
    let sandbox = Sandbox::new();
    sandbox.run("--db a.db build graph-k --misere").fails(2, "build it first, from --edges FILE");
    sandbox.write("moves.csv", kayles_graph(30));
    sandbox.build("a.db", "graph-k --edges moves.csv");
    sandbox.copy("a.db", "part.db");
    sandbox.build("a.db", "graph-k --misere");
    assert_eq!(figures(&quotient(&sandbox, "a.db")), json!([40, 9, "all", null, null]));
    sandbox.ok("--db a.db verify --deep");
    for heaps in ["30,27,25", "20", "25,4,1", "9,9"] {
        let nodes = format!("k{}", heaps.replace(',', ",k"));
        let answer = sandbox.json(&format!("--db a.db query graph-k:{nodes} --misere"));
        let expected = sandbox.json(&format!("query kayles:{heaps} --misere"));
        assert_eq!(
            (&answer["outcome"], &answer["source"]),
            (&expected["outcome"], &json!("database"))
        );
    }
    assert_eq!(sandbox.ok("--db a.db export graph-k --misere"), "node\nk1\nk4\nk20\nk9\nk12\n");
    assert!(sandbox.ok("--db a.db export graph-k --misere --table genus").contains("k5,4,1,4^146"));

    sandbox.ok("--db part.db query graph-k:k6 --misere --save");
    assert_eq!(quotient(&sandbox, "part.db")["order"], 12);
    sandbox.ok("--db part.db verify --deep");
    sandbox.ok("--db part.db merge a.db");
    assert_eq!(sandbox.tables("part.db"), sandbox.tables("a.db"));

    sandbox.write("moves.csv", "from,to\nk1,k20\nk20,k4\n");
    sandbox.build("a.db", "graph-k --edges moves.csv --replace");
    assert_eq!(quotient(&sandbox, "a.db"), Value::Null);
    assert_eq!(sandbox.json("--db a.db query graph-k:k1 --misere")["outcome"], "N");

    sandbox.write("moves.csv", "from,to\na,b\nb,a\nb,c\nc,d\n");
    sandbox.build("a.db", "graph-loop --edges moves.csv --cycles");
    for command in [
        "query graph-loop:c --misere",
        "build graph-loop --misere",
        "export graph-loop --misere --table genus",
    ] {
        sandbox.run(&format!("--db a.db {command}")).fails(2, "cycle");
    }
}

#[test]
fn an_explanation_says_which_single_heaps_lose() {
    for (position, sentence) in [
        ("'sub(1..3):21'", "the heaps 1, 5, 9, 13 and so on lose"),
        ("kayles:30", "only the heaps 1, 4, 9, 12 and 20 lose."),
        ("grundy:13", "up to heap 28, only the heaps 3, 6, 9, 12, 15, 18, 21, 24 and 27 lose."),
    ] {
        let text = Sandbox::new().ok(&format!("query {position} --misere --explain"));
        assert!(text.contains(sentence), "{text}");
    }
}
