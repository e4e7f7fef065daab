//! Answers that rest on a look one move ahead, and what an unknown answer says.

use serde_json::{Value, json};

use crate::support::{Sandbox, moves};

/// A database, a lost shape in it, and that shape with a first row that no search can reach.
fn with_table() -> (Sandbox, String, String) {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "chomp --to 8x8; grundy --to 1000");
    let rows = sandbox.ok("--db games.db export chomp");
    let lost = rows.lines().rfind(|row| row.starts_with("7,7,7,") && !row.ends_with(",0")).unwrap();
    let longer = format!("chomp:1e15,{}", &lost[2..]);
    (sandbox, format!("chomp:{lost}"), longer)
}

fn answer(sandbox: &Sandbox, arguments: &str, code: i32) -> Value {
    let run = sandbox.run(&format!("--db games.db query {arguments} --format json"));
    assert_eq!(run.code, Some(code), "{run:?}");
    serde_json::from_str(&run.out).unwrap()
}

#[test]
fn one_known_winning_move_settles_the_outcome() {
    let (sandbox, lost, longer) = with_table();
    for source in ["auto", "database"] {
        let best = answer(&sandbox, &format!("{longer} --source {source}"), 0);
        assert_eq!((&best["outcome"], &best["source"]), (&json!("N"), &json!("database")));
        let after = best["moves"][0]["result"].as_str().unwrap();
        assert_eq!(answer(&sandbox, after, 0)["outcome"], "P");
    }
    let winning = answer(&sandbox, &format!("{longer} --moves winning"), 3);
    assert_eq!(winning["more_moves"], true);
    assert!(winning["moves"].as_array().unwrap().iter().any(|step| step["result"] == lost));
    let text = sandbox.run(&format!("--db games.db query {longer} --moves winning"));
    assert!(text.fails(3, "the list of winning moves").contains("and perhaps more"));
}

#[test]
fn every_move_whose_result_is_known_is_marked() {
    let (sandbox, _, longer) = with_table();
    let all = answer(&sandbox, &format!("{longer} --moves all --limit 12 --source database"), 3);
    let marks: Vec<_> =
        all["moves"].as_array().unwrap().iter().map(|step| step["wins"].as_bool()).collect();
    assert_eq!(marks[6], Some(true));
    assert!(marks[..8].iter().all(Option::is_some) && marks[8..].iter().all(Option::is_none));
}

#[test]
fn the_heap_after_the_last_has_the_mex_of_the_table() {
    let (sandbox, ..) = with_table();
    for position in ["grundy:1001", "grundy:1001 + nim:3"] {
        let ask =
            |source| answer(&sandbox, &format!("{position} --moves winning --source {source}"), 0);
        let (ahead, searched) = (ask("database"), ask("search"));
        assert!(ahead["value"].is_u64());
        assert_eq!((&ahead["value"], moves(&ahead)), (&searched["value"], moves(&searched)));
    }
    assert_eq!(answer(&sandbox, "grundy:5000 --source database", 3)["outcome"], Value::Null);
}

#[test]
fn the_best_move_is_the_same_without_a_table() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "kayles --to 9");
    let shape = "chomp:10,9,7,6,6,4,3,2,2,1";
    let ahead = answer(&sandbox, &format!("{shape} --source database"), 0);
    let winning = answer(&sandbox, &format!("{shape} --moves winning"), 0);
    assert!(moves(&winning).len() > 1);
    assert_eq!(moves(&ahead), moves(&winning)[..1]);
}

#[test]
fn an_unknown_answer_says_what_would_be_enough() {
    let sandbox = Sandbox::new();
    for (query, cause, can_be_built) in [
        ("chomp:300,15x200", "beyond any machine", false),
        ("sub-1,2,5:1e18 --source database", "would find it", true),
        ("0.F6:1e9 --time-limit 0.2", "beyond any machine", false),
        ("grundy:1e18", "beyond any machine", false),
        ("wythoff:2e6,3e6 + nim:1", "a search would need roughly", false),
        ("wythoff:3000,4000 + nim:1 --memory-limit 1MB", "a search would need roughly", true),
    ] {
        let run = sandbox.run(&format!("query {query}"));
        assert_eq!(run.err.contains("nimbase build"), can_be_built, "{run:?}");
        run.fails(3, cause);
    }
}

#[test]
fn a_sum_of_many_rulesets_is_answered() {
    let sandbox = Sandbox::new();
    let terms: Vec<_> = (1..=40_000).map(|take| format!("sub({take},{}):5", take + 2)).collect();
    sandbox.write("sum.txt", terms.join(" + "));
    let values = ["sub(1,3):5", "sub(2,4):5", "sub(3,5):5", "sub(4,6):5", "sub(5,7):5"].join(" + ");
    let whole = sandbox.json("query --input sum.txt --moves none --time-limit 60");
    assert_eq!(whole["value"], sandbox.json(&format!("query '{values}'"))["value"]);
}

#[test]
fn fibonacci_nim_is_answered_by_theorem_and_built() {
    let sandbox = Sandbox::new();
    let won = sandbox.json("query fibonacci-nim:43 --moves winning");
    assert_eq!((moves(&won), &won["source"]), (vec!["take 1", "take 9"], &json!("formula")));
    assert_eq!(won["moves"][1]["take"], 9);
    assert_eq!(won["moves"][1]["after"], "fibonacci-nim:34,18");
    assert_eq!(sandbox.ok("query fibonacci-nim:7540113804746346429 --format outcome"), "P\n");
    assert!(sandbox.ok("query fibonacci-nim:12 --explain").contains("Zeckendorf"));
    sandbox.build("games.db", "fibonacci-nim --to 200");
    let sum = "query fibonacci-nim:200,17 + fibonacci-nim:77 --moves winning";
    let stored = sandbox.json(&format!("--db games.db {sum} --source database"));
    assert_eq!(stored["moves"], sandbox.json(sum)["moves"]);
    let rows = sandbox.ok("--db games.db export fibonacci-nim --to 2");
    assert_eq!(rows, "heap,limit,value\n0,0,0\n1,0,0\n1,1,1\n2,0,0\n2,1,0\n2,2,2\n");
    sandbox.run("query 'wythoff(0):3,5'").fails(2, "must be at least 1");
}
