//! The user's own games, given by a rule in one line.

use std::fs;

use itertools::Itertools;
use nimbase::{Build, Database, Ruleset};
use serde_json::json;

use crate::support::{Sandbox, assert_interrupted, job_until, json_lines, moves};

const HALF: &str = "n -> n - k for k in 1..n/2";
const NO_REPEAT: &str = "(n, last) -> (n - k, k) for k in 1..n if k != last";

fn values(sandbox: &Sandbox, rule: &str, states: impl Iterator<Item = String>) -> String {
    let lines = states.map(|state| format!("rule({rule}):{state}\n")).join("");
    let answers = json_lines(&sandbox.pipe(&lines, "query --input - --format json").ok());
    answers.iter().map(|answer| &answer["value"]).join(" ")
}

/// From OEIS A025480 and A014587, Nivasch's table of Euclid's game, and the tests of CGSuite.
#[test]
fn published_values_are_matched() {
    let sandbox = Sandbox::new();
    let heaps = || (0..=40).map(|heap| heap.to_string());
    assert_eq!(
        values(&sandbox, "n -> n - k for k in 1..n if 2*k <= n", heaps()),
        "0 0 1 0 2 1 3 0 4 2 5 1 6 3 7 0 8 4 9 2 10 5 11 1 12 6 13 3 14 7 15 0 16 8 17 4 18 9 19 2 20"
    );
    assert_eq!(
        values(&sandbox, "n -> n - k for k in {1, 2, 6, 24}", heaps()),
        "0 1 2 0 1 2 3 0 1 2 0 1 2 3 0 1 2 0 1 2 3 0 1 2 3 0 1 2 0 1 2 3 0 1 2 0 1 2 3 0 1"
    );
    let euclid = "{a, b} -> {a, b - k*a} for k in 1..b if 0 < k*a < b";
    assert_eq!(
        values(&sandbox, euclid, (1..=12).map(|a| format!("12,{a}"))),
        "11 5 3 2 1 1 1 0 0 0 0 0"
    );
    let wythoff = "{a, b} -> {a - k, b} for k in 1..a; \
                   {a, b} -> {a - k, b - j} for k in 1..a for j in k..k + 1";
    assert_eq!(
        values(&sandbox, wythoff, (0..=20).map(|b| format!("10,{b}"))),
        "10 11 12 13 0 14 9 17 18 19 20 21 22 23 24 25 26 15 28 29 30"
    );
    assert_eq!(
        values(&sandbox, NO_REPEAT, (0..=10).map(|last| format!("10,{last}"))),
        "6 6 6 4 6 6 3 6 6 6 6"
    );
}

#[test]
fn a_rule_answers_as_the_built_in_game_does() {
    let sandbox = Sandbox::new();
    let kayles = "rule(n -> [a, n - k - a] for k in 1..2 for a in 0..n)";
    for options in ["", "--misere", "--remoteness", "--misere --remoteness"] {
        let [own, built_in] = [kayles, "kayles"].map(|game| {
            let answer =
                sandbox.json(&format!("query '{game}:5,9 + *2' --moves winning {options}"));
            json!([answer["outcome"], answer["value"], answer["remoteness"], moves(&answer).len()])
        });
        assert_eq!(own, built_in, "{options}");
    }
    for command in ["export", "export --format bfile", "count --heaps 3"] {
        let [own, built_in] =
            [kayles, "kayles"].map(|game| sandbox.ok(&format!("{command} '{game}' --to 90")));
        assert_eq!(own, built_in, "{command}");
    }
    sandbox.ok("export kayles --to 90 -o kayles.csv");
    sandbox.build("a.db", &format!("'{kayles}' 'sub(1..n/2)' --to 90"));
    sandbox.ok(&format!("--db a.db compare '{kayles}' kayles.csv"));
    sandbox.run("--db a.db compare 'sub(1..n/2)' kayles.csv").fails(1, "");
    for plotted in [format!("'{kayles}' --to 90"), format!("'rule({NO_REPEAT})' --to 9")] {
        sandbox.ok(&format!("plot {plotted} -o plot.svg"));
        assert!(String::from_utf8(sandbox.read("plot.svg")).unwrap().contains("<svg"));
    }
}

