//! Looking states up in ranked tables.

use super::{Ranked, RankedLayout};
use crate::error::Result;
use crate::store::{Kind, Stored, ValueTable};
use crate::tables::{Context, TableCache};
use crate::theory::Nimber;

/// A table, with the ranking of its bound once that has been needed.
struct Reader<R> {
    values: ValueTable,
    ranking: Option<R>,
}

/// The stored values of one ruleset, in whichever files have them.
pub struct StoredValues<F: Ranked> {
    rules: F,
    tables: TableCache<Reader<F::Ranking>>,
}

impl<F: Ranked> StoredValues<F> {
    pub fn new(rules: &F) -> Self {
        let open = |stored: Stored| Reader { values: ValueTable::new(stored), ranking: None };
        let tables = TableCache::new(RankedLayout::boxed(rules, Kind::Values), open);
        Self { rules: rules.clone(), tables }
    }

    pub fn get(&mut self, context: Context<'_>, state: &F::State) -> Result<Option<Nimber>> {
        let bound = self.rules.bound(state);
        let holds = |reader: &Reader<_>| reader.values.stored.table.bound.holds(bound);
        let Some(Reader { values, ranking }) = self.tables.find(context, holds)? else {
            return Ok(None);
        };
        let ranking = match ranking {
            Some(ranking) => ranking,
            None => ranking.insert(self.rules.ranking(values.stored.table.bound)?),
        };
        values.get(self.rules.rank(ranking, state)).map(Some)
    }
}
