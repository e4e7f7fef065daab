//! The rows of a game that has a ranking: from its tables, their period, or a formula.

use std::ops::Range;
use std::sync::Arc;

use super::games::Scanner;
use super::streamed;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::games::traits::{Chunk, ExportHost, Ranking, Ranks, TableValues, View};
use crate::games::{Member, Ruleset, with_rules};
use crate::store::DatabaseList;
use crate::store::sql::{Interval, Relation, Scan, ScannedRow, Wanted};
use crate::tables::TableHost;
use crate::theory::{Index, Kind, Nimber};

/// The rows that are looked up or computed at once.
const BATCH: u64 = 1024;
/// A formula that values this heap is taken to be no mere list of small cases.
const LARGE_HEAP: Index = 1_000_003;

pub fn scanner(
    ruleset: &Ruleset,
    relation: Relation,
    files: &DatabaseList,
    budget: &Budget,
) -> Result<Scanner> {
    with_rules!(ruleset, |rules| {
        let game = Arc::new(RankedGame::new(rules, relation, files, budget)?);
        Ok(Arc::new(move |wanted| RankedGame::scan(&game, wanted)))
    })
}

struct RankedGame<G: Member> {
    rules: G,
    relation: Relation,
    /// None of them holds another, so a game whose tables grow has at most one.
    tables: Vec<(Arc<dyn TableValues>, Ranks<G>)>,
    has_formula: bool,
    files: DatabaseList,
    budget: Budget,
}

impl<G: Member> RankedGame<G> {
    fn new(rules: &G, relation: Relation, files: &DatabaseList, budget: &Budget) -> Result<Self> {
        let (ruleset, extras) = (&rules.clone().into_ruleset(), rules.extras());
        let ranking = extras.ranking.expect("only a game with a ranking is scanned by rank");
        let serves = |kind: &&Kind| **kind == Kind::Values || relation == Relation::PPositions;
        let mut tables: Vec<Arc<dyn TableValues>> = Vec::new();
        for &kind in ranking.spec().kinds.iter().filter(serves) {
            for table in (TableHost { ruleset, files }).stored(kind)? {
                if !tables.iter().any(|larger| holds(&**larger, &*table)) {
                    tables.retain(|smaller| !holds(&*table, &**smaller));
                    tables.push(table);
                }
            }
        }
        let with_ranks = |table: Arc<dyn TableValues>| {
            Ok((Arc::clone(&table), Ranks::new(rules, table.bound())?))
        };
        let tables = tables.into_iter().map(with_ranks).collect::<Result<_>>()?;
        let has_formula = match extras.formula {
            _ if relation == Relation::PPositions => {
                ranking.spec().grows() && ruleset.view(View::PPositions).has_formula
            }
            Some(formula) if ranking.spec().ranks_are_heaps => {
                formula.fact(&ranking.unrank(LARGE_HEAP), budget)?.value().is_some()
            }
            _ => false,
        };
        let (rules, files, budget) = (rules.clone(), files.clone(), budget.clone());
        Ok(Self { rules, relation, tables, has_formula, files, budget })
    }

    fn ranking(&self, table: usize) -> &dyn Ranking<G> {
        let of_table = self.tables.get(table).map(|(_, ranks)| ranks.get());
        of_table.or(self.rules.extras().ranking).expect("the game has a ranking")
    }

    fn scan(game: &Arc<Self>, Wanted { heaps, is_limited }: Wanted) -> Result<Box<dyn Scan>> {
        let table = game.tables.first().map(|(table, _)| table);
        let (start, stored_end) =
            (heaps.start.max(game.first_rank()), table.map_or(0, |it| it.end()));
        let goes_on = game.has_formula || table.is_some_and(|table| table.period().is_some());
        let end = match heaps.end {
            Some(end) if goes_on => end,
            None if goes_on && start >= stored_end && start < Interval::LIMIT => {
                if !is_limited {
                    return Err(game.has_no_end());
                }
                if game.relation == Relation::PPositions {
                    return streamed::lost_by_formula(&game.rules, &game.files, &game.budget);
                }
                Interval::LIMIT
            }
            end => end.unwrap_or(Index::MAX).min(stored_end),
        };
        Ok(Box::new(RankedScan { game: Arc::clone(game), table: 0, ranks: start..end }))
    }