#[test]
fn a_move_says_what_it_leaves() {
    let answer = Sandbox::new()
        .json("query 'rule((a, b) -> [(a - 1, b), (0, b - 1)]; (a, 2) -> []):1,2' --moves all");
    assert_eq!(answer["moves"][0]["to"], json!(["0,1", "0,2"]));
    assert_eq!(
        [&answer["moves"][1]["to"], &answer["moves"][1]["after"]],
        [&json!([]), &json!("nim:0")]
    );
}

#[test]
fn huge_states_are_answered() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("query 'sub(1..n/2):1e18'")["value"], "500000000000000000");
    assert_eq!(sandbox.json("query 'rule(n -> n/2 if n > 0):2^62'")["value"], 1);
}

#[test]
fn a_named_rule_travels_in_its_file() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "half.txt",
        "\u{feff}# At most half.\r\nheap -> heap - t for t in 1 .. heap / 2\r\n",
    );
    sandbox.write("other.txt", "n -> n - 1");
    sandbox.build("a.db", "rule-half --define half.txt --to 9000; kayles --to 9");
    assert!(
        sandbox.ok(&format!("--db a.db build 'rule({HALF})' --to 9000")).starts_with("Already")
    );
    sandbox.ok("--db a.db pack rule-half -o packed.db");
    sandbox.ok("--db b.db merge packed.db");
    sandbox.ok("--db b.db verify --deep");
    assert!(sandbox.ok("--db b.db summary rule-half").contains("9000"));
    assert_eq!(sandbox.json("--db b.db query rule-half:6,9")["value"], 1);

    sandbox.run("--db b.db build rule-half --define other.txt --to 9").fails(1, "--replace");
    sandbox.build("b.db", "rule-half --define other.txt --to 9 --replace");
    assert_eq!(sandbox.json("--db b.db query rule-half:6")["value"], 0);
    sandbox.run("--db b.db merge packed.db").fails(1, "n -> n - 1");
    sandbox.run("query rule-half:6").fails(2, "--define");
}

#[test]
fn a_stopped_build_resumes_to_the_same_digest() {
    let sandbox = Sandbox::new();
    let rule: Ruleset = format!("rule({NO_REPEAT})").parse().unwrap();
    let builds = [Build::of(rule.clone(), rule.bound("250").unwrap())];
    let database = Database::at(sandbox.path("stopped.db"));
    assert_interrupted(database.build(&builds, &mut job_until(|_, done| done > 5000)));
    for file in ["stopped.db", "whole.db"] {
        sandbox.build(file, &format!("'{rule}' --to 250"));
    }
    assert_eq!(sandbox.tables("stopped.db"), sandbox.tables("whole.db"));
    let past =
        |source| sandbox.json(&format!("--db whole.db query '{rule}:270,3' --source {source}"));
    assert_eq!(past("auto")["value"], past("search")["value"]);
}

#[test]
fn a_mistake_is_marked_and_explained() {
    let sandbox = Sandbox::new();
    let deep = format!("n -> {}n{}", "(".repeat(200), ")".repeat(200));
    let long = format!("n -> n{}", " - 1".repeat(20_000));
    for (rule, cause) in [
        ("n -> n - 2k for k in 1..n", "`2*k`"),
        ("n -> n - k for j in 1..n", "column 10: unknown name `k`"),
        ("n -> n - 1; (a, b) -> (a, 0)", "one shape"),
        ("n -> n - 1 if n", "expected a condition"),
        ("n -> n/(n - 3)", "in state 3, the clause `n -> n/(n - 3)` leads to a division by zero"),
        ("n -> n*2^62", "in state 3, the clause `n -> n*2^62` leads to an overflow"),
        ("n -> 5 - n", "a cycle"),
        (&deep, "nested deeper"),
        (&long, "limit"),
    ] {
        sandbox.run(&format!("query 'rule({rule}):3'")).fails(2, cause);
    }
}

