//! Single positions.

use serde_json::json;

use crate::support::{Sandbox, moves};

#[test]
fn known_positions_have_their_values_and_all_their_winning_moves() {
    let sandbox = Sandbox::new();
    for (position, value, winning) in [
        ("grundy 5 8 13", json!(3), "5 -> 2+3; 8 -> 2+6; 13 -> 5+8"),
        ("grady-gamble 6", json!(1), "6 -> 2+4"),
        ("sub(1..3):9 + sub(1..5):10 + sub(1..7):14", json!(3), "9 -> 6; 14 -> 13"),
        ("lasker:2,5,7", json!(15), "7 -> 1+6; 7 -> 2+5; 7 -> 3+4"),
        ("kayles:1,11", json!(7), "11 -> 3+7"),
        ("dawsons-chess:18", json!(3), "18 -> 3+12; 18 -> 5+10"),
        ("chomp 8x10", json!(null), "bite row 4, column 9; bite row 5, column 6"),
        ("chomp 10x8", json!(null), "bite row 6, column 5; bite row 9, column 4"),
        ("chomp 1000x1000", json!(null), "bite row 2, column 2"),
        ("chomp 2x1e9", json!(null), "bite row 2, column 1000000000"),
        ("chomp:1", json!(0), ""),
        ("chomp:12x12 + *41", json!(0), ""),
        ("chomp:3x120 + *260", json!(0), ""),
        ("wythoff:3,5", json!(0), ""),
        ("nim:1,1,3,5 --misere", json!(null), "5 -> 3"),
    ] {
        let answer = sandbox.json(&format!("query {position} --moves winning --time-limit 600"));
        assert_eq!(
            (&answer["value"], moves(&answer).join("; ")),
            (&value, winning.into()),
            "{position}"
        );
        assert_eq!(answer["outcome"], if winning.is_empty() { "P" } else { "N" }, "{position}");
    }
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn an_answer_has_the_documented_fields() {
    let after = "chomp:10,10,10,8,8,8,8,8";
    assert_eq!(
        Sandbox::new().json("query chomp 8x10"),
        json!({
            "position": "chomp:8x10", "play": "normal", "outcome": "N", "value": null,
            "finite_options": null, "source": "database", "ended": false,
            "components": [{
                "position": "chomp:8x10", "value": null, "finite_options": null,
                "source": "database",
            }],
            "moves": [{
                "component": 1, "wins": true, "draws": false, "row": 4, "column": 9,
                "text": "bite row 4, column 9", "after": after, "result": after, "value": 0,
            }],
            "more_moves": false, "unknown": null,
        })
    );
}

#[test]
fn the_source_is_the_last_that_was_needed() {
    let sandbox = Sandbox::new();
    for (position, source) in [
        ("nim:3,4,5", "formula"),
        ("kayles:1e18", "period"),
        ("kayles:1e18 --source search", "period"),
        ("grundy:999999 + nim:3,4,5", "database"),
        ("grundy:13 --source search", "search"),
        ("grundy:1000001", "search"),
        ("chomp 40,31,7,2 --moves winning", "search"),
    ] {
        assert_eq!(sandbox.json(&format!("query {position}"))["source"], source, "{position}");
    }
    assert_eq!(sandbox.json("query kayles:1e18")["value"], 1);
    assert_eq!(sandbox.json("query 0.07:1e18")["value"], 3);
}

#[test]
fn numbers_that_a_float_would_round_are_strings() {
    let answer = Sandbox::new().json("query lasker:2^63-1");
    assert_eq!(answer["value"], "9223372036854775808");
    assert_eq!(answer["moves"][0]["heap"], "9223372036854775807");
    assert_eq!(Sandbox::new().json("query nim:2^53-1")["value"], (1_u64 << 53) - 1);
}

#[test]
fn a_list_of_moves_is_cut_at_its_limit_and_says_so() {
    let sandbox = Sandbox::new();
    for (position, count, more) in [
        ("kayles:1e18 --moves winning", 1000, true),
        ("nim:7 --moves all --limit 7", 7, false),
        ("nim:7 --moves all --limit 6", 6, true),
        ("nim:2000 --moves all --limit 0", 2000, false),
    ] {
        let answer = sandbox.json(&format!("query {position}"));
        assert_eq!((moves(&answer).len(), &answer["more_moves"]), (count, &json!(more)));
    }
}

#[test]
fn a_lost_position_gets_a_move_that_stalls() {
    let sandbox = Sandbox::new();
    assert_eq!(moves(&sandbox.json("query nim:3,3")), ["3 -> 2"]);
    let answer = sandbox.json("query chomp:3,2");
    assert_eq!(
        (moves(&answer), &answer["moves"][0]["wins"]),
        (vec!["bite row 2, column 2"], &json!(false))
    );
    assert_eq!(sandbox.json("query grundy:2")["ended"], true);
}

#[test]
fn what_is_out_of_reach_is_unknown_and_the_rest_is_still_printed() {
    let sandbox = Sandbox::new();
    let unknown = |arguments, cause| {
        let out = sandbox.run(&format!("query {arguments} --format json")).fails(3, cause);
        serde_json::from_str::<serde_json::Value>(&out).unwrap()
    };
    let board = unknown("chomp 1000x999", "winning move");
    assert_eq!((&board["outcome"], &board["moves"]), (&json!("N"), &json!(null)));
    assert_eq!(sandbox.ok("query chomp 1000x999 --format outcome"), "N\n");
    let sum = unknown("grundy 1e15 13", "not known");
    assert_eq!((&sum["outcome"], &sum["components"][1]["value"]), (&json!(null), &json!(3)));
    unknown("grundy 2e6 --source database", "nimbase build grundy --to 2000000");
    unknown("grundy 5e7 --time-limit 0.05", "time limit");
    unknown("grundy 5e7 --memory-limit 1MB", "memory limit");
    unknown("sub(1,2,999999999):1e9 --time-limit 0.5", "not known");
    unknown("grundy:300 --misere --memory-limit 10MB", "misère");
}

#[test]
fn misere_heaps_lose_where_they_are_known_to() {
    let sandbox = Sandbox::new();
    let heaps: String = (1..=20).map(|heap| format!("{heap}\n")).collect();
    for (game, expected) in
        [("kayles", vec![1, 4, 9, 12, 20]), ("grundy", vec![3, 6, 9, 12, 15, 18])]
    {
        let out = sandbox
            .pipe(&heaps, &format!("query --input - --game {game} --misere --format outcome"))
            .ok();
        let lost: Vec<_> =
            (1..).zip(out.lines()).filter(|(_, line)| *line == "P").map(|(heap, _)| heap).collect();
        assert_eq!(lost, expected);
    }
}

#[test]
fn bad_input_gets_one_line_with_its_cause() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("query", "no position"),
        ("query kayels:5", "did you mean `kayles`"),
        ("query chomp 10 9", "ambiguous"),
        ("query grundy -1", "negative"),
        ("query chomp 3x4 --misere", "Chomp"),
        ("build grundy", "--to"),
        ("build chomp --to 18", "ROWSxCOLS"),
        ("export grundy --table openings", "no table"),
    ] {
        let run = sandbox.run(arguments);
        assert_eq!(run.err.lines().count(), 1, "{run:?}");
        assert_eq!(run.fails(2, cause), "");
    }
}

