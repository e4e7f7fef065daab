//! Graph files as tools and contests write them, and graphs whose nodes are numbers.

use crate::support::{Sandbox, in_repository, moves};

const CONTEST: &str = "5 6\n1 2\n1 3\n2 4\n3 4\n3 5\n4 5\n";

#[test]
fn every_format_of_one_graph_gives_its_values() {
    let sandbox = Sandbox::new();
    for (file, flag) in [
        ("take.adjlist", ""),
        ("take.csv", ""),
        ("take.dot", ""),
        ("take.gv", ""),
        ("take.graphml", ""),
        ("take.json", ""),
        ("take.edgelist", "--edges-format pairs"),
    ] {
        sandbox.write(file, std::fs::read(in_repository("tests/graphs").join(file)).unwrap());
        sandbox.ok(&format!("build graph-g --edges {file} {flag} --replace"));
        let values = sandbox.ok("export graph-g --format bfile");
        assert!(values.starts_with("0 0\n1 1\n2 2\n3 0\n4 1\n5 2\n"), "{file}: {values}");
    }
}

#[test]
fn an_undirected_graph_is_no_game_of_moves() {
    let sandbox = Sandbox::new();
    for file in ["undirected.dot", "undirected.graphml", "undirected.json"] {
        sandbox.write(file, std::fs::read(in_repository("tests/graphs").join(file)).unwrap());
        sandbox.run(&format!("build graph-g --edges {file} --cycles")).fails(2, "undirected");
    }
}

#[test]
fn a_contest_file_is_never_misread_in_silence() {
    let sandbox = Sandbox::new();
    sandbox.write("spaces.txt", CONTEST);
    sandbox.write("commas.txt", CONTEST.replace(' ', ","));
    let refused = sandbox.run("build graph-g --edges spaces.txt");
    assert!(refused.err.contains("--edges-format pairs"), "{refused:?}");
    refused.fails(2, "--edges-format counted");
    sandbox.run("build graph-g --edges commas.txt").fails(2, "--edges-format counted");
    for file in ["spaces.txt", "commas.txt"] {
        sandbox.ok(&format!("build graph-g --edges {file} --edges-format counted --replace"));
        assert_eq!(sandbox.ok("export graph-g"), "node,value\n1,1\n2,0\n3,2\n4,1\n5,0\n");
    }
}

#[test]
fn several_tokens_are_a_sum() {
    let sandbox = Sandbox::new();
    sandbox.write("contest.txt", CONTEST);
    sandbox.ok("build graph-g --edges contest.txt --edges-format counted");
    let answer = sandbox.json("query graph-g:1,3,4");
    assert_eq!(answer["position"], "graph(g):1 + graph(g):3 + graph(g):4");
    assert_eq!((answer["value"].as_u64(), moves(&answer)), (Some(2), vec!["move to 5"]));
    let ask = "query --input - --game graph-g --counted --format outcome";
    assert_eq!(sandbox.pipe("3 1 2 4\n2 3 3\n1 3\n", ask).ok(), "P\nP\nN\n");
}

#[test]
fn a_row_with_a_numbered_label_is_not_dropped() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "id,from,to\n#1,2,1\n2,2,0\n3,1,0\n4,0,\n");
    sandbox.run("build graph-g --edges moves.csv").fails(2, "line 2: is this a comment, or a row");
}

#[test]
fn no_ruleset_of_a_survey_is_taken_for_a_comment_or_a_title() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        ("id,ruleset\n#1,0.07\n2,0.77\n", "line 2: is this a comment"),
        ("0.07\nruleset\n0.77\n", "line 1: this reads as a row"),
    ] {
        sandbox.pipe(text, "build --rulesets - --to 9").fails(2, cause);
    }
}

#[test]
fn a_row_of_too_many_cells_meets_the_stated_limit() {
    let sandbox = Sandbox::new();
    for cells in [20_001, 30_000] {
        let padding = "x,".repeat(cells - 2);
        sandbox.write("moves.csv", format!("{padding}from,to\n{padding}a,b\n"));
        sandbox.run("build graph-g --edges moves.csv").fails(2, "limit of 20000 cells");
    }
}

#[test]
fn a_build_that_meets_a_limit_says_that_nothing_is_stored() {
    let sandbox = Sandbox::new();
    let chain = (0..300_000).map(|node| format!("n{node},n{}\n", node + 1));
    sandbox.write("moves.csv", chain.collect::<String>());
    let load = "--db games.db build graph-g --edges moves.csv";
    for limit in ["--time-limit 0.01", "--memory-limit 5MB"] {
        let run = sandbox.run(&format!("{load} {limit}"));
        assert!(!run.err.contains("is saved"), "{run:?}");
        run.fails(3, "limit");
    }
    sandbox.ok(load);
    sandbox.run("--db games.db verify --deep --memory-limit 5MB").fails(3, "memory limit");
}

#[test]
fn full_width_signs_do_not_start_a_formula() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "＝1+1,＋a\n－b,＠c\n");
    sandbox.ok("build graph-g --edges moves.csv");
    assert_eq!(sandbox.ok("export graph-g"), "node,value\n'＝1+1,1\n'＋a,0\n'－b,1\n'＠c,0\n");
}

#[test]
fn a_b_file_needs_numbered_nodes_and_lists_them_in_order() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "10,9\n9,8\n10,8\n");
    sandbox.ok("build graph-g --edges moves.csv");
    assert_eq!(sandbox.ok("export graph-g --format bfile"), "8 0\n9 1\n10 2\n");
    assert_eq!(sandbox.ok("export graph-g --format bfile --table p-positions"), "1 8\n");
    sandbox.write("moves.csv", "10,end\n");
    sandbox.ok("build graph-g --edges moves.csv --replace");
    assert_eq!(sandbox.run("export graph-g --format bfile").fails(2, "`end`"), "");
}

#[test]
fn wythoffs_table_is_a_b_file_by_whole_antidiagonals() {
    // The first terms of OEIS A004481.
    let terms = [0, 1, 1, 2, 2, 2, 3, 0, 0, 3, 4, 4, 1, 4, 4];
    let lines: String = (0..).zip(terms).map(|(index, term)| format!("{index} {term}\n")).collect();
    assert_eq!(Sandbox::new().ok("export wythoff --to 4 --format bfile"), lines);
}
