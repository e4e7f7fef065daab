//! Heap games with a saltus, generalised digits or a formula, through the program.

use serde_json::json;

use crate::support::{Sandbox, in_repository, moves};

#[test]
fn a_saltus_is_stored_checked_and_used_at_any_size() {
    let sandbox = Sandbox::new();
    let built = sandbox.ok("--db a.db build 0.9C --to 1e18");
    assert!(built.contains("period 36 with saltus 16 from heap 28"), "{built}");
    sandbox.ok("--db a.db build allbut(2,3,7) --to 1000");
    let info = sandbox.json("--db a.db info");
    assert_eq!(info["format_version"], 3);
    let table = &info["tables"][1];
    assert_eq!([&table["period"], &table["saltus"], &table["preperiod"]], [4, 2, 0]);
    sandbox.ok("--db a.db verify --deep");

    let query = |position| sandbox.json(&format!("--db a.db query {position} --source database"));
    let early = query("0.9C:28")["value"].as_u64().unwrap();
    let late = query("0.9C:36000000000028");
    assert_eq!(
        (&late["value"], &late["source"]),
        (&json!(early + 16_000_000_000_000), &json!("period"))
    );
    for position in ["0.9C:1e18+nim:12345678987654321", "allbut(2,3,7):1e18+nim:77"] {
        let result = query(position)["moves"][0]["result"].as_str().unwrap().replace(' ', "");
        assert_eq!(sandbox.ok(&format!("--db a.db query {result} --format outcome")), "P\n");
    }
    assert!(sandbox.ok("query 0.3F:1e9 --explain").contains("that rise is called the saltus"));
}

#[test]
fn exports_with_a_saltus_agree_with_its_values() {
    let sandbox = Sandbox::new();
    for (first, last) in [(0_u64, 400), (10_u64.pow(15), 10_u64.pow(15) + 150)] {
        let export = |table, first| -> Vec<Vec<u64>> {
            let rows =
                sandbox.ok(&format!("export 0.9C --table {table} --from {first} --to {last}"));
            rows.lines()
                .skip(1)
                .map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect())
                .collect()
        };
        let values = export("values", first.saturating_sub(100));
        let shown = || values.iter().filter(|row| row[0] >= first);
        let is_record =
            |row: &&Vec<u64>| values.iter().all(|other| other[0] >= row[0] || other[1] < row[1]);
        assert!(shown().filter(is_record).eq(&export("records", first)));
        assert!(
            shown()
                .filter(|row| row[1] == 0)
                .map(|row| vec![row[0]])
                .eq(export("p-positions", first))
        );
        let mut counts = std::collections::BTreeMap::new();
        shown().for_each(|row| *counts.entry(row[1]).or_insert(0) += 1);
        assert!(
            counts
                .into_iter()
                .map(|(value, count)| vec![value, count])
                .eq(export("histogram", first))
        );
    }
    assert_eq!(sandbox.ok("export 0.3F --table p-positions --to 1e18"), "heap\n0\n3\n");
}

#[test]
fn formulas_answer_and_count_at_any_size() {
    let sandbox = Sandbox::new();
    let answer = sandbox.json("query sub(1e9..3e9):1e18+sub(powers-of-2):2^62+sub(1e17..):1e18");
    assert_eq!((&answer["value"], &answer["source"]), (&json!(1 ^ 10), &json!("formula")));
    let histogram = sandbox.ok("export sub(powers-of-2) --table histogram --from 1 --to 3e18");
    assert_eq!(histogram, format!("value,count\n0,{0}\n1,{0}\n2,{0}\n", 10_u64.pow(18)));
}

#[test]
fn generalised_digits_are_built_and_never_guessed() {
    let sandbox = Sandbox::new();
    sandbox.ok("--db a.db build {2+}!.0 --to 24");
    sandbox.ok("--db a.db verify --deep");
    let query = "--db a.db query {2+}!.0:10 --moves all --source";
    let stored = sandbox.json(&format!("{query} database"));
    assert_eq!(moves(&stored)[0], "10 -> 1+2+3+4");
    assert_eq!(stored["moves"], sandbox.json(&format!("{query} search"))["moves"]);
    // The first move of these heaps would not fit in any memory.
    for position in ["0.{1,3+}:1e12", "{2+}=.0:2^61-1", "{2+}.0:1e18"] {
        for flags in ["", "--moves all", "--misere", "--explain"] {
            let run =
                sandbox.run(&format!("query {position} --time-limit 0.2 --format json {flags}"));
            assert_eq!(run.code, Some(3), "{position} {flags}: {}", run.err);
            assert!(run.out.contains(r#""outcome":null"#), "{position} {flags}: {}", run.out);
        }
    }
}

/// 1.0.0 built this file, when none of its games had a formula or a saltus.
#[test]
fn plain_tables_of_games_that_now_have_a_theorem_still_serve() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "old.db",
        std::fs::read(in_repository("tests/frozen/plain-tables-1.0.0.db")).unwrap(),
    );
    let old_tables = sandbox.tables("old.db");
    sandbox.ok("--db old.db verify --deep");
    for position in ["0.9C:500", "0.3F:50", "0.3003330[3]:200", "sub(2..5):99", "sub(7..500):99"] {
        let query =
            |source| sandbox.json(&format!("--db old.db query {position} --source {source}"));
        let (stored, live) = (query("database"), query("search"));
        assert_eq!((&stored["value"], &stored["moves"]), (&live["value"], &live["moves"]));
    }
    assert_eq!(sandbox.json("--db old.db query 0.9C:1e9")["source"], "period");

    // The formulas change no digest, and a saltus wins a merge in either direction.
    for (ruleset, to) in [
        ("0.9C", 500),
        ("0.3F", 500),
        ("0.3003330[3]", 500),
        ("sub(2..5)", 100),
        ("sub(7..500)", 100),
        ("sub(powers-of-2)", 100),
    ] {
        sandbox.ok(&format!("--db new.db build {ruleset} --to {to}"));
    }
    let new_tables = sandbox.tables("new.db");
    assert_eq!(new_tables.as_array().unwrap()[3..], old_tables.as_array().unwrap()[3..]);
    sandbox.copy("old.db", "grown.db");
    sandbox.ok("--db new.db merge old.db");
    sandbox.ok("--db old.db merge new.db");
    for ruleset in ["0.9C", "0.3F", "0.3003330[3]"] {
        sandbox.ok(&format!("--db grown.db build {ruleset} --to 1000"));
    }
    for database in ["new.db", "old.db", "grown.db"] {
        assert_eq!(sandbox.tables(database), new_tables, "{database}");
        sandbox.ok(&format!("--db {database} verify --deep"));
    }
}

#[test]
fn named_games_are_taught_in_their_own_terms() {
    let list = Sandbox::new().ok("rulesets");
    let rules = |name| list.lines().skip_while(|line| !line.starts_with(name)).nth(1).unwrap();
    assert!(rules("kayles:").contains("knock down one pin"));
    assert!(rules("dawsons-chess:").contains("pawn") && rules("officers:").contains("counter"));
}

#[test]
fn an_option_on_a_piped_line_is_not_called_a_negative_heap() {
    let run = Sandbox::new().pipe("nim 1 2 --misere\n", "query --input -");
    assert!(format!("{}{}", run.out, run.err).contains("`--misere` is an option"));
}
