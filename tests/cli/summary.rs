//! `nimbase summary`

use serde_json::json;

use crate::support::Sandbox;

#[test]
fn each_stored_heap_game_has_a_row_in_natural_order() {
    let sandbox = Sandbox::new();
    sandbox.build(
        "a.db",
        "sub(1,10,11) --to 9; sub(1,2,4) --to 99; kayles --to 140; 0.08 --to 99; chomp --to 3x3",
    );
    assert_eq!(
        sandbox.ok("--db a.db summary --format csv"),
        "ruleset,to,period,preperiod,saltus,largest,largest_at,losing,last_losing,mask,rare,last_rare,\
         apparent_period,apparent_preperiod,apparent_saltus\n\
         0.08,4,4,1,1,0,0,5,4,,,,,,\n\
         0.77,140,,,,8,27,1,0,15,10,70,12,71,0\n\
         \"sub(1,2,4)\",2,3,0,0,2,2,1,0,,,,,,\n\
         \"sub(1,10,11)\",9,,,,1,1,5,8,,,,,,\n"
    );
    let text = sandbox.ok("--db a.db summary kayles 0.77 0.08");
    assert_eq!(text.matches("conjecture: 12 from 71").count(), 1, "{text}");
    // A conjecture answers no query.
    assert_eq!(sandbox.run("--db a.db query 0.77:1e9 --source database").code, Some(3));
}

#[test]
fn further_files_count_and_a_missing_table_is_named() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "0.6 --to 100");
    sandbox.build("b.db", "0.6 --to 500; 0.4 --to 500");
    let rows = sandbox.json("--db a.db --also b.db summary");
    assert_eq!(
        [&rows[0]["period"], &rows[1]["to"], &rows[1]["period"]],
        [&json!(34), &json!(500), &json!(null)]
    );
    let shown = sandbox.run("--db a.db summary 0.6 0.4").fails(3, "no table of 0.4");
    assert!(shown.contains("0.6"));
    sandbox.run("--db b.db summary 0.x").fails(3, "no table of 0.0 or of 5 other games");
    sandbox.run("--db a.db summary wythoff").fails(2, "not a heap game");
    sandbox.run("--db none.db summary").fails(1, "no such database");
}

#[test]
fn every_column_has_a_heading_of_its_own() {
    let text = Sandbox::new().ok("summary kayles");
    let headings: Vec<_> = text.lines().next().unwrap().split_whitespace().collect();
    assert_eq!(std::collections::HashSet::<_>::from_iter(&headings).len(), 10, "{text}");
}
