//! `nimbase sql`, held to exports and queries.

use std::collections::BTreeSet;

use fastrand::Rng;
use nimbase::{Build, Database, Job, SqlValue};
use serde_json::{Value, json};

use crate::support::{PROGRAM, Run, Sandbox, finish, json_lines};

fn run(sandbox: &Sandbox, options: &str, statement: &str) -> Run {
    let mut command = sandbox.command(PROGRAM);
    command.args(["--db", "a.db", "sql", statement]).args(options.split_whitespace());
    finish(command.spawn().unwrap())
}

#[track_caller]
fn rows(sandbox: &Sandbox, statement: &str) -> Vec<Value> {
    serde_json::from_str(&run(sandbox, "--format json", statement).ok()).unwrap()
}

/// The rows as CSV, without the header.
#[track_caller]
fn csv(sandbox: &Sandbox, statement: &str) -> String {
    run(sandbox, "--format csv", statement).ok().split_once('\n').unwrap().1.trim_end().into()
}

#[test]
fn any_condition_selects_what_it_does_in_the_plain_export() {
    let (sandbox, mut rng) = (Sandbox::new(), Rng::with_seed(1970));
    sandbox.build("a.db", "grundy --to 13000");
    sandbox.ok("--db a.db export grundy --format sqlite -o plain.sqlite");
    let (plain, database) = (sandbox.sqlite("plain.sqlite"), Database::at(sandbox.path("a.db")));
    let condition = |rng: &mut Rng| {
        let heap = [rng.i64(-5..14_000), 4096 * rng.i64(0..4) + rng.i64(-1..2)][rng.usize(..2)];
        let (column, heap) = if rng.u8(..3) == 0 { ("value", heap % 40) } else { ("heap", heap) };
        let value = match rng.u8(..16) {
            0 | 1 => format!("{heap}.5"),
            2 => format!("{heap}.0"),
            3 => format!("' {heap}'"),
            4 => ["NULL", "'x'", "'inf'", "x'31'", "1e999", "-1e30", "9223372036854775807"]
                [rng.usize(..7)]
            .into(),
            _ => heap.to_string(),
        };
        match rng.choice(["=", "<", "<=", ">", ">=", "IN", "BETWEEN"]).unwrap() {
            "IN" => format!("{column} IN ({value}, 7)"),
            "BETWEEN" => format!("{column} BETWEEN {value} AND {}", heap + rng.i64(0..3000)),
            operator => format!("{column} {operator} {value}"),
        }
    };
    for _ in 0..300 {
        let (one, other) = (condition(&mut rng), condition(&mut rng));
        let select = format!(
            "SELECT count(*) || ' ' || total(heap * (value + 1)) FROM heap_values WHERE {one} {} {other}",
            ["AND", "OR"][rng.usize(..2)]
        );
        let expected: String = plain.query_row(&select, [], |row| row.get(0)).unwrap();
        let own =
            database.sql(&select.replace("heap_values", "heap_values(?)"), &mut Job::default());
        let mut found = Vec::new();
        let collected = own.unwrap().for_each(&[SqlValue::Text("grundy")], |row| {
            found.push(row == [SqlValue::Text(&expected)]);
            Ok(())
        });
        assert!(collected.is_ok() && found == [true], "{select}: {collected:?}");
    }
}

