//! Tables going out.

use serde_json::json;

use crate::support::{Sandbox, json_lines};

fn rows(csv: &str) -> Vec<Vec<u64>> {
    csv.lines()
        .skip(1)
        .map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect())
        .collect()
}

#[test]
fn each_table_has_its_header_and_order() {
    let sandbox = Sandbox::new();
    for (arguments, expected) in [
        ("grundy --from 3 --to 5", "heap,value 3,1 4,0 5,2"),
        ("grundy --table p-positions --to 10", "heap 0 1 2 4 7 10"),
        ("grundy --table records --to 20", "heap,value 0,0 3,1 5,2 13,3 18,4"),
        ("grundy --table histogram --to 13", "value,count 0,6 1,4 2,3 3,1"),
        ("chomp --to 2x3", "row1,row2 1,0 2,1 3,2"),
        ("chomp --to 3x2", "row1,row2,row3 1,0,0 2,1,0 2,2,1"),
        ("chomp --to 2x2 --table values", "row1,row2,value 1,0,0 1,1,1 2,0,1 2,1,0 2,2,2"),
        ("chomp --to 2x2 --table histogram", "value,count 0,2 1,2 2,1"),
        ("chomp --to 2x2 --table openings", "rows,columns,row,column 1,2,1,2 2,1,2,1 2,2,2,2"),
        ("wythoff --to 1", "a,b,value 0,0,0 0,1,1 1,0,1 1,1,2"),
        ("wythoff --to 5 --table p-positions", "a,b 0,0 1,2 2,1 3,5 5,3"),
    ] {
        assert_eq!(sandbox.ok(&format!("export {arguments}")), expected.replace(' ', "\n") + "\n");
    }
}

#[test]
fn b_files_and_json_lines_follow_their_rules() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok("export grundy --from 2 --to 3 --format bfile"), "2 0\n3 1\n");
    let list = "export grundy --table p-positions --from 3 --to 7 --format bfile";
    assert_eq!(sandbox.ok(list), "1 4\n2 7\n");
    assert_eq!(sandbox.ok(&format!("{list} --offset 0")), "0 4\n1 7\n");
    sandbox.run("export chomp --to 3x3 --format bfile").fails(2, "a sequence with a b-file");
    assert_eq!(
        json_lines(&sandbox.ok("export nim --from 2^53-1 --to 2^53 --format jsonl")),
        [
            json!({"heap": 9007199254740991_u64, "value": 9007199254740991_u64}),
            json!({"heap": "9007199254740992", "value": "9007199254740992"})
        ]
    );
}

#[test]
fn a_file_holds_what_its_name_says() {
    let sandbox = Sandbox::new();
    for output in ["d.csv.gz", "d.jsonl.zst", "d.ZIP --format csv", "d.npy", "d.xml"] {
        sandbox.run(&format!("export grundy --to 1 -o {output}")).fails(2, "write .");
    }
    assert!(sandbox.files().is_empty());
    for (name, text) in [("b002188.txt", "0 0\n"), ("b.txt", "heap,value\n0,0\n")] {
        sandbox.ok(&format!("export grundy --to 0 -o {name}"));
        assert_eq!(sandbox.read(name), text.as_bytes());
    }
}

#[test]
fn published_figures_are_reproduced() {
    let sandbox = Sandbox::new();
    // OEIS A036685.
    let lost = rows(&sandbox.ok("export grundy --table p-positions --to 1e6"));
    assert_eq!((lost.len(), &lost[41][..]), (42, &[1222][..]));
    let histogram = rows(&sandbox.ok("export 0.07 --table histogram --from 1 --to 1e6"));
    assert_eq!(histogram[1..].iter().map(|row| row[1]).sum::<u64>(), 852_938);
    // From Kitatai's chomp-memoized-search.
    let openings = rows(&sandbox.ok("export chomp --table openings --to 10x13"));
    let several = openings.chunk_by(|a, b| a[..2] == b[..2]).filter(|bites| bites.len() > 1);
    let boards: Vec<_> = several.map(|bites| (bites[0][0], bites[0][1])).collect();
    assert_eq!(boards, [(6, 13), (8, 10), (9, 10), (10, 8), (10, 9)]);
}

#[test]
fn counting_over_a_period_agrees_with_walking_it() {
    let sandbox = Sandbox::new();
    for (game, from, to) in
        [("kayles", 0, 50), ("kayles", 60, 999), ("0.07", 1, 5000), ("sub-2,5,7", 777, 1300)]
    {
        let table = |name| {
            rows(&sandbox.ok(&format!("export {game} --table {name} --from {from} --to {to}")))
        };
        let values = table("values");
        let lost = values.iter().filter(|row| row[1] == 0).map(|row| vec![row[0]]);
        assert_eq!(table("p-positions"), lost.collect::<Vec<_>>());
        let counts = (0..16)
            .map(|value| vec![value, values.iter().filter(|row| row[1] == value).count() as u64]);
        assert_eq!(table("histogram"), counts.filter(|row| row[1] > 0).collect::<Vec<_>>());
    }
    let huge = rows(&sandbox.ok("export 0.07 --table histogram --from 1 --to 1e18"));
    assert_eq!(huge.iter().map(|row| row[1]).sum::<u64>(), 10_u64.pow(18));
    assert_eq!(rows(&sandbox.ok("export kayles")).len(), 71 + 12);
}

