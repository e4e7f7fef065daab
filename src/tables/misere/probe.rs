//! Finding a quotient that covers some heaps: a stored one, or else one that is computed live.

use std::sync::Arc;

use bytesize::ByteSize;

use super::growth::Growth;
use super::{Numbered, stored};
use crate::budget::{Budget, Stop};
use crate::error::Result;
use crate::store::{Key, Store, Stored};
use crate::tables::{Context, Layout, Source, TableCache};
use crate::theory::misere::Quotient;
use crate::theory::{Heap, Period};

/// A quotient that covers what was asked, and where it came from.
#[derive(Clone)]
pub struct Covering {
    pub quotient: Arc<Quotient>,
    pub source: Source,
}

/// A table, which is read whole on first use.
struct Reader {
    stored: Stored,
    quotient: Option<Arc<Quotient>>,
}

impl Reader {
    fn quotient(&mut self, budget: &Budget) -> Result<Arc<Quotient>> {
        let quotient = match self.quotient.take() {
            Some(known) => known,
            None => Arc::new(stored::read(&self.stored, budget)?),
        };
        Ok(Arc::clone(self.quotient.insert(quotient)))
    }
}

/// The quotients of one ruleset.
pub struct QuotientProbe {
    scope: String,
    tables: TableCache<Reader>,
    growth: Option<Growth>,
    /// The largest quotient that is known, once no table has sufficed.
    largest: Option<Arc<Quotient>>,
    has_grown: bool,
    is_out_of_memory: bool,
}

impl QuotientProbe {
    pub fn new(layout: Box<dyn Layout>, game: &dyn Numbered) -> Self {
        Self {
            scope: game.scope(),
            tables: TableCache::new(layout, |stored| Reader { stored, quotient: None }),
            growth: None,
            largest: None,
            has_grown: false,
            is_out_of_memory: false,
        }
    }

    /// A quotient that covers the heaps up to `last`, if that takes no search.
    pub fn find(&mut self, context: Context<'_>, last: Heap) -> Result<Option<Covering>> {
        let serves = |Reader { stored: Stored { table, .. }, .. }: &Reader| {
            table.key.scope == self.scope && stored::covers(table, last.0 + 1)
        };
        let (quotient, source) = match self.tables.find(context, serves)? {
            Some(reader) => (Some(reader.quotient(context.budget)?), Source::Database),
            None => (self.largest.clone(), Source::Search),
        };
        let Some(quotient) = quotient.filter(|quotient| quotient.image(last).is_some()) else {
            return Ok(None);
        };
        let is_past_images = last.0 >= quotient.images().len() as u64;
        let source =
            if is_past_images && source == Source::Database { Source::Period } else { source };
        Ok(Some(Covering { quotient, source }))
    }

    /// The largest quotient that is known. Call it after a `find` that failed.
    pub fn largest(&mut self, budget: &Budget) -> Result<Option<Arc<Quotient>>> {
        if self.largest.is_none() {
            let readers = self.tables.readers().iter_mut();
            let own = readers.filter(|reader| reader.stored.table.key.scope == self.scope);
            let longest = own.max_by_key(|reader| reader.stored.table.entries);
            self.largest = longest.map(|reader| reader.quotient(budget)).transpose()?;
        }
        Ok(self.largest.clone())
    }

    /// Computes the quotient as far as `last`, resuming from the largest that is known.
    pub fn grow(&mut self, game: &dyn Numbered, last: Heap, budget: &Budget) -> Result<()> {
        let may_end_early = game.heaps_to_prove(Period { preperiod: Heap(0), length: 1 }).is_some();
        if !may_end_early {
            budget.fits(ByteSize(last.0.saturating_mul(8)))?;
        }
        if self.is_out_of_memory {
            return Err(Stop::Memory.into());
        }
        let mut growth = match (self.largest(budget)?, self.growth.take()) {
            (_, Some(growth)) => growth,
            (Some(stored), None) => Growth::resume(Quotient::clone(&stored)),
            (None, None) => Growth::default(),
        };
        let mut grown = Ok(());
        while grown.is_ok() && !growth.covers(last.0 + 1) {
            grown = growth.add_heap(game, budget);
        }
        self.largest = Some(Arc::new(growth.quotient(game)));
        self.has_grown = true;
        // The search of the game tree can make better use of the memory.
        self.is_out_of_memory = grown == Err(Stop::Memory);
        self.growth = (!self.is_out_of_memory).then_some(growth);
        Ok(grown?)
    }

    /// Stores the live quotient, unless the file has as much, or lacks the game that it is for.
    pub fn save(
        &self,
        layout: &dyn Layout,
        game: &dyn Numbered,
        store: &Store,
    ) -> Result<Option<Stored>> {
        let Some(quotient) = self.largest.as_ref().filter(|_| self.has_grown) else {
            return Ok(None);
        };
        let key = Key::new(layout.ruleset(), layout.kind(), game.scope());
        let tables = store.tables_of(&key.ruleset)?;
        let has_game = key.scope.is_empty() || tables.iter().any(|any| any.key.scope == key.scope);
        let heaps = quotient.period().map_or(quotient.images().len() as u64, |_| u64::MAX);
        let is_held = tables.iter().any(|held| held.key == key && stored::covers(held, heaps));
        if heaps == 0 || is_held || !has_game {
            return Ok(None);
        }
        let table = stored::write(store, key, quotient, game.count())?;
        Ok(Some(Stored { store: store.clone(), table }))
    }

    /// The memory that the live computation holds.
    pub fn memory(&self) -> ByteSize {
        self.growth.as_ref().map_or(ByteSize(0), Growth::memory)
    }
}
