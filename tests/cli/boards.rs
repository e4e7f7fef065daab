//! Cram, Node Kayles and Arc Kayles.

use nimbase::{Build, Database};
use serde_json::{Value, json};

use crate::support::{Sandbox, assert_interrupted, job_until, moves};

const PATH_AND_TRIANGLE: &str = "from,to\na,b\nb,c\nc,d\nx,y\ny,z\nz,x\n";

/// The grid graph with this many rows and columns.
fn grid(rows: u32, columns: u32) -> String {
    let edges = (0..rows * columns).flat_map(|square| {
        let beside = (square % columns + 1 < columns).then_some(square + 1);
        let below = Some(square + columns).filter(|&below| below < rows * columns);
        beside.into_iter().chain(below).map(move |other| format!("v{square},v{other}\n"))
    });
    edges.collect()
}

fn essence(answer: &Value) -> [&Value; 3] {
    [&answer["outcome"], &answer["value"], &answer["moves"]]
}

#[test]
fn moves_have_their_fields_and_keep_the_board() {
    let sandbox = Sandbox::new();
    let cram = sandbox.json("query 'cram:..#/#.#' --moves all");
    assert_eq!(cram["moves"][1]["squares"], json!([[1, 2], [2, 2]]));
    assert_eq!(cram["moves"][1]["result"], "cram:.##/###");
    let node = sandbox.json("query node-kayles:3x3 --moves all");
    let step = &node["moves"][1];
    assert_eq!((&step["row"], &step["column"]), (&json!(1), &json!(2)));
    assert_eq!(step["result"], "node-kayles:###/.#./...");
}

#[test]
fn strips_and_symmetric_boards_need_no_search() {
    let sandbox = Sandbox::new();
    for pair in ["cram:1x512 + dawsons-kayles:512", "node-kayles:511x1 + dawsons-chess:511"] {
        assert_eq!(sandbox.json(&format!("query {pair} --source database"))["value"], 0);
    }
    let even = sandbox.json("query cram:8x16");
    assert_eq!((&even["value"], &even["source"]), (&json!(0), &json!("formula")));
    let centre = sandbox.json("query cram:10x11");
    assert_eq!((&centre["outcome"], &centre["value"]), (&json!("N"), &Value::Null));
    assert_eq!(moves(&centre), ["cover row 5, column 6 and row 6, column 6"]);
}

#[test]
fn faulty_positions_are_refused_with_their_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("g.csv", PATH_AND_TRIANGLE);
    sandbox.ok("build 'arc-kayles(g)' --edges g.csv");
    for (position, cause) in [
        ("cram:3x171", "limit of 512 squares"),
        ("cram:2^40x2^40", "limit of 512 squares"),
        ("cram:0x3", "at least one row"),
        ("cram:5", "ROWSxCOLUMNS"),
        ("cram", "cram:3x4"),
        ("cram:../...", "row 2 has length 3"),
        ("cram:../", "row 2 has no"),
        ("cram:..x/...", "is not a row"),
        ("arc-kayles:3x4", "`cram`"),
        ("node-kayles(g):all", "build it first, from --edges FILE"),
        ("arc-kayles(g):a,q", "no vertex `q`"),
        ("arc-kayles(g):a,b,a", "listed twice"),
        ("arc-kayles(g):a b", "commas"),
    ] {
        sandbox.run(&format!("query '{position}'")).fails(2, cause);
    }
    sandbox.run("build cram --to 23x23").fails(2, "limit of 512 squares");
    for (edges, cause) in [("a,b\nb,b\n".into(), "to itself"), (grid(3, 171), "limit of 512")] {
        sandbox.write("bad.csv", edges);
        sandbox.run("build 'node-kayles(h)' --edges bad.csv").fails(2, cause);
    }
}

#[test]
fn a_list_of_drawn_boards_loses_nothing_to_comments() {
    let sandbox = Sandbox::new();
    let named = "cram:#../###\ncram:.#./#.#\ncram:..#/..# # a square\n";
    assert_eq!(sandbox.pipe(named, "query --input - --format outcome").ok(), "N\nP\nP\n");
    let bare = "..#/###\n#../###\n# a comment\n2x2\n";
    let answers = sandbox.pipe(bare, "query --game cram --input - --format outcome");
    assert_eq!(answers.ok(), "N\nN\nP\n");
}

