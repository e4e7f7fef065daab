//! Other processes that read, write, lock or replace the same file.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};
use std::thread::sleep;
use std::time::Duration;

use nimbase::{Build, Database, Export, Job, Nimber, Pack, Query, Remove, Sources};
use serde_json::Value;

use crate::support::{Sandbox, finish};

const LONG_BUILD: &str = "exec nimbase --db games.db build 0.007 --to 3e7";

#[test]
fn queries_answer_during_a_build() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.long_build(LONG_BUILD);
    let entries = || sandbox.tables("games.db")[0]["entries"].as_u64().unwrap();
    let (mut last, mut commits) = (entries(), 0);
    let mut answers: Vec<(u64, Value)> = Vec::new();
    while commits < 4 {
        // The newest heap lies in the block that the next commit rewrites.
        answers.push((
            last - 1,
            sandbox.json(&format!("--db games.db query 0.007:{} --source database", last - 1)),
        ));
        commits += u32::from(std::mem::replace(&mut last, entries()) < last);
    }
    child.kill().unwrap();
    child.wait().unwrap();
    answers.dedup();
    for (heap, during) in answers {
        assert_eq!(during, sandbox.json(&format!("--db games.db query 0.007:{heap}")));
    }
}

#[test]
fn two_builders_on_one_file_both_finish() {
    let sandbox = Sandbox::new();
    let orders = ["grundy --to 1e6", "chomp --to 15x15", "grundy --to 5e5"];
    let children = orders.map(|order| sandbox.start(&format!("--db shared.db build {order}")));
    children.into_iter().for_each(|child| _ = finish(child).ok());
    sandbox.build("calm.db", &orders.join(";"));
    assert_eq!(sandbox.tables("shared.db"), sandbox.tables("calm.db"));
    assert_eq!(sandbox.files(), ["calm.db", "shared.db"]);
}

#[test]
fn an_open_tablebase_sees_what_is_built_later() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "a,b\n");
    sandbox.build("games.db", "0.16 --to 4e5; graph-g --edges moves.csv");
    let tablebase = nimbase::Tablebase::open(sandbox.path("games.db")).unwrap();
    let mut query = nimbase::Query::default();
    query.sources = nimbase::Sources::Database;
    let values = || {
        ["0.16:1e9", "graph(g):a"].map(|position| {
            tablebase.query(&position.parse().unwrap(), &query).unwrap().value.map(|value| value.0)
        })
    };
    assert_eq!(values(), [None, Some(1)]);
    sandbox.write("moves.csv", "b,a\n");
    sandbox.build("games.db", "0.16 --to 1e6; graph-g --edges moves.csv --replace");
    assert_eq!(values(), [sandbox.json("--db games.db query 0.16:1e9")["value"].as_u64(), Some(0)]);
}

#[test]
fn pack_verify_and_merge_work_on_what_a_running_build_has_committed() {
    let sandbox = Sandbox::new();
    // Reading this table takes long enough for the build to commit meanwhile.
    sandbox.build("games.db", "nim --to 1e7");
    let mut child = sandbox.long_build("exec nimbase --db games.db build officers --to 1e9");
    let (mut last, mut commits) = (sandbox.block_count("games.db"), 0);
    let mut runs = Vec::new();
    while commits < 3 {
        for command in [
            "--db games.db pack -o packed.db",
            "--db games.db verify",
            "--db merged.db merge games.db",
        ] {
            runs.push(sandbox.run(command));
        }
        commits += u32::from(std::mem::replace(&mut last, sandbox.block_count("games.db")) < last);
    }
    child.kill().unwrap();
    assert_eq!(finish(child).signal, Some(9));
    runs.into_iter().for_each(|run| _ = run.ok());
    sandbox.ok("--db packed.db verify");
    sandbox.ok("--db merged.db verify");
}

/// A `query --input -` that is kept running, as a bot keeps it.
struct Bot(Child, BufReader<ChildStdout>);

impl Bot {
    fn start(sandbox: &Sandbox, options: &str) -> Self {
        let mut child = sandbox.start(&format!("{options} query --input - --format outcome"));
        let answers = BufReader::new(child.stdout.take().unwrap());
        Self(child, answers)
    }

