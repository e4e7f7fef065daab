//! The examples that need other programs. `.ci/run` installs those, and runs these tests.

use std::os::unix::fs::PermissionsExt;

use fastrand::Rng;
use serde_json::Value;

use crate::support::{PROGRAM, Sandbox, in_repository, json_lines};

#[test]
#[ignore = "needs GNU parallel"]
fn a_survey_with_a_killed_job_equals_a_build_in_one_process() {
    let sandbox = Sandbox::new();
    let codes = (0o60..=0o77).map(|code| format!("0.{code:o}"));
    let rulesets: Vec<_> =
        codes.chain(["sub(primes)", "grundy", "0.127"].map(Into::into)).collect();
    sandbox.write("rulesets.txt", rulesets.join("\n"));

    // Stands in for the program, and kills the slowest job's first attempt once it has a file.
    let killer = format!(
        r#"#!/bin/sh
        [ "$4" = 'sub(primes)' ] && [ ! -e ../killed ] || exec '{PROGRAM}' "$@"
        '{PROGRAM}' "$@" &
        until [ -e "$2" ]; do sleep 0.01; done
        kill -9 $!; wait $!; echo $? > ../killed; exit 137"#
    );
    sandbox.write("nimbase", killer);
    std::fs::set_permissions(sandbox.path("nimbase"), PermissionsExt::from_mode(0o755)).unwrap();
    let survey = in_repository("examples/survey.sh");
    sandbox.shell(&format!("PATH=$PWD:$PATH {survey:?} rulesets.txt 1e5 survey.db -j 3")).ok();
    assert_eq!(sandbox.read("killed"), b"137\n");

    let table = |ruleset| format!("[[table]]\nruleset = '{ruleset}'\nto = '1e5'\n");
    sandbox.write("plan.toml", rulesets.iter().map(table).collect::<String>());
    sandbox.build("alone.db", "--plan plan.toml");
    assert_eq!(sandbox.tables("survey.db").as_array().unwrap().len(), rulesets.len());
    assert_eq!(sandbox.tables("survey.db"), sandbox.tables("alone.db"));
}

#[test]
#[ignore = "needs python3"]
fn the_python_reader_agrees_with_query() {
    let (sandbox, mut rng) = (Sandbox::new(), Rng::with_seed(1907));
    let edges = (1..2000)
        .map(|node| format!("n{node},n{}\nn{node},n{} + n{}\n", node - 1, node / 2, node / 3));
    sandbox.write("moves.csv", edges.collect::<String>());
    sandbox.build(
        "all.db",
        "grundy --to 1e5; kayles --to 999; sub-1..70000 --to 1e5; wythoff --to 300;
         chomp --to 12x12; chomp --to 7x8 --values; graph-g --edges moves.csv",
    );
    let read = |arguments: &str| {
        let reader = in_repository("examples/read_nimbase.py");
        sandbox.shell(&format!("python3 {reader:?} all.db {arguments}")).ok()
    };
    let digests = read("");
    for table in sandbox.tables("all.db").as_array().unwrap() {
        assert!(digests.contains(table["digest"].as_str().unwrap()));
    }

    let mut draw =
        |state: fn(&mut Rng) -> String| (0..200).map(|_| state(&mut rng)).collect::<Vec<_>>();
    let lost_shapes = sandbox.ok("--db all.db export chomp --to 12x12");
    for (ruleset, states) in [
        ("grundy", draw(|rng| rng.u32(..=100_000).to_string())),
        ("0.77", draw(|rng| (rng.u64(..) >> rng.u8(1..64)).to_string())),
        ("sub(1..70000)", draw(|rng| rng.u32(..=100_000).to_string())),
        ("wythoff", draw(|rng| format!("{},{}", rng.u16(..=300), rng.u16(..=300)))),
        ("graph(g)", draw(|rng| format!("n{}", rng.u16(..2000)))),
        ("chomp", draw(shape)),
        ("chomp", lost_shapes.lines().skip(1).step_by(101).map(Into::into).collect()),
    ] {
        let positions: String = states.iter().map(|state| format!("{ruleset}:{state}\n")).collect();
        let query = "--db all.db query --input - --format json --source database --moves none";
        let said = |answer: &Value| match &answer["value"] {
            Value::Null => format!("{}\n", answer["outcome"].as_str().unwrap()),
            value => format!("{value}\n"),
        };
        let expected: String =
            json_lines(&sandbox.pipe(&positions, query).ok()).iter().map(said).collect();
        assert_eq!(read(&format!("'{ruleset}' {}", states.join(" "))), expected, "{ruleset}");
    }
}

fn shape(rng: &mut Rng) -> String {
    let side = rng.u8(3..=12);
    let mut lengths: Vec<u8> = (0..side).map(|_| rng.u8(1..=side)).collect();
    lengths.sort_by(|a, b| b.cmp(a));
    lengths.iter().map(u8::to_string).collect::<Vec<_>>().join(",")
}
