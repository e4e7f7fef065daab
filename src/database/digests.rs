//! Holding a file to the digests that were published with it.

use std::path::Path;

use indexmap::IndexMap;

use super::{Database, Depth, Job, Verification};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::text::{quoted, shortened};
use crate::input::Lines;
use crate::store::Digest;

const LARGEST_LIST: u64 = 256 << 20;

impl Database {
    /// Like [`verify`](Self::verify), and it also lists as [`mismatches`](Verification::mismatches)
    /// how the file differs from a list of digests. Each line of that starts with a table's
    /// [digest](crate::TableInfo::digest), as the command `pack` prints them.
    ///
    /// # Errors
    ///
    /// Those of `verify`, and [`Error::Input`] for a line without a digest.
    pub fn verify_expecting(
        &self,
        digests: impl AsRef<Path>,
        depth: Depth,
        job: &mut Job<'_>,
    ) -> Result<Verification> {
        let mut expected = read_digests(digests.as_ref(), &job.budget())?;
        let mut report = self.verify(depth, job)?;
        for table in report.tables.iter().map(|checked| &checked.table) {
            if expected.swap_remove(&table.digest).is_none() {
                report.mismatches.push(format!("not in the list: {}  {table}", table.digest));
            }
        }
        let missing = expected.into_values().map(|line| format!("not in the file: {line}"));
        report.mismatches.extend(missing);
        Ok(report)
    }
}

/// Each line of the list, by its digest.
fn read_digests(path: &Path, budget: &Budget) -> Result<IndexMap<String, String>> {
    let (mut lines, mut digests) =
        (Lines::open(path, LARGEST_LIST)?.within(budget), IndexMap::new());
    while let Some(line) = lines.next(&mut || Ok(()))? {
        let place = lines.place(line.number);
        let text = line.text.map_err(|error| error.at(&place))?;
        let Some(word) = text.split_whitespace().next().filter(|word| !word.starts_with('#'))
        else {
            continue;
        };
        let digest = word.to_ascii_lowercase();
        if Digest::parse(&digest).is_none() {
            let cause = "is not a digest of 64 hexadecimal digits, as `pack` prints them";
            return Err(Error::input(format!("{place}: {} {cause}", quoted(word))));
        }
        digests.insert(digest, shortened(text.trim(), 200).into_owned());
    }
    Ok(digests)
}
