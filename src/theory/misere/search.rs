//! Searches the game tree of a sum in misère play, after canonical forms have shrunk it.

use bytesize::ByteSize;
use rustc_hash::FxHashMap;

use super::meter::ENTRY_BYTES;
use super::parts::{NextOption, Part, Parts, Sum};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::theory::{GameTree, Outcome};

/// Finds misère outcomes, and remembers them. After any error it can go on where it was.
pub struct MisereSearch<G: GameTree> {
    parts: Parts<G>,
    outcomes: FxHashMap<Sum, Outcome>,
}

impl<G: GameTree> MisereSearch<G> {
    pub fn new(game: G) -> Self {
        Self {
            parts: Parts::new(game),
            outcomes: [(Sum::default(), Outcome::N)].into_iter().collect(),
        }
    }

    /// Roughly how much memory it holds.
    pub fn memory(&self) -> ByteSize {
        self.parts.meter.used()
    }

    /// Who wins the sum. The search does not go below a sum whose outcome `known` gives.
    pub fn outcome(
        &mut self,
        components: &[G::Node],
        known: impl Fn(&[&G::Node]) -> Option<Outcome>,
        budget: &Budget,
    ) -> Result<Outcome> {
        let root = self.parts.start(components, budget)?;
        if let Some(&outcome) = self.outcomes.get(&root) {
            return Ok(outcome);
        }
        let mut stack = vec![(root, NextOption::default())];
        let mut after = Vec::new();
        let mut outcome = Outcome::P;
        while let Some((sum, cursor)) = stack.last_mut() {
            if self.parts.option_at(sum, cursor, &mut after)? {
                let remembered = self.outcomes.get(&after[..]).copied();
                match remembered.or_else(|| known(&self.examples(&after)?)) {
                    Some(Outcome::P) => outcome = Outcome::N,
                    Some(Outcome::N) => {
                        cursor.advance();
                        continue;
                    }
                    None => {
                        // The table of outcomes is the bulk of the memory, and doubles as it grows.
                        self.parts.meter.keep(3 * ENTRY_BYTES / 2 + size_of_val(&after[..]))?;
                        stack.push((after[..].into(), NextOption::default()));
                        continue;
                    }
                }
            } else {
                outcome = Outcome::P;
            }
            self.outcomes.extend(stack.pop().map(|(sum, _)| (sum, outcome)));
        }
        Ok(outcome)
    }

    fn examples(&self, sum: &[Part]) -> Option<Vec<&G::Node>> {
        sum.iter().map(|&part| self.parts.example(part)).collect()
    }
}
