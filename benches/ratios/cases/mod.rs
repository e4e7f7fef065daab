//! What is timed, and against what.

pub mod boards;
mod chomp;
pub mod heaps;
mod misere;
pub mod own_rules;
mod remoteness;
mod rules;
mod sql;
mod textbook;

use std::path::Path;

use clap::ValueEnum;

use crate::contender::{Contender, FRESH_FILE};
use crate::plain::Work;
use crate::{Result, files};

pub struct Case {
    pub name: String,
    pub own: Vec<Contender>,
    pub rivals: Vec<Contender>,
    /// Commands that take milliseconds run many times.
    pub turns_a_round: usize,
    /// Makes the files that the commands read.
    pub prepare: fn(&Path) -> Result<()>,
}

fn command(program: &str, arguments: &str) -> Contender {
    Contender::new(program, &shlex::split(arguments).unwrap_or_default())
}

pub fn nimbase(arguments: &str) -> Contender {
    command(env!("CARGO_BIN_EXE_nimbase"), arguments)
}

fn rivals(program: Option<&str>, runs: &[&str]) -> Vec<Contender> {
    runs.iter().filter_map(|arguments| Some(command(program?, arguments))).collect()
}

fn builds(name: &str, orders: &[&str], rivals: Vec<Contender>) -> Case {
    let own = orders.iter().map(|order| nimbase(&format!("--db {FRESH_FILE} build {order}")));
    Case { name: name.into(), own: own.collect(), rivals, turns_a_round: 1, prepare: |_| Ok(()) }
}

fn lookup(name: &str, arguments: &str, rivals: Vec<Contender>) -> Case {
    Case {
        name: name.into(),
        own: vec![nimbase(arguments)],
        rivals,
        turns_a_round: 1,
        prepare: files::heaps,
    }
}

pub fn all(ogsolve: Option<&str>, sqlite3: Option<&str>) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for work in Work::value_variants() {
        let name = work.to_possible_value().ok_or("every work has a name")?;
        let plain = Contender::new(std::env::current_exe()?, &["--plain", name.get_name()]);
        cases.push(builds(work.case(), &[&format!("{} --threads 1", work.order())], vec![plain]));
    }
    cases.extend(heaps::cases(ogsolve));
    cases.extend(chomp::cases());
    cases.extend(rules::cases());
    cases.extend(textbook::cases());
    cases.extend(own_rules::cases());
    cases.extend(misere::cases());
    cases.extend(remoteness::cases());
    cases.extend(sql::cases(sqlite3));
    let opening =
        |file| rivals(sqlite3, &[&format!("{file} 'select count(*) from sqlite_master'")]);
    let selects = ["selects.sql", "transaction.sql"]
        .map(|input| sqlite3.map(|shell| command(shell, "plain.db").reading(input)));
    let this = std::env::current_exe()?;
    let [one, two] = ["1", "2"].map(|threads| vec![Contender::new(&this, &["--lookups", threads])]);
    cases.extend([
        Case { own: two, ..lookup("lookups-two-threads", "", one) },
        builds(
            "survey",
            &["0.xxx --to 20000"],
            vec![nimbase(&format!("--db {FRESH_FILE} build 0.xxx --to 20000 --threads 1"))],
        ),
        Case {
            turns_a_round: 200,
            ..lookup("query-heap", "--db heaps.db query grundy:9999999", opening("heaps.db"))
        },
        Case {
            turns_a_round: 200,
            prepare: |folder| files::make(folder, "--db chomp.db build chomp --to 20x20"),
            ..lookup("query-chomp", "--db chomp.db query chomp:19x20", opening("chomp.db"))
        },
        lookup(
            "batch",
            "--db heaps.db query --input positions.txt --format json",
            selects.into_iter().flatten().collect(),
        ),
        lookup(
            "export",
            "--db heaps.db export grundy",
            rivals(sqlite3, &["-csv -header plain.db 'select * from heap_values'"]),
        ),
        tenfold("large-sum", "query --game nim --format json --input"),
        tenfold("large-list", "query --game nim --format json --input"),
        tenfold(
            "large-save",
            &format!("--db {FRESH_FILE} query --misere --save --format outcome --input"),
        ),
        tenfold("large-set", "query --format json --input"),
        tenfold("large-code", "query --format json --input"),
        tenfold("large-graph", &format!("--db {FRESH_FILE} build graph-chain --edges")),
        tenfold("large-cycles", &format!("--db {FRESH_FILE} build graph-g --cycles --edges")),
        tenfold(
            "large-dot",
            &format!("--db {FRESH_FILE} build graph-g --cycles --edges-format dot --edges"),
        ),
    ]);
    Ok(cases)
}

/// The same command on input of a usual size, and on ten times as much.
fn tenfold(name: &str, arguments: &str) -> Case {
    let [usual, large] = [1, 10].map(|scale| vec![nimbase(&format!("{arguments} {name}-{scale}"))]);
    Case {
        name: name.into(),
        own: large,
        rivals: usual,
        turns_a_round: 1,
        prepare: files::growing_input,
    }
}
