//! The probe that any family gets without writing one: the plain solver.

use bytesize::ByteSize;

use super::{Context, Family, Probe, Source};
use crate::error::Result;
use crate::theory::{ImpartialGame, Nimber, Solver};

/// A ruleset as the plain solver sees it.
struct Game<F>(F);

impl<F: Family> ImpartialGame for Game<F> {
    type Position = F::State;

    fn options(&self, state: &F::State) -> impl Iterator<Item = Vec<F::State>> {
        self.0.moves(state).map(|step| self.0.after(state, &step))
    }
}

pub struct Search<F: Family> {
    rules: F,
    solver: Solver<Game<F>>,
}

impl<F: Family> Search<F> {
    pub fn new(rules: &F) -> Self {
        Self { rules: rules.clone(), solver: Solver::new(Game(rules.clone())) }
    }
}

impl<F: Family> Probe<F> for Search<F> {
    fn rules(&self) -> &F {
        &self.rules
    }

    fn value(&mut self, context: Context<'_>, state: &F::State) -> Result<(Nimber, Source)> {
        if let Some(value) = self.solver.known_value(state) {
            return Ok((value, Source::Search));
        }
        context.allow_search()?;
        Ok((self.solver.value_within(state, context.budget)?, Source::Search))
    }

    fn memory(&self) -> ByteSize {
        self.solver.memory()
    }
}