    fn ask(&mut self, position: &str) -> String {
        // The file is looked at no more than once a millisecond.
        sleep(Duration::from_millis(2));
        writeln!(self.0.stdin.as_ref().unwrap(), "{position}").unwrap();
        let mut answer = String::new();
        self.1.read_line(&mut answer).unwrap();
        answer.trim().into()
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

#[test]
fn a_running_query_follows_a_file_that_is_replaced() {
    let sandbox = Sandbox::new();
    for (file, moves) in [("won.db", "a,b\n"), ("lost.db", "b,a\n")] {
        sandbox.write("moves.csv", moves);
        sandbox.build(file, "graph-g --edges moves.csv");
    }
    sandbox.copy("won.db", "games.db");
    let mut bot = Bot::start(&sandbox, "--db games.db");
    assert_eq!(bot.ask("graph(g):a"), "N");
    for (replacement, outcome) in [
        ("cp lost.db games.db", "P"),
        ("cp won.db new.db && mv new.db games.db", "N"),
        ("touch -r games.db lost.db && cp -p lost.db games.db", "P"),
        ("rm games.db", "?"),
        ("ln -s won.db games.db", "N"),
        ("ln -sf lost.db games.db", "P"),
    ] {
        sandbox.shell(replacement).ok();
        assert_eq!(bot.ask("graph(g):a"), outcome, "{replacement}");
    }
}

#[test]
fn a_query_that_started_on_the_starter_sees_the_users_first_file() {
    let sandbox = Sandbox::new();
    let mut bot = Bot::start(&sandbox, "");
    assert_eq!(bot.ask("graph(g):a"), "?");
    sandbox.write("moves.csv", "a,b\n");
    sandbox.ok("build graph-g --edges moves.csv");
    assert_eq!(bot.ask("graph(g):a"), "N");
}

#[test]
fn every_command_gives_up_on_a_locked_file_at_its_time_limit() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "kayles --to 999");
    sandbox.copy("games.db", "other.db");
    let holder = sandbox.sqlite("games.db");
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    for command in [
        "--db games.db query kayles 5",
        "--db games.db info",
        "--db games.db export kayles",
        "--db games.db verify",
        "--db games.db pack -o packed.db",
        "--db games.db build grundy --to 9",
        "--db games.db merge other.db",
        "--db other.db merge games.db",
    ] {
        sandbox.run(&format!("{command} --time-limit 0.1")).fails(3, "waiting for games.db");
    }
}

#[test]
fn no_call_drops_the_locks_that_the_process_holds_on_a_database() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "kayles --to 999");
    sandbox.copy("games.db", "other.db");
    let reader = sandbox.sqlite("games.db");
    reader.execute_batch("BEGIN").unwrap();
    reader.query_row("SELECT count(*) FROM blocks", [], |_| Ok(())).unwrap();

    let (path, job) = (sandbox.path("games.db"), &mut Job::default());
    let (own, other) = (Database::at(&path), Database::at(sandbox.path("other.db")));
    let export = Export::new("kayles".parse().unwrap());
    drop(own.tablebase().unwrap());
    own.pack(&Pack::default(), sandbox.path("other.db"), job).unwrap();
    other.merge(&[&path], job).unwrap();
    other.compare(&export, &path, job).unwrap_err();
    other.export(&export).unwrap().write_sqlite(&path, job).unwrap_err();
    sandbox.run("--db games.db build grundy --to 9 --time-limit 0.1").fails(3, "waiting");
}

#[test]
fn threads_read_one_file_on_their_own_connections_while_another_writes() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 9000");
    let database = Database::at(sandbox.path("games.db"));
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            for _ in 0..10 {
                database.build(&[Build::new("nim", "1e5").unwrap()], &mut Job::default()).unwrap();
                database.remove(&Remove::new("nim"), &mut Job::default()).unwrap();
            }
        });
        let mut query = Query::default();
        query.sources = Sources::Database;
        let read = || {
            while !writer.is_finished() {
                let answer =
                    database.tablebase().unwrap().query(&"grundy:13".parse().unwrap(), &query);
                assert_eq!(answer.unwrap().value, Some(Nimber(3)));
            }
        };
        std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(read)));
    });
    assert!(sandbox.ok("--db games.db verify").ends_with("No damage in 1 table.\n"));
}