#[test]
fn text_stays_short_for_huge_positions() {
    let sandbox = Sandbox::new();
    let long_sum = format!("nim:{}1", "1000,".repeat(5000));
    for position in ["chomp 1e9x1e9", "chomp 2x1e18", &long_sum] {
        let text = sandbox.ok(&format!("query {position} --explain"));
        assert!(text.contains("The player to move wins") && text.len() < 3000, "{text}");
    }
}

#[test]
fn an_explanation_names_its_theorem() {
    let sandbox = Sandbox::new();
    for (position, words) in [
        ("0.07:1e18", "Guy-Smith"),
        ("0.07:9", "take 2 and leave nothing or one heap or two heaps"),
        ("nim:3,4,5", "Bouton"),
        ("chomp 2x9", "Gale"),
        ("chomp 9x9", "Grundy value: 20"),
        ("wythoff 300 7", "golden ratio"),
        ("grundy 8", "mex {0, 1, 3} = 2"),
    ] {
        let text = sandbox.ok(&format!("query {position} --explain"));
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn a_position_without_a_command_is_pointed_to_query() {
    let sandbox = Sandbox::new();
    for position in ["chomp 4x7", "nim:3,4", "'sub(1,2)' 9", "0.77 9"] {
        let run = sandbox.run(position);
        assert!(!run.err.contains("similar"), "{run:?}");
        run.fails(2, &format!("`nimbase query {position}`"));
    }
    sandbox.run("biuld").fails(2, "'build'");
}
