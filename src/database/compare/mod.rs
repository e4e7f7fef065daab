//! Comparing a file that someone sent with a stored table.

mod columns;
mod field;
mod file;
mod matching;

use std::fmt;
use std::path::Path;

use self::columns::Places;
use self::file::SentFile;
use self::matching::Matching;
use super::{Database, Export, Job, TableRows};
use crate::base::error::Result;
use crate::engine::{Gap, Remedy};
use crate::games::traits::View;
use crate::notation::{Bound, Measure};
use crate::tables::{FindTables, layout_of};
use crate::theory::{Heap, Play};

/// Between two rows of a file that are this many heaps apart, the table is not read.
const LONGEST_GAP: u64 = 1 << 16;

/// How a file compares with a table.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// How many of the file's rows were compared with the table.
    pub compared: u64,
    /// How many rows differ, are not in the table, or are missing from a list.
    pub differences: u64,
    /// The difference that comes first in the table's order.
    pub first: Option<Difference>,
    /// How many of the file's rows lie beyond what is stored.
    pub unreached: u64,
    /// What would reach those rows; [`Database::advise`] puts it in words.
    pub gap: Option<Gap>,
}

/// One row on which a file and a table disagree. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The row's line in the file; `None` if the file lacks it.
    pub line: Option<u64>,
    /// Which row it is, such as `heap 12`.
    pub row: String,
    /// The rest of the row in the file, such as `value 3`; `None` if the file lacks it.
    pub in_file: Option<String>,
    /// The same for the table.
    pub in_table: Option<String>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        let row = &self.row;
        match (&self.in_file, &self.in_table) {
            (Some(sent), Some(stored)) => {
                write!(f, "{row} has {sent} in the file, but {stored} in the table")
            }
            (Some(_), None) => write!(f, "{row} is in the file, but not in the table"),
            (None, _) => write!(f, "{row} is in the table, but not in the file"),
        }
    }
}

impl Database {
    /// Compares a b-file or a CSV file, or standard input for `-`, with a table that is stored or
    /// has a formula. Only a misère table is computed if it is not stored.
    ///
    /// The rows may come in any order. A file of values may leave rows out; a list, such as the
    /// P-positions, must be complete from its least row to its greatest. The index in a list's
    /// b-file counts too: from 1, or from 0 if the file has that index, starting at the heap
    /// `table.from`. The file's rows say how far to compare, so only a histogram needs `table.to`.
    ///
    /// ```
    /// use nimbase::{Build, Database, Export, Job};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let database = Database::at(folder.path().join("games.db"));
    /// database.build(&[Build::new("kayles", "100")?], &mut Job::default())?;
    /// let sent = folder.path().join("b002186.txt");
    /// std::fs::write(&sent, "3 3\n4 1\n5 5\n").unwrap();
    ///
    /// let found = database.compare(&Export::new("kayles".parse()?), &sent, &mut Job::default())?;
    /// assert_eq!((found.compared, found.differences), (3, 1));
    /// assert_eq!(found.first.unwrap().row, "heap 5");
    /// # Ok::<(), nimbase::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Input`](crate::Error::Input) names the line and the cause if the file is not such a table.
    pub fn compare(
        &self,
        table: &Export,
        path: impl AsRef<Path>,
        job: &mut Job<'_>,
    ) -> Result<Comparison> {
        let table = &Export { ruleset: self.look_up(&table.ruleset)?, ..*table };
        let (budget, exporter) = (job.budget(), table.ruleset.exporter()?);
        let smallest = self.part(table, None, smallest_bound(table.ruleset.measure()?, 1))?;
        let file =
            SentFile::open(path.as_ref(), &smallest.columns()[0], &budget, &mut *job.progress)?;
        let (sample, places) = self.match_columns(table, &file, job)?;
        let (view, names, keys) = (sample.selection.view, sample.columns(), sample.key_columns());
        let numeric = match table.ruleset.measure()? {
            Measure::Whole => 0,
            Measure::Heap | Measure::Box => {
                keys + names[keys..]
                    .iter()
                    .take_while(|name| ["value", "count"].contains(&&name[..]))
                    .count()
            }
        };
        let is_indexed = matches!(places, Places::TermAndIndex(_));
        let sent = match places {
            Places::Columns(places) => file.read(&places, numeric, &budget)?,
            Places::TermAndIndex(places) => file.read(&places, places.len(), &budget)?,
            Places::IndexAndTerm(places) => {
                let mut sent = file.read(&places, places.len(), &budget)?;
                sent.replace_indices(|index| exporter.key_of_term(view, index));
                sent
            }
        };
        let mut matching = Matching::new(sent, &sample, is_indexed);
        if view == View::Histogram {
            self.export(table)?.for_each(job, |cells| matching.meet(cells, &budget))?;
            return Ok(matching.finish(|_| true));
        }

        let bound_of = |key: &[u64]| exporter.bound_of_row(view, key);
        let whole = matching.keys().map(|key| bound_of(&key)).reduce(hull).unwrap_or(Bound::Whole);
        let reached = self.reach(table, &sample, whole)?;
        if let Some(reached) = reached.filter(|_| is_indexed) {
            let list = self.part(table, table.from, reached)?;
            list.for_each_term(job, &mut |cells| matching.meet(cells, &budget))?;
        } else if let Some(reached) = reached {
            let mut parts = vec![(None, reached)];
            if table.ruleset.is_heap_game() && matching.may_skip_rows() {
                parts = heap_runs(matching.keys().map(|key| key[0]), reached.last_heap()?);
            }
            for (from, to) in parts {
                self.part(table, from, to)?.for_each(job, |cells| matching.meet(cells, &budget))?;
            }
        }
        let is_reached = |key: &[u64]| reached.is_some_and(|to| hull(to, bound_of(key)) == to);
        let mut comparison = matching.finish(is_reached);
        if comparison.unreached > 0 {
            let (ruleset, kind) = (table.ruleset.clone(), table.ruleset.view(view).kind);
            let gap = Gap::new(format!("{ruleset} to {whole}"), None);
            comparison.gap = Some(gap.with_remedy(Some(Remedy { ruleset, kind, to: whole })));
        }
        Ok(comparison)
    }

