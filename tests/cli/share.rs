//! Packing, merging and verifying.

use rusqlite::types::Value;
use sha2::{Digest, Sha256};

use crate::support::{PROGRAM, Sandbox};

#[test]
fn a_packed_part_equals_a_build_of_that_part() {
    let sandbox = Sandbox::new();
    for (case, part) in ["grundy --to 5000", "kayles --to 50", "wythoff --to 30", "chomp --to 9x12"]
        .iter()
        .enumerate()
    {
        let printed = sandbox.ok(&format!("pack -o packed.db {part}"));
        sandbox.build(&format!("{case}.db"), part);
        let built = &sandbox.tables(&format!("{case}.db"))[0];
        // The starter may have other kinds of table for the same game.
        assert!(sandbox.tables("packed.db").as_array().unwrap().contains(built), "{part}");
        assert!(printed.contains(built["digest"].as_str().unwrap()));
    }
    sandbox.ok("pack -o packed.db");
    assert_eq!(sandbox.tables("packed.db"), sandbox.json("info")["tables"]);
    sandbox.run("pack -o packed.db grundy --to 1e9").fails(3, "with --to 1000000000 would");
}

#[test]
fn a_packed_file_works_from_a_read_only_folder_without_root() {
    let sandbox = Sandbox::new();
    sandbox.ok("pack -o packed.db");
    let run = |arguments: &str| sandbox.run_unprivileged(&format!("--db packed.db {arguments}"));
    sandbox.shell(&format!("cp '{PROGRAM}' . && chmod 555 . nimbase && chmod 444 packed.db")).ok();
    assert!(run("query chomp 8x10 --source database").ok().contains("bite row 4, column 9"));
    run("verify").ok();
    run("build 0.3 --to 9").fails(1, "denied");
    sandbox.shell("chmod 755 .").ok();
}

#[test]
fn a_merge_keeps_all_that_either_covers_in_any_order() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "a,b\n");
    let orders = [
        "grundy --to 9000; kayles --to 150; chomp --to 6x9; wythoff --to 20",
        "grundy --to 5000; kayles --to 999; chomp --to 7x7 --values; graph-g --edges moves.csv",
        "0.6 --to 100; chomp --to 7x8; wythoff --to 30; graph-g --edges moves.csv",
    ];
    for (file, orders) in ["a", "b", "c"].iter().zip(orders) {
        sandbox.build(file, orders);
        sandbox.build("all", orders);
    }
    sandbox.copy("b", "onto-b");
    for (target, files) in [("abc", "a b c"), ("cba", "c b a a"), ("onto-b", "c a")] {
        sandbox.ok(&format!("--db {target} merge {files}"));
        assert_eq!(sandbox.tables(target), sandbox.tables("all"));
        let before = sandbox.read(target);
        assert_eq!(
            sandbox.ok(&format!("--db {target} merge {files} {target}")),
            "Added 0 tables.\n"
        );
        assert!(sandbox.read(target) == before);
        sandbox.ok(&format!("--db {target} verify --deep"));
    }
}

/// Edits a file of one table, then makes every checksum right again, as docs/format.md defines them.
fn forge(sandbox: &Sandbox, file: &str, edit: impl Fn(&mut Vec<u8>), sql: &str) {
    let connection = sandbox.sqlite(file);
    connection.execute_batch(sql).unwrap();
    let columns = || -> Vec<String> {
        let text = |value| match value {
            Value::Integer(number) => number.to_string(),
            Value::Text(text) => text,
            _ => String::new(),
        };
        let row =
            |row: &rusqlite::Row<'_>| (0..13).map(|column| row.get(column).map(text)).collect();
        connection.query_row("SELECT * FROM catalogue", [], row).unwrap()
    };
    let (start, stop, mut payload): (i64, i64, Vec<u8>) = connection
        .query_row("SELECT start, stop, payload FROM blocks", [], |row| row.try_into())
        .unwrap();
    edit(&mut payload);
    let label = Sha256::digest(columns()[1..4].join("\n"));
    let hash =
        Sha256::digest([&label[..], &start.to_le_bytes(), &stop.to_le_bytes(), &payload].concat());
    connection
        .execute("UPDATE blocks SET checksum = ?, payload = ?", (&hash[..8], payload))
        .unwrap();
    let numbers = [5, 7, 8].map(|column| columns()[column].parse().unwrap_or(0_u64).to_le_bytes());
    let digest = Sha256::digest([&label, numbers.as_flattened(), &hash].concat());
    connection.execute("UPDATE catalogue SET digest = ?", [hex::encode(digest)]).unwrap();
    let checksum = Sha256::digest(columns().join("\n") + "\n");
    connection.execute("UPDATE catalogue SET checksum = ?", [hex::encode(&checksum[..8])]).unwrap();
}