#[test]
fn a_graph_is_played_like_the_board_that_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("g.csv", grid(3, 4));
    for (game, board) in [("arc-kayles", "cram"), ("node-kayles", "node-kayles")] {
        sandbox.ok(&format!("build '{game}(g)' --edges g.csv"));
        for flags in ["", "--misere", "--source search"] {
            let [on_graph, on_board] =
                [format!("{game}(g):all"), format!("{board}:3x4")].map(|position| {
                    sandbox.json(&format!("query '{position}' --moves winning {flags}"))
                });
            assert_eq!(essence(&on_graph)[..2], essence(&on_board)[..2]);
            assert_eq!(moves(&on_graph).len(), moves(&on_board).len());
        }
    }
}

#[test]
fn a_typed_move_on_a_graph_leaves_the_other_vertices() {
    let sandbox = Sandbox::new();
    sandbox.write("g.csv", PATH_AND_TRIANGLE);
    sandbox.ok("build 'arc-kayles(g)' --edges g.csv");
    let game = sandbox.pipe("b a\nquit\n", "play 'arc-kayles(g):all' --players 2").ok();
    assert!(game.contains("arc-kayles(g):c,d,x,y,z"), "{game}");
}

#[test]
fn a_replaced_graph_takes_its_saved_searches_with_it() {
    let sandbox = Sandbox::new();
    let query = "query 'node-kayles(g):v0,v1,v2,v3,v4,v5' --moves none";
    // These six vertices make another shape in each graph.
    for (edges, board) in [(grid(3, 3), "2x3"), (grid(2, 6), "1x6"), (grid(3, 4), "..../..##")] {
        let value = &sandbox.json(&format!("query 'node-kayles:{board}'"))["value"];
        sandbox.write("g.csv", edges);
        sandbox.ok("build 'node-kayles(g)' --edges g.csv --replace");
        assert_eq!(sandbox.json(&format!("{query} --save"))["value"], *value);
        assert_eq!(sandbox.json(&format!("{query} --source database"))["value"], *value);
    }
    sandbox.write("g.csv", PATH_AND_TRIANGLE);
    sandbox.run("build 'node-kayles(g)' --edges g.csv").fails(1, "a different node-kayles(g)");
}

#[test]
fn saved_searches_merge_and_can_be_played_from() {
    let sandbox = Sandbox::new();
    sandbox.write("g.csv", grid(3, 4));
    let positions = [
        ("a.db", "cram:3x7"),
        ("b.db", "cram:#..../...../...../....."),
        ("a.db", "arc-kayles(g):v0,v1,v2,v4,v5,v6,v8,v9,v10"),
        ("b.db", "arc-kayles(g):v1,v2,v3,v4,v5,v6,v7,v8,v9,v10,v11"),
    ];
    let searched = positions.map(|(file, position)| {
        sandbox.build(file, "'arc-kayles(g)' --edges g.csv");
        let answer =
            sandbox.json(&format!("--db {file} query '{position}' --moves winning --save"));
        assert_eq!(answer["source"], "search");
        answer
    });
    sandbox.ok("--db ab.db merge a.db b.db");
    sandbox.ok("--db ba.db merge b.db a.db b.db");
    assert_eq!(sandbox.tables("ab.db"), sandbox.tables("ba.db"));
    sandbox.ok("--db ab.db verify --deep");
    let stored = |position: &str, moves: &str| {
        sandbox.json(&format!("--db ab.db query '{position}' --moves {moves} --source database"))
    };
    for ((_, position), searched) in positions.iter().zip(&searched) {
        assert_eq!(essence(&stored(position, "winning")), essence(searched));
    }
    let lost = stored(searched[0]["moves"][0]["result"].as_str().unwrap(), "all");
    assert_eq!(stored(lost["moves"][3]["result"].as_str().unwrap(), "best")["outcome"], "N");
}

#[test]
fn saved_searches_and_boxes_are_kept_side_by_side() {
    let sandbox = Sandbox::new();
    let (build, save) = ("build cram --to 3x5", "query cram:4x5 --save");
    sandbox.ok(&format!("--db box.db {build}"));
    sandbox.ok(&format!("--db search.db {save}"));
    let ways = [
        [build, save],
        [save, build],
        ["merge box.db", "merge search.db"],
        ["merge search.db", "merge box.db"],
    ];
    for (number, commands) in ways.into_iter().enumerate() {
        let run = |command: &str| sandbox.run(&format!("--db {number}.db {command}"));
        commands.into_iter().for_each(|command| _ = run(command).ok());
        assert_eq!(run("export cram").ok(), sandbox.ok("--db box.db export cram"));
        run("query cram:4x5 --source database").ok();
        run("plot cram -o boards.svg").ok();
        assert!(run("export cram --to 4x5").ok().ends_with("4,5,2\n"));
        run("pack cram --to 4x5 -o packed.db").fails(3, "does not hold");
        run("verify --deep").ok();
    }
}

