//! Graphs with cycles, in which endless play is a draw.

use serde_json::json;

use crate::support::{Sandbox, json_lines, moves};

/// `end` has the value 0 and `one` has 1. `far` wins by `near`, or waits by `back`, both of value 0.
/// `spin` is inf(), `exit` is inf(0), and `trap` is inf(1).
const MOVES: &str = "from,to\nend,\none,end\nspin,spin\nexit,spin\nexit,end\ntrap,one\ntrap,trap\n\
    far,back\nfar,near\nback,far\nnear,one\nsplit,one + trap\n";

fn loaded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", MOVES);
    sandbox.run("build graph-g --edges moves.csv").fails(2, "--cycles");
    sandbox.ok("build graph-g --edges moves.csv --cycles");
    sandbox
}

#[test]
fn a_draw_is_d_in_every_format() {
    let sandbox = loaded();
    for source in ["database", "search"] {
        let answer = sandbox.json(&format!("query graph-g:trap --moves all --source {source}"));
        assert_eq!((&answer["outcome"], &answer["value"]), (&json!("D"), &json!(null)));
        assert_eq!(answer["finite_options"], json!([1]));
        let judged =
            |index: usize| json!([answer["moves"][index]["wins"], answer["moves"][index]["draws"]]);
        assert_eq!([judged(0), judged(1)], [json!([false, false]), json!([false, true])]);
    }
    assert_eq!(sandbox.json("query graph-g:one")["finite_options"], json!(null));
    assert_eq!(sandbox.ok("query graph-g:trap --format outcome"), "D\n");
    let csv = sandbox.ok("query graph-g:trap --format csv");
    assert!(csv.ends_with("1,graph(g):trap,D,,database,move to trap,graph(g):trap,\n"), "{csv}");
    let text = sandbox.ok("query graph-g:trap --explain");
    assert!(text.contains("draw") && text.contains("move to trap"), "{text}");
    assert_eq!(sandbox.json("query graph-g:trap --moves winning")["moves"], json!([]));
    sandbox.run("query graph-g:trap --misere").fails(2, "cycle");
}

#[test]
fn a_node_on_a_cycle_adds_to_any_game() {
    let sandbox = loaded();
    for (position, outcome, options, best) in [
        ("graph-g:exit", "N", json!([0]), "move to end"),
        ("graph-g:trap + kayles:1", "N", json!([0]), "move to one"),
        ("graph-g:trap + chomp:1x2", "N", json!([0]), "move to one"),
        ("graph-g:trap + wythoff:0,2", "D", json!([3]), "move to trap"),
        ("graph-g:exit,trap", "D", json!([]), "move to spin"),
        ("graph-g:split", "P", json!(null), "move to one + trap"),
        ("graph-g:far + nim:5", "N", json!(null), "5 -> 1"),
    ] {
        let answer = sandbox.json(&format!("query {position}"));
        assert_eq!((&answer["outcome"], &answer["finite_options"]), (&json!(outcome), &options));
        assert_eq!(moves(&answer), [best], "{position}");
    }
}

#[test]
fn a_draw_may_be_kept_only_by_a_move_in_the_other_game() {
    let sandbox = Sandbox::new();
    // `start` is inf(), and each of its options wins beside a heap of 1.
    sandbox.write("moves.csv", "start,loop\nloop,loop\nloop,one\none,end\n");
    sandbox.ok("build graph-g --edges moves.csv --cycles");
    let lost = sandbox.json("query graph-g:start + *1");
    assert_eq!((&lost["outcome"], moves(&lost)), (&json!("D"), vec!["1 -> 0"]));
}

#[test]
fn the_best_move_ends_a_won_game() {
    let sandbox = loaded();
    let winning = sandbox.json("query graph-g:far --moves winning");
    assert_eq!(moves(&winning), ["move to back", "move to near"]);
    assert_eq!(moves(&sandbox.json("query graph-g:far")), ["move to near"]);
    let played = sandbox.pipe("far\none\n", "play graph-g:back").ok();
    assert!(played.contains("near") && played.contains("The computer wins"), "{played}");
}

#[test]
fn infinite_values_are_exported_as_empty_cells() {
    let sandbox = loaded();
    assert!(sandbox.ok("export graph-g").starts_with("node,value\nend,0\none,1\nspin,\nexit,\n"));
    let outcomes = sandbox.ok("export graph-g --table outcomes");
    assert!(outcomes.starts_with("node,outcome\nend,P\none,N\nspin,D\nexit,N\ntrap,D\n"));
    assert_eq!(sandbox.ok("export graph-g --table p-positions"), "node\nend\nback\nnear\nsplit\n");
    let rows = json_lines(&sandbox.ok("export graph-g --format jsonl"));
    assert_eq!(rows[2], json!({"node": "spin", "value": null}));
}

#[test]
fn a_graph_with_cycles_is_verified_packed_merged_and_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", MOVES);
    sandbox.write("plain.csv", "a,b\n");
    sandbox.ok("--db a.db build graph-g --edges moves.csv --cycles");
    sandbox.ok("--db a.db verify --deep");
    sandbox.ok("--db a.db pack -o packed.db");
    sandbox.ok("--db b.db merge packed.db");
    assert_eq!(sandbox.tables("a.db"), sandbox.tables("b.db"));

    sandbox.ok("--db c.db build graph-g --edges plain.csv --cycles");
    sandbox.run("--db c.db merge a.db").fails(1, "graph(g)");
    sandbox.run("--db a.db build graph-g --edges plain.csv").fails(1, "--replace");
    sandbox.ok("--db a.db build graph-g --edges plain.csv --replace");
    assert_eq!(sandbox.tables("a.db"), sandbox.tables("c.db"));
}

#[test]
fn a_cycle_through_a_sum_is_always_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "a,b\nb,c + a\n");
    sandbox.run("build graph-g --edges moves.csv --cycles").fails(2, "`b` moves to a sum with `a`");
}