#[test]
fn a_period_or_a_formula_reaches_any_range() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "kayles --to 999; 0.3F --to 999");
    for game in ["kayles", "0.3F", "nim", "lasker"] {
        let (first, last) = (10_u64.pow(15), 10_u64.pow(15) + 2500);
        let select =
            format!("SELECT * FROM heap_values('{game}') WHERE heap BETWEEN {first} AND {last}");
        let export = sandbox.ok(&format!("--db a.db export {game} --from {first} --to {last}"));
        assert_eq!(run(&sandbox, "--format csv", &select).ok(), export);
    }
    assert_eq!(csv(&sandbox, "SELECT count(*) FROM heap_values('kayles')"), "83");
    assert_eq!(csv(&sandbox, "SELECT count(*) FROM heap_values('grundy') WHERE heap < 1e18"), "0");
    assert_eq!(
        csv(&sandbox, "SELECT heap FROM heap_values('kayles') WHERE heap > 99 LIMIT 2"),
        "100\n101"
    );
    let lost = "SELECT * FROM p_positions('wythoff') LIMIT 3";
    assert_eq!(csv(&sandbox, lost), "\"wythoff:0,0\"\n\"wythoff:1,2\"\n\"wythoff:3,5\"");
    assert_eq!(csv(&sandbox, "SELECT * FROM p_positions('nim') LIMIT 3"), "nim:0");
    run(&sandbox, "", "SELECT max(value) FROM heap_values('nim')").fails(2, "upper bound");
    run(&sandbox, "", "SELECT * FROM heap_values('nim') ORDER BY value LIMIT 1")
        .fails(2, "upper bound");
    let last = "SELECT * FROM heap_values('lasker') WHERE heap = 9223372036854775807";
    run(&sandbox, "", last).fails(2, "no integer as large");
}

#[test]
fn each_position_of_any_game_comes_once_and_has_the_value_that_a_query_gives() {
    let sandbox = Sandbox::new();
    let chain = (1..3000).map(|node| format!("n {node},n {}\n", node - 1));
    sandbox.write("moves.csv", chain.collect::<String>() + "a,b\nb,a\n");
    sandbox.write("edges.csv", "a,b\nb,c\nc,d\nb,e\n");
    sandbox.build(
        "a.db",
        "wythoff --to 20; chomp --to 2x6 --values; chomp --to 4x4 --values; cram --to 2x5;
         cram --to 3x3; graph-g --cycles --edges moves.csv; arc-kayles-h --edges edges.csv",
    );
    sandbox.build("b.db", "fibonacci-nim --to 20; kayles --to 999; wythoff --to 30");
    for (game, count) in [
        ("wythoff", Some(496)),
        ("chomp", Some(27 + 69 - 14)),
        ("cram", Some(13)),
        ("graph(g)", Some(3002)),
        ("arc-kayles(h)", None),
        ("fibonacci-nim", Some(231)),
        ("kayles", Some(83)),
    ] {
        let rows = |select: String| -> Vec<Value> {
            serde_json::from_str(&run(&sandbox, "--also b.db --format json", &select).ok()).unwrap()
        };
        let all =
            rows(format!("SELECT *, grundy(position) AS asked FROM position_values('{game}')"));
        let position = |row: &Value| format!("{}\n", row["position"].as_str().unwrap());
        assert_eq!(BTreeSet::from_iter(all.iter().map(position)).len(), all.len(), "{game}");
        assert!(count.map_or(!all.is_empty(), |count| count == all.len()), "{game}: {}", all.len());
        let query = "--db a.db --also b.db query --input - --format json --moves none";
        let answers =
            json_lines(&sandbox.pipe(&String::from_iter(all.iter().map(position)), query).ok());
        for (row, answer) in all.iter().zip(&answers) {
            assert_eq!([&row["value"], &row["asked"]], [&answer["value"]; 2], "{row}");
        }
        let lost = rows(format!("SELECT * FROM p_positions('{game}')"));
        let mut lost = Vec::from_iter(lost.iter().map(position));
        let mut zeros = Vec::from_iter(all.iter().filter(|row| row["value"] == 0).map(position));
        lost.sort();
        zeros.sort();
        assert_eq!(lost, zeros, "{game}");
    }
    assert_eq!(csv(&sandbox, "SELECT value FROM position_values('graph(g)') LIMIT 1"), "1");
    assert_eq!(
        csv(&sandbox, "SELECT outcome('graph(g):a'), best_move('graph(g):a')"),
        "D,graph(g):b"
    );
}

