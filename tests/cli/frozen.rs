//! Files that earlier releases wrote. Neither they nor what is expected of them may ever change.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::{Sandbox, in_repository, moves};

/// A sandbox whose `old.db` is this frozen file, and the file's bytes.
fn copy_of(name: &str, sha256: &str) -> (Sandbox, Vec<u8>) {
    let bytes = std::fs::read(in_repository("tests/frozen").join(name)).unwrap();
    assert_eq!(hex::encode(Sha256::digest(&bytes)), sha256);
    let sandbox = Sandbox::new();
    sandbox.write("old.db", &bytes);
    (sandbox, bytes)
}

#[test]
fn a_format_1_file_opens_verifies_answers_and_grows() {
    let (sandbox, bytes) =
        copy_of("format-1.db", "17579fb6feaee25b7f25bda24342f361a1d6ffb349cfff3b6eef10fae2185142");

    let tables = sandbox.tables("old.db");
    let covered = tables.as_array().unwrap().iter();
    let covered =
        covered.map(|table| json!([table["ruleset"], table["kind"], table["to"], table["period"]]));
    assert_eq!(
        covered.collect::<Vec<_>>(),
        [
            json!(["0.6", "values", "500", null]),
            json!(["0.77", "values", "82", 12]),
            json!(["chomp", "p-positions", "3x60", null]),
            json!(["chomp", "p-positions", "10x10", null]),
            json!(["chomp", "values", "6x6", null]),
            json!(["graph(demo)", "values", "all", null]),
            json!(["grundy", "values", "9000", null]),
            json!(["sub(1,3,4)", "values", "6", 7]),
            json!(["wythoff", "values", "100", null]),
        ]
    );
    assert!(sandbox.ok("--db old.db verify --deep").ends_with("No damage in 9 tables.\n"));
    for (position, value, best) in [
        ("grundy:5,8,13", json!(3), "5 -> 2+3"),
        ("kayles:1,11", json!(7), "11 -> 3+7"),
        ("sub(1,3,4):1e9", json!(2), "1000000000 -> 999999996"),
        ("chomp:8x10", json!(null), "bite row 4, column 9"),
        ("chomp:6x6", json!(13), "bite row 2, column 2"),
        ("wythoff:4,4", json!(7), "take 4 from both heaps"),
        ("graph(demo):start", json!(1), "move to middle + middle"),
    ] {
        let answer = sandbox.json(&format!("--db old.db query {position} --source database"));
        assert_eq!((&answer["value"], moves(&answer)), (&value, vec![best]), "{position}");
    }
    assert!(sandbox.read("old.db") == bytes);

    // Its unfinished box is taken up, and new tables merge with old ones.
    let orders = "grundy --to 20000; chomp --to 12x12 --values";
    assert!(sandbox.ok("--db old.db info").contains("unfinished    chomp 12x12 values"));
    sandbox.build("old.db", orders);
    sandbox.build("new.db", orders);
    assert_eq!(sandbox.ok("--db old.db merge new.db"), "Added 0 tables.\n");
    sandbox.ok("--db old.db verify --deep");
}

