//! SQL on packed blocks, beside the SQLite shell on the plain export of the same table.

use super::{Case, lookup, rivals};

pub fn cases(sqlite3: Option<&str>) -> [Case; 3] {
    let case = |name: &str, select: &str| {
        let own = select.replace("heap_values", "heap_values('grundy')");
        let plain = rivals(sqlite3, &[&format!("-csv -header plain.db \"{select}\"")]);
        lookup(name, &format!("--db heaps.db sql --format csv \"{own}\""), plain)
    };
    let range = "select sum(value) from heap_values where heap between 9000000 and 9010000";
    [
        case("sql-scan", "select count(*), sum(value), max(value) from heap_values"),
        case("sql-filter", "select heap from heap_values where value = 0"),
        Case { turns_a_round: 200, ..case("sql-range", range) },
    ]
}
