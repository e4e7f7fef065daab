//! Damaged copies of a file with every kind of table go through query, verify, pack and repair.
//!
//! `NIMBASE_DAMAGE=0..20000` runs those seeds in place of the usual few hundred.

use std::ops::Range;
use std::time::Duration;

use fastrand::Rng;
use nimbase::{
    Bound, Build, Database, Depth, EdgeFile, Error, Import, Job, MoveChoice, Pack, Play, Position,
    Query, Remove, Result, Ruleset, Sources, TableInfo, Tablebase,
};
use rusqlite::types::Value;

use crate::support::{PAGE, Sandbox};

const SEEDS: Range<u64> = 0..200;
const SQLITE_HEADER: usize = 100;

/// Between them, they read most blocks of the file.
const POSITIONS: [&str; 21] = [
    "grundy:9000",
    "grundy:13 + officers:500",
    "kayles:1e18",
    "sub(1,3,4):1e9",
    "chomp:8x10",
    "chomp:10,9,9,7,6,4,4,2,1,1",
    "chomp:3x60",
    "chomp:5,4,2 + *3",
    "wythoff:90,17 + *5",
    "fibonacci-nim:30,4 + *1",
    "graph(demo):start + *1",
    "graph(demo):start --misere",
    "graph(loop):a + *1",
    "node-kayles(path):all",
    "node-kayles(ring):all + *1",
    "cram:3x3 + *1",
    "rule(third):5000 + *1",
    "rule((a, b) -> (a - k, b - 1) for k in 1..a if b > 0):60,9 + *1",
    "wythoff(2):30,17 + *1",
    "allbut(2,3):1e9 + *1",
    "0.75:1e9,5 --misere",
];

const SAVED: [&str; 2] = ["wythoff:3,4 --misere", "cram:3x5"];

const BUILDS: [(&str, &str); 12] = [
    ("grundy", "9000"),
    ("officers", "500"),
    ("kayles", "999"),
    ("sub(1,3,4)", "99"),
    ("allbut(2,3)", "999"),
    ("chomp", "10x10"),
    ("chomp", "3x60"),
    ("wythoff", "100"),
    ("fibonacci-nim", "40"),
    ("cram", "3x3"),
    ("rule((a, b) -> (a - k, b - 1) for k in 1..a if b > 0)", "99"),
    ("wythoff(2)", "40"),
];

const GRAPHS: [(&str, &str); 4] = [
    ("graph(demo)", "moves.csv"),
    ("graph(loop)", "cycle.csv"),
    ("node-kayles(path)", "path.csv"),
    ("node-kayles(ring)", "ring.csv"),
];

/// The time limit turns a hang into a failure.
fn job() -> Job<'static> {
    let mut job = Job::default();
    (job.time_limit, job.memory_limit) = (Some(Duration::from_secs(60)), Some(1 << 30));
    job
}

/// Makes the file, or repairs it.
fn build_all(sandbox: &Sandbox, database: &Database) -> Result<()> {
    let mut builds = vec![];
    for (ruleset, to) in BUILDS {
        builds.push(Build::new(ruleset, to)?);
    }
    builds.push(Build::new("chomp", "6x6")?);
    builds.last_mut().unwrap().values = true;
    builds.push(Build::new("0.75", "99")?);
    builds.last_mut().unwrap().play = Play::Misere;
    let named = "rule(third)".parse::<Ruleset>()?.defined_as("n -> n - k for k in 1..n/3")?;
    builds.push(Build::of(named.clone(), named.bound("5000")?));
    database.build(&builds, &mut job())?;

    for (ruleset, file) in GRAPHS {
        let mut edges = EdgeFile::new(sandbox.path(file));
        edges.cycles = file == "cycle.csv";
        database.import(Import::read(&ruleset.parse()?, &edges, &mut job())?, false, &mut job())?;
    }
    let mut quotient = Build::of("graph(demo)".parse()?, Bound::Whole);
    quotient.play = Play::Misere;
    database.build(&[quotient], &mut job())?;
    save_searches(database)
}

/// No build makes these, so a damaged one is removed, as `verify` advises, and searched again.
fn save_searches(database: &Database) -> Result<()> {
    for report in database.verify(Depth::Checksums, &mut job())?.tables {
        if !report.damage.is_empty() {
            assert!(report.repair_command.unwrap().contains(" remove "), "{}", report.table);
            let mut remove = Remove::new(report.table.ruleset);
            (remove.kind, remove.to) = (Some(report.table.kind), Some("all".into()));
            database.remove(&remove, &mut job())?;
        }
    }
    let mut tablebase = database.tablebase()?;
    tablebase.keep_findings();
    for position in SAVED {
        let (position, mut query) = question(position)?;
        // A saved answer that escaped the damage would spare the search that fills the other table.
        query.sources = Sources::Search;
        tablebase.query(&position, &query)?;
    }
    database.save(&mut tablebase, &mut job()).map(drop)
}

