//! Fibonacci Nim by theorem, stored table or search.

use bytesize::ByteSize;

use super::values::Values;
use super::zeckendorf::{THEOREM, winning_moves};
use super::{FibonacciNim, State};
use crate::budget::Cost;
use crate::error::Result;
use crate::store::Kind;
use crate::tables::{Context, Probe, Reason, Source, StoredValues, Visit, walk_moves_to};
use crate::theory::{Heap, Nimber, Outcome};

pub struct StateProbe {
    stored: StoredValues<FibonacciNim>,
    live: Values,
}

impl StateProbe {
    pub fn new() -> Self {
        Self { stored: StoredValues::new(&FibonacciNim), live: Values::default() }
    }
}

impl Probe<FibonacciNim> for StateProbe {
    fn rules(&self) -> &FibonacciNim {
        &FibonacciNim
    }

    fn value(&mut self, context: Context<'_>, state: &State) -> Result<(Nimber, Source)> {
        if let Some(value) = self.stored.get(context, state)? {
            return Ok((value, Source::Database));
        }
        loop {
            if let Some(value) = self.live.get(*state) {
                return Ok((value, Source::Search));
            }
            if winning_moves(*state).is_empty() {
                return Ok((Nimber::ZERO, Source::Formula));
            }
            context.allow_search()?;
            context.budget.affords(Values::cost(state.heap))?;
            self.live.extend_to(state.heap, context.budget)?;
        }
    }

    fn outcome(&mut self, _: Context<'_>, state: &State) -> Result<(Outcome, Source)> {
        Ok((Outcome::lost_if(winning_moves(*state).is_empty()), Source::Formula))
    }

    fn stored_value(&mut self, context: Context<'_>, state: &State) -> Result<Option<Nimber>> {
        self.stored.get(context, state)
    }

    fn moves_to(
        &mut self,
        context: Context<'_>,
        state: &State,
        target: Nimber,
        visit: Visit<'_, Heap>,
    ) -> Result<Source> {
        if target != Nimber::ZERO {
            return walk_moves_to(self, context, state, target, visit);
        }
        winning_moves(*state).into_iter().all(visit);
        Ok(Source::Formula)
    }

    fn reason(
        &mut self,
        _: Context<'_>,
        _: &State,
        source: Option<Source>,
        is_alone: bool,
    ) -> Result<Option<Reason>> {
        Ok((is_alone || source == Some(Source::Formula)).then_some(Reason::Formula(THEOREM)))
    }

    fn search_cost(&mut self, state: &State, _: Kind) -> Option<Cost> {
        let least = Values::cost(state.heap);
        Some(Cost { least_seconds: 20.0 * least.least_seconds, ..least })
    }

    fn memory(&self) -> ByteSize {
        self.live.memory()
    }
}
