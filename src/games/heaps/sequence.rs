//! A heap game's values, wherever they come from, and the moves that they lead to.

use std::borrow::Cow;

use bytesize::ByteSize;

use super::scan::Scan;
use super::solve::formula::HeapFormula;
use super::solve::general_moves::MoveSearch;
use super::solve::saltus::Progression;
use super::solve::{HeapSolver, Values};
use super::{HeapMove, HeapRules};
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::games::traits;
use crate::games::traits::Visit;
use crate::theory::{Heap, Nimber, Period, Periodicity};

/// The values from heap 0 to some heap.
pub enum Sequence<'a> {
    Formula(HeapFormula),
    Stored(&'a mut dyn traits::Values),
    Live(&'a HeapSolver),
}

impl<'a> Sequence<'a> {
    #[inline]
    pub fn value(&mut self, heap: Heap) -> Result<Nimber> {
        match self {
            Self::Formula(formula) => Ok(formula.value(heap)),
            Self::Stored(values) => values.value(heap.0),
            Self::Live(solver) => solver.value(heap).ok_or_else(|| Stop::Time.into()),
        }
    }

    pub fn periodicity(&self) -> Option<Periodicity> {
        match self {
            Self::Formula(_) => None,
            Self::Stored(values) => values.period(),
            Self::Live(solver) => solver.periodicity(),
        }
    }

    /// The period, if the values repeat exactly.
    pub fn period(&self) -> Option<Period> {
        self.periodicity().and_then(Periodicity::exact)
    }

    /// The values of the preperiod and one period, or without a period those up to `last`.
    pub fn in_memory(&mut self, last: Heap, budget: &Budget) -> Result<Cow<'a, Values>> {
        if let Self::Live(solver) = *self {
            return Ok(Cow::Borrowed(solver.values()));
        }
        let count = self.periodicity().map_or(last.0 + 1, Periodicity::span);
        // The vector doubles as it grows, and its values may be wide.
        budget.fits(ByteSize(count.saturating_mul(8)))?;
        let values = (0..count).map(|heap| {
            budget.check_at(heap)?;
            self.value(Heap(heap))
        });
        values.collect::<Result<_>>().map(Cow::Owned)
    }

    /// Visits, in order, the moves from `heap` that leave the target value.
    pub fn moves_to(
        &mut self,
        rules: &HeapRules,
        heap: Heap,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, HeapMove>,
    ) -> Result<()> {
        rules.check_moves_fit(heap, budget)?;
        if let Some(Periodicity::Arithmetic(period)) = self.periodicity() {
            let values = self.in_memory(heap, budget)?;
            Progression::new(period, &values).moves_to(rules, heap, target, budget, visit)?;
        } else if let HeapRules::Generalised(code) = rules {
            let values = &self.in_memory(heap, budget)?;
            MoveSearch { code, values, period: self.period(), budget }
                .moves_to(heap, target, visit)?;
        } else {
            Scan { sequence: self, budget, steps: 0, target, visit }.run(rules, heap)?;
        }
        Ok(())
    }
}
