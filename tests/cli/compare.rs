//! `compare`: files that someone sent.

use crate::support::{Run, Sandbox};

fn compare(sandbox: &Sandbox, table: &str, text: &str) -> Run {
    sandbox.write("sent.txt", text);
    sandbox.run(&format!("compare {table} sent.txt"))
}

#[test]
fn every_export_agrees_with_its_table_until_a_row_is_changed() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.csv", "a,b\nb,=c\n=c,\"d, e\"\n\"d, e\",7\n7,f\n");
    sandbox.build("a.db", "graph-g --edges moves.csv; grundy --to 300; wythoff --to 9");
    sandbox.build("a.db", "chomp --to 4x6 --values; fibonacci-nim --to 9");
    for (table, form) in [
        ("grundy", ""),
        ("grundy", "--format bfile"),
        ("grundy --table p-positions", ""),
        ("grundy --table p-positions", "--format bfile"),
        ("grundy --table records", ""),
        ("grundy --table histogram", ""),
        ("nim", "--from 1e17 --to 100000000000000009"),
        ("kayles --misere --table genus", "--to 12"),
        ("wythoff", ""),
        ("wythoff", "--format bfile"),
        ("wythoff --table p-positions", "--to 500"),
        ("fibonacci-nim", ""),
        ("chomp", "--to 3x5"),
        ("chomp", "--to 6x3"),
        ("chomp --table values", ""),
        ("chomp --table openings", "--to 6x4"),
        ("graph-g", ""),
        ("graph-g --table p-positions", ""),
    ] {
        let rows = sandbox.ok(&format!("--db a.db export {table} {form}"));
        let count = rows.lines().count() - usize::from(!form.contains("bfile"));
        let table = format!("--db a.db {table}");
        assert_eq!(
            compare(&sandbox, &table, &rows).ok(),
            format!("No difference in {count} rows.\n")
        );

        let mut lines: Vec<String> = rows.lines().map(Into::into).collect();
        lines[2].push('3');
        lines[2] = lines[2].replace("\"3", "3\"");
        let report = compare(&sandbox, &table, &lines.join("\n")).fails(1, "");
        assert!(report.contains("The first:"), "{table} {form}: {report}");
    }
}

#[test]
fn the_first_difference_is_named_and_all_are_counted() {
    let sandbox = Sandbox::new();
    assert_eq!(
        compare(&sandbox, "kayles", "# Kayles\n1000000000000 9\n5 5\n4 1\n").fails(1, ""),
        "2 differences in 3 rows. The first:\n  \
         line 3: heap 5 has value 5 in the file, but value 4 in the table\n"
    );
    let lost = |list| compare(&sandbox, "grundy --table p-positions", list);
    lost("1\n2\n4\n7\n").ok();
    assert!(lost("1\n2\n7\n").fails(1, "").contains("heap 4 is in the table, but not in the file"));
    assert!(lost("1\n2\n3\n").fails(1, "").contains("line 3: heap 3 is in the file, but not in"));
    compare(&sandbox, "wythoff --table p-positions", "1 2\n3 5\n4 7\n").ok();
    compare(&sandbox, "wythoff --table p-positions", "1 2\n4 7\n").fails(1, "");
    compare(&sandbox, "wythoff", "a,b\n1,2\n").fails(2, "which are a, b, value");

    let openings = |rows| compare(&sandbox, "chomp --table openings", rows);
    openings("8,10,4,9\n8,10,5,6\n3,3,2,2\n").ok();
    openings("8,10,4,9\n").fails(1, "");
}

#[test]
fn the_index_of_a_list_counts() {
    let sandbox = Sandbox::new();
    let lost =
        |flags, list| compare(&sandbox, &format!("grundy --table p-positions {flags}"), list);
    for list in ["1 0\n2 1\n3 2\n4 4\n", "0 0\n1 1\n2 2\n", "5 7\n4 4\n"] {
        lost("", list).ok();
    }
    let swapped = lost("", "1 0\n2 2\n3 1\n4 4\n5 7\n").fails(1, "");
    assert!(swapped.contains("heap 1 has index 3 in the file, but index 2 in the"), "{swapped}");
    lost("", "1 4\n2 7\n3 10\n4 20\n").fails(1, "");
    lost("--from 3", "1 4\n2 7\n3 10\n4 20\n").ok();
    compare(&sandbox, "kayles --misere", "2 1\n1 4\n").fails(1, "");

    sandbox.write("moves.csv", "from,to\n9,8\n8,7\n10,9\n3,\n");
    sandbox.build("a.db", "graph-g --edges moves.csv");
    compare(&sandbox, "--db a.db graph-g --table p-positions", "1 3\n2 7\n3 9\n").ok();
    compare(&sandbox, "--db a.db graph-g --table p-positions", "1 9\n2 7\n3 3\n").fails(1, "");
}

#[test]
fn a_table_that_does_not_reach_is_no_agreement() {
    let sandbox = Sandbox::new();
    sandbox.build("a.db", "grundy --to 4");
    let beyond = compare(&sandbox, "--db a.db grundy", "3 1\n4 0\n5 2\n");
    assert_eq!(beyond.fails(3, "build grundy --to 5"), "No difference in 2 rows.\n");
    compare(&sandbox, "--db a.db grundy", "3 7\n5 2\n").fails(1, "does not reach 1 row");
    compare(&sandbox, "--db a.db 0.007", "3 1\n").fails(3, "build 0.007 --to 3");
}

#[test]
fn files_are_read_as_people_save_them() {
    let sandbox = Sandbox::new();
    for text in [
        "\u{feff}# b-file\r\n\r\n3  1\r\n4\t0 # lost\r\n 5 2",
        "Grundy's game, by Ada\n\nHeap;Value;\n3;1;\n4;0;\n;;\n5;2;\n",
        ",value,heap,note\n0,1.0,3,\"two\nlines\"\n1,0.0,4,\n2,2.0,5,x\n",
        "n,a(n)\n\"3\",\"1\"\n4, 0\n5,2\n",
        "value\tn\n1\t3\n0\t4\n2\t5\n",
    ] {
        assert_eq!(compare(&sandbox, "grundy", text).ok(), "No difference in 3 rows.\n", "{text}");
    }
    for (text, cause) in [
        ("", "no row of numbers"),
        ("heap,value\n", "has no rows"),
        ("3 1\n4\n", "line 2: the row has 1 cell, not 2"),
        ("heap,value\n1,000,3\n", "line 2: the row has 3 cells, not 2"),
        ("heap,value\n#N/A,1\n4,0\n", "line 2"),
        ("heap,value\n3,\n", "line 2: a cell is empty"),
        ("3 1\n4 O\n", "line 2"),
        ("heap,value\n1E+12,1\n", "rounded by a spreadsheet"),
        ("heap,value,value\n3,1,2\n", "two columns named `value`"),
        ("-3 1\n4 0\n", "line 1: is this a title or a row"),
        ("x,7\nheap,value\n4,0\n", "line 1: is this a title or a row"),
        ("3,1,0\n", "which are heap, value"),
    ] {
        compare(&sandbox, "grundy", text).fails(2, cause);
    }
}
