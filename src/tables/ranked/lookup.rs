//! Looking states up in ranked tables.

use std::sync::Arc;

use super::{RankedLayout, RankedTable};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::Member;
use crate::games::traits::{Game, Known, Question, Ranking, Ranks, TableValues, Values, Visit};
use crate::store::DatabaseList;
use crate::tables::TableList;
use crate::theory::{Fact, Index, Kind, Nimber, Periodicity};

/// The stored tables of one ruleset, of each kind that it has.
pub struct RankedTables<G: Game> {
    rules: G,
    p_positions: Option<TableList<Reader<G>>>,
    values: Option<TableList<Reader<G>>>,
}

struct Reader<G: Game> {
    table: Arc<RankedTable>,
    /// Made on first use, since that of a wide box takes a while.
    ranks: Option<Ranks<G>>,
}

/// A table that holds a state, or whose period reaches it.
struct Holder<'a, G: Game> {
    table: &'a RankedTable,
    ranking: &'a dyn Ranking<G>,
    rank: Index,
}

impl<G: Game> Holder<'_, G> {
    fn is_by_period(&self) -> bool {
        self.rank >= self.table.end()
    }
}

impl<G: Member> RankedTables<G> {
    /// `None` if the game has no ranking.
    pub fn new(rules: &G, files: &DatabaseList) -> Option<Self> {
        rules.extras().ranking?;
        let open =
            |stored, cache: &_| Reader { table: RankedTable::shared(stored, cache), ranks: None };
        let list =
            |kind| Some(TableList::new(Box::new(RankedLayout::new(rules, kind)?), files, open));
        Some(Self {
            rules: rules.clone(),
            p_positions: list(Kind::PPositions),
            values: list(Kind::Values),
        })
    }

    /// Uses the first table that holds the state, of the first of these kinds that has one.
    #[inline]
    fn with_holder<T>(
        &mut self,
        state: &G::State,
        kinds: &[Kind],
        read: impl FnOnce(Holder<'_, G>) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(bound) = self.rules.extras().ranking.map(|ranking| ranking.bound(state)) else {
            return Ok(None);
        };
        for kind in kinds {
            let list = if *kind == Kind::Values { &mut self.values } else { &mut self.p_positions };
            let holds = |reader: &Reader<G>| reader.table.stored().table.holds(bound);
            if let Some(list) = list
                && let Some(Reader { table, ranks }) = list.find(holds)?
            {
                let ranks = match ranks {
                    Some(ranks) => ranks,
                    None => ranks.insert(Ranks::new(&self.rules, table.bound())?),
                };
                let ranking = ranks.get();
                return read(Holder { table, ranking, rank: ranking.rank(state) }).map(Some);
            }
        }
        Ok(None)
    }

    /// What a table says of the state, and whether that came by its period.
    #[inline]
    pub fn fact(&mut self, state: &G::State, question: Question) -> Result<(Fact, bool)> {
        let kinds = match question.kind() {
            Kind::PPositions => [Kind::PPositions, Kind::Values],
            _ => [Kind::Values, Kind::PPositions],
        };
        let read = |holder: Holder<'_, G>| {
            Ok((holder.table.lookups().fact(holder.rank)?, holder.is_by_period()))
        };
        Ok(self.with_holder(state, &kinds, read)?.unwrap_or_default())
    }

    /// Visits the moves that leave this value, if the game can find them in a table. It then says
    /// whether that went by its period.
    pub fn moves_to(
        &mut self,
        state: &G::State,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, G::Move>,
    ) -> Result<Option<bool>> {
        let kinds = &[Kind::PPositions, Kind::Values][usize::from(target != Nimber::ZERO)..];
        let listed = self.with_holder(state, kinds, |holder| {
            let Holder { table, ranking, .. } = holder;
            let mut list = || ranking.moves_to(&mut table.lookups(), state, target, budget, visit);
            // The few options in a box lie in many blocks. One transaction locks the file just once.
            let is_listed =
                if ranking.spec().grows() { list() } else { table.stored().store.snapshot(list) };
            Ok(is_listed?.then_some(holder.is_by_period()))
        });
        Ok(listed?.flatten())
    }

    /// The period of the table that holds the state.
    pub fn period(&mut self, state: &G::State) -> Result<Option<Periodicity>> {
        Ok(self.with_holder(state, &[Kind::Values], |holder| Ok(holder.table.period()))?.flatten())
    }

    pub fn all(&mut self) -> Result<Vec<Arc<dyn TableValues>>> {
        let mut all = Vec::new();
        for list in self.p_positions.iter_mut().chain(&mut self.values) {
            all.extend(
                list.all()?.iter().map(|reader| Arc::clone(&reader.table) as Arc<dyn TableValues>),
            );
        }
        Ok(all)
    }
}
