//! What one query leaves behind never changes another, and threads share a tablebase.

use nimbase::{CancelToken, Database, MoveChoice, Query, Source, Sources, Stop, Tablebase};
use serde_json::Value;

use crate::support::{Sandbox, json_lines};

#[test]
fn a_batch_of_many_rulesets_saves_every_table() {
    let sandbox = Sandbox::new();
    let lines: String = (1000..1600).map(|take| format!("sub(2,7,{take}):300\n")).collect();
    sandbox.pipe(&lines, "--db games.db query --input - --save").ok();
    let tables = sandbox.tables("games.db");
    let values = tables.as_array().unwrap().iter().filter(|table| table["kind"] == "values");
    assert_eq!(values.count(), 600);
}

#[test]
fn the_best_move_does_not_depend_on_the_threads() {
    let position = "chomp:16,14,9,9,8,7,7,6,6,5,1,1,1,1,1,1".parse().unwrap();
    for threads in [1, 2, 8] {
        let ask = || Tablebase::starter().unwrap().query(&position, &Query::default()).unwrap();
        let best = &nimbase::with_threads(threads, ask).moves.unwrap()[0];
        assert_eq!(best.step.to_string(), "bite row 1, column 9");
    }
}

#[test]
fn an_earlier_line_does_not_change_an_answer() {
    let sandbox = Sandbox::new();
    let (board, sum) = ("cram:..../..#./....", "cram:..../..#./.... + cram:..../#.#./#...");
    let answers = |lines: &str| {
        json_lines(&sandbox.pipe(lines, "query --input - --moves all --format json").ok())
    };
    let alone = answers(sum).remove(0);
    let moves = alone["moves"].as_array().unwrap();
    assert_eq!(moves.iter().filter(|listed| listed["wins"] != Value::Null).count(), 22);
    assert_eq!(answers(&format!("{board}\n{sum}"))[1], alone);
}

#[test]
fn threads_share_a_tablebase_and_each_stops_alone() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 200000");
    let tablebase = &Database::at(sandbox.path("games.db")).tablebase().unwrap();
    let mut stored = Query::default();
    (stored.sources, stored.moves) = (Sources::Database, MoveChoice::None);
    // The cache holds only a few blocks, so the threads keep dropping each other's.
    stored.limits.memory = 100_000;
    let export = sandbox.ok("--db games.db export grundy");
    let rows: Vec<_> = export.lines().skip(1).map(|row| row.split_once(',').unwrap()).collect();
    let (mut endless, cancel) = (Query::default(), CancelToken::default());
    (endless.cancel, endless.limits.time) = (Some(cancel.clone()), std::time::Duration::MAX);
    std::thread::scope(|scope| {
        let search = scope.spawn(|| tablebase.query(&"cram:7x7".parse().unwrap(), &endless));
        let read = |seed| {
            let mut random = fastrand::Rng::with_seed(seed);
            for (heap, value) in (0..2000).map(|_| rows[random.usize(..rows.len())]) {
                let answer = tablebase.query(&format!("grundy:{heap}").parse().unwrap(), &stored);
                assert_eq!(answer.unwrap().value.unwrap().to_string(), value);
            }
        };
        let are_right = std::thread::scope(|inner| {
            [1, 2, 3, 4].map(|seed| inner.spawn(move || read(seed))).map(|it| it.join().is_ok())
        });
        cancel.cancel();
        assert_eq!(are_right, [true; 4]);
        assert_eq!(search.join().unwrap().unwrap().gap.unwrap().stop(), Some(Stop::Interrupted));
    });
}

#[test]
fn an_instant_report_is_whole_or_absent() {
    let tablebase = Tablebase::starter().unwrap();
    let instant = |text: &str| tablebase.instant_report(&text.parse().unwrap(), &Query::default());
    assert_eq!(instant("kayles:1e9").unwrap().unwrap().answer.source, Some(Source::Period));
    for searched in ["cram:4x9", "0.007:1e6", "chomp:15x17", "grundy:1e7 + nim:3"] {
        assert!(instant(searched).unwrap().is_none(), "{searched}");
    }
}

#[test]
fn the_best_order_reaches_past_the_limit() {
    let answer = Sandbox::new().json("query nim:1e18,5 --moves all --order best --limit 2");
    let moves = answer["moves"].as_array().unwrap();
    assert_eq!((&moves[0]["leave"][0], &moves[0]["value"]), (&5.into(), &0.into()));
    assert_eq!((moves.len(), &moves[1]["wins"]), (2, &false.into()));
}

#[test]
fn json_says_why_and_shows_the_work() {
    let sandbox = Sandbox::new();
    let unknown = sandbox.run("query grundy:1e7 --source database --format json");
    let sentence = json_lines(&unknown.out)[0]["unknown"].as_str().unwrap().to_owned();
    assert!(
        sentence.starts_with("the value of grundy:10000000 is not") && !sentence.contains("--")
    );
    let explained = sandbox.json("query kayles:5 + nim:3 --explain");
    let text = sandbox.ok("query kayles:5 + nim:3 --explain");
    assert!(text.ends_with(explained["explanation"].as_str().unwrap()) && text.contains("XOR"));
}
