//! What a game says of misère play.

use bytesize::ByteSize;

use super::{Game, Visit};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::notation::Bound;
use crate::theory::misere::{Element, HeapGame, Quotient};
use crate::theory::{Heap, Outcome, Period};

/// How a ruleset is solved in misère play.
pub enum Misere<G: Game> {
    /// By a search of the whole game tree.
    BySearch,
    /// Also by quotients. The function puts the states in a row, if this very ruleset allows it.
    ByQuotient(fn(&G, &Budget) -> Result<Option<BoxedNumbering<G>>>),
    /// Also by a faster search of its own, for a lone component beside a Nim heap.
    ByOwnSearch(fn(&G) -> Box<dyn MisereSearcher<G>>),
    /// It has no meaning, for this reason.
    Refused(&'static str),
}

/// Searches in misère play, and remembers what it finds.
pub trait MisereSearcher<G: Game>: Send {
    /// Who wins the state beside the heap; `None` if it leaves that to the general search.
    fn outcome(&mut self, state: &G::State, heap: Heap, budget: &Budget)
    -> Result<Option<Outcome>>;

    fn memory(&self) -> ByteSize;
}

pub type BoxedNumbering<G> = Box<dyn Numbering<G>>;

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

    /// A sentence on which single heaps lose.
    fn lost_in_words(&self, _quotient: &Quotient) -> Option<String> {
        None
    }

    /// How many heaps lie within a bound.
    fn count_within(&self, bound: Bound) -> u64 {
        let asked = bound.last_heap().map_or(u64::MAX, |last| last.0.saturating_add(1));
        asked.min(self.count().unwrap_or(u64::MAX))
    }
}

/// The link between a game's states and their numbers.
pub trait Numbering<G: Game>: Numbered {
    /// `None` for a state that the ruleset does not have.
    fn number(&self, state: &G::State) -> Option<Heap>;

    fn state(&self, heap: Heap) -> G::State;

    /// Visits in order the moves that leave a lost sum beside `others`. The quotient covers `state`.
    fn winning_moves(
        &self,
        rules: &G,
        state: &G::State,
        quotient: &Quotient,
        others: Element,
        budget: &Budget,
        visit: Visit<'_, G::Move>,
    ) -> Result<()> {
        let monoid = quotient.monoid();
        for (count, step) in (0..).zip(rules.moves(state, budget)) {
            budget.check_at(count)?;
            let step = step?;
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