#[test]
fn functions_and_joins_read_the_users_tables_and_never_search() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "kayles --to 999; grundy --to 50");
    sandbox.execute(
        "a.db",
        "CREATE TABLE asked (position, heap TEXT); INSERT INTO asked VALUES
         ('nim:3,4,5', 1000000), ('grundy:5000', 'x'), (NULL, NULL), ('nim:0', 3)",
    );
    let select =
        "SELECT outcome(position) AS o, grundy(position) AS g, best_move(position) AS m FROM asked";
    let unknown = json!({"o": null, "g": null, "m": null});
    let known = [json!({"o": "N", "g": 2, "m": "nim:1,4,5"}), json!({"o": "P", "g": 0, "m": null})];
    assert_eq!(
        rows(&sandbox, select),
        [known[0].clone(), unknown.clone(), unknown, known[1].clone()]
    );
    let joined =
        "SELECT value FROM heap_values('kayles') AS own JOIN asked ON own.heap = asked.heap";
    assert_eq!(csv(&sandbox, joined), "1\n3");
    let survey = "SELECT ruleset, max(value) FROM catalogue, heap_values(ruleset) GROUP BY 1";
    assert_eq!(csv(&sandbox, survey), "0.77,8\ngrundy,5");
    assert_eq!(csv(&sandbox, "SELECT xor(3, '4', 5.0), xor(), xor(1, NULL)"), "2,0,");
    assert_eq!(csv(&sandbox, "SELECT name FROM pragma_table_info('asked')"), "position\nheap");
}

#[test]
fn a_statement_that_is_wrong_or_does_more_than_read_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "kayles --to 999");
    sandbox.execute("a.db", "CREATE TABLE notes (a); CREATE VIEW seen AS SELECT 1");
    let before = sandbox.read("a.db");
    for (statement, cause) in [
        ("SELEC 1", "syntax error"),
        ("SELECT \"vaule\" FROM heap_values('kayles')", "no such column"),
        ("", "empty"),
        ("SELECT 1; SELECT 2", "one statement"),
        ("SELECT ?", "1 parameter"),
        ("SELECT * FROM heap_values", "needs a ruleset"),
        ("SELECT * FROM heap_values(0.77)", "single quotes"),
        ("SELECT * FROM heap_values('kayels')", "kayels"),
        ("SELECT * FROM heap_values('chomp')", "no heap game"),
        ("SELECT outcome('nim:x')", "`nim:x`"),
        ("SELECT xor(1.5)", "whole numbers"),
        ("SELECT * FROM seen", "prohibited"),
        ("INSERT INTO notes VALUES (1) RETURNING a", "only read"),
        ("CREATE TEMP TABLE t (a)", "only read"),
        ("ATTACH 'b.db' AS b", "only read"),
        ("VACUUM INTO 'b.db'", "only a statement that reads"),
        ("PRAGMA user_version = 9", "only read"),
        ("SELECT load_extension('b')", "not authorized"),
    ] {
        assert_eq!(run(&sandbox, "", statement).fails(2, cause), "");
    }
    assert!(sandbox.read("a.db") == before && sandbox.files() == ["a.db"]);
}

#[test]
fn a_range_reads_only_its_blocks_and_damage_is_never_a_short_result() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "grundy --to 13000");
    sandbox.copy("a.db", "whole.db");
    for damage in ["DELETE FROM blocks", "UPDATE blocks SET checksum = zeroblob(8)"] {
        sandbox.copy("whole.db", "a.db");
        sandbox.execute("a.db", &format!("{damage} WHERE start IN (0, 8192)"));
        let count = "SELECT count(*) FROM heap_values('grundy')";
        assert_eq!(csv(&sandbox, &format!("{count} WHERE heap BETWEEN 4096 AND 8191")), "4096");
        for statement in
            [count, &format!("{count} WHERE heap > 5000"), "SELECT grundy('grundy:9000')"]
        {
            run(&sandbox, "", statement).fails(1, "damaged");
        }
        let cut =
            run(&sandbox, "--format json", "SELECT * FROM heap_values('grundy') WHERE heap > 5000");
        assert!(serde_json::from_str::<Value>(&cut.fails(1, "damaged")).is_err());
    }
}

