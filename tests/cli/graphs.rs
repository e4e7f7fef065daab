//! Users' own games.

use serde_json::json;

use crate::support::{Sandbox, moves};

const LOAD: &str = "--db games.db build graph(g) --edges moves.csv";

#[test]
fn a_graph_answers_without_its_file_and_adds_to_other_games() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "from,to\nstart,a + b\nstart,b\na,end\nb,a\nb,edn\nend,\n");
    let run = sandbox.run(LOAD);
    assert!(
        run.err.contains("check for typos: `edn`") && run.err.contains("(lost): `end`"),
        "{run:?}"
    );
    std::fs::remove_file(sandbox.path("moves.csv")).unwrap();

    assert_eq!(
        sandbox.ok("--db games.db export graph-g"),
        "node,value\nstart,0\na,1\nb,2\nend,0\nedn,0\n"
    );
    for source in ["database", "search"] {
        let answer = sandbox.json(&format!(
            "--db games.db query graph-g:start + *3 --moves winning --source {source}"
        ));
        assert_eq!(moves(&answer), ["move to a + b", "3 -> 0"]);
        assert_eq!(answer["moves"][0]["to"], json!(["a", "b"]));
    }
    assert_eq!(sandbox.json("--db games.db query graph-g:a --misere")["outcome"], "P");
    sandbox.run("--db games.db query graph-g:Start").fails(2, "no node `Start`");
    sandbox.run("--db games.db query graph-h:start").fails(2, "build it first, from --edges FILE");
}

#[test]
fn a_graph_of_a_heap_game_has_that_games_values() {
    let sandbox = Sandbox::new();
    let splits = |heap: u32| {
        (1..heap.div_ceil(2)).map(move |part| format!("{heap},{part} + {}\n", heap - part))
    };
    sandbox.write(
        "moves.csv",
        format!("0,\n1,\n2,\n{}", (3..=300).flat_map(splits).collect::<String>()),
    );
    sandbox.ok(LOAD);
    let values = sandbox.ok("export grundy --to 300").replace("heap", "node");
    assert_eq!(sandbox.ok("--db games.db export graph-g"), values);
}

#[test]
fn a_cycle_is_refused_and_named() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "s,a\na,b\nb,c + a\n");
    sandbox.run(LOAD).fails(2, "a -> b -> a");
    assert_eq!(sandbox.files(), ["moves.csv"]);
}

#[test]
fn a_different_graph_takes_a_used_name_only_on_request() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "a,b\n");
    sandbox.ok(LOAD);
    assert!(sandbox.ok(LOAD).starts_with("Already stored"));
    sandbox.write("moves.csv", "a,b\nb,c\n");
    sandbox.run(LOAD).fails(1, "--replace");
    assert_eq!(sandbox.json("--db games.db query graph-g:a")["value"], 1);
    sandbox.ok(&format!("{LOAD} --replace"));
    assert_eq!(sandbox.json("--db games.db query graph-g:a")["value"], 0);
    sandbox.ok("--db games.db verify --deep");
}

#[test]
fn a_chain_a_million_deep_loads() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "moves.csv",
        (0..1_000_000).map(|node| format!("n{node},n{}\n", node + 1)).collect::<String>(),
    );
    sandbox.ok(LOAD);
    assert_eq!(
        moves(&sandbox.json("--db games.db query graph-g:n1 --moves winning")),
        ["move to n2"]
    );
    assert_eq!(sandbox.json("--db games.db query graph-g:n0")["outcome"], "P");
}

#[test]
fn names_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "=1+1,\"a,b\"\n@x,Ünï 終\n");
    sandbox.ok(LOAD);
    assert_eq!(
        sandbox.ok("--db games.db export graph-g"),
        "node,value\n'=1+1,1\n\"a,b\",0\n'@x,1\nÜnï 終,0\n"
    );
    let result =
        sandbox.json("--db games.db query 'graph-g:\"=1+1\"'")["moves"][0]["result"].take();
    assert_eq!(
        sandbox.json(&format!("--db games.db query '{}'", result.as_str().unwrap()))["ended"],
        true
    );

    sandbox.write("moves.csv", "a,\u{1b}[2J\n");
    let run = sandbox.run(LOAD);
    assert!(!run.err.contains('\u{1b}'));
    run.fails(2, "control character");
}

#[test]
fn both_encodings_of_an_accent_are_one_node_and_letter_case_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "café,end\ncafe\u{301},near\nnear,end\nNear,\nend,\n");
    sandbox.run(LOAD).fails(0, "`near` and `Near` are different nodes; check for typos");
    assert_eq!(sandbox.json("--db games.db query graph-g:Near")["value"], 0);
    for name in ["café", "cafe\u{301}"] {
        assert_eq!(sandbox.json(&format!("--db games.db query 'graph-g:\"{name}\"'"))["value"], 2);
    }
}

#[test]
fn searching_a_graph_keeps_to_the_limits() {
    let sandbox = Sandbox::new();
    let chain = (0..20_000).map(|node| format!("{node},{}\n", node + 1));
    sandbox.write("moves.csv", chain.collect::<String>());
    sandbox.ok(LOAD);
    for how in ["--misere", "--source search"] {
        let query = format!("--db games.db query graph-g:0 {how}");
        sandbox.run(&format!("{query} --memory-limit 500KB")).fails(3, "memory limit");
        sandbox.ok(&query);
    }
}
