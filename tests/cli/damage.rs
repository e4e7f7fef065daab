//! Whatever happened to a file, a query gives the right answer or a clear error.

use fastrand::Rng;
use nimbase::{Error, MoveChoice, Position, Query, Sources, Tablebase};

use crate::support::{Sandbox, in_repository};

const COPIES: usize = 1200;

/// Between them, they read most blocks of the frozen file.
const POSITIONS: [&str; 10] = [
    "grundy:9000",
    "grundy:13 + officers:500",
    "kayles:1e18",
    "sub(1,3,4):1e9",
    "chomp:8x10",
    "chomp:10,9,9,7,6,4,4,2,1,1",
    "chomp:3x60",
    "chomp:5,4,2 + *3",
    "wythoff:90,17 + *5",
    "graph(demo):start + *1",
];

/// Each answer in full, or why there is none.
fn answers(sandbox: &Sandbox) -> Vec<Result<String, Error>> {
    let mut query = Query::default();
    (query.moves, query.sources, query.move_limit) =
        (MoveChoice::Winning, Sources::Database, Some(50));
    let mut tablebase = match Tablebase::open(sandbox.path("copy.db")) {
        Ok(tablebase) => tablebase,
        Err(error) => return vec![Err(error)],
    };
    let answer = |position: &str| {
        let answer = tablebase.query(&position.parse::<Position>()?, &query)?;
        match answer.gap {
            Some(gap) => Err(Error::Unknown(gap.to_string())),
            None => Ok(format!("{:?} {:?} {:?}", answer.outcome, answer.value, answer.moves)),
        }
    };
    POSITIONS.map(answer).into()
}

fn damage(sandbox: &Sandbox, mut bytes: Vec<u8>, rng: &mut Rng) {
    let length = bytes.len();
    let block = |rng: &mut Rng| {
        format!(
            "(SELECT rowid FROM blocks LIMIT 1 OFFSET {} % (SELECT count(*) FROM blocks))",
            rng.u16(..)
        )
    };
    let (one, other, row) = (block(rng), block(rng), rng.u8(1..=9));
    let mut sql = String::new();
    match rng.u8(..9) {
        0 => bytes[rng.usize(..length)] ^= 1 << rng.u8(..8),
        // The first pages hold the schema, the catalogue and the index.
        1 => (0..12).for_each(|_| bytes[rng.usize(..5 * 4096)] ^= 1 << rng.u8(..8)),
        2 => (0..30).for_each(|_| bytes[rng.usize(..length)] ^= 1 << rng.u8(..8)),
        3 => bytes.truncate(length - (rng.usize(..length) >> rng.u8(..12)).max(1)),
        4 => {
            let [from, to] = [(); 2].map(|()| 4096 * rng.usize(..length / 4096));
            bytes.copy_within(from..from + 4096, to);
        }
        5 => sql = format!("DELETE FROM blocks WHERE rowid = {one}"),
        6 => {
            sql = format!(
                "CREATE TEMP TABLE pair AS SELECT rowid AS id, * FROM blocks WHERE rowid IN ({one}, {other});
                 UPDATE blocks SET checksum = pair.checksum, payload = pair.payload FROM pair
                 WHERE blocks.rowid IN (SELECT id FROM pair) AND pair.id != blocks.rowid"
            );
        }
        7 => {
            let edit = rng
                .choice(["stop = stop + 99", "start = start - 1", "table_id = table_id + 1"])
                .unwrap();
            sql = format!("UPDATE OR REPLACE blocks SET {edit} WHERE rowid = {one}");
        }
        _ => {
            let edits = [
                "extent = extent * 2",
                "period = 7, preperiod = 3",
                "period = period + 1",
                "id = id + 20",
                "ruleset = 'grundy'",
                "ruleset = '0.77'",
                "kind = 'values'",
                "scope = '12x12'",
                "codec = 2",
            ];
            sql = format!("UPDATE catalogue SET {} WHERE id = {row}", rng.choice(edits).unwrap());
        }
    }
    sandbox.write("copy.db", bytes);
    if !sql.is_empty() {
        sandbox
            .sqlite("copy.db")
            .execute_batch(&format!("PRAGMA synchronous = OFF; {sql}"))
            .unwrap();
    }
}

