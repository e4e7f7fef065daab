//! Coins, Hackenbush and the other games of the textbook; counting; and values in rows.

use itertools::Itertools;
use serde_json::json;

use crate::support::{Sandbox, moves};

#[test]
fn each_game_names_the_fields_of_its_moves() {
    let sandbox = Sandbox::new();
    for (position, field, expected) in [
        ("mock-turtles:TTHTHHTTH", "coins", json!([4, 9])),
        (
            "ruler:2^62 + *3",
            "coins",
            json!(["4611686018427387902", "4611686018427387903", "4611686018427387904"]),
        ),
        ("ruler:2^20 + *2^19", "coins", json!(["1..1048576"])),
        ("turning-corners:TT/TH", "rows", json!([1, 2])),
        ("hackenbush:0-1,1-2,1-2,2-2", "edge", json!([0, 1])),
        ("staircase:3,0,2", "take", json!(1)),
        ("moore(2):3,4,5", "take", json!([0, 1, 2])),
        ("euclid:7,25", "take", json!([0, 14])),
        ("wythoff(2):3,7", "take", json!([0, 6])),
    ] {
        let answer = sandbox.json(&format!("query '{position}'"));
        assert_eq!(answer["moves"][0][field], expected, "{position}");
        let result = answer["moves"][0]["result"].as_str().unwrap();
        assert_eq!(sandbox.ok(&format!("query '{result}' --format outcome")), "P\n");
    }
}

#[test]
fn typed_forms_mean_the_clean_ones() {
    let sandbox = Sandbox::new();
    for (typed, clean) in [
        ("Mock_Turtles t t h T", "mock-turtles:TTHT"),
        ("twins [9, 3, 4..5]", "twins:3,4,5,9"),
        ("runs-1..3:HT", "runs(1..3):HT"),
        ("tartan( ruler , coins(2,3) ) hh / hh", "tartan(ruler,coins(2,3)):2x2"),
        ("hackenbush 0 - 1  1--2", "hackenbush:0-1,1-2"),
        ("moore-2 3 4 5", "moore(2):3,4,5"),
        ("wythoff(1):3,5", "wythoff:3,5"),
        ("wythoff (3, 5)", "wythoff:3,5"),
    ] {
        assert_eq!(sandbox.json(&format!("query '{typed}'"))["position"], clean);
    }
    assert_eq!(
        sandbox.pipe("TTH\n2,3\nT\n", "query --input - --game ruler --format outcome").ok(),
        "N\nN\nP\n"
    );
}

#[test]
fn a_fault_is_named() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("query twins:HTXH", "`X` at coin 3"),
        ("query twins:3,0", "count from 1"),
        ("query twins:3,2..4", "coin 3 is listed twice"),
        ("query twins:0110", "ambiguous"),
        ("query rugs:HT/TQ", "`Q` at row 2, column 2"),
        ("query rugs:HT/THH", "row 2 has 3 coins, but row 1 has 2"),
        ("query rugs:1e9x1e9", "limit"),
        ("query 'tartan(nim,twins):H'", "`nim` is not a game on a row of coins"),
        ("query 'coins(1e12):1e15'", "limit"),
        ("query hackenbush:0-1,2-3", "the edge 2-3 does not reach the ground"),
        ("query hackenbush:0-1,2", "`2` is no edge"),
        ("query moore:3,4", "in brackets"),
        ("query euclid:0,4", "no heap of 0"),
        ("build grunt --to 9", "has no tables"),
        ("count chomp --to 9 --heaps 2", "no heap game"),
        ("export wythoff --to 9 --format text", "only the values of a heap game"),
        ("export kayles --to 9 --width 3", "--format text"),
    ] {
        sandbox.run(arguments).fails(2, cause);
    }
}

#[test]
fn large_positions_are_answered_or_stop_at_the_limits() {
    let sandbox = Sandbox::new();
    let stalk = (0..50_000).map(|vertex| format!("{vertex}-{}", vertex + 1)).join(",");
    let heaps = (1..2000).join(",");
    for position in [
        format!("hackenbush:{stalk}"),
        format!("moore(5):{heaps}"),
        "rugs:100x100".into(),
        "turnips:1e18 + *7".into(),
    ] {
        sandbox.write("position", &position);
        let answer = sandbox.json("query --input position");
        assert_eq!((moves(&answer).len(), &answer["outcome"]), (1, &json!("N")));
    }
    sandbox.write("position", format!("hackenbush:{stalk}"));
    sandbox
        .run("query --input position --misere --memory-limit 20MB --time-limit 600")
        .fails(3, "memory limit");
    assert_eq!(
        moves(&sandbox.json("query 'moore(2):1e18,1e18,1e17' --moves all --limit 2")).len(),
        2
    );
}

#[test]
fn sums_are_counted_exactly() {
    let sandbox = Sandbox::new();
    let lost = |arguments: &str| {
        sandbox.ok(&format!("count {arguments}")).split_once("P,").unwrap().1.trim().to_owned()
    };
    assert_eq!(sandbox.ok("count nim --to 7 --heaps 3"), "outcome,count\nN,448\nP,64\n");
    assert_eq!(lost("nim --from 1 --to 3 --heaps 3 --unordered"), "1");
    assert_eq!(lost("nim --from 1e18 --to 1000000000000000009 --heaps 2"), "10");
    assert_eq!(lost("'sub(1..9)' --from 1 --to 1e18 --heaps 2"), format!("1{}", "0".repeat(35)));
    assert_eq!(lost("ruler --to 4 --heaps 2"), "6");
    sandbox.run("count nim --to 1e18 --heaps 2 --memory-limit 20MB").fails(3, "memory limit");
}

#[test]
fn values_stand_in_rows_of_one_period() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok("export 'sub(1,3,4)' --to 9 --format text"), "0 1 0 1 2 3 2\n0 1 0\n");
    assert_eq!(sandbox.ok("export nim --from 8 --to 11 --format text --width 2"), " 8  9\n10 11\n");
    assert_eq!(sandbox.ok("export grunt --from 7 --to 8"), "coin,value\n7,1\n8,0\n");
}

#[test]
fn a_misere_sample_has_its_misere_outcome() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok("sample nim --to 9 --outcome P --misere"), "nim:1\n");
    let drawn = sandbox.ok("sample kayles --to 12 --heaps 2 --outcome P --misere --count 5");
    assert_eq!(
        sandbox.pipe(&drawn, "query --input - --misere --format outcome").ok(),
        "P\n".repeat(5)
    );
}
