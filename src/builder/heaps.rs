//! Building a table of heaps. Each commit leaves a shorter table that is true and usable.

use std::time::Duration;

use super::Builder;
use crate::budget::Stop;
use crate::error::Result;
use crate::game::Bound;
use crate::game::heap::{Heap, HeapRules, Period};
use crate::solve::heap::period::Theorem;
use crate::solve::heap::{HeapSolver, Values};
use crate::store::{Index, Subject, Table};

/// How long the solver runs between commits.
const STEP: Duration = Duration::from_secs(1);

/// The bound of a build that proves this period.
pub fn bound_of_proof(rules: &HeapRules, period: Period) -> Bound {
    let count = Theorem::of(rules).map_or(period.span(), |theorem| theorem.values_needed(period));
    Bound::Heaps(rules.clone(), Heap(count - 1).min(Heap::MAX))
}

impl Builder<'_> {
    pub(super) fn build_heaps(&mut self, rules: &HeapRules, last: Heap) -> Result<Table> {
        let mut writer = self.writer(Subject::Heaps(rules.clone()))?;
        let mut known = Values::default();
        for entry in self.store.entries(&writer.resumed()) {
            known.push(entry?.1.0 as u32);
        }
        self.progress.begin(&format!("{rules} to {last}"), known.len() as u64, last.0 + 1);
        let mut solver = HeapSolver::new(rules, known);
        loop {
            let step = solver.extend_to(last, &self.budget.at_most(STEP));
            let values = solver.values();
            // A periodic table is cut to its preperiod and one period, however it came about.
            let end = solver.period().map_or(values.len() as Index, Period::span);
            if end < writer.end() {
                writer.rewind(end);
            }
            writer.push_values(
                writer.end(),
                (writer.end()..end).map(|heap| values.get(heap as usize)),
            );
            let table = (end > 0).then(|| writer.publish(solver.period())).transpose()?;
            self.progress.advance(values.len() as u64);
            match (step, table) {
                (Ok(()), Some(table)) => return Ok(table),
                (Ok(()) | Err(Stop::Time), _) => self.budget.check()?,
                (Err(stop), _) => return Err(stop.into()),
            }
        }
    }
}
