//! The files that timed commands read.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::iter::{once, repeat_n};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::Result;
use crate::cases::nimbase;

/// An older release cannot read a newer one's files, so a baseline makes them for both.
pub static BASELINE: OnceLock<PathBuf> = OnceLock::new();

/// Runs a command that makes a file for the cases to read.
pub fn make(folder: &Path, arguments: &str) -> Result<()> {
    let own = nimbase(arguments);
    let older = BASELINE.get().and_then(|baseline| own.with_nimbase(baseline));
    older.unwrap_or(own).run(folder).map(drop)
}

const BATCH_QUERIES: usize = 100_000;

/// Streamed, because a child's peak memory is at least that of this process.
pub fn write(path: &Path, mut pieces: impl Iterator<Item = String>) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    pieces.try_for_each(|piece| file.write_all(piece.as_bytes()))?;
    Ok(file.flush()?)
}

fn random_heaps(count: usize, last: u32) -> impl Iterator<Item = u32> {
    let mut rng = fastrand::Rng::with_seed(1939);
    (0..count).map(move |_| rng.u32(..=last))
}

pub fn between(
    head: &str,
    pieces: impl Iterator<Item = String>,
    tail: &str,
) -> impl Iterator<Item = String> {
    once(head.into()).chain(pieces).chain(once(tail.into()))
}

/// Grundy's game to 10^7 as packed blocks and as plain rows, and the same random heaps for each.
pub fn heaps(folder: &Path) -> Result<()> {
    if folder.join("heaps.db").exists() {
        return Ok(());
    }
    make(folder, "--db heaps.db build grundy --to 1e7")?;
    make(folder, "--db heaps.db export grundy --format sqlite -o plain.db")?;
    let heaps = || random_heaps(BATCH_QUERIES, 10_000_000);
    let selects =
        || heaps().map(|heap| format!("select value from heap_values where heap = {heap};\n"));
    write(&folder.join("positions.txt"), heaps().map(|heap| format!("grundy:{heap}\n")))?;
    write(&folder.join("selects.sql"), selects())?;
    write(&folder.join("transaction.sql"), between("begin;\n", selects(), "commit;\n"))
}

/// Each kind of input that has a limit, at a usual size and at ten times that.
pub fn growing_input(folder: &Path) -> Result<()> {
    for scale in [1, 10] {
        let path = |kind| folder.join(format!("large-{kind}-{scale}"));
        let heaps = |count, gap| {
            random_heaps(count * scale, 999_999).map(move |heap| format!("{heap}{gap}"))
        };
        write(&path("sum"), heaps(200_000, ' '))?;
        write(&path("list"), heaps(100_000, '\n'))?;
        let sum =
            |n: usize| format!("kayles:{},{},{}\n", 1 + n % 60, 61 + n / 60 % 60, 121 + n / 3600);
        write(&path("save"), (0..30_000 * scale).map(sum))?;
        let members = (1..10_000 * scale).map(|member| format!(",{}", 2 * member + 1));
        write(&path("set"), between("sub(1", members, "):100"))?;
        write(&path("code"), between("0.", repeat_n("7".into(), 100 * scale), ":100"))?;
        write(&path("graph"), (0..100_000 * scale).map(|node| format!("n{node},n{}\n", node + 1)))?;
        // Three random moves a node, so that most of the graph is one strongly connected component.
        let edges = |edge: fn(u32, u32) -> String| {
            let targets = random_heaps(100_000 * scale, 33_333 * scale as u32 + 1_000);
            (0..).zip(targets).map(move |(index, to): (u32, _)| edge(index / 3, to))
        };
        write(&path("cycles"), edges(|from, to| format!("{from},{to}\n")))?;
        let arrows = edges(|from, to| format!("{from} -> {to};\n"));
        write(&path("dot"), between("digraph {\n", arrows, "}\n"))?;
    }
    Ok(())
}
