//! Several files read as one, saved searches, and files from later releases.

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::{Sandbox, in_repository, json_lines};

fn kinds(sandbox: &Sandbox, database: &str) -> Vec<String> {
    let tables = sandbox.tables(database);
    let name = |table: &Value| format!("{} {}", table["ruleset"], table["kind"]).replace('"', "");
    tables.as_array().unwrap().iter().map(name).collect()
}

fn format_of(sandbox: &Sandbox, database: &str) -> Value {
    sandbox.json(&format!("info {database}"))["format_version"].take()
}

#[test]
fn further_files_and_the_starter_stand_behind_the_database() {
    let sandbox = Sandbox::new();
    sandbox.write("one.csv", "a,b\n");
    sandbox.write("two.csv", "a,b\nb,c\n");
    sandbox.build("own.db", "0.007 --to 100");
    sandbox.build("one.db", "0.007 --to 500; 'graph(g)' --edges one.csv");
    sandbox.build("two.db", "0.06 --to 300; 'graph(g)' --edges two.csv");
    let sum = "query 0.007:500 + 0.06:300 --source database --moves none";
    sandbox.run(&format!("--db own.db --also one.db {sum}")).fails(3, "0.06:300");
    sandbox.ok(&format!("--db own.db --also one.db --also two.db {sum}"));
    sandbox.shell(&format!("NIMBASE_PATH=one.db::two.db nimbase --db own.db {sum}")).ok();
    for (files, outcome) in [("one.db --also two.db", "N\n"), ("two.db --also one.db", "P\n")] {
        let query = format!("--db own.db --also {files} query 'graph(g):a' --format outcome");
        assert_eq!(sandbox.ok(&query), outcome);
    }
    assert_eq!(sandbox.ok("--db own.db --also one.db export 0.007").lines().count(), 502);
    assert_eq!(sandbox.json("--db own.db query grundy:999999")["source"], "database");
    sandbox
        .run("--db own.db query grundy:999999 --source database")
        .fails(3, "not in the database");
}

#[test]
fn a_missing_or_damaged_further_file_is_named() {
    let sandbox = Sandbox::new();
    sandbox.build("bad.db", "0.007 --to 100");
    sandbox.run("--also gone.db query nim:1").fails(1, "gone.db: no such database");
    sandbox
        .run("--also bad.db export 0.007 -o bad.db --format csv")
        .fails(2, "the database itself");
    sandbox.sqlite("bad.db").execute("UPDATE blocks SET payload = x'00'", []).unwrap();
    sandbox.run("--also bad.db query 0.007:50").fails(1, "bad.db: damaged");
}

#[test]
fn a_saved_query_is_answered_again_without_a_search() {
    let sandbox = Sandbox::new();
    for query in [
        "0.007:3000 --moves winning",
        "0.376:200 + sub-2,7,19:1e18",
        "chomp:30,9,4,2,2,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1 --moves winning",
        "wythoff:20,300 + chomp:7,5,2 + nim:9 --moves all",
        "kayles:7 + grundy:9 + wythoff:2,3 --misere --moves winning",
        "grundy:999999",
        "chomp:5x6",
        "chomp:7,1",
    ] {
        let found = sandbox.json(&format!("--db new.db query {query} --save"));
        let bytes = sandbox.read("new.db");
        let stored = sandbox.json(&format!("--db new.db query {query} --source database"));
        for field in ["outcome", "value", "moves", "more_moves"] {
            assert_eq!(stored[field], found[field], "{query}: {field}");
        }
        sandbox.ok("--db new.db query 0.04:77 + wythoff:1,500");
        assert!(sandbox.read("new.db") == bytes, "a query without --save wrote");
    }
    let kinds = kinds(&sandbox, "new.db");
    for kind in ["0.007 values", "sub(2,7,19) values", "wythoff positions"] {
        assert!(kinds.contains(&kind.into()), "{kinds:?}");
    }
    assert!(!kinds.contains(&"0.007 positions".into()));
}

#[test]
fn solved_positions_are_united_packed_and_verified() {
    let sandbox = Sandbox::new();
    let list: String = (100..400).map(|heap| format!("wythoff:0,{heap} + nim:1\n")).collect();
    let (early, late) = list.split_at(list.len() / 2);
    for (file, lines) in [("early.db", early), ("late.db", late), ("both.db", &list)] {
        sandbox.pipe(lines, &format!("--db {file} query --input - --save --moves winning")).ok();
    }
    sandbox.ok("--db merged.db merge late.db early.db");
    assert_eq!(sandbox.tables("merged.db"), sandbox.tables("both.db"));
    assert!(sandbox.ok("--db merged.db merge early.db").contains("Added 0 tables"));
    sandbox.ok("--db merged.db pack -o packed.db");
    assert_eq!(sandbox.tables("packed.db"), sandbox.tables("both.db"));
    sandbox.ok("--db packed.db verify --deep");
    let answers =
        sandbox.pipe(&list, "--db packed.db query --input - --source database --format json");
    assert!(
        json_lines(&answers.ok())
            .iter()
            .zip(100..)
            .all(|(answer, heap)| answer["value"] == heap ^ 1)
    );

    let damage = "UPDATE blocks SET payload = zeroblob(9) WHERE start > 0";
    assert!(sandbox.sqlite("packed.db").execute(damage, []).unwrap() > 0);
    sandbox.run("--db packed.db verify").fails(1, "is damaged");
    sandbox.run("--db packed.db query wythoff:0,399 + nim:1").fails(1, "damaged");
}