#[test]
fn no_damaged_copy_gives_a_wrong_answer() {
    let (sandbox, mut rng) = (Sandbox::new(), Rng::with_seed(1935));
    let sound = std::fs::read(in_repository("tests/frozen/format-1.db")).unwrap();
    sandbox.write("copy.db", &sound);
    let right: Vec<String> = answers(&sandbox).into_iter().map(Result::unwrap).collect();
    let mut refusing = 0;
    for copy in 0..COPIES {
        damage(&sandbox, sound.clone(), &mut rng);
        let given = answers(&sandbox);
        for (given, right) in given.iter().zip(&right) {
            assert!(
                given.as_ref().ok().is_none_or(|given| given == right),
                "copy {copy}: {given:?}"
            );
        }
        if given.iter().any(Result::is_err) {
            refusing += 1;
            // What a query stumbles on, `verify` finds, and `build` either mends or leaves alone.
            if refusing % 4 == 0 {
                assert_eq!(
                    sandbox.run("--db copy.db verify").code,
                    Some(1),
                    "copy {copy}: {given:?}"
                );
                let build = sandbox.run("--db copy.db build grundy --to 9000");
                if build.code == Some(0) {
                    let mended = answers(&sandbox).remove(0);
                    assert!(
                        mended.as_ref().ok() == Some(&right[0]),
                        "copy {copy}: {build:?} {mended:?}"
                    );
                } else {
                    assert_eq!(build.code, Some(1), "copy {copy}: {build:?}");
                }
            }
        }
    }
    assert!(refusing > COPIES / 2, "only {refusing} copies were damaged where it shows");
}

#[test]
fn a_file_that_is_not_ours_is_named_for_what_it_is_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.build("sound.db", "kayles --to 9");
    sandbox.write("empty", "");
    sandbox.write("text", "heap,value\n");
    sandbox.sqlite("foreign").execute_batch("CREATE TABLE notes (text)").unwrap();
    for (file, sql) in [("newer", "PRAGMA user_version = 99"), ("wal", "PRAGMA journal_mode = WAL")]
    {
        sandbox.copy("sound.db", file);
        sandbox.sqlite(file).execute_batch(sql).unwrap();
    }
    let files = sandbox.files();
    for (file, cause) in [
        ("empty", "the file is empty"),
        ("text", "not an SQLite file"),
        ("foreign", "another program's"),
        ("newer", "version 99 is newer"),
        ("wal", "WAL mode"),
    ] {
        let before = sandbox.read(file);
        for command in [
            "query nim 1",
            "info",
            "verify",
            "build kayles --to 9",
            "merge sound.db",
            "pack -o new",
        ] {
            sandbox.run(&format!("--db {file} {command}")).fails(1, cause);
        }
        sandbox.run(&format!("--db sound.db merge {file}")).fails(1, cause);
        assert!(sandbox.read(file) == before);
    }
    sandbox.run("--db missing query nim 1").fails(1, "no such database");
    assert_eq!(sandbox.files(), files);
}

#[test]
fn hostile_schemas_and_lengths_are_refused_in_little_memory() {
    let sandbox = Sandbox::new();
    sandbox.build("sound.db", "grundy --to 99");
    for sql in [
        "DROP TABLE blocks; CREATE VIEW blocks AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
         SELECT 1 AS table_id, i AS start, i AS stop, x'' AS checksum, zeroblob(1e9) AS payload FROM n",
        "CREATE TRIGGER wipe AFTER INSERT ON blocks BEGIN DELETE FROM catalogue; END",
        "ALTER TABLE catalogue ADD COLUMN huge BLOB AS (zeroblob(9e8))",
        "UPDATE blocks SET payload = zeroblob(4e7)",
        "UPDATE blocks SET stop = 9e18",
        "UPDATE catalogue SET extent = 9e18",
    ] {
        sandbox.copy("sound.db", "copy.db");
        sandbox.sqlite("copy.db").execute_batch(sql).unwrap();
        sandbox.shell("ulimit -d 30000; nimbase --db copy.db query grundy 13").fails(1, "damaged");
    }
}