#[test]
fn a_failed_build_stores_only_right_values() {
    let sandbox = Sandbox::new();
    let rule = "'rule(n -> n - 1 - 0/(n - 9000))'";
    sandbox.run(&format!("--db a.db build {rule} --to 1e5")).fails(2, "in state 9000");
    sandbox.ok("--db a.db verify --deep");
    sandbox.run(&format!("--db a.db query {rule}:9001")).fails(2, "in state 9000");
}

#[test]
fn every_loop_keeps_the_limits() {
    let sandbox = Sandbox::new();
    for rule in [
        "n -> n + 1",
        "n -> 0 - 1 for a in 1..2^62 for b in 1..2^62",
        "n -> n - 1 for a in 1..2^62 if a < 0",
        "n -> 0 - d for a in 1..2^62 for d in divisors(2^62 - a)",
    ] {
        let limits = "--time-limit 0.2 --memory-limit 50MB";
        sandbox.run(&format!("query 'rule({rule}):3' {limits}")).fails(3, "limit");
        sandbox.run(&format!("--db a.db build 'rule({rule})' --to 9 {limits}")).fails(3, "limit");
    }
}

#[test]
fn a_table_takes_as_many_bytes_as_a_heap_game_does() {
    let sandbox = Sandbox::new();
    sandbox.build("own.db", "'rule(n -> n - k^2 for k in 1..isqrt(n))' --to 1e5");
    sandbox.build("built-in.db", "'sub(squares)' --to 1e5");
    let size = |file| fs::metadata(sandbox.path(file)).unwrap().len();
    assert_eq!(size("own.db"), size("built-in.db"));
}

#[test]
fn a_formula_serves_sql_and_exports_at_any_size() {
    let sandbox = Sandbox::new();
    let select =
        "SELECT * FROM heap_values('sub(1..n/2)') WHERE heap BETWEEN 8589934592 AND 8589934593";
    let rows = "heap,value\n8589934592,4294967296\n8589934593,2147483648\n";
    assert_eq!(sandbox.ok(&format!("sql --format csv \"{select}\"")), rows);
    assert_eq!(sandbox.ok("export 'sub(1..n/2)' --from 2^33 --to 8589934593"), rows);
    assert_eq!(moves(&sandbox.json("query 'sub(1..n):1e18 + *7'")), ["1000000000000000000 -> 7"]);
}

#[test]
fn a_name_serves_wherever_its_text_does() {
    let sandbox = Sandbox::new();
    sandbox.write("rule.txt", "n -> n - k\n    for k in 1..3\n");
    sandbox.build("a.db", "rule-one --define rule.txt --to 20; rule-two --define rule.txt");
    let count = |table| {
        sandbox.ok(&format!(
            "--db a.db sql --format csv \"SELECT count(*) AS n FROM {table}('rule(one)')\""
        ))
    };
    let counts = || ["heap_values", "position_values", "p_positions"].map(count).concat();
    assert_eq!(counts(), "n\n21\nn\n21\nn\n6\n");
    assert!(sandbox.ok("--db a.db count rule-one --to 3 --heaps 2").ends_with("P,4\n"));
    sandbox.ok("--db a.db remove rule-two");
    assert_eq!(counts(), "n\n21\nn\n21\nn\n6\n");
    sandbox.ok("--db a.db remove rule-one");
    assert_eq!(sandbox.tables("a.db"), json!([]));
}

#[test]
fn the_lost_states_are_exported_in_the_order_of_all_states() {
    let sandbox = Sandbox::new();
    for (open, close) in ["()", "{}"].map(|brackets| brackets.split_at(1)) {
        let rule =
            format!("rule({open}a, b, c{close} -> {open}a - k, b, c{close} for k in 1..a/2)");
        // The file holds more than is exported.
        sandbox.ok(&format!("--db a.db build '{rule}' --to 40"));
        let export =
            |table| sandbox.ok(&format!("--db a.db export '{rule}' --to 33 --table {table}"));
        let (values, lost) = (export("values"), export("p-positions"));
        let expected = values.lines().filter_map(|row| row.strip_suffix(",0")).collect_vec();
        assert!(expected.len() > 100);
        assert_eq!(lost.lines().skip(1).collect_vec(), expected);
    }
}
