//! Solving boards and graphs by live search; Cram beside the program of the igsolve crate.

use std::path::Path;

use super::{Case, builds, nimbase, rivals};
use crate::Result;
use crate::files::make;

const BOARDS: [(u32, u32); 5] = [(5, 7), (4, 9), (3, 13), (3, 15), (5, 8)];

/// The start of the names of those boards' cases.
pub const CRAM_BOARD: &str = "cram-";

pub fn cases(igsolve: Option<&str>) -> Vec<Case> {
    let mut cases = Vec::from(BOARDS.map(|(rows, columns)| solving(rows, columns, igsolve)));
    cases.push(builds("board-table", &["cram --to 5x7"], vec![]));
    let searching = |name, queries: &[&str]| {
        let own = queries
            .iter()
            .map(|query| nimbase(&format!("query {query} --moves none --time-limit 600")));
        Case { own: own.collect(), ..builds(name, &[], vec![]) }
    };
    cases.extend([
        searching("node-kayles", &["node-kayles:3x21", "node-kayles:3x28"]),
        searching("node-kayles-long", &["node-kayles:3x32", "node-kayles:3x34"]),
        searching(
            "misere-boards",
            &["cram:4x9 + *1 --misere", "cram:5x7 + *1 --misere", "cram:6x6 + *1 --misere"],
        ),
        Case {
            prepare: load_queens,
            ..searching("queens", &["--db queens.db node-kayles-q:all --source search"])
        },
    ]);
    cases
}

/// Node Kayles on this graph is the game of placing queens that do not attack each other.
fn load_queens(folder: &Path) -> Result<()> {
    const SIDE: u32 = 13;
    let attack = |&(a, b): &(u32, u32)| {
        let (rows, columns) = ((a / SIDE).abs_diff(b / SIDE), (a % SIDE).abs_diff(b % SIDE));
        rows == 0 || columns == 0 || rows == columns
    };
    let pairs = (0..SIDE * SIDE).flat_map(|a| (0..a).map(move |b| (a, b)));
    let edges: String = pairs.filter(attack).map(|(a, b)| format!("s{a},s{b}\n")).collect();
    std::fs::write(folder.join("queens.csv"), edges)?;
    make(folder, "--db queens.db build node-kayles-q --edges queens.csv")
}

/// The peer finds a value and no move, so that is what is compared.
fn solving(rows: u32, columns: u32, igsolve: Option<&str>) -> Case {
    let all_threads = nimbase(&format!("query cram:{rows}x{columns} --source search --moves none"));
    let mut one_thread = all_threads.clone();
    one_thread.set_variable("RAYON_NUM_THREADS", "1");
    let peer = rivals(igsolve, &[&format!("cram -r {rows} -c {columns}")]);
    let name = format!("{CRAM_BOARD}{rows}x{columns}");
    Case { own: vec![one_thread, all_threads], ..builds(&name, &[], peer) }
}
