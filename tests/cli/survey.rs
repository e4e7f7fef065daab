//! Surveys: building many games at once, and drawing samples.

use std::collections::BTreeSet;

use nimbase::{Build, Database};

use crate::support::{Sandbox, assert_interrupted, job_until, json_lines};

#[test]
fn a_survey_on_any_number_of_threads_equals_one_build_after_another() {
    let sandbox = Sandbox::new();
    let codes = (0o100..=0o177).map(|code| format!("0.{code:o}"));
    let names: Vec<_> = codes.chain(["grundy", "kayles", "0.77"].map(Into::into)).collect();
    let table = |name| format!("[[table]]\nruleset = '{name}'\nto = 400\n");
    sandbox.write("plan.toml", names.iter().map(table).collect::<String>());
    let expected = sandbox.ok("--db plan.db build --plan plan.toml");
    for threads in [1, 5] {
        let order = format!("build 0.1xX grundy kayles 0.77 --to 400 --threads {threads}");
        assert_eq!(sandbox.ok(&format!("--db {threads}.db {order}")), expected);
        assert_eq!(sandbox.tables(&format!("{threads}.db")), sandbox.tables("plan.db"));
    }
    sandbox.ok("--db 5.db verify");
    let again = sandbox.ok("--db 5.db build 0.1xx --to 400");
    assert_eq!(again.matches("Already stored").count(), 64);
}

#[test]
fn a_game_that_fails_does_not_stop_the_rest() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("--db a.db --memory-limit 100MB build kayles wythoff 0.07 --to 1e5");
    let built = run.fails(1, "wythoff failed: wythoff to 100000 would need");
    assert_eq!(built.lines().count(), 2);
    let run = sandbox.run("--db a.db build wythoff grundy --misere --to 10");
    assert_eq!(run.fails(2, "wythoff has no tables in misère play").lines().count(), 1);

    // A bound that is wrong for one game is bad input, and nothing is built.
    sandbox.run("--db b.db build kayles chomp --to 100").fails(2, "chomp: a box is ROWSxCOLS");
    assert!(!sandbox.path("b.db").exists());
}

#[test]
fn a_stopped_survey_keeps_its_work() {
    let sandbox = Sandbox::new();
    let builds = ["0.07", "0.77", "0.007"].map(|game| Build::new(game, "1e8").unwrap());
    // Each game is a thousand steps, so by then the one without a period has begun.
    let mut job = job_until(|_, done| done > 2000);
    assert_interrupted(Database::at(sandbox.path("a.db")).survey(&builds, &mut job));
    sandbox.ok("--db a.db verify");
    let again = sandbox.ok("--db a.db build 0.07 0.77 0.007 --to 1e5");
    assert_eq!(again.matches("Already stored").count(), 3, "{again}");
}

#[test]
fn a_list_of_rulesets_is_read_as_people_save_it() {
    let sandbox = Sandbox::new();
    let expected = sandbox.ok("--db plain.db build 0.77 'sub(2,5,7)' x.07 --to 50");
    assert_eq!(expected.lines().count(), 4);
    for list in [
        "\u{feff}# Open games\r\n0.77\r\n\r\n sub(2,5,7) # a set\r\nx.07",
        "0.77,,\n\"sub(2,5,7)\",,\nx.07,,\n",
        "Games\nnote;Ruleset\nKayles;0.77\n;sub(2,5,7)\n;x.07\n",
    ] {
        sandbox.write("list.txt", list);
        assert_eq!(sandbox.ok("--db a.db build --rulesets list.txt --to 50 --replace"), expected);
    }
    let build = "--db b.db build --rulesets - --to 50";
    sandbox.pipe("0.77\nkayels\n", build).fails(2, "line 2");
    sandbox.pipe("# nothing\n", build).fails(2, "lists no ruleset");
    sandbox.run("--db b.db build 0.xxxxxxxx --to 50").fails(2, "at most");
    assert!(!sandbox.path("b.db").exists());
}

#[test]
fn samples_are_distinct_valid_and_have_their_outcome() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", (1..40).map(|n| format!("n {n},n {}\n", n - 1)).collect::<String>());
    sandbox.build("a.db", "graph-g --edges moves.csv; grundy --to 2e5");
    // The large bounds make lost positions too rare to meet by chance.
    for (game, heaps) in [
        ("nim --to 15", 3),
        ("nim --to 1e18", 3),
        ("grundy --to 2e5", 1),
        ("kayles --to 1e15", 2),
        ("wythoff --to 1e9", 1),
        ("chomp --to 7x5", 1),
        ("chomp --to 3x4", 2),
        ("graph-g", 1),
    ] {
        for outcome in ["P", "N"] {
            let order = format!("--db a.db sample {game} --heaps {heaps} --outcome {outcome}");
            let positions = sandbox.ok(&format!("{order} --count 12 --seed 7"));
            assert_eq!(BTreeSet::from_iter(positions.lines()).len(), 12, "{order}");
            let answers = sandbox.pipe(&positions, "--db a.db query --input - --format json").ok();
            for answer in json_lines(&answers) {
                assert_eq!(answer["outcome"], outcome, "{order}");
                assert_eq!(answer["components"].as_array().unwrap().len(), heaps, "{order}");
            }
        }
    }
}

#[test]
fn a_seed_fixes_a_sample_whatever_is_stored() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "0.007 --to 900");
    let order = "sample 0.007 --to 900 --heaps 2 --outcome P";
    let sample = sandbox.ok(&format!("{order} --seed 1"));
    assert_eq!(sample, sandbox.ok(&format!("--db a.db {order} --seed 1")));
    assert_ne!(sample, sandbox.ok(&format!("{order} --seed 2")));
    assert_ne!(sandbox.ok(order), sandbox.ok(order));
}

#[test]
fn a_sample_says_when_there_are_too_few_positions() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("sample nim --to 3 --heaps 2 --outcome P");
    let all = BTreeSet::from(["nim:0,0", "nim:1,1", "nim:2,2", "nim:3,3"]);
    assert_eq!(BTreeSet::from_iter(run.fails(0, "only 4 such positions").lines()), all);
    assert_eq!(sandbox.run("sample nim --to 1e18 --outcome P").fails(0, "only 1 such"), "nim:0\n");
    sandbox.run("sample grundy --to 1e15 --outcome N").fails(3, "is not known");
    sandbox.run("sample nim --to 9 --heaps 0").fails(2, "--heaps must be from 1");
}

#[test]
fn a_sample_of_a_placement_game_has_its_full_boards_or_its_solved_subgraphs() {
    let sandbox = Sandbox::new();
    let lost = sandbox.run("sample cram --to 2x3 --outcome P").fails(0, "only 2 such positions");
    assert_eq!(BTreeSet::from_iter(lost.lines()), BTreeSet::from(["cram:1x1", "cram:2x2"]));

    sandbox.write("edges.csv", "a,b\nb,c\nc,d\nb,e\nc,f\nd,g\n");
    sandbox.build("a.db", "arc-kayles-g --edges edges.csv");
    let positions = sandbox.run("--db a.db sample arc-kayles-g --count 99").fails(0, "only");
    assert!(positions.lines().any(|position| position == "arc-kayles(g):all"), "{positions}");
    sandbox.pipe(&positions, "--db a.db query --input -").ok();
}