fn question(text: &str) -> Result<(Position, Query)> {
    let mut query = Query::default();
    (query.moves, query.sources, query.move_limit) =
        (MoveChoice::Winning, Sources::Database, Some(5));
    let in_misere_play = text.strip_suffix(" --misere");
    query.play = if in_misere_play.is_some() { Play::Misere } else { Play::Normal };
    Ok((in_misere_play.unwrap_or(text).parse()?, query))
}

/// Each answer in full, or why there is none.
fn answers(sandbox: &Sandbox) -> Vec<Result<String>> {
    let tablebase = match Tablebase::open(sandbox.path("copy.db")) {
        Ok(tablebase) => tablebase,
        Err(error) => return vec![Err(error)],
    };
    let answer = |position: &str| {
        let (position, query) = question(position)?;
        let answer = tablebase.query(&position, &query)?;
        match answer.gap {
            Some(gap) => Err(Error::Unknown(gap.to_string())),
            None => Ok(format!("{:?} {:?} {:?}", answer.outcome, answer.value, answer.moves)),
        }
    };
    POSITIONS.into_iter().chain(SAVED).map(answer).collect()
}

/// Every cell of nimbase's tables, read without nimbase.
fn cells(sandbox: &Sandbox) -> rusqlite::Result<Vec<Value>> {
    let (connection, mut cells) = (sandbox.sqlite("copy.db"), Vec::new());
    for table in ["catalogue", "checkpoints", "blocks"] {
        let mut select = connection.prepare(&format!("SELECT * FROM {table} ORDER BY 1, 2"))?;
        let (width, mut rows) = (select.column_count(), select.query([])?);
        while let Some(row) = rows.next()? {
            (0..width).try_for_each(|column| row.get(column).map(|cell| cells.push(cell)))?;
        }
    }
    Ok(cells)
}

fn damage_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let length = bytes.len();
    let [page, other_page] = [(); 2].map(|()| PAGE * rng.usize(..length / PAGE));
    let (kind, cut) = (rng.u8(..8), rng.usize(..length));
    let mut flip = |count: usize, within: Range<usize>| {
        (0..count).for_each(|_| bytes[rng.usize(within.clone())] ^= 1 << rng.u8(..8));
    };
    match kind {
        0 => flip(1, 0..length),
        1 => flip(30, 0..length),
        // The first pages hold the schema, the catalogue and the index.
        2 => flip(12, 0..5 * PAGE),
        // A page starts with its header and the offsets of its rows.
        3 => flip(1, page..page + if page == 0 { 120 } else { 20 }),
        4 => bytes[page.max(SQLITE_HEADER)..page + PAGE].fill(0),
        5 => bytes.copy_within(page..page + PAGE, other_page),
        6 => bytes.truncate(cut),
        _ => bytes.truncate(length - 1 - cut % PAGE),
    }
}

/// An edit that leaves SQLite's structure valid.
fn damaging_sql(rng: &mut Rng) -> String {
    let mut any_row = |table| {
        let offset = format!("{} % (SELECT count(*) FROM {table})", rng.u16(..));
        format!("(SELECT rowid FROM {table} LIMIT 1 OFFSET {offset})")
    };
    let (one, other, row) = (any_row("blocks"), any_row("blocks"), any_row("catalogue"));
    let block_edits = ["stop = stop + 99", "start = start - 1", "table_id = table_id + 1"];
    let row_edits = [
        "extent = extent * 2",
        "period = 7, preperiod = 3",
        "period = period + 1",
        "id = id + 40",
        "ruleset = 'grundy'",
        "ruleset = '0.77'",
        "kind = 'values'",
        "scope = '12x12'",
        "codec = 2",
    ];
    match rng.u8(..5) {
        0 => format!("DELETE FROM blocks WHERE rowid = {one}"),
        1 => format!("DELETE FROM catalogue WHERE rowid = {row}"),
        2 => format!(
            "UPDATE blocks SET (checksum, payload) =
             (SELECT checksum, payload FROM blocks WHERE rowid = {other}) WHERE rowid = {one}"
        ),
        3 => {
            let edit = rng.choice(block_edits).unwrap();
            format!("UPDATE OR REPLACE blocks SET {edit} WHERE rowid = {one}")
        }
        _ => format!("UPDATE catalogue SET {} WHERE id = {row}", rng.choice(row_edits).unwrap()),
    }
}

/// What the undamaged file gives.
struct Original {
    bytes: Vec<u8>,
    answers: Vec<String>,
    cells: Vec<Value>,
    tables: Vec<TableInfo>,
}

