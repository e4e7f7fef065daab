//! What the files say of the games, for the tables and functions of a statement.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::{ranked, streamed};
use crate::base::budget::{Budget, CancelToken, Limits};
use crate::base::error::{Error, Result};
use crate::base::text::quoted;
use crate::base::threads::locked;
use crate::engine::{Answer, MoveChoice, Query, Sources, Tablebase};
use crate::games::Position;
use crate::store::DatabaseList;
use crate::store::sql::{Games, Relation, Scan, Wanted};
use crate::tables::DefinitionLayout;
use crate::theory::Nimber;
use crate::theory::cycles::Verdict;

/// A join may visit every game of a survey, and only this many stay open.
const OPEN_RULESETS: usize = 256;

/// Starts a pass over one virtual table of one ruleset. A join starts one for each of its rows.
pub type Scanner = Arc<dyn Fn(Wanted) -> Result<Box<dyn Scan>> + Send + Sync>;

pub struct StoredGames {
    files: DatabaseList,
    tablebase: Tablebase,
    /// By the ruleset as it was written.
    scanners: Mutex<FxHashMap<Relation, FxHashMap<String, Scanner>>>,
    budget: Budget,
    limits: Limits,
    started: Instant,
}

impl StoredGames {
    pub fn new(
        files: &DatabaseList,
        limits: Limits,
        cancel: &CancelToken,
        budget: &Budget,
    ) -> Self {
        let mut tablebase = Tablebase::new(files.clone());
        tablebase.cancel_by(cancel);
        let (files, budget, started) = (files.clone(), budget.clone(), Instant::now());
        Self { files, tablebase, scanners: Mutex::default(), budget, limits, started }
    }

    fn scanner(&self, relation: Relation, name: &str) -> Result<Scanner> {
        let mut scanners = locked(&self.scanners);
        let scanners = scanners.entry(relation).or_default();
        if let Some(scanner) = scanners.get(name) {
            return Ok(Arc::clone(scanner));
        }
        let ruleset = DefinitionLayout::with_clauses(&name.parse()?, || Ok(self.files.clone()))?;
        if ruleset.table_measure().is_err() {
            return Err(Error::input(format!(
                "{ruleset} has no tables; ask grundy() for a position"
            )));
        }
        if relation == Relation::HeapValues && !ruleset.is_heap_game() {
            return Err(Error::input(format!("{ruleset} is no heap game; use position_values")));
        }
        let scanner = match ruleset.table_spec() {
            Some(_) => ranked::scanner(&ruleset, relation, &self.files, &self.budget)?,
            None => streamed::scanner(ruleset, relation, &self.files, &self.budget)?,
        };
        if scanners.len() >= OPEN_RULESETS {
            scanners.clear();
        }
        scanners.insert(name.into(), Arc::clone(&scanner));
        Ok(scanner)
    }

    /// Reads something off the answer for a position. What a limit left unknown is an error, since
    /// NULL would say that it is not stored.
    fn ask<T>(
        &self,
        text: &str,
        query: Query,
        read: impl Fn(&Answer, &Position) -> Option<T>,
    ) -> Result<Option<T>> {
        self.budget.check_limits()?;
        let time = self.limits.time.saturating_sub(self.started.elapsed());
        let limits = Limits { time, ..self.limits };
        let query = Query { sources: Sources::Database, limits, ..query };
        let found = text.parse().and_then(|position: Position| {
            self.tablebase.with_session(&query, |session, context| {
                let position = session.attach(context, &position)?;
                let answer = session.answer(context, &position, &query)?;
                match (read(&answer, &position), answer.gap.and_then(|gap| gap.stop())) {
                    (None, Some(stop)) => Err(stop.into()),
                    (found, _) => Ok(found),
                }
            })
        });
        found.map_err(|error| error.at(quoted(text)))
    }
}

impl Games for StoredGames {
    fn scan(&self, relation: Relation, ruleset: &str, wanted: Wanted) -> Result<Box<dyn Scan>> {
        self.scanner(relation, ruleset)?(wanted)
    }

    fn outcome(&self, position: &str) -> Result<Option<Verdict>> {
        let query = Query { moves: MoveChoice::None, outcome_only: true, ..Query::default() };
        self.ask(position, query, |answer, _| answer.verdict())
    }

    fn value(&self, position: &str) -> Result<Option<Nimber>> {
        let query = Query { moves: MoveChoice::None, ..Query::default() };
        self.ask(position, query, |answer, _| answer.value)
    }

    fn best_move(&self, position: &str) -> Result<Option<String>> {
        self.ask(position, Query::default(), |answer, position| {
            let best = answer.verdict().and(answer.moves.as_ref())?.first()?;
            Some(best.result(position).to_string())
        })
    }
}
