//! Growing a quotient to a bound, or until it has a proved period.

use bytesize::ByteSize;

use crate::base::budget::{Budget, Stop};
use crate::games::traits::Numbered;
use crate::theory::misere::{Quotient, QuotientBuilder};

#[derive(Default)]
pub struct Growth {
    builder: QuotientBuilder,
    /// How many heaps there were at the last search for a period.
    searched_at: u64,
    has_period: bool,
}

impl Growth {
    pub fn resume(quotient: Quotient) -> Self {
        Self { builder: QuotientBuilder::resume(quotient), ..Self::default() }
    }

    /// How many heaps have been added.
    pub fn heaps(&self) -> u64 {
        self.builder.quotient().images().len() as u64
    }

    pub fn memory(&self) -> ByteSize {
        self.builder.memory()
    }

    /// Whether there is nothing more to do for the first `count` heaps.
    pub fn covers(&self, count: u64) -> bool {
        self.has_period || self.heaps() >= count
    }

    pub fn add_heap(&mut self, game: &dyn Numbered, budget: &Budget) -> Result<(), Stop> {
        self.builder.extend(game, self.heaps() + 1, budget)?;
        // A search reads all images, so searches get rarer as the images get more.
        if self.heaps() > self.searched_at + self.searched_at / 16 {
            self.searched_at = self.heaps();
            self.has_period = game.prove_period(self.builder.quotient().images()).is_some();
        }
        Ok(())
    }

    /// The quotient so far, with its period if that is proved.
    pub fn quotient(&self, game: &dyn Numbered) -> Quotient {
        let quotient = self.builder.quotient().clone();
        match game.prove_period(quotient.images()) {
            Some(period) => quotient.with_period(period),
            None => quotient,
        }
    }
}
