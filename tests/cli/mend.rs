//! Mending and replacing tables loses nothing, even when it is cut short.

use crate::support::Sandbox;

#[test]
fn an_interrupted_replace_or_mend_keeps_the_whole_table() {
    for (order, smaller, last_position) in [
        ("grundy --to 3e6", "grundy --to 100", "grundy:3e6"),
        ("0.56 --to 1e6", "0.56 --to 100", "0.56:1e18"),
        ("wythoff --to 3000", "wythoff --to 10", "wythoff:3000,3000+*1"),
        ("chomp --to 16x16", "chomp --to 4x4", "chomp:16,16,9,4"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.build("games.db", order);
        let whole = sandbox.tables("games.db");
        let hurried = format!("--db games.db build {smaller} --time-limit 0.03");
        sandbox.run(&format!("{hurried} --replace"));
        assert_eq!(sandbox.tables("games.db"), whole);
        sandbox.ok("--db games.db verify");

        let second = "SELECT start FROM blocks ORDER BY start LIMIT 1 OFFSET 1";
        let damage = format!("UPDATE blocks SET checksum = x'00' WHERE start = ({second})");
        sandbox.sqlite("games.db").execute_batch(&damage).unwrap();
        sandbox.run(&hurried);
        assert_eq!(sandbox.tables("games.db"), whole);
        sandbox.build("games.db", smaller);
        assert_eq!(sandbox.tables("games.db"), whole);
        sandbox.ok("--db games.db verify");
        sandbox.ok(&format!("--db games.db query {last_position} --source database"));
    }
}

#[test]
fn the_blocks_of_a_damaged_catalogue_row_are_kept_in_a_copy() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "a,b\n");
    sandbox.build("games.db", "graph-g --edges moves.csv; grundy --to 9");
    let damage = "UPDATE catalogue SET builder = '?' WHERE ruleset = 'graph(g)'";
    sandbox.sqlite("games.db").execute_batch(damage).unwrap();
    let damaged = sandbox.read("games.db");
    sandbox.build("games.db", "kayles --to 9");
    assert!(sandbox.read("games.db.damaged") == damaged);
    assert!(sandbox.ok("--db games.db verify").ends_with("No damage in 2 tables.\n"));
}

#[test]
fn a_stray_block_within_a_sound_one_is_found_and_removed() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 9000");
    let stray =
        "INSERT INTO blocks SELECT table_id, 13, stop, checksum, payload FROM blocks LIMIT 1";
    sandbox.sqlite("games.db").execute_batch(stray).unwrap();
    sandbox.run("--db games.db verify").fails(1, "damaged");
    sandbox.build("games.db", "grundy --to 9000");
    assert_eq!(sandbox.json("--db games.db query grundy:13")["value"], 3);
    sandbox.ok("--db games.db verify");
}