#[test]
fn a_forgery_passes_the_checksums_but_neither_a_deep_check_nor_a_merge() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "a,b\nb,c\n");
    let false_period = "UPDATE catalogue SET preperiod = 29, period = 12, saltus = 0";
    for (case, (order, byte, sql)) in [
        ("grundy --to 3000", Some(900), ""),
        ("wythoff --to 50", Some(900), ""),
        ("chomp --to 8x8", Some(40), ""),
        ("graph-g --edges moves.csv", Some(3), ""),
        ("kayles --to 40", None, false_period),
    ]
    .into_iter()
    .enumerate()
    {
        let (honest, forged) = (format!("honest-{case}"), format!("forged-{case}"));
        sandbox.build(&honest, order);
        sandbox.copy(&honest, &forged);
        forge(
            &sandbox,
            &forged,
            |payload| byte.into_iter().for_each(|at: usize| payload[at] ^= 1),
            sql,
        );
        sandbox.ok(&format!("--db {forged} verify"));
        let report = sandbox.run(&format!("--db {forged} verify --deep")).fails(1, "damaged");
        assert!(report.contains("DAMAGED") && report.contains("--replace"), "{report}");

        sandbox.build(&honest, &order.replace("--to 40", "--to 100"));
        let before = sandbox.read(&honest);
        sandbox.build("other", "0.3 --to 9");
        sandbox.run(&format!("--db {honest} merge other {forged}")).fails(1, "disagree");
        assert!(sandbox.read(&honest) == before);

        sandbox.build(&forged, &format!("{order} --replace"));
        sandbox.ok(&format!("--db {forged} verify --deep"));
    }
}

#[test]
fn verify_names_each_damaged_range_and_build_repairs_it() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 20000; chomp --to 11x11; kayles --to 999");
    let before = sandbox.tables("games.db");
    let damage = "DELETE FROM blocks WHERE table_id = 1 AND start IN (4096, 12288);
                  UPDATE blocks SET payload = zeroblob(9) WHERE table_id = 2 AND start = 0;
                  DELETE FROM blocks WHERE table_id = 3";
    sandbox.sqlite("games.db").execute_batch(damage).unwrap();

    let report = sandbox.run("--db games.db verify").fails(1, "3 bad tables");
    for place in [
        "grundy values, heaps 4096 to",
        "heaps 12288 to 16383",
        "11x11 p-positions, ranks 0 to",
        "0.77",
    ] {
        assert!(report.contains(place), "{report}");
    }
    sandbox.run("--db games.db query grundy 5000").fails(1, "heaps 5000 to 8191");
    sandbox.run("--db games.db pack -o packed.db").fails(1, "damaged");
    sandbox.run("--db new.db merge games.db").fails(1, "damaged");
    assert_eq!(sandbox.files(), ["games.db"]);

    for command in report.lines().filter_map(|line| line.split_once("to repair it: ")) {
        sandbox.shell(command.1).ok();
    }
    assert_eq!(sandbox.tables("games.db"), before);
    sandbox.ok("--db games.db verify");
}

#[test]
fn build_saves_the_whole_tables_of_a_file_that_is_cut_short() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "kayles --to 999; grundy --to 1e5");
    let (before, bytes) = (sandbox.tables("games.db"), sandbox.read("games.db"));
    let cut = &bytes[..bytes.len() - 10_000];
    sandbox.write("games.db", cut);
    sandbox.run("--db games.db query kayles 9").fails(1, "damaged file");
    assert!(
        sandbox.run("--db games.db verify").fails(1, "damaged").contains("DAMAGED  grundy values")
    );
    sandbox.build("games.db", "grundy --to 1e5");
    assert_eq!(sandbox.tables("games.db"), before);
    assert!(sandbox.read("games.db.damaged") == cut);
}

#[test]
fn a_packed_part_has_no_box_within_another() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "chomp --to 10x10; chomp --to 3x200; chomp --to 2x201");
    sandbox.ok("--db games.db pack -o part.db chomp --to 10x10");
    assert_eq!(sandbox.tables("part.db").as_array().unwrap().len(), 1);
}

#[test]
fn replacing_a_forged_period_builds_all_that_is_asked() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "0.16 --to 1");
    forge(
        &sandbox,
        "games.db",
        |_| {},
        "UPDATE catalogue SET preperiod = 0, period = 2, saltus = 0",
    );
    sandbox.build("games.db", "0.16 --to 1e4 --replace");
    sandbox.build("true.db", "0.16 --to 1e4");
    assert_eq!(sandbox.tables("games.db"), sandbox.tables("true.db"));
}

#[test]
fn a_deep_check_holds_entries_to_the_rules_without_any_solver() {
    let sandbox = Sandbox::new();
    // The sample cannot miss an entry of so small a table.
    sandbox.build("games.db", "grundy --to 7");
    forge(&sandbox, "games.db", |payload| *payload.last_mut().unwrap() ^= 1, "");
    let report = sandbox.run("--db games.db verify --deep").fails(1, "damaged");
    assert!(report.contains("contradicts those of its options"), "{report}");
}

#[test]
fn a_repair_does_not_adopt_a_block_that_fails_the_digest() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 3000");
    let whole = sandbox.tables("games.db");
    sandbox.copy("games.db", "forged.db");
    forge(&sandbox, "forged.db", |payload| payload[900] ^= 1, "");
    let splice = format!(
        "ATTACH '{}' AS forged; REPLACE INTO blocks SELECT * FROM forged.blocks",
        sandbox.path("forged.db").display()
    );
    sandbox.execute("games.db", &splice);
    sandbox.run("--db games.db verify").fails(1, "damaged");
    sandbox.build("games.db", "grundy --to 3000");
    assert_eq!(sandbox.tables("games.db"), whole);
}

#[test]
fn saved_positions_do_not_stand_for_a_table_to_pack() {
    let sandbox = Sandbox::new();
    sandbox.ok("--db games.db query wythoff:7,9 --misere --save");
    sandbox.run("--db games.db pack wythoff --to 100 -o packed.db").fails(3, "does not hold");
    assert!(sandbox.ok("--db games.db pack wythoff -o packed.db").contains("solved position"));
}
