//! Finding a quotient that covers some heaps: a stored one, or else one that is computed live.

use std::sync::Arc;

use bytesize::ByteSize;

use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::engine::Source;
use crate::engine::findings::Unsaved;
use crate::games::{AnyNumbering, Component, Ruleset};
use crate::store::{DatabaseList, Key, Stored};
use crate::tables::quotient::Growth;
use crate::tables::{Builder, TableList, layout_of, quotient};
use crate::theory::misere::Quotient;
use crate::theory::{Heap, Kind, Period};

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
            None => Arc::new(quotient::read(&self.stored, budget)?),
        };
        Ok(Arc::clone(self.quotient.insert(quotient)))
    }
}

/// The quotients of one ruleset.
pub struct Quotients {
    pub numbering: Box<dyn AnyNumbering>,
    ruleset: Ruleset,
    scope: String,
    tables: Option<TableList<Reader>>,
    growth: Option<Growth>,
    /// The largest quotient that is known, once no table has sufficed.
    largest: Option<Arc<Quotient>>,
    has_grown: bool,
    /// The limit on memory under which it could grow no further.
    outgrown: Option<ByteSize>,
    /// Whether the search has beaten the quotient, so that it gets the first turn from now on.
    pub(super) search_goes_first: bool,
}

impl Quotients {
    /// `None` for a ruleset that has no quotients. Without `files`, no stored one is used.
    pub fn of(
        ruleset: &Ruleset,
        files: Option<&DatabaseList>,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let tables = layout_of(ruleset, Kind::MisereQuotient).zip(files).map(|(layout, files)| {
            TableList::new(layout, files, |stored, _| Reader { stored, quotient: None })
        });
        Ok(ruleset.numbering(budget)?.map(|numbering| Self {
            scope: numbering.game().scope(),
            numbering,
            ruleset: ruleset.clone(),
            tables,
            growth: None,
            largest: None,
            has_grown: false,
            outgrown: None,
            search_goes_first: false,
        }))
    }

    /// The heap up to which a quotient must go to cover a sum of this ruleset.
    pub fn last_heap(&self, sum: &[Component]) -> Heap {
        sum.iter()
            .filter_map(|component| self.numbering.number(component))
            .max()
            .unwrap_or_default()
    }

    /// A quotient that covers the heaps up to `last`, if that takes no search.
    pub fn find(&mut self, last: Heap, budget: &Budget) -> Result<Option<Covering>> {
        let serves = |Reader { stored: Stored { table, .. }, .. }: &Reader| {
            table.key.scope == self.scope && quotient::covers(table, last.0 + 1)
        };
        let stored = self.tables.as_mut().map(|tables| tables.find(serves)).transpose()?.flatten();
        let covering = match stored {
            Some(reader) => {
                let quotient = reader.quotient(budget)?;
                let source = Source::of_table(last.0 >= quotient.images().len() as u64);
                Some(Covering { quotient, source })
            }
            None => {
                self.largest.clone().map(|quotient| Covering { quotient, source: Source::Search })
            }
        };
        Ok(covering.filter(|covering| covering.quotient.image(last).is_some()))
    }

    /// A quotient that covers the heaps up to `last`: a stored one, or else one computed now.
    pub fn covering(&mut self, last: Heap, budget: &Budget) -> Result<Covering> {
        loop {
            if let Some(covering) = self.find(last, budget)? {
                return Ok(covering);
            }
            self.grow(last, budget)?;
        }
    }

    /// The largest quotient that is known.
    pub fn largest(&mut self, budget: &Budget) -> Result<Option<Arc<Quotient>>> {
        if let (None, Some(tables)) = (&self.largest, &mut self.tables) {
            let own = tables.all()?.iter_mut().filter(|it| it.stored.table.key.scope == self.scope);
            let longest = own.max_by_key(|reader| reader.stored.table.entries);
            self.largest = longest.map(|reader| reader.quotient(budget)).transpose()?;
        }
        Ok(self.largest.clone())
    }

    /// Computes the quotient as far as `last`, resuming from the largest that is known.
    fn grow(&mut self, last: Heap, budget: &Budget) -> Result<()> {
        let shortest = Period { preperiod: Heap(0), length: 1 };
        if self.numbering.game().heaps_to_prove(shortest).is_none() {
            budget.fits(ByteSize(last.0.saturating_mul(8)))?;
        }
        if self.outgrown >= Some(budget.memory_limit()) {
            return Err(Stop::Memory.into());
        }
        let mut growth = match (self.largest(budget)?, self.growth.take()) {
            (_, Some(growth)) => growth,
            (Some(stored), None) => Growth::resume(Quotient::clone(&stored)),
            (None, None) => Growth::default(),
        };
        let (game, mut grown) = (self.numbering.game(), Ok(()));
        while grown.is_ok() && !growth.covers(last.0 + 1) {
            grown = growth.add_heap(game, budget);
        }
        (self.largest, self.has_grown) = (Some(Arc::new(growth.quotient(game))), true);
        // The search of the game tree can make better use of the memory.
        self.outgrown = (grown == Err(Stop::Memory)).then(|| budget.memory_limit());
        self.growth = self.outgrown.is_none().then_some(growth);
        Ok(grown?)
    }
}

impl Unsaved for Quotients {
    fn memory(&self) -> ByteSize {
        self.growth.as_ref().map_or(ByteSize(self.has_grown.into()), Growth::memory)
    }

    /// A quotient is not stored in a file that lacks the game that it is for.
    fn save(&mut self, builder: &mut Builder<'_>) -> Result<Vec<Stored>> {
        let Some(quotient) = self.largest.as_ref().filter(|_| self.has_grown) else {
            return Ok(Vec::new());
        };
        let key = Key::new(self.ruleset.canonical(), Kind::MisereQuotient, self.scope.clone());
        let tables = builder.store.tables_of(&key.ruleset)?;
        let has_game = key.scope.is_empty() || tables.iter().any(|any| any.key.scope == key.scope);
        let heaps = quotient.period().map_or(quotient.images().len() as u64, |_| u64::MAX);
        let is_held = tables.iter().any(|held| held.key == key && quotient::covers(held, heaps));
        if heaps == 0 || is_held || !has_game {
            return Ok(Vec::new());
        }
        let table = quotient::write(builder.store, key, quotient, self.numbering.game().count())?;
        Ok(vec![Stored { store: builder.store.clone(), table }])
    }
}
