//! Tables as rows. An export computes everything before it writes a row.

mod formats;
mod grid;
mod misere;
mod request;
mod write;

use std::fmt;
use std::sync::OnceLock;
use std::time::Duration;

use bytesize::ByteSize;

pub use self::request::Export;
pub(super) use self::request::stored_bounds;
pub use self::write::ExportFormat;
use super::{Database, Job};
use crate::base::budget::{Budget, Limits, Stop};
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::engine::{Gap, Remedy};
use crate::games::Ruleset;
use crate::games::traits::{ExportContext, Rows, Selection};
use crate::notation::Cell;
use crate::store::DatabaseList;
use crate::tables::TableHost;
use crate::theory::Play;

/// The rows of an export, ready to be read or written.
pub struct TableRows {
    database: Database,
    files: DatabaseList,
    ruleset: Ruleset,
    play: Play,
    pub(super) selection: Selection,
    row_memory: ByteSize,
    /// The names, and how many of them identify a row. A million of them wait for the memory limit.
    columns: OnceLock<(Vec<String>, usize)>,
}

impl fmt::Debug for TableRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TableRows").field(&self.ruleset).field(&self.selection).finish()
    }
}

impl TableRows {
    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.header().0
    }

    pub(super) fn key_columns(&self) -> usize {
        self.header().1
    }

    fn header(&self) -> &(Vec<String>, usize) {
        // The selection has passed `row_memory`, which refuses all that `columns` does.
        self.columns
            .get_or_init(|| request::columns(&self.ruleset, &self.selection).unwrap_or_default())
    }

    fn check_row_memory(&self, job: &Job<'_>) -> Result<()> {
        let (needed, limit) = (self.row_memory, ByteSize(job.live_limits().memory));
        if needed <= limit {
            return Ok(());
        }
        let table = format!("{} to {}", self.ruleset, self.selection.to);
        Err(Error::Unknown(format!(
            "{table} has so many columns that a row needs about {needed} of memory, and the limit is {limit}"
        )))
    }

    /// Visits the rows in order.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`], before the first row, if the table is not stored and cannot be computed
    /// within the limits, or later at the job's own time limit; and those of `visit`.
    pub fn for_each(
        &self,
        job: &mut Job<'_>,
        mut visit: impl FnMut(&[Cell<'_>]) -> Result<()>,
    ) -> Result<()> {
        self.check_row_memory(job)?;
        self.stream(job, &mut visit, |ruleset, context, rows| match self.play {
            Play::Normal => ruleset.exporter()?.rows(&self.selection, context, rows),
            Play::Misere => misere::export(ruleset, &self.files, &self.selection, context, rows),
        })
    }

    /// The rows themselves take as long as they need, unless the job has a time limit.
    fn stream(
        &self,
        job: &mut Job<'_>,
        visit: Rows<'_>,
        export: impl FnOnce(&Ruleset, &mut ExportContext<'_>, Rows<'_>) -> Result<()>,
    ) -> Result<()> {
        let time = job.time_limit.unwrap_or(Duration::MAX);
        let budget = Budget::start(Limits { time, memory: u64::MAX }).cancelled_by(&job.cancel);
        let mut count = 0;
        self.run(budget, job, |ruleset, context| {
            let exported = export(ruleset, context, &mut |cells| {
                count += 1;
                visit(cells)
            });
            match exported {
                Err(Error::Stopped(stop)) if count > 0 && stop != Stop::Interrupted => {
                    let rows = counted(count, "row");
                    Err(Error::Unknown(format!("the export stopped after {rows}, since {stop}")))
                }
                other => other,
            }
        })
    }

    /// Runs an export or a plot, and says what would help if a limit stops it.
    pub(super) fn run<T>(
        &self,
        streaming: Budget,
        job: &mut Job<'_>,
        work: impl FnOnce(&Ruleset, &mut ExportContext<'_>) -> Result<T>,
    ) -> Result<T> {
        let live = Budget::start(job.live_limits()).cancelled_by(&job.cancel);
        self.files.limit_by(&streaming);
        self.files.cache.limit_to(live.memory_limit().0);
        let (host, progress) =
            (&TableHost { ruleset: &self.ruleset, files: &self.files }, &mut *job.progress);
        let done = host.attached(self.selection.to, &live, progress).and_then(|ruleset| {
            work(
                &ruleset,
                &mut ExportContext { host, live: &live, streaming: &streaming, progress },
            )
        });
        job.progress.end();
        let stop = match done {
            Err(Error::Stopped(stop)) if stop != Stop::Interrupted => stop,
            Err(Error::NoRoom(_)) => Stop::Memory,
            other => return other,
        };
        let (ruleset, to) = (self.ruleset.clone(), self.selection.to);
        let gap = if self.play == Play::Misere {
            // No build can be promised to help, since a quotient may be infinite.
            Gap::new(format!("misère {ruleset} to {to}"), Some(stop))
        } else {
            let kind = ruleset.view(self.selection.view).kind;
            let gap = Gap::new(format!("{ruleset} to {to}"), Some(stop));
            let has_tables = ruleset.table_measure().is_ok();
            gap.with_remedy(has_tables.then_some(Remedy { ruleset, kind, to }))
        };
        Err(Error::Unknown((job.word_advice)(&self.database.advice_on(&gap))))
    }
}