#[test]
fn stored_and_live_tables_are_the_same() {
    let sandbox = Sandbox::new();
    sandbox.build("small.db", "grundy --to 100");
    for arguments in
        ["grundy --to 30000", "chomp --to 5x9", "chomp --to 7x4 --table values", "wythoff --to 40"]
    {
        let export = |database| sandbox.ok(&format!("export {arguments} {database}"));
        assert!(export("") == export("--db small.db"), "{arguments}");
    }
}

#[test]
fn a_table_that_cannot_be_whole_is_not_begun() {
    let sandbox = Sandbox::new();
    sandbox.write("kept.csv", "old");
    assert_eq!(sandbox.run("export grundy --to 1e10").fails(3, "nimbase build grundy"), "");
    sandbox.run("export chomp --to 20x20 -o kept.csv --time-limit 0.2").fails(3, "--to 20x20");
    sandbox.run("export chomp").fails(2, "--to must say which");
    sandbox.run("export chomp --to 200x3 --memory-limit 100kB").fails(2, "3x200");
    assert_eq!(
        (sandbox.read("kept.csv"), sandbox.files()),
        (b"old".into(), vec!["kept.csv".into()])
    );
}

#[test]
fn the_database_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.build("games.db", "grundy --to 100");
    let before = sandbox.read("games.db");
    sandbox.shell("ln -s games.db soft && ln games.db hard").ok();
    for command in ["export grundy", "export grundy --format sqlite", "plot grundy", "pack"] {
        for name in ["games.db", "./games.db", "soft", "hard"] {
            sandbox
                .run(&format!("--db games.db {command} -o {name}"))
                .fails(2, "the database itself");
        }
    }
    assert!(sandbox.read("games.db") == before);
}

#[test]
fn an_sqlite_export_has_plain_rows() {
    let sandbox = Sandbox::new();
    let number = |arguments, sql| {
        sandbox.ok(&format!("export {arguments} --format sqlite -o plain.sqlite"));
        sandbox.sqlite("plain.sqlite").query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap()
    };
    assert_eq!(number("grundy --to 20", "SELECT value FROM heap_values WHERE heap = 13"), 3);
    assert_eq!(number("chomp --to 8x8", "SELECT count(*) FROM chomp_p_positions"), 322);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let run = Sandbox::new().shell("(nimbase export nim --to 1e18; echo $? >&2) | head -2");
    assert_eq!((run.out.as_str(), run.err.as_str()), ("heap,value\n0,0\n", "0\n"));
}

#[test]
fn lists_by_formula_need_no_walk() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok("export lasker --table p-positions --to 1e18"), "heap\n0\n");
    let records = sandbox.ok("export sub-proper-divisors --table records --from 2^61 --to 2^63-1");
    assert_eq!(records, format!("heap,value\n{},61\n{},62\n", 1_u64 << 61, 1_u64 << 62));
    sandbox.run("plot kayles --to 4e9 -o slow.svg --time-limit 0.1").fails(3, "time limit");
}

#[test]
fn a_stream_that_is_named_as_the_output_is_appended_to() {
    let script = "echo kept > log; nimbase export grundy --to 0 -o /dev/stdout >> log; cat log";
    assert_eq!(Sandbox::new().shell(script).ok(), "kept\nheap,value\n0,0\n");
}

#[test]
fn names_and_words_stay_text_in_sqlite() {
    let sandbox = Sandbox::new();
    sandbox.write("edges.csv", "from,to\na,b\nb,c\nc,a\nc,d\n");
    sandbox.build("games.db", "node-kayles-g --edges edges.csv; kayles --misere --to 9");
    for (table, column) in [
        ("kayles --misere --table quotient", "element"),
        ("kayles --misere --table genus", "genus"),
        ("node-kayles-g", "vertices"),
    ] {
        sandbox.ok(&format!("--db games.db export {table} -o {column}.sqlite"));
        let select = "SELECT columns.type FROM sqlite_schema, pragma_table_info(tbl_name) AS columns \
            WHERE columns.name = ?";
        let file = sandbox.sqlite(&format!("{column}.sqlite"));
        assert_eq!(file.query_row(select, [column], |row| row.get(0)), Ok("TEXT".to_owned()));
    }
}
