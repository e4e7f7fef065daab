//! A file that is published: its credit, its digests and its size.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn about(sandbox: &Sandbox, database: &str) -> Value {
    sandbox.json(&format!("info {database}"))["about"].take()
}

/// A sandbox whose `a.db` has a credit, with its digests in `digests`.
fn published() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.build("own.db", "kayles --to 999; grundy --to 99");
    let digests = sandbox.ok("--db own.db pack -o a.db --title 'Two games' --license CC0-1.0");
    assert_eq!(digests, sandbox.ok("--db own.db pack -o plain.db"));
    sandbox.write("digests", digests);
    sandbox
}

#[test]
fn the_credit_survives_pack_merge_build_and_export() {
    let sandbox = published();
    let credit =
        json!({"title": "Two games", "author": null, "license": "CC0-1.0", "citation": null});
    assert_eq!(about(&sandbox, "a.db"), credit);
    assert_eq!(sandbox.tables("a.db"), sandbox.tables("own.db"));
    sandbox.ok("--db a.db pack kayles -o again.db");
    sandbox.ok("--db own.db merge again.db");
    sandbox.build("own.db", "grundy --to 200");
    assert_eq!(about(&sandbox, "own.db"), credit);

    sandbox.ok("--db a.db pack -o b.db --title Other --author 'Łukasz' --license ''");
    sandbox.ok("--db ab.db merge a.db b.db a.db");
    sandbox.ok("--db ba.db merge b.db a.db");
    let both = json!({"title": "Other; Two games", "author": "Łukasz", "license": "CC0-1.0", "citation": null});
    assert_eq!([about(&sandbox, "ab.db"), about(&sandbox, "ba.db")], [both.clone(), both]);
    assert_eq!(about(&sandbox, "b.db")["license"], Value::Null);

    sandbox.ok("--db plain.db --also a.db export grundy --format sqlite -o rows.sqlite");
    let select = "SELECT value FROM about WHERE name = 'title'";
    let title: String =
        sandbox.sqlite("rows.sqlite").query_row(select, [], |row| row.get(0)).unwrap();
    assert_eq!(title, "Two games");
}

#[test]
fn the_credit_stays_text() {
    let sandbox = Sandbox::new();
    let title = "a\u{1b}[2J\n'); DROP TABLE blocks; --";
    sandbox.ok(&format!("pack grundy --to 9 -o a.db --title \"{title}\""));
    assert_eq!(about(&sandbox, "a.db")["title"], title);
    let shown = sandbox.ok("info a.db");
    assert!(shown.lines().nth(1).unwrap().ends_with("--") && !shown.contains('\u{1b}'), "{shown}");
}

#[test]
fn a_changed_credit_is_damage_that_a_build_repairs() {
    let sandbox = published();
    sandbox.copy("a.db", "row.db");
    let change =
        "UPDATE blocks SET payload = CAST(replace(CAST(payload AS TEXT), 'Two', 'Ten') AS BLOB)
                  WHERE table_id = (SELECT id FROM catalogue WHERE kind = 'about')";
    sandbox.execute("a.db", change);
    assert!(sandbox.run("--db a.db verify").fails(1, "damaged").contains("credit"));
    for command in ["info a.db", "--db a.db pack -o b.db", "--db b.db merge a.db"] {
        sandbox.run(command).fails(1, "credit");
    }
    sandbox.run("--db a.db build kayles --to 9").fails(0, "citation cannot be saved");
    sandbox.ok("--db a.db verify --expect digests");
    assert!(!sandbox.ok("info a.db").contains("unfinished"));

    sandbox.execute("row.db", "UPDATE catalogue SET entries = 7 WHERE kind = 'about'");
    sandbox.build("row.db", "kayles --to 9");
    assert_eq!(about(&sandbox, "row.db")["title"], "Two games");
}

#[test]
fn verify_holds_a_file_to_just_the_published_digests() {
    let sandbox = published();
    let digests = String::from_utf8(sandbox.read("digests")).unwrap();
    let saved = format!(
        "\u{feff}# From the paper\r\n\r\n {}",
        digests.to_uppercase().replace('\n', "\r\n")
    );
    sandbox.write("saved", saved.trim_end());
    for list in ["digests", "saved"] {
        sandbox.ok(&format!("--db a.db verify --expect {list}"));
    }
    let differences = || {
        let out = sandbox.run("--db a.db verify --expect digests").fails(1, "expected tables");
        ["not in the list", "not in the file"].map(|words| out.matches(words).count())
    };
    sandbox.build("a.db", "0.07 --to 999");
    assert_eq!(differences(), [1, 0]);
    sandbox.build("a.db", "grundy --to 100");
    assert_eq!(differences(), [2, 1]);

    sandbox.write("short", &digests[10..]);
    sandbox.run("--db a.db verify --expect short").fails(2, "line 1");
    sandbox.execute("plain.db", "DELETE FROM blocks");
    sandbox.run("--db plain.db verify --expect digests").fails(1, "is damaged");
}

#[test]
fn a_build_that_proves_a_period_gives_back_the_space_of_the_later_values() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "0.16 --to 5e5");
    sandbox.execute("a.db", "CREATE TABLE notes (text); INSERT INTO notes (rowid) VALUES (7)");
    let before = sandbox.read("a.db").len();
    assert!(sandbox.ok("--db a.db build 0.16 --to 1e6").contains("proved period 149459"));
    assert!(sandbox.read("a.db").len() < before * 2 / 3);
    let number = |sql| sandbox.sqlite("a.db").query_row(sql, [], |row| row.get::<_, u32>(0));
    assert_eq!(number("PRAGMA freelist_count").unwrap(), 0);
    assert_eq!(number("SELECT rowid FROM notes").unwrap(), 7);
    sandbox.ok("--db a.db verify");
}

#[test]
fn saves_of_any_size_pack_to_one_digest_and_are_repaired_one_by_one() {
    let sandbox = Sandbox::new();
    let sum =
        |n: u32| format!("nim:{},{} + sub(1,3,4):{}\n", 1 + n % 10, 11 + n / 10 % 10, 2 + n / 100);
    let save = |database: &str, numbers: std::ops::Range<u32>| {
        let query = format!("--db {database} query --input - --misere --save --format outcome");
        sandbox.pipe(&numbers.map(sum).collect::<String>(), &query).ok()
    };
    let counts = || {
        let tables = sandbox.tables("a.db");
        let saved = tables.as_array().unwrap().iter().filter(|table| table["kind"] == "positions");
        saved.map(|table| table["entries"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    save("a.db", 0..4200);
    save("a.db", 4200..4201);
    assert_eq!(counts(), [1, 4200]);
    save("b.db", 0..4201);
    let packed = sandbox.ok("--db b.db pack -o packed.db");
    assert_eq!(sandbox.ok("--db a.db pack -o packed.db"), packed);

    sandbox.execute("a.db", "UPDATE catalogue SET builder = 'changed' WHERE kind = 'positions'");
    sandbox.build("a.db", "kayles --to 9");
    assert_eq!(counts(), [1, 4200]);
    let small = "SELECT id FROM catalogue WHERE kind = 'positions' AND extent = 1";
    sandbox.execute("a.db", &format!("DELETE FROM blocks WHERE table_id = ({small})"));
    sandbox.overwrite_root_page("a.db", "checkpoints");
    sandbox.run("--db a.db build kayles --to 9").fails(0, "1 record cannot be saved");
    assert_eq!(counts(), [4200]);
}