#[test]
fn a_format_2_file_opens_verifies_answers_and_grows() {
    let (sandbox, bytes) =
        copy_of("format-2.db", "b01bbe816423b21dc89b3fa81412b5b529f3dbe622d3c046d370e6527cd65623");

    let tables = sandbox.tables("old.db");
    let covered = tables.as_array().unwrap().iter().map(|table| {
        let [ruleset, kind, to, digest] =
            ["ruleset", "kind", "to", "digest"].map(|field| table[field].as_str().unwrap());
        format!("{ruleset} {kind} {to} {digest:.12}")
    });
    assert_eq!(
        covered.collect::<Vec<_>>(),
        [
            "0.07 misere-quotient 20 64fdcefa4efb",
            "0.3F values 5 15bff4df973e",
            "0.6= values 60 7fd07bbf8163",
            "0.77 misere-quotient 82 2b34930509f5",
            "0.77 values 82 618eff78a97c",
            "0.{1,3+} values 60 cb28cf805a89",
            "allbut(2,3) values 3 518cd98298b4",
            "arc-kayles(kite) values all 22269eb28699",
            "chomp p-positions 8x10 11e8ca71ad97",
            "chomp positions all 9238f0e1a9b7",
            "chomp values 5x5 64f8ce25aa94",
            "cram positions all c41bcfcdeb0c",
            "cram values all 8bdd5814ced3",
            "cram values 3x6 b70256dcd01e",
            "cram values 4x5 1292c8d0a3c4",
            "fibonacci-nim values 40 b29510a7fe0d",
            "graph(demo) misere-quotient all 0690467b2db8",
            "graph(demo) values all 0039ac67277e",
            "graph(loop) values all ded9502eee56",
            "grundy values 5000 42182c449f5e",
            "node-kayles values 3x5 dcb34f8f36c1",
            "node-kayles(kite) values all 7193338f11b1",
            "sub(2,5..) values 11 a53d9d3e8b34",
            "wythoff positions all b0683f462c0d",
            "wythoff values 30 e5e43c76ecd8",
        ]
    );
    assert!(sandbox.ok("--db old.db verify --deep").ends_with("No damage in 25 tables.\n"));
    for (position, outcome, value, best) in [
        ("0.3F:1e9", "N", json!(499999999), vec!["1000000000 -> 254+499999742+500000002"]),
        ("allbut(2,3):1e9+*1", "N", json!(500000001), vec!["1000000000 -> 3"]),
        ("sub(2,5..):1e9", "N", json!(333333332), vec!["1000000000 -> 4"]),
        (
            "0.{1,3+}:60",
            "N",
            json!(29),
            vec![
                "60 -> 1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1+1",
            ],
        ),
        ("0.6=:60", "P", json!(0), vec!["60 -> 59"]),
        ("fibonacci-nim:30,4+*1", "P", json!(0), vec!["take 1"]),
        ("graph(demo):start --misere", "N", json!(null), vec!["move to middle"]),
        ("graph(loop):c+*2", "N", json!(3), vec!["2 -> 1"]),
        ("graph(loop):a+*1", "D", json!(null), vec!["1 -> 0"]),
        ("kayles:1e9,5 --misere", "N", json!(null), vec!["1000000000 -> 3+999999995"]),
        ("0.07:20,9 --misere", "N", json!(null), vec!["20 -> 1+17"]),
        ("wythoff:3,4 --misere", "N", json!(null), vec!["take 3 from both heaps"]),
        ("cram:4x5", "N", json!(2), vec!["cover row 2, column 1 and row 3, column 1"]),
        ("cram:3x7", "N", json!(1), vec!["cover row 1, column 4 and row 2, column 4"]),
        ("node-kayles:3x5", "N", json!(3), vec!["choose row 2, column 3"]),
        ("node-kayles(kite):all", "P", json!(0), vec!["choose a"]),
        ("arc-kayles(kite):all", "P", json!(0), vec!["choose a and b"]),
    ] {
        let answer = sandbox.json(&format!("--db old.db query {position} --source database"));
        assert_eq!(answer["outcome"], outcome, "{position}");
        assert_eq!((&answer["value"], moves(&answer)), (&value, best), "{position}");
    }
    assert!(sandbox.read("old.db") == bytes);

    // Its unfinished box is taken up, and new tables merge with old ones.
    let orders = "cram --to 4x6; 0.07 --misere --to 25; fibonacci-nim --to 99; 0.6= --to 99";
    assert!(sandbox.ok("--db old.db info").contains("unfinished    cram 4x6 values"));
    sandbox.build("old.db", orders);
    sandbox.build("new.db", orders);
    assert_eq!(sandbox.ok("--db old.db merge new.db"), "Added 0 tables.\n");
    sandbox.ok("--db old.db verify --deep");
}

#[test]
fn a_format_3_file_opens_verifies_answers_and_grows() {
    let (sandbox, bytes) =
        copy_of("format-3.db", "db62d1c94c71e9957bb95c111a9ee5def81431018aa92576260bdda888ead442");

    let info = sandbox.json("--db old.db info");
    let digests = info["tables"]
        .as_array()
        .unwrap()
        .iter()
        .map(|table| &table["digest"].as_str().unwrap()[..8]);
    assert_eq!(
        digests.collect::<Vec<_>>().join(" "),
        "e246c83e 2a7131d0 40665a0e 31270574 8143561d 528fb669 01affd66 acfda7dc 31b2a704 \
         ddb5e47c adaa5cf7 eecb3d8b 3e6152fc 6b09e549"
    );
    assert_eq!(info["about"]["title"], "A sample of format 3");
    assert!(sandbox.ok("--db old.db verify --deep").ends_with("No damage in 14 tables.\n"));
    let long_board = format!("node-kayles:{}.#/{}", "#".repeat(68), ".".repeat(70));
    for (position, value) in [
        ("rule-half:4999", 312),
        ("rule((n, l) -> (n - k, k) for k in 1..n if k != l):10,0", 6),
        ("rule({a, b, c} -> {a - k, b, c} for k in 1..a):9,3,4", 14),
        ("wythoff(2):10,17", 15),
        ("sub(triangular):499", 0),
        ("node-kayles-ring:all", 0),
        ("moore(2):3,4,5 + *1", 13),
        (&long_board, 2),
    ] {
        let answer = sandbox.json(&format!("--db old.db query '{position}' --source database"));
        assert_eq!(answer["value"], value, "{position}");
    }
    let misere = "--db old.db query mock-turtles:THTHH --misere --source database --format outcome";
    assert_eq!(sandbox.ok(misere), "N\n");
    assert!(sandbox.read("old.db") == bytes);

    let orders = "'sub(1..n/2)' --to 9000; euclid --to 99; 'wythoff(2)' --to 99";
    sandbox.build("old.db", orders);
    sandbox.build("new.db", orders);
    assert_eq!(sandbox.ok("--db old.db merge new.db"), "Added 0 tables.\n");
    sandbox.ok("--db old.db verify --deep");
}
