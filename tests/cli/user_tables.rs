//! Tables that a user keeps in the database are no damage, and survive every command.

use std::os::unix::fs::MetadataExt;

use rusqlite::types::Value;

use crate::support::Sandbox;

const NOTES: &str = "
    CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT UNIQUE, long BLOB);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900)
    INSERT INTO notes SELECT i, 'note ' || i, iif(i % 100 = 0, randomblob(9000), NULL) FROM n;
    CREATE INDEX by_length ON notes (long);
    CREATE TABLE tags (name TEXT PRIMARY KEY, weight REAL) WITHOUT ROWID;
    INSERT INTO tags SELECT text, id / 7.0 FROM notes;
    CREATE VIEW short_notes AS SELECT text FROM notes WHERE long IS NULL;
    CREATE TRIGGER tagging AFTER INSERT ON notes BEGIN INSERT INTO tags VALUES (new.text, 0); END;
    CREATE VIRTUAL TABLE words USING fts5 (text);
    INSERT INTO words SELECT text FROM notes";

const NOTE_QUERIES: [&str; 6] = [
    "SELECT * FROM notes",
    "SELECT * FROM tags",
    "SELECT * FROM short_notes",
    "SELECT * FROM sqlite_sequence",
    "SELECT * FROM words WHERE words MATCH '77'",
    "SELECT name, sql FROM sqlite_schema ORDER BY name",
];

fn rows(sandbox: &Sandbox, select: &str) -> Vec<Vec<Value>> {
    let connection = sandbox.sqlite("games.db");
    let mut select = connection.prepare(select).unwrap();
    let width = select.column_count();
    let rows = select.query_map([], |row| (0..width).map(|column| row.get(column)).collect());
    rows.unwrap().map(Result::unwrap).collect()
}

/// Gives a table a generated column, as an SQLite with other functions would have written it.
fn add_generated_column(sandbox: &Sandbox, file: &str, expression: &str) {
    let table = format!("CREATE TABLE heaps (heap INTEGER, x REAL NOT NULL AS ({expression}))");
    let sql = format!(
        "CREATE TABLE heaps (heap INTEGER);
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
         INSERT INTO heaps SELECT i FROM n;
         PRAGMA writable_schema = ON;
         UPDATE sqlite_schema SET sql = '{table}' WHERE name = 'heaps'"
    );
    sandbox.execute(file, &sql);
}

#[test]
fn a_column_that_is_unknown_or_costly_is_never_computed() {
    // The second would take many minutes.
    for expression in ["no_such_function(heap)", "length(hex(zeroblob(4000000 + heap)))"] {
        let sandbox = Sandbox::new();
        sandbox.build("games.db", "grundy --to 5000");
        add_generated_column(&sandbox, "games.db", expression);
        let run = |command: &str| sandbox.ok(&format!("--time-limit 20 {command}"));
        run("--db games.db verify");
        run("--db games.db build kayles --to 1000");
        run("--db games.db pack -o packed.db");
        run("--db other.db merge games.db");
        run("--db games.db merge other.db");
        assert_eq!(sandbox.files(), ["games.db", "other.db", "packed.db"]);

        sandbox.overwrite_root_page("games.db", "blocks_by_start");
        run("--db games.db build kayles --to 1000");
        run("--db games.db verify");
        assert_eq!(rows(&sandbox, "SELECT count(heap) FROM heaps"), [[Value::Integer(100_000)]]);
    }
}

#[test]
fn rows_that_refer_to_the_catalogue_stay() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 5000; chomp --to 5x5");
    sandbox.build("longer.db", "grundy --to 20000");
    sandbox.execute(
        "games.db",
        "CREATE TABLE notes (of INTEGER REFERENCES catalogue (id) ON DELETE CASCADE);
         CREATE TABLE pins (of INTEGER REFERENCES catalogue (id) ON DELETE RESTRICT);
         INSERT INTO notes SELECT id FROM catalogue; INSERT INTO pins SELECT id FROM catalogue",
    );
    sandbox.build("games.db", "grundy --to 9000; chomp --to 6x6");
    sandbox.ok("--db games.db merge longer.db");
    assert_eq!(rows(&sandbox, "SELECT * FROM notes UNION ALL SELECT * FROM pins").len(), 4);
}

