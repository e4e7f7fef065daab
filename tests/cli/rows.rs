//! Games that are played on a row: the places of a move, and rows that are spelled out.

use serde_json::{Value, json};

use crate::support::{Sandbox, json_lines};

fn field_of_moves(position: &str, choice: &str, field: &str) -> Value {
    let answer = Sandbox::new().json(&format!("query '{position}' --moves {choice}"));
    answer["moves"].as_array().unwrap().iter().map(|step| step[field].clone()).collect()
}

#[test]
fn a_move_has_every_place_where_it_can_be_made() {
    for (position, choice, places) in [
        ("kayles:3", "all", json!([[[2]], [[1], [3]], [[1, 2], [2, 3]]])),
        ("dawsons-chess:18", "winning", json!([[[5], [14]], [[7], [12]]])),
        ("dawsons-chess:2", "all", json!([[[1], [2]]])),
        ("dawsons-kayles:XIIXII", "all", json!([[[2, 3]], [[5, 6]]])),
        ("0.007:4", "all", json!([[[1, 2, 3], [2, 3, 4]]])),
        ("kayles:1e18", "best", json!([[[2, 3], ["999999999999999998", "999999999999999999"]]])),
        ("officers:3 + nim:1", "all", json!([null, null, null])),
    ] {
        assert_eq!(field_of_moves(position, choice, "places"), places, "{position}");
    }
}

#[test]
fn a_move_of_very_many_pins_does_not_list_them() {
    let answer = Sandbox::new().json("query '0.4[1]:10001' --moves all --limit 0");
    let whole_row = answer["moves"].as_array().unwrap().last().unwrap();
    assert_eq!((&whole_row["take"], whole_row.get("places")), (&json!(10001), Some(&Value::Null)));
}

#[test]
fn text_names_the_places_in_the_words_of_the_game() {
    let sandbox = Sandbox::new();
    for (position, words) in [
        ("kayles:9 --moves all", " 9 -> 1+7 (take pin 2 or pin 8)\n"),
        ("kayles:3 --moves all", " 3 -> 1 (take pins 1 and 2, or pins 2 and 3)\n"),
        ("dawsons-chess:18", "18 -> 3+12 (advance the pawn in column 5 or column 14)\n"),
        ("dawsons-chess:18 --explain", "So advance the pawn in column 5 or column 14."),
        ("officers:5", "Winning move: 5 -> 2+2\n"),
        ("kayles:XI", "1 -> 0 (take pin 2), leaving kayles:XX\n"),
        ("kayles:IXI + nim:1", "1 -> 0 (take pin 1) in part 1 (kayles:IXI), leaving"),
        ("kayles:IXI + nim:2", "2 -> 0 in part 2 (nim:2), leaving kayles:IXI + nim:0\n"),
    ] {
        let text = sandbox.ok(&format!("query {position}"));
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn each_run_of_a_row_is_a_component_and_the_result_is_a_row() {
    let sandbox = Sandbox::new();
    let answer = sandbox.json("query kayles:2 + Kayles i.IIIIIIIIIII + kayles:2");
    assert_eq!(answer["position"], "kayles:2 + kayles:IXIIIIIIIIIII + kayles:2");
    assert_eq!(answer["components"][2]["position"], "kayles:11");
    let best = &answer["moves"][0];
    assert_eq!((&best["component"], &best["places"]), (&json!(3), &json!([[6], [10]])));
    assert_eq!(best["after"], "kayles:3,7");
    assert_eq!(best["result"], "kayles:2 + kayles:IXIIIXIIIIIII + kayles:2");
    assert_eq!(sandbox.json("query kayles:X.X")["ended"], true);
    let lines = sandbox.pipe("IXI\n.II\n", "query --input - --game kayles --format json").ok();
    let results: Vec<_> =
        json_lines(&lines).iter().map(|a| a["moves"][0]["result"].clone()).collect();
    assert_eq!(results, ["kayles:XXI", "kayles:XXX"]);
}

#[test]
fn what_is_no_row_is_refused_with_the_cause() {
    for (position, cause) in [
        ("kayles:IIOII", "neither a number nor a row"),
        ("kayles I I X I", "no spaces or commas"),
        ("kayles:II,3", "no spaces or commas"),
        ("officers:III", "not played on a row"),
        ("nim:III", "not played on a row"),
    ] {
        Sandbox::new().run(&format!("query {position}")).fails(2, cause);
    }
}

#[test]
fn a_row_is_played_with_its_gaps() {
    let text =
        Sandbox::new().pipe("hint\nmoves\n2\n10\n", "play kayles:IXIIIIIIIIIII --players 2").ok();
    for words in [
        "    I  .  I  I",
        "You can win: take pin 6 or pin 10.",
        "\n  take pin 13\n",
        "`2` is not a legal move",
        "Position: kayles:IXIIIIIIIXIII\n",
    ] {
        assert!(text.contains(words), "no `{words}` in:\n{text}");
    }
}