    fn first_rank(&self) -> Index {
        self.ranking(0).spec().unused_ranks
    }

    fn has_no_end(&self) -> Error {
        let remedy = match self.relation {
            Relation::HeapValues => "give `heap` an upper bound, or add a LIMIT",
            _ => "add a LIMIT, or build a table",
        };
        let (name, rules) = (self.relation.name(), &self.rules);
        Error::input(format!(
            "these rows of {name}('{rules}') are not stored, and have no last one; {remedy}"
        ))
    }

    /// Whether a table before this one has a row for the state, spelled in the same way.
    fn is_repeated(&self, table: usize, rank: Index) -> bool {
        let state = self.ranking(table).unrank(rank);
        self.tables[..table].iter().any(|(earlier, ranks)| {
            let ranking = ranks.get();
            earlier.bound().holds(ranking.bound(&state))
                && ranking.unrank(ranking.rank(&state)) == state
        })
    }
}

fn holds(larger: &dyn TableValues, smaller: &dyn TableValues) -> bool {
    larger.period().is_some() || smaller.period().is_none() && larger.bound().holds(smaller.bound())
}

struct RankedScan<G: Member> {
    game: Arc<RankedGame<G>>,
    /// The place of the table that is being read, and the ranks that are left of it.
    table: usize,
    ranks: Range<Index>,
}

impl<G: Member> RankedScan<G> {
    /// A scan goes past the cache, which it would only flush.
    fn read_blocks(&mut self, table: &dyn TableValues, rows: &mut Vec<ScannedRow>) -> Result<()> {
        for chunk in table.chunks(self.ranks.clone())? {
            let wanted = self.ranks.start..self.ranks.end.min(chunk.stretch().end());
            match chunk {
                Chunk::Values { start, values } => {
                    let values = &values[(wanted.start - start) as usize..];
                    rows.extend(
                        wanted.clone().zip(values.iter().map(|&it| Some(Nimber(it.into())))),
                    );
                }
                Chunk::PPositions { ranks, .. } => {
                    let ranks = ranks.into_iter().filter(|rank| wanted.contains(rank));
                    rows.extend(ranks.map(|rank| (rank, Some(Nimber::ZERO))));
                }
            }
            self.ranks.start = wanted.end;
        }
        Ok(())
    }

    fn look_up(
        &mut self,
        rows: &mut Vec<ScannedRow>,
        mut value: impl FnMut(Index) -> Result<Option<Nimber>>,
    ) -> Result<()> {
        for rank in self.ranks.by_ref().take(BATCH as usize) {
            rows.extend(value(rank)?.map(|value| (rank, Some(value))));
        }
        Ok(())
    }
}

impl<G: Member> Scan for RankedScan<G> {
    fn read(&mut self, rows: &mut Vec<ScannedRow>) -> Result<bool> {
        let game = Arc::clone(&self.game);
        if self.ranks.is_empty() {
            let Some((next, _)) = game.tables.get(self.table + 1) else { return Ok(false) };
            (self.table, self.ranks) = (self.table + 1, game.first_rank()..next.end());
        }
        let is_short = self.ranks.end - self.ranks.start <= BATCH;
        if !is_short {
            game.budget.check_limits()?;
        }
        let table = game.tables.get(self.table).map(|(table, _)| &**table);
        match table.filter(|table| table.period().is_some() || self.ranks.end <= table.end()) {
            Some(table) if is_short || table.period().is_some() => {
                let mut values = table.values();
                self.look_up(rows, |rank| Ok(values.fact(rank)?.value()))?;
            }
            Some(table) => self.read_blocks(table, rows)?,
            None => {
                let formula =
                    game.rules.extras().formula.expect("only a formula goes past the tables");
                let ranking = game.ranking(0);
                self.look_up(rows, |rank| {
                    Ok(formula.fact(&ranking.unrank(rank), &game.budget)?.value())
                })?;
            }
        }
        if game.relation == Relation::PPositions {
            rows.retain(|&(_, value)| value == Some(Nimber::ZERO));
        }
        if self.table > 0 {
            rows.retain(|&(rank, _)| !game.is_repeated(self.table, rank));
        }
        Ok(true)
    }

    fn position(&self, rank: Index) -> Result<String> {
        Ok(format!("{}:{}", self.game.rules, self.game.ranking(self.table).unrank(rank)))
    }
}