#[test]
fn plain_columns_and_indexes_may_be_added_to_our_tables() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 5000");
    sandbox.execute(
        "games.db",
        "ALTER TABLE catalogue ADD COLUMN note TEXT; UPDATE catalogue SET note = 'mine';
         ALTER TABLE blocks ADD COLUMN seen INTEGER NOT NULL DEFAULT 0;
         ALTER TABLE checkpoints ADD COLUMN note TEXT;
         CREATE INDEX by_ruleset ON catalogue (ruleset)",
    );
    sandbox.build("games.db", "grundy --to 9000");
    sandbox.ok("--db games.db verify");
    assert_eq!(rows(&sandbox, "SELECT note FROM catalogue"), [[Value::Text("mine".into())]]);
    assert_eq!(sandbox.files(), ["games.db"]);

    sandbox.execute("games.db", "UPDATE blocks SET seen = start + 1");
    let queries =
        [NOTE_QUERIES[5], "SELECT * FROM catalogue", "SELECT * FROM blocks ORDER BY start"];
    let before = queries.map(|select| rows(&sandbox, select));
    sandbox.overwrite_root_page("games.db", "blocks_by_start");
    sandbox.run("--db games.db build grundy --to 9000").fails(0, "repairing");
    assert!(queries.map(|select| rows(&sandbox, select)) == before);
}

#[test]
fn the_id_of_a_removed_table_is_never_given_again() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "kayles --to 999; 0.007 --to 99");
    sandbox.build("other.db", "0.14 --to 99");
    sandbox.execute(
        "games.db",
        "CREATE TABLE seen (id UNIQUE); INSERT INTO seen SELECT id FROM catalogue",
    );
    sandbox.ok("--db games.db remove 0.007");
    for write in
        ["build 0.14 --to 99", "merge other.db", "query 0.14:99 --save", "build 0.14 --to 9"]
    {
        if write.ends_with("--to 9") {
            sandbox.overwrite_root_page("games.db", "blocks_by_start");
        }
        sandbox.ok(&format!("--db games.db {write}"));
        sandbox.execute(
            "games.db",
            "INSERT INTO seen SELECT id FROM catalogue WHERE ruleset = '0.14'",
        );
        sandbox.ok("--db games.db remove 0.14");
    }
    assert_eq!(rows(&sandbox, "SELECT * FROM seen").len(), 6);
    assert_eq!(sandbox.ok("--db games.db info").lines().count(), 2);
    sandbox.ok("--db games.db verify");
}

#[test]
fn an_open_connection_goes_on_after_a_removal_or_a_repair() {
    for journal_mode in ["DELETE", "MEMORY"] {
        let sandbox = Sandbox::new();
        sandbox.build("games.db", "grundy --to 2e5; kayles --to 999; nim --to 9");
        let inode = || sandbox.path("games.db").metadata().unwrap().ino();
        let (connection, first_inode) = (sandbox.sqlite("games.db"), inode());
        connection.pragma_update(None, "journal_mode", journal_mode).unwrap();
        connection.execute_batch("CREATE TABLE notes (text)").unwrap();
        // Each of them moves the user's table within the file.
        for damage in ["", "UPDATE catalogue SET digest = ''", "DELETE FROM catalogue"] {
            connection.execute_batch(damage).unwrap();
            let command = if damage.is_empty() { "remove grundy" } else { "build kayles --to 999" };
            sandbox.ok(&format!("--db games.db {command}"));
            connection.execute("INSERT INTO notes VALUES (?)", [command]).unwrap();
        }
        assert_eq!((rows(&sandbox, "SELECT * FROM notes").len(), inode()), (3, first_inode));
        assert_eq!(rows(&sandbox, "PRAGMA integrity_check"), [[Value::Text("ok".into())]]);
        assert_eq!(sandbox.files(), ["games.db", "games.db.damaged", "games.db.damaged-2"]);
    }
}