impl Original {
    fn read(sandbox: &Sandbox, database: &Database) -> Self {
        Self {
            bytes: sandbox.read("copy.db"),
            answers: answers(sandbox).into_iter().map(Result::unwrap).collect(),
            cells: cells(sandbox).unwrap(),
            tables: database.info().unwrap().tables,
        }
    }

    /// Says whether `verify` found the damage. Some falls on bytes that are not in use.
    fn check_damaged_copy(&self, sandbox: &Sandbox, database: &Database, seed: u64) -> bool {
        let (mut rng, mut bytes) = (Rng::with_seed(seed), self.bytes.clone());
        if rng.u8(..5) > 0 {
            damage_bytes(&mut bytes, &mut rng);
            sandbox.write("copy.db", &bytes);
        } else {
            sandbox.write("copy.db", &bytes);
            let sql = damaging_sql(&mut rng);
            sandbox.execute("copy.db", &format!("PRAGMA synchronous = OFF; {sql}"));
        }
        let is_clear = |error: &Error| matches!(error, Error::Database { .. });

        let given = answers(sandbox);
        for (given, right) in given.iter().zip(&self.answers) {
            assert!(given.as_ref().ok().is_none_or(|given| given == right), "{seed}: {given:?}");
        }

        let verified = database.verify(Depth::Checksums, &mut job());
        assert!(verified.as_ref().err().is_none_or(is_clear), "{seed}: {verified:?}");
        let is_undamaged = verified.is_ok_and(|report| report.is_undamaged());
        if is_undamaged {
            assert!(given.iter().all(Result::is_ok), "{seed}: {given:?}");
            assert!(cells(sandbox).is_ok_and(|cells| cells == self.cells), "{seed}");
        }

        match database.pack(&Pack::default(), sandbox.path("packed.db"), &mut job()) {
            Ok(packed) => {
                assert!(is_undamaged, "{seed}");
                assert!(self.tables.iter().all(|table| packed.contains(table)), "{seed}");
            }
            Err(error) => assert!(!is_undamaged && is_clear(&error), "{seed}: {error}"),
        }

        match build_all(sandbox, database) {
            Ok(()) => {
                assert_eq!(database.info().unwrap().tables, self.tables, "{seed}");
                let report = database.verify(Depth::Checksums, &mut job()).unwrap();
                assert!(report.is_undamaged(), "{seed}: {report:?}");
            }
            Err(error) => {
                let has_header = bytes.get(..SQLITE_HEADER) == self.bytes.get(..SQLITE_HEADER);
                assert!(!has_header && is_clear(&error), "{seed}: {error}");
            }
        }
        _ = std::fs::remove_file(sandbox.path("copy.db.damaged"));
        !is_undamaged
    }
}

#[test]
fn no_damaged_copy_gives_a_wrong_answer_passes_a_check_or_resists_repair() {
    let seeds = std::env::var("NIMBASE_DAMAGE").map_or(SEEDS, |range| {
        let (start, end) = range.split_once("..").unwrap();
        start.parse().unwrap()..end.parse().unwrap()
    });
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "start,middle + middle\nstart,middle\nmiddle,end\nend,\n");
    sandbox.write("cycle.csv", "a,b\nb,a\nb,c\nc,d\nd,\n");
    sandbox.write("path.csv", "a,b\nb,c\nc,d\nd,e\n");
    let ring: String = (0..130).map(|at| format!("v{at},v{}\n", (at + 1) % 130)).collect();
    sandbox.write("ring.csv", &ring);
    let database = Database::at(sandbox.path("copy.db"));
    build_all(&sandbox, &database).unwrap();
    let plain = Original::read(&sandbox, &database);
    // A user's table changes how the file is checked and repaired, and a deleted one leaves pages free.
    sandbox.execute(
        "copy.db",
        "CREATE TABLE notes (text UNIQUE); INSERT INTO notes SELECT hex(payload) FROM blocks LIMIT 2;
         CREATE TABLE deleted AS SELECT * FROM blocks LIMIT 3; DROP TABLE deleted",
    );
    let originals = [plain, Original::read(&sandbox, &database)];

    let count = seeds.clone().count() + 2;
    let (mut found, mut failed) = (0, Vec::new());
    // These two copy the catalogue over the checkpoints, which is rare.
    for seed in seeds.chain([3387, 3902]) {
        let check = || originals[seed as usize % 2].check_damaged_copy(&sandbox, &database, seed);
        match std::panic::catch_unwind(check) {
            Ok(is_found) => found += usize::from(is_found),
            Err(_) => failed.push(seed),
        }
    }
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    println!("{found} of {count} copies were damaged where it matters");
    assert!(found > count / 2);
}
