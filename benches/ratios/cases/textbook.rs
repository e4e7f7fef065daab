//! The games of the textbook on large positions, each against one a tenth of the size.

use std::path::Path;

use super::{Case, builds, nimbase, tenfold};
use crate::Result;
use crate::files::{between, write};

pub fn cases() -> Vec<Case> {
    let from_file = |name, moves| Case {
        prepare: positions,
        ..tenfold(name, &format!("query --format csv --moves {moves} --input"))
    };
    let against = |name, own: &[&str], rival| Case {
        own: own.iter().map(|arguments| nimbase(arguments)).collect(),
        ..builds(name, &[], vec![nimbase(rival)])
    };
    vec![
        from_file("hackenbush-tree", "best"),
        from_file("hackenbush-value", "none"),
        from_file("hackenbush-cycle", "winning"),
        from_file("coins-row", "best"),
        against(
            "coins-head",
            &["query turnips:1e18 + *7", "query mock-turtles:1e18 + *3"],
            "query turnips:9",
        ),
        against(
            "tartan",
            &["query rugs:100x100", "query 'tartan(mock-turtles,twins):99x99'"],
            "query rugs:10x10",
        ),
        against(
            "count",
            &["count grundy --to 1e6 --heaps 100"],
            "export grundy --to 1e6 --table histogram",
        ),
    ]
}

fn positions(folder: &Path) -> Result<()> {
    for scale in [1, 10] {
        let path = |name| folder.join(format!("{name}-{scale}"));
        let mut rng = fastrand::Rng::with_seed(1939);
        // Each vertex stands on one of the last few, so the graphs are deep.
        let mut grow = |vertex: u32| format!(",{}-{vertex}", vertex.saturating_sub(rng.u32(1..4)));
        write(
            &path("hackenbush-tree"),
            between("hackenbush:0-1", (2..=20_000 * scale).map(&mut grow), ""),
        )?;
        let twice = (2..=20_000 * scale).map(|edge| grow(edge / 2));
        write(&path("hackenbush-value"), between("hackenbush:0-1", twice, ""))?;
        // Every cut of a cycle makes bridges, which is the slowest case.
        let cycle = (2..500 * scale).map(|vertex| format!(",{}-{vertex}", vertex - 1));
        write(
            &path("hackenbush-cycle"),
            between("hackenbush:0-1", cycle, &format!(",{}-0 + *1", 500 * scale - 1)),
        )?;
        let coins = (0..100_000 * scale).map(|_| if rng.bool() { "H" } else { "T" }.into());
        write(&path("coins-row"), between("mock-turtles:", coins, ""))?;
    }
    Ok(())
}
