//! Misère quotients for any family that can number its components.

mod build;
mod growth;
mod layout;
mod probe;
mod stored;
#[cfg(test)]
mod tests;

use std::fmt::Display;

pub use self::layout::QuotientLayout;
pub use self::probe::{Covering, QuotientProbe};
use super::{Family, Visit};
use crate::budget::{Budget, Stop};
use crate::error::Error;
use crate::notation::Bound;
use crate::theory::misere::{Element, HeapGame, Quotient};
use crate::theory::{Heap, Outcome, Period};

/// The refusal of a ruleset whose components cannot be numbered.
pub fn no_misere_tables(ruleset: &dyn Display) -> Error {
    let cause = "only heap games and graphs without cycles do";
    Error::input(format!("{ruleset} has no tables in misère play; {cause}"))
}

/// One ruleset's components as heaps 0, 1, 2, ... The order never changes once it is released.
pub trait Numbered: HeapGame + Send {
    /// How many heaps there are; `None` if they never end.
    fn count(&self) -> Option<u64> {
        None
    }

    /// The fingerprint of rules that are read from a file, since their name does not fix them.
    fn scope(&self) -> String {
        String::new()
    }

    /// How many heaps it takes to prove a period of the images; `None` if no theorem applies.
    fn heaps_to_prove(&self, _period: Period) -> Option<u64> {
        None
    }

    /// The least period that these images prove.
    fn prove_period(&self, _images: &[Element]) -> Option<Period> {
        None
    }

    /// The heaps in the order in which an export lists them, if not simply ascending.
    fn export_order(&self) -> Option<&[Heap]> {
        None
    }

    /// The name that an export gives a heap, if not simply its number.
    fn name(&self, _heap: Heap) -> Option<&str> {
        None
    }

    /// How many heaps lie within a bound.
    fn count_within(&self, bound: Bound) -> u64 {
        let asked = bound.last_heap().map_or(u64::MAX, |last| last.0.saturating_add(1));
        asked.min(self.count().unwrap_or(u64::MAX))
    }
}

/// The link between a family's states and their numbers.
pub trait Numbering<F: Family>: Numbered {
    /// `None` for a state that the ruleset does not have.
    fn number(&self, state: &F::State) -> Option<Heap>;

    fn state(&self, heap: Heap) -> F::State;

    /// Visits in order the moves that leave a lost sum beside `others`. The quotient covers `state`.
    fn winning_moves(
        &self,
        rules: &F,
        state: &F::State,
        quotient: &Quotient,
        others: Element,
        budget: &Budget,
        visit: Visit<'_, F::Step>,
    ) -> Result<(), Stop> {
        let monoid = quotient.monoid();
        for (count, step) in (0..).zip(rules.moves(state)) {
            budget.check_at(count)?;
            let parts = rules.after(state, &step);
            let image = quotient.image_of_sum(parts.iter().filter_map(|part| self.number(part)));
            let outcome = image.map(|image| monoid.outcome(monoid.product(others, image)));
            if outcome == Some(Outcome::P) && !visit(step) {
                break;
            }
        }
        Ok(())
    }
}
