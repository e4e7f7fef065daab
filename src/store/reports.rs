//! The progress of work that reads a file, measured by what it reads.
//!
//! The work runs on other threads while the caller's passes the counts on. So neither a game's
//! checks nor SQLite's own need to know of the reports.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Weak};

use super::{Store, Table};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::threads;

const MOST_REPORTS: u64 = 10_000;
/// Roughly what SQLite's check of a file spends on each row of `blocks`.
const INSTRUCTIONS_PER_BLOCK: u64 = 21;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Blocks,
    /// Those of SQLite's virtual machine.
    Instructions,
}

pub struct Counter {
    unit: Unit,
    done: u64,
    steps_per_report: u64,
    /// The work owns the sender, so the reports end with it even if it panics.
    reports: Weak<Sender<u64>>,
}

impl Counter {
    pub fn add(&mut self, unit: Unit, amount: u64) {
        if unit != self.unit {
            return;
        }
        self.done += amount;
        if self.done % self.steps_per_report < amount
            && let Some(reports) = self.reports.upgrade()
        {
            let _ = reports.send(self.done);
        }
    }
}

impl Store {
    /// How many blocks these tables have.
    pub fn count_blocks<'a>(&self, tables: impl IntoIterator<Item = &'a Table>) -> u64 {
        let select =
            |table: &Table| format!("SELECT count(*) FROM blocks WHERE table_id = {}", table.id.0);
        // The work itself will report any damage.
        tables.into_iter().map(|table| self.number(&select(table)).unwrap_or(0)).sum()
    }

    /// Runs work that passes over about this many blocks of the file.
    pub fn report_reading<T: Send>(
        &self,
        task: &str,
        blocks: u64,
        progress: &mut dyn Progress,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        progress.begin(task, 0, blocks);
        self.report(Unit::Blocks, blocks, progress, work)
    }

    /// Runs work that spends its time in [`check_structure`](Self::check_structure).
    pub fn report_structure_check<T: Send>(
        &self,
        progress: &mut dyn Progress,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        let total =
            INSTRUCTIONS_PER_BLOCK * self.number("SELECT count(*) FROM blocks").unwrap_or(0);
        progress.begin("checking the file", 0, total);
        self.report(Unit::Instructions, total, progress, work)
    }

    fn report<T: Send>(
        &self,
        unit: Unit,
        total: u64,
        progress: &mut dyn Progress,
        work: impl FnOnce() -> T + Send,
    ) -> T {
        let Some(pool) = threads::new_pool(threads::count()) else { return work() };
        let ((sender, reports), mut done) = (channel(), None);
        let (sender, steps_per_report) = (Arc::new(sender), total / MOST_REPORTS + 1);
        let counter = Counter { unit, done: 0, steps_per_report, reports: Arc::downgrade(&sender) };
        self.watch().count_with(Some(counter));
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                let _sender = sender;
                done = Some(work());
            });
            reports.iter().for_each(|done| progress.advance(total.min(done)));
        });
        self.watch().count_with(None);
        done.expect("the scope waits for its work")
    }
}