    fn part(&self, table: &Export, from: Option<Heap>, to: Bound) -> Result<TableRows> {
        self.export(&Export { from, to: Some(to), ..table.clone() })
    }

    /// As much of `whole` as a formula or one stored table covers, with the sample's columns.
    fn reach(&self, table: &Export, sample: &TableRows, whole: Bound) -> Result<Option<Bound>> {
        // A misère table follows from a quotient, which is computed if none is stored.
        if whole == Bound::Whole
            || table.play == Play::Misere
            || table.ruleset.view(sample.selection.view).has_formula
        {
            return Ok(Some(whole));
        }
        let kind = table.ruleset.view(sample.selection.view).kind;
        let Some(layout) = layout_of(&table.ruleset, kind) else { return Ok(None) };
        let mut best: Option<Bound> = None;
        for store in self.files()?.files() {
            for stored in layout.tables_in(store)? {
                if stored.table.holds(whole) {
                    return Ok(Some(whole));
                }
                let Some(part) = stored.table.bound.overlap(whole) else { continue };
                if best.is_none_or(|best| part.holds(best))
                    && self.part(table, None, part)?.columns() == sample.columns()
                {
                    best = Some(part);
                }
            }
        }
        Ok(best)
    }
}

fn smallest_bound(measure: Measure, rows: u64) -> Bound {
    match measure {
        Measure::Heap => Bound::Heap(Heap(0)),
        Measure::Box => Bound::Box { rows, columns: 1 },
        Measure::Whole => Bound::Whole,
    }
}

/// The least bound that holds both without turning either.
fn hull(one: Bound, other: Bound) -> Bound {
    match (one, other) {
        (Bound::Heap(one), Bound::Heap(other)) => Bound::Heap(one.max(other)),
        (Bound::Box { rows, columns }, Bound::Box { rows: height, columns: width }) => {
            Bound::Box { rows: rows.max(height), columns: columns.max(width) }
        }
        _ => Bound::Whole,
    }
}

/// The ranges that cover these ascending heaps up to `last`, without the long gaps between them.
fn heap_runs(heaps: impl Iterator<Item = u64>, Heap(last): Heap) -> Vec<(Option<Heap>, Bound)> {
    let mut runs: Vec<(u64, u64)> = Vec::new();
    for heap in heaps.take_while(|&heap| heap <= last) {
        match runs.last_mut() {
            Some((_, end)) if heap - *end <= LONGEST_GAP => *end = heap,
            _ => runs.push((heap, heap)),
        }
    }
    runs.into_iter().map(|(from, to)| (Some(Heap(from)), Bound::Heap(Heap(to)))).collect()
}