#[test]
fn a_statement_keeps_the_limits() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "kayles --to 999");
    let endless = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
    for statement in [
        &format!("{endless} SELECT count(*) FROM n"),
        &format!("{endless} SELECT max(grundy('kayles:' || i)) FROM n"),
        "SELECT count(*) FROM heap_values('kayles') WHERE heap < 1e18",
    ] {
        run(&sandbox, "--time-limit 0.2", statement).fails(3, "time limit");
    }
    for statement in [
        &format!(
            "{endless} SELECT group_concat(zeroblob(999) || i) FROM (SELECT i FROM n LIMIT 90000)"
        ),
        "SELECT randomblob(9e7)",
    ] {
        run(&sandbox, "--memory-limit 20MB", statement).fails(3, "memory limit");
    }
    // A sort that is larger than the memory goes to a temporary file.
    let sorted =
        "SELECT max(length(text)) FROM (SELECT DISTINCT heap, printf('%2000d', heap) AS text
                  FROM heap_values('kayles'), catalogue WHERE heap < 20000 GROUP BY text)";
    assert!(run(&sandbox, "--memory-limit 20MB", sorted).ok().ends_with(" 2000\n"));
}

#[test]
fn a_scan_of_the_games_alone_does_not_hold_up_a_build() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "kayles --to 999");
    let database = Database::at(sandbox.path("a.db"));
    let builds_during = |statement: &str, game: &str| {
        let mut built = None;
        let rows = database.sql(statement, &mut Job::default()).unwrap();
        let visited = rows.for_each(&[], |_| {
            let mut job = Job::default();
            job.time_limit =
                Some(std::time::Duration::from_secs(if game == "0.07" { 60 } else { 1 }));
            built.get_or_insert_with(|| {
                database.build(&[Build::new(game, "9").unwrap()], &mut job).is_ok()
            });
            Ok(())
        });
        visited.map(|()| built).unwrap()
    };
    assert_eq!(builds_during("SELECT * FROM heap_values('kayles')", "0.07"), Some(true));
    assert_eq!(builds_during("SELECT * FROM catalogue, heap_values(ruleset)", "0.6"), Some(false));
    sandbox.build("a.db", "0.6 --to 9");
}

#[test]
fn cells_stay_what_they_are_in_each_format() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "kayles --to 9");
    let select = "SELECT '=1' || char(27) AS a, 9007199254740993 AS a, -2.0 AS \"b,\", NULL AS c, x'0aff' AS d";
    let object =
        json!({"a": "=1\u{1b}", "a:1": "9007199254740993", "b,": -2.0, "c": null, "d": "0aff"});
    assert_eq!(rows(&sandbox, select), [object]);
    let as_csv = "a,a,\"b,\",c,d\n'=1\u{1b},9007199254740993,-2.0,,0aff\n";
    assert_eq!(run(&sandbox, "--format csv", select).ok(), as_csv);
    let as_text = "a                        a    b,  c     d\n=1\\u{1b}  9007199254740993  -2.0  NULL  0aff\n";
    assert_eq!(run(&sandbox, "", select).ok(), as_text);
    assert_eq!(run(&sandbox, "--format json", "-- None.\nSELECT 1 WHERE 0").ok(), "[]\n");
}

#[test]
fn a_pragma_sees_the_file_and_an_or_keeps_every_row() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "kayles --to 999");
    sandbox.execute("a.db", "CREATE TABLE mine (pupil TEXT)");
    assert!(sandbox.ok("--db a.db sql 'PRAGMA table_info(mine)'").contains("pupil"));
    let select = "SELECT count(*) AS n FROM heap_values \
                  WHERE (of_ruleset = 'kayles' AND heap < 5) OR (of_ruleset = 'nim' AND heap < 5)";
    assert_eq!(sandbox.ok(&format!("--db a.db sql --format csv \"{select}\"")), "n\n10\n");
}