#[test]
fn a_build_that_is_stopped_again_and_again_makes_the_same_table() {
    let sandbox = Sandbox::new();
    sandbox.build("whole.db", "cram --to 3x9 --threads 1");
    let database = Database::at(sandbox.path("parts.db"));
    for (boards, last) in [(18, "3x3"), (21, "3x6"), (22, "3x7")] {
        let mut job = job_until(|task, done| task == "cram boards" && done >= boards);
        assert_interrupted(database.build(&[Build::new("cram", "9x3").unwrap()], &mut job));
        sandbox.ok("--db parts.db verify");
        sandbox.ok(&format!("--db parts.db pack cram --to {last} -o saved.db"));
    }
    sandbox.build("parts.db", "cram --to 9x3");
    assert_eq!(sandbox.tables("parts.db"), sandbox.tables("whole.db"));
    // The values are those of Piotr Beling.
    let rows = sandbox.ok("--db parts.db export cram");
    assert!(rows.starts_with("rows,columns,value\n1,1,0\n1,2,1\n"), "{rows}");
    assert!(rows.ends_with("3,3,0\n3,4,1\n3,5,1\n3,6,4\n3,7,1\n3,8,3\n3,9,1\n"), "{rows}");
}

#[test]
fn a_damaged_box_is_refused_and_then_repaired() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "cram --to 3x5");
    let before = sandbox.tables("games.db");
    let damage = "UPDATE blocks SET payload = x'00' WHERE start = (SELECT max(start) FROM blocks)";
    sandbox.sqlite("games.db").execute(damage, []).unwrap();
    sandbox.run("--db games.db query cram:3x5").fails(1, "damaged");
    sandbox.ok("--db games.db build cram --to 3x3");
    sandbox.ok("--db games.db verify --deep");
    assert_eq!(sandbox.tables("games.db"), before);
}

#[test]
fn large_boards_and_graphs_are_stored_and_checked() {
    let sandbox = Sandbox::new();
    let ring = (0..150).map(|vertex| format!("v{vertex},v{}\n", (vertex + 1) % 150));
    sandbox.write("ring.csv", ring.collect::<String>());
    sandbox.build("a.db", "node-kayles-ring --edges ring.csv; cram --to 1x300");
    let comb = format!("node-kayles:{}/{}.#/{}", "#".repeat(70), "#".repeat(68), ".".repeat(70));
    let searched = sandbox.json(&format!("--db a.db query '{comb}' --save"));
    sandbox.ok("--db a.db pack -o b.db");
    sandbox.ok("--db b.db verify --deep");
    let stored =
        |position: &str| sandbox.json(&format!("--db b.db query '{position}' --source database"));
    assert_eq!(stored(&comb)["value"], searched["value"]);
    // Every move on the ring leaves a path of 147 vertices, which is Dawson's chess.
    assert_eq!(
        stored("node-kayles-ring:all")["value"],
        u8::from(sandbox.json("query dawsons-chess:147")["value"] == 0)
    );
    assert!(sandbox.ok("--db b.db export cram").contains("\n1,300,"));
}

#[test]
fn a_misere_board_is_lost_beside_one_nim_heap() {
    let sandbox = Sandbox::new();
    let outcome =
        |position: &str| sandbox.ok(&format!("query '{position}' --misere --format outcome"));
    let sums =
        ["cram:5x6", "cram:5x6 + *1", "cram:5x5 + *2", "cram:5x5 + *3 + *1", "cram:5x5 + *3"];
    assert_eq!(sums.map(outcome).concat(), "N\nP\nP\nP\nN\n");
    // A heap of 2 in Kayles is a Nim heap of 2, but takes the general search.
    assert_eq!(outcome("cram:3x5 + *2"), outcome("cram:3x5 + kayles:2"));
    let answer = sandbox.json("query cram:4x7 --misere");
    assert_eq!(outcome(answer["moves"][0]["result"].as_str().unwrap()), "P\n");
}

#[test]
fn the_largest_searches_end_at_a_limit() {
    let sandbox = Sandbox::new();
    let pairs = (0..512)
        .flat_map(|a| (0..a).filter(move |b| a * b % 7 != 1).map(move |b| format!("v{a},v{b}\n")));
    sandbox.write("dense.csv", pairs.collect::<String>());
    let limit = "--memory-limit 60MB";
    sandbox.build("a.db", &format!("arc-kayles-dense --edges dense.csv {limit}"));
    sandbox
        .run(&format!("--db a.db query arc-kayles-dense:all {limit} --time-limit 3"))
        .fails(3, "limit");
    for board in ["cram:22x23", "cram:2x255", "node-kayles:22x23"] {
        sandbox.run(&format!("query '{board} + *1' --time-limit 0.5")).fails(3, "limit");
    }
}