#[test]
fn a_repair_keeps_tables_indexes_views_and_triggers() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 50000");
    sandbox.execute("games.db", NOTES);
    let before = NOTE_QUERIES.map(|select| rows(&sandbox, select));
    // The user's index can be computed again.
    sandbox.overwrite_root_page("games.db", "by_length");
    sandbox.overwrite_root_page("games.db", "blocks");
    sandbox.build("games.db", "grundy --to 50000");
    assert!(sandbox.path("games.db.damaged").exists());
    assert!(NOTE_QUERIES.map(|select| rows(&sandbox, select)) == before);
    assert_eq!(rows(&sandbox, "PRAGMA integrity_check"), [[Value::Text("ok".into())]]);
}

#[test]
fn a_damaged_table_of_the_users_is_no_damage_and_a_repair_names_it() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 50000");
    sandbox.execute("games.db", NOTES);
    let notes = rows(&sandbox, NOTE_QUERIES[0]);
    sandbox.overwrite_root_page("games.db", "tags");
    sandbox.ok("--db games.db verify");

    sandbox.overwrite_root_page("games.db", "blocks");
    sandbox.run("--db games.db build grundy --to 50000").fails(0, "table `tags` cannot be saved");
    assert!(rows(&sandbox, NOTE_QUERIES[0]) == notes);
    assert_eq!(rows(&sandbox, "PRAGMA integrity_check"), [[Value::Text("ok".into())]]);
}

/// A file with a graph and Kayles, and the user's copies of the rows of an older, longer table under
/// the graph's id.
fn with_outdated_copies() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 1e5");
    let catalogue = rows(&sandbox, "SELECT sql FROM sqlite_schema WHERE name = 'catalogue'");
    let Value::Text(catalogue) = &catalogue[0][0] else { panic!("{catalogue:?}") };
    sandbox.execute("games.db", &catalogue.replace("catalogue", "history"));
    sandbox.execute(
        "games.db",
        "INSERT INTO history SELECT * FROM catalogue;
         CREATE TABLE old_blocks AS SELECT * FROM blocks",
    );
    // As release 1.1.0 removed a table, which freed its id.
    sandbox.execute("games.db", "DELETE FROM catalogue; DELETE FROM blocks");
    sandbox.write("moves.csv", "from,to\na,b\nb,c\nc,\n");
    sandbox.build("games.db", "graph(mine) --edges moves.csv; kayles --to 1000");
    sandbox
}

#[test]
fn the_users_copies_of_our_rows_are_never_taken_for_ours() {
    let sandbox = with_outdated_copies();
    let (tables, blocks) = (sandbox.tables("games.db"), sandbox.block_count("games.db"));
    sandbox.overwrite_root_page("games.db", "blocks_by_start");
    sandbox.build("games.db", "kayles --to 1000");
    assert!(sandbox.path("games.db.damaged").exists());
    assert_eq!((sandbox.tables("games.db"), sandbox.block_count("games.db")), (tables, blocks));

    let graph = rows(&sandbox, "SELECT * FROM catalogue WHERE ruleset = 'graph(mine)'");
    sandbox.ok("--db games.db remove kayles");
    assert_eq!(rows(&sandbox, "SELECT * FROM catalogue"), graph);
    assert!(sandbox.ok("--db games.db verify").contains("No damage in 1 table"));
    assert_eq!(rows(&sandbox, "SELECT * FROM old_blocks").len(), 25);
}

#[test]
fn removing_one_table_keeps_the_damaged_rows_of_another() {
    let sandbox = with_outdated_copies();
    sandbox.execute("games.db", "UPDATE blocks SET checksum = x'00' WHERE table_id = 1");
    let damaged = rows(&sandbox, "SELECT * FROM blocks WHERE table_id = 1");
    let run = sandbox.run("--db games.db remove kayles");
    assert_eq!((run.code, run.err.as_str(), damaged.len()), (Some(0), "", 1));
    assert_eq!(rows(&sandbox, "SELECT * FROM blocks"), damaged);
}
