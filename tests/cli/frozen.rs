//! Files that earlier releases wrote. Neither they nor what is expected of them may ever change.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::{Sandbox, in_repository, moves};

#[test]
fn a_format_1_file_opens_verifies_answers_and_grows() {
    let bytes = std::fs::read(in_repository("tests/frozen/format-1.db")).unwrap();
    assert_eq!(
        hex::encode(Sha256::digest(&bytes)),
        "17579fb6feaee25b7f25bda24342f361a1d6ffb349cfff3b6eef10fae2185142"
    );
    let sandbox = Sandbox::new();
    sandbox.write("old.db", &bytes);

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