#[test]
fn a_save_that_fails_comes_after_the_answer() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "kayles --to 9");
    // Root may write any file, so the lock file is blocked instead of taking the permission away.
    std::fs::create_dir(sandbox.path("games.db-lock")).unwrap();
    let run = sandbox.run("--db games.db query 0.007:50 --save --format outcome");
    assert_eq!(run.fails(1, "games.db"), "N\n");
}

#[test]
fn any_write_brings_a_file_to_the_current_format_and_no_read_does() {
    let sandbox = Sandbox::new();
    let old = std::fs::read(in_repository("tests/frozen/format-1.db")).unwrap();
    sandbox.build("new.db", "0.007 --to 9");
    sandbox.write("old.db", &old);
    sandbox.ok("--db old.db pack kayles -o packed.db");
    let formats = ["old.db", "new.db", "packed.db"].map(|file| format_of(&sandbox, file));
    assert_eq!(formats, [1, 3, 3]);
    for write in ["build nim --to 9", "merge new.db", "remove kayles", "query 0.007:9 --save"] {
        sandbox.write("old.db", &old);
        sandbox.ok(&format!("--db old.db {write}"));
        assert_eq!(format_of(&sandbox, "old.db"), 3, "{write}");
        sandbox.ok("--db old.db verify");
    }
}

/// Adds a table of one block, with right checksums, as another release would write it.
fn add_table(sandbox: &Sandbox, id: i64, [ruleset, kind]: [&str; 2], codec: i64) {
    let hash = |parts: &[&[u8]]| Sha256::digest(parts.concat()).to_vec();
    let label = hash(&[format!("{ruleset}\n{kind}\n").as_bytes()]);
    let [zero, three] = [0_u64, 3].map(u64::to_le_bytes);
    let block = hash(&[&label, &zero, &three, b"later"]);
    let digest = hex::encode(hash(&[&label, &three, &zero, &zero, &block]));
    let row = format!("{id}\n{ruleset}\n{kind}\n\n2\n3\n3\n\n\n\n{codec}\n{digest}\n9.0.0\n");
    let checksum = hex::encode(&hash(&[row.as_bytes()])[..8]);
    let sqlite = sandbox.sqlite("games.db");
    let insert =
        "INSERT INTO catalogue VALUES (?, ?, ?, '', '2', 3, 3, NULL, NULL, NULL, ?, ?, '9.0.0', ?)";
    sqlite.execute(insert, (id, ruleset, kind, codec, digest, checksum)).unwrap();
    sqlite
        .execute("INSERT INTO blocks VALUES (?, 0, 3, ?, ?)", (id, &block[..8], b"later"))
        .unwrap();
}

#[test]
fn tables_from_a_later_release_are_listed_and_kept() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "0.007 --to 50");
    add_table(&sandbox, 10, ["sprouts", "values"], 1);
    add_table(&sandbox, 11, ["0.007", "temperatures"], 1);
    add_table(&sandbox, 12, ["0.06", "values"], 7);
    assert_eq!(sandbox.ok("info games.db").matches("from a later release").count(), 3);
    assert_eq!(sandbox.json("--db games.db query 0.007:50")["source"], "database");
    assert_eq!(sandbox.json("--db games.db query 0.06:2")["source"], "search");
    sandbox.build("games.db", "0.007 --to 99");
    sandbox.run("--db games.db build 0.06 --to 9").fails(1, "later release");
    sandbox.ok("--db games.db verify --deep");
    sandbox.ok("--db games.db pack -o packed.db");
    sandbox.ok("--db merged.db merge packed.db games.db");
    assert_eq!(kinds(&sandbox, "merged.db").len(), 4);
    assert_eq!(sandbox.tables("merged.db"), sandbox.tables("games.db"));

    sandbox
        .sqlite("games.db")
        .execute("UPDATE blocks SET payload = x'00' WHERE table_id = 10", [])
        .unwrap();
    sandbox.run("--db games.db verify").fails(1, "1 bad table");
}

#[test]
fn info_sorts_numbers_by_size_and_codes_by_digit() {
    let sandbox = Sandbox::new();
    let rulesets = ["0.137", "0.6", "sub(1,2,4)", "sub(1,10,11)"];
    sandbox.build("games.db", &rulesets.map(|ruleset| format!("'{ruleset}' --to 9")).join(";"));
    assert_eq!(kinds(&sandbox, "games.db"), rulesets.map(|ruleset| format!("{ruleset} values")));
    let csv = sandbox.ok("info games.db --format csv");
    assert!(csv.lines().nth(3).unwrap().starts_with("\"sub(1,2,4)\",values,"), "{csv}");
}

#[test]
fn the_extension_of_an_export_chooses_its_format() {
    let sandbox = Sandbox::new();
    for (arguments, file, start) in [
        ("", "x.jsonl", "{\"heap\":0"),
        ("", "x.SQLITE", "SQLite format 3"),
        ("", "x.bfile", "0 0\n"),
        ("", "x.txt", "heap,value\n"),
        ("--format csv", "y.jsonl", "heap,value\n"),
    ] {
        sandbox.ok(&format!("export grundy --to 5 {arguments} -o {file}"));
        assert!(sandbox.read(file).starts_with(start.as_bytes()), "{file}");
    }
    sandbox.build("other.db", "kayles --to 9");
    sandbox.run("export grundy --to 5 -o other.db").fails(2, "is a nimbase database");
    sandbox.run("export grundy --to 5 -o x.xlsx").fails(2, "cannot write .xlsx");
}
